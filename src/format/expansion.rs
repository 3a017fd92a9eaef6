//! What is written in place of a machine whose nesting or guards a format cannot hold.

use anyhow::{Context, Result, anyhow, bail};

use super::Format;
use super::efsm::report;
use crate::engine::budget::Budget;
use crate::engine::efsm::{Stopped, unfold};
use crate::engine::model::chart::Chart;
use crate::engine::model::efsm::Efsm;
use crate::engine::model::{Automaton, Machine};
use crate::engine::statechart::{NotFlattened, Plan, Situation, flatten};

/// The flat machine or the unfolding, if `format` needs one. An error may hold a
/// [`GaveUp`](crate::engine::budget::GaveUp).
pub fn expanded_for(
    format: Format,
    machine: &Machine,
    budget: &mut Budget,
) -> Result<Option<Machine>> {
    let holds_nesting = matches!(format, Format::Toml | Format::Mermaid | Format::Svg);
    let holds_guards = holds_nesting || format == Format::Dot;
    Ok(match machine {
        Machine::Chart(chart) if !holds_nesting => {
            let flat = Machine::Efsm(flattened(chart, budget)?);
            Some(expanded_for(format, &flat, budget)?.unwrap_or(flat))
        }
        Machine::Efsm(machine) if !holds_guards => Some(Machine::Plain(unfolded(machine, budget)?)),
        _ => None,
    })
}

/// The flat machine, if there is nothing to say about it.
fn flattened(chart: &Chart, budget: &mut Budget) -> Result<Efsm> {
    let (plan, mut speaks_first) = (Plan::new(chart.clone()), false);
    let started = Situation::start(&plan, |happening| {
        speaks_first |= happening.output().is_some()
    });
    match flatten(&plan, budget) {
        Ok(flat) if started.is_ok() && !speaks_first && !flat.has_gaps => Ok(flat.efsm),
        Err(NotFlattened::GaveUp(why)) => {
            Err(why).context("this format holds no statechart, and the flattening is unfinished")
        }
        _ => bail!(
            "this format holds no statechart, and flattening this one may lose something; \
             `flatten --to FORMAT` does it and says what"
        ),
    }
}

fn unfolded(machine: &Efsm, budget: &mut Budget) -> Result<Automaton> {
    // The names of the unfolding's states hold the variables, which a tester does not see.
    if machine.lacks_outputs() && !machine.vocabulary.variables.is_empty() {
        let mut observed = machine.clone();
        observed.show_state();
        return unfolded(&observed, budget);
    }
    match unfold(machine, None, budget) {
        Ok(unfolding) => Ok(unfolding.to_automaton(machine)),
        Err(Stopped::GaveUp(why)) => {
            Err(why).context("this format holds no variables, and the unfolding is unfinished")
        }
        Err(why) => Err(anyhow!(report::stopped(machine, &why))),
    }
}
