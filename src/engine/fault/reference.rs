//! The machine that implementations are compared with.

use itertools::Itertools;

use crate::engine::cover::StateCover;
use crate::engine::minimize::{merged, refine};
use crate::engine::model::{Mealy, OutputId, Partition, StateId};

/// Each node of a suite has a *colour*: the state that its word leads to here.
pub(super) struct Reference {
    pub machine: Mealy,
    pub cover: StateCover,
    /// By state, if this is the table of a Moore machine. Each step gives that of its target.
    pub own_outputs: Option<Vec<OutputId>>,
}

impl Reference {
    pub fn minimal(written: &Mealy, own_outputs: Option<&[OutputId]>) -> Self {
        let machine = written.reachable_part();
        let own_outputs = own_outputs.map(|outputs| {
            let reachable = written.reachable_from(written.initial());
            reachable
                .ones()
                .map(|state| outputs[state])
                .collect::<Vec<_>>()
        });
        let start = match &own_outputs {
            Some(outputs) => Partition::by_key(outputs),
            None => Partition::single(machine.states().len()),
        };
        let classes = refine(&machine, &start);
        let kept = classes.first_states();
        let machine = machine.mapped(kept, |state| merged(&classes, state));
        Self {
            cover: StateCover::of(&machine),
            own_outputs: own_outputs
                .map(|outputs| kept.iter().map(|s| outputs[s.index()]).collect()),
            machine,
        }
    }

    pub fn as_written(machine: &Mealy) -> Self {
        Self {
            machine: machine.clone(),
            cover: StateCover::of(machine),
            own_outputs: None,
        }
    }

    pub fn state_count(&self) -> usize {
        self.machine.states().len()
    }

    /// The states that a survivor needs only to show a wrong output: one, if this is a Moore
    /// machine whose states all show the same. No test that it passes enters that state.
    pub fn states_for_wrong_output(&self) -> usize {
        let outputs = self.own_outputs.as_ref();
        usize::from(outputs.is_some_and(|outputs| outputs.iter().all_equal()))
    }

    #[inline]
    pub fn own_output(&self, state: StateId) -> Option<OutputId> {
        self.own_outputs
            .as_ref()
            .map(|outputs| outputs[state.index()])
    }
}
