//! Playing against a black box: apply inputs, watch the outputs, make a guess.

use std::sync::Arc;

use ratatui::layout::{Rect, Size};

use super::{Edited, Editor};
use crate::draw::{Charset, Role};
use crate::engine::model::InputId;
use crate::tui::canvas::{Canvas, cells, padded, span, split_left, split_top};
use crate::tui::keys::{Action, Offer};
use crate::tui::widgets::exhibit::Marked;
use crate::tui::widgets::picker::Picker;
use crate::tui::widgets::prose;
use crate::tutor::shapes::game::{Opponent, Play};
use crate::tutor::wording::counted;

const GUESS: char = 'g';
const WIDTH: u16 = 40;
const LABEL_WIDTH: u16 = 8;
const MOST_RUNS: u16 = 40;
const ROWS_OF_RUN: u16 = 2;

pub struct GameEditor {
    opponent: Arc<dyn Opponent>,
    play: Play,
    /// The outputs of the runs in sight, the latest first.
    outputs: Vec<Vec<String>>,
    /// What is wrong with the last input.
    warning: Option<String>,
    inputs: Picker,
    /// While a guess is being made.
    guesses: Option<Picker>,
}

impl GameEditor {
    pub fn new(opponent: Arc<dyn Opponent>) -> Self {
        Self {
            play: Play::default(),
            outputs: Vec::new(),
            warning: None,
            inputs: Picker::new(opponent.inputs().iter().map(str::to_owned).collect()),
            guesses: None,
            opponent,
        }
    }

    fn runs_in_sight(&self) -> u16 {
        if self.opponent.resets() {
            cells(self.play.runs().count()).clamp(3, MOST_RUNS)
        } else {
            1
        }
    }

    /// Changes the play, and cuts off an input that may not be applied.
    fn change(&mut self, change: impl FnOnce(&mut Play)) {
        self.play.guess = None;
        change(&mut self.play);
        self.warning = match self.opponent.refusal(&self.play.run) {
            Some((allowed, why)) => {
                self.play.run.truncate(allowed);
                Some(why)
            }
            None => self.opponent.warning(&self.play.run),
        };
        let runs = self.opponent.outputs(&self.play).into_iter().rev();
        self.outputs = runs.take(self.runs_in_sight().into()).collect();
    }

    /// The inputs over their outputs, the latest in sight.
    fn draw_run(&self, area: Rect, run: &[InputId], outputs: &[String], canvas: &mut Canvas) {
        let steps = self.opponent.inputs().spell(run).into_iter().zip(outputs);
        let steps = steps.map(|(i, o)| (i, o, canvas.width(i).max(canvas.width(o)) + 1));
        let steps: Vec<_> = steps.collect();
        let (labels, area) = split_left(area, LABEL_WIDTH);
        let (mut first, mut width) = (0, steps.iter().map(|step| step.2).sum::<usize>());
        while width > usize::from(area.width) && first + 1 < steps.len() {
            width -= steps[first].2;
            first += 1;
        }
        canvas.put(
            labels,
            (0, 0),
            if first > 0 { "input ◄" } else { "input" },
            Role::Dim,
        );
        canvas.put(labels, (0, 1), "output", Role::Dim);
        steps[first..].iter().fold(0, |x, &(input, output, width)| {
            canvas.put(area, (x, 0), input, Role::Text);
            canvas.put(area, (x, 1), output, Role::Code);
            x + width
        });
    }
}

impl Editor for GameEditor {
    fn text(&self) -> String {
        self.play.write(&*self.opponent)
    }

    fn set_text(&mut self, text: &str) {
        let read = Play::read(text, &*self.opponent).unwrap_or_default();
        self.guesses = None;
        self.change(|play| *play = read);
    }

    fn offers(&self) -> Vec<Offer> {
        if self.guesses.is_some() {
            return vec![
                Offer::new(Action::Confirm, "check"),
                Offer::horizontal("guess"),
                Offer::new(Action::Back, "go on playing"),
            ];
        }
        let mut offers = vec![
            Offer::new(Action::Confirm, "apply"),
            Offer::letter(GUESS, "guess"),
        ];
        let can_reset = self.opponent.resets() && !self.play.run.is_empty();
        offers.extend(can_reset.then(|| Offer::new(Action::Add, "reset")));
        offers.extend(self.inputs.offer());
        offers.push(Offer::horizontal("input").quiet());
        offers.push(Offer::new(Action::Backspace, "take back").quiet());
        offers
    }

    fn update(&mut self, action: &Action) -> Edited {
        match (&mut self.guesses, action) {
            (Some(_), Action::Back | Action::Backspace) => self.guesses = None,
            (Some(guesses), _) => {
                if guesses.update(action) {
                    self.play.guess = Some(guesses.selected().to_owned());
                    self.guesses = None;
                    return Edited::Submit;
                }
            }
            (None, Action::Text(GUESS)) => {
                self.guesses = Some(Picker::new(self.opponent.guesses()))
            }
            (None, Action::Add) => {
                self.change(|play| play.earlier.push(std::mem::take(&mut play.run)))
            }
            (None, Action::Backspace) => self.change(|play| {
                if play.run.pop().is_none() {
                    play.run = play.earlier.pop().unwrap_or_default();
                }
            }),
            (None, _) if self.inputs.update(action) => {
                let input = self.opponent.inputs().find(self.inputs.selected());
                self.change(|play| play.run.extend(input));
            }
            (None, _) => {}
        }
        Edited::GoOn
    }

    fn size(&self, charset: Charset) -> Size {
        let chips = self.inputs.rows(WIDTH - 2, charset).min(6);
        Size::new(WIDTH, ROWS_OF_RUN * self.runs_in_sight() + chips + 5)
    }

    fn draw(&self, area: Rect, _: &Marked, canvas: &mut Canvas) {
        let mut rest = padded(area);
        let room = usize::from(rest.height.saturating_sub(3) / ROWS_OF_RUN).max(1);
        canvas.more(
            area,
            [
                false,
                self.play.runs().count() > room.min(self.outputs.len()),
                false,
                false,
            ],
        );
        let runs: Vec<_> = self
            .play
            .runs()
            .rev()
            .zip(&self.outputs)
            .take(room)
            .collect();
        for (run, outputs) in runs.into_iter().rev() {
            let rows;
            (rows, rest) = split_top(rest, ROWS_OF_RUN);
            self.draw_run(rows, run, outputs, canvas);
        }
        let (heading, picker) = match &self.guesses {
            Some(guesses) => (self.opponent.claim(), guesses),
            None => ("Apply", &self.inputs),
        };
        let gap = u16::from(rest.height > 5);
        canvas.put(rest, (0, gap.into()), &format!("{heading}:"), Role::Title);
        let runs = self.play.runs().filter(|run| !run.is_empty());
        let cost: usize = runs
            .map(|run| run.len() + usize::from(self.opponent.resets()))
            .sum();
        let so_far = if self.opponent.resets() {
            format!("cost {cost}")
        } else {
            counted(cost, "input")
        };
        canvas.put_right(rest, gap.into(), &so_far, Role::Dim);
        let (chips, rest) = split_top(
            split_top(rest, gap + 1).1,
            picker.rows(rest.width, canvas.charset),
        );
        picker.draw(chips, canvas);
        let said = self.play.guess.as_ref();
        let said = said.map(|guess| {
            span(
                format!("You say: {} {guess}.\n", self.opponent.claim()),
                Role::Text,
            )
        });
        let warning = self
            .warning
            .as_ref()
            .map(|warning| span(warning, Role::Bad));
        prose::draw(
            rest,
            &Vec::from_iter(said.into_iter().chain(warning)),
            canvas,
        );
    }

    #[cfg(test)]
    fn keys_for(&self, text: &str) -> Vec<Action> {
        let play = Play::read(text, &*self.opponent).unwrap();
        let count = self.inputs.inputs.len();
        let (mut keys, mut selected) = (Vec::new(), 0);
        for (index, run) in play.runs().enumerate() {
            keys.extend((index > 0).then_some(Action::Add));
            for input in run {
                keys.extend(vec![
                    Action::Right;
                    (input.index() + count - selected) % count
                ]);
                keys.push(Action::Confirm);
                selected = input.index();
            }
        }
        let guess = self
            .opponent
            .guesses()
            .into_iter()
            .position(|g| Some(g) == play.guess);
        keys.push(Action::Text(GUESS));
        keys.extend(vec![Action::Right; guess.unwrap()]);
        keys
    }
}
