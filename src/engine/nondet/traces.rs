//! Equivalence and reduction: whether every answer of one machine is an answer of the other.

use itertools::Itertools;

use super::answers::set_of;
use super::observable::labels;
use super::{Pair, Side, states_after};
use crate::engine::budget::{Budget, Outcome};
use crate::engine::identify::{End, Rule, Tree, Vector};
use crate::engine::model::{InputId, OutputId, Word};

/// An answer that only one of two machines can give.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trace {
    /// The machine that can give it.
    pub only: Side,
    /// The output before any input, where states give the outputs.
    pub first_output: Option<OutputId>,
    /// The inputs.
    pub word: Word,
    /// The answer, with an output for each input.
    pub outputs: Vec<OutputId>,
}

impl Trace {
    /// The outputs, after the first one if there is one.
    pub fn answer(&self) -> Vec<OutputId> {
        self.first_output
            .iter()
            .chain(&self.outputs)
            .copied()
            .collect()
    }
}

/// Follows both machines along inputs with their outputs. A vector is their two sets of states.
struct Both<'a> {
    pair: &'a Pair,
    labels: &'a [(InputId, OutputId)],
    first_output: Option<OutputId>,
    /// The machines whose own answers are looked for.
    wanted: &'a [Side],
}

impl Both<'_> {
    fn survivor(&self, vector: &Vector) -> Option<Side> {
        let is_over = |side: Side| vector.block(side as usize).is_empty();
        (Side::BOTH.into_iter()).find(|&side| !is_over(side) && is_over(side.other()))
    }
}

impl Rule for Both<'_> {
    fn input_count(&self) -> usize {
        self.labels.len()
    }

    fn root(&self) -> Vector {
        Vector::of_blocks(Side::BOTH.map(|side| {
            let machine = self.pair.machine(side);
            let initial = machine.initial_states().iter().copied();
            set_of(initial.filter(|&state| machine.state_output(state) == self.first_output))
        }))
    }

    fn follow(&self, vector: &Vector, label: InputId, next: &mut Vector) -> bool {
        let (input, output) = self.labels[label.index()];
        for (side, states) in Side::BOTH.into_iter().zip(vector.blocks()) {
            next.push(
                None,
                states_after(self.pair.machine(side), states, input, output),
            );
        }
        !next.states().is_empty()
    }

    fn end(&self, vector: &Vector) -> Option<End> {
        let is_wanted = self.wanted.contains(&self.survivor(vector)?);
        Some(if is_wanted { End::Goal } else { End::Dead })
    }

    fn open_part(&self, vector: &Vector, open: &mut Vector) {
        open.clone_from(vector);
    }
}

impl Pair {
    /// A shortest answer that only one machine can give. With none, they are equivalent.
    pub fn difference(&self, budget: &mut Budget) -> Outcome<Trace> {
        self.shortest_trace(&Side::BOTH, budget)
    }

    /// A shortest answer that only this machine can give. With none, it is a reduction of the other.
    pub fn extra_answer(&self, side: Side, budget: &mut Budget) -> Outcome<Trace> {
        self.shortest_trace(&[side], budget)
    }

    /// Whether a short look shows that the machine which lacks an answer is a reduction of the other.
    pub fn is_reduction_without(&self, trace: &Trace, budget: &mut Budget) -> bool {
        let look = |budget: &mut Budget| self.extra_answer(trace.only.other(), budget);
        budget.within(Budget::DEFAULT_WORK / 100, look) == Outcome::Absent(())
    }

    fn shortest_trace(&self, wanted: &[Side], budget: &mut Budget) -> Outcome<Trace> {
        let machines = Side::BOTH.map(|side| self.machine(side));
        let labels = &labels(machines);
        let first_outputs = machines.into_iter().flat_map(|machine| {
            (machine.initial_states().iter()).map(|&state| machine.state_output(state))
        });
        let mut traces = Vec::new();
        for first_output in first_outputs.unique() {
            let rule = Both {
                pair: self,
                labels,
                first_output,
                wanted,
            };
            let path = match Tree::new(&rule).search(&rule, budget) {
                Outcome::Found(path) => path,
                Outcome::Absent(()) => continue,
                Outcome::GaveUp(why) => return Outcome::GaveUp(why),
            };
            let only = rule.vector_after(&path).and_then(|end| rule.survivor(&end));
            let (word, outputs) = path.iter().map(|label| labels[label.index()]).unzip();
            traces.extend(only.map(|only| Trace {
                only,
                first_output,
                word,
                outputs,
            }));
        }
        Ok(traces.into_iter().min_by_key(|trace| trace.word.len())).into()
    }
}
