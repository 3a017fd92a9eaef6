//! What a transition does, as far as coverage goes.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::engine::model::chart::ChartTransitionId;
use crate::engine::model::efsm::{Efsm, EfsmTransitionId, VariableId};
use crate::engine::model::{Names, StateId};

/// Where in a model a variable is given a value or read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Site {
    /// The initial value.
    Start,
    /// A transition of an extended machine.
    Efsm(EfsmTransitionId),
    /// A transition of a chart.
    Chart(ChartTransitionId),
    /// The entry actions of a state.
    Entry(StateId),
    /// The exit actions of a state.
    Exit(StateId),
    /// The actions on the way to a state's default child.
    Default(StateId),
}

impl Site {
    /// `start`, `t3` or `entry:paid`. `states` are a chart's.
    pub fn name(self, states: Option<&Names<StateId>>) -> String {
        let of = |word, state| format!("{word}:{}", states.map_or("", |names| &names[state]));
        match self {
            Site::Start => "start".into(),
            Site::Efsm(transition) => transition.to_string(),
            Site::Chart(transition) => transition.to_string(),
            Site::Entry(state) => of("entry", state),
            Site::Exit(state) => of("exit", state),
            Site::Default(state) => of("initial", state),
        }
    }
}

/// What a variable is read for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Usage {
    /// In the guard of a transition that fires, or in an `if`: a p-use.
    Condition,
    /// In an assignment or an output: a c-use.
    Computation,
}

impl Usage {
    /// The name that reports give it.
    pub fn name(self) -> &'static str {
        match self {
            Usage::Condition => "p-use",
            Usage::Computation => "c-use",
        }
    }
}

/// One access to a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Mark {
    /// It is given a value.
    Define(VariableId, Site),
    /// It is read.
    Use(VariableId, Site, Usage),
    /// A chart's transition fires.
    Fire(ChartTransitionId),
    /// A chart's state is entered.
    Enter(StateId),
}

/// The marks that the start and each transition of an extended machine leave, in order.
#[derive(Clone, Debug, Default)]
pub struct Trails {
    /// The marks left before the first input.
    pub start: Vec<Mark>,
    /// For each transition, its place in `distinct`: those of a flat chart repeat a few trails.
    pub of_transition: Vec<u32>,
    distinct: Vec<Vec<Mark>>,
    places: FxHashMap<Vec<Mark>, u32>,
}

impl Trails {
    /// The marks of each transition, in the order of its guard and actions.
    pub fn of(machine: &Efsm) -> Self {
        let mut trails = Self::default();
        for (id, transition) in machine.numbered_transitions() {
            let site = Site::Efsm(id);
            let guarded = transition.guard.iter().flat_map(|guard| guard.variables());
            let mut trail: Vec<_> = guarded
                .map(|v| Mark::Use(v, site, Usage::Condition))
                .collect();
            for action in &transition.actions {
                let read = action
                    .expressions()
                    .iter()
                    .flat_map(|expr| expr.variables());
                trail.extend(read.map(|variable| Mark::Use(variable, site, Usage::Computation)));
                trail.extend(
                    action
                        .assigned()
                        .map(|variable| Mark::Define(variable, site)),
                );
            }
            trails.push(&trail);
        }
        trails
    }

    /// Adds the trail of the next transition.
    pub fn push(&mut self, trail: &[Mark]) {
        let place = self.places.get(trail).copied().unwrap_or_else(|| {
            let place = self.distinct.len() as u32;
            self.distinct.push(trail.to_vec());
            self.places.insert(trail.to_vec(), place);
            place
        });
        self.of_transition.push(place);
    }

    /// In order, every place that gives a variable a value, the start apart.
    pub fn definitions(&self) -> Vec<Definition> {
        let definitions = self.marks().filter_map(|mark| match mark {
            Mark::Define(variable, site) => Some(Definition { variable, site }),
            _ => None,
        });
        definitions.sorted_unstable().dedup().collect()
    }

    /// The variables that are read anywhere, in order.
    pub(super) fn variables(&self) -> Vec<VariableId> {
        let read = self.marks().filter_map(|mark| match mark {
            Mark::Use(variable, ..) => Some(variable),
            _ => None,
        });
        read.sorted_unstable().dedup().collect()
    }

    fn marks(&self) -> impl Iterator<Item = Mark> {
        (self.start.iter().chain(self.distinct.iter().flatten())).copied()
    }

    /// The transitions of a chart that fire in one of its flat machine.
    pub fn fired(&self, transition: EfsmTransitionId) -> impl Iterator<Item = ChartTransitionId> {
        self.trail(transition)
            .iter()
            .filter_map(|&mark| match mark {
                Mark::Fire(transition) => Some(transition),
                _ => None,
            })
    }

    /// The marks that one transition leaves.
    pub fn trail(&self, transition: EfsmTransitionId) -> &[Mark] {
        &self.distinct[self.of_transition[transition.index()] as usize]
    }
}

/// A place where a variable is given a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Definition {
    /// The variable that is assigned.
    pub variable: VariableId,
    /// Where that happens.
    pub site: Site,
}
