//! What a question shows: tables, graphs and text.

use std::sync::Arc;

use crate::draw::{self, Charset, Columns, Diagram, Fit};
use crate::engine::model::Automaton;
use crate::engine::model::chart::Chart;
use crate::format::chart::picture;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exhibit {
    pub title: String,
    pub body: Body,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Body {
    Sheet(Sheet),
    Graph(Diagram),
    /// Nested boxes. With `numbered`, each label starts with its transition's name.
    Chart {
        chart: Arc<Chart>,
        numbered: bool,
    },
    /// Lines that are laid out already, and are never wrapped.
    Text(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sheet {
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    /// Stands before the label: the initial state's arrow, or a group's numeral.
    pub marker: String,
    pub label: String,
    pub cells: Vec<String>,
}

impl Row {
    pub fn new(label: impl Into<String>, cells: impl IntoIterator<Item = String>) -> Self {
        Self {
            marker: String::new(),
            label: label.into(),
            cells: cells.into_iter().collect(),
        }
    }
}

impl Sheet {
    /// The transition table.
    pub fn of(machine: &Automaton) -> Self {
        let columns = Columns::of(machine);
        let rows = machine.states().ids().map(|state| {
            let cells = (0..columns.len()).map(|column| columns.cell(machine, state, column));
            let mut row = Row::new(&machine.states()[state], cells);
            let initial = machine.initial_states().contains(&state);
            row.marker = if initial { "►" } else { " " }.to_owned();
            row
        });
        let headings = (0..columns.len()).map(|column| columns.heading(machine, column).to_owned());
        Self {
            columns: headings.collect(),
            rows: rows.collect(),
        }
    }

    /// The text at a place, where row 0 holds the headings and column 0 the labels.
    pub fn text(&self, row: usize, column: usize) -> String {
        let row = row.checked_sub(1).and_then(|row| self.rows.get(row));
        match (row, column.checked_sub(1)) {
            (None, None) => None,
            (None, Some(column)) => self.columns.get(column).cloned(),
            (Some(row), None) => Some(format!("{}{}", row.marker, row.label)),
            (Some(row), Some(column)) => row.cells.get(column).cloned(),
        }
        .unwrap_or_default()
    }
}

impl Exhibit {
    pub fn new(title: impl Into<String>, body: Body) -> Self {
        let title = title.into();
        Self { title, body }
    }

    pub fn table(title: impl Into<String>, machine: &Automaton) -> Self {
        Self::new(title, Body::Sheet(Sheet::of(machine)))
    }

    pub fn graph(title: impl Into<String>, machine: &Automaton) -> Self {
        Self::new(title, Body::Graph(Diagram::of(machine)))
    }

    /// The table, and the graph if that can be taken in.
    pub fn machine(machine: &Automaton) -> Vec<Self> {
        let drawn = draw::graph_is_practical(machine.states().len(), machine.transitions().len());
        let graph = drawn.then(|| Self::graph("Graph", machine));
        [Self::table("Table", machine)]
            .into_iter()
            .chain(graph)
            .collect()
    }

    /// The body as lines of text, to be printed.
    pub fn printed(&self, fit: Fit) -> String {
        let spell = |charset: Charset, text: &str| charset.spell(text).into_owned();
        match &self.body {
            Body::Graph(diagram) => draw::graph(diagram, fit).to_string(),
            Body::Chart { chart, numbered } => picture(chart, *numbered, fit).to_string(),
            Body::Text(text) => {
                (text.lines().map(|line| spell(fit.charset, line) + "\n")).collect()
            }
            Body::Sheet(sheet) => draw::aligned((0..=sheet.rows.len()).map(|row| {
                let columns = 0..=sheet.columns.len();
                columns.map(move |column| spell(fit.charset, &sheet.text(row, column)))
            })),
        }
    }
}
