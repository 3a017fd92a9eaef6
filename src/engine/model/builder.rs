//! Putting an [`Automaton`] together.

use itertools::Itertools;

use super::{Automaton, InputId, Kind, Names, OutputId, REJECT, StateId, Transition};

/// The parts of an [`Automaton`], in any order. Every id must come from these name tables.
#[derive(Clone, Debug)]
pub struct Builder {
    /// Where the outputs are.
    pub kind: Kind,
    /// The names of the states.
    pub states: Names<StateId>,
    /// The names of the inputs.
    pub inputs: Names<InputId>,
    /// The names of the outputs.
    pub outputs: Names<OutputId>,
    /// The states that it may start in.
    pub initial: Vec<StateId>,
    /// By state, and possibly shorter than the list of states.
    pub state_outputs: Vec<Option<OutputId>>,
    /// The output of a transition that names none.
    pub default_output: Option<String>,
    /// Where states give the outputs, `build` fills in each transition's.
    pub transitions: Vec<Transition>,
    /// Whatever its `kind` was while it was put together, it becomes a silent Mealy machine.
    pub without_outputs: bool,
}

impl Builder {
    /// No states and no transitions yet.
    pub fn new(kind: Kind) -> Self {
        Self {
            kind,
            states: Names::new(),
            inputs: Names::new(),
            outputs: Names::new(),
            initial: Vec::new(),
            state_outputs: Vec::new(),
            default_output: None,
            transitions: Vec::new(),
            without_outputs: false,
        }
    }

    /// Adds a transition by its names. `output` counts in a Mealy machine only.
    pub fn add(&mut self, source: &str, input: Option<&str>, output: &str, target: &str) {
        let transition = Transition {
            source: self.states.intern(source),
            target: self.states.intern(target),
            input: input.map(|input| self.inputs.intern(input)),
            output: match self.kind {
                Kind::Mealy => self.outputs.intern(output),
                Kind::Moore | Kind::Acceptor => OutputId::default(),
            },
        };
        self.transitions.push(transition);
    }

    /// Gives a state of a Moore machine or an acceptor its output.
    pub fn set_state_output(&mut self, state: StateId, output: OutputId) {
        if self.state_outputs.len() <= state.index() {
            self.state_outputs.resize(state.index() + 1, None);
        }
        self.state_outputs[state.index()] = Some(output);
    }

    /// Finishes the machine. With no initial state the first is taken, and with no state one is
    /// made. A state without an output rejects, or in a Moore machine is silent.
    pub fn build(mut self) -> Automaton {
        if self.states.is_empty() {
            self.states.intern("s0");
        }
        if self.initial.is_empty() {
            self.initial.push(StateId::new(0));
        }
        if self.without_outputs {
            self.drop_outputs();
        }
        let state_outputs = self.settle_state_outputs();
        if self.kind != Kind::Mealy {
            for transition in &mut self.transitions {
                transition.output = state_outputs[transition.target.index()];
            }
        }
        self.transitions.sort_unstable();
        self.transitions.dedup();
        self.transitions.shrink_to_fit();

        let mut starts = vec![0u32; self.states.len() + 1];
        for transition in &self.transitions {
            starts[transition.source.index() + 1] += 1;
        }
        for state in 0..self.states.len() {
            starts[state + 1] += starts[state];
        }
        Automaton {
            kind: self.kind,
            states: self.states,
            inputs: self.inputs,
            outputs: self.outputs,
            initial: self.initial.into_iter().unique().collect(),
            state_outputs,
            default_output: self.default_output,
            transitions: self.transitions,
            starts,
        }
    }

    fn settle_state_outputs(&mut self) -> Vec<OutputId> {
        if self.kind == Kind::Mealy {
            return Vec::new();
        }
        if self.kind == Kind::Acceptor {
            self.outputs = ["reject", "accept"].into_iter().collect();
        }
        self.state_outputs.resize(self.states.len(), None);
        let mut fallback = || match self.kind {
            Kind::Acceptor => REJECT,
            Kind::Mealy | Kind::Moore => self.outputs.intern(""),
        };
        let given = self.state_outputs.iter();
        given
            .map(|output| output.unwrap_or_else(&mut fallback))
            .collect()
    }
}

impl Automaton {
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
