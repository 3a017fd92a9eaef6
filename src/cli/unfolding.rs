//! Any machine as an extended one, and an extended one as a Mealy machine.

use anyhow::anyhow;

use super::Result;
use super::flat::flattened;
use super::limits::Limits;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::efsm::{Stopped, unfold};
use crate::engine::model::efsm::{Domain, Efsm};
use crate::engine::model::{Automaton, Machine};
use crate::format::efsm::report;

/// The machine as an extended one. A plain one must be deterministic, and gets no variables.
pub fn efsm_of(machine: Machine) -> Result<Efsm> {
    match machine {
        Machine::Plain(automaton) => Ok(Efsm::from(&automaton.to_mealy()?)),
        Machine::Efsm(machine) => Ok(machine),
        Machine::Chart(chart) => {
            Limits::given().search(Budget::DEFAULT_WORK, |budget| flattened(*chart, budget))
        }
    }
}

/// The whole unfolding, for a command that works on Mealy machines.
pub fn unfolded(machine: &Efsm) -> Result<Automaton> {
    let unfolding =
        Limits::given().search(Budget::DEFAULT_WORK, |budget| unfold(machine, None, budget));
    Ok((unfolding.map_err(|why| not_unfolded(machine, why))?).to_automaton(machine))
}

/// Why a search on the machine stopped. Giving up ends the command with status 3.
pub fn failure(machine: &Efsm, why: impl Into<Stopped>) -> anyhow::Error {
    match why.into() {
        Stopped::GaveUp(why) => why.into(),
        why => anyhow!(report::stopped(machine, &why)),
    }
}

/// As [`failure`], with what can be done about a machine that is too large to unfold.
pub fn not_unfolded(machine: &Efsm, why: Stopped) -> anyhow::Error {
    const ADVICE: &str = "`unfold --bound N` gives a part of it, and `suite --method slices`, \
                          `transitions` or `partial` need no whole unfolding";
    let vocabulary = &machine.vocabulary;
    let mut variables = vocabulary.variable_names.ids();
    let free = variables.find(|&own| vocabulary.domain(own) == Domain::Unbounded);
    let cause = match why {
        Stopped::Model(_) => return failure(machine, why),
        Stopped::GaveUp(cause) => cause,
        // Without a range there may be no end to the configurations, so no limit would do.
        Stopped::TooLarge if free.is_some() => GaveUp::Memory,
        Stopped::TooLarge => return anyhow!("{}; {ADVICE}", report::stopped(machine, &why)),
    };
    let free = free.map(|own| format!(" (`{}` has no range)", &vocabulary.variable_names[own]));
    let free = free.unwrap_or_default();
    anyhow::Error::new(cause).context(format!("the unfolding is unfinished{free}; {ADVICE}"))
}
