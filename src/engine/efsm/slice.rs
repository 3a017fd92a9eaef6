//! Simpler copies of an extended machine: Kolomeets's algorithms 2 and 3.

use std::collections::VecDeque;

use super::Alphabet;
use super::solve::is_impossible;
use super::weakest::{Weakest, is_context_free};
use crate::engine::budget::Budget;
use crate::engine::model::efsm::{
    Action, Efsm, EfsmTransition, EfsmTransitionId, Expr, Reference, VariableId,
};
use crate::engine::model::{Mealy, TooLarge};
use crate::engine::model::{Names, ids};

/// Why the R-slice keeps a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// This transition's guard reads it.
    Guard(EfsmTransitionId),
    /// This transition works out a kept variable from it.
    Feeds(EfsmTransitionId, VariableId),
}

/// The machine without the variables that no guard depends on. It has the same transitions, and
/// every word takes the same ones.
#[derive(Clone, Debug)]
pub struct ReachabilitySlice {
    /// The machine with only the variables that guards depend on.
    pub machine: Efsm,
    /// By variable of the original; `None` for one that is dropped.
    pub needs: Vec<Option<Need>>,
}

impl ReachabilitySlice {
    /// An output's argument that reads a dropped variable becomes 0 or false.
    pub fn of(original: &Efsm) -> Self {
        let needs = needs(original);
        let kept =
            || ids(needs.len()).filter(|variable: &VariableId| needs[variable.index()].is_some());
        let mut image = vec![None; needs.len()];
        for (index, variable) in kept().enumerate() {
            image[variable.index()] = Some(VariableId::new(index));
        }
        let renamed = |expr: &Expr| {
            expr.substituted(&|name| match name {
                Reference::Variable(variable) => image[variable.index()].map(Expr::variable),
                _ => None,
            })
        };
        let slice_transition = |transition: &EfsmTransition| {
            let carried = |expr: &Expr| match expr.variables().all(|v| image[v.index()].is_some()) {
                true => renamed(expr),
                false => {
                    let type_of = |name| original.vocabulary.type_of(name, Some(transition.event));
                    Expr::constant(expr.of_type(&type_of), 0)
                }
            };
            let actions = transition.actions.iter().filter_map(|action| match action {
                Action::Assign { variable, value } => Some(Action::Assign {
                    variable: image[variable.index()]?,
                    value: renamed(value),
                }),
                Action::Output { signal, arguments } => Some(Action::Output {
                    signal: *signal,
                    arguments: arguments.iter().map(carried).collect(),
                }),
            });
            EfsmTransition {
                guard: transition.guard.as_ref().map(renamed),
                actions: actions.collect(),
                ..*transition
            }
        };
        let mut machine =
            original.with_transitions(original.transitions.iter().map(slice_transition).collect());
        let (old, new) = (&original.vocabulary, &mut machine.vocabulary);
        new.variable_names = old.variable_names.select(kept());
        new.variables = kept()
            .map(|variable| old.variables[variable.index()])
            .collect();
        Self { machine, needs }
    }
}

fn needs(machine: &Efsm) -> Vec<Option<Need>> {
    let count = machine.vocabulary.variables.len();
    let (mut needs, mut updates) = (vec![None; count], vec![Vec::new(); count]);
    let mut waiting = VecDeque::new();
    for (id, transition) in machine.numbered_transitions() {
        let read = transition.guard.iter().flat_map(Expr::variables);
        waiting.extend(read.map(|variable| (variable, Need::Guard(id))));
        for action in &transition.actions {
            if let Action::Assign { variable, value } = action {
                updates[variable.index()].push((id, value));
            }
        }
    }
    while let Some((kept, need)) = waiting.pop_front() {
        if needs[kept.index()].is_none() {
            needs[kept.index()] = Some(need);
            for &(id, value) in &updates[kept.index()] {
                waiting.extend(value.variables().map(|read| (read, Need::Feeds(id, kept))));
            }
        }
    }
    needs
}

/// What the FSM-slice does with a transition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    /// Its guard needs no context.
    Kept,
    /// It stays under this condition on its parameters, which makes the guard true.
    Narrowed(Expr),
    /// The slice has no transition for it.
    Dropped,
}

/// A machine without variables or output parameters. What runs in it runs in every
/// configuration of the original, and gives the same outputs but for their arguments.
#[derive(Clone, Debug)]
pub struct FsmSlice {
    /// The slice, which has no variables.
    pub machine: Efsm,
    /// By transition of the original.
    pub fates: Vec<Fate>,
    /// By transition of the slice: which of the original's it is.
    pub origins: Vec<EfsmTransitionId>,
    /// The original's transitions whose condition was too hard to be sure that it is the weakest.
    pub inexact: Vec<EfsmTransitionId>,
}

impl FsmSlice {
    /// The slice over these inputs, with all its states, reachable or not.
    pub fn table(&self, alphabet: &Alphabet) -> Result<Mealy, TooLarge> {
        super::table::table(
            &self.machine,
            alphabet,
            &Vec::from_iter(alphabet.names().ids()),
        )
    }

    /// Slices the machine. Where the budget runs out, the slice is smaller than it could be.
    pub fn of(original: &Efsm, budget: &mut Budget) -> Self {
        let vocabulary = &original.vocabulary;
        let mut slice = Self {
            machine: original.with_transitions(Vec::new()),
            fates: Vec::new(),
            origins: Vec::new(),
            inexact: Vec::new(),
        };
        slice.machine.vocabulary.variable_names = Names::new();
        slice.machine.vocabulary.variables.clear();
        for (id, transition) in original.numbered_transitions() {
            let Some(guard) = transition
                .guard
                .as_ref()
                .filter(|guard| !is_context_free(guard))
            else {
                slice.keep(id, transition, transition.guard.clone());
                slice.fates.push(Fate::Kept);
                continue;
            };
            let mut weakest = Weakest {
                vocabulary,
                event: transition.event,
                budget,
                exact: true,
            };
            let condition = weakest.condition(guard);
            slice.inexact.extend((!weakest.exact).then_some(id));
            if is_impossible(&condition, vocabulary, transition.event) {
                slice.fates.push(Fate::Dropped);
            } else {
                let guard = Some(condition.clone()).filter(|guard| *guard != Expr::Boolean(true));
                slice.keep(id, transition, guard);
                slice.fates.push(Fate::Narrowed(condition));
            }
        }
        slice
    }

    fn keep(&mut self, id: EfsmTransitionId, transition: &EfsmTransition, guard: Option<Expr>) {
        let actions = transition.signals().map(Action::bare).collect();
        self.origins.push(id);
        self.machine.transitions.push(EfsmTransition {
            guard,
            actions,
            ..*transition
        });
    }
}
