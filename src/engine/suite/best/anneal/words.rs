//! Words to put into tests: ways between states, and words that rule out rivals.

use super::argument::{Argument, ObligationId};
use super::editor::Editor;
use super::standing::Price;
use super::table::{FAR, Stretch};
use super::weigh::SYMBOL;
use crate::engine::model::{InputId, StateId, Word};
use crate::engine::suite::best::plan::Test;

const WORDS_TRIED: usize = 2;

impl<A: Argument> Editor<'_, A> {
    /// Takes `test` to `goal` by a shortest way, if there is any; mostly by one of low rank.
    pub fn lead(&mut self, test: &mut Test, goal: StateId) -> Option<()> {
        let table = self.ledger.table;
        let mut distance = Some(table.distance(test.end(), goal)).filter(|&d| d < FAR.into())?;
        let by_rank = !self.random.one_in(4);
        while distance > 0 {
            let (state, noise) = (test.end(), self.random.bits() | 1);
            distance -= 1;
            let moves = table.plan.machine.moves(state);
            let nearer = moves.filter(|(_, step)| table.distance(step.target, goal) == distance);
            let (input, step) = nearer.min_by_key(|&(input, _)| {
                let rank = self.ledger.argument.rank(state, input) * u32::from(by_rank);
                (rank, noise.wrapping_mul(input.index() as u64 + 1))
            })?;
            self.ledger.work += table.plan.machine.inputs().len();
            test.inputs.push(input);
            test.states.push(step.target);
        }
        Some(())
    }

    /// The best of a few words for ruling out the rivals in the ledger after an obligation's inputs.
    pub fn identifier(&mut self, obligation: ObligationId) -> Word {
        let (table, target) = (
            self.ledger.table,
            self.ledger.argument.obligations()[obligation].target,
        );
        let mut best: Option<(Price, Stretch, usize)> = None;
        for _ in 0..WORDS_TRIED {
            let Some(&rival) = self.random.pick(&self.ledger.rivals) else {
                break;
            };
            let word = match self.random.below(8) {
                0 => table.identifiers[target.index()][table.identified(target, rival).0],
                1..4 => self.separating_word(target, rival),
                _ => self
                    .draw_place(target, false)
                    .map_or_else(Stretch::default, |(id, at)| {
                        Stretch::of(&self.ledger.test(id).inputs[at..])
                    }),
            };
            let ledger = &mut self.ledger;
            self.left.clone_from(&ledger.rivals);
            let expected = table.expect(target, word);
            let length = (ledger.argument).rule_out(
                obligation,
                &expected,
                &mut self.left,
                &ledger.occurrences,
            );
            let cost = ledger.charge(obligation, ledger.missing_of(target, &self.left))
                + length as Price * SYMBOL;
            if length > 0 && best.is_none_or(|(least, ..)| cost < least) {
                best = Some((cost, word, length));
            }
        }
        best.map_or_else(Word::new, |(_, word, length)| {
            word.inputs().take(length).collect()
        })
    }

    /// A random word that separates `state` from `first`, and then from other rivals in turn.
    pub fn separating_word(&mut self, mut state: StateId, first: StateId) -> Stretch {
        let (table, machine) = (self.ledger.table, self.ledger.table.plan.machine);
        let (mut word, mut aim) = (Word::new(), first);
        self.left.clone_from(&self.ledger.rivals);
        while word.len() < Stretch::LONGEST {
            let slack = usize::from(self.random.one_in(6));
            let most = table.separation(state, aim) + slack;
            let inputs = machine.inputs().ids();
            self.inputs.clear();
            (self.inputs).extend(inputs.filter(|&i| table.separation_by(state, aim, i) <= most));
            let draws = [(); 2].map(|()| self.random.pick(&self.inputs).copied());
            let left = |&input: &InputId| -> usize {
                let lengths = self
                    .left
                    .iter()
                    .map(|&r| table.separation_by(state, r, input));
                lengths.map(|length| length.min(8)).sum()
            };
            let Some((input, right)) = (draws.into_iter().flatten().min_by_key(left))
                .and_then(|input| Some((input, machine.step(state, input)?)))
            else {
                break;
            };
            self.ledger.work += 2 * machine.inputs().len() + 6 * self.left.len();
            let follow = |rival| {
                let step = machine
                    .step(rival, input)
                    .filter(|step| step.output == right.output)?;
                Some(step.target).filter(|&r| table.separation(right.target, r) < FAR.into())
            };
            self.left
                .retain_mut(|rival| follow(*rival).map(|next| *rival = next).is_some());
            word.push(input);
            state = right.target;
            match follow(aim).or_else(|| self.random.pick(&self.left).copied()) {
                Some(next) => aim = next,
                None => break,
            }
        }
        Stretch::of(&word)
    }
}
