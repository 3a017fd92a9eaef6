//! What the label of an edge says.

use std::borrow::Cow;

use itertools::Itertools;

use crate::format::label::{cut_outside, split_outside};

/// Stands for a name of no characters, which would otherwise read as no name.
pub(super) const EMPTY_NAME: &str = "&#8203;";

/// One `input / output` of a label. Its entities are not yet decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry<'a> {
    pub input: &'a str,
    pub output: Option<&'a str>,
}

impl Entry<'_> {
    /// An entry for each input of `a | b`. A bar with nothing on one side is part of a name.
    pub fn alternatives(self) -> Vec<Self> {
        let inputs = split_outside(self.input, b"|");
        let each = inputs.map(|input| (!input.is_empty()).then_some(Entry { input, ..self }));
        each.collect::<Option<_>>().unwrap_or_else(|| vec![self])
    }
}

/// How one file writes its labels.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Dialect {
    /// Every label has a slash with spaces round it, so a slash without them is part of a name.
    pub spaced_slash: bool,
    /// Every label is HTML of two lines: `input | input`, and the output.
    pub output_below: bool,
}

impl Dialect {
    fn cut(self, text: &str) -> Option<Entry<'_>> {
        let spaced = text.split_once(" / ").filter(|_| self.spaced_slash);
        let (input, output) = spaced.or_else(|| cut_outside(text, b'/'))?;
        let (input, output) = (input.trim(), Some(output.trim()));
        (text != "/").then_some(Entry { input, output })
    }

    /// The transitions in a label: several if lines, commas or semicolons part whole ones.
    pub fn entries(self, label: &str) -> Vec<Entry<'_>> {
        let label = label.trim();
        if self.output_below
            && let Some((inputs, output)) = label.split_once('\n')
        {
            let output = Some(output.trim());
            let inputs = inputs.split(" | ").map(str::trim);
            return inputs.map(|input| Entry { input, output }).collect();
        }
        let Some(whole) = self.cut(label) else {
            return inputs_only(label);
        };
        let whole_ones = |text, marks: &[u8]| -> Option<Vec<_>> {
            let parts = split_outside(text, marks).filter(|part| !part.is_empty());
            let is_whole = |entry: &Entry<'_>| !entry.input.is_empty();
            let entries = parts.map(|part| self.cut(part).filter(is_whole));
            entries
                .collect::<Option<Vec<_>>>()
                .filter(|all| all.len() > 1)
        };
        if !label.contains(['\n', ',', ';']) {
            return vec![whole];
        }
        (whole_ones(label, b"\n,;").or_else(|| whole_ones(label, b"\n"))).unwrap_or_else(|| {
            let inputs = inputs_only(whole.input).into_iter();
            inputs
                .map(|Entry { input, .. }| Entry { input, ..whole })
                .collect()
        })
    }
}

/// An input a line.
pub(super) fn inputs_only(label: &str) -> Vec<Entry<'_>> {
    let entry = |input| Entry {
        input,
        output: None,
    };
    if !label.contains('\n') {
        return vec![entry(label.trim())];
    }
    let lines = label.lines().map(|line| line.trim().trim_end_matches(','));
    lines.filter(|line| !line.is_empty()).map(entry).collect()
}

/// The name that a piece of a label stands for. A line break in it only wraps it.
pub(super) fn decoded(piece: &str) -> Cow<'_, str> {
    match piece {
        EMPTY_NAME => Cow::Borrowed(""),
        _ if piece.contains('\n') => decoded(&piece.lines().map(str::trim).join(" "))
            .into_owned()
            .into(),
        _ => without_entities(piece),
    }
}

/// `text` with each entity as its character. The library leaves those of control characters.
pub(super) fn without_entities(text: &str) -> Cow<'_, str> {
    if !text.contains('&') {
        return Cow::Borrowed(text);
    }
    let mut pieces = text.split("&#");
    let first = html_escape::decode_html_entities(pieces.next().unwrap_or_default());
    let rest = pieces.map(|piece| {
        let numbered = piece.split_once(';').and_then(|(number, after)| {
            let character = char::from_u32(number.parse().ok()?)?;
            Some(format!(
                "{character}{}",
                html_escape::decode_html_entities(after)
            ))
        });
        numbered.unwrap_or_else(|| html_escape::decode_html_entities(&format!("&#{piece}")).into())
    });
    Cow::Owned(first.into_owned() + &rest.collect::<String>())
}
