//! Statecharts as text: our machine file, SCXML, Mermaid and PlantUML.

pub(super) mod diagram;
mod events;
mod file;
mod notation;
mod picture;
mod print;
pub(super) mod scxml;
#[cfg(test)]
mod tests;
mod write;

use std::io;

use itertools::Itertools;

pub use events::{split_call, split_inputs};
pub(super) use file::{is_meant, read};
pub use picture::{fitted, picture};
pub use print::{Detail, Words};
use write::write;

use super::{Format, ReadError};
use crate::draw::chart::boxes_slide;
use crate::engine::model::chart::{Chart, Tree};
use crate::engine::model::efsm::{Expr, Reference};

pub(super) fn write_as(chart: &Chart, format: Format, out: &mut impl io::Write) -> io::Result<()> {
    match format {
        Format::Mermaid => diagram::write(chart, out),
        _ => write(chart, out),
    }
}

/// The chart's boxes, for SVG or TikZ.
pub fn figure(chart: &Chart) -> crate::draw::Figure {
    boxes_slide(chart, &picture::captions(chart, Detail::Actions, false))
}

/// Makes a state the initial one, or several joined by `+` as in a configuration's name.
pub(super) fn start_at(chart: &mut Chart, name: &str) -> Result<(), ReadError> {
    let targets = match chart.tree.find(name) {
        Some(state) => vec![state],
        None => name
            .split('+')
            .map(|part| notation::state(chart, part, 0..0))
            .try_collect()?,
    };
    let set = chart.set_default(Tree::ROOT, targets);
    set.map_err(|why| ReadError::at(0..0, why.to_string()))
}

/// A condition that only the world outside the chart can decide.
fn outside_condition(chart: &mut Chart, text: &str) -> Expr {
    let mut text = text.split_whitespace().join(" ");
    while chart.vocabulary.variable_names.find(&text).is_some() {
        text.push('?');
    }
    Expr::Name(Reference::Choice(chart.choices.intern(&text)))
}

/// Says which guards became choices.
fn note_choices(chart: &Chart, notes: &mut Vec<String>) {
    if !chart.choices.is_empty() {
        let all = chart
            .choices
            .iter()
            .map(|choice| format!("`{choice}`"))
            .format(", ");
        notes.push(format!(
            "the chart cannot decide these guards, so each is a choice that you make while \
             driving: {all}"
        ));
    }
}
