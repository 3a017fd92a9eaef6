//! What a question shows: tables, graphs and text.

use std::sync::Arc;

use crate::draw::{self, Cells, Diagram, Fit, Look, Role, Row, Sheet, TransitionTable, numeral};
use crate::engine::model::chart::Chart;
use crate::engine::model::{Automaton, StateId};
use crate::format::chart::picture;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exhibit {
    pub title: String,
    pub body: Body,
    /// For a graph, by node. They may change without a new layout.
    pub looks: Vec<Look>,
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
        Self {
            title,
            body,
            looks: Vec::new(),
        }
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

    /// As [`Exhibit::machine`], with the numeral and the colour of each state's group, where it has
    /// one. With `colours_targets` each cell has the colour of its target.
    pub fn grouped(
        machine: &Automaton,
        group: impl Fn(StateId) -> Option<usize>,
        colours_targets: bool,
    ) -> Vec<Self> {
        const TAG_WIDTH: usize = "III".len();
        let mut exhibits = Self::machine(machine);
        let tag = |state| group(state).map(numeral).unwrap_or_default();
        for Exhibit { body, looks, .. } in &mut exhibits {
            match body {
                Body::Sheet(sheet) => {
                    let width = machine
                        .states()
                        .ids()
                        .map(|state| tag(state).len())
                        .max()
                        .unwrap_or(0);
                    for (state, row) in machine.states().ids().zip(&mut sheet.rows) {
                        let targets = machine.inputs().ids().map(|input| {
                            machine
                                .on(state, Some(input))
                                .first()
                                .map(|step| step.target)
                        });
                        let meant = [Some(state)]
                            .into_iter()
                            .chain(targets.filter(|_| colours_targets));
                        row.styles = meant
                            .map(|state| (Role::Text, state.and_then(&group)))
                            .collect();
                        row.marker = format!("{:width$}{}", tag(state), row.marker);
                    }
                }
                Body::Graph(diagram) => {
                    diagram.tag_width = TAG_WIDTH + usize::from(machine.states().len() >= 8);
                    *looks = machine
                        .states()
                        .ids()
                        .map(|state| Look {
                            group: group(state),
                            tag: tag(state),
                            is_faded: false,
                        })
                        .collect();
                }
                Body::Chart { .. } | Body::Text(_) => {}
            }
        }
        exhibits
    }

    /// Things to do, with a tick on those that are done.
    pub fn checklist(title: &str, items: impl IntoIterator<Item = (String, bool)>) -> Self {
        let row = |(text, is_done): (String, bool)| Row {
            marker: if is_done { "✓ " } else { "  " }.to_owned(),
            styles: vec![(if is_done { Role::Good } else { Role::Text }, None)],
            ..Row::new(text, [])
        };
        let rows: Vec<_> = items.into_iter().map(row).collect();
        let done = rows
            .iter()
            .filter(|row| row.styles[0].0 == Role::Good)
            .count();
        Self::new(
            title,
            Body::Sheet(Sheet {
                corner: format!("{done} of {}", rows.len()),
                ..Sheet::new(Vec::new(), rows)
            }),
        )
    }

    /// The body as lines of text, to be printed.
    pub fn printed(&self, fit: Fit) -> String {
        match &self.body {
            Body::Graph(diagram) => draw::graph(diagram, fit).marked_text(&draw::Marks {
                looks: self.looks.clone(),
                ..Default::default()
            }),
            Body::Chart { chart, numbered } => picture(chart, *numbered, fit).to_string(),
            Body::Text(text) => (text.lines().map(|line| fit.charset.spell(line) + "\n")).collect(),
            Body::Sheet(sheet) => sheet.printed(fit.charset),
        }
    }
}
