//! Driving a machine without variables. A nondeterministic one is in a set of states.

use std::sync::Arc;

use itertools::Itertools;
use ratatui::layout::{Rect, Size};

use super::driver::{Driver, Fired, Pane};
use crate::draw::{Column, Columns, Fit, Marks};
use crate::engine::kinds::StateSets;
use crate::engine::model::{Automaton, Kind, StateId};
use crate::tui::canvas::{Canvas, cells};
use crate::tui::keys::{Action, Offer};
use crate::tui::theme::Role;
use crate::tui::widgets::graph::GraphPane;
use crate::tui::widgets::grid::{Cells, Grid, Place};
use crate::tutor::wording::listed;

/// Where the machine may be after a step, and the transitions that took it there.
struct Stop {
    /// Sorted.
    states: Vec<StateId>,
    /// Indices into the machine's transitions.
    taken: Vec<usize>,
}

pub struct PlainDriver {
    machine: Arc<Automaton>,
    columns: Columns,
    start: Stop,
    trail: Vec<Stop>,
    graph: GraphPane,
    table: Grid,
}

impl PlainDriver {
    /// Without `start` it starts in its initial states.
    pub fn new(machine: Arc<Automaton>, start: Option<StateId>) -> Self {
        let states = start.map_or_else(|| machine.initial_states().to_vec(), |state| vec![state]);
        Self {
            columns: Columns::of(&machine),
            start: Stop {
                states: settled(&machine, states),
                taken: Vec::new(),
            },
            trail: Vec::new(),
            graph: GraphPane::of(&machine),
            table: Grid::default(),
            machine,
        }
    }

    fn here(&self) -> &Stop {
        self.trail.last().unwrap_or(&self.start)
    }

    fn column_of(&self, input: &str) -> Option<usize> {
        let named = self.machine.inputs().find(input).map(|input| input.index());
        named.or_else(|| {
            (self.machine.inputs().len()..self.columns.len())
                .find(|&column| self.columns.heading(&self.machine, column) == input)
        })
    }

    fn names(&self, states: &[StateId]) -> Vec<&str> {
        self.machine.states().spell(states)
    }
}

/// An acceptor takes its empty moves unasked. Elsewhere they give outputs, so the user fires them.
fn settled(machine: &Automaton, states: Vec<StateId>) -> Vec<StateId> {
    match machine.kind() {
        Kind::Acceptor => StateSets::of(machine).closure(states),
        Kind::Mealy | Kind::Moore => states.into_iter().sorted().dedup().collect(),
    }
}

impl Driver for PlainDriver {
    fn inputs(&self) -> Vec<String> {
        let fires = |&column: &usize| match self.columns.get(column) {
            Column::On(input) => input.is_some() || self.machine.kind() != Kind::Acceptor,
            _ => false,
        };
        let columns = (0..self.columns.len()).filter(fires);
        columns
            .map(|c| self.columns.heading(&self.machine, c).to_owned())
            .collect()
    }

    fn fire(&mut self, input: &str, replies: &[String]) -> Fired {
        let (machine, all) = (&*self.machine, self.machine.transitions());
        let Some(Column::On(id)) = self.column_of(input).map(|c| self.columns.get(c)) else {
            return Fired::Refused(format!("The machine has no input {input}."));
        };
        let enabled = self
            .here()
            .states
            .iter()
            .flat_map(|&state| machine.on(state, id));
        let output = |index: usize| &machine.outputs()[all[index].output];
        let mut taken = enabled
            .filter_map(|t| all.binary_search(t).ok())
            .collect_vec();
        taken.retain(|&index| replies.iter().all(|reply| reply == output(index)));
        let outputs = taken
            .iter()
            .map(|&index| output(index))
            .unique()
            .collect_vec();
        let states = settled(
            machine,
            taken.iter().map(|&index| all[index].target).collect(),
        );
        let output = match (machine.kind(), &outputs[..]) {
            (_, []) => {
                let states = listed(self.names(&self.here().states));
                return Fired::Refused(format!("No transition leaves {states} on {input}."));
            }
            (Kind::Acceptor, _) if states.iter().any(|&s| machine.is_accepting(s)) => "accept",
            (Kind::Acceptor, _) => "reject",
            (_, [only]) => only,
            (_, several) => {
                let question = format!("On {input} the machine has a choice. What does it give?");
                let options = several.iter().map(|&output| output.to_owned()).collect();
                return Fired::Ask { question, options };
            }
        };
        let output = output.to_owned();
        self.trail.push(Stop { states, taken });
        Fired::Done(output)
    }

    fn truncate(&mut self, steps: usize) {
        self.trail.truncate(steps);
    }

    fn first_output(&self) -> Option<String> {
        let own = self
            .start
            .states
            .iter()
            .filter_map(|&s| self.machine.state_output(s));
        let outputs = match self.machine.kind() {
            Kind::Mealy => return None,
            Kind::Moore => own.unique().collect_vec(),
            // One accepting state is enough, and accepting is the greater output.
            Kind::Acceptor => own.max().into_iter().collect(),
        };
        Some(self.machine.outputs().spell(&outputs).join("|"))
    }

    fn place(&self) -> String {
        const MOST: usize = 12;
        match &self.here().states[..] {
            [only] => self.machine.states()[*only].to_owned(),
            many if many.len() > MOST => format!("{} states", many.len()),
            some => format!("{{{}}}", self.names(some).join(" ")),
        }
    }

    fn title(&self, pane: Pane) -> &'static str {
        match pane {
            Pane::Picture => "Graph",
            Pane::Details => "Table",
        }
    }

    fn size(&self, pane: Pane, fit: Fit) -> Size {
        match pane {
            Pane::Picture => self.graph.size(fit),
            Pane::Details => self.table.size(self, cells(fit.width), fit.charset),
        }
    }

    fn draw(&self, pane: Pane, area: Rect, fit: Fit, selected: &str, canvas: &mut Canvas) {
        let here = self.here();
        if pane == Pane::Details {
            let row = here.states.first().map_or(0, |state| state.index() + 1);
            let column = self.column_of(selected).map_or(0, |column| column + 1);
            return self.table.draw(area, self, Some((row, column)), canvas);
        }
        let marks = Marks {
            nodes: here.states.iter().map(|state| state.index()).collect(),
            edges: here.taken.clone(),
        };
        self.graph.draw(area, fit, &marks, canvas);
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

impl Cells for PlainDriver {
    fn shape(&self) -> Place {
        (self.machine.states().len() + 1, self.columns.len() + 1)
    }

    fn text(&self, (row, column): Place) -> String {
        let machine = &self.machine;
        match (row.checked_sub(1).map(StateId::new), column.checked_sub(1)) {
            (None, None) => String::new(),
            (None, Some(column)) => self.columns.heading(machine, column).to_owned(),
            (Some(state), Some(column)) => self.columns.cell(machine, state, column),
            (Some(state), None) => {
                let mark = match self.here().states.binary_search(&state) {
                    Ok(_) => '*',
                    Err(_) if machine.initial_states().contains(&state) => '►',
                    Err(_) => ' ',
                };
                format!("{mark}{}", &machine.states()[state])
            }
        }
    }

    fn role(&self, (row, column): Place) -> Role {
        let Some(state) = row.checked_sub(1).map(StateId::new) else {
            return Role::Text;
        };
        let mut taken = self
            .here()
            .taken
            .iter()
            .map(|&index| self.machine.transitions()[index]);
        match column.checked_sub(1).map(|column| self.columns.get(column)) {
            None if self.here().states.binary_search(&state).is_ok() => Role::Good,
            Some(Column::On(input)) if taken.any(|t| (t.source, t.input) == (state, input)) => {
                Role::Marked
            }
            _ => Role::Text,
        }
    }
}
