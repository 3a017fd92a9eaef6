//! Machines of any kind as subjects of an experiment.

use rustc_hash::FxHashMap;

use super::Sequence;
use crate::engine::model::{
    Automaton, Kind, Mealy, Names, NoTable, OutputId, Partition, StateId, Step,
};

/// A deterministic machine whose steps show all that can be seen of it.
///
/// A Moore state or an acceptor's shows its own output before any input. So there each step gives
/// the outputs of both its ends, as `0>1`, and only the empty word needs a rule of its own.
#[derive(Clone, Debug)]
pub struct Subject {
    /// The table that the searches run on.
    pub machine: Mealy,
    /// The states that look alike before any input.
    pub(super) at_sight: Partition,
    /// By class of `at_sight`, what its states show, among the outputs of `machine`.
    pub(super) shown: Vec<OutputId>,
    /// The size of each of those classes.
    look_alikes: Vec<usize>,
}

/// Why an automaton's states cannot be identified.
#[derive(Clone, Debug, thiserror::Error)]
pub enum NoSubject {
    /// It is not deterministic, or is too large.
    #[error(transparent)]
    NoTable(#[from] NoTable),
    /// Without a step a state could not show its output, unless that alone tells every state.
    #[error("a Moore machine or an acceptor must be completed before its states are told apart")]
    Partial,
}

impl Subject {
    /// Prepares a deterministic automaton of any kind.
    pub fn of(automaton: &Automaton) -> Result<Self, NoSubject> {
        let mut machine = automaton.to_mealy()?;
        let (at_sight, mut shown) = (automaton.by_state_output(), Vec::new());
        if automaton.kind() != Kind::Mealy {
            if !machine.is_complete() && !at_sight.is_discrete() {
                return Err(NoSubject::Partial);
            }
            let (mut names, mut known) = (Names::new(), FxHashMap::default());
            for (state, input, Step { target, .. }) in machine.clone().transitions() {
                let ends = [state, target].map(|s| automaton.state_output(s).unwrap_or_default());
                let output = *known.entry(ends).or_insert_with(|| {
                    names.add_fresh(&automaton.outputs().spell(&ends).join(">"))
                });
                machine.set(state, input, Some(Step { target, output }));
            }
            let firsts = at_sight.first_states().iter();
            let outputs = firsts.filter_map(|&state| automaton.state_output(state));
            shown.extend(outputs.map(|output| names.add_fresh(&automaton.outputs()[output])));
            *machine.outputs_mut() = names;
        }
        let mut look_alikes = vec![0; at_sight.class_count()];
        (machine.states().ids()).for_each(|s| look_alikes[at_sight.class_of(s).index()] += 1);
        Ok(Self {
            machine,
            at_sight,
            shown,
            look_alikes,
        })
    }

    /// Whether two states differ in their own outputs, before any input.
    pub fn apart_at_sight(&self, one: StateId, other: StateId) -> bool {
        !self.at_sight.together(one, other)
    }

    /// Whether the states' own outputs already do what `sequence` is for.
    pub fn needs_no_input(&self, sequence: Sequence) -> bool {
        match sequence {
            Sequence::Distinguishing | Sequence::Homing => self.at_sight.is_discrete(),
            Sequence::Synchronizing => false,
            Sequence::Uio(owner) => self.look_alikes[self.at_sight.class_of(owner).index()] == 1,
        }
    }
}
