//! Any walkthrough, a step at a time.

mod board;
mod panes;
mod play;

use std::cell::{Cell, RefCell};
use std::time::Duration;

use itertools::Itertools;
use ratatui::layout::Rect;

use super::drive::Drive;
use crate::analysis;
use crate::analysis::walkthrough::{
    Body, DocumentFormat, Side, Step, Walkthrough, document, printed, slide,
};
use crate::draw::Role;
use crate::engine::budget::Budget;
use crate::tui::canvas::{Canvas, cells, padded, span, split_bottom};
use crate::tui::keys::{Action, Offer};
use crate::tui::view::{Context, Stepped, View};
use crate::tui::widgets::field::{Field, Prompt};
use crate::tui::widgets::menu::Reply;
use crate::tui::widgets::{list, prose};
use panes::Pane;
use play::Play;

const ASK: char = 'a';
/// For where the space bar folds a tree.
const PLAY: char = 'P';
/// A lower screen has no rows to spare for a frame round the reason.
const ROWS_FOR_A_FRAME: u16 = 28;

pub struct Stepper {
    walkthrough: Box<dyn Walkthrough>,
    index: usize,
    /// A row or node of the main panel, once the user has picked one to hear of.
    picked: Option<usize>,
    /// One for each panel of the step.
    panes: Vec<Pane>,
    titles: Vec<String>,
    zoomed: Option<usize>,
    /// The panels that were last drawn.
    in_sight: RefCell<Vec<usize>>,
    /// The most rows that a reason has needed. Keeping to them holds the panels still.
    why_rows: Cell<u16>,
    /// After the last step.
    both: Option<Drive>,
    play: Play,
    /// Whether each step that can be guessed is first shown as a question, and whether this one is.
    asks_the_room: bool,
    is_question: bool,
    enquiry: Option<Prompt>,
}

impl Stepper {
    pub fn new(walkthrough: impl Walkthrough + 'static) -> Self {
        Self::boxed(Box::new(walkthrough))
    }

    pub fn boxed(walkthrough: Box<dyn Walkthrough>) -> Self {
        let mut stepper = Self {
            index: walkthrough.first_index(),
            walkthrough,
            picked: None,
            panes: Vec::new(),
            titles: Vec::new(),
            zoomed: None,
            in_sight: RefCell::default(),
            why_rows: Cell::new(2),
            both: None,
            play: Play::default(),
            asks_the_room: false,
            is_question: false,
            enquiry: None,
        };
        stepper.go_to(stepper.index);
        stepper.select_node(0);
        stepper
    }

    fn step(&self) -> Step<'_> {
        self.walkthrough.step(self.index, self.picked)
    }

    fn is_last(&self) -> bool {
        self.index + 1 == self.walkthrough.step_count()
    }

    fn go_to(&mut self, index: usize) {
        self.show(index, false);
    }

    fn show(&mut self, index: usize, as_question: bool) {
        (self.index, self.picked) = (index.min(self.walkthrough.step_count() - 1), None);
        self.is_question = as_question && self.walkthrough.prepare_question(self.index);
        if !as_question {
            self.walkthrough.prepare(self.index);
        }
        let panels = self.walkthrough.step(self.index, None).panels;
        // A panel takes over the pane of its title, or else the one in its place.
        let mut old = std::mem::take(&mut self.panes)
            .into_iter()
            .map(Some)
            .collect_vec();
        let titles = std::mem::replace(
            &mut self.titles,
            panels.iter().map(|panel| panel.title.clone()).collect(),
        );
        let namesake = |title: &String| titles.iter().position(|old| old == title);
        let mut kept = self
            .titles
            .iter()
            .map(|title| old[namesake(title)?].take())
            .collect_vec();
        kept.iter_mut()
            .zip(old)
            .filter(|(kept, _)| kept.is_none())
            .for_each(|(kept, old)| *kept = old);
        self.panes = panels
            .iter()
            .zip(kept)
            .map(|(panel, old)| Pane::for_panel(panel, old))
            .collect();
        self.zoomed = self.zoomed.map(|panel| {
            self.titles
                .iter()
                .position(|title| *title == titles[panel])
                .unwrap_or(panel)
        });
        self.zoomed = self.zoomed.filter(|&panel| panel < panels.len());
        drop(panels);
        self.select_node(self.index);
    }

    fn select_node(&mut self, node: usize) {
        let step = self.walkthrough.step(self.index, None);
        if let Some((Pane::Tree(pane), Body::Tree(outline))) = self
            .panes
            .first_mut()
            .zip(step.panels.first().map(|main| &main.body))
        {
            pane.select(outline, node);
            self.picked = Some(node);
        }
    }

    fn forward(&mut self) {
        if self.is_question {
            return self.go_to(self.index);
        } else if !self.is_last() {
            return self.show(self.index + 1, self.asks_the_room);
        }
        let title = |name| format!("{} › {name}", self.walkthrough.title());
        let both = self
            .walkthrough
            .before_and_after()
            .map(|models| Drive::side_by_side(&title("Before and after"), models));
        self.both =
            both.or_else(|| Some(Drive::watching(&title("Run"), &self.walkthrough.witness()?)));
    }

    /// Makes the next step of a play. It stops at a question, and at the end.
    fn play_on(&mut self) {
        self.forward();
        self.play.set(!self.is_question && !self.is_last());
    }

    fn play_key(&self) -> Action {
        match self.panes.first() {
            Some(Pane::Tree(_)) => Action::Text(PLAY),
            _ => Action::Toggle,
        }
    }

    fn answer_enquiry(&mut self, mut prompt: Prompt, action: &Action, context: &mut Context) {
        match prompt.update(action) {
            Some(Reply::Cancelled) => return,
            Some(Reply::Given(text)) => match self.walkthrough.enquire(&text) {
                Ok(answer) => return context.open(Self::boxed(answer)),
                Err(why) => prompt.note = why.to_string(),
            },
            None => {}
        }
        self.enquiry = Some(prompt);
    }

    /// What the vertical keys and a click do: pick a row, make a row's steps, or scroll.
    fn move_vertically(&mut self, action: &Action) {
        let step = self.walkthrough.step(self.index, self.picked);
        let Some((pane, main)) = self.panes.first_mut().zip(step.panels.first()) else {
            return;
        };
        let jump = match (pane, &main.body, self.walkthrough.steps_in_a_row()) {
            (Pane::Tree(pane), Body::Tree(outline), _) => {
                pane.update(outline, action);
                return self.picked = Some(pane.selected());
            }
            (Pane::Table(_, grid), Body::Table(table, focus), _) if step.explains_rows => {
                let row = match action {
                    Action::Click(at) => grid.place_at(*at).map(|(row, _)| row),
                    _ => list::moved(
                        focus.map_or(0, |(row, _)| row),
                        table.shape().0,
                        grid.page(),
                        action,
                    ),
                };
                return self.picked = row.map(|row| row.max(1)).or(self.picked);
            }
            (Pane::Table(_, grid), _, Some(steps)) => {
                let rows = list::moved(self.index / steps, usize::MAX, grid.page(), action);
                rows.map(|row| row * steps + self.index % steps)
            }
            (Pane::Picture(..), _, Some(1)) => list::moved(self.index, usize::MAX, 10, action),
            (pane, ..) => return pane.update(&action.clone().into_pan()),
        };
        drop(step);
        jump.into_iter().for_each(|index| self.go_to(index));
    }

    /// The next panel for which there is no room, or the main one after the last of those.
    fn hidden_panel(&self) -> Option<usize> {
        let (in_sight, step) = (self.in_sight.borrow(), self.step());
        let after = self.zoomed.map_or(0, |panel| panel + 1);
        let is_hidden = |&panel: &usize| {
            !in_sight.is_empty()
                && !in_sight.contains(&panel)
                && step.panels[panel].side != Side::Earlier
        };
        (after..self.panes.len())
            .find(is_hidden)
            .or(self.zoomed.map(|_| 0))
    }

    fn act(&mut self, action: Action, context: &mut Context) {
        if action == Action::Tick {
            if self.play.wait() == Some(Duration::ZERO) {
                self.play_on();
            }
            return;
        } else if self.play.update(&action) {
            return;
        }
        let was_playing = self.play.is_on();
        self.play.set(false);
        match action {
            _ if action == self.play_key() && was_playing => {}
            _ if action == self.play_key() && self.is_last() => {
                self.go_to(0);
                self.play.set(!self.is_last());
            }
            _ if action == self.play_key() => self.play_on(),
            Action::Text(ASK) if self.walkthrough.can_ask() => {
                self.asks_the_room = !self.asks_the_room;
                self.show(self.index, self.is_question && self.asks_the_room);
            }
            Action::Confirm
                if let Some(enquiry) = self.walkthrough.enquiry(self.index, self.picked) =>
            {
                let mut prompt = Prompt::new("Which two?", enquiry.prompt);
                prompt.field = Field::new(&enquiry.suggestion);
                self.enquiry = Some(prompt);
            }
            Action::Watch if let Some(run) = self.walkthrough.run_at(self.index) => {
                let has_variables = run
                    .replays
                    .iter()
                    .any(|replay| replay.machine.as_plain().is_none());
                context.open(
                    Drive::watching(&self.walkthrough.title(), &run)
                        .details_first(has_variables && run.replays.len() > 1),
                );
            }
            Action::Right | Action::Confirm => self.forward(),
            Action::Left | Action::Backspace => self.go_to(self.index.saturating_sub(1)),
            Action::Home => self.go_to(0),
            Action::End => self.go_to(usize::MAX),
            Action::Maximize => {
                self.zoomed = Some(self.zoomed.map_or(0, |panel| panel + 1))
                    .filter(|&panel| panel < self.panes.len())
            }
            Action::Swap => self.zoomed = self.hidden_panel().filter(|&panel| panel > 0),
            Action::Text(key)
                if self
                    .walkthrough
                    .variations()
                    .iter()
                    .any(|&(wanted, _)| wanted == key) =>
            {
                match self.walkthrough.vary(key, self.index) {
                    Ok(index) => self.go_to(index),
                    Err(why) => context.say(why),
                }
            }
            Action::Up
            | Action::Down
            | Action::PageUp
            | Action::PageDown
            | Action::Click(_)
            | Action::Toggle => self.move_vertically(&action),
            _ => {
                let in_sight = self.in_sight.borrow();
                let panes = self.panes.iter_mut().enumerate().filter(|(panel, _)| {
                    self.zoomed
                        .map_or(in_sight.contains(panel), |zoomed| zoomed == *panel)
                });
                panes.for_each(|(_, pane)| pane.update(&action));
            }
        }
    }
}

impl View for Stepper {
    fn title(&self) -> String {
        self.both
            .as_ref()
            .map_or_else(|| self.walkthrough.title(), Drive::title)
    }

    fn status(&self) -> String {
        let step = self.step();
        step.tally.unwrap_or(step.name)
    }

    fn offers(&self) -> Vec<Offer> {
        if let Some(both) = &self.both {
            let mut offers = both.offers();
            if !both.is_asking() {
                offers.insert(2, Offer::new(Action::Backspace, "steps"));
            }
            return offers;
        }
        if let Some(prompt) = &self.enquiry {
            return prompt.offers("show");
        }
        let step = self.step();
        let forward = match self.is_last() {
            _ if self.is_question => Some("answer"),
            true => self.walkthrough.drives_at_the_end().then_some("drive both"),
            false => Some("next"),
        };
        let vertical = match self.walkthrough.steps_in_a_row() {
            _ if step.explains_rows => Offer::vertical("why?"),
            Some(2..) => Offer::vertical("row"),
            Some(_) => Offer::vertical("step").quiet(),
            None => Offer::vertical("scroll").quiet(),
        };
        let [play, pace] = self.play.offers(self.play_key());
        let ask = Offer::letter(
            ASK,
            if self.asks_the_room {
                "stop asking"
            } else {
                "ask the room"
            },
        );
        let hidden = self.hidden_panel().map(|panel| match panel {
            0 => "all".to_owned(),
            _ => step.panels[panel]
                .title
                .split(',')
                .next()
                .unwrap_or_default()
                .to_lowercase(),
        });
        let enquiry = self.walkthrough.enquiry(self.index, self.picked);
        let variations = self
            .walkthrough
            .variations()
            .into_iter()
            .map(|(key, label)| Some(Offer::letter(key, label)));
        let first = [
            forward.map(|label| Offer::new(Action::Right, label)),
            (self.index > 0).then(|| Offer::new(Action::Left, "back")),
            self.walkthrough
                .has_run_at(self.index)
                .then(|| Offer::new(Action::Watch, "run it")),
            Some(play),
            Some(pace),
            enquiry.map(|enquiry| Offer::new(Action::Confirm, enquiry.label)),
            hidden.map(|title| Offer::new(Action::Swap, title)),
            Some(vertical),
        ];
        let last = [
            self.walkthrough.can_ask().then_some(ask),
            Some(Offer::all([Action::Home, Action::End], "first, last")),
            (self.panes.len() > 1).then(|| Offer::new(Action::Maximize, "zoom").quiet()),
        ];
        let in_sight = self.in_sight.borrow();
        let panels = self
            .panes
            .iter()
            .zip(&step.panels)
            .enumerate()
            .filter(|(panel, _)| {
                self.zoomed
                    .map_or(in_sight.contains(panel), |zoomed| zoomed == *panel)
            });
        let of_panes = panels
            .flat_map(|(_, (pane, panel))| pane.offers(panel))
            .unique_by(|offer| offer.label.clone());
        let (mut offers, of_panes) = (
            itertools::chain!(first, variations, last)
                .flatten()
                .collect_vec(),
            of_panes.collect_vec(),
        );
        let before_ends = offers
            .iter()
            .position(|offer| offer.actions.contains(&Action::Home))
            .unwrap_or(0);
        offers.splice(before_ends..before_ends, of_panes);
        offers
    }

    fn typing(&self) -> bool {
        self.enquiry.is_some() || self.both.as_ref().is_some_and(Drive::typing)
    }

    fn poll_every(&self) -> Option<Duration> {
        self.play.wait()
    }

    fn stepper(&mut self) -> Option<&mut dyn Stepped> {
        Some(self)
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        match (&mut self.both, action) {
            (Some(both), Action::Backspace) if !both.is_asking() => self.both = None,
            (Some(both), action) => both.update(action, context),
            (None, action) if let Some(prompt) = self.enquiry.take() => {
                self.answer_enquiry(prompt, &action, context)
            }
            (None, action) => self.act(action, context),
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        if let Some(both) = &self.both {
            return both.draw(area, canvas);
        }
        let step = self.step();
        let why = span(
            &step.why,
            if self.is_question {
                Role::Key
            } else {
                Role::Text
            },
        );
        let text = match (step.rule.as_str(), step.why.as_str()) {
            ("", _) => vec![why],
            (only, "") => vec![span(only, Role::Text)],
            (rule, _) => vec![span(format!("{rule}\n"), Role::Dim), why],
        };
        let frame = 2 * u16::from(area.height >= ROWS_FOR_A_FRAME);
        let rows = prose::wrap(
            &text,
            area.width.saturating_sub(2 + frame).into(),
            canvas.charset,
        )
        .len();
        // Enough for most reasons of this kind from the start, so that no picture has to move.
        let is_board = step.panels.iter().any(|panel| panel.side == Side::Aside);
        let usual = if is_board {
            1 + 160_u16.div_ceil(area.width.saturating_sub(2 + frame).max(1))
                + u16::from(area.width < 80)
        } else {
            0
        };
        self.why_rows.set(
            self.why_rows
                .get()
                .max(cells(rows))
                .max(usual)
                .min((area.height / 2).saturating_sub(2)),
        );
        let (above, foot) = split_bottom(area, self.why_rows.get() + frame);
        let foot = if frame > 0 {
            canvas.pane(
                foot,
                if self.is_question {
                    "Ask the room"
                } else {
                    "Why"
                },
            )
        } else {
            foot
        };
        prose::draw(padded(foot), &text, canvas);

        let places = match self.zoomed {
            Some(panel) => {
                self.panes[panel].join(false, false);
                vec![(panel, above.into())]
            }
            None => panes::lay_out(&self.panes, &step.panels, above, canvas.charset),
        };
        for &(panel, place) in &places {
            self.panes[panel].draw(&step.panels[panel], place, canvas);
        }
        if self.zoomed.is_none() {
            self.in_sight
                .replace(places.into_iter().map(|(panel, _)| panel).collect());
        }
        self.enquiry
            .iter()
            .for_each(|prompt| prompt.draw(area, canvas));
    }
}

impl Stepped for Stepper {
    fn all_steps(
        &mut self,
        format: Option<DocumentFormat>,
        most_cells: usize,
    ) -> analysis::Result<String> {
        let (was_last, budget) = (self.is_last(), &mut Budget::new(most_cells as u64));
        let steps = match format {
            Some(format) => {
                document(&mut *self.walkthrough, format, budget).map(|document| document.text)
            }
            None => printed(&mut *self.walkthrough, budget)
                .process_results(|mut steps| steps.join("\n")),
        };
        self.go_to(if was_last { usize::MAX } else { self.index });
        steps
    }

    fn this_step(&mut self, format: DocumentFormat) -> analysis::Result<String> {
        let panels = self.in_sight.borrow().clone();
        let step = slide(
            &mut *self.walkthrough,
            (self.index, &panels),
            format,
            &mut Budget::default(),
        );
        self.show(self.index, self.is_question);
        step
    }
}
