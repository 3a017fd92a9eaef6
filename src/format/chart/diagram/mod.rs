//! State diagrams of Mermaid and PlantUML, alone or in a page.
//!
//! Each language has a reader of its statements, which fills a [`sketch::Sketch`]. What the
//! drawing means is the same for both.

mod drawing;
mod label;
mod meaning;
mod mermaid;
mod plantuml;
mod sketch;
mod states;
#[cfg(test)]
mod tests;
mod write;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

pub(in crate::format) use write::write;

use crate::engine::model::Machine;
use crate::format::{Format, ReadError, Span, mermaid as plain};

/// The language and the inside of each fenced block of a Markdown page.
fn fenced(text: &str) -> Vec<(String, Span)> {
    let has = |fence: &str| memchr::memmem::find(text.as_bytes(), fence.as_bytes()).is_some();
    if !has("```") && !has("~~~") {
        return Vec::new();
    }
    let inside = |(event, span): (Event, Span)| {
        let Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) = event else {
            return None;
        };
        let start = span.start + text[span.clone()].find(['\n', '\r'])? + 1;
        let block = text[start..span.end]
            .trim_end()
            .trim_end_matches(['`', '~']);
        Some((language.to_lowercase(), start..start + block.len()))
    };
    Parser::new(text)
        .into_offset_iter()
        .filter_map(inside)
        .collect()
}

/// Where the state diagrams of one language are in a text.
fn diagrams(text: &str, format: Format) -> Vec<Span> {
    let is_mermaid = |span: &Span| mermaid::body(&text[span.clone()]).is_some();
    let is_plantuml = |span: &Span| plantuml::draws_states(&text[span.clone()]);
    if format == Format::Mermaid {
        let whole = 0..text.len();
        return match is_mermaid(&whole) {
            true => vec![whole],
            false => (fenced(text).into_iter().map(|(_, span)| span))
                .filter(is_mermaid)
                .collect(),
        };
    }
    let mut blocks = plantuml::blocks(text);
    // A page's renderer adds `@startuml` where it is left out.
    blocks.extend(fenced(text).into_iter().filter_map(|(language, span)| {
        let is_bare = !text[span.clone()].to_lowercase().contains("@start");
        (is_bare && ["plantuml", "puml"].contains(&language.as_str())).then_some(span)
    }));
    blocks.retain(is_plantuml);
    blocks.sort_by_key(|span| span.start);
    blocks
}

/// The language of the state diagrams in a text, if it has any.
pub(in crate::format) fn language(text: &str) -> Option<Format> {
    [Format::Mermaid, Format::Plantuml]
        .into_iter()
        .find(|&format| !diagrams(text, format).is_empty())
}

/// The first word of each diagram, which in Mermaid names its kind.
pub(in crate::format) fn first_words(text: &str) -> impl Iterator<Item = &str> {
    let blocks = fenced(text).into_iter();
    let blocks = blocks.filter_map(|(language, span)| (language == "mermaid").then_some(span));
    let all = std::iter::once(0..text.len()).chain(blocks);
    all.filter_map(|span| Some(mermaid::header(&text[span])?.0))
}

/// Reads the diagram of this `number`, counted from 1, or else the first.
pub(in crate::format) fn read(
    text: &str,
    format: Format,
    number: Option<usize>,
    notes: &mut Vec<String>,
) -> Result<Machine, ReadError> {
    let mut all = diagrams(text, format);
    // Only `--format` leads here, and it settles what the arrows are.
    if all.is_empty() && format == Format::Plantuml {
        all = plantuml::blocks(text);
        all.extend(all.is_empty().then_some(0..text.len()));
    }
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
    read_one(&text[span.clone()], format, notes).map_err(|error| error.shifted(span.start))
}

fn read_one(text: &str, format: Format, notes: &mut Vec<String>) -> Result<Machine, ReadError> {
    let drawing = match format {
        Format::Plantuml => plantuml::read(text)?,
        _ if plain::is_plain(text) => return plain::read(text, notes).map(Machine::Plain),
        _ if let Some(machine) = write::read_back(text, notes)? => return Ok(machine),
        _ => mermaid::read(text)?,
    };
    let chart = meaning::chart_of(drawing, notes)?;
    super::note_choices(&chart, notes);
    Ok(chart.into())
}
