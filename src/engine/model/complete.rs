//! Giving a partial machine a transition for every state and input.

use super::{Automaton, InputId, Kind, OutputId, StateId, TooLarge, Transition};

/// What a missing transition becomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Completion {
    /// A missing transition stays where it is.
    Loop,
    /// A missing transition goes to a new error state, which nothing leaves.
    Sink,
}

impl Completion {
    /// What the new state is called.
    pub const SINK: &str = "error";
}

/// A machine that defines every input in every state.
#[derive(Clone, Debug)]
pub struct Completed {
    /// Every old id keeps its meaning.
    pub automaton: Automaton,
    /// The cells that were missing.
    pub added: Vec<(StateId, InputId)>,
    /// The error state, if one was added.
    pub sink: Option<StateId>,
}

impl Automaton {
    /// The cells of the table that have no transition.
    pub fn missing(&self) -> impl Iterator<Item = (StateId, InputId)> {
        let cells = itertools::iproduct!(self.states.ids(), self.inputs.ids());
        cells.filter(|&(state, input)| self.on(state, Some(input)).is_empty())
    }

    /// Fills the missing cells. Their output is the machine's default output, else `output`,
    /// else a new symbol. A complete machine comes back unchanged.
    pub fn completed(&self, how: Completion, output: Option<&str>) -> Result<Completed, TooLarge> {
        TooLarge::check(self.states.len(), self.inputs.len())?;
        let added: Vec<_> = self.missing().collect();
        let mut builder = self.clone().into_builder();
        let sink = (how == Completion::Sink && !added.is_empty())
            .then(|| builder.states.add_fresh(Completion::SINK));
        let needs_output = match self.kind {
            Kind::Mealy => !added.is_empty(),
            Kind::Moore => sink.is_some(),
            Kind::Acceptor => false,
        };
        let output = match self.default_output().or(output) {
            _ if !needs_output => OutputId::default(),
            Some(name) => builder.outputs.intern(name),
            None => builder.outputs.add_fresh("none"),
        };
        let sink_cells = sink.iter().flat_map(|&sink| {
            let inputs = self.inputs.ids();
            inputs.map(move |input| (sink, input))
        });
        for (source, input) in added.iter().copied().chain(sink_cells) {
            builder.transitions.push(Transition {
                source,
                input: Some(input),
                output,
                target: sink.unwrap_or(source),
            });
        }
        if let Some(sink) = sink.filter(|_| self.kind == Kind::Moore) {
            builder.set_state_output(sink, output);
        }
        Ok(Completed {
            automaton: builder.build(),
            added,
            sink,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::{mealy, small_partial_machines};

    #[test]
    fn completion_fills_every_gap_and_changes_nothing_else() {
        for machine in small_partial_machines(300) {
            for how in [Completion::Loop, Completion::Sink] {
                let done = machine.to_automaton().completed(how, None).unwrap();
                let full = done.automaton.to_mealy().unwrap();
                assert!(full.is_complete());
                for (state, input, step) in machine.transitions() {
                    assert_eq!(full.step(state, input), Some(step));
                }
                for (state, input) in done.added {
                    let step = full.step(state, input).unwrap();
                    assert_eq!(step.target, done.sink.unwrap_or(state));
                    assert!(step.output.index() >= machine.outputs().len());
                }
                let expects_sink = how == Completion::Sink && !machine.is_complete();
                assert_eq!(done.sink.is_some(), expects_sink);
            }
        }
    }

    #[test]
    fn the_default_output_wins_over_a_named_one() {
        let mut builder = mealy("A a 0 B").to_automaton().into_builder();
        builder.default_output = Some("quiet".into());
        let done = builder.build().completed(Completion::Loop, Some("x"));
        let outputs = done.unwrap().automaton.outputs().clone();
        assert_eq!(outputs.iter().collect::<Vec<_>>(), ["0", "quiet"]);
    }
}
