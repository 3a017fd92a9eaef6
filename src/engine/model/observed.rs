//! Machines without outputs, of which a tester sees the state.
//!
//! A file is read, edited and saved as it is written. Whatever asks how a machine behaves takes
//! [`Machine::observed`] first.

use super::efsm::{Action, Efsm, SignalId};
use super::{Automaton, Builder, Kind, Machine, OutputId, Transition};

impl Machine {
    /// Whether it has transitions, but names no output and is no acceptor.
    pub fn lacks_outputs(&self) -> bool {
        match self {
            Machine::Plain(automaton) => automaton.lacks_outputs(),
            Machine::Efsm(machine) => machine.lacks_outputs(),
            Machine::Chart(chart) => {
                chart.vocabulary.signals.is_empty()
                    && !chart.transitions.is_empty()
                    && !chart.shows_state
            }
        }
    }

    /// The machine with the names of its states as its outputs, if it has no others.
    pub fn observed(self) -> Self {
        match self {
            _ if !self.lacks_outputs() => self,
            Machine::Plain(automaton) => {
                let names = automaton.states().clone();
                let mut builder = automaton.into_builder();
                builder.show(names.iter());
                Machine::Plain(builder.build())
            }
            Machine::Efsm(mut machine) => {
                machine.show_state();
                Machine::Efsm(machine)
            }
            Machine::Chart(mut chart) => {
                chart.shows_state = true;
                Machine::Chart(chart)
            }
        }
    }
}

impl Automaton {
    /// The output that is written on a transition: none where states give them, or nothing does.
    pub fn written_output(&self, transition: &Transition) -> Option<&str> {
        (self.kind == Kind::Mealy && !self.lacks_outputs())
            .then(|| &self.outputs[transition.output])
    }

    /// Whether it has transitions and none of them names an output.
    pub fn lacks_outputs(&self) -> bool {
        let mut named = self.outputs.iter().chain(self.default_output());
        named.all(str::is_empty) && !self.transitions.is_empty()
    }
}

impl Builder {
    /// Makes it a Moore machine with these outputs, one for each state in turn.
    pub fn show<'a>(&mut self, outputs: impl Iterator<Item = &'a str>) {
        (self.kind, self.outputs) = (Kind::Moore, Default::default());
        let intern = |name| Some(self.outputs.intern(name));
        self.state_outputs = outputs.map(intern).collect();
    }

    pub(super) fn drop_outputs(&mut self) {
        self.kind = Kind::Mealy;
        self.outputs = self.transitions.iter().take(1).map(|_| "").collect();
        for transition in &mut self.transitions {
            transition.output = OutputId::default();
        }
    }
}

impl Efsm {
    /// Whether it has transitions and none of them gives an output.
    pub fn lacks_outputs(&self) -> bool {
        let mut named = (self.vocabulary.signals.iter()).chain(self.default_output.as_deref());
        named.all(str::is_empty) && !self.transitions.is_empty()
    }

    /// Lets each transition give the name of its target. The variables stay hidden.
    pub fn show_state(&mut self) {
        self.vocabulary.signals = self.states.iter().collect();
        let alternatives = self
            .alternatives
            .iter_mut()
            .map(|(_, transition)| transition);
        for transition in self.transitions.iter_mut().chain(alternatives) {
            (transition.actions).push(Action::bare(SignalId::new(transition.target.index())));
        }
        self.shows_state = true;
    }
}
