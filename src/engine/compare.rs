//! Whether two machines are equivalent (Hopcroft and Karp, 1971), with a shortest difference.
//!
//! The machines are run side by side, breadth first, and each pair of states that is met is joined
//! in a union-find. All joined states answer alike on the words tried so far. There are fewer joins
//! than states, so the time is almost linear in the two tables, where trying each pair would take
//! their product.

use rustc_hash::FxHashSet;

use super::budget::{Budget, GaveUp};
use super::model::{InputId, Mealy, Names, StateId, Step, Word};
use crate::engine::model::traced_word;

/// A word whose last input the two machines answer differently, or only one of them defines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// The first machine's inputs, then those that only the second has.
    pub inputs: Names<InputId>,
    /// The word, up to and with that input.
    pub word: Word,
}

/// A shortest word on which the machines differ. Symbols are matched by name.
pub fn shortest_difference(left: &Mealy, right: &Mealy) -> Option<Difference> {
    difference_between((left, left.initial()), (right, right.initial()))
}

/// As [`shortest_difference`], from a given state of each machine. The machines may be the same.
pub fn difference_between(
    (left, left_start): (&Mealy, StateId),
    (right, right_start): (&Mealy, StateId),
) -> Option<Difference> {
    let mut inputs = left.inputs().clone();
    right.inputs().iter().for_each(|name| {
        inputs.intern(name);
    });
    let columns: Vec<_> = (inputs.iter())
        .map(|name| (left.inputs().find(name), right.inputs().find(name)))
        .collect();
    let as_left_output: Vec<_> = (right.outputs().iter())
        .map(|name| left.outputs().find(name))
        .collect();
    let agree = |l: Step, r: Step| as_left_output[r.output.index()] == Some(l.output);

    // A pair that earlier pairs already join is skipped. That keeps the search near linear, and
    // the word shortest: whatever parts the pair parts one of those, and they lie no deeper.
    let offset = left.states().len();
    let mut joined = UnionFind::new(offset + right.states().len());
    joined.join(left_start.index(), offset + right_start.index());
    let mut visits = vec![Visit {
        pair: (left_start, right_start),
        from: None,
    }];
    let mut head = 0;
    while let Some(&Visit { pair, .. }) = visits.get(head) {
        for (input, &(left_input, right_input)) in inputs.ids().zip(&columns) {
            let left_step = left_input.and_then(|input| left.step(pair.0, input));
            let right_step = right_input.and_then(|input| right.step(pair.1, input));
            match (left_step, right_step) {
                (None, None) => {}
                (Some(l), Some(r)) if agree(l, r) => {
                    if joined.join(l.target.index(), offset + r.target.index()) {
                        let (pair, from) = ((l.target, r.target), Some((head as u32, input)));
                        visits.push(Visit { pair, from });
                    }
                }
                _ => {
                    let word = traced_word(Some((head as u32, input)), |visit| {
                        visits[visit as usize].from
                    });

                    return Some(Difference { inputs, word });
                }
            }
        }
        head += 1;
    }
    None
}

/// For each transition of either machine that the other answers differently, a shortest word that
/// ends with it; the shortest first. The machines must have the same inputs, in the same order.
///
/// The search goes on past a difference, so it may visit every pair of states.
pub fn all_differences(
    left: &Mealy,
    right: &Mealy,
    budget: &mut Budget,
) -> Result<Vec<Word>, GaveUp> {
    let start = (left.initial(), right.initial());
    let (mut visits, mut seen) = (
        vec![Visit {
            pair: start,
            from: None,
        }],
        FxHashSet::from_iter([start]),
    );
    let (mut told, mut words, mut head) = (FxHashSet::default(), Vec::new(), 0);
    while let Some(&Visit { pair, .. }) = visits.get(head) {
        budget.spend(20 * left.inputs().len())?;
        budget.hold(visits.len() * 4 * size_of::<Visit>())?;
        for input in left.inputs().ids() {
            let (steps, from) = (
                [left.step(pair.0, input), right.step(pair.1, input)],
                Some((head as u32, input)),
            );
            let outputs = [
                steps[0].map(|step| &left.outputs()[step.output]),
                steps[1].map(|step| &right.outputs()[step.output]),
            ];
            let sides = [(0, pair.0), (1, pair.1)].map(|side| (side, input, outputs));
            if outputs[0] != outputs[1] && !sides.iter().any(|side| told.contains(side)) {
                told.extend(sides);
                let word = traced_word(from, |visit| visits[visit as usize].from);
                budget.spend(20 * word.len())?;
                words.push(word);
            }
            if let [Some(one), Some(other)] = steps
                && seen.insert((one.target, other.target))
            {
                visits.push(Visit {
                    pair: (one.target, other.target),
                    from,
                });
            }
        }
        head += 1;
    }
    Ok(words)
}

#[derive(Clone, Copy)]
struct Visit {
    pair: (StateId, StateId),
    /// The earlier visit and the input that led here.
    from: Option<(u32, InputId)>,
}

struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    fn new(size: usize) -> Self {
        Self {
            parents: (0..size as u32).collect(),
        }
    }

    fn root(&mut self, mut item: usize) -> usize {
        while self.parents[item] as usize != item {
            self.parents[item] = self.parents[self.parents[item] as usize];
            item = self.parents[item] as usize;
        }
        item
    }

    /// Whether the two were apart until now.
    fn join(&mut self, one: usize, other: usize) -> bool {
        let (one, other) = (self.root(one), self.root(other));
        self.parents[other] = one as u32;
        one != other
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use super::*;
    use crate::engine::testing::{mealy, small_machines, small_partial_machines, words_up_to};

    #[test]
    fn the_word_is_as_short_as_exhaustive_search_finds() {
        for machine in small_machines(150).chain(small_partial_machines(150)) {
            let words = words_up_to(machine.inputs().len(), machine.states().len());
            for (one, other) in iproduct!(machine.states().ids(), machine.states().ids()) {
                let parts = |word: &Word| machine.answer(one, word) != machine.answer(other, word);
                let found = difference_between((&machine, one), (&machine, other));
                let word = found.map(|difference| difference.word);
                assert!(word.iter().all(parts));
                let shortest = words.iter().find(|word| parts(word));
                assert_eq!(word.map(|word| word.len()), shortest.map(Vec::len));
            }
        }
    }

    #[test]
    fn each_changed_output_is_one_difference_with_a_shortest_word() {
        for machine in small_machines(100) {
            let (mut changed, reachable) =
                (machine.clone(), machine.reachable_from(machine.initial()));
            let (other, mut cells) = (changed.outputs_mut().intern("other"), Vec::new());
            for (state, input, step) in machine
                .transitions()
                .step_by(3)
                .filter(|(state, ..)| reachable[state.index()])
            {
                changed.set(
                    state,
                    input,
                    Some(Step {
                        output: other,
                        ..step
                    }),
                );
                cells.push((state, input));
            }
            let last_cell = |word: &Word| {
                word.split_last().and_then(|(&input, before)| {
                    Some((machine.after(machine.initial(), before)?, input))
                })
            };
            let (all, found) = (
                words_up_to(machine.inputs().len(), machine.states().len()),
                all_differences(&machine, &changed, &mut Budget::default()).unwrap(),
            );
            assert_eq!(found.len(), cells.len());
            for cell in cells {
                let length = |words: &[Word]| {
                    words
                        .iter()
                        .find(|word| last_cell(word) == Some(cell))
                        .map(Vec::len)
                };
                assert_eq!(length(&found), length(&all));
            }
        }
    }

    #[test]
    fn symbols_are_matched_by_name_not_by_order() {
        let left = mealy("A a 0 A, A b 1 A");
        assert_eq!(shortest_difference(&left, &mealy("X b 1 X, X a 0 X")), None);
        let wider = mealy("X b 1 X, X a 0 X, X c 0 X");
        let difference = shortest_difference(&left, &wider).unwrap();
        assert_eq!(difference.inputs.spell(&difference.word), ["c"]);
    }
}
