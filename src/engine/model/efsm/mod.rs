//! The extended machine: states and transitions, with variables, parameters and guards.

mod action;
mod expr;
mod operator;
mod rewrite;
mod vocabulary;

pub use action::{Action, RunError};
pub use expr::{Expr, Reference};
pub use operator::{Arithmetic, Operator};
pub use vocabulary::{Domain, Emission, Parameter, Stimulus, Type, Value, Variable, Vocabulary};

use super::{Mealy, Names, StateId, id_type};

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
    EfsmTransitionId
);
id_type!(
    /// A condition in a statechart that the user decides.
    ChoiceId
);

/// A transition of an extended machine. It stands for many of the unfolded machine.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct EfsmTransition {
    /// The state that it leaves.
    pub source: StateId,
    /// The state that it enters.
    pub target: StateId,
    /// The input that it waits for.
    pub event: EventId,
    /// What must hold for it to fire.
    pub guard: Option<Expr>,
    /// They run in order, each seeing the ones before.
    pub actions: Vec<Action>,
}

impl EfsmTransition {
    /// The guard, or `true`.
    pub fn condition(&self) -> &Expr {
        self.guard.as_ref().unwrap_or(&Expr::Boolean(true))
    }

    /// The outputs in order, without their arguments.
    pub fn signals(&self) -> impl Iterator<Item = SignalId> {
        self.actions.iter().filter_map(|action| match *action {
            Action::Output { signal, .. } => Some(signal),
            Action::Assign { .. } => None,
        })
    }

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
    /// The events, outputs and variables.
    pub vocabulary: Vocabulary,
    /// The names of the control states.
    pub states: Names<StateId>,
    /// The state that it starts in.
    pub initial: StateId,
    /// The transitions, in the order of the file.
    pub transitions: Vec<EfsmTransition>,
    /// What an implementation may have in a transition's place, with the same source and input.
    /// They make this a mutation machine, and play no part in how it runs.
    pub alternatives: Vec<(EfsmTransitionId, EfsmTransition)>,
    /// The output that completion gives to the transitions that it adds.
    pub default_output: Option<String>,
    /// If this is a flat statechart: for each transition, those of the chart that fire in it.
    pub origins: Vec<Vec<EfsmTransitionId>>,
    /// Whether its outputs are the names of the states that it enters, so that it unfolds to a
    /// Moore machine. See [`Efsm::show_state`].
    pub shows_state: bool,
}

impl Efsm {
    /// The same states and names with other transitions, and no alternatives.
    pub fn with_transitions(&self, transitions: Vec<EfsmTransition>) -> Self {
        Self {
            vocabulary: self.vocabulary.clone(),
            states: self.states.clone(),
            initial: self.initial,
            transitions,
            alternatives: Vec::new(),
            default_output: self.default_output.clone(),
            origins: Vec::new(),
            shows_state: false,
        }
    }

    /// Whether it is a Mealy machine as it stands: no variables, parameters, guards or arguments.
    pub fn is_plain(&self) -> bool {
        let vocabulary = &self.vocabulary;
        vocabulary.variables.is_empty()
            && (vocabulary.events.ids()).all(|event| vocabulary.parameters(event).is_empty())
            && (self.transitions.iter()).all(|transition| transition.expressions().next().is_none())
    }

    /// One transition.
    pub fn transition(&self, id: EfsmTransitionId) -> &EfsmTransition {
        &self.transitions[id.index()]
    }

    /// `t3`. In a flat statechart, what fires and where: `t5+t8@ready+paid`, or `buy@off` for an
    /// event that is dropped.
    pub fn transition_name(&self, id: EfsmTransitionId) -> String {
        let transition = self.transition(id);
        let source = &self.states[transition.source];
        match self.origins.get(id.index()).map(Vec::as_slice) {
            None => id.to_string(),
            Some([]) => format!("{}@{source}", &self.vocabulary.events[transition.event]),
            Some(fired) => format!("{}@{source}", itertools::join(fired, "+")),
        }
    }

    /// Each transition with its id.
    pub fn numbered_transitions(
        &self,
    ) -> impl Iterator<Item = (EfsmTransitionId, &EfsmTransition)> + Clone {
        super::ids(self.transitions.len()).zip(&self.transitions)
    }
}

/// The same machine, with no variables. Its transitions are numbered by state and then by input.
impl From<&Mealy> for Efsm {
    fn from(mealy: &Mealy) -> Self {
        let mut vocabulary = Vocabulary::default();
        vocabulary.events = mealy.inputs().iter().collect();
        let spoken = mealy.outputs().iter().filter(|name| !name.is_empty());
        vocabulary.signals = spoken.collect();
        let transitions = mealy.transitions().map(|(source, input, step)| {
            let signal = vocabulary.signals.find(&mealy.outputs()[step.output]);
            EfsmTransition {
                source,
                target: step.target,
                event: EventId::new(input.index()),
                guard: None,
                actions: signal.into_iter().map(Action::bare).collect(),
            }
        });
        Self {
            transitions: transitions.collect(),
            vocabulary,
            states: mealy.states().clone(),
            initial: mealy.initial(),
            ..Self::default()
        }
    }
}

/// `t1`, `t2`, …: how messages and options name a transition.
impl std::fmt::Display for EfsmTransitionId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "t{}", self.index() + 1)
    }
}
