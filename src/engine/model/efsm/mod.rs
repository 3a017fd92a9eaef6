//! The extended machine: states and transitions, with variables, parameters and guards.

mod action;
mod expr;
mod operator;
mod rewrite;
mod vocabulary;

pub use action::{Action, Emission, RunError};
pub use expr::{Expr, Reference};
pub use operator::{Arithmetic, Operator};
pub use vocabulary::{Domain, Parameter, Stimulus, Type, Value, Variable, Vocabulary};

use super::{Names, StateId, id_type};

id_type!(
    /// An input's name. With values for its parameters it becomes a [`Stimulus`].
    EventId
);
id_type!(
    /// An output's name, without its arguments.
    SignalId
);
id_type!(
    /// A context variable.
    VariableId
);
id_type!(
    /// A transition of an extended machine, by its place in the file.
    RuleId
);
id_type!(
    /// A condition in a statechart that the user decides.
    ChoiceId
);

/// A transition of an extended machine. It stands for many of the unfolded machine.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Rule {
    pub source: StateId,
    pub target: StateId,
    pub event: EventId,
    pub guard: Option<Expr>,
    /// They run in order, each seeing the ones before.
    pub actions: Vec<Action>,
}

impl Rule {
    /// The guard, then the expressions of the actions.
    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        let of_actions = self.actions.iter().flat_map(Action::expressions);
        self.guard.iter().chain(of_actions)
    }
}

/// An extended finite-state machine. Its expressions are well typed, and name only variables
/// and the parameters of their own transition's input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Efsm {
    pub vocabulary: Vocabulary,
    pub states: Names<StateId>,
    pub initial: StateId,
    pub rules: Vec<Rule>,
    /// What an implementation may have in a transition's place, with the same source and input.
    /// They make this a mutation machine, and play no part in how it runs.
    pub alternatives: Vec<(RuleId, Rule)>,
    /// The output that completion gives to the transitions that it adds.
    pub default_output: Option<String>,
}

impl Efsm {
    pub fn rule(&self, id: RuleId) -> &Rule {
        &self.rules[id.index()]
    }

    pub fn numbered_rules(&self) -> impl Iterator<Item = (RuleId, &Rule)> + Clone {
        super::ids(self.rules.len()).zip(&self.rules)
    }
}

/// `t1`, `t2`, …: how messages and options name a transition.
impl std::fmt::Display for RuleId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "t{}", self.index() + 1)
    }
}
