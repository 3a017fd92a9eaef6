//! A run that shows why an answer is wrong.

use std::sync::Arc;

use crate::draw::{Cells, Role, Row, Sheet};
use crate::engine::model::{Machine, Mealy, StateId};

/// One word on one or more machines. The screen can replay it step by step.
#[derive(Clone, Debug)]
pub struct Witness {
    /// The inputs, by name.
    pub word: Vec<String>,
    /// What each machine makes of the word.
    pub replays: Vec<Replay>,
    /// Whether the states that the runs go through are the point, and so are shown too.
    pub shows_states: bool,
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
            shows_states: false,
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

    /// With a question mark for each last output, where that is what the reader has to find.
    pub fn up_to_the_question(mut self) -> Self {
        let lasts = self
            .replays
            .iter_mut()
            .filter_map(|replay| replay.outputs.last_mut());
        lasts.for_each(|last| *last = "?".to_owned());
        self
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

    /// The inputs and, under them, each machine's outputs. The first that differs is marked.
    pub(crate) fn sheet(&self) -> Sheet {
        let first = self.replays.first().map_or(&[][..], |first| &first.outputs);
        let row = |replay: &Replay| {
            let steps = 0..self.word.len().min(replay.outputs.len() + 1);
            let differs = (steps.clone()).find(|&step| replay.outputs.get(step) != first.get(step));
            let mut states = self.states_of(replay).into_iter().skip(1);
            let cells = steps
                .clone()
                .map(|step| match (replay.outputs.get(step), states.next()) {
                    (None, _) => "undefined".to_owned(),
                    (Some(output), Some(state)) => format!("{state}/{output}"),
                    (Some(output), None) => output.clone(),
                });
            let marks = steps.clone().map(|step| {
                (
                    Role::marked_if(differs == Some(step) && !self.shows_states),
                    None,
                )
            });
            Row {
                styles: [Default::default()].into_iter().chain(marks).collect(),
                ..Row::new(&replay.label, cells)
            }
        };
        Sheet {
            corner: "input".to_owned(),
            ..Sheet::new(self.word.clone(), self.replays.iter().map(row).collect())
        }
    }

    /// Where a run is at the start and after each input, if that is to be shown.
    fn states_of(&self, replay: &Replay) -> Vec<String> {
        let Some(machine) = replay.machine.as_plain().filter(|_| self.shows_states) else {
            return Vec::new();
        };
        let mut inputs = self.word.iter().map(|input| machine.inputs().find(input));
        let next =
            |&state: &StateId| Some(machine.on(state, Some(inputs.next()??)).first()?.target);
        let states = std::iter::successors(Some(replay.start.unwrap_or(machine.initial())), next);
        states
            .map(|state| machine.states()[state].to_owned())
            .collect()
    }

    /// The same table as text, with brackets for the marks.
    pub fn table(&self) -> String {
        let printed = self.sheet().printed_with_marks();
        printed
            .lines()
            .map(|line| line.strip_prefix(' ').unwrap_or(line).to_owned() + "\n")
            .collect()
    }
}
