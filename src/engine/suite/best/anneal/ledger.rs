//! A suite under change, with the checks that each obligation still misses. A change is made, then kept or undone.

use std::ops::Range;

use super::argument::{Argument, ObligationId, Occurrence, Occurrences, Rank, TestId};
use super::places::{Bag, Places};
use super::standing::{Missing, Price, Standing};
use super::table::Table;
use crate::engine::model::{InputId, StateId};
use crate::engine::suite::best::plan::Test;

#[derive(Default)]
pub(super) struct Entry {
    pub test: Test,
    pub occurrences: Vec<Occurrence>,
}

pub(super) struct Ledger<'a, A> {
    pub table: &'a Table<'a>,
    pub argument: A,
    pub entries: Vec<Entry>,
    pub occurrences: Occurrences,
    pub tests: Bag,
    pub places: Places,
    pub unmet: Bag,
    pub unmet_pairs: Bag,
    spare: Vec<TestId>,
    /// By test, a bit for each transition that it takes. Transitions share bits.
    taken: Vec<u128>,
    pub standings: Vec<Standing>,
    /// By obligation, what a missing check is charged, beside its inputs.
    pub prices: Vec<Price>,
    /// The rivals that the last proof left.
    pub rivals: Vec<StateId>,
    /// By obligation, the rival that spoiled a change last. It is likely to spoil the next.
    pub hardest: Vec<Option<StateId>>,
    pub work: usize,
    // The change in hand.
    pub dropped: Vec<TestId>,
    pub added: Vec<TestId>,
    reranked: Option<(ObligationId, Rank)>,
    /// The obligations whose proofs it may have changed.
    pub stale: Vec<ObligationId>,
    /// By obligation, the number of the last change that had it proved again.
    pub proved_in: Vec<u64>,
    pub change: u64,
    pub proofs: Vec<(ObligationId, Standing, Range<usize>)>,
    pub grounds: Vec<u32>,
}

impl<'a, A: Argument> Ledger<'a, A> {
    pub fn new(table: &'a Table<'a>, argument: A) -> Self {
        let obligations = argument.obligations().len();
        Self {
            table,
            argument,
            entries: Vec::new(),
            occurrences: Occurrences {
                by_obligation: vec![Vec::new(); obligations],
                present: Vec::new(),
            },
            tests: Bag::default(),
            places: Places::new(table.states),
            unmet: Bag::default(),
            unmet_pairs: Bag::default(),
            spare: Vec::new(),
            taken: Vec::new(),
            standings: vec![Standing::default(); obligations],
            prices: vec![0; obligations],
            rivals: Vec::new(),
            hardest: vec![None; obligations],
            work: 0,
            dropped: Vec::new(),
            added: Vec::new(),
            reranked: None,
            stale: Vec::new(),
            proved_in: vec![0; obligations],
            change: 0,
            proofs: Vec::new(),
            grounds: Vec::new(),
        }
    }

    /// Starts again from `tests`, with every proof made afresh.
    pub fn load(&mut self, tests: &[Test]) {
        self.argument.restart();
        self.occurrences
            .by_obligation
            .iter_mut()
            .for_each(Vec::clear);
        self.occurrences.present.fill(false);
        self.spare = (0..self.entries.len()).collect();
        (self.tests, self.places) = (Bag::default(), Places::new(self.table.states));
        tests.iter().for_each(|test| self.add(test));
        (0..self.standings.len()).for_each(|obligation| _ = self.weigh(obligation));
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
        if std::mem::take(&mut self.occurrences.present[id]) {
            self.dropped.push(id);
        }
    }

    pub fn add(&mut self, test: &Test) {
        if test.inputs.is_empty() {
            return;
        }
        let id = self.spare.pop().unwrap_or_else(|| {
            self.entries.push(Entry::default());
            self.occurrences.present.push(false);
            self.taken.push(0);
            self.entries.len() - 1
        });
        let mut found = std::mem::take(&mut self.entries[id].occurrences);
        let shared = |other: &TestId| {
            let Entry {
                test: other,
                occurrences,
            } = &self.entries[*other];
            (
                other
                    .inputs
                    .iter()
                    .zip(&test.inputs)
                    .take_while(|(one, other)| one == other)
                    .count(),
                &occurrences[..],
            )
        };
        let known = self
            .dropped
            .iter()
            .map(shared)
            .max_by_key(|&(shared, _)| shared);
        found.clear();
        self.argument
            .scan(test, id, known.unwrap_or_default(), &mut found);
        let entry = &mut self.entries[id];
        entry.occurrences = found;
        entry.test.inputs.clone_from(&test.inputs);
        entry.test.states.clone_from(&test.states);
        entry.test.ground = test.ground;
        for &occurrence in &entry.occurrences {
            self.occurrences.by_obligation[occurrence.obligation as ObligationId].push(occurrence);
        }
        self.work += 16 + 2 * test.inputs.len() + 6 * entry.occurrences.len();
        self.occurrences.present[id] = true;
        self.added.push(id);
    }

    /// Changes the rank of an obligation's transition. A change may do so once, before it adds any test.
    pub fn rerank(&mut self, obligation: ObligationId, new: Rank) {
        let (state, input) = self.argument.obligations()[obligation].first_step();
        let old = self.argument.rank(state, input);
        self.reranked = Some((obligation, old));
        self.argument
            .set_rank(obligation, new, |obligation| self.stale.push(obligation));
        let bit = self.bit_of(state, input);
        self.work += self.tests.items.len();
        for place in 0..self.tests.items.len() {
            let id = self.tests.items[place];
            if self.taken[id] & bit == 0 || !self.occurrences.present[id] {
                continue;
            }
            // After a higher rank than both, the transition changes no occurrence.
            let Entry { test, occurrences } = &self.entries[id];
            let mut starts = occurrences.iter().map(|occurrence| occurrence.at as usize);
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
            for occurrence in &self.entries[id].occurrences {
                let list =
                    &mut self.occurrences.by_obligation[occurrence.obligation as ObligationId];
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
        for (obligation, standing, grounds) in self.proofs.drain(..) {
            self.standings[obligation] = standing;
            self.argument.rest_on(obligation, &self.grounds[grounds]);
            let is_unmet = standing.missing != Missing::default();
            self.unmet.set(obligation, is_unmet);
            self.unmet_pairs.set(
                obligation,
                is_unmet && self.argument.obligations()[obligation].is_pair(),
            );
        }
        self.grounds.clear();
        self.reranked = None;
    }

    pub fn undo(&mut self) {
        for id in self.added.drain(..) {
            for occurrence in &self.entries[id].occurrences {
                self.occurrences.by_obligation[occurrence.obligation as ObligationId].pop();
            }
            self.occurrences.present[id] = false;
            self.spare.push(id);
        }
        self.dropped
            .drain(..)
            .for_each(|id| self.occurrences.present[id] = true);
        if let Some((obligation, rank)) = self.reranked.take() {
            self.argument.set_rank(obligation, rank, |_| {});
        }
        self.stale.clear();
        self.proofs.clear();
        self.grounds.clear();
    }
}
