//! A deterministic machine, prepared for building suites.

use crate::engine::minimize::{merged, refine};
use crate::engine::model::{Automaton, Mealy, NoTable, Partition, StateId};

/// The reachable part of a machine as it was written, and its minimal form.
///
/// A Moore machine or an acceptor answers each input with the output of the state that it enters.
/// Its minimal form may keep two states that only their own outputs tell apart.
#[derive(Clone, Debug)]
pub struct Specification {
    written: Mealy,
    /// With its unreachable states. `None` if it has none.
    whole: Option<Mealy>,
    /// `None` if that is `written`.
    minimal: Option<Mealy>,
    /// The equivalent states of `written`.
    classes: Partition,
    /// The states of `written`, grouped by their own outputs.
    own_outputs: Partition,
}

impl Specification {
    /// Minimizes the machine, and keeps it as written too.
    pub fn of(machine: &Mealy) -> Self {
        let written = machine.reachable_part();
        let own_outputs = Partition::single(written.states().len());
        let whole = (written.states().len() < machine.states().len()).then(|| machine.clone());
        Self::new(written, whole, own_outputs)
    }

    /// The same for a deterministic automaton of any kind.
    pub fn of_automaton(automaton: &Automaton) -> Result<Self, NoTable> {
        let table = automaton.to_mealy()?;
        let reachable = table.reachable_from(table.initial());
        let own_output = |state| automaton.state_output(StateId::new(state));
        let own_outputs = Partition::by_key(reachable.ones().map(own_output));
        let (written, whole) = if reachable.is_full() {
            (table, None)
        } else {
            (table.reachable_part(), Some(table))
        };
        Ok(Self::new(written, whole, own_outputs))
    }

    fn new(written: Mealy, whole: Option<Mealy>, own_outputs: Partition) -> Self {
        let classes = refine(&written, &own_outputs);
        let minimal = (!classes.is_discrete())
            .then(|| written.mapped(classes.first_states(), |state| merged(&classes, state)));
        Self {
            written,
            whole,
            minimal,
            classes,
            own_outputs,
        }
    }

    /// The machine as it was given.
    pub fn written(&self) -> &Mealy {
        &self.written
    }

    /// The machine as written with its unreachable states, if it has any. A fault may lead there.
    pub fn with_unreachable_states(&self) -> Option<&Mealy> {
        self.whole.as_ref()
    }

    /// The machine with every state that was written, reachable or not.
    pub fn whole(&self) -> &Mealy {
        self.whole.as_ref().unwrap_or(&self.written)
    }

    /// The machine without its unreachable states, and with equivalent ones merged.
    pub fn minimal(&self) -> &Mealy {
        self.minimal.as_ref().unwrap_or(&self.written)
    }

    /// Whether the machine was minimal as it was given.
    pub fn is_minimal(&self) -> bool {
        self.minimal.is_none()
    }

    /// The state of the minimal form that a written state becomes.
    #[inline]
    pub fn merged(&self, state: StateId) -> StateId {
        if self.is_minimal() {
            state
        } else {
            merged(&self.classes, state)
        }
    }

    /// Whether two states of the minimal form differ in their own outputs.
    pub fn differ_at_once(&self, one: StateId, other: StateId) -> bool {
        let written = |state: StateId| self.classes.first_states()[state.index()];
        !self.own_outputs.together(written(one), written(other))
    }
}

/// What passing a suite shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guarantee {
    /// An implementation within the bound conforms, and has no single fault of the written machine.
    Complete,
    /// It has no single fault of the written machine.
    SingleFaults,
    /// Only that the tests take every reachable transition.
    Transitions,
    /// Only that the tests enter every reachable state.
    States,
}
