//! A suite from a partial model: the unfolding up to a bound, with the rest undefined.

use crate::engine::budget::{Budget, GaveUp};
use crate::engine::efsm::{Stopped, Unfolding, unfold};
use crate::engine::fault::TestTree;
use crate::engine::model::efsm::Efsm;
use crate::engine::suite::best::Effort;
use crate::engine::suite::{Guarantee, Method, NoSuite, Specification};

/// A suite for the first configurations of a machine that is too large to unfold.
#[derive(Clone, Debug)]
pub struct PartialSuite {
    /// The part that was unfolded.
    pub model: Unfolding,
    /// The suite, in the inputs of `model`.
    pub tests: TestTree,
    /// The tests are complete for implementations of up to this many states. Without it, they
    /// catch each single fault of the partial model.
    pub complete_up_to: Option<usize>,
}

/// Unfolds at most `bound` configurations, and builds a suite for that partial machine.
pub fn from_partial_model(
    machine: &Efsm,
    bound: usize,
    extra_states: usize,
    effort: Effort,
    budget: &mut Budget,
) -> Result<PartialSuite, Stopped> {
    let model = unfold(machine, Some(bound), budget)?;
    let specification = Specification::of(&model.mealy);
    let method = Method::Best { effort, seed: 0 };
    let suite = match method.build(&specification, extra_states, budget) {
        Ok(suite) => suite,
        Err(NoSuite::GaveUp(why)) => return Err(why.into()),
        // Only other methods refuse a machine.
        Err(_) => return Err(GaveUp::Work.into()),
    };
    let tests = suite.to_words(budget)?.iter().collect();
    let states = (specification.minimal().states().len()).saturating_add(extra_states);
    let complete_up_to = (suite.guarantee == Guarantee::Complete).then_some(states);
    Ok(PartialSuite {
        model,
        tests,
        complete_up_to,
    })
}
