//! The fault model: one transition with another output, or with another target.

use crate::engine::model::{Automaton, Transition};

/// A single fault of a nondeterministic machine: one transition replaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mutant {
    /// The specification's transition.
    pub original: Transition,
    /// What the mutant has in its place.
    pub changed: Transition,
}

impl Mutant {
    /// How many mutants each transition has.
    pub fn per_transition(machine: &Automaton) -> usize {
        machine.outputs().len().saturating_sub(1) + machine.states().len() - 1
    }

    /// The output faults of a transition of a Mealy machine, then its transfer faults.
    pub fn of(machine: &Automaton, original: Transition) -> impl Iterator<Item = Mutant> + use<> {
        let outputs =
            (machine.outputs().ids()).map(move |output| Transition { output, ..original });
        let targets = (machine.states().ids()).map(move |target| Transition { target, ..original });
        let faulty = outputs.chain(targets).filter(move |&t| t != original);
        faulty.map(move |changed| Mutant { original, changed })
    }

    /// Every output fault and transfer fault, transition by transition.
    pub fn all(machine: &Automaton) -> impl Iterator<Item = Mutant> {
        (machine.transitions().iter()).flat_map(|&original| Self::of(machine, original))
    }

    /// Whether the output is wrong, and not the target.
    pub fn is_output_fault(self) -> bool {
        self.original.output != self.changed.output
    }

    /// The faulty machine.
    pub fn apply(self, machine: &Automaton) -> Automaton {
        let mut builder = machine.clone().into_builder();
        builder.transitions.retain(|&t| t != self.original);
        builder.transitions.push(self.changed);
        builder.build()
    }
}
