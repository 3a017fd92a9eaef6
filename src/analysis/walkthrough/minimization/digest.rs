//! A round of a large machine: only the groups that split, with a row for each part, and only the
//! columns that split them.

use itertools::Itertools;

use super::progress::{Progress, some_names};
use super::round::Basis;
use crate::draw::{Cells, Place, Role, table_of};
use crate::engine::model::StateId;

const MOST_ROWS: usize = 2_000;
const MOST_NAMES: usize = 4;

/// Which rows and columns to show of one [`Progress`]. The cells are made as they come into sight.
pub struct Digest {
    /// The place of a split, and of one of its parts.
    rows: Vec<(usize, usize)>,
    columns: Vec<usize>,
    is_cut: bool,
}

impl Digest {
    pub fn of(progress: &Progress) -> Self {
        let splits = progress.splits.iter();
        let columns = splits.clone().flat_map(|split| &split.columns).copied();
        let mut rows = splits
            .enumerate()
            .flat_map(|(at, split)| (0..split.parts.len()).map(move |part| (at, part)));
        Self {
            rows: rows.by_ref().take(MOST_ROWS).collect(),
            columns: columns.sorted_unstable().dedup().collect(),
            is_cut: rows.next().is_some() || progress.untold_splits > 0,
        }
    }

    pub fn title(&self, progress: &Progress) -> String {
        let (number, caption) = (progress.round.number, progress.round.caption());
        match self.is_cut {
            true => format!("Round {number}: the first of the new groups, by {caption}"),
            false => format!("Round {number}: the groups that split, by {caption}"),
        }
    }

    /// The states of a row.
    pub fn part<'a>(&self, progress: &'a Progress, row: usize) -> Option<&'a [StateId]> {
        let &(split, part) = self.rows.get(row)?;
        Some(&progress.splits[split].parts[part])
    }

    pub fn table<'a>(&'a self, progress: &'a Progress) -> impl Cells + 'a {
        let (round, columns) = (&*progress.round, &self.columns);
        let part = move |row| self.part(progress, row);
        let shape = (self.rows.len(), 1 + columns.len());
        let table = table_of(shape, move |row, column| {
            match (row.and_then(part), column) {
                (None, None) => String::new(),
                (None, Some(0)) => "states".to_owned(),
                (None, Some(column)) => round.heading(columns[column - 1]).to_owned(),
                (Some(part), None) => {
                    let new = match progress.is_done(part[0]) {
                        true => round.after.numeral(part[0]),
                        false => "?".into(),
                    };
                    format!("{} → {new}", round.before.numeral(part[0]))
                }
                (Some(part), Some(0)) => some_names(round, part, MOST_NAMES),
                (Some(part), Some(column)) => round.cell(part[0], columns[column - 1]),
            }
        });
        let of_round = move |column: usize| Some(columns[column.checked_sub(2)?]);
        let group = move |(row, column): Place| {
            let state = part(row.checked_sub(1)?)?[0];
            match of_round(column) {
                None => Some(progress.number(state)),
                Some(column) => round
                    .key(state, column)
                    .filter(|_| round.basis == Basis::Targets),
            }
        };
        let role = move |(row, column): Place| {
            let split = row
                .checked_sub(1)
                .map(|row| &progress.splits[self.rows[row].0]);
            match split.zip(of_round(column)) {
                Some((split, column)) if !split.columns.contains(&column) => Role::Dim,
                _ => Role::Text,
            }
        };
        table.with_groups(group).with_roles(role)
    }
}
