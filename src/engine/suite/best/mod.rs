//! The default method: a complete suite that is built in one pass and then improved by search.
//!
//! `docs/reference/completeness.md` says why the result is complete.

mod anneal;
mod nearest;
mod numbering;
mod plan;
mod route;

use self::plan::Plan;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::cover::StateCover;
use crate::engine::fault::chain::Chain;
use crate::engine::fault::{TestTree, is_certified, kill_single_faults};
use crate::engine::identify::Separators;
use crate::engine::minimize::minimal;
use crate::engine::model::Mealy;

/// How long to look for a cheaper suite. Each counts work, so a result can be repeated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// No search: the suite of the first pass.
    None,
    /// Up to about half a second, for a student who is waiting.
    Brief,
    /// Up to about three seconds of search.
    #[default]
    Quick,
    /// Up to about a minute.
    Thorough,
}

impl Effort {
    /// A budget that leaves room for this effort, and whose watch then shows its progress.
    pub fn budget(self) -> u64 {
        Budget::DEFAULT_WORK + 2 * self.work(u64::MAX)
    }

    /// The work of the search for a suite that costs `symbols`. A small one needs little.
    fn work(self, symbols: u64) -> u64 {
        let (factor, most) = match self {
            Effort::None => (0, 0),
            Effort::Brief => (2_000, 120_000_000),
            Effort::Quick => (2_000, 1_000_000_000),
            Effort::Thorough => (100_000, 20_000_000_000),
        };
        symbols.saturating_pow(2).saturating_mul(factor).min(most)
    }
}

/// A cheap suite that is complete for `extra_states` and kills every single fault of `machine`.
///
/// Every two states of the minimal machine must have a separating word. Once there is a complete
/// suite, a spent or cancelled budget gives the best so far.
pub fn best(
    machine: &Mealy,
    extra_states: usize,
    effort: Effort,
    seed: u64,
    budget: &mut Budget,
) -> Result<TestTree, GaveUp> {
    let minimal = &minimal(machine);
    let as_written = |mut suite, budget: &mut Budget| {
        if minimal.states().len() < machine.states().len() {
            kill_single_faults(machine, &mut suite, budget)?;
        }
        Ok(suite)
    };
    let cover = StateCover::of(minimal);
    let identifiers = Separators::of(minimal, budget)?.identifiers(budget)?;
    let plan = Plan::new(minimal, &cover, &identifiers, extra_states);
    if extra_states > Chain::LONGEST {
        return as_written(
            plan.groundwork(extra_states.saturating_add(1), budget)?,
            budget,
        );
    }
    let routed = route::route(&plan, budget)?;
    let mut best = as_written(
        routed.tests.iter().map(|test| &test.inputs).collect(),
        budget,
    )?;
    // The suite has yet to be certified and handed over when the search ends.
    let mut found =
        budget.in_half_the_time(|budget| anneal::search(&plan, &routed, effort, seed, budget));
    found.sort_by_cached_key(|suite| suite.cost().total());
    for suite in found {
        if suite.cost().total() >= best.cost().total() {
            break;
        }
        // These steps must be made even after the search has used up the budget.
        let budget = &mut Budget::default();
        let certified = is_certified(minimal, &suite, extra_states, budget);
        debug_assert_ne!(certified, Ok(false), "the search keeps a proof");
        if certified == Ok(true)
            && let Ok(suite) = as_written(suite, budget)
            && suite.cost().total() < best.cost().total()
        {
            best = suite;
        }
    }
    Ok(best)
}

#[cfg(test)]
mod tests;
