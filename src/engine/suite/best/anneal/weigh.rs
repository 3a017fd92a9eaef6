//! What a change costs. Only the proofs that it may touch are made again, and only until it is
//! clearly too dear, as most are.

use super::argument::{Argument, ObligationId, Occurrence, TestId};
use super::ledger::Ledger;
use super::standing::{Missing, Price, Standing};
use crate::engine::model::StateId;

pub(super) const SYMBOL: Price = 256;

impl<A: Argument> Ledger<'_, A> {
    pub fn missing(&self, obligation: ObligationId) -> Missing {
        self.standings[obligation].missing
    }

    pub fn charge(&self, obligation: ObligationId, missing: Missing) -> Price {
        Price::from(missing.checks) * self.prices[obligation] + Price::from(missing.inputs) * SYMBOL
    }

    /// A check for each identifier that `rivals` need, as long as its longest separating word.
    pub fn missing_of(&self, target: StateId, rivals: &[StateId]) -> Missing {
        let (mut lengths, mut missing) = ([0; 16], Missing::default());
        for &rival in rivals {
            let length = &mut lengths[self.table.identified(target, rival).0 % 16];
            let longer = *length.max(&mut (self.table.separation(target, rival) as u16));
            missing.checks += u16::from(*length == 0);
            missing.inputs += longer - std::mem::replace(length, longer);
        }
        missing
    }

    /// Drops from `rivals` those that the occurrences of an obligation rule out. Returns how many inputs of
    /// an occurrence that takes, if there is an occurrence.
    fn rule_out(&mut self, id: ObligationId) -> Option<u8> {
        let (target, mut reach) = (self.argument.obligations()[id].target, None);
        for occurrence in self.occurrences.of(id) {
            let expected = self.table.expect(target, occurrence.word);
            self.work += 8 + expected.steps().len();
            let used = (self.argument).rule_out(id, &expected, &mut self.rivals, &self.occurrences);
            reach = reach.max(Some(used as u8));
            if self.rivals.is_empty() {
                break;
            }
        }
        reach
    }

    /// Leaves in `rivals` those that an obligation has not ruled out.
    pub fn prove(&mut self, id: ObligationId) -> Standing {
        let obligation = self.argument.obligations()[id];
        self.rivals.clear();
        self.work += 16;
        let reach = if obligation.is_pair() {
            let apart = self.argument.separates(id, &self.occurrences);
            self.rivals.extend((!apart).then_some(obligation.source));
            Some(0)
        } else {
            let states = self.table.plan.machine.states().ids();
            self.rivals
                .extend(states.filter(|&state| state != obligation.target));
            self.rule_out(id)
        };
        self.work += self.rivals.len();
        let mut missing = self.missing_of(obligation.target, &self.rivals);
        // With no rivals, there is still the output to see.
        missing.checks = missing.checks.max(reach.is_none().into());
        let reach = reach.unwrap_or_default();
        Standing { missing, reach }
    }

    /// Proves an obligation for the change in hand, and returns its charge.
    pub fn weigh(&mut self, obligation: ObligationId) -> Price {
        let start = self.grounds.len();
        self.argument.take_grounds(&mut self.grounds);
        self.grounds.truncate(start);
        let standing = self.prove(obligation);
        self.argument.take_grounds(&mut self.grounds);
        self.proofs
            .push((obligation, standing, start..self.grounds.len()));
        self.charge(obligation, standing.missing)
    }

    /// Proves an obligation afresh while no change is in hand, which fills `rivals`.
    pub fn review(&mut self, obligation: ObligationId) -> Missing {
        self.weigh(obligation);
        self.keep();
        self.missing(obligation)
    }

    /// Keeps the change in hand if it costs no more than `allowance`, and undoes it otherwise.
    pub fn settle(&mut self, allowance: Price) {
        let cost = |ids: &[TestId]| -> Price {
            ids.iter()
                .map(|&id| (self.test(id).inputs.len() + 1) as Price * SYMBOL)
                .sum()
        };
        let mut slack = allowance + cost(&self.dropped) - cost(&self.added);
        self.change += 1;
        let named_by_ranks = std::mem::take(&mut self.stale);
        self.mark_stale();
        let is_unmet =
            |&&obligation: &&ObligationId| self.standings[obligation].missing != Missing::default();
        self.stale.extend(named_by_ranks.iter().filter(is_unmet));
        let kept = self.weigh_stale(&mut slack) && {
            self.stale.extend(named_by_ranks);
            for lost in self
                .dropped
                .iter()
                .flat_map(|&id| &self.entries[id].occurrences)
            {
                self.work += 16;
                (self.argument).dependents(lost, &self.occurrences, |obligation| {
                    self.stale.push(obligation)
                });
            }
            self.weigh_stale(&mut slack)
        };
        if kept { self.keep() } else { self.undo() }
    }

    /// Proves the stale obligations again, and pays for what they miss out of `slack`. Returns
    /// whether that is enough.
    fn weigh_stale(&mut self, slack: &mut Price) -> bool {
        let mut stale = std::mem::take(&mut self.stale);
        let change = self.change;
        stale.retain(|&obligation| {
            std::mem::replace(&mut self.proved_in[obligation], change) != change
        });
        *slack += stale
            .iter()
            .map(|&obligation| self.charge(obligation, self.missing(obligation)))
            .sum::<Price>();
        let enough = *slack >= 0
            && stale.iter().all(|&obligation| {
                self.prices[obligation] <= *slack || self.beats_hardest(obligation)
            })
            && stale.iter().all(|&obligation| {
                *slack -= self.weigh(obligation);
                if let Some(&rival) = self.rivals.last().filter(|_| *slack < 0) {
                    self.hardest[obligation] = Some(rival);
                }
                *slack >= 0
            });
        stale.clear();
        self.stale = stale;
        enough
    }

    /// A quick test before a whole proof: whether the rival that spoiled the last change is out.
    fn beats_hardest(&mut self, obligation: ObligationId) -> bool {
        self.rivals.clear();
        self.rivals.extend(self.hardest[obligation]);
        self.rivals.is_empty() || obligation >= self.argument.checked_obligations() || {
            self.rule_out(obligation);
            self.rivals.is_empty()
        }
    }

    /// Marks for a new proof each unmet obligation that gains an occurrence, and each obligation
    /// that loses one which no other can stand in for.
    fn mark_stale(&mut self) {
        for new in self
            .added
            .iter()
            .flat_map(|&id| &self.entries[id].occurrences)
        {
            let obligation = new.obligation as ObligationId;
            let helps_itself = self.missing(obligation) != Missing::default();
            let helps_pairs = new.anchor == 0 && !self.unmet_pairs.items.is_empty();
            let was_there = |other: &Occurrence| {
                let is_dropped = !self.occurrences.present[other.test as usize];
                is_dropped && (other.word, other.anchor) == (new.word, new.anchor)
            };
            if !(helps_itself || helps_pairs)
                || self.occurrences.by_obligation[obligation]
                    .iter()
                    .any(was_there)
            {
                continue;
            }
            self.stale.extend(helps_itself.then_some(obligation));
            let pairs = self.unmet_pairs.items.iter().filter(|_| helps_pairs);
            self.work += 4 * self.unmet_pairs.items.len();
            self.stale
                .extend(pairs.filter(|&&pair| self.argument.may_help(new, pair)));
        }
        for lost in self
            .dropped
            .iter()
            .flat_map(|&id| self.entries[id].occurrences.iter().rev())
        {
            let obligation = lost.obligation as ObligationId;
            let needed = lost.word.len().min(self.standings[obligation].reach.into());
            self.work += 8;
            if !self
                .occurrences
                .of(obligation)
                .any(|other| other.word.shared(lost.word) >= needed)
            {
                self.stale.push(obligation);
            }
        }
    }
}
