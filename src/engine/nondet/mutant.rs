//! The fault model: one transition with another output, or with another target.

use crate::engine::model::{Automaton, Transition};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mutant {
    pub original: Transition,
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

    pub fn all(machine: &Automaton) -> impl Iterator<Item = Mutant> {
        (machine.transitions().iter()).flat_map(|&original| Self::of(machine, original))
    }

    pub fn is_output_fault(self) -> bool {
        self.original.output != self.changed.output
    }

    pub fn apply(self, machine: &Automaton) -> Automaton {
        let mut builder = machine.clone().into_builder();
        builder.transitions.retain(|&t| t != self.original);
        builder.transitions.push(self.changed);
        builder.build()
    }
}
