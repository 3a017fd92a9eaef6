//! How far a round has come, and the tables that show it.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::groups::numeral_width;
use super::round::{Basis, Round};
use crate::draw::{Cells, Place, Role, numeral, table_of};
use crate::engine::model::{Partition, StateId, ids};
use crate::format::wording::{counted, listed, listed_with_more};

/// A round, part of the way through its splits.
pub struct Progress {
    pub round: Arc<Round>,
    /// The groups with a lower number than this have had their turn.
    pub done: usize,
    /// The groups that this step splits, or is about to.
    pub splits: Vec<Split>,
    /// How many more it splits than a step tells of.
    pub untold_splits: usize,
}

/// What becomes of one group.
pub struct Split {
    pub parts: Vec<Vec<StateId>>,
    /// A few columns that together tell the parts from each other.
    pub columns: Vec<usize>,
}

impl Split {
    /// For the members of a group as it stands before the round.
    pub fn of(round: &Round, members: &[StateId]) -> Self {
        let by_part = members
            .iter()
            .copied()
            .sorted_by_key(|&state| round.after.number(state));
        let parts = by_part.chunk_by(|&state| round.after.number(state));
        let parts = parts
            .into_iter()
            .map(|(_, part)| part.collect_vec())
            .collect_vec();
        Self {
            columns: telling_columns(round, &parts),
            parts,
        }
    }

    /// `t80`, `a, b`, or what a Moore machine's first round goes by.
    pub fn cause(&self, round: &Round) -> String {
        self.columns
            .iter()
            .map(|&column| round.heading(column))
            .join(", ")
    }
}

/// Again and again, the first column that tells the most parts apart, until each is alone.
fn telling_columns(round: &Round, parts: &[Vec<StateId>]) -> Vec<usize> {
    let (mut chosen, mut told) = (Vec::new(), Partition::single(parts.len()));
    let mut useful = (0..round.column_count()).collect_vec();
    let mut seen = FxHashSet::default();
    while !told.is_discrete() {
        let keys = |column| {
            let (rows, told) = (parts.iter().zip(ids(parts.len())), &told);
            rows.map(move |(part, row)| (told.class_of(row), round.key(part[0], column)))
        };
        let (mut best, mut most) = (None, told.class_count());
        // A column that tells nothing new now never will.
        useful.retain(|&column| {
            if most == parts.len() {
                return false;
            }
            seen.clear();
            seen.extend(keys(column));
            if seen.len() > most {
                (best, most) = (Some(column), seen.len());
            }
            seen.len() > told.class_count()
        });
        let Some(column) = best else { break };
        chosen.push(column);
        told = Partition::by_key(keys(column));
    }
    chosen.sort_unstable();
    chosen
}

/// The first few names, and how many more there are.
pub fn some_names(round: &Round, states: &[StateId], most: usize) -> String {
    let names = states
        .iter()
        .take(most)
        .map(|&state| &round.subject.table.states()[state])
        .join(" ");
    match states.len().saturating_sub(most) {
        0 => names,
        more => format!("{names} +{more}"),
    }
}

impl Progress {
    pub fn whole(round: Arc<Round>) -> Self {
        Self {
            round,
            done: usize::MAX,
            splits: Vec::new(),
            untold_splits: 0,
        }
    }

    pub fn is_done(&self, state: StateId) -> bool {
        self.round.before.number(state) < self.done
    }

    /// The number of a state's group at this moment.
    pub fn number(&self, state: StateId) -> usize {
        let Round { before, after, .. } = &*self.round;
        if self.is_done(state) { after } else { before }.number(state)
    }

    pub fn group_count(&self) -> usize {
        let Round { before, after, .. } = &*self.round;
        let stands = |&&state: &&StateId| self.is_done(state) || before.first_with(state) == state;
        after.first_states().iter().filter(stands).count()
    }

    /// Two states that this step parts, the first that its reason speaks of.
    pub fn first_pair(&self) -> Option<(StateId, StateId)> {
        let parts = &self.splits.first()?.parts;
        Some((parts[0][0], parts[1][0])).filter(|&(one, _)| self.is_done(one))
    }

    /// Whether a state's cell in this column is one that splits its group in this step.
    pub fn is_telling(&self, state: StateId, column: usize) -> bool {
        let has_state = |split: &&Split| self.round.before.together(split.parts[0][0], state);
        self.is_done(state)
            && self
                .splits
                .iter()
                .find(has_state)
                .is_some_and(|split| split.columns.contains(&column))
    }

    /// A state's name, and the numeral of the group that it came into the round with.
    pub fn label(&self, state: StateId, name_width: usize) -> String {
        let (machine, before) = (&self.round.subject.table, &self.round.before);
        let name = &machine.states()[state];
        let marker = if state == machine.initial() {
            '►'
        } else {
            ' '
        };
        let gap = " ".repeat(name_width.saturating_sub(crate::draw::width(name)));
        let numeral = if before.class_count() > 1 {
            before.numeral(state)
        } else {
            String::new()
        };
        format!(
            "{marker}{name}{gap} {numeral:0$}",
            numeral_width(machine.states().len().min(7))
        )
    }

    /// What the round compares and the groups that come of it, with a row for each of `rows`.
    /// A row without a state stays empty.
    pub fn table<'a>(
        &'a self,
        rows: &'a [Option<StateId>],
        label: impl Fn(usize) -> String + 'a,
    ) -> impl Cells + 'a {
        let (round, columns) = (&*self.round, self.round.column_count());
        let state_at = move |(row, _): Place| rows[row.checked_sub(1)?];
        let table = table_of((rows.len(), columns + 1), move |row, column| {
            match (row, column) {
                (None, None) => String::new(),
                (None, Some(column)) if column == columns => "new".to_owned(),
                (None, Some(column)) => round.heading(column).to_owned(),
                (Some(row), None) => label(row),
                (Some(row), Some(column)) => {
                    rows[row].map_or(String::new(), |state| match column == columns {
                        false => round.cell(state, column),
                        true if self.is_done(state) => round.after.numeral(state),
                        true => "?".to_owned(),
                    })
                }
            }
        });
        let role = move |place: Place| match state_at(place) {
            None if place.0 > 0 => Role::Dim,
            Some(state) if place.1 > columns && !self.is_done(state) => Role::Dim,
            state => Role::marked_if(
                state.is_some_and(|state| place.1 > 0 && self.is_telling(state, place.1 - 1)),
            ),
        };
        table.with_roles(role).with_groups(move |place| {
            let state = state_at(place)?;
            match place.1.checked_sub(1) {
                None => (round.before.class_count() > 1).then(|| round.before.number(state)),
                Some(column) if column == columns => {
                    self.is_done(state).then(|| round.after.number(state))
                }
                Some(column) => round
                    .key(state, column)
                    .filter(|_| round.basis == Basis::Targets),
            }
        })
    }

    /// What happens in this step, and why.
    pub fn why(&self) -> String {
        let round = &*self.round;
        let Some(((one, other), split)) = self.first_pair().zip(self.splits.first()) else {
            return "No group splits. The next round would have the same table, and so would all after \
                    it: no word, however long, parts two states that still share a group."
                .to_owned();
        };
        let becomes = match (round.before.class_count(), &self.splits[..]) {
            (1, _) => format!("That makes {}.", counted(split.parts.len(), "group")),
            (_, [_]) => {
                let parts = split.parts.iter().map(|part| round.after.numeral(part[0]));
                format!(
                    "Group {} splits into {}.",
                    round.before.numeral(one),
                    listed(parts)
                )
            }
            (_, several) => {
                let groups = several
                    .iter()
                    .map(|split| numeral(round.before.number(split.parts[0][0])));
                format!(
                    "Groups {} split.",
                    listed_with_more(groups, self.untold_splits)
                )
            }
        };
        format!("{} {becomes}", round.why(one, other))
    }

    /// What to ask a class before the step.
    pub fn question(&self) -> &'static str {
        match (self.round.before.class_count(), self.done) {
            (1, _) => "Which states belong together, and how many groups are there?",
            (_, 0) => "Will any group split? If so, which one, and on which input?",
            _ => "One more group splits in this round. Which one, and on which input?",
        }
    }
}
