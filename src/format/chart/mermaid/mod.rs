//! Mermaid state diagrams, alone or in a Markdown page.

mod drawing;
mod label;
mod meaning;
mod states;
mod syntax;
mod write;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

pub(in crate::format) use write::write;

use crate::engine::model::Machine;
use crate::format::{ReadError, Span, mermaid as plain};

/// Where the state diagrams of a text are: all of it, or the fenced blocks of a page.
fn diagrams(text: &str) -> Vec<Span> {
    if syntax::body(text).is_some() {
        return std::iter::once(0..text.len()).collect();
    }
    if !text.contains("```") && !text.contains("~~~") {
        return Vec::new();
    }
    let inside = |(event, span): (Event, Span)| {
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) = event else {
            return None;
        };
        let start = span.start + text[span.clone()].find(['\n', '\r'])? + 1;
        let block = text[start..span.end]
            .trim_end()
            .trim_end_matches(['`', '~']);
        syntax::body(block).map(|_| start..start + block.len())
    };
    Parser::new(text)
        .into_offset_iter()
        .filter_map(inside)
        .collect()
}

pub(in crate::format) fn is_meant(text: &str) -> bool {
    !diagrams(text).is_empty()
}

/// Reads the diagram of this `number`, counted from 1, or else the first.
pub(in crate::format) fn read(
    text: &str,
    number: Option<usize>,
    notes: &mut Vec<String>,
) -> Result<Machine, ReadError> {
    let all = diagrams(text);
    let count = all.len();
    if count > 1 && number.is_none() {
        notes.push(format!("the page has {count} state diagrams, and the first is read; `--diagram N` picks another"));
    }
    let Some(span) = all.get(number.map_or(0, |number| number.wrapping_sub(1))) else {
        let cause = match count {
            0 => "a Mermaid state diagram starts with `stateDiagram-v2`".into(),
            _ => format!("the state diagrams here are numbered from 1 to {count}"),
        };
        return Err(ReadError::at(0..0, cause));
    };
    read_one(&text[span.clone()], notes).map_err(|error| error.shifted(span.start))
}

fn read_one(text: &str, notes: &mut Vec<String>) -> Result<Machine, ReadError> {
    if plain::is_plain(text) {
        return plain::read(text, notes).map(Machine::Plain);
    }
    if let Some(machine) = write::read_back(text, notes)? {
        return Ok(machine);
    }
    let chart = meaning::chart_of(syntax::read(text)?, notes)?;
    super::note_choices(&chart, notes);
    Ok(chart.into())
}
