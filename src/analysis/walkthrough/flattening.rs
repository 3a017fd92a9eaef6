//! Flattening in four stages, each a list whose rows explain themselves.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Body, Panel, Step, Walkthrough, position};
use crate::analysis::coverage::Covered;
use crate::analysis::{Model, Result};
use crate::draw::{Cells, Charset, Diagram, Marks, Role, printable, table_of};
use crate::engine::budget::Budget;
use crate::engine::chart::{self, Flat, Row, configuration_name};
use crate::engine::dataflow::{Coverage, Criterion, Goal, Order, Verdict};
use crate::engine::model::chart::{Chart, ChartTransitionId, Shape, Tree};
use crate::engine::model::efsm::EfsmTransitionId;
use crate::engine::model::{Machine, StateId};
use crate::format::chart::Words;
use crate::format::wording::{counted, listed};
use crate::format::{efsm, words::write_word};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Tree,
    Rehung,
    Configurations,
    Transitions,
}

/// Each stage, its title, and its rule.
const STAGES: [(Stage, &str, &str); 4] = [
    (
        Stage::Tree,
        "The state tree",
        "Each state hangs under the one that holds it.",
    ),
    (
        Stage::Rehung,
        "The rehung tree",
        "Each region but the first is hung under every leaf of the region before it.",
    ),
    (
        Stage::Configurations,
        "The configurations",
        "Each path from the root of the rehung tree to a leaf is a configuration.",
    ),
    (
        Stage::Transitions,
        "The flat machine",
        "Each way that a step of the chart can go is a transition of the flat machine.",
    ),
];

/// The stages that need no flat machine, up to some number of rows each.
struct Lists {
    tree: Vec<Row>,
    rehung: Vec<Row>,
    configurations: Vec<Vec<StateId>>,
    /// The text of those three.
    lines: [Vec<String>; 3],
}

impl Lists {
    fn of(chart: &Chart, most_rows: usize, charset: Charset) -> Self {
        let words = Words(chart);
        let tree = chart::state_tree(&chart.tree).take(most_rows).collect_vec();
        let rehung = chart::rehung_tree(&chart.tree)
            .take(most_rows)
            .collect_vec();
        let configurations = chart::all_configurations(&chart.tree)
            .take(most_rows)
            .collect_vec();
        let numbered = (1..)
            .zip(&configurations)
            .map(|(number, leaves)| format!("C{number}: {}", words.whole_configuration(leaves)));
        let lines = [
            words.tree(&tree, true, charset),
            words.tree(&rehung, false, charset),
            numbered.collect(),
        ];
        Self {
            tree,
            rehung,
            configurations,
            lines,
        }
    }
}

/// A statechart on its way to a flat machine.
pub struct Flattening {
    model: Arc<Model>,
    chart: Arc<Chart>,
    flat: Flat,
    diagram: Arc<Diagram>,
    /// `None` if some word makes the chart fail.
    reached: Option<Coverage>,
    lists: Lists,
    /// The flat state of each listed configuration, if it has one.
    flat_states: Vec<Option<StateId>>,
}

const MOST_ROWS: usize = 20_000;

impl Flattening {
    /// Flattens a statechart, and finds which configurations some word leads to.
    pub fn of(model: &Arc<Model>, budget: &mut Budget) -> Result<Self> {
        let (chart, flat) = (model.chart()?.chart(), model.flat(budget)?);
        let lists = Lists::of(chart, MOST_ROWS, Charset::Unicode);
        let states: FxHashMap<_, _> = flat
            .efsm
            .states
            .ids()
            .map(|state| (flat.configuration(state), state))
            .collect();
        let reached = Covered::of(model, Criterion::Configurations, Order::Breadth, budget).ok();
        Ok(Self {
            model: model.clone(),
            chart: Arc::new(chart.clone()),
            reached: reached.map(|covered| covered.coverage),
            flat_states: lists
                .configurations
                .iter()
                .map(|leaves| states.get(&leaves[..]).copied())
                .collect(),
            flat: flat.clone(),
            diagram: Arc::new(flat_diagram(flat)),
            lists,
        })
    }

    /// The stages before the flat machine, as lines to print above it.
    pub(in crate::analysis) fn outline(chart: &Chart) -> Vec<String> {
        const MOST_PRINTED: usize = 2000;
        let mut lines = Vec::new();
        for ((_, title, rule), mut rows) in STAGES
            .into_iter()
            .zip(Lists::of(chart, MOST_PRINTED + 1, Charset::Ascii).lines)
        {
            if let Some(last) = rows.get_mut(MOST_PRINTED) {
                *last = "and more".into();
            }
            lines.push(format!("{title}. {rule}"));
            lines.extend(rows.iter().map(|row| format!("  {}", printable(row))));
            lines.push(String::new());
        }
        lines
    }

    fn verdict(&self, row: usize) -> Verdict {
        match (self.flat_states[row], &self.reached) {
            (None, _) => Verdict::Infeasible,
            (Some(state), Some(reached)) => reached.verdict(Goal::Configuration(state)),
            (Some(_), None) => Verdict::Undecided,
        }
    }

    fn fired(&self, row: usize) -> Vec<ChartTransitionId> {
        self.flat.trails.fired(EfsmTransitionId::new(row)).collect()
    }

    fn line(&self, stage: Stage, row: usize) -> String {
        match stage {
            Stage::Tree | Stage::Rehung => self.lists.lines[stage as usize][row].clone(),
            Stage::Configurations => {
                let remark = match self.verdict(row) {
                    Verdict::Feasible => "",
                    Verdict::Infeasible => "  (unreachable)",
                    Verdict::Undecided => "  (undecided)",
                };
                format!(
                    "C{} {}{remark}",
                    row + 1,
                    configuration_name(&self.chart.tree, &self.lists.configurations[row])
                )
            }
            Stage::Transitions => {
                let (machine, transition) = (&self.flat.efsm, &self.flat.efsm.transitions[row]);
                format!(
                    "{} → {} : {}",
                    &machine.states[transition.source],
                    &machine.states[transition.target],
                    efsm::label(machine, transition)
                )
            }
        }
    }

    /// The states from the root down to a row of the rehung tree.
    fn path(&self, row: usize) -> Vec<StateId> {
        let mut depth = usize::MAX;
        let above = self.lists.rehung[..=row].iter().rev().filter(|row| {
            row.depth < depth && {
                depth = row.depth;
                true
            }
        });
        above.map(|row| row.state).sorted().collect()
    }

    fn why(&self, stage: Stage, row: usize) -> String {
        let (tree, words) = (&self.chart.tree, Words(&self.chart));
        match stage {
            Stage::Tree => describe(tree, self.lists.tree[row].state),
            Stage::Rehung => {
                let state = self.lists.rehung[row].state;
                match (tree.shape(state), chart::rehung_children(tree, state)) {
                    (_, []) => format!(
                        "This path is the configuration {}.",
                        words.whole_configuration(&self.path(row))
                    ),
                    (Shape::Or, _) => format!(
                        "{} is an OR state, so its children stay side by side.",
                        tree.name(state)
                    ),
                    (Shape::And, first) => format!(
                        "{} keeps only its first region, {}.",
                        tree.name(state),
                        tree.name(first[0])
                    ),
                    (_, next) => format!(
                        "The region {} is active too, so a copy hangs here.",
                        tree.name(next[0])
                    ),
                }
            }
            Stage::Configurations => {
                let (leaves, state) = (&self.lists.configurations[row], self.flat_states[row]);
                let way = state
                    .zip(self.reached.as_ref())
                    .and_then(|(state, reached)| {
                        Some(write_word(
                            &reached.witness(Goal::Configuration(state))?,
                            reached.alphabet.names(),
                        ))
                    });
                let way = match (way, self.verdict(row)) {
                    (Some(word), _) => format!("A shortest word to it: {word}."),
                    (None, Verdict::Infeasible) => "No word leads to it.".into(),
                    (None, _) => "Whether a word leads to it is not known.".into(),
                };
                format!("Active: {}. {way}", words.whole_configuration(leaves))
            }
            Stage::Transitions => {
                let (machine, transition) = (&self.flat.efsm, &self.flat.efsm.transitions[row]);
                let how = match &self.fired(row)[..] {
                    [] => "The chart drops the event here, which makes a silent loop".into(),
                    fired => format!(
                        "The chart fires {}",
                        listed(fired.iter().map(|&transition| words.numbered(transition)))
                    ),
                };
                format!("{}. {how}.", efsm::label(machine, transition))
            }
        }
    }

    /// What to light in the chart for a row.
    fn marks(&self, stage: Stage, row: usize) -> Marks {
        let (states, edges) = match stage {
            Stage::Tree => (vec![self.lists.tree[row].state], Vec::new()),
            Stage::Rehung => (self.path(row), Vec::new()),
            Stage::Configurations => (self.lists.configurations[row].clone(), Vec::new()),
            Stage::Transitions => (
                self.flat
                    .configuration(self.flat.efsm.transitions[row].source)
                    .to_vec(),
                self.fired(row),
            ),
        };
        let nodes = states
            .into_iter()
            .rev()
            .flat_map(|state| self.chart.tree.lineage(state));
        Marks::lit(
            nodes.map(StateId::index).unique().collect(),
            edges.into_iter().map(ChartTransitionId::index).collect(),
        )
    }
}

impl Walkthrough for Flattening {
    fn title(&self) -> String {
        "Flatten".to_owned()
    }

    fn step_count(&self) -> usize {
        STAGES.len()
    }

    fn step(&self, index: usize, picked: Option<usize>) -> Step<'_> {
        let (stage, title, rule) = STAGES[index];
        let (count, heading) = match self.lists.lines.get(index).map(Vec::len) {
            Some(MOST_ROWS) => (MOST_ROWS, format!("the first {MOST_ROWS} rows")),
            Some(count) if stage == Stage::Configurations => {
                (count, counted(count, "configuration"))
            }
            Some(count) => (count, counted(count, "node")),
            None => (
                self.flat.efsm.transitions.len(),
                counted(self.flat.efsm.transitions.len(), "transition"),
            ),
        };
        let chosen = picked.unwrap_or(1);
        let list = table_of((count, 0), move |row, _| {
            row.map_or_else(|| heading.clone(), |row| self.line(stage, row))
        });
        let list = list.with_roles(move |(row, _)| match row {
            _ if row == chosen => Role::Selected,
            1.. if stage == Stage::Transitions && self.fired(row - 1).is_empty() => Role::Dim,
            _ => Role::Text,
        });
        let row = Some(chosen - 1).filter(|&row| row < count);
        let marks = row.map(|row| self.marks(stage, row)).unwrap_or_default();
        let graph = row.filter(|_| stage == Stage::Transitions).map(|row| {
            let lit = Marks::lit(
                vec![self.flat.efsm.transitions[row].source.index()],
                vec![row],
            );
            Panel::new("Flat graph", Body::Diagram(&self.diagram, lit))
        });
        Step {
            name: position("step", index, STAGES.len()),
            tally: None,
            panels: [
                Panel::table(title, list, Some((chosen, 0))),
                Panel::new("Chart", Body::Chart(&self.chart, marks)),
            ]
            .into_iter()
            .chain(graph)
            .collect(),
            rule: rule.to_owned(),
            why: row.map(|row| self.why(stage, row)).unwrap_or_default(),
            explains_rows: true,
        }
    }

    fn drives_at_the_end(&self) -> bool {
        true
    }

    fn before_and_after(&self) -> Option<[(&'static str, Arc<Model>); 2]> {
        Some([
            ("chart", self.model.clone()),
            (
                "flat",
                Arc::new(Model::verbatim(Machine::Efsm(self.flat.efsm.clone()))),
            ),
        ])
    }
}

fn describe(tree: &Tree, state: StateId) -> String {
    let (name, children) = (
        tree.name(state),
        listed(tree.names().spell(tree.children(state))),
    );
    match tree.shape(state) {
        Shape::Or => format!("{name} is an OR state: of {children}, one is active at a time."),
        Shape::And => {
            format!("{name} is an AND state: its regions {children} are active together.")
        }
        shape => format!("{name} is a {shape} state, and holds no others."),
    }
}

/// The flat machine with its events on the arrows, and without the loops of dropped events.
pub(super) fn flat_diagram(flat: &Flat) -> Diagram {
    let mut diagram = efsm::diagram(&flat.efsm);
    for (edge, (id, transition)) in diagram
        .edges
        .iter_mut()
        .zip(flat.efsm.numbered_transitions())
    {
        edge.label = flat.efsm.vocabulary.events[transition.event].to_owned();
        if flat.trails.fired(id).next().is_none() {
            edge.source = usize::MAX;
        }
    }
    diagram
}
