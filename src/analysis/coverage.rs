//! What a run can meet of a model's own parts: its states, transitions and definition-use pairs.

use std::borrow::Cow;
use std::io::Write;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde_json::json;

use super::error::require;
use super::expansion::{chart_stopped, stopped};
use super::report::Lines;
use super::{Model, Report, Result, Status};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::chart::{all_configurations, configuration_name, count_configurations};
use crate::engine::dataflow::{
    Coverage, Criterion, Goal, Order, Pair, Site, Trails, Verdict, cover,
};
use crate::engine::model::chart::{Chart, Tree};
use crate::engine::model::efsm::Efsm;
use crate::engine::model::{StateId, Word};
use crate::format::chart::Words;
use crate::format::words::write_word;

/// The goals of one criterion in a statechart or an extended machine, each with its verdict.
pub(super) struct Covered<'a> {
    pub coverage: Coverage,
    /// All that the criterion asks for, also what no path through the diagram meets.
    pub wanted: Vec<Goal>,
    pub machine: &'a Efsm,
    pub trails: Cow<'a, Trails>,
    chart: Option<&'a Chart>,
}

impl<'a> Covered<'a> {
    pub fn of(
        model: &'a Model,
        criterion: Criterion,
        order: Order,
        budget: &mut Budget,
    ) -> Result<Self> {
        require!(
            model.machine().as_plain().is_none(),
            "this needs a statechart, or a machine with variables"
        );
        let plan = model.plan();
        let flat = plan.map(|_| model.flat(budget)).transpose()?;
        let machine = model.extended(budget)?;
        let trails = flat.map_or_else(
            || Cow::Owned(Trails::of(machine)),
            |flat| Cow::Borrowed(&flat.trails),
        );
        let coverage = budget.search(|budget| cover(machine, &trails, criterion, order, budget));
        let coverage = coverage.map_err(|why| match plan.zip(flat) {
            Some((plan, flat)) => chart_stopped(plan, flat, why),
            None => stopped(machine, why),
        })?;
        let (chart, mut wanted) = (plan.map(|plan| plan.chart()), coverage.candidates.clone());
        match (criterion, chart) {
            (Criterion::States, Some(chart)) => {
                wanted.extend(chart.tree.proper_states().map(Goal::State))
            }
            (Criterion::Transitions, Some(chart)) => {
                wanted.extend(chart.transition_ids().map(Goal::Transition))
            }
            (Criterion::AllDefs, _) => {
                wanted.extend(trails.definitions().into_iter().map(Goal::Definition))
            }
            _ => {}
        }
        wanted.sort_unstable();
        wanted.dedup();
        Ok(Self {
            coverage,
            wanted,
            machine,
            trails,
            chart,
        })
    }

    pub fn goals(&self, verdict: Verdict) -> impl Iterator<Item = Goal> {
        self.wanted
            .iter()
            .copied()
            .filter(move |&goal| self.coverage.verdict(goal) == verdict)
    }

    pub fn names(&self, verdict: Verdict) -> Vec<String> {
        let transition = |transition| {
            self.chart
                .map(|chart| Words(chart).numbered(transition))
                .unwrap_or_default()
        };
        let states = self.chart.map(|chart| chart.tree.names());
        self.goals(verdict)
            .map(|goal| goal.name(self.machine, states, transition))
            .collect()
    }

    pub fn tests(&self) -> Vec<Word> {
        self.coverage.tests(self.machine, &self.trails)
    }
}

fn undecided_note(gave_up: Option<GaveUp>, what: &str) -> Vec<String> {
    Vec::from_iter(gave_up.map(|why| format!("the search {why}, so some {what} are undecided")))
}

/// The definition-use pairs of a machine, each with a word that covers it.
pub struct PairsReport<'a>(pub(super) Covered<'a>);

/// Finds the definition-use pairs of a statechart or an extended machine.
pub fn pairs<'a>(model: &'a Model, budget: &mut Budget) -> Result<PairsReport<'a>> {
    Covered::of(model, Criterion::AllUses, Order::Breadth, budget).map(PairsReport)
}

impl PairsReport<'_> {
    /// Each pair's variable, its two sites and its kind of use; its verdict; and a shortest word.
    pub(super) fn rows(&self) -> impl Iterator<Item = ([String; 4], Verdict, Option<Word>)> {
        let Covered {
            coverage,
            machine,
            chart,
            ..
        } = &self.0;
        let site = move |site: Site| site.name(chart.map(|chart| chart.tree.names()));
        coverage.candidates.iter().filter_map(move |&goal| {
            let Goal::Pair(Pair {
                definition,
                site: used,
                usage,
            }) = goal
            else {
                return None;
            };
            let variable = machine.vocabulary.variable_names[definition.variable].to_owned();
            let names = [
                variable,
                site(definition.site),
                site(used),
                usage.name().to_owned(),
            ];
            Some((names, coverage.verdict(goal), coverage.witness(goal)))
        })
    }
}

impl Report for PairsReport<'_> {
    const KEYS: &'static [&'static str] = &["pairs"];

    fn status(&self) -> Status {
        Status::done_unless(self.0.coverage.gave_up.is_some())
    }

    fn notes(&self) -> Vec<String> {
        undecided_note(self.0.coverage.gave_up, "pairs")
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        let rows = self
            .rows()
            .map(|([variable, defined, used, usage], verdict, word)| {
                let word = match word {
                    Some(word) => write_word(&word, self.0.coverage.alphabet.names()),
                    None if verdict == Verdict::Undecided => "(undecided)".into(),
                    None => "(infeasible)".into(),
                };
                [variable, defined, used, usage, word]
            });
        Ok(out.headed_table(
            ["variable", "defined", "used", "as", "a shortest word"],
            rows,
        )?)
    }

    fn json(&self) -> Result<impl serde::Serialize> {
        let pairs = self
            .rows()
            .map(|([variable, defined, used, usage], verdict, word)| {
                json!({
                    "variable": variable,
                    "definition": defined,
                    "use": used,
                    "usage": usage,
                    "feasible": (verdict != Verdict::Undecided).then_some(word.is_some()),
                    "word": word.map(|word| self.0.coverage.alphabet.names().spell(&word)),
                })
            });
        Ok(json!({ "status": self.status().keyword(), "pairs": pairs.collect_vec() }))
    }
}

/// A statechart's configurations.
pub struct ConfigurationsReport<'a> {
    /// The basic states of each, and whether some word leads to it.
    pub configurations: Vec<(Vec<StateId>, Verdict)>,
    tree: &'a Tree,
    gave_up: Option<GaveUp>,
}

/// Lists a statechart's configurations: all, or only those that some word leads to.
pub fn configurations<'a>(
    model: &'a Model,
    only_reachable: bool,
    budget: &mut Budget,
) -> Result<ConfigurationsReport<'a>> {
    const MOST_LISTED: u128 = 5_000_000;
    let tree = &model.chart()?.chart().tree;
    require!(
        only_reachable || count_configurations(tree).is_some_and(|count| count <= MOST_LISTED),
        "the chart has more configurations than the limit of {MOST_LISTED}; try `--reachable`"
    );
    let model = model.as_written();
    let coverage = Covered::of(model, Criterion::Configurations, Order::Breadth, budget)?.coverage;
    let flat = model.flat(budget)?;
    let judged = |state| {
        (
            flat.configuration(state),
            coverage.verdict(Goal::Configuration(state)),
        )
    };
    let verdicts: FxHashMap<_, _> = flat.efsm.states.ids().map(judged).collect();
    let mut configurations = match only_reachable {
        true => {
            let reached = verdicts
                .iter()
                .filter(|&(_, &verdict)| verdict == Verdict::Feasible);
            reached
                .map(|(leaves, &verdict)| (leaves.to_vec(), verdict))
                .collect_vec()
        }
        false => {
            let verdict =
                |leaves: &[StateId]| verdicts.get(leaves).copied().unwrap_or(Verdict::Infeasible);
            all_configurations(tree)
                .map(|leaves| {
                    let verdict = verdict(&leaves);
                    (leaves, verdict)
                })
                .collect()
        }
    };
    configurations.sort_unstable_by(|(one, _), (other, _)| one.cmp(other));
    Ok(ConfigurationsReport {
        configurations,
        tree,
        gave_up: coverage.gave_up,
    })
}

impl Report for ConfigurationsReport<'_> {
    const KEYS: &'static [&'static str] = &["configurations", "reachable", "undecided"];

    fn status(&self) -> Status {
        Status::done_unless(self.gave_up.is_some())
    }

    fn notes(&self) -> Vec<String> {
        undecided_note(self.gave_up, "configurations")
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        for (leaves, verdict) in &self.configurations {
            let remark = match verdict {
                Verdict::Feasible => "",
                Verdict::Infeasible => "  (unreachable)",
                Verdict::Undecided => "  (undecided)",
            };
            out.line(configuration_name(self.tree, leaves) + remark)?;
        }
        Ok(())
    }

    fn json(&self) -> Result<impl serde::Serialize> {
        let spelled = |wanted: Option<Verdict>| {
            let chosen = self
                .configurations
                .iter()
                .filter(|(_, verdict)| wanted.is_none_or(|wanted| wanted == *verdict));
            chosen
                .map(|(leaves, _)| self.tree.names().spell(leaves))
                .collect_vec()
        };
        Ok(json!({
            "status": self.status().keyword(),
            "configurations": spelled(None),
            "reachable": spelled(Some(Verdict::Feasible)),
            "undecided": spelled(Some(Verdict::Undecided)),
        }))
    }
}
