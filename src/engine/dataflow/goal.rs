//! What a suite sets out to cover.

use super::Definition;
use super::{Mark, Site, Usage};
use crate::engine::model::chart::ChartTransitionId;
use crate::engine::model::efsm::Efsm;
use crate::engine::model::{Names, StateId};

/// What a suite is asked to cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Criterion {
    /// Enter every state of a chart.
    States,
    /// Reach every state of the flat machine.
    Configurations,
    /// Fire every transition of a chart.
    Transitions,
    /// Take every definition to some use.
    AllDefs,
    /// Take every definition to each of its uses.
    AllUses,
}

/// A definition and a use, with no other definition of the variable between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pair {
    /// Where the variable gets its value.
    pub definition: Definition,
    /// Where the value is read.
    pub site: Site,
    /// What it is read for.
    pub usage: Usage,
}

/// One thing that a criterion asks a test to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Goal {
    /// Enter this state of the chart.
    State(StateId),
    /// Enter this state of the flat machine.
    Configuration(StateId),
    /// Take this transition of the chart.
    Transition(ChartTransitionId),
    /// Reach some use from this definition.
    Definition(Definition),
    /// Reach this use from this definition.
    Pair(Pair),
}

impl Goal {
    /// The goal in a model's own names. `states` and `transition` name the parts of a chart.
    pub fn name(
        self,
        machine: &Efsm,
        states: Option<&Names<StateId>>,
        transition: impl Fn(ChartTransitionId) -> String,
    ) -> String {
        let defined = |definition: Definition| {
            format!(
                "{} as set at {}",
                &machine.vocabulary.variable_names[definition.variable],
                definition.site.name(states)
            )
        };
        match self {
            Goal::State(state) => states.unwrap_or(&machine.states)[state].to_owned(),
            Goal::Configuration(state) => machine.states[state].to_owned(),
            Goal::Transition(fired) => transition(fired),
            Goal::Definition(definition) => defined(definition),
            Goal::Pair(pair) => format!(
                "the {} at {} of {}",
                pair.usage.name(),
                pair.site.name(states),
                defined(pair.definition)
            ),
        }
    }
}

impl Criterion {
    pub(super) fn follows_data(self) -> bool {
        matches!(self, Criterion::AllDefs | Criterion::AllUses)
    }

    /// Tells `met` the goals of a step that leaves `trail` and ends in the flat state `target`.
    /// `live` are the last definitions of the variables that are followed.
    pub(super) fn follow(
        self,
        (trail, target): (&[Mark], StateId),
        live: &mut [Definition],
        met: &mut impl FnMut(Goal),
    ) {
        if self == Criterion::Configurations {
            return met(Goal::Configuration(target));
        }
        let place = |live: &[Definition], variable| {
            live.binary_search_by_key(&variable, |definition| definition.variable)
        };
        for &mark in trail {
            match (self, mark) {
                (Criterion::States, Mark::Enter(state)) => met(Goal::State(state)),
                (Criterion::Transitions, Mark::Fire(transition)) => {
                    met(Goal::Transition(transition))
                }
                (_, Mark::Define(variable, site)) if let Ok(at) = place(live, variable) => {
                    live[at].site = site
                }
                (_, Mark::Use(variable, site, usage)) if let Ok(at) = place(live, variable) => {
                    let definition = live[at];
                    met(match self {
                        Criterion::AllDefs => Goal::Definition(definition),
                        _ => Goal::Pair(Pair {
                            definition,
                            site,
                            usage,
                        }),
                    });
                }
                _ => {}
            }
        }
    }
}
