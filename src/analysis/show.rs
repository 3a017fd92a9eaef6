//! A machine as a table or a graph of text.

use std::io::Write;

use itertools::Itertools;

use super::{Error, Model, Overview, Report, Result};
use crate::draw::chart::outline;
use crate::draw::{self, Cells, Diagram, Fit, aligned};
use crate::engine::budget::Budget;
use crate::engine::chart::state_tree;
use crate::engine::model::Machine;
use crate::engine::model::chart::Chart;
use crate::engine::model::efsm::{Efsm, EfsmTransition};
use crate::format::chart::{Detail, Words, picture};
use crate::format::efsm::{HEADINGS, brief_diagram, cells, diagram, ranges};
use crate::format::known_state;

/// What [`show`] draws.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Picture {
    /// A graph if the machine is small enough; else an overview if that folds much, or a table.
    #[default]
    Fitting,
    /// The transition table.
    Table,
    /// The graph, or a statechart's nested boxes.
    Graph,
    /// The graph with its noise folded away, or for many states a map of them.
    Overview,
    /// That graph as SVG, with whole names.
    OverviewAsSvg,
    /// The state of this name, and its neighbours.
    Around(String),
}

/// A drawing in characters.
#[derive(Clone, Debug, serde::Serialize)]
pub struct ShowReport {
    /// Its lines.
    pub text: String,
}

/// Draws a machine as it is written. Nothing is cropped to fit.
pub fn show(model: &Model, wanted: &Picture, fit: Fit, budget: &mut Budget) -> Result<ShowReport> {
    let model = model.as_written();
    let as_table = |states, transitions| match wanted {
        Picture::Fitting => !draw::graph_is_practical(states, transitions),
        _ => *wanted == Picture::Table,
    };
    let text = match (&**model.machine(), wanted) {
        (_, Picture::Overview) => overview_text(&Overview::of(model.automaton(budget)?)?, fit),
        (_, Picture::OverviewAsSvg) => {
            let diagram = Overview::of(model.automaton(budget)?)?.diagram(false);
            draw::slide(
                &diagram.ok_or_else(|| {
                    Error::Unsuitable(
                        "even folded, the graph is too large to draw; as text it is a map".into(),
                    )
                })?,
                &Default::default(),
            )
            .svg()
        }
        (Machine::Plain(machine), Picture::Fitting)
            if let Some(overview) = Overview::of(machine).ok().filter(Overview::folds_much) =>
        {
            overview_text(&overview, fit)
        }
        (Machine::Efsm(machine), Picture::Around(name)) => {
            let state = known_state(&machine.states, name, 0..0)?;
            diagram(machine)
                .neighbourhood(state.index(), fit)
                .to_string()
        }
        (_, Picture::Around(name)) => {
            let machine = model.automaton(budget)?;
            draw::neighbourhood(machine, known_state(machine.states(), name, 0..0)?, fit)
                .to_string()
        }
        (Machine::Chart(chart), Picture::Table) => chart_table(chart, fit),
        (Machine::Chart(chart), _) => picture(chart, false, fit).to_string(),
        (Machine::Efsm(machine), _) => {
            match as_table(machine.states.len(), machine.transitions.len()) {
                true => extended_table(machine, fit),
                false => extended_graph(machine, fit),
            }
        }
        (Machine::Plain(machine), _) => {
            match as_table(machine.states().len(), machine.transitions().len()) {
                true => draw::table(machine, fit.charset),
                false => draw::graph(&Diagram::of(machine), fit).to_string(),
            }
        }
    };
    Ok(ShowReport { text })
}

impl Report for ShowReport {
    const KEYS: &'static [&'static str] = &["text"];

    fn write(&self, out: &mut impl Write) -> Result<()> {
        Ok(writeln!(out, "{}", self.text.trim_end())?)
    }

    fn json(&self) -> Result<impl serde::Serialize> {
        Ok(self)
    }
}

fn overview_text(overview: &Overview, fit: Fit) -> String {
    let wrapped = |text: &str, indent| {
        textwrap::fill(
            &fit.charset.spell(text),
            textwrap::Options::new(fit.width).subsequent_indent(indent),
        )
    };
    let (picture, legend) = match overview.diagram(true) {
        Some(diagram) => (
            draw::graph(&diagram, fit).to_string(),
            overview.legend(&diagram),
        ),
        None => {
            let states = overview.states().map(|state| {
                wrapped(
                    &format!(
                        "{}  {}",
                        overview.heading(state),
                        overview.arrows_in_brief(state)
                    ),
                    "    ",
                )
            });
            (
                format!(
                    "{}\n{}",
                    overview.map().printed(fit.charset),
                    states.format("\n")
                ),
                overview.short_names(),
            )
        }
    };
    format!(
        "{}\n\n{}\n{}",
        picture.trim_end(),
        wrapped(&overview.summary(), ""),
        aligned(
            legend
                .iter()
                .map(|row| row.map(|text| fit.charset.spell(text)))
        )
    )
}

/// The states as a tree, then the transitions by their numbers.
fn chart_table(chart: &Chart, fit: Fit) -> String {
    let (tree, words) = (&chart.tree, Words(chart));
    let spell = |text: &str| fit.charset.spell(text).into_owned();
    let rows = state_tree(tree).collect_vec();
    let states = outline(&rows, fit.charset)
        .into_iter()
        .zip(&rows)
        .map(|(branches, row)| {
            let histories = tree.histories(row.state).iter();
            let mut more = words.state_actions(row.state);
            more.extend(
                histories.map(|&history| format!("{} {}", tree.shape(history), tree.name(history))),
            );
            [
                branches + &spell(tree.name(row.state)),
                tree.shape(row.state).to_string(),
                spell(&more.join(", ")),
            ]
        });
    let numbered = |id| {
        [
            format!("{id}"),
            spell(&words.transition(chart.transition(id), Detail::Actions)),
        ]
    };
    format!(
        "{}\n{}",
        aligned(states),
        aligned(chart.transition_ids().map(numbered))
    )
}

/// The numbered transitions, each followed by its alternatives, and then the ranges.
fn extended_table(machine: &Efsm, fit: Fit) -> String {
    let row = |mark: String, transition: &EfsmTransition| {
        [mark]
            .into_iter()
            .chain(cells(machine, transition))
            .collect_vec()
    };
    let written = machine
        .numbered_transitions()
        .map(|(id, transition)| (id, row(id.to_string(), transition)));
    let others =
        (machine.alternatives.iter()).map(|(id, transition)| (*id, row(" or".into(), transition)));
    let rows = written
        .chain(others)
        .sorted_by_key(|&(id, _)| id)
        .map(|(_, row)| row);
    let headings = [""].into_iter().chain(HEADINGS).map(String::from).collect();
    let spelled = |row: Vec<String>| {
        row.into_iter()
            .map(|cell| fit.charset.spell(&cell).into_owned())
    };
    let start = format!("initial state: {}", &machine.states[machine.initial]);
    let notes = [start]
        .into_iter()
        .chain(ranges(machine))
        .map(|note| vec![note]);
    let table = aligned([headings].into_iter().chain(rows).map(spelled));
    format!("{table}\n{}", aligned(notes.map(spelled)))
}

/// With whole labels where they fit; else with numbers on the edges, and the table below.
fn extended_graph(machine: &Efsm, fit: Fit) -> String {
    let whole = draw::graph(&diagram(machine), fit).to_string();
    if whole.lines().all(|line| draw::width(line) <= fit.width) {
        return whole;
    }
    let brief = draw::graph(&brief_diagram(machine), fit).to_string();
    format!("{}\n\n{}", brief.trim_end(), extended_table(machine, fit))
}
