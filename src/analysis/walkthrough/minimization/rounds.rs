//! The rounds as a list of steps, made as they are reached.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::progress::{Progress, Split};
use super::round::{Round, Subject};
use crate::engine::model::StateId;

/// The rounds that are kept, to step back through, hold no more states than this together.
const MOST_STATES_KEPT: usize = 10_000_000;
/// A step tells of no more groups than this.
const MOST_SPLITS: usize = 500;

pub struct Rounds {
    subject: Subject,
    is_by_split: bool,
    /// For each round that has been reached, how many of its groups split.
    split_counts: Vec<usize>,
    /// Whether a further round follows those.
    has_more: bool,
    /// The latest rounds, by their place from 0.
    kept: BTreeMap<usize, Arc<Round>>,
}

/// In order, the numbers of the groups that split.
fn splitting(round: &Round) -> Vec<usize> {
    let new = round
        .after
        .first_states()
        .iter()
        .filter(|&&state| round.before.first_with(state) != state);
    new.map(|&state| round.before.number(state))
        .sorted_unstable()
        .dedup()
        .collect()
}

impl Rounds {
    pub fn of(subject: &Subject, is_by_split: bool) -> Self {
        Self {
            subject: subject.clone(),
            is_by_split,
            split_counts: Vec::new(),
            has_more: true,
            kept: BTreeMap::new(),
        }
    }

    pub fn is_by_split(&self) -> bool {
        self.is_by_split
    }

    /// By round.
    fn steps(&self) -> impl Iterator<Item = usize> {
        self.split_counts
            .iter()
            .map(|&splits| if self.is_by_split { splits.max(1) } else { 1 })
    }

    /// The steps of the rounds that have been reached, and the first of the next.
    pub fn known_steps(&self) -> usize {
        self.steps().sum::<usize>() + usize::from(self.has_more)
    }

    /// The place of a step's round, and how many steps of that round come before it.
    fn locate(&self, mut step: usize) -> (usize, usize) {
        let earlier = self
            .steps()
            .take_while(|&steps| step.checked_sub(steps).map(|rest| step = rest).is_some());
        (earlier.count(), step)
    }

    /// Changes between whole rounds and single splits, and gives the first step of the same round.
    pub fn change_grain(&mut self, step: usize) -> usize {
        let (place, _) = self.locate(step);
        self.is_by_split = !self.is_by_split;
        self.steps().take(place).sum()
    }

    /// The round in this place, or the last if there are fewer.
    fn round(&mut self, place: usize) -> Arc<Round> {
        let nearest = self
            .kept
            .range(..=place)
            .next_back()
            .map(|(&at, round)| (at, round.clone()));
        let (mut at, mut round) =
            nearest.unwrap_or_else(|| (0, Arc::new(self.subject.first_round())));
        loop {
            if self.kept.len() * self.subject.table.states().len() > MOST_STATES_KEPT {
                self.kept.pop_first();
            }
            self.kept.insert(at, round.clone());
            if at == self.split_counts.len() {
                self.split_counts.push(splitting(&round).len());
                self.has_more = round.has_next();
            }
            match (at < place).then(|| round.next()).flatten() {
                Some(next) => (at, round) = (at + 1, Arc::new(next)),
                None => return round,
            }
        }
    }

    /// Every round, finished. The steps that are known stay as they are.
    pub fn all(&self) -> Vec<Progress> {
        let rounds = std::iter::successors(Some(self.subject.first_round()), Round::next);
        rounds
            .map(|round| Progress::whole(Arc::new(round)))
            .collect()
    }

    /// The round of a step as far as that step takes it, or with `is_before` up to the step. With
    /// `with_earlier`, all rounds before it come first.
    pub fn up_to(&mut self, step: usize, with_earlier: bool, is_before: bool) -> Vec<Progress> {
        let (place, turn) = self.locate(step);
        let earlier = if with_earlier { 0..place } else { 0..0 };
        let mut rounds = earlier
            .map(|place| Progress::whole(self.round(place)))
            .collect_vec();
        let round = self.round(place);
        let all = splitting(&round);
        let turns = if self.is_by_split {
            turn..all.len().min(turn + 1)
        } else {
            0..all.len()
        };
        let finished = if is_before { turns.start } else { turns.end };
        let done = match all.get(finished) {
            None if !is_before => usize::MAX,
            _ => finished.checked_sub(1).map_or(0, |last| all[last] + 1),
        };
        let chosen = &all[turns.start..turns.end.min(turns.start + MOST_SPLITS)];
        let mut members = vec![Vec::<StateId>::new(); chosen.len()];
        for state in self.subject.table.states().ids() {
            if let Ok(group) = chosen.binary_search(&round.before.number(state)) {
                members[group].push(state);
            }
        }
        let splits = members
            .iter()
            .map(|members| Split::of(&round, members))
            .collect();
        rounds.push(Progress {
            round,
            done,
            splits,
            untold_splits: turns.len() - chosen.len(),
        });
        rounds
    }
}
