//! The default method: a complete suite that is built in one pass and then improved by search.
//!
//! `docs/completeness.md` says why the result is complete.

mod nearest;
mod numbering;
mod plan;
mod route;

use self::plan::Plan;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::cover::StateCover;
use crate::engine::fault::chain::Chain;
use crate::engine::fault::{TestTree, kill_single_faults};
use crate::engine::identify::Separators;
use crate::engine::minimize::minimal;
use crate::engine::model::Mealy;

/// How long to look for a cheaper suite. Both count work, so a result can be repeated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effort {
    /// Up to about a second.
    #[default]
    Quick,
    /// Up to about a minute.
    Thorough,
}

impl Effort {
    /// A budget that leaves room for this effort, and whose watch then shows its progress.
    pub fn budget(self) -> u64 {
        match self {
            Effort::Quick => Budget::DEFAULT_WORK,
            Effort::Thorough => 20_000_000_000,
        }
    }
}

/// A cheap suite that is complete for `extra_states` and kills every single fault of `machine`.
///
/// Every two states of the minimal machine must have a separating word. Once there is a complete
/// suite, a spent or cancelled budget gives the best so far.
pub fn best(
    machine: &Mealy,
    extra_states: usize,
    _effort: Effort,
    _seed: u64,
    budget: &mut Budget,
) -> Result<TestTree, GaveUp> {
    let minimal = &minimal(machine);
    let cover = StateCover::of(minimal);
    let identifiers = Separators::of(minimal, budget)?.identifiers(budget)?;
    let plan = Plan::new(minimal, &cover, &identifiers, extra_states);
    let mut suite = if extra_states > Chain::LONGEST {
        plan.groundwork(extra_states.saturating_add(1), budget)?
    } else {
        let routed = route::route(&plan, budget)?;
        routed.tests.into_iter().map(|test| test.inputs).collect()
    };
    if minimal.states().len() < machine.reachable_from(machine.initial()).count_ones(..) {
        kill_single_faults(machine, &mut suite, budget)?;
    }
    Ok(suite)
}
