//! Rules out rivals, and notes the grounds for doing so.

use super::{Cell, GROUNDS, PAIRS, Ranked, TARGET};
use crate::engine::model::StateId;
use crate::engine::suite::best::anneal::argument::{ObligationId, Occurrence, Occurrences, Rank};
use crate::engine::suite::best::anneal::table::{Expected, Stretch};

/// The supposition that an obligation's transition is the wrong one of lowest rank, and leads to `rival`.
#[derive(Clone, Copy)]
pub(super) struct Case<'a> {
    pub obligation: ObligationId,
    pub rank: Rank,
    pub rival: StateId,
    /// Where the word last takes that transition again, which parts states that had joined.
    pub again: usize,
    pub occurrences: &'a Occurrences,
}

impl Ranked<'_> {
    #[inline]
    fn use_occurrence(&mut self, obligation: ObligationId, inputs: usize) {
        self.used
            .push((obligation * GROUNDS + inputs.min(TARGET - 1)) as u32);
    }

    /// How many inputs it takes to show that the implementation is not in `state` after `from` of
    /// them. That relies on transitions of lower rank, then on one occurrence, or else on cases.
    #[inline]
    pub(super) fn refutes(
        &mut self,
        case: Case,
        expected: &Expected,
        (from, mut state): (usize, StateId),
        by_cases: bool,
    ) -> Option<usize> {
        for (at, &(input, output, right)) in expected.steps().iter().enumerate().skip(from) {
            self.work += 2;
            let Cell {
                step,
                rank,
                obligation,
            } = self.cell(state, input);
            let (step, obligation) = (step?, obligation as ObligationId);
            if rank >= case.rank && obligation != case.obligation {
                let length = if step.output == output {
                    self.table.parts_after(expected, at, state)?
                } else {
                    1
                };
                let word = expected.word.skip(at + 1);
                let shows =
                    |s: &Occurrence| s.anchor < case.rank && s.word.shared(word) + 1 >= length;
                self.work += 4;
                if case.occurrences.of(obligation).any(shows) {
                    self.use_occurrence(obligation, length - 1);
                    return Some(at + length);
                }
                let by_cases = by_cases && length > 1;
                return by_cases.then(|| self.strands(case, expected, at, obligation))?;
            }
            // A transition whose target is right has been seen, so its output is right too.
            if rank > 0 && rank < case.rank {
                self.used.push((obligation * GROUNDS + TARGET) as u32);
            }
            if step.output != output {
                return Some(at + 1);
            }
            state = if rank < case.rank {
                step.target
            } else {
                case.rival
            };
            if state == right && at >= case.again {
                return None;
            }
        }
        None
    }

    /// Rules out each target of the transition `open`, which the input at `at` takes: by the rest
    /// of the word, or by that transition's own occurrences.
    fn strands(
        &mut self,
        case: Case,
        expected: &Expected,
        at: usize,
        open: ObligationId,
    ) -> Option<usize> {
        let (target, right) = (self.obligations[open].target, expected.steps()[at].2);
        let case = Case { again: 0, ..case };
        let mut reach = self.refutes(case, expected, (at + 1, target), false)?;
        let others = self.table.plan.machine.states().ids();
        for state in [right]
            .into_iter()
            .chain(others.filter(|&s| s != right && s != target))
        {
            let before = self.used.len();
            if state != right
                && let Some(length) = self.refutes(case, expected, (at + 1, state), false)
            {
                reach = reach.max(length);
                continue;
            }
            let mut earlier = case.occurrences.of(open).filter(|s| s.anchor < case.rank);
            let length = earlier.find_map(|occurrence| {
                self.used.truncate(before);
                self.work += 16;
                self.refutes(
                    case,
                    &self.table.expect(target, occurrence.word),
                    (0, state),
                    false,
                )
            })?;
            self.use_occurrence(open, length);
        }
        Some(reach)
    }

    /// Whether some word that the tests apply after the cover's words to both states separates them.
    pub(super) fn are_apart(
        &mut self,
        one: StateId,
        other: StateId,
        occurrences: &Occurrences,
    ) -> bool {
        let (table, plan) = (self.table, self.table.plan);
        let case = Case {
            obligation: ObligationId::MAX,
            rank: PAIRS,
            rival: other,
            again: 0,
            occurrences,
        };
        let mut pending = vec![(one, other)];
        while let Some((one, other)) = pending.pop() {
            for input in plan.machine.inputs().ids() {
                self.work += 2;
                let [a, b] = [one, other].map(|state| self.cell(state, input));
                let ((ranked_lower, state), rival) = match (a.rank, b.rank) {
                    _ if table.separation_by(one, other, input) > Stretch::LONGEST => continue,
                    (0, 0) => {
                        match [a.step, b.step] {
                            [Some(a), Some(b)] if a.output == b.output => {
                                pending.push((a.target, b.target))
                            }
                            _ => return true,
                        }
                        continue;
                    }
                    (0, _) => ((b.obligation as ObligationId, other), one),
                    _ => ((a.obligation as ObligationId, one), other),
                };
                for occurrence in occurrences
                    .of(ranked_lower)
                    .filter(|occurrence| occurrence.anchor == 0)
                {
                    self.work += 16;
                    let expected = table.expect(state, occurrence.word.after(input));
                    if let Some(length) = self.refutes(case, &expected, (0, rival), false) {
                        self.use_occurrence(ranked_lower, length - 1);
                        return true;
                    }
                }
            }
        }
        false
    }
}
