//! The properties of an extended machine, its errors, and what can never happen in it.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::cli::{Output, Result, Status};
use crate::draw::aligned;
use crate::engine::budget::Budget;
use crate::engine::efsm::{Checkup, Defect, Goal, Miss, Stopped};
use crate::engine::model::efsm::Efsm;
use crate::format::efsm::{ranges, report};
use crate::format::words::quote;

/// Well under a second. `unfold` goes on to the limit.
const WORK: u64 = 50_000_000;

pub fn run(machine: &Efsm, output: &mut Output) -> Result {
    let checkup = Checkup::of(machine, &mut Budget::new(WORK));
    let facts = Facts { machine, checkup };
    if output.wants_json() {
        output.json(&facts.as_json())?;
        return Ok(Status::Yes);
    }
    output.line(aligned(facts.as_rows()).trim_end())?;
    for &(goal, why) in facts.checkup.missed.iter().flatten() {
        output.line(report::missed(machine, goal, why))?;
    }
    if let Some(error) = facts.checkup.error() {
        output.line(format_args!(
            "error: {}",
            report::model_error(machine, error)
        ))?;
    }
    Ok(Status::Yes)
}

fn counted<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    format!("{}: {}", names.len(), report::some(names.map(quote)))
}

struct Facts<'a> {
    machine: &'a Efsm,
    checkup: Checkup,
}

impl Facts<'_> {
    fn kind(&self) -> &'static str {
        match self.machine.is_plain() && !self.machine.alternatives.is_empty() {
            true => "mealy",
            false => "efsm",
        }
    }

    /// How many states some word enters, if that is known.
    fn reachable(&self) -> Option<usize> {
        let missed = self.checkup.missed.as_ref()?.iter();
        let mut states = missed.filter(|own| matches!(own.0, Goal::Enter(_)));
        let left = self.machine.states.len() - states.clone().count();
        states.all(|own| own.1 == Miss::Impossible).then_some(left)
    }

    fn deterministic(&self) -> Option<bool> {
        match (&self.checkup.size, self.checkup.error()) {
            (Ok(_), _) => Some(true),
            (_, error) => matches!(error?.defect, Defect::Overlap(..)).then_some(false),
        }
    }

    fn as_json(&self) -> Value {
        let (machine, vocabulary) = (self.machine, &self.machine.vocabulary);
        let size = self.checkup.size.as_ref().ok();
        let rules = |wanted: &[Miss]| {
            let named = |missed: &(Goal, Miss)| match *missed {
                (Goal::Fire(id), why) if wanted.contains(&why) => Some(id.to_string()),
                _ => None,
            };
            (self.checkup.missed.as_ref()).map(|all| all.iter().filter_map(named).collect_vec())
        };
        json!({
            "kind": self.kind(),
            "initial": &machine.states[machine.initial],
            "states": machine.states.len(),
            "inputs": vocabulary.events.len(),
            "outputs": vocabulary.signals.len(),
            "transitions": machine.rules.len(),
            "reachable": self.reachable(),
            "deterministic": self.deterministic(),
            "complete": size.map(|own| own.is_complete()),
            "variables": vocabulary.variables.len(),
            "alternatives": machine.alternatives.len(),
            "configurations": size.map(|own| own.configurations),
            "unfolded_inputs": size.map(|own| own.inputs),
            "unfolded_transitions": size.map(|own| own.transitions),
            "never_fire": rules(&[Miss::Impossible]),
            "not_reached": rules(&[Miss::NotFound, Miss::GaveUp]),
            "error": self.checkup.error().map(|error| json!({
                "cause": error.defect.describe(machine),
                "word": error.word.iter().map(|own| vocabulary.stimulus_name(own)).collect_vec(),
            })),
        })
    }

    fn as_rows(&self) -> Vec<[String; 2]> {
        let (machine, vocabulary) = (self.machine, &self.machine.vocabulary);
        let known = |answer: Option<String>| answer.unwrap_or("not known".into());
        let said =
            |answer: Option<bool>| known(answer.map(|own| if own { "yes" } else { "no" }.into()));
        let unfolding = match &self.checkup.size {
            Ok(size) => format!(
                "{} configurations, {} inputs, {} transitions",
                size.configurations, size.inputs, size.transitions
            ),
            Err(Stopped::Model(_)) => "stops at an error".into(),
            Err(Stopped::TooLarge) => "past the limit of 50 million transitions".into(),
            Err(Stopped::GaveUp(_)) => "too large for a quick look; `unfold` goes further".into(),
        };
        let mut rows = vec![
            ("kind", self.kind().to_owned()),
            ("initial", quote(&machine.states[machine.initial]).into()),
            ("states", counted(machine.states.iter())),
            ("inputs", counted(vocabulary.events.iter())),
            ("outputs", counted(vocabulary.signals.iter())),
            ("transitions", machine.rules.len().to_string()),
        ];
        let alternatives = Some(machine.alternatives.len()).filter(|&own| own > 0);
        rows.extend(alternatives.map(|own| ("alternatives", own.to_string())));
        rows.extend(
            ["ranges"]
                .into_iter()
                .chain(std::iter::repeat(""))
                .zip(ranges(machine)),
        );
        let size = self.checkup.size.as_ref().ok();
        rows.extend([
            (
                "reachable",
                known(self.reachable().map(|own| own.to_string())),
            ),
            ("deterministic", said(self.deterministic())),
            ("complete", said(size.map(|own| own.is_complete()))),
            ("unfolding", unfolding),
        ]);
        (rows.into_iter().map(|(key, value)| [key.to_owned(), value])).collect()
    }
}
