//! What every stage knows of the job, and the tests that pass between them.

use crate::engine::budget::{Budget, GaveUp};
use crate::engine::cover::StateCover;
use crate::engine::fault::TestTree;
use crate::engine::fault::chain::{Chain, ChainOrder};
use crate::engine::identify::Identifiers;
use crate::engine::model::{InputId, Mealy, StateId, Word};

pub(super) struct Plan<'a> {
    /// Minimal, with every pair of states separable.
    pub machine: &'a Mealy,
    pub cover: &'a StateCover,
    pub identifiers: &'a Identifiers,
    pub k: usize,
    order: ChainOrder<'a>,
    /// By transition. The inputs of the last extra state are shown to be right in this order.
    turns: Vec<u32>,
}

/// A test with the states that it passes.
#[derive(Clone, Debug, Default)]
pub(super) struct Test {
    pub inputs: Word,
    /// One more than there are inputs.
    pub states: Vec<StateId>,
    /// How many of its inputs belong to the [`Plan::groundwork`].
    pub ground: usize,
}

impl Test {
    pub fn new(machine: &Mealy, inputs: &[InputId]) -> Self {
        let mut test = Self::default();
        test.states.push(machine.initial());
        test.extend(machine, inputs);
        test
    }

    #[inline]
    pub fn end(&self) -> StateId {
        self.states[self.inputs.len()]
    }

    /// Appends `word`, which is defined there.
    #[inline]
    pub fn extend(&mut self, machine: &Mealy, word: &[InputId]) {
        for (&input, step) in word.iter().zip(machine.walk(self.end(), word)) {
            self.inputs.push(input);
            self.states.push(step.target);
        }
    }

    #[inline]
    pub fn truncate(&mut self, length: usize) {
        self.inputs.truncate(length);
        self.states.truncate(length + 1);
    }
}

impl<'a> Plan<'a> {
    pub fn new(
        machine: &'a Mealy,
        cover: &'a StateCover,
        identifiers: &'a Identifiers,
        k: usize,
    ) -> Self {
        let mut turns = Vec::new();
        for state in machine.states().ids().filter(|_| k > 0) {
            // Tests pass through a state by its identifiers and its ways out, so those go first.
            let key = |input: &InputId| {
                let identifies = identifiers
                    .of(state)
                    .any(|word| word.first() == Some(input));
                let loops = machine
                    .step(state, *input)
                    .is_some_and(|s| s.target == state);
                (!identifies, loops)
            };
            let mut inputs: Vec<_> = machine.inputs().ids().collect();
            inputs.sort_by_cached_key(key);
            let start = turns.len();
            turns.resize(start + inputs.len(), 0);
            (0..)
                .zip(inputs)
                .for_each(|(turn, input)| turns[start + input.index()] = turn);
        }
        Self {
            order: ChainOrder::new(cover),
            machine,
            cover,
            identifiers,
            k,
            turns,
        }
    }

    /// The number of a transition.
    #[inline]
    pub fn cell(&self, state: StateId, input: InputId) -> usize {
        state.index() * self.machine.inputs().len() + input.index()
    }

    #[inline]
    pub fn depth(&self, state: StateId) -> usize {
        self.cover.depth(state).unwrap_or_default()
    }

    /// Whether a test's input at `at` takes a transition of the state cover.
    #[inline]
    pub fn is_covers(&self, test: &Test, at: usize) -> bool {
        (self.cover).takes(test.states[at], test.inputs[at], test.states[at + 1])
    }

    /// Each word of the state cover, then each of up to `length` inputs, then each identifier.
    pub fn groundwork(&self, length: usize, budget: &mut Budget) -> Result<TestTree, GaveUp> {
        let mut tree = TestTree::new();
        let mut pending = vec![(TestTree::ROOT, self.machine.initial(), 0)];
        while let Some((node, state, beyond)) = pending.pop() {
            for word in self.identifiers.of(state) {
                budget.spend(1 + 4 * word.len())?;
                tree.extend(node, word);
            }
            budget.hold(2 * tree.bytes())?;
            for (input, step) in self.machine.moves(state) {
                let in_cover = beyond == 0 && self.cover.takes(state, input, step.target);
                let beyond = beyond + usize::from(!in_cover);
                if beyond <= length {
                    pending.push((tree.grow(node, input), step.target, beyond));
                }
            }
        }
        Ok(tree)
    }

    /// The supposition that the first k of `inputs`, which lead through `states`, lead through
    /// the extra states.
    #[inline]
    pub fn chain<'b>(&'b self, states: &'b [StateId], inputs: &'b [InputId]) -> Chain<'b> {
        Chain {
            order: &self.order,
            states: &states[..=self.k],
            inputs: &inputs[..self.k],
        }
    }

    /// Whether the last extra state, of colour `end`, is shown right on `input` before `checked`.
    #[inline]
    pub fn trusts(&self, end: StateId, input: InputId, checked: InputId) -> bool {
        self.turns[self.cell(end, input)] < self.turns[self.cell(end, checked)]
    }

    /// Whether the k + 1 inputs from `at` are sure to pass through the extra states, if they can.
    #[inline]
    pub fn enters_chain(&self, test: &Test, at: usize) -> bool {
        let (chain, last) = (
            self.chain(&test.states[at..], &test.inputs[at..]),
            at + self.k,
        );
        let trusted = |input| self.trusts(chain.end(), input, test.inputs[last]);
        chain.is_reached_by(&test.states[..=last], &test.inputs[..last], trusted)
    }
}
