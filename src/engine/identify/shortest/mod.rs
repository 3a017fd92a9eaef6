//! Shortest sequences. The successor tree finds them all; the searches beside it find the same
//! lengths sooner.

mod cheapest_set;
mod endings;
mod meeting;
mod uio;

pub use cheapest_set::cheapest_characterization_set;
pub use uio::shortest_uios;

use super::adaptive::SafeSplits;
use super::quick::construct;
use super::{Obstacle, Sequence, Successors, Tree, settle};
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::model::{Mealy, Partition, Word};

/// A shortest word of this kind.
pub fn shortest(
    machine: &Mealy,
    sequence: Sequence,
    budget: &mut Budget,
) -> Outcome<Word, Obstacle> {
    settle(search(machine, sequence, budget))
}

/// Up to this many states the tree is quick enough, and its word is the one that students find.
const FEW_STATES: usize = 10;

fn search(
    machine: &Mealy,
    sequence: Sequence,
    budget: &mut Budget,
) -> Result<Result<Word, Obstacle>, GaveUp> {
    // Polynomial tests come first: they give better reasons than a closed tree, and sooner.
    let share = budget.remaining() / 2;
    let obstacle = budget.within(share, |budget| match sequence {
        Sequence::Distinguishing => {
            let alike = Partition::single(machine.states().len());
            SafeSplits::of(machine, &alike, budget).map(Result::err)
        }
        Sequence::Homing | Sequence::Synchronizing => {
            construct(machine, sequence, budget).map(|made| made.and_then(Result::err))
        }
        Sequence::Uio(owner) => Ok(uio::equivalent_rivals(machine)[owner.index()]
            .map(|rival| Obstacle::Inseparable(owner, rival))),
    });
    if let Ok(Some(obstacle)) = obstacle {
        return Ok(Err(obstacle));
    }

    let rule = Successors::new(machine, sequence);
    let states = machine.states().len();
    let plain = states <= FEW_STATES || !machine.is_complete();
    let word = match sequence {
        Sequence::Synchronizing if !plain && states <= meeting::MOST_STATES => {
            meeting::synchronize(machine, budget)?
        }
        Sequence::Uio(_) => Tree::first_word(&rule, budget)?,
        _ if plain => Tree::first_word(&rule, budget)?,
        _ => endings::search(&rule, budget)?,
    };
    Ok(word.ok_or(Obstacle::Closed))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::random::Random;
    use crate::engine::testing::random_machine;

    #[test]
    fn the_faster_searches_agree_with_the_tree() {
        let budget = &mut Budget::default();
        for seed in 0..300 {
            let random = &mut Random::new(seed);
            let (states, inputs) = (random.between(1, 14), random.between(1, 4));
            let outputs = random.between(2, 5);
            let machine = random_machine(random, states, inputs, outputs);
            for sequence in [
                Sequence::Distinguishing,
                Sequence::Homing,
                Sequence::Synchronizing,
            ] {
                let rule = Successors::new(&machine, sequence);
                let expected = Tree::first_word(&rule, budget).unwrap();
                assert_eq!(endings::search(&rule, budget).unwrap(), expected);
                if sequence == Sequence::Synchronizing {
                    let word = meeting::synchronize(&machine, budget).unwrap();
                    assert!(word.iter().all(|w| sequence.flaw(&machine, w).is_none()));
                    assert_eq!(word.map(|w| w.len()), expected.map(|w| w.len()));
                }
            }
        }
    }

    #[test]
    fn sets_wider_than_one_machine_word_meet_at_the_same_length() {
        for states in [70, 140, 300] {
            // With so few targets the tree stays small.
            let mut machine = random_machine(&mut Random::new(1), states, 3, 1);
            for (state, input, mut step) in machine.clone().transitions() {
                step.target = crate::engine::model::StateId::new(step.target.index() / 9 * 9);
                machine.set(state, input, Some(step));
            }
            let rule = Successors::new(&machine, Sequence::Synchronizing);
            let expected = Tree::first_word(&rule, &mut Budget::default())
                .unwrap()
                .unwrap();
            let word = meeting::synchronize(&machine, &mut Budget::default());
            let word = word.unwrap().unwrap();
            assert_eq!(word.len(), expected.len());
            assert_eq!(Sequence::Synchronizing.flaw(&machine, &word), None);
        }
    }
}
