//! The `best` method on a partial machine in which some states cannot be told apart. No cheap
//! certificate of completeness is known there, so the suite may promise less.

use super::Guarantee;
use super::best::Effort;
use super::counting::counting;
use super::{Cheapest, Specification, transition_walks};
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::fault::{TestTree, judge, kill_single_faults};
use crate::engine::identify::Identifiers;
use crate::engine::model::StateId;

/// The work for each of the two ways to a complete suite. That of state counting bounds its size.
const SEARCH_WORK: u64 = 100_000_000;
const COUNTING_WORK: u64 = 1_000_000;

/// The cheaper of the suites that the exact search and state counting give. If neither finishes,
/// a suite for the single faults.
pub(super) fn best_possible(
    specification: &Specification,
    identifiers: &Identifiers,
    alike: &[(StateId, StateId)],
    extra_states: usize,
    effort: Effort,
    budget: &mut Budget,
) -> Result<(TestTree, Guarantee), GaveUp> {
    let (written, minimal) = (specification.written(), specification.minimal());
    let mut single = transition_walks(written, Cheapest::Sum, budget)?
        .iter()
        .collect();
    kill_single_faults(written, &mut single, budget)?;
    let searched = budget.within(
        if effort == Effort::None {
            0
        } else {
            SEARCH_WORK
        },
        |budget| completed(specification, single.clone(), extra_states, budget),
    );
    let counted = budget.within(COUNTING_WORK, |budget| {
        counting(minimal, identifiers, alike, extra_states, budget)
    });
    let counted =
        counted.and_then(|mut tree| kill_single_faults(written, &mut tree, budget).map(|()| tree));
    let complete = [searched, counted]
        .into_iter()
        .flatten()
        .min_by_key(|tree| tree.cost().total());
    if complete.is_none() {
        // The weaker suite is for when the two ways use up their own work, not the caller's.
        budget.spend(0)?;
    }
    Ok(complete.map_or((single, Guarantee::SingleFaults), |tree| {
        (tree, Guarantee::Complete)
    }))
}

/// Adds the word that exposes a survivor, until there is none.
fn completed(
    specification: &Specification,
    mut suite: TestTree,
    extra_states: usize,
    budget: &mut Budget,
) -> Result<TestTree, GaveUp> {
    // A Moore machine may have more states than its table needs, and they count towards the bound.
    let minimal = specification.minimal();
    let spare = minimal.states().len() - Specification::of(minimal).minimal().states().len();
    loop {
        match judge(
            specification.written(),
            &suite,
            extra_states.saturating_add(spare),
            budget,
        )
        .outcome
        {
            Outcome::Found(survivor) => _ = suite.insert(&survivor.word),
            Outcome::Absent(_) => return Ok(suite),
            Outcome::GaveUp(why) => return Err(why),
        }
    }
}
