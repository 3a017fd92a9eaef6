//! A machine without variables or nesting, as a list of transitions.

use std::fmt;
use std::ops::Range;

use super::{InputId, Names, OutputId, Partition, StateId, TooLarge};

/// Where an automaton's outputs are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Transitions give outputs.
    Mealy,
    /// States give outputs.
    Moore,
    /// A Moore machine whose two outputs are [`REJECT`] and [`ACCEPT`].
    Acceptor,
}

/// The output of a state of an acceptor that does not accept.
pub const REJECT: OutputId = OutputId::new(0);
/// The output of an accepting state.
pub const ACCEPT: OutputId = OutputId::new(1);

impl Kind {
    /// The word that files and JSON use.
    pub fn keyword(self) -> &'static str {
        match self {
            Kind::Mealy => "mealy",
            Kind::Moore => "moore",
            Kind::Acceptor => "acceptor",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Kind::Mealy => "Mealy",
            Kind::Moore => "Moore",
            Kind::Acceptor => "acceptor",
        })
    }
}

/// One transition of an automaton.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Transition {
    /// The state that it leaves.
    pub source: StateId,
    /// `None` is an empty move, which takes no input.
    pub input: Option<InputId>,
    /// Where states give the outputs, this is the target's.
    pub output: OutputId,
    /// The state that it enters.
    pub target: StateId,
}

/// A Mealy machine, Moore machine or acceptor; deterministic or not, complete or partial.
///
/// It has at least one state and one initial state. [`Builder`](super::Builder) makes and changes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Automaton {
    pub(super) kind: Kind,
    pub(super) states: Names<StateId>,
    pub(super) inputs: Names<InputId>,
    pub(super) outputs: Names<OutputId>,
    pub(super) initial: Vec<StateId>,
    /// Empty for a Mealy machine.
    pub(super) state_outputs: Vec<OutputId>,
    pub(super) default_output: Option<String>,
    /// Sorted, without repeats.
    pub(super) transitions: Vec<Transition>,
    /// Where each state's transitions start, and last where they all end.
    pub(super) starts: Vec<u32>,
}

/// Why an automaton has no flat table.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoTable {
    /// It has this many initial states.
    #[error("the machine is not deterministic: it has {0} initial states")]
    SeveralInitial(usize),
    /// A state has a move without input.
    #[error("the machine is not deterministic: state {state} has an empty move")]
    EmptyMove {
        /// The state that it leaves.
        state: String,
    },
    /// A state has several transitions on one input.
    #[error("the machine is not deterministic: state {state} has several transitions on {input}")]
    Choice {
        /// The state.
        state: String,
        /// The input.
        input: String,
    },
    /// The table would pass the limit on transitions.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
}

impl Automaton {
    /// Whether it is a Mealy machine, a Moore machine or an acceptor.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The names of the states.
    pub fn states(&self) -> &Names<StateId> {
        &self.states
    }

    /// The names of the inputs.
    pub fn inputs(&self) -> &Names<InputId> {
        &self.inputs
    }

    /// The names of the outputs.
    pub fn outputs(&self) -> &Names<OutputId> {
        &self.outputs
    }

    /// The first initial state, which is the only one in a deterministic machine.
    pub fn initial(&self) -> StateId {
        self.initial[0]
    }

    /// The states that it may start in.
    pub fn initial_states(&self) -> &[StateId] {
        &self.initial
    }

    /// A state's own output; `None` in a Mealy machine.
    pub fn state_output(&self, state: StateId) -> Option<OutputId> {
        self.state_outputs.get(state.index()).copied()
    }

    /// Whether it is an acceptor and this state accepts.
    pub fn is_accepting(&self, state: StateId) -> bool {
        self.kind == Kind::Acceptor && self.state_output(state) == Some(ACCEPT)
    }

    /// The output that completion gives to the transitions that it adds.
    pub fn default_output(&self) -> Option<&str> {
        self.default_output.as_deref()
    }

    /// All transitions, by source and then by input.
    pub fn transitions(&self) -> &[Transition] {
        &self.transitions
    }

    /// The transitions that leave a state.
    pub fn leaving(&self, state: StateId) -> &[Transition] {
        let (start, end) = (self.starts[state.index()], self.starts[state.index() + 1]);
        &self.transitions[start as usize..end as usize]
    }

    /// The transitions of a state on one input, or its empty moves.
    pub fn on(&self, state: StateId, input: Option<InputId>) -> &[Transition] {
        &self.transitions[self.indices_on(state, input)]
    }

    /// Where the transitions of [`on`](Self::on) stand in [`transitions`](Self::transitions).
    #[inline]
    pub fn indices_on(&self, state: StateId, input: Option<InputId>) -> Range<usize> {
        let leaving = self.leaving(state);
        let before = leaving.partition_point(|t| t.input < input);
        let start = self.starts[state.index()] as usize + before;
        start..start + leaving[before..].partition_point(|t| t.input == input)
    }

    /// The states grouped by what the empty word shows of them: one group in a Mealy machine.
    pub fn by_state_output(&self) -> Partition {
        match self.kind {
            Kind::Mealy => Partition::single(self.states.len()),
            Kind::Moore | Kind::Acceptor => Partition::by_key(&self.state_outputs),
        }
    }

    /// The first reason why the machine is not deterministic, if there is one.
    pub fn nondeterminism(&self) -> Option<NoTable> {
        if self.initial.len() > 1 {
            return Some(NoTable::SeveralInitial(self.initial.len()));
        }
        let mut previous = None;
        for transition in &self.transitions {
            let state = || self.states[transition.source].to_owned();
            let Some(input) = transition.input else {
                return Some(NoTable::EmptyMove { state: state() });
            };
            let cell = Some((transition.source, input));
            if std::mem::replace(&mut previous, cell) == cell {
                let (state, input) = (state(), self.inputs[input].to_owned());
                return Some(NoTable::Choice { state, input });
            }
        }
        None
    }
}
