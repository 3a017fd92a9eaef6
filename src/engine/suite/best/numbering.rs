//! Dense numbers for the defined words of one length from every state.

use std::ops::Range;

use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{InputId, Mealy, StateId, Word};

/// Words that start alike have neighbouring numbers. A word may have several, by where it ends.
pub(super) struct Numbering<'a> {
    machine: &'a Mealy,
    /// By state, and one more: the first number of its words.
    starts: Vec<usize>,
    /// By place in the word, state and input, and one more input: the numbers that smaller inputs use.
    offsets: Vec<Vec<u32>>,
}

impl<'a> Numbering<'a> {
    pub fn new(
        machine: &'a Mealy,
        length: usize,
        numbers_at: impl Fn(StateId) -> usize,
        budget: &mut Budget,
    ) -> Result<Self, GaveUp> {
        let mut counts: Vec<_> = machine.states().ids().map(numbers_at).collect();
        let mut offsets = Vec::new();
        for _ in 0..length {
            let (mut level, mut longer) = (Vec::new(), Vec::new());
            for state in machine.states().ids() {
                let mut count = 0;
                for step in machine.row(state) {
                    level.push(count as u32);
                    count += step.map_or(0, |step| counts[step.target.index()]);
                }
                // Each number will take a test of several inputs.
                budget.hold(count)?;
                level.push(count as u32);
                longer.push(count);
            }
            budget.spend(level.len())?;
            offsets.push(level);
            counts = longer;
        }
        offsets.reverse();
        let mut starts = vec![0];
        starts.extend(counts.iter().scan(0, |sum, count| {
            *sum += count;
            Some(*sum)
        }));
        Ok(Self {
            machine,
            starts,
            offsets,
        })
    }

    pub fn count(&self) -> usize {
        self.starts[self.starts.len() - 1]
    }

    /// The length of the words.
    pub fn length(&self) -> usize {
        self.offsets.len()
    }

    #[inline]
    fn row(&self, place: usize, state: StateId) -> &[u32] {
        let width = self.machine.inputs().len() + 1;
        &self.offsets[place][state.index() * width..][..width]
    }

    /// The numbers of the words that start as `inputs` do, which lead through `states`.
    #[inline]
    pub fn starting(&self, states: &[StateId], inputs: &[InputId]) -> Range<usize> {
        let mut numbers = self.starts[states[0].index()]..self.starts[states[0].index() + 1];
        for (place, input) in inputs.iter().take(self.length()).enumerate() {
            let row = &self.row(place, states[place])[input.index()..];
            numbers = numbers.start + row[0] as usize..numbers.start + row[1] as usize;
        }
        numbers
    }

    /// Appends the word of `number`. Returns its state, and which of the word's numbers this is.
    pub fn spell(&self, number: usize, word: &mut Word) -> (StateId, usize) {
        let source = StateId::new(self.starts.partition_point(|&start| start <= number) - 1);
        let (mut state, mut rest) = (source, number - self.starts[source.index()]);
        for place in 0..self.length() {
            let row = self.row(place, state);
            let input = row.partition_point(|&offset| offset as usize <= rest) - 1;
            rest -= row[input] as usize;
            word.push(InputId::new(input));
            state = self.machine.row(state)[input].map_or(state, |step| step.target);
        }
        (source, rest)
    }
}
