//! One step of a minimization: a table with some cells marked, and a sentence of why.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::round::{Round, group_of};
use crate::draw::{Cells, Columns, Place, Role, TransitionTable, width};
use crate::engine::model::{Automaton, StateId};

#[derive(Clone, Debug)]
pub struct Page {
    pub title: String,
    pub why: String,
    pub round: Option<Round>,
    pub machine: Arc<Automaton>,
    columns: Columns,
    /// The state of each row.
    order: Vec<StateId>,
    name_width: usize,
    first_split: Option<(StateId, StateId)>,
    marked_rows: FixedBitSet,
    /// By state and column; in a round, by group and column.
    marked_cells: FixedBitSet,
}

impl Page {
    pub(super) fn new(title: &str, why: String, machine: &Arc<Automaton>) -> Self {
        let names = machine.states().iter();
        let sample = names.clone().take(100).chain(names.rev().take(100));
        Self {
            title: title.to_owned(),
            why,
            round: None,
            columns: Columns::of(machine),
            order: machine.states().ids().collect(),
            name_width: sample.map(width).max().unwrap_or(0),
            first_split: None,
            marked_rows: FixedBitSet::new(),
            marked_cells: FixedBitSet::new(),
            machine: machine.clone(),
        }
    }

    pub(super) fn of_round(round: Round) -> Self {
        let (machine, columns) = (round.subject.automaton.clone(), round.column_count());
        let mut marked = FixedBitSet::with_capacity(round.before.class_count() * columns);
        for &state in round.after.first_states() {
            let (first, group) = (round.before.first_with(state), round.before.class_of(state));
            let differs = |&column: &usize| round.key(state, column) != round.key(first, column);
            let differing = (0..columns).filter(|column| first != state && differs(column));
            marked.extend(differing.map(|column| group.index() * columns + column));
        }
        let first_split = round.before.pair_split_by(&round.after);
        let why = match first_split {
            Some((one, other)) => round.why(one, other),
            None => "No group splits, so no later round could split one: the states that still \
                     share a group are equivalent."
                .to_owned(),
        };
        let (title, order) = (format!("Round {}", round.number), round.order());
        Self {
            order,
            first_split,
            marked_cells: marked,
            round: Some(round),
            ..Self::new(&title, why, &machine)
        }
    }

    pub(super) fn mark_row(&mut self, state: StateId) {
        self.marked_rows.grow_and_insert(state.index());
    }

    pub(super) fn mark_cell(&mut self, state: StateId, column: usize) {
        let cell = state.index() * self.columns.len() + column;
        self.marked_cells.grow_and_insert(cell);
    }

    fn state_in(&self, row: usize) -> Option<StateId> {
        self.order.get(row.checked_sub(1)?).copied()
    }

    /// The states that the sentence for `row`, or else for the page, is about.
    pub fn states_in_question(&self, row: Option<usize>) -> Vec<StateId> {
        const MOST: usize = 50;
        match row.and_then(|row| self.pair_of(row)).or(self.first_split) {
            Some((one, other)) => vec![one, other],
            None => self
                .marked_rows
                .ones()
                .take(MOST)
                .map(StateId::new)
                .collect(),
        }
    }

    /// The row and column of the cell that [`Page::why`] speaks of, or of the first with a mark.
    pub fn first_mark(&self) -> (usize, usize) {
        let (state, column) = match (&self.round, self.first_split) {
            (Some(round), Some((one, other))) => (
                Some(other),
                round.differing_column(one, other).map(|c| c + 1),
            ),
            (Some(_), None) => (None, None),
            (None, _) => match self.marked_cells.minimum() {
                Some(cell) => {
                    let (state, column) = (cell / self.columns.len(), cell % self.columns.len());
                    (Some(StateId::new(state)), Some(column + 1))
                }
                None => (self.marked_rows.minimum().map(StateId::new), None),
            },
        };
        let row = state.and_then(|state| self.order.iter().position(|&s| s == state));
        (1 + row.unwrap_or(0), column.unwrap_or(0))
    }

    /// In a round: the state in `row` with one of its group that it parts from, else with one that
    /// it stays with, else with itself.
    fn pair_of(&self, row: usize) -> Option<(StateId, StateId)> {
        let (round, state) = (self.round.as_ref()?, self.state_in(row)?);
        let mates = self.order.iter().copied();
        let mut mates = mates.filter(|&s| s != state && round.before.together(s, state));
        let parting = mates.clone().find(|&s| !round.after.together(s, state));
        let mate = parting.or_else(|| mates.next()).unwrap_or(state);
        Some((mate.min(state), mate.max(state)))
    }

    /// In a round, why the state in `row` goes where it does.
    pub fn why_of(&self, row: usize) -> Option<String> {
        let (round, (one, other)) = (self.round.as_ref()?, self.pair_of(row)?);
        Some(match one == other {
            true => format!(
                "{} is alone in its group already.",
                &self.machine.states()[one]
            ),
            false => round.why(one, other),
        })
    }
}

impl Cells for Page {
    fn shape(&self) -> Place {
        (
            self.order.len() + 1,
            1 + self
                .round
                .as_ref()
                .map_or(self.columns.len(), Round::column_count),
        )
    }

    /// In a round a row's label ends in its new group, so that this never scrolls out of sight.
    fn text(&self, (row, column): Place) -> String {
        let (machine, columns) = (&*self.machine, self.columns);
        match (&self.round, self.state_in(row), column) {
            (None, ..) => TransitionTable { machine, columns }.text((row, column)),
            (Some(round), None, 0) => format!(
                "{:1$}   new",
                "",
                width(&round.marker(machine.initial())) + self.name_width
            ),
            (Some(round), None, _) => round.heading(column - 1).to_owned(),
            (Some(round), Some(state), 0) => {
                let (marker, name) = (round.marker(state), &machine.states()[state]);
                let gap = " ".repeat(self.name_width.saturating_sub(width(name)));
                format!("{marker}{name}{gap} → {}", group_of(&round.after, state))
            }
            (Some(round), Some(state), _) => round.cell(state, column - 1),
        }
    }

    fn role(&self, (row, column): Place) -> Role {
        Role::marked_if(
            match (&self.round, self.state_in(row), column.checked_sub(1)) {
                (_, None, _) | (Some(_), _, None) => false,
                (None, Some(state), None) => self.marked_rows.contains(state.index()),
                (None, Some(state), Some(column)) => self
                    .marked_cells
                    .contains(state.index() * self.columns.len() + column),
                (Some(round), Some(state), Some(column)) => self
                    .marked_cells
                    .contains(round.before.class_of(state).index() * round.column_count() + column),
            },
        )
    }
}
