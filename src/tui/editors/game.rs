//! Playing against a black box: apply inputs, watch the outputs, name a state.

use std::sync::Arc;

use ratatui::layout::{Rect, Size};

use super::{Edited, Editor};
use crate::draw::Charset;
use crate::engine::identify::{Game, Position};
use crate::engine::model::{Id, Names, StateId};
use crate::tui::canvas::{Canvas, padded, span, split_left, split_top};
use crate::tui::keys::{Action, Offer};
use crate::tui::theme::Role;
use crate::tui::widgets::exhibit::Marked;
use crate::tui::widgets::picker::Picker;
use crate::tui::widgets::prose;
use crate::tutor::shapes::game::{BlackBox, Play};

const GUESS: char = 'g';
const WIDTH: u16 = 40;
const LABEL_WIDTH: u16 = 8;

pub struct GameEditor {
    black_box: Arc<BlackBox>,
    play: Play,
    position: Position,
    /// What is wrong with the last input.
    warning: Option<String>,
    inputs: Picker,
    /// While a state is being named.
    states: Option<Picker>,
}

fn picker<I: Id>(names: &Names<I>) -> Picker {
    Picker::new(names.iter().map(str::to_owned).collect())
}

impl GameEditor {
    pub fn new(black_box: Arc<BlackBox>) -> Self {
        Self {
            play: Play::default(),
            position: Position::start(&black_box.machine),
            warning: None,
            inputs: picker(black_box.machine.inputs()),
            states: None,
            black_box,
        }
    }

    fn apply_selected(&mut self) {
        let Some(input) = self.black_box.machine.inputs().find(self.inputs.selected()) else {
            return;
        };
        match self.black_box.advance(&self.position, input) {
            Ok(position) => {
                self.play.inputs.push(input);
                self.settle(position, None);
            }
            Err(refusal) => self.warning = Some(refusal.reason),
        }
    }

    fn settle(&mut self, position: Position, guess: Option<StateId>) {
        self.warning = self.black_box.warning(&position);
        (self.position, self.play.guess) = (position, guess);
    }

    /// Takes as much of `play` as can be played.
    fn replay(&mut self, play: Play) {
        let mut position = Position::start(&self.black_box.machine);
        let playable = play.inputs.into_iter().take_while(|&input| {
            let next = self.black_box.advance(&position, input);
            next.map(|next| position = next).is_ok()
        });
        self.play.inputs = playable.collect();
        self.settle(position, play.guess);
    }

    /// The inputs over their outputs, the latest in sight.
    fn draw_run(&self, area: Rect, canvas: &mut Canvas) {
        let inputs = self.black_box.machine.inputs().spell(&self.play.inputs);
        let steps: Vec<_> = inputs
            .into_iter()
            .zip(self.black_box.outputs(&self.play.inputs))
            .collect();
        let (labels, area) = split_left(area, LABEL_WIDTH);
        let widths = steps.iter().rev();
        let widths = widths.map(|step| canvas.width(step.0).max(canvas.width(step.1)) + 1);
        let mut used = 0;
        let fitting = widths.enumerate().take_while(|&(index, width)| {
            used += width;
            index == 0 || used <= usize::from(area.width)
        });
        let fitting: Vec<_> = fitting.map(|(_, width)| width).collect();
        let more = if fitting.len() < steps.len() {
            "◄"
        } else {
            ""
        };
        canvas.put(labels, (0, 0), &format!("input {more}"), Role::Dim);
        canvas.put(labels, (0, 1), "output", Role::Dim);
        let mut x = 0;
        for (step, width) in steps[steps.len() - fitting.len()..]
            .iter()
            .zip(fitting.iter().rev())
        {
            canvas.put(area, (x, 0), step.0, Role::Text);
            canvas.put(area, (x, 1), step.1, Role::Code);
            x += width;
        }
    }
}

impl Editor for GameEditor {
    fn text(&self) -> String {
        self.black_box.write(&self.play)
    }

    fn set_text(&mut self, text: &str) {
        self.states = None;
        self.replay(self.black_box.read(text).unwrap_or_default());
    }

    fn offers(&self) -> Vec<Offer> {
        if self.states.is_some() {
            return vec![
                Offer::new(Action::Confirm, "check"),
                Offer::horizontal("state"),
                Offer::new(Action::Back, "go on playing"),
            ];
        }
        let guess = match self.black_box.game {
            Game::Reach(_) => "it is there",
            _ => "name the state",
        };
        let mut offers = vec![
            Offer::new(Action::Confirm, "apply"),
            Offer::letter(GUESS, guess),
        ];
        offers.extend(self.inputs.offer());
        offers.push(Offer::horizontal("input").quiet());
        offers.push(Offer::new(Action::Backspace, "take back").quiet());
        offers
    }

    fn update(&mut self, action: &Action) -> Edited {
        let black_box = self.black_box.clone();
        let names = black_box.machine.states();
        match (&mut self.states, action) {
            (Some(_), Action::Back | Action::Backspace) => self.states = None,
            (Some(states), _) => {
                if states.update(action) {
                    self.play.guess = names.find(states.selected());
                    self.states = None;
                    return Edited::Submit;
                }
            }
            (None, Action::Text(GUESS)) => match black_box.game {
                Game::Reach(goal) => self.states = Some(Picker::new(vec![names[goal].to_owned()])),
                _ => self.states = Some(picker(names)),
            },
            (None, Action::Backspace) => {
                let mut inputs = std::mem::take(&mut self.play.inputs);
                inputs.pop();
                self.replay(Play {
                    inputs,
                    guess: None,
                });
            }
            (None, _) if self.inputs.update(action) => self.apply_selected(),
            (None, _) => {}
        }
        Edited::GoOn
    }

    fn size(&self, charset: Charset) -> Size {
        Size::new(WIDTH, 8 + self.inputs.rows(WIDTH - 2, charset).min(6))
    }

    fn draw(&self, area: Rect, _: &Marked, canvas: &mut Canvas) {
        let (run, rest) = split_top(padded(area), 3);
        self.draw_run(run, canvas);
        let question = match self.black_box.game {
            Game::NameStart => "It started in",
            _ => "It is now in",
        };
        let (heading, picker) = match &self.states {
            Some(states) => (question, states),
            None => ("Apply", &self.inputs),
        };
        canvas.put(rest, (0, 0), &format!("{heading}:"), Role::Title);
        let rest = split_top(rest, 1).1;
        let rows = picker.rows(rest.width, canvas.charset);
        let (chips, rest) = split_top(rest, rows.min(rest.height.saturating_sub(3).max(1)));
        picker.draw(chips, canvas);
        let guess = self
            .play
            .guess
            .map(|guess| &self.black_box.machine.states()[guess]);
        let said = guess.map(|guess| {
            span(
                format!("You say: {} {guess}.\n", question.to_lowercase()),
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
        let play = self.black_box.read(text).unwrap();
        let count = self.inputs.inputs.len();
        let (mut keys, mut selected) = (Vec::new(), 0);
        for input in play.inputs {
            keys.extend(vec![
                Action::Right;
                (input.index() + count - selected) % count
            ]);
            keys.push(Action::Confirm);
            selected = input.index();
        }
        keys.push(Action::Text(GUESS));
        keys.extend(vec![Action::Right; play.guess.unwrap().index()]);
        keys
    }
}
