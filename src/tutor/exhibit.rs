//! What a question shows: tables, graphs and text.

use std::sync::Arc;

use crate::draw::{self, Cells, Diagram, Fit, Sheet, TransitionTable};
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

impl Exhibit {
    pub fn new(title: impl Into<String>, body: Body) -> Self {
        let title = title.into();
        Self { title, body }
    }

    pub fn table(title: impl Into<String>, machine: &Automaton) -> Self {
        Self::new(title, Body::Sheet(TransitionTable::of(machine).sheet()))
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
        match &self.body {
            Body::Graph(diagram) => draw::graph(diagram, fit).to_string(),
            Body::Chart { chart, numbered } => picture(chart, *numbered, fit).to_string(),
            Body::Text(text) => (text.lines().map(|line| fit.charset.spell(line) + "\n")).collect(),
            Body::Sheet(sheet) => sheet.printed(fit.charset),
        }
    }
}
