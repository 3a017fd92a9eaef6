//! The graph and the table of a machine without variables.

use std::sync::Arc;

use ratatui::layout::Size;

use super::panes::{Pane, Panes, Spot};
use crate::analysis::Driving;
use crate::draw::{Cells, Column, Columns, Fit, Marks, Role, TransitionTable, table_of};
use crate::engine::model::{Automaton, StateId};
use crate::tui::canvas::{Canvas, cells};
use crate::tui::keys::{Action, Offer};
use crate::tui::widgets::graph::GraphPane;
use crate::tui::widgets::grid::Grid;

pub struct PlainPanes {
    machine: Arc<Automaton>,
    columns: Columns,
    graph: GraphPane,
    table: Grid,
}

impl PlainPanes {
    pub fn new(machine: Arc<Automaton>) -> Self {
        Self {
            columns: Columns::of(&machine),
            graph: GraphPane::folding(&machine),
            table: Grid::default(),
            machine,
        }
    }

    fn cells(&self) -> TransitionTable<'_> {
        TransitionTable {
            machine: &self.machine,
            columns: self.columns,
        }
    }

    /// The table, with a star on these states and a mark on these transitions.
    fn marked<'a>(&'a self, states: &'a [StateId], taken: &'a [usize]) -> impl Cells {
        let is_here = |row: usize| states.binary_search(&StateId::new(row)).is_ok();
        let table = table_of(
            (self.machine.states().len(), self.columns.len()),
            move |row, column| match (row, column) {
                (Some(row), None) if is_here(row) => {
                    format!("*{}", &self.machine.states()[StateId::new(row)])
                }
                _ => self.cells().text((
                    row.map_or(0, |row| row + 1),
                    column.map_or(0, |column| column + 1),
                )),
            },
        );
        table.with_roles(move |(row, column)| {
            let mut taken = taken.iter().map(|&index| self.machine.transitions()[index]);
            match (
                row.checked_sub(1),
                column.checked_sub(1).map(|column| self.columns.get(column)),
            ) {
                (Some(row), None) if is_here(row) => Role::Good,
                (Some(row), Some(Column::On(input))) => Role::marked_if(
                    taken.any(|step| (step.source.index(), step.input) == (row, input)),
                ),
                _ => Role::Text,
            }
        })
    }
}

impl Panes for PlainPanes {
    fn title(&self, pane: Pane) -> &'static str {
        match pane {
            Pane::Picture => "Graph",
            Pane::Details => "Table",
        }
    }

    fn graphs(&self) -> &[GraphPane] {
        std::slice::from_ref(&self.graph)
    }

    fn place_like(&mut self, other: &dyn Panes) {
        other
            .graphs()
            .iter()
            .take(1)
            .for_each(|model| self.graph.place_like(model));
    }

    fn size(&self, pane: Pane, fit: Fit) -> Size {
        match pane {
            Pane::Picture => self.graph.size(fit),
            Pane::Details => self
                .table
                .size(&self.cells(), cells(fit.width), fit.charset),
        }
    }

    fn draw(
        &self,
        driving: &Driving,
        Spot {
            pane,
            area,
            fit,
            selected,
        }: Spot,
        canvas: &mut Canvas,
    ) {
        let Some(here) = driving.here() else { return };
        let states = here.position.states();
        if pane == Pane::Picture {
            let marks = Marks::lit(
                states.iter().map(|state| state.index()).collect(),
                here.taken.clone(),
            );
            return self.graph.draw(area, fit, &marks, canvas);
        }
        let input = self
            .machine
            .inputs()
            .find(selected)
            .map_or(self.machine.inputs().len(), |input| input.index());
        let focus = (
            states.first().map_or(0, |state| state.index() + 1),
            input + 1,
        );
        self.table
            .draw(area, &self.marked(states, &here.taken), Some(focus), canvas);
    }

    fn offers(&self, pane: Pane) -> Vec<Offer> {
        let scroll = || Offer::all([Action::PageUp, Action::PageDown], "scroll the table").quiet();
        match pane {
            Pane::Picture => self.graph.offers(),
            Pane::Details => self.table.overflows().then(scroll).into_iter().collect(),
        }
    }

    fn update(&mut self, pane: Pane, action: &Action) {
        match pane {
            Pane::Picture => self.graph.update(action),
            Pane::Details => self.table.update(action),
        }
    }
}
