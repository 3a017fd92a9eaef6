//! The steps made so far, on one machine or on several in step.

use std::collections::VecDeque;

use super::driver::{Driver, Fired};

pub struct Seat {
    /// Empty where there is only one machine.
    pub label: String,
    pub driver: Box<dyn Driver>,
    pub start: String,
    pub first_output: String,
}

impl Seat {
    pub fn new(label: impl Into<String>, driver: Box<dyn Driver>) -> Self {
        Self {
            label: label.into(),
            start: driver.place(),
            first_output: driver.first_output().unwrap_or_default(),
            driver,
        }
    }
}

#[derive(Clone)]
pub struct Step {
    pub input: String,
    /// By seat.
    pub moves: Vec<Move>,
}

#[derive(Clone)]
pub struct Move {
    replies: Vec<String>,
    /// `None` if the machine refused an input that another took.
    pub output: Option<String>,
    pub place: String,
}

/// Why a run stopped before all inputs were fired.
pub enum Pause {
    Refused(String),
    /// Go on with [`Run::reply`], or give up with [`Run::abandon`].
    Ask {
        question: String,
        options: Vec<String>,
    },
}

pub struct Run {
    pub seats: Vec<Seat>,
    pub steps: Vec<Step>,
    /// The runs that were reset, the latest last.
    cleared: Vec<Vec<Step>>,
    waiting: VecDeque<String>,
    /// Of the first waiting input: the seats that have moved, and the next one's replies.
    moved: Vec<Move>,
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
            let output = match seat.driver.fire(&input, &self.replies) {
                Fired::Ask { question, options } => return Err(Pause::Ask { question, options }),
                Fired::Done(output) => {
                    // The other seats then need not ask for the same values.
                    if let Some(full) = seat.driver.last_input() {
                        self.replies.clear();
                        self.waiting[0].clone_from(&full);
                        input = full;
                    }
                    Some(output)
                }
                Fired::Refused(why) => {
                    refusal = why;
                    None
                }
            };
            self.moved.push(Move {
                replies: std::mem::take(&mut self.replies),
                output,
                place: seat.driver.place(),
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
            seat.driver.truncate(self.steps.len());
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
                seat.driver.fire(&step.input, &made.replies);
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
