//! Driving one machine by keys, or several in step.

mod chart;
mod efsm;
mod layout;
mod panes;
mod plain;
mod run;
mod strip;

use std::cell::Cell;
use std::sync::Arc;

use itertools::Itertools;
use ratatui::layout::Rect;

use crate::analysis::{Model, Pause, Replay, Witness};
use crate::engine::model::StateId;
use crate::tui::canvas::Canvas;
use crate::tui::keys::{Action, Offer, is_offered};
use crate::tui::view::{Context, View};
use crate::tui::widgets::field::Prompt;
use crate::tui::widgets::menu::{Menu, Reply};
use crate::tui::widgets::picker::Picker;
use panes::Pane;
use run::{Run, Seat};
use strip::Strip;

enum Dialog {
    Word(Prompt),
    Choice(Menu),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Maximized {
    Pane(Pane),
    Run,
}

pub struct Drive {
    title: String,
    run: Run,
    picker: Picker,
    strip: Strip,
    /// A word to go through: while the run keeps to it, its next input is the selected one.
    script: Vec<String>,
    dialog: Option<Dialog>,
    maximized: Option<Maximized>,
    /// Where there is room for only one pane of each machine: the user's choice, and the one drawn.
    wanted: Option<Pane>,
    only_pane: Cell<Option<Pane>>,
}

impl Drive {
    fn new(title: &str, seats: impl IntoIterator<Item = Seat>) -> Self {
        let mut seats = seats.into_iter().collect_vec();
        if let [first, others @ ..] = &mut seats[..] {
            others
                .iter_mut()
                .for_each(|seat| seat.panes.place_like(&*first.panes));
        }
        let run = Run::new(seats);
        let inputs = run.seats.iter().flat_map(|seat| seat.driving.inputs());
        let picker = Picker::new(inputs.unique().collect());
        Self {
            title: title.to_owned(),
            strip: Strip::new(&picker.inputs),
            run,
            picker,
            script: Vec::new(),
            dialog: None,
            maximized: None,
            wanted: None,
            only_pane: Cell::new(None),
        }
    }

    pub fn single(model: Arc<Model>) -> Self {
        Self::new("Drive", [Seat::new("", model, None)])
    }

    pub fn from_state(title: &str, model: Arc<Model>, start: StateId) -> Self {
        Self::new(title, [Seat::new("", model, Some(start))])
    }

    /// Drives the machines in step, each under its label.
    pub fn side_by_side(
        title: &str,
        models: impl IntoIterator<Item = (impl Into<String>, Arc<Model>)>,
    ) -> Self {
        Self::new(
            title,
            models
                .into_iter()
                .map(|(label, model)| Seat::new(label, model, None)),
        )
    }

    pub fn watching(title: &str, witness: &Witness) -> Self {
        let seat = |replay: &Replay| {
            Seat::new(
                &replay.label,
                Arc::new(Model::verbatim(replay.machine.clone())),
                replay.start,
            )
        };
        Self::new(title, witness.replays.iter().map(seat)).scripted(witness.word.clone())
    }

    /// Where there is room for only one pane, it is the table or the variables at first.
    pub fn details_first(mut self, wanted: bool) -> Self {
        self.wanted = wanted.then_some(Pane::Details);
        self
    }

    pub fn scripted(mut self, word: Vec<String>) -> Self {
        self.script = word;
        self
    }

    /// Whether a box is open, which takes all keys.
    pub fn is_asking(&self) -> bool {
        self.dialog.is_some()
    }

    /// The inputs fired so far.
    pub fn word(&self) -> impl Iterator<Item = &str> {
        self.run.steps.iter().map(|step| step.input.as_str())
    }

    /// Resets, and fires a word that is written out.
    pub fn run_afresh(&mut self, text: &str, context: &mut Context) {
        self.run.reset();
        let word = self
            .run
            .seats
            .first()
            .and_then(|seat| seat.driving.read(text).ok());
        let result = self.run.fire(word.unwrap_or_default());
        self.pause(result, context);
    }

    /// The next input of the script, if the run has kept to it.
    fn scripted_input(&self) -> Option<&String> {
        let made = self.run.steps.len();
        let keeps_to_it = |_: &&String| self.word().eq(&self.script[..made]);
        self.script.get(made).filter(keeps_to_it)
    }

    fn pause(&mut self, result: Result<(), Pause>, context: &mut Context) {
        self.dialog = None;
        match result {
            Ok(()) => {}
            Err(Pause::Refused(why)) => context.say(why),
            Err(Pause::Ask { question, options }) => {
                self.dialog = Some(Dialog::Choice(Menu::new("Choose", question, options)));
            }
        }
    }

    fn type_word(&mut self, start: &Action) {
        let mut prompt = Prompt::new("Run a word", "Inputs, with spaces between them.");
        prompt.update(start);
        self.dialog = Some(Dialog::Word(prompt));
    }

    fn answer_dialog(&mut self, mut dialog: Dialog, action: &Action, context: &mut Context) {
        let result = match &mut dialog {
            Dialog::Choice(menu) => menu.update(action).map(|reply| match reply {
                Reply::Given(option) => self.run.reply(menu.option(option).to_owned()),
                Reply::Cancelled => {
                    self.run.abandon();
                    Ok(())
                }
            }),
            Dialog::Word(prompt) => match prompt.update(action) {
                Some(Reply::Given(text)) => {
                    let readings = self.run.seats.iter().map(|seat| seat.driving.read(&text));
                    match readings.reduce(|first, next| first.or(next)).transpose() {
                        Ok(word) => Some(self.run.fire(word.unwrap_or_default())),
                        Err(error) => {
                            prompt.note = error.to_string();
                            None
                        }
                    }
                }
                Some(Reply::Cancelled) => Some(Ok(())),
                None => None,
            },
        };
        match result {
            Some(result) => self.pause(result, context),
            None => self.dialog = Some(dialog),
        }
    }

    fn visible_panes(&self) -> Vec<Pane> {
        match (self.maximized, self.only_pane.get()) {
            (Some(Maximized::Run), _) => Vec::new(),
            (Some(Maximized::Pane(pane)), _) | (None, Some(pane)) => vec![pane],
            (None, None) => vec![Pane::Picture, Pane::Details],
        }
    }

    fn pane_offers(&self) -> Vec<Offer> {
        let panes = self.visible_panes();
        let each = itertools::iproduct!(panes, &self.run.seats);
        let offers = each.flat_map(|(pane, seat)| seat.panes.offers(pane));
        let swap = self
            .only_pane
            .get()
            .zip(self.run.seats.first())
            .map(|(pane, seat)| {
                Offer::new(Action::Swap, seat.panes.title(pane.other()).to_lowercase())
            });
        swap.into_iter()
            .chain(offers.unique_by(|offer| offer.label.clone()))
            .collect()
    }

    fn history_offers(&self) -> impl Iterator<Item = Offer> {
        let undo = self
            .run
            .can_undo()
            .then(|| Offer::new(Action::Undo, "undo"));
        let reset = (!self.run.steps.is_empty()).then(|| Offer::new(Action::Reset, "reset"));
        undo.into_iter().chain(reset)
    }

    /// The keys of [`Drive::draw_small`], which leaves the vertical arrows to its host.
    pub fn small_offers(&self) -> Vec<Offer> {
        let quiet = [
            Offer::horizontal("input").quiet(),
            Offer::new(Action::Confirm, "fire it").quiet(),
            Offer::new(Action::TypeWord, "type a word").quiet(),
        ];
        let offers = self.picker.offer().into_iter().chain(self.history_offers());
        offers.chain(self.pane_offers()).chain(quiet).collect()
    }

    /// Whether the action pans a picture that is too large for its pane.
    pub fn pans(&self, action: &Action) -> bool {
        let is_pan = Offer::pan().actions.contains(action);
        is_pan && is_offered(&self.pane_offers(), action)
    }

    fn update_panes(&mut self, action: &Action) {
        let pages = matches!(action, Action::PageUp | Action::PageDown);
        let panes = self.visible_panes();
        if panes.is_empty() {
            self.strip.update(action);
        }
        // With both in sight, the picture is the one that pans, and the details turn pages.
        let takes = |&&pane: &&Pane| panes.len() == 1 || pages == (pane == Pane::Details);
        for &pane in panes.iter().filter(takes) {
            for seat in &mut self.run.seats {
                seat.panes.update(pane, action);
            }
        }
    }
}

impl View for Drive {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn status(&self) -> String {
        match self.script.is_empty() {
            true => String::new(),
            false => format!("the word: {}", self.script.join(" ")),
        }
    }

    fn offers(&self) -> Vec<Offer> {
        let enter = match (&self.dialog, self.scripted_input()) {
            (Some(Dialog::Word(prompt)), _) => return prompt.offers("run it"),
            (Some(Dialog::Choice(menu)), _) => return menu.offers(),
            (None, Some(_)) => "next step",
            (None, None) => "fire",
        };
        let mut offers = vec![Offer::new(Action::Confirm, enter)];
        offers.push(match self.maximized {
            Some(_) => Offer::arrows("pan"),
            None => Offer::horizontal("input"),
        });
        offers.extend(self.picker.offer().map(Offer::quiet));
        offers.extend(self.history_offers());
        offers.push(Offer::new(Action::TypeWord, "word"));
        offers.push(Offer::new(Action::Maximize, "zoom"));
        offers.extend(
            (self.maximized.is_none() && self.pans(&Action::PanDown))
                .then(|| Offer::vertical("pan")),
        );
        offers.extend(self.pane_offers());
        offers
    }

    fn typing(&self) -> bool {
        matches!(self.dialog, Some(Dialog::Word(_)))
    }

    fn shown(&mut self, _: &mut Context) {
        if let Some(input) = self.scripted_input().cloned() {
            self.picker.select(&input);
        }
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        let steps_before = self.run.steps.len();
        let is_vertical = matches!(action, Action::Up | Action::Down);
        let pans = self.maximized.is_some() || is_vertical && self.pans(&action.clone().into_pan());
        let action = if pans && !self.is_asking() {
            action.into_pan()
        } else {
            action
        };
        match (self.dialog.take(), action) {
            (Some(dialog), action) => self.answer_dialog(dialog, &action, context),
            (None, Action::Undo) => self.run.undo(),
            (None, Action::Reset) => self.run.reset(),
            (None, start @ (Action::TypeWord | Action::Paste(_))) => self.type_word(&start),
            (None, Action::Swap) => self.wanted = self.only_pane.get().map(Pane::other),
            (None, Action::Maximize) => {
                self.maximized = match self.maximized {
                    None => Some(Maximized::Pane(Pane::Picture)),
                    Some(Maximized::Pane(Pane::Picture)) => Some(Maximized::Pane(Pane::Details)),
                    Some(Maximized::Pane(Pane::Details)) => Some(Maximized::Run),
                    Some(Maximized::Run) => None,
                };
            }
            (None, action) if self.picker.update(&action) => {
                // A scripted input may be more than the picker's, such as one with its arguments.
                let scripted = self
                    .scripted_input()
                    .filter(|next| action == Action::Confirm && !self.picker.inputs.contains(next));
                let input = scripted
                    .map_or(self.picker.selected(), String::as_str)
                    .to_owned();
                let result = self.run.fire([input]);
                self.pause(result, context);
            }
            (None, action) => self.update_panes(&action),
        }
        if self.run.steps.len() != steps_before {
            self.shown(context);
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        self.draw_whole(area, canvas);
        self.draw_dialog(area, canvas);
    }
}
