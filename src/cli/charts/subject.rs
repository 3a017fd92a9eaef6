//! A statechart or an extended machine as the subject of coverage, with goals in its own names.

use anyhow::bail;

use crate::cli::Result;
use crate::cli::flat::with_trails;
use crate::engine::budget::Budget;
use crate::engine::dataflow::{Coverage, Criterion, Definition, Goal, Order, Site, Trails, cover};
use crate::engine::model::Machine;
use crate::engine::model::efsm::Efsm;
use crate::engine::statechart::{Flat, Plan};
use crate::format::chart::Words;
use crate::format::chart::flat::stopped;

pub(super) enum Subject {
    Extended(Box<(Efsm, Trails)>),
    Chart(Box<(Plan, Flat)>),
}

impl Subject {
    pub fn of(machine: Machine, budget: &mut Budget) -> Result<Self> {
        Ok(match machine {
            Machine::Plain(_) => bail!("this needs a statechart, or a machine with variables"),
            Machine::Efsm(machine) => {
                let trails = Trails::of(&machine);
                Self::Extended(Box::new((machine, trails)))
            }
            Machine::Chart(chart) => {
                let plan = Plan::new(*chart);
                let flat = with_trails(&plan, budget)?;
                Self::Chart(Box::new((plan, flat)))
            }
        })
    }

    pub fn flat(&self) -> (&Efsm, &Trails) {
        match self {
            Self::Extended(own) => (&own.0, &own.1),
            Self::Chart(own) => (&own.1.efsm, &own.1.trails),
        }
    }

    fn words(&self) -> Option<Words<'_>> {
        match self {
            Self::Extended(_) => None,
            Self::Chart(own) => Some(Words(own.0.chart())),
        }
    }

    pub fn cover(
        &self,
        criterion: Criterion,
        order: Order,
        budget: &mut Budget,
    ) -> Result<Coverage> {
        let (machine, trails) = self.flat();
        cover(machine, trails, criterion, order, budget).map_err(|why| match self {
            Self::Extended(_) => crate::cli::unfolding::failure(machine, why),
            Self::Chart(own) => stopped(&own.0, &own.1, why),
        })
    }

    /// All that a criterion asks for, also what no path through the diagram meets.
    pub fn goals(&self, criterion: Criterion, coverage: &Coverage) -> Vec<Goal> {
        let mut goals = coverage.candidates.clone();
        match (criterion, self.words()) {
            (Criterion::States, Some(Words(chart))) => {
                goals.extend(chart.tree.proper_states().map(Goal::State))
            }
            (Criterion::Transitions, Some(Words(chart))) => {
                goals.extend(chart.arrow_ids().map(Goal::Transition))
            }
            (Criterion::AllDefs, _) => goals.extend(
                self.flat()
                    .1
                    .definitions()
                    .into_iter()
                    .map(Goal::Definition),
            ),
            _ => {}
        }
        goals.sort_unstable();
        goals.dedup();
        goals
    }

    pub fn site(&self, site: Site) -> String {
        site.name(self.words().map(|words| words.0.tree.names()))
    }

    pub fn variable(&self, definition: Definition) -> &str {
        &self.flat().0.vocabulary.variable_names[definition.variable]
    }

    pub fn goal(&self, goal: Goal) -> String {
        let (words, machine) = (self.words(), self.flat().0);
        let arrow = |arrow| words.map(|words| words.arrow(arrow)).unwrap_or_default();
        goal.name(machine, words.map(|words| words.0.tree.names()), arrow)
    }
}
