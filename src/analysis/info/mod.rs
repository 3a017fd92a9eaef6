//! A machine's size and properties.

mod chart;
mod efsm;
mod plain;

use std::io::Write;

use itertools::Itertools;
use serde_json::Value;

use super::report::Lines;
use super::{Model, Report, Result, Status};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::minimize::Minimization;
use crate::engine::model::{Automaton, Machine};
use crate::format::wording::counted;
use crate::format::words::quote;

/// One property, under the key that JSON gives it.
#[derive(Clone, Debug)]
struct Fact {
    key: &'static str,
    /// `None` if only the text has it.
    value: Option<Value>,
    /// `None` if only JSON has it.
    text: Option<String>,
}

/// A machine's properties. One that the budget left open is null.
#[derive(Clone, Debug, Default)]
pub struct InfoReport {
    facts: Vec<Fact>,
    /// Lines that follow the facts.
    remarks: Vec<String>,
    notes: Vec<String>,
    gave_up: bool,
}

/// The properties of a machine as it is written. With `degrees`, those of its unfolding, and how
/// many transitions enter and leave each state.
///
/// On the default budget it takes only a quick look, and what that leaves open is no failure.
pub fn info(model: &Model, degrees: bool, budget: &mut Budget) -> Result<InfoReport> {
    let mut report = InfoReport::default();
    let gave_up = match &**model.machine() {
        Machine::Chart(_) if !degrees => chart::describe(model, &mut report, budget)?,
        Machine::Efsm(machine) if !degrees => efsm::describe(machine, &mut report, budget),
        _ => {
            plain::describe(model.automaton(budget)?, degrees, &mut report);
            None
        }
    };
    report.gave_up = gave_up.is_some_and(|why| budget.is_chosen() || why == GaveUp::Time);
    Ok(report)
}

impl InfoReport {
    /// A property by its key in JSON, such as `states` or `deterministic`.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.values()
            .find(|&(known, _)| known == key)
            .map(|(_, value)| value)
    }

    fn values(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        self.facts
            .iter()
            .filter_map(|fact| Some((fact.key, fact.value.as_ref()?)))
    }

    /// A fact that reads the same in the text.
    fn add(&mut self, key: &'static str, value: impl Into<Value>) {
        let value = value.into();
        let text = Some(in_words(&value)).filter(|text| !text.is_empty());
        self.facts.push(Fact {
            key,
            value: Some(value),
            text,
        });
    }

    fn add_told(&mut self, key: &'static str, value: impl Into<Value>, text: impl ToString) {
        self.facts.push(Fact {
            key,
            value: Some(value.into()),
            text: Some(text.to_string()),
        });
    }

    fn add_to_json(&mut self, key: &'static str, value: impl Into<Value>) {
        self.facts.push(Fact {
            key,
            value: Some(value.into()),
            text: None,
        });
    }

    fn add_to_text(&mut self, key: &'static str, text: String) {
        self.facts.push(Fact {
            key,
            value: None,
            text: Some(text),
        });
    }

    /// A count in JSON. The text has the first names too.
    fn add_names<'a>(&mut self, key: &'static str, names: impl ExactSizeIterator<Item = &'a str>) {
        self.add_told(key, names.len(), count_and_first(names));
    }

    /// A property that holds unless there is a reason against it.
    fn add_unless(&mut self, key: &'static str, reason: Option<String>) {
        self.add_told(
            key,
            reason.is_none(),
            reason.map_or("yes".into(), |why| format!("no: {why}")),
        );
    }
}

fn in_words(value: &Value) -> String {
    match value {
        Value::Null => "not known".into(),
        Value::Bool(holds) => if *holds { "yes" } else { "no" }.into(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(in_words).join(", "),
        other => other.to_string(),
    }
}

/// As many names as fit on a line.
fn first_names<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const ROOM: usize = 48;
    let mut text = String::new();
    for name in names.into_iter().map(quote) {
        if !text.is_empty() && text.len() + name.len() > ROOM {
            return text + "...";
        }
        text = text + &name + " ";
    }
    text.trim_end().to_owned()
}

fn count_and_first<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    match names.len() {
        0 => "0".into(),
        count => format!("{count}: {}", first_names(names)),
    }
}

impl Report for InfoReport {
    fn status(&self) -> Status {
        Status::done_unless(self.gave_up)
    }

    fn notes(&self) -> Vec<String> {
        self.notes.clone()
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        let told = self
            .facts
            .iter()
            .filter_map(|fact| Some([fact.key.replace('_', " "), fact.text.clone()?]));
        out.table(told)?;
        Ok(self
            .remarks
            .iter()
            .try_for_each(|remark| out.line(remark))?)
    }

    fn json(&self) -> Result<impl serde::Serialize> {
        let status = self
            .gave_up
            .then(|| ("status", self.status().keyword().into()));
        Ok(self
            .values()
            .map(|(key, value)| (key, value.clone()))
            .chain(status)
            .collect::<Value>())
    }
}

/// A machine in a few words: `Mealy · 5 states · not minimal`.
pub fn summary(model: &Model) -> String {
    let size = |kind: &str, states, transitions| {
        format!(
            "{kind} · {} · {}",
            counted(states, "state"),
            counted(transitions, "transition")
        )
    };
    let text = match &**model.machine() {
        Machine::Plain(machine) => plain_summary(machine),
        Machine::Efsm(machine) => size("extended", machine.states.len(), machine.transitions.len()),
        Machine::Chart(chart) => size(
            "statechart",
            chart.tree.proper_states().count(),
            chart.transitions.len(),
        ),
    };
    match model.as_written().machine().lacks_outputs() {
        true => text + " · output = state",
        false => text,
    }
}

fn plain_summary(machine: &Automaton) -> String {
    let states = machine.states().len();
    let standing = match Minimization::smallest(machine) {
        Ok(found) if found.classes.class_count() == states => "minimal",
        Ok(_) => "not minimal",
        Err(_) if machine.is_deterministic() => "very large",
        Err(_) => "nondeterministic",
    };
    let partial = if machine.is_complete() {
        ""
    } else {
        " · partial"
    };
    format!(
        "{} · {}{partial} · {standing}",
        machine.kind(),
        counted(states, "state")
    )
}
