//! The deterministic Mealy machine as one flat table.

use super::NoTable;
use super::{Automaton, Builder, InputId, Kind, Names, OutputId, StateId, TooLarge, Transition};

/// What one input does in one state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Step {
    /// The next state.
    pub target: StateId,
    /// The output that is given.
    pub output: OutputId,
}

/// A deterministic Mealy machine, complete or partial, with at least one state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mealy {
    states: Names<StateId>,
    inputs: Names<InputId>,
    outputs: Names<OutputId>,
    initial: StateId,
    /// `inputs.len()`, kept here to spare the inner loops a pointer.
    width: usize,
    cells: Vec<Option<Step>>,
}

/// A word's way through a machine. It is shorter than the word if an input was undefined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    /// The start first, so one more than there are outputs.
    pub states: Vec<StateId>,
    /// One for each input that was defined.
    pub outputs: Vec<OutputId>,
}

impl Mealy {
    /// A machine with no transitions yet, which starts in its first state.
    pub fn blank(
        mut states: Names<StateId>,
        inputs: Names<InputId>,
        outputs: Names<OutputId>,
    ) -> Result<Self, TooLarge> {
        if states.is_empty() {
            states.intern("s0");
        }
        Ok(Self {
            cells: vec![None; TooLarge::check(states.len(), inputs.len())?],
            width: inputs.len(),
            initial: StateId::new(0),
            states,
            inputs,
            outputs,
        })
    }

    /// A machine from its table, a row for each state. It starts in its first state.
    pub fn from_cells(
        states: Names<StateId>,
        inputs: Names<InputId>,
        outputs: Names<OutputId>,
        cells: Vec<Option<Step>>,
    ) -> Self {
        debug_assert!(!states.is_empty() && cells.len() == states.len() * inputs.len());
        Self {
            width: inputs.len(),
            initial: StateId::new(0),
            states,
            inputs,
            outputs,
            cells,
        }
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

    /// The names of the outputs, so that one can be added.
    pub fn outputs_mut(&mut self) -> &mut Names<OutputId> {
        &mut self.outputs
    }

    /// The state that it starts in.
    pub fn initial(&self) -> StateId {
        self.initial
    }

    /// Makes it start in another state.
    pub fn set_initial(&mut self, state: StateId) {
        self.initial = state;
    }

    /// `None` where the transition is missing, as it is for an input that the machine lacks.
    #[inline]
    pub fn step(&self, state: StateId, input: InputId) -> Option<Step> {
        if input.index() >= self.width {
            return None;
        }
        self.cells[state.index() * self.width + input.index()]
    }

    /// Sets or clears one cell of the table.
    pub fn set(&mut self, state: StateId, input: InputId, step: Option<Step>) {
        self.cells[state.index() * self.width..][..self.width][input.index()] = step;
    }

    /// A state's steps, one for each input.
    #[inline]
    pub fn row(&self, state: StateId) -> &[Option<Step>] {
        &self.cells[state.index() * self.width..][..self.width]
    }

    /// The inputs that a state defines, with what they do.
    #[inline]
    pub fn moves(&self, state: StateId) -> impl Iterator<Item = (InputId, Step)> + Clone {
        let cells = self.row(state).iter().enumerate();
        cells.filter_map(|(input, &step)| Some((InputId::new(input), step?)))
    }

    /// Every defined transition, by state and then by input.
    pub fn transitions(&self) -> impl Iterator<Item = (StateId, InputId, Step)> + Clone {
        self.states.ids().flat_map(|state| {
            self.moves(state)
                .map(move |(input, step)| (state, input, step))
        })
    }

    /// Whether every state defines every input.
    pub fn is_complete(&self) -> bool {
        self.cells.iter().all(Option::is_some)
    }

    /// The steps that `word` takes from `start`, up to the first undefined input.
    pub fn walk(&self, start: StateId, word: &[InputId]) -> impl Iterator<Item = Step> {
        word.iter().scan(start, |state, &input| {
            let step = self.step(*state, input)?;
            *state = step.target;
            Some(step)
        })
    }

    /// Applies a word from a state, up to the first input that is undefined.
    pub fn run(&self, start: StateId, word: &[InputId]) -> Run {
        let mut run = Run {
            states: vec![start],
            outputs: Vec::with_capacity(word.len()),
        };
        for step in self.walk(start, word) {
            run.states.push(step.target);
            run.outputs.push(step.output);
        }
        run
    }

    /// Where `word` leads, if all of it is defined.
    pub fn after(&self, start: StateId, word: &[InputId]) -> Option<StateId> {
        word.iter()
            .try_fold(start, |state, &input| Some(self.step(state, input)?.target))
    }

    /// The outputs for `word`, if all of it is defined.
    pub fn answer(&self, start: StateId, word: &[InputId]) -> Option<Vec<OutputId>> {
        let outputs: Vec<_> = self.walk(start, word).map(|step| step.output).collect();
        (outputs.len() == word.len()).then_some(outputs)
    }

    /// The machine on the states `kept`, in that order. `image` says what each target and the
    /// initial state become.
    pub fn mapped(&self, kept: &[StateId], image: impl Fn(StateId) -> StateId) -> Mealy {
        let redirect = |step: &Option<Step>| {
            step.map(|step| Step {
                target: image(step.target),
                ..step
            })
        };
        let mut cells = Vec::with_capacity(kept.len() * self.width);
        for &state in kept {
            cells.extend(self.row(state).iter().map(redirect));
        }
        Mealy {
            states: self.states.select(kept.iter().copied()),
            inputs: self.inputs.clone(),
            outputs: self.outputs.clone(),
            initial: image(self.initial),
            width: self.width,
            cells,
        }
    }

    /// The same machine as a list of transitions.
    pub fn to_automaton(&self) -> Automaton {
        let mut builder = Builder::new(Kind::Mealy);
        builder.states = self.states.clone();
        builder.inputs = self.inputs.clone();
        builder.outputs = self.outputs.clone();
        builder.initial = vec![self.initial];
        builder.transitions.reserve_exact(self.cells.len());
        let all = self.transitions().map(|(source, input, step)| Transition {
            source,
            input: Some(input),
            output: step.output,
            target: step.target,
        });
        builder.transitions.extend(all);
        builder.build()
    }
}

impl Automaton {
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
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::model::{Builder, Kind};

    #[test]
    fn an_input_that_the_machine_lacks_has_no_step() {
        let mut builder = Builder::new(Kind::Mealy);
        builder.add("p", Some("a"), "0", "q");
        builder.add("q", Some("a"), "1", "p");
        let machine = builder.build().to_mealy().unwrap();
        let step = |input| machine.step(machine.initial(), InputId::new(input));
        assert!(step(0).is_some());
        assert_eq!([step(1), step(2)], [None, None]);
    }
}
