//! The steps made so far, on one machine or on several in step.

use super::chart::ChartPanes;
use super::efsm::ExtendedPanes;
use super::panes::Panes;
use super::plain::PlainPanes;
use crate::analysis::Simulator;
use crate::analysis::{Driving, Model, Pause};
use crate::engine::model::{Machine, StateId};
use std::collections::VecDeque;
use std::sync::Arc;

#[derive(Clone)]
pub struct Step {
    pub input: String,
    /// By seat.
    pub moves: Vec<Reply>,
}

#[derive(Clone)]
pub struct Reply {
    replies: Vec<String>,
    /// `None` if the machine refused an input that another took.
    pub output: Option<String>,
    pub place: String,
}

pub struct Run {
    pub seats: Vec<Seat>,
    pub steps: Vec<Step>,
    /// The runs that were reset, the latest last.
    cleared: Vec<Vec<Step>>,
    waiting: VecDeque<String>,
    /// Of the first waiting input: the seats that have moved, and the next one's replies.
    moved: Vec<Reply>,
    replies: Vec<String>,
}

impl Run {
    pub fn new(seats: Vec<Seat>) -> Self {
        Self {
            seats,
            steps: Vec::new(),
            cleared: Vec::new(),
            waiting: VecDeque::new(),
            moved: Vec::new(),
            replies: Vec::new(),
        }
    }

    pub fn fire(&mut self, word: impl IntoIterator<Item = String>) -> Result<(), Pause> {
        self.waiting.extend(word);
        while let Some(input) = self.waiting.front().cloned() {
            let stepped = self.step(input);
            if matches!(stepped, Err(Pause::Refused(_))) {
                self.abandon();
            }
            stepped?;
            self.waiting.pop_front();
        }
        Ok(())
    }

    pub fn reply(&mut self, reply: String) -> Result<(), Pause> {
        self.replies.push(reply);
        self.fire([])
    }

    fn step(&mut self, mut input: String) -> Result<(), Pause> {
        let has_refusal = |step: &Step| step.moves.iter().any(|made| made.output.is_none());
        if self.steps.last().is_some_and(has_refusal) {
            let why = "One machine could not take the last input. Undo that step to go on.";
            return Err(Pause::Refused(why.to_owned()));
        }
        let mut refusal = String::new();
        for seat in &mut self.seats[self.moved.len()..] {
            let (output, replies) = match seat.driving.fire(&input, &self.replies) {
                Ok(fired) => {
                    seat.panes.stepped();
                    self.waiting[0].clone_from(&fired.input);
                    input = fired.input;
                    (Some(fired.output), fired.replies)
                }
                Err(Pause::Refused(why)) => {
                    refusal = why;
                    (None, Vec::new())
                }
                Err(question) => return Err(question),
            };
            self.replies.clear();
            self.moved.push(Reply {
                replies,
                output,
                place: place(&seat.label, &seat.driving),
            });
        }
        let moves = std::mem::take(&mut self.moved);
        if moves.iter().all(|made| made.output.is_none()) {
            return Err(Pause::Refused(refusal));
        }
        self.steps.push(Step { input, moves });
        Ok(())
    }

    /// Drops the inputs that wait, and a step that is half made.
    pub fn abandon(&mut self) {
        self.waiting.clear();
        self.moved.clear();
        self.replies.clear();
        for seat in &mut self.seats {
            seat.driving.truncate(self.steps.len());
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.steps.is_empty() || !self.cleared.is_empty()
    }

    /// Takes back the last step or, at the start, the last reset.
    pub fn undo(&mut self) {
        if self.steps.pop().is_some() {
            return self.abandon();
        }
        self.steps = self.cleared.pop().unwrap_or_default();
        for step in &self.steps {
            for (seat, made) in self.seats.iter_mut().zip(&step.moves) {
                // Each was made once already, so it goes the same way.
                let _ = seat.driving.fire(&step.input, &made.replies);
            }
        }
    }

    pub fn reset(&mut self) {
        if !self.steps.is_empty() {
            self.cleared.push(std::mem::take(&mut self.steps));
        }
        self.abandon();
    }
}

pub struct Seat {
    /// Empty where there is only one machine.
    pub label: String,
    pub driving: Driving,
    pub panes: Box<dyn Panes>,
    pub start: String,
    pub first_output: String,
}

impl Seat {
    /// Without `start`, the machine starts in its initial state.
    pub fn new(label: impl Into<String>, model: Arc<Model>, start: Option<StateId>) -> Self {
        let panes: Box<dyn Panes> = match &**model.machine() {
            Machine::Plain(machine) => {
                Box::new(PlainPanes::new(model.shared_plain(machine).clone()))
            }
            Machine::Efsm(machine) => Box::new(ExtendedPanes::new(machine.clone())),
            Machine::Chart(chart) => Box::new(ChartPanes::new(Arc::new((**chart).clone()))),
        };
        let (label, driving): (String, _) = (label.into(), Driving::new(model, start));
        Self {
            start: place(&label, &driving),
            first_output: driving.first_output(),
            label,
            driving,
            panes,
        }
    }
}

/// Beside another machine there is no pane for the variables, so the run shows them.
fn place(label: &str, driving: &Driving) -> String {
    let has_variables = driving.model.machine().as_plain().is_none();
    match driving
        .here()
        .filter(|_| has_variables && !label.is_empty())
    {
        Some(here) => Simulator::of(&driving.model).whole_place(&here.position),
        None => driving.place(),
    }
}
