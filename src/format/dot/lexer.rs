//! The tokens of DOT.

use memchr::{memchr2, memmem};

use super::value::{Style, Value};
use crate::format::{ReadError, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Id(Value<'a>),
    Arrow,
    /// Any other single byte.
    Mark(u8),
    End,
}

pub(super) struct Lexer<'a> {
    text: &'a str,
    /// The token that comes next, which lies at `start..end`.
    pub token: Token<'a>,
    start: usize,
    end: usize,
}

/// Whether the first words of `text` open a graph.
pub(in crate::format) fn starts_graph(text: &str) -> bool {
    let opens = || {
        let mut lexer = Lexer::new(text)?;
        lexer.eat_keyword("strict")?;
        if !(lexer.eat_keyword("digraph")? || lexer.eat_keyword("graph")?) {
            return Ok(false);
        }
        if matches!(lexer.token, Token::Id(_)) {
            lexer.advance()?;
        }
        Ok::<_, ReadError>(lexer.token == Token::Mark(b'{'))
    };
    let first = text.trim_start().get(.."digraph ".len());
    first.is_some_and(|first| first.eq_ignore_ascii_case("digraph ")) || opens() == Ok(true)
}

static IN_NAME: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0;
    while byte < table.len() {
        table[byte] =
            matches!(byte as u8, b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'.' | 128..);
        byte += 1;
    }
    table
};

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Result<Self, ReadError> {
        let mut lexer = Self {
            text,
            token: Token::End,
            start: 0,
            end: 0,
        };
        lexer.advance()?;
        Ok(lexer)
    }

    pub fn span(&self) -> Span {
        self.start..self.end
    }

    #[cold]
    pub fn error(&self, cause: impl Into<String>) -> ReadError {
        ReadError::at(self.span(), cause)
    }

    #[inline]
    pub fn eat(&mut self, mark: u8) -> Result<bool, ReadError> {
        let found = matches!(self.token, Token::Mark(next) if next == mark);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    #[inline]
    pub fn at_keyword(&self, keyword: &str) -> bool {
        matches!(self.token, Token::Id(value) if value.is_keyword(keyword))
    }

    #[inline]
    pub fn eat_keyword(&mut self, keyword: &str) -> Result<bool, ReadError> {
        let found = self.at_keyword(keyword);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    #[inline]
    pub fn id(&mut self, what: &str) -> Result<Value<'a>, ReadError> {
        let Token::Id(value) = self.token else {
            return Err(self.expected(what));
        };
        self.advance()?;
        Ok(value)
    }

    #[cold]
    pub fn expected(&self, what: &str) -> ReadError {
        self.error(match self.token {
            Token::End => format!("the file ends too early: expected {what}"),
            Token::Mark(b'-') if self.text[self.start..].starts_with("--") => {
                "the edges of a `digraph` are written `->`".into()
            }
            Token::Mark(mark) if !b"{}[];,=".contains(&mark) => {
                format!("expected {what}; text with punctuation goes in double quotes")
            }
            _ => format!("expected {what}"),
        })
    }

    /// Half of all tokens are one of a few marks, which are worth telling without a call.
    #[inline(always)]
    pub fn advance(&mut self) -> Result<(), ReadError> {
        let bytes = self.text.as_bytes();
        let at = self.end + usize::from(matches!(bytes.get(self.end), Some(b' ' | b'\n')));
        let Some(&mark @ (b'[' | b']' | b'=' | b';')) = bytes.get(at) else {
            return self.scan_from(at);
        };
        (self.token, self.start, self.end) = (Token::Mark(mark), at, at + 1);
        Ok(())
    }

    fn scan_from(&mut self, mut at: usize) -> Result<(), ReadError> {
        let bytes = self.text.as_bytes();
        loop {
            self.start = at;
            (self.token, self.end) = match bytes[at..] {
                [] => (Token::End, at),
                [b' ' | b'\t' | b'\n' | b'\r' | b'\x0c', ..] => {
                    at += 1;
                    continue;
                }
                // A no-break space, which text copied from a web page brings along.
                [0xC2, 0xA0, ..] => {
                    at += 2;
                    continue;
                }
                [b'#', ..] | [b'/', b'/', ..] => {
                    at = memchr2(b'\n', b'\r', &bytes[at..]).map_or(bytes.len(), |end| at + end);
                    continue;
                }
                [b'/', b'*', ..] => {
                    let length = memmem::find(&bytes[at + 2..], b"*/");
                    at += length.ok_or_else(|| self.unclosed("comment"))? + "/**/".len();
                    continue;
                }
                [b'-', b'>', ..] => (Token::Arrow, at + 2),
                [b'"', ..] => self.quoted()?,
                [b'<', ..] => self.html()?,
                [b'-', b'0'..=b'9' | b'.', ..] => self.bare(),
                [first, ..] if IN_NAME[usize::from(first)] => self.bare(),
                [mark, ..] => (Token::Mark(mark), at + 1),
            };
            return Ok(());
        }
    }

    #[inline]
    fn bare(&self) -> (Token<'a>, usize) {
        let (bytes, mut end) = (self.text.as_bytes(), self.start + 1);
        while bytes
            .get(end)
            .is_some_and(|&byte| IN_NAME[usize::from(byte)])
        {
            if !bytes[end].is_ascii() && bytes[end..].starts_with("\u{a0}".as_bytes()) {
                break;
            }
            end += 1;
        }
        let (raw, style) = (&self.text[self.start..end], Style::Bare);
        (Token::Id(Value { raw, style }), end)
    }

    #[inline]
    fn quoted(&self) -> Result<(Token<'a>, usize), ReadError> {
        let bytes = self.text.as_bytes();
        let (mut at, mut style) = (self.start + 1, Style::Quoted);
        loop {
            let rest = bytes.get(at..).unwrap_or_default();
            let stop = rest.iter().position(|byte| matches!(byte, b'"' | b'\\'));
            at += stop.ok_or_else(|| self.unclosed("quote"))? + 1;
            if bytes[at - 1] == b'\\' {
                at += 1;
            } else if let [b'+', after @ ..] = bytes[at..].trim_ascii_start()
                && let [b'"', more @ ..] = after.trim_ascii_start()
            {
                at = bytes.len() - more.len();
            } else {
                let raw = &self.text[self.start + 1..at - 1];
                return Ok((Token::Id(Value { raw, style }), at));
            }
            style = Style::Escaped;
        }
    }

    fn html(&self) -> Result<(Token<'a>, usize), ReadError> {
        let inside = &self.text[self.start + 1..];
        let mut depth = 1usize;
        let closes = |&at: &usize| {
            match inside.as_bytes()[at] {
                b'<' => depth += 1,
                _ => depth -= 1,
            }
            depth == 0
        };
        let length = memchr::memchr2_iter(b'<', b'>', inside.as_bytes()).find(closes);
        let raw = &inside[..length.ok_or_else(|| self.unclosed("`<`"))?];
        let style = Style::Html;
        Ok((Token::Id(Value { raw, style }), self.start + raw.len() + 2))
    }

    #[cold]
    fn unclosed(&self, what: &str) -> ReadError {
        let cause = format!("this {what} is never closed");
        ReadError::at(self.start..self.start + 1, cause)
    }
}
