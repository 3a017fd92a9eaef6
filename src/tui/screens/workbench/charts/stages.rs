//! The stages of flattening, each a list whose rows explain themselves.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::draw::{Charset, Marks};
use crate::engine::budget::Budget;
use crate::engine::dataflow::{Coverage, Criterion, Goal, Order, Verdict, cover};
use crate::engine::model::StateId;
use crate::engine::model::chart::{ArrowId, Chart, Shape, Tree};
use crate::engine::model::efsm::RuleId;
use crate::engine::statechart::{self as charts, Flat, Plan, Row, configuration_name};
use crate::format::chart::Words;
use crate::format::chart::flat::checked;
use crate::format::{efsm, words::write_word};
use crate::tui::canvas::{Line, span};
use crate::tui::theme::Role;
use crate::tutor::wording::{counted, listed};

/// The trees and the configurations are listed only this far.
const MOST_ROWS: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Tree,
    Rehung,
    Configurations,
    Transitions,
}

pub(super) const STAGES: [Stage; 4] = [
    Stage::Tree,
    Stage::Rehung,
    Stage::Configurations,
    Stage::Transitions,
];

struct Outline {
    rows: Vec<Row>,
    lines: Vec<String>,
}

pub(super) struct Stages {
    plan: Plan,
    pub flat: Flat,
    /// `None` if some word makes the chart fail.
    reached: Option<Coverage>,
    tree: Outline,
    rehung: Outline,
    /// Each with its flat state, if it has one.
    configurations: Vec<(Vec<StateId>, Option<StateId>)>,
}

impl Stage {
    pub fn rule(self) -> &'static str {
        match self {
            Stage::Tree => "Each state hangs under the one that holds it.",
            Stage::Rehung => {
                "Each region but the first is hung under every leaf of the region before it."
            }
            Stage::Configurations => {
                "Each path from the root of the rehung tree to a leaf is a configuration."
            }
            Stage::Transitions => {
                "Each way that a step of the chart can go is a transition of the flat machine."
            }
        }
    }
}

impl Stages {
    pub fn of(chart: Chart, budget: &mut Budget) -> anyhow::Result<Self> {
        let plan = Plan::new(chart);
        let (tree, words) = (&plan.chart().tree, Words(plan.chart()));
        let flat = charts::flatten_with_trails(&plan, budget);
        let flat = checked(&plan, flat, budget, drop)?;
        let outline = |rows: Vec<Row>, with_shapes| Outline {
            lines: words.tree(&rows, with_shapes, Charset::Unicode),
            rows,
        };
        let states: FxHashMap<_, _> = flat
            .efsm
            .states
            .ids()
            .map(|state| (flat.configuration(state), state))
            .collect();
        let configurations = charts::all_configurations(tree).take(MOST_ROWS);
        Ok(Self {
            reached: cover(
                &flat.efsm,
                &flat.trails,
                Criterion::Configurations,
                Order::Breadth,
                budget,
            )
            .ok(),
            tree: outline(charts::state_tree(tree).take(MOST_ROWS).collect(), true),
            rehung: outline(charts::rehung_tree(tree).take(MOST_ROWS).collect(), false),
            configurations: configurations
                .map(|leaves| (leaves.clone(), states.get(&leaves[..]).copied()))
                .collect(),
            flat,
            plan,
        })
    }

    pub fn chart(&self) -> &Chart {
        self.plan.chart()
    }

    pub fn title(&self, stage: Stage) -> String {
        let title = match stage {
            Stage::Tree => "The state tree".into(),
            Stage::Rehung => "The rehung tree".into(),
            Stage::Configurations => "The configurations".into(),
            Stage::Transitions => {
                return format!(
                    "The flat machine: {}",
                    counted(self.len(stage), "transition")
                );
            }
        };
        if self.len(stage) < MOST_ROWS {
            title
        } else {
            format!("{title}: the first {MOST_ROWS} rows")
        }
    }

    pub fn len(&self, stage: Stage) -> usize {
        match stage {
            Stage::Tree => self.tree.rows.len(),
            Stage::Rehung => self.rehung.rows.len(),
            Stage::Configurations => self.configurations.len(),
            Stage::Transitions => self.flat.efsm.rules.len(),
        }
    }

    fn verdict(&self, state: Option<StateId>) -> Verdict {
        match (state, &self.reached) {
            (None, _) => Verdict::Infeasible,
            (Some(state), Some(reached)) => reached.verdict(Goal::Configuration(state)),
            (Some(_), None) => Verdict::Undecided,
        }
    }

    fn fired(&self, row: usize) -> Vec<ArrowId> {
        self.flat.trails.fired(RuleId::new(row)).collect()
    }

    pub fn line(&self, stage: Stage, row: usize) -> Line {
        match stage {
            Stage::Tree => vec![span(&self.tree.lines[row], Role::Text)],
            Stage::Rehung => vec![span(&self.rehung.lines[row], Role::Text)],
            Stage::Configurations => {
                let (leaves, state) = &self.configurations[row];
                let remark = match self.verdict(*state) {
                    Verdict::Feasible => "",
                    Verdict::Infeasible => "  unreachable",
                    Verdict::Undecided => "  undecided",
                };
                let text = format!(
                    "C{} {}",
                    row + 1,
                    configuration_name(&self.chart().tree, leaves)
                );
                vec![span(text, Role::Text), span(remark, Role::Bad)]
            }
            Stage::Transitions => {
                let (machine, rule) = (&self.flat.efsm, &self.flat.efsm.rules[row]);
                let (source, target) = (&machine.states[rule.source], &machine.states[rule.target]);
                let role = if self.fired(row).is_empty() {
                    Role::Dim
                } else {
                    Role::Text
                };
                vec![span(
                    format!("{source} → {target} : {}", efsm::label(machine, rule)),
                    role,
                )]
            }
        }
    }

    /// The states from the root down to a row of the rehung tree.
    fn path(&self, row: usize) -> Vec<StateId> {
        let mut depth = usize::MAX;
        let above = self.rehung.rows[..=row].iter().rev().filter(|own| {
            own.depth < depth && {
                depth = own.depth;
                true
            }
        });
        above.map(|own| own.state).sorted().collect()
    }

    pub fn why(&self, stage: Stage, row: usize) -> String {
        let (tree, words) = (&self.chart().tree, Words(self.chart()));
        match stage {
            Stage::Tree => describe(tree, self.tree.rows[row].state),
            Stage::Rehung => {
                let state = self.rehung.rows[row].state;
                match (tree.shape(state), charts::rehung_children(tree, state)) {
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
                let (leaves, state) = &self.configurations[row];
                let way = state
                    .zip(self.reached.as_ref())
                    .and_then(|(state, reached)| {
                        Some(write_word(
                            &reached.witness(Goal::Configuration(state))?,
                            reached.alphabet.names(),
                        ))
                    });
                let way = match (way, self.verdict(*state)) {
                    (Some(word), _) => format!("A shortest word to it: {word}."),
                    (None, Verdict::Infeasible) => "No word leads to it.".into(),
                    (None, _) => "Whether a word leads to it is not known.".into(),
                };
                format!("Active: {}. {way}", words.whole_configuration(leaves))
            }
            Stage::Transitions => {
                let (machine, rule) = (&self.flat.efsm, &self.flat.efsm.rules[row]);
                let how = match &self.fired(row)[..] {
                    [] => "The chart drops the event here, which makes a silent loop".into(),
                    fired => format!(
                        "The chart fires {}",
                        listed(fired.iter().map(|&arrow| words.arrow(arrow)))
                    ),
                };
                format!("{}. {how}.", efsm::label(machine, rule))
            }
        }
    }

    /// What to light in the chart for a row.
    pub fn marks(&self, stage: Stage, row: usize) -> Marks {
        let (states, edges) = match stage {
            Stage::Tree => (vec![self.tree.rows[row].state], Vec::new()),
            Stage::Rehung => (self.path(row), Vec::new()),
            Stage::Configurations => (self.configurations[row].0.clone(), Vec::new()),
            Stage::Transitions => (
                self.flat
                    .configuration(self.flat.efsm.rules[row].source)
                    .to_vec(),
                self.fired(row),
            ),
        };
        let nodes = states
            .into_iter()
            .rev()
            .flat_map(|state| self.chart().tree.lineage(state));
        Marks {
            nodes: nodes.map(StateId::index).unique().collect(),
            edges: edges.into_iter().map(ArrowId::index).collect(),
        }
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
