//! A machine without variables or nesting, as a list of transitions.

use std::fmt;

use super::{Builder, InputId, Mealy, Names, OutputId, Partition, StateId, Step, TooLarge};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// Transitions give outputs.
    Mealy,
    /// States give outputs.
    Moore,
    /// A Moore machine whose two outputs are [`REJECT`] and [`ACCEPT`].
    Acceptor,
}

pub const REJECT: OutputId = OutputId::new(0);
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Transition {
    pub source: StateId,
    /// `None` is an empty move, which takes no input.
    pub input: Option<InputId>,
    /// Where states give the outputs, this is the target's.
    pub output: OutputId,
    pub target: StateId,
}

/// A Mealy machine, Moore machine or acceptor; deterministic or not, complete or partial.
///
/// It has at least one state and one initial state. [`Builder`] makes and changes it.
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
    #[error("the machine is not deterministic: it has {0} initial states")]
    SeveralInitial(usize),
    #[error("the machine is not deterministic: state {state} has an empty move")]
    EmptyMove { state: String },
    #[error("the machine is not deterministic: state {state} has several transitions on {input}")]
    Choice { state: String, input: String },
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
}

impl Automaton {
    pub fn kind(&self) -> Kind {
        self.kind
    }

    pub fn states(&self) -> &Names<StateId> {
        &self.states
    }

    pub fn inputs(&self) -> &Names<InputId> {
        &self.inputs
    }

    pub fn outputs(&self) -> &Names<OutputId> {
        &self.outputs
    }

    /// The first initial state, which is the only one in a deterministic machine.
    pub fn initial(&self) -> StateId {
        self.initial[0]
    }

    pub fn initial_states(&self) -> &[StateId] {
        &self.initial
    }

    /// A state's own output; `None` in a Mealy machine.
    pub fn state_output(&self, state: StateId) -> Option<OutputId> {
        self.state_outputs.get(state.index()).copied()
    }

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

    pub fn leaving(&self, state: StateId) -> &[Transition] {
        let (start, end) = (self.starts[state.index()], self.starts[state.index() + 1]);
        &self.transitions[start as usize..end as usize]
    }

    /// The transitions of a state on one input, or its empty moves.
    pub fn on(&self, state: StateId, input: Option<InputId>) -> &[Transition] {
        let leaving = self.leaving(state);
        let rest = &leaving[leaving.partition_point(|t| t.input < input)..];
        &rest[..rest.partition_point(|t| t.input == input)]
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

    /// The flat table, with the same ids. Where states give the outputs, each step gives its
    /// target's. The table is for running words: it cannot tell apart two states that differ only
    /// in their own outputs, so minimize and compare such a machine as an [`Automaton`].
    pub fn to_mealy(&self) -> Result<Mealy, NoTable> {
        if let Some(reason) = self.nondeterminism() {
            return Err(reason);
        }
        let (inputs, outputs) = (self.inputs.clone(), self.outputs.clone());
        let mut mealy = Mealy::blank(self.states.clone(), inputs, outputs)?;
        mealy.set_initial(self.initial());
        for transition in &self.transitions {
            let Transition { target, output, .. } = *transition;
            if let Some(input) = transition.input {
                mealy.set(transition.source, input, Some(Step { target, output }));
            }
        }
        Ok(mealy)
    }

    /// The machine on the states `kept`, in that order. `image` says what each target and
    /// initial state becomes; those without an image are dropped.
    pub fn mapped(&self, kept: &[StateId], image: impl Fn(StateId) -> Option<StateId>) -> Self {
        let mut builder = Builder::new(self.kind);
        builder.states = self.states.select(kept.iter().copied());
        builder.inputs = self.inputs.clone();
        builder.outputs = self.outputs.clone();
        builder.default_output = self.default_output.clone();
        builder.initial = self.initial.iter().filter_map(|&s| image(s)).collect();
        let transitions = kept.iter().map(|&state| self.leaving(state).len()).sum();
        builder.transitions.reserve_exact(transitions);
        for (index, &state) in kept.iter().enumerate() {
            let source = StateId::new(index);
            if let Some(output) = self.state_output(state) {
                builder.set_state_output(source, output);
            }
            let moved = self.leaving(state).iter().filter_map(|transition| {
                Some(Transition {
                    source,
                    target: image(transition.target)?,
                    ..*transition
                })
            });
            builder.transitions.extend(moved);
        }
        builder.build()
    }

    /// Takes the machine apart, to change it.
    pub fn into_builder(self) -> Builder {
        Builder {
            kind: self.kind,
            states: self.states,
            inputs: self.inputs,
            outputs: self.outputs,
            initial: self.initial,
            state_outputs: self.state_outputs.into_iter().map(Some).collect(),
            default_output: self.default_output,
            transitions: self.transitions,
            without_outputs: false,
        }
    }
}
