//! Statecharts as text: our machine file, SCXML, Mermaid and PlantUML.

pub(super) mod diagram;
mod events;
mod file;
pub mod flat;
mod notation;
mod picture;
mod print;
pub(super) mod scxml;
#[cfg(test)]
mod tests;
mod write;

use std::io;

use itertools::Itertools;

pub use events::{InputReader, split_call, split_inputs};
pub(super) use file::{is_meant, read};
pub use picture::{fitted, picture};
pub use print::{Detail, Words};
use write::write;

use super::{Format, ReadError, unsupported};
use crate::draw::chart::boxes_svg;
use crate::engine::budget::Budget;
use crate::engine::model::Machine;
use crate::engine::model::chart::{Chart, Tree};
use crate::engine::model::efsm::{Efsm, Expr, Reference};
use crate::engine::statechart::{Plan, Situation, flatten};

pub(super) fn write_as(chart: &Chart, format: Format, out: &mut impl io::Write) -> io::Result<()> {
    match format {
        Format::Toml => write(chart, out),
        Format::Mermaid => diagram::write(chart, out),
        Format::Svg => out.write_all(
            boxes_svg(chart, &picture::captions(chart, Detail::Actions, false)).as_bytes(),
        ),
        // These have no place for nesting, so they get the flat machine.
        _ => super::write(&Machine::Efsm(whole_flat(chart)?), format, out),
    }
}

/// The flat machine, if there is nothing to say about it.
fn whole_flat(chart: &Chart) -> io::Result<Efsm> {
    let (plan, mut speaks_first) = (Plan::new(chart.clone()), false);
    let started = Situation::start(&plan, |happening| {
        speaks_first |= happening.output().is_some()
    });
    let flat = flatten(&plan, &mut Budget::default()).ok();
    let whole = flat.filter(|flat| started.is_ok() && !speaks_first && !flat.has_gaps);
    let why = "this format holds no statechart, and flattening this one may lose something; \
               `flatten --to FORMAT` does it and says what";
    whole.map(|flat| flat.efsm).ok_or_else(|| unsupported(why))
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
