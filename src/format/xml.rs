//! XML under the limit on nesting, with errors at their places.

use std::borrow::Cow;

use itertools::Itertools;
use memchr::memmem;
use roxmltree::{Document, Node};

use super::ReadError;
use crate::engine::model::MAX_NESTING;

/// About how much of a long list is parsed at a time. Its tree takes ten times that.
const PIECE: usize = 1 << 16;

/// Parses XML, with its errors at their places.
pub fn parse(text: &str) -> Result<Document<'_>, ReadError> {
    scan(text.as_bytes(), |_, _| ())?;
    parse_scanned(text)
}

fn parse_scanned(text: &str) -> Result<Document<'_>, ReadError> {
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

/// A document whose root ends with a list of elements. A long list is parsed a piece at a time.
pub struct Listing<'t> {
    text: &'t str,
    /// Where the pieces start, and where the last ends. Empty if the list is not cut up.
    bounds: Vec<usize>,
    /// The text without the pieces.
    rest: Cow<'t, str>,
}

impl<'t> Listing<'t> {
    /// `list` names the child of the root that holds the list.
    pub fn of(text: &'t str, list: &str) -> Result<Self, ReadError> {
        let (opening, closing) = (format!("<{list}>"), format!("</{list}>"));
        let (mut bounds, mut end) = (Vec::new(), None);
        scan(text.as_bytes(), |at, depth| match (bounds.last(), end) {
            (None, _) if depth == 1 && text[at..].starts_with(&opening) => {
                bounds.push(at + opening.len())
            }
            (Some(_), None) if depth <= 1 => end = Some(at),
            (Some(last), None)
                if depth == 2 && at - last > PIECE && !text[at..].starts_with("</") =>
            {
                bounds.push(at)
            }
            _ => {}
        })?;
        // A piece would not know a namespace, and a problem after the list would lose its place.
        let is_plain = |&end: &usize| {
            let after = text[end..]
                .strip_prefix(&closing)
                .unwrap_or_default()
                .trim();
            bounds.len() > 1
                && !text[..bounds[0]].contains("xmlns")
                && root_name(text).is_some_and(|root| after == format!("</{root}>"))
        };
        let Some(end) = end.filter(is_plain) else {
            return Ok(Self {
                text,
                bounds: Vec::new(),
                rest: text.into(),
            });
        };
        let rest = [&text[..bounds[0]], &text[end..]].concat().into();
        bounds.push(end);
        Ok(Self { text, bounds, rest })
    }

    /// The document, in which a long list is empty.
    pub fn document(&self) -> Result<Document<'_>, ReadError> {
        parse_scanned(&self.rest)
    }

    /// Reads each part of the list whose text is `wanted`. `list` is its element in [`Self::document`].
    pub fn read(
        &self,
        list: Node<'_, '_>,
        wanted: impl Fn(&str) -> bool,
        mut read: impl FnMut(Node<'_, '_>) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        const OPENING: &str = "<list>";
        read(list)?;
        for (&start, &end) in self.bounds.iter().tuple_windows() {
            if wanted(&self.text[start..end]) {
                let piece = [OPENING, &self.text[start..end], "</list>"].concat();
                let result = parse_scanned(&piece).and_then(|piece| read(piece.root_element()));
                result.map_err(|error| error.shifted(start - OPENING.len()))?;
            }
        }
        Ok(())
    }
}

/// The parser calls itself for each level, so the depth is measured before it runs. `visit` gets the
/// place of each tag, and how many elements are open round that tag's own.
fn scan(bytes: &[u8], mut visit: impl FnMut(usize, usize)) -> Result<(), ReadError> {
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
                visit(at + found, depth);
                None
            }
            _ => {
                let length = tag_length(tag);
                visit(at + found, depth);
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
