//! The argument for extra states: each input of the last state of each chain is an obligation.

use super::argument::{Argument, Obligation, ObligationId, Occurrence, Occurrences, TestId};
use super::table::{Expected, Stretch, Table};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{StateId, Word};
use crate::engine::suite::best::numbering::Numbering;
use crate::engine::suite::best::plan::Test;

pub(super) struct Chained<'a> {
    table: &'a Table<'a>,
    pub words: Numbering<'a>,
    /// By the number of a word. None is needed for one that starts in the state cover.
    pub obligation_of: Vec<u32>,
    obligations: Vec<Obligation>,
    /// By obligation, its k + 1 inputs and the states before them.
    inputs: Word,
    states: Vec<StateId>,
    work: usize,
}

impl<'a> Chained<'a> {
    pub fn new(table: &'a Table<'a>, budget: &mut Budget) -> Result<Self, GaveUp> {
        let plan = table.plan;
        let words = Numbering::new(plan.machine, plan.k + 1, |_| 1, budget)?;
        let (mut obligation_of, mut obligations) = (Vec::new(), Vec::new());
        let (mut inputs, mut states, mut word) = (Word::new(), Vec::new(), Word::new());
        for number in 0..words.count() {
            word.clear();
            let (source, _) = words.spell(number, &mut word);
            let run = plan.machine.run(source, &word).states;
            obligation_of.push(obligations.len() as u32);
            if !plan.cover.takes(source, word[0], run[1]) {
                obligations.push(Obligation {
                    source,
                    inputs: Stretch::of(&word),
                    target: run[word.len()],
                });
                inputs.extend(&word);
                states.extend(&run[..word.len()]);
            }
        }
        Ok(Self {
            table,
            words,
            obligation_of,
            obligations,
            inputs,
            states,
            work: 0,
        })
    }

    /// How many inputs it takes to rule out every state of the colour `rival`.
    #[inline]
    pub fn refutes(
        &self,
        obligation: ObligationId,
        expected: &Expected,
        rival: StateId,
    ) -> Option<usize> {
        let (table, plan) = (self.table, self.table.plan);
        let length = table.parts_after(expected, 0, rival)?;
        let start = obligation * (plan.k + 1);
        let chain = plan.chain(&self.states[start..], &self.inputs[start..]);
        let checked = self.inputs[start + plan.k];
        let (mut state, mut copies) = (rival, chain.copies_of(rival));
        for (at, &(input, ..)) in expected.steps()[..length].iter().enumerate() {
            if chain.may_be_at_end(copies) && !plan.trusts(state, input, checked) {
                // But every state answers the identifiers of its colour rightly.
                let known = table.is_identifier(state, expected.word.skip(at), length - at)
                    || table.is_identifier(rival, expected.word, length);
                return known.then_some(length);
            }
            if at + 1 < length {
                let target = plan.machine.step(state, input)?.target;
                (state, copies) = (target, chain.after(copies, state, input, target));
            }
        }
        Some(length)
    }
}

impl Argument for Chained<'_> {
    fn obligations(&self) -> &[Obligation] {
        &self.obligations
    }

    fn scan(
        &self,
        test: &Test,
        id: TestId,
        (shared, known): (usize, &[Occurrence]),
        found: &mut Vec<Occurrence>,
    ) {
        let plan = self.table.plan;
        let (mut word, start) = (Stretch::default(), found.len());
        let mut known = known
            .iter()
            .rev()
            .filter(|other| other.at as usize + plan.k < shared)
            .peekable();
        for at in (0..test.inputs.len().saturating_sub(plan.k)).rev() {
            // Whether a place is an occurrence depends on nothing after its inputs.
            let obligation = match at + plan.k < shared {
                true => known
                    .next_if(|other| other.at as usize == at)
                    .map(|other| other.obligation),
                false => (!plan.is_covers(test, at) && plan.enters_chain(test, at)).then(|| {
                    self.obligation_of[self
                        .words
                        .starting(&test.states[at..], &test.inputs[at..])
                        .start]
                }),
            };
            found.extend(obligation.map(|obligation| Occurrence {
                word,
                obligation,
                test: id as u32,
                at: at as u32,
                anchor: 0,
            }));
            word = word.after(test.inputs[at + plan.k]);
        }
        found[start..].reverse();
    }

    fn rule_out(
        &mut self,
        obligation: ObligationId,
        expected: &Expected,
        rivals: &mut Vec<StateId>,
        _: &Occurrences,
    ) -> usize {
        let mut reach = 0;
        self.work += 3 * rivals.len();
        rivals.retain(|&rival| {
            let length = self.refutes(obligation, expected, rival);
            length
                .inspect(|&length| reach = reach.max(length))
                .is_none()
        });
        reach
    }

    fn take_work(&mut self) -> usize {
        std::mem::take(&mut self.work)
    }
}
