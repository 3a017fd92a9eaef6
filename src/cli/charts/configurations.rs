//! `configurations`: all of them, and the reachable ones.

use anyhow::ensure;
use rustc_hash::FxHashMap;
use serde_json::json;

use crate::cli::flat::{reached, with_trails};
use crate::cli::input::Input;
use crate::cli::limits::Limits;
use crate::cli::output::note;
use crate::cli::{Output, Result, Status};
use crate::engine::budget::Budget;
use crate::engine::dataflow::{Goal, Verdict};
use crate::engine::model::StateId;
use crate::engine::statechart::{all_configurations, configuration_name, count_configurations};

/// More than these are not listed whole.
const MOST_LISTED: u128 = 5_000_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// List only those that some word leads to
    #[arg(long)]
    reachable: bool,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    input: Input,
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let plan = super::plan(&self.input)?;
        let tree = &plan.chart().tree;
        ensure!(
            self.reachable || count_configurations(tree).is_some_and(|count| count <= MOST_LISTED),
            "the chart has more configurations than the limit of {MOST_LISTED}; try `--reachable`"
        );
        let (flat, coverage) = self.limits.search(Budget::DEFAULT_WORK, |budget| {
            let flat = with_trails(&plan, budget)?;
            reached(&plan, &flat, budget).map(|coverage| (flat, coverage))
        })?;
        let judged = |state| {
            (
                flat.configuration(state),
                coverage.verdict(Goal::Configuration(state)),
            )
        };
        let verdicts: FxHashMap<_, _> = flat.efsm.states.ids().map(judged).collect();
        let verdict =
            |leaves: &[StateId]| verdicts.get(leaves).copied().unwrap_or(Verdict::Infeasible);
        let mut listed: Vec<Vec<StateId>> = match self.reachable {
            true => verdicts.keys().map(|leaves| leaves.to_vec()).collect(),
            false => all_configurations(tree).collect(),
        };
        listed.retain(|leaves| !self.reachable || verdict(leaves) == Verdict::Feasible);
        listed.sort_unstable();
        if let Some(why) = coverage.gave_up {
            note(format_args!(
                "the search {why}, so some configurations are undecided"
            ));
        }
        if output.wants_json() {
            let spelled = |wanted: Option<Verdict>| -> Vec<_> {
                let chosen = listed
                    .iter()
                    .filter(|leaves| wanted.is_none_or(|own| own == verdict(leaves)));
                chosen.map(|leaves| tree.names().spell(leaves)).collect()
            };
            output.json(&json!({
                "configurations": spelled(None),
                "reachable": spelled(Some(Verdict::Feasible)),
                "undecided": spelled(Some(Verdict::Undecided)),
            }))?;
        } else {
            for leaves in &listed {
                let remark = match verdict(leaves) {
                    Verdict::Feasible => "",
                    Verdict::Infeasible => "  (unreachable)",
                    Verdict::Undecided => "  (undecided)",
                };
                output.line(configuration_name(tree, leaves) + remark)?;
            }
        }
        Ok(coverage.gave_up.map_or(Status::Yes, |_| Status::GaveUp))
    }
}
