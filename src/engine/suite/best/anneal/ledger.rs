//! A suite under change, with what each duty still lacks. A change is made, then kept or undone.

use std::ops::Range;

use super::argument::{Argument, DutyId, Rank, Sighting, Sightings, TestId};
use super::places::{Bag, Places};
use super::table::Table;
use super::weigh::{Lack, Price, Standing};
use crate::engine::model::{InputId, StateId};
use crate::engine::suite::best::plan::Test;

#[derive(Default)]
pub(super) struct Entry {
    pub test: Test,
    pub sightings: Vec<Sighting>,
}

pub(super) struct Ledger<'a, A> {
    pub table: &'a Table<'a>,
    pub argument: A,
    pub entries: Vec<Entry>,
    pub sightings: Sightings,
    pub tests: Bag,
    pub places: Places,
    pub lacking: Bag,
    pub lacking_pairs: Bag,
    spare: Vec<TestId>,
    /// By test, a bit for each transition that it takes. Transitions share bits.
    taken: Vec<u128>,
    pub standings: Vec<Standing>,
    /// By duty, what a missing check is charged, beside its inputs.
    pub prices: Vec<Price>,
    /// The rivals that the last proof left.
    pub rivals: Vec<StateId>,
    /// By duty, the rival that spoiled a change last. It is likely to spoil the next.
    pub hardest: Vec<Option<StateId>>,
    pub work: usize,
    // The change in hand.
    pub dropped: Vec<TestId>,
    pub added: Vec<TestId>,
    reranked: Option<(DutyId, Rank)>,
    pub doubted: Vec<DutyId>,
    /// By duty, the number of the last change that had it proved again.
    pub proved_in: Vec<u64>,
    pub change: u64,
    pub proofs: Vec<(DutyId, Standing, Range<usize>)>,
    pub grounds: Vec<u32>,
}

impl<'a, A: Argument> Ledger<'a, A> {
    pub fn new(table: &'a Table<'a>, argument: A) -> Self {
        let duties = argument.duties().len();
        Self {
            table,
            argument,
            entries: Vec::new(),
            sightings: Sightings {
                by_duty: vec![Vec::new(); duties],
                present: Vec::new(),
            },
            tests: Bag::default(),
            places: Places::new(table.states),
            lacking: Bag::default(),
            lacking_pairs: Bag::default(),
            spare: Vec::new(),
            taken: Vec::new(),
            standings: vec![Standing::default(); duties],
            prices: vec![0; duties],
            rivals: Vec::new(),
            hardest: vec![None; duties],
            work: 0,
            dropped: Vec::new(),
            added: Vec::new(),
            reranked: None,
            doubted: Vec::new(),
            proved_in: vec![0; duties],
            change: 0,
            proofs: Vec::new(),
            grounds: Vec::new(),
        }
    }

    /// Starts again from `tests`, with every proof made afresh.
    pub fn load(&mut self, tests: &[Test]) {
        self.argument.restart();
        self.sightings.by_duty.iter_mut().for_each(Vec::clear);
        self.sightings.present.fill(false);
        self.spare = (0..self.entries.len()).collect();
        (self.tests, self.places) = (Bag::default(), Places::new(self.table.states));
        tests.iter().for_each(|test| self.add(test));
        (0..self.standings.len()).for_each(|duty| _ = self.weigh(duty));
        self.keep();
    }

    pub fn to_tests(&self) -> Vec<Test> {
        self.tests
            .items
            .iter()
            .map(|&id| self.test(id).clone())
            .collect()
    }

    #[inline]
    pub fn test(&self, id: TestId) -> &Test {
        &self.entries[id].test
    }

    pub fn drop_test(&mut self, id: TestId) {
        if std::mem::take(&mut self.sightings.present[id]) {
            self.dropped.push(id);
        }
    }

    pub fn add(&mut self, test: &Test) {
        if test.inputs.is_empty() {
            return;
        }
        let id = self.spare.pop().unwrap_or_else(|| {
            self.entries.push(Entry::default());
            self.sightings.present.push(false);
            self.taken.push(0);
            self.entries.len() - 1
        });
        let entry = &mut self.entries[id];
        entry.test.inputs.clone_from(&test.inputs);
        entry.test.states.clone_from(&test.states);
        entry.test.ground = test.ground;
        entry.sightings.clear();
        self.argument.scan(test, id, &mut entry.sightings);
        for &sighting in &entry.sightings {
            self.sightings.by_duty[sighting.duty as DutyId].push(sighting);
        }
        self.work += 16 + 2 * test.inputs.len() + 6 * entry.sightings.len();
        self.sightings.present[id] = true;
        self.added.push(id);
    }

    /// Changes the rank of a duty's transition. A change may do so once, before it adds any test.
    pub fn rerank(&mut self, duty: DutyId, new: Rank) {
        let (state, input) = self.argument.duties()[duty].first_step();
        let old = self.argument.rank(state, input);
        self.reranked = Some((duty, old));
        self.argument
            .set_rank(duty, new, |duty| self.doubted.push(duty));
        let bit = self.bit_of(state, input);
        self.work += self.tests.items.len();
        for place in 0..self.tests.items.len() {
            let id = self.tests.items[place];
            if self.taken[id] & bit == 0 || !self.sightings.present[id] {
                continue;
            }
            // After a higher rank than both, the transition changes no sighting.
            let Entry { test, sightings } = &self.entries[id];
            let mut starts = sightings.iter().map(|sighting| sighting.at as usize);
            let higher = starts.find(|&at| self.argument.rank_at(test, at) > old.max(new));
            let end = higher.unwrap_or(test.inputs.len());
            self.work += end;
            if (0..end).any(|at| (test.states[at], test.inputs[at]) == (state, input)) {
                let test = std::mem::take(&mut self.entries[id].test);
                self.drop_test(id);
                self.add(&test);
                self.entries[id].test = test;
            }
        }
    }

    fn bit_of(&self, state: StateId, input: InputId) -> u128 {
        1 << (self.table.plan.cell(state, input) % 127)
    }

    pub fn keep(&mut self) {
        for id in self.dropped.drain(..) {
            for sighting in &self.entries[id].sightings {
                let list = &mut self.sightings.by_duty[sighting.duty as DutyId];
                self.work += list.len();
                let place = list.iter().rposition(|other| other.test as TestId == id);
                if let Some(place) = place {
                    list.swap_remove(place);
                }
            }
            self.tests.set(id, false);
            self.spare.push(id);
        }
        while let Some(id) = self.added.pop() {
            let test = &self.entries[id].test;
            let steps = test.states.iter().zip(&test.inputs);
            self.taken[id] = steps.fold(0, |bits, (&s, &i)| bits | self.bit_of(s, i));
            self.work += 6 * test.inputs.len();
            self.tests.set(id, true);
            self.places.add(self.table.plan, id, test);
        }
        for (duty, standing, grounds) in self.proofs.drain(..) {
            self.standings[duty] = standing;
            self.argument.rest_on(duty, &self.grounds[grounds]);
            let lacks = standing.lack != Lack::default();
            self.lacking.set(duty, lacks);
            self.lacking_pairs
                .set(duty, lacks && self.argument.duties()[duty].is_pair());
        }
        self.grounds.clear();
        self.reranked = None;
    }

    pub fn undo(&mut self) {
        for id in self.added.drain(..) {
            for sighting in &self.entries[id].sightings {
                self.sightings.by_duty[sighting.duty as DutyId].pop();
            }
            self.sightings.present[id] = false;
            self.spare.push(id);
        }
        self.dropped
            .drain(..)
            .for_each(|id| self.sightings.present[id] = true);
        if let Some((duty, rank)) = self.reranked.take() {
            self.argument.set_rank(duty, rank, |_| {});
        }
        self.doubted.clear();
        self.proofs.clear();
        self.grounds.clear();
    }
}
