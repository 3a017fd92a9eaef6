//! A run that shows why an answer is wrong.

use std::sync::Arc;

use crate::draw::aligned;
use crate::engine::model::{Machine, Mealy, StateId};

/// One word on one or more machines. The screen can replay it step by step.
#[derive(Clone, Debug)]
pub struct Witness {
    /// The inputs, by name.
    pub word: Vec<String>,
    /// What each machine makes of the word.
    pub replays: Vec<Replay>,
}

/// One machine's answer to a witness's word.
#[derive(Clone, Debug)]
pub struct Replay {
    /// What the reader knows this machine as.
    pub label: String,
    /// The machine that the word is run on.
    pub machine: Arc<Machine>,
    /// Where the run starts, if not in the initial state.
    pub start: Option<StateId>,
    /// One for each input, up to the first that is undefined.
    pub outputs: Vec<String>,
}

impl Witness {
    /// The word on no machine yet.
    pub fn of<S: ToString>(word: impl IntoIterator<Item = S>) -> Self {
        Self {
            word: word.into_iter().map(|input| input.to_string()).collect(),
            replays: Vec::new(),
        }
    }

    /// Adds a run from the machine's initial state.
    pub fn on(self, label: impl Into<String>, machine: &Mealy) -> Self {
        self.with_run(label.into(), machine, None)
    }

    /// Adds a run from each of `states`.
    pub fn from_states(self, machine: &Mealy, states: &[StateId]) -> Self {
        states.iter().fold(self, |witness, &state| {
            let label = format!("from {}", &machine.states()[state]);
            witness.with_run(label, machine, Some(state))
        })
    }

    fn with_run(mut self, label: String, machine: &Mealy, start: Option<StateId>) -> Self {
        let known = self.word.iter().map_while(|i| machine.inputs().find(i));
        let word: Vec<_> = known.collect();
        let steps = machine.walk(start.unwrap_or(machine.initial()), &word);
        let outputs = steps.map(|step| machine.outputs()[step.output].to_owned());
        self.replays.push(Replay {
            label,
            machine: Arc::new(machine.into()),
            start,
            outputs: outputs.collect(),
        });
        self
    }

    /// The inputs and, under them, each machine's outputs. The first that differs is in brackets.
    pub fn table(&self) -> String {
        let first = self.replays.first().map_or(&[][..], |first| &first.outputs);
        let outputs = self.replays.iter().map(|replay| {
            let steps = 0..self.word.len().min(replay.outputs.len() + 1);
            let differs = (steps.clone()).find(|&step| replay.outputs.get(step) != first.get(step));
            let cells = steps.map(move |step| {
                let output = replay.outputs.get(step).map_or("undefined", String::as_str);
                if differs == Some(step) {
                    return format!("[{output}]");
                }
                format!(" {output}")
            });
            [replay.label.clone()].into_iter().chain(cells).collect()
        });
        let inputs = self.word.iter().map(|input| format!(" {input}"));
        let inputs: Vec<_> = ["input".to_owned()].into_iter().chain(inputs).collect();
        aligned([inputs].into_iter().chain(outputs))
    }
}
