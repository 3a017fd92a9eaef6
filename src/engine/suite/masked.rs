//! The few single faults of a machine that is not minimal which checking every transition misses.
//!
//! Let a transition that should enter `right` enter `wrong`. The suite checks the state after that
//! transition and after the word of `wrong`, and some word of both checks separates the two, so one
//! check fails. That argument holds unless the faulty transition lies on the word of `wrong` and is
//! also taken by its check. Those faults are tried one by one.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::checks::{Checks, Place};
use super::{Specification, StateCover};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::compare::difference_between;
use crate::engine::model::{InputId, Mealy, StateId, Step, Word};

/// For some states, words to apply after the state's word so that no single fault survives.
pub(super) fn masked_faults(
    specification: &Specification,
    cover: &StateCover,
    checks: &Checks,
    budget: &mut Budget,
) -> Result<FxHashMap<StateId, Vec<Word>>, GaveUp> {
    let mut further = FxHashMap::<_, Vec<Word>>::default();
    if specification.is_minimal() {
        return Ok(further);
    }
    let machine = specification.written();
    let checks_of = |state| {
        let mut words = Vec::new();
        checks.push(specification.merged(state), Place::Inside, &mut words);
        words
    };
    let subtrees = subtrees(cover);
    let mut faulty = machine.clone();
    for &wrong in cover.states() {
        let own_checks = checks_of(wrong);
        budget.spend(own_checks.iter().map(|word| word.len()).sum())?;
        let taken = own_checks
            .iter()
            .flat_map(|word| taken(machine, wrong, word));
        let suspects = taken.filter(|&(source, input, Step { target, .. })| {
            cover.takes(source, input, target)
                && subtrees[target.index()].contains(&subtrees[wrong.index()].start)
                && specification.merged(target) != specification.merged(wrong)
        });
        for (source, input, step) in suspects.unique() {
            let right = step.target;
            faulty.set(
                source,
                input,
                Some(Step {
                    target: wrong,
                    ..step
                }),
            );
            let exposes =
                |word: &[InputId]| machine.answer(right, word) != faulty.answer(wrong, word);
            let (usual, added) = (checks_of(right), further.entry(right).or_default());
            budget.spend(usual.iter().map(|word| word.len()).sum())?;
            if !usual.into_iter().any(exposes) && !added.iter().any(|word| exposes(word)) {
                budget.spend(machine.states().len())?;
                let difference = difference_between((machine, right), (&faulty, wrong));
                added.extend(difference.map(|difference| difference.word));
            }
            faulty.set(source, input, Some(step));
        }
    }
    Ok(further)
}

/// The transitions that `word` takes from `start`.
fn taken(
    machine: &Mealy,
    start: StateId,
    word: &[InputId],
) -> impl Iterator<Item = (StateId, InputId, Step)> {
    let steps = word.iter().zip(machine.walk(start, word));
    steps.scan(start, |state, (&input, step)| {
        Some((std::mem::replace(state, step.target), input, step))
    })
}

/// By state, the numbers that it and the states below it get in a depth-first walk of the cover.
fn subtrees(cover: &StateCover) -> Vec<Range<usize>> {
    let parents = || {
        let states = cover.states().iter();
        states.filter_map(|&state| Some((cover.entry(state)?.0.index(), state.index())))
    };
    let mut sizes = vec![1; cover.states().len()];
    parents()
        .rev()
        .for_each(|(parent, child)| sizes[parent] += sizes[child]);
    // Each range starts with the state alone, and grows as its children are numbered.
    let mut ranges = vec![0..1; sizes.len()];
    for (parent, child) in parents() {
        let start = ranges[parent].end;
        ranges[parent].end += sizes[child];
        ranges[child] = start..start + 1;
    }
    ranges
}
