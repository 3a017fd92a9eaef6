//! What a change costs. Only the proofs that it may touch are made again, and only until it is
//! clearly too dear, as most are.

use super::argument::{Argument, DutyId, Sighting, TestId};
use super::ledger::Ledger;
use crate::engine::model::StateId;

/// Costs are in parts of a symbol, so that prices can move by little.
pub(super) type Price = i64;
pub(super) const SYMBOL: Price = 256;

/// About what it would take to finish a duty.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Lack {
    checks: u16,
    /// The inputs that must follow the duty's own in them.
    inputs: u16,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Standing {
    pub lack: Lack,
    /// No sighting's word is relied on for more inputs.
    reach: u8,
}

impl<A: Argument> Ledger<'_, A> {
    pub fn lack(&self, duty: DutyId) -> Lack {
        self.standings[duty].lack
    }

    pub fn charge(&self, duty: DutyId, lack: Lack) -> Price {
        Price::from(lack.checks) * self.prices[duty] + Price::from(lack.inputs) * SYMBOL
    }

    /// A check for each identifier that `rivals` need, as long as its longest separating word.
    pub fn lack_of(&self, target: StateId, rivals: &[StateId]) -> Lack {
        let (mut lengths, mut lack) = ([0; 16], Lack::default());
        for &rival in rivals {
            let length = &mut lengths[self.table.identified(target, rival).0 % 16];
            let longer = *length.max(&mut (self.table.separation(target, rival) as u16));
            lack.checks += u16::from(*length == 0);
            lack.inputs += longer - std::mem::replace(length, longer);
        }
        lack
    }

    /// Drops from `rivals` those that the sightings of a duty rule out. Returns how many inputs of
    /// a sighting that takes, if there is a sighting.
    fn rule_out(&mut self, id: DutyId) -> Option<u8> {
        let (target, mut reach) = (self.argument.duties()[id].target, None);
        for sighting in self.sightings.of(id) {
            let expected = self.table.expect(target, sighting.word);
            self.work += 8 + expected.steps().len();
            let used = (self.argument).rule_out(id, &expected, &mut self.rivals, &self.sightings);
            reach = reach.max(Some(used as u8));
            if self.rivals.is_empty() {
                break;
            }
        }
        reach
    }

    /// Leaves in `rivals` those that a duty has not ruled out.
    pub fn prove(&mut self, id: DutyId) -> Standing {
        let duty = self.argument.duties()[id];
        self.rivals.clear();
        self.work += 16;
        let reach = if duty.is_pair() {
            let apart = self.argument.separates(id, &self.sightings);
            self.rivals.extend((!apart).then_some(duty.source));
            Some(0)
        } else {
            let states = self.table.plan.machine.states().ids();
            self.rivals
                .extend(states.filter(|&state| state != duty.target));
            self.rule_out(id)
        };
        self.work += self.rivals.len();
        let mut lack = self.lack_of(duty.target, &self.rivals);
        // With no rivals, there is still the output to see.
        lack.checks = lack.checks.max(reach.is_none().into());
        let reach = reach.unwrap_or_default();
        Standing { lack, reach }
    }

    /// Proves a duty for the change in hand, and returns its charge.
    pub fn weigh(&mut self, duty: DutyId) -> Price {
        let start = self.grounds.len();
        self.argument.take_grounds(&mut self.grounds);
        self.grounds.truncate(start);
        let standing = self.prove(duty);
        self.argument.take_grounds(&mut self.grounds);
        self.proofs
            .push((duty, standing, start..self.grounds.len()));
        self.charge(duty, standing.lack)
    }

    /// Proves a duty afresh while no change is in hand, which fills `rivals`.
    pub fn review(&mut self, duty: DutyId) -> Lack {
        self.weigh(duty);
        self.keep();
        self.lack(duty)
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
        let named_by_ranks = std::mem::take(&mut self.doubted);
        self.doubt_own();
        let lacks = |&&duty: &&DutyId| self.standings[duty].lack != Lack::default();
        self.doubted.extend(named_by_ranks.iter().filter(lacks));
        let kept = self.weigh_doubted(&mut slack) && {
            self.doubted.extend(named_by_ranks);
            for lost in self
                .dropped
                .iter()
                .flat_map(|&id| &self.entries[id].sightings)
            {
                self.work += 16;
                (self.argument).dependents(lost, &self.sightings, |duty| self.doubted.push(duty));
            }
            self.weigh_doubted(&mut slack)
        };
        if kept { self.keep() } else { self.undo() }
    }

    /// Pays for the doubted duties out of `slack`. Returns whether that is enough.
    fn weigh_doubted(&mut self, slack: &mut Price) -> bool {
        let mut doubted = std::mem::take(&mut self.doubted);
        let change = self.change;
        doubted.retain(|&duty| std::mem::replace(&mut self.proved_in[duty], change) != change);
        *slack += doubted
            .iter()
            .map(|&duty| self.charge(duty, self.lack(duty)))
            .sum::<Price>();
        let enough = *slack >= 0
            && doubted
                .iter()
                .all(|&duty| self.prices[duty] <= *slack || self.beats_hardest(duty))
            && doubted.iter().all(|&duty| {
                *slack -= self.weigh(duty);
                if let Some(&rival) = self.rivals.last().filter(|_| *slack < 0) {
                    self.hardest[duty] = Some(rival);
                }
                *slack >= 0
            });
        doubted.clear();
        self.doubted = doubted;
        enough
    }

    fn beats_hardest(&mut self, duty: DutyId) -> bool {
        self.rivals.clear();
        self.rivals.extend(self.hardest[duty]);
        self.rivals.is_empty() || duty >= self.argument.checked_duties() || {
            self.rule_out(duty);
            self.rivals.is_empty()
        }
    }

    /// Doubts the duties that the change may help, and those that lose a sighting that they need.
    fn doubt_own(&mut self) {
        for new in self
            .added
            .iter()
            .flat_map(|&id| &self.entries[id].sightings)
        {
            let duty = new.duty as DutyId;
            let helps_itself = self.lack(duty) != Lack::default();
            let helps_pairs = new.anchor == 0 && !self.lacking_pairs.items.is_empty();
            let was_there = |other: &Sighting| {
                let is_dropped = !self.sightings.present[other.test as usize];
                is_dropped && (other.word, other.anchor) == (new.word, new.anchor)
            };
            if !(helps_itself || helps_pairs) || self.sightings.by_duty[duty].iter().any(was_there)
            {
                continue;
            }
            self.doubted.extend(helps_itself.then_some(duty));
            let pairs = self.lacking_pairs.items.iter().filter(|_| helps_pairs);
            self.work += 4 * self.lacking_pairs.items.len();
            self.doubted
                .extend(pairs.filter(|&&pair| self.argument.may_help(new, pair)));
        }
        for lost in self
            .dropped
            .iter()
            .flat_map(|&id| self.entries[id].sightings.iter().rev())
        {
            let duty = lost.duty as DutyId;
            let needed = lost.word.len().min(self.standings[duty].reach.into());
            self.work += 8;
            if !self
                .sightings
                .of(duty)
                .any(|other| other.word.shared(lost.word) >= needed)
            {
                self.doubted.push(duty);
            }
        }
    }
}
