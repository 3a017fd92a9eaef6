//! XML under the limit on nesting, with errors at their places.

use std::borrow::Cow;

use memchr::memmem;
use roxmltree::{Document, Node};

use super::ReadError;
use crate::engine::model::MAX_NESTING;

/// Parses XML, with its errors at their places.
pub fn parse(text: &str) -> Result<Document<'_>, ReadError> {
    check_nesting(text.as_bytes())?;
    Document::parse(text).map_err(|error| {
        let place = error.pos();
        let lines = text.split_inclusive('\n').take(place.row as usize - 1);
        let line_start: usize = lines.map(str::len).sum();
        let mut characters = text[line_start..].char_indices();
        let at = match (&error, characters.nth(place.col as usize - 1)) {
            (roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream, _)
            | (_, None) => text.len(),
            (_, Some((column, _))) => line_start + column,
        };
        let cause = error.to_string().replace(&format!(" at {place}"), "");
        ReadError::at(at..at + 1, format!("this is not well-formed XML: {cause}"))
    })
}

/// The parser calls itself for each level, so the depth is measured before it runs.
fn check_nesting(bytes: &[u8]) -> Result<(), ReadError> {
    let (mut at, mut depth) = (0, 0usize);
    while let Some(found) = memchr::memchr(b'<', &bytes[at..]) {
        let tag = &bytes[at + found..];
        let length = match tag {
            [_, b'!', b'-', ..] => tag.get(4..).and_then(|rest| memmem::find(rest, b"-->")),
            [_, b'!', b'[', ..] => memmem::find(tag, b"]]>"),
            [_, b'?', ..] => memmem::find(tag, b"?>"),
            [_, b'!', ..] => None,
            [_, b'/', ..] => {
                depth = depth.saturating_sub(1);
                None
            }
            _ => {
                let length = tag_length(tag);
                depth += usize::from(tag[length - 1] != b'/');
                Some(length)
            }
        };
        if depth > MAX_NESTING {
            let cause = format!("elements are nested past the limit of {MAX_NESTING}");
            return Err(ReadError::at(at + found..at + found + 1, cause));
        }
        let is_unclosed =
            length.is_none() && matches!(tag, [_, b'?', ..] | [_, b'!', b'-' | b'[', ..]);
        if is_unclosed {
            break;
        }
        at += found + length.unwrap_or(1).max(1);
    }
    Ok(())
}

/// The length of an opening tag, up to its `>`.
fn tag_length(tag: &[u8]) -> usize {
    let mut quote = None;
    let closes = |&byte: &u8| {
        match byte {
            b'"' | b'\'' if quote.is_none() => quote = Some(byte),
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
        byte == b'>' && quote.is_none()
    };
    tag.iter().position(closes).unwrap_or(tag.len())
}

/// The name of the outermost element, without its namespace, if the text is XML.
pub fn root_name(text: &str) -> Option<&str> {
    let mut rest = text.trim_start();
    while rest.starts_with("<?") || rest.starts_with("<!") {
        let end = if rest.starts_with("<!--") { "-->" } else { ">" };
        rest = rest.split_once(end)?.1.trim_start();
    }
    let name = rest
        .strip_prefix('<')?
        .split([' ', '\t', '\r', '\n', '>', '/'])
        .next()?;
    name.rsplit(':').next()
}

/// A problem at an element's opening tag.
pub fn error(node: Node<'_, '_>, cause: impl Into<String>) -> ReadError {
    let start = node.range().start;
    ReadError::at(start..start + 1 + node.tag_name().name().len(), cause)
}

/// Text for an element or for an attribute in double quotes.
pub fn escape(text: &str) -> Cow<'_, str> {
    html_escape::encode_double_quoted_attribute(text)
}
