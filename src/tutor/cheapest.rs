//! The cheapest tests that reach some goal, by breadth-first search. An input and a reset cost 1 each.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{InputId, Word};

/// What testing has achieved so far, and where the present test stands.
pub trait Testing {
    type Standing: Clone + Eq + Hash;

    fn inputs(&self) -> usize;

    /// Before the first test.
    fn start(&self) -> Self::Standing;

    /// After an input, or with `None` after a reset. There is none if the test cannot go on so.
    fn after(&self, standing: &Self::Standing, input: Option<InputId>) -> Option<Self::Standing>;

    fn is_done(&self, standing: &Self::Standing) -> bool;
}

/// `None` if no tests reach the goal.
pub fn cheapest_tests(
    testing: &impl Testing,
    budget: &mut Budget,
) -> Result<Option<Vec<Word>>, GaveUp> {
    const WORK_OF_A_STEP: usize = 50;
    // Each standing, with the one that it came from and the step between.
    let mut found = vec![(testing.start(), 0, None)];
    let mut seen = FxHashSet::from_iter([testing.start()]);
    let mut next = 0;
    while let Some((standing, ..)) = found.get(next).cloned() {
        if testing.is_done(&standing) {
            let way = std::iter::successors(Some(next), |&node| Some(found[node].1))
                .take_while(|&node| node > 0);
            let mut steps: Vec<Option<InputId>> = way.map(|node| found[node].2).collect();
            steps.reverse();
            return Ok(Some(
                steps
                    .split(Option::is_none)
                    .map(|test| test.iter().flatten().copied().collect())
                    .collect(),
            ));
        }
        for step in (0..testing.inputs())
            .map(|input| Some(InputId::new(input)))
            .chain([None])
        {
            budget.spend(WORK_OF_A_STEP)?;
            if let Some(after) = testing
                .after(&standing, step)
                .filter(|after| seen.insert(after.clone()))
            {
                found.push((after, next, step));
            }
        }
        next += 1;
    }
    Ok(None)
}
