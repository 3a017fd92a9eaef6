//! A machine in a few words, for the header.

use crate::engine::minimize::Minimization;
use crate::engine::model::{Automaton, Machine};
use crate::tutor::wording::counted;

pub fn summary(machine: &Machine) -> String {
    if machine.lacks_outputs() {
        return format!("{} · output = state", summary(&machine.clone().observed()));
    }
    let (kind, states, transitions) = match machine {
        Machine::Plain(automaton) => return plain(automaton),
        Machine::Efsm(efsm) => ("extended", efsm.states.len(), efsm.rules.len()),
        Machine::Chart(chart) => (
            "statechart",
            chart.tree.proper_states().count(),
            chart.arrows.len(),
        ),
    };
    format!(
        "{kind} · {} · {}",
        counted(states, "state"),
        counted(transitions, "transition")
    )
}

/// `Mealy · 5 states · not minimal`.
fn plain(machine: &Automaton) -> String {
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
