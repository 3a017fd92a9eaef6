//! Two machines, driven in step to their first difference.

use std::sync::Arc;
use std::time::Duration;

use ratatui::layout::Rect;

use super::chooser::Chooser;
use super::open_machine::Shared;
use super::preparing::Preparing;
use super::tool::Tool;
use crate::analysis::walkthrough::{Ledger, SearchTree};
use crate::analysis::{CompareReport, Model, Overlooking, Relation, Result, compare};
use crate::draw::Role;
use crate::engine::budget::Budget;
use crate::tui::canvas::{Canvas, cells, padded, span, split_top};
use crate::tui::keys::{Action, Offer, is_offered};
use crate::tui::screens::drive::Drive;
use crate::tui::screens::stepper::Stepper;
use crate::tui::view::{Context, View};
use crate::tui::widgets::prose;

const NAME: &str = "Compare";
const ANOTHER: char = 'C';
const SEPARATE: char = 'S';
const ALL: char = 'A';
const ALL_ON_COMMON: char = 'I';
/// A longer difference is left for the user to step through.
const MOST_STEPS_MADE: usize = 2000;

pub fn tool(model: &Arc<Model>, open_machine: &Shared) -> Tool {
    let (model, open_machine) = (model.clone(), open_machine.clone());
    Tool::new(NAME, || Box::new(Compare::new(model, open_machine)))
}

/// The search for a word that separates two machines, to be stepped through.
pub fn separating_tree([left, right]: [Arc<Model>; 2]) -> impl View {
    Preparing::new(
        "Separating word",
        left,
        move |left, budget| SearchTree::of_separation([left, &right], budget),
        Stepper::new,
    )
}

/// The verdict over the two machines.
struct InStep {
    verdict: String,
    drive: Drive,
    steps_to_make: usize,
    models: [Arc<Model>; 2],
    /// Where there is a choice, differing is not yet being separable.
    has_choices: bool,
}

type Compared = ([Arc<Model>; 2], Result<CompareReport>);

impl InStep {
    fn new((models, report): Compared) -> Self {
        let has_choices = report.as_ref().is_ok_and(|report| report.has_choices);
        let verdict = match &report {
            Ok(report) => report.sentence(),
            Err(why) => format!("No verdict: {why}. You can still drive them in step."),
        };
        let word = report
            .ok()
            .and_then(|report| report.difference)
            .map(|found| found.word)
            .unwrap_or_default();
        let labelled = models.clone().map(|model| (model.name().to_owned(), model));
        Self {
            verdict,
            // Where there is a choice of outputs, each step is the user's to make.
            steps_to_make: if has_choices || word.len() > MOST_STEPS_MADE {
                0
            } else {
                word.len()
            },
            has_choices,
            models,
            drive: Drive::side_by_side(NAME, labelled).scripted(word),
        }
    }
}

impl View for InStep {
    fn title(&self) -> String {
        NAME.to_owned()
    }

    fn offers(&self) -> Vec<Offer> {
        let mut offers = self.drive.offers();
        let own = match self.has_choices {
            _ if self.drive.is_asking() => Vec::new(),
            true => vec![Offer::letter(SEPARATE, "separate")],
            false => vec![
                Offer::letter(ALL, "all differences"),
                Offer::letter(ALL_ON_COMMON, "all on the common inputs").quiet(),
            ],
        };
        // An input of that name comes first.
        let own = own
            .into_iter()
            .filter(|offer| !is_offered(&offers, &offer.actions[0]))
            .collect::<Vec<_>>();
        offers.splice(offers.len().min(2)..offers.len().min(2), own);
        offers
    }

    fn typing(&self) -> bool {
        self.drive.typing()
    }

    fn shown(&mut self, context: &mut Context) {
        self.drive.shown(context);
        for _ in 0..std::mem::take(&mut self.steps_to_make) {
            self.drive.update(Action::Confirm, context);
        }
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        let is_ours = !self.drive.is_asking() && !is_offered(&self.drive.offers(), &action);
        match action {
            Action::Tick => {}
            Action::Text(SEPARATE) if is_ours && self.has_choices => {
                context.open(separating_tree(self.models.clone()))
            }
            Action::Text(key @ (ALL | ALL_ON_COMMON)) if is_ours && !self.has_choices => {
                let ([left, right], overlooking) = (
                    self.models.clone(),
                    Overlooking {
                        uncommon_inputs: key == ALL_ON_COMMON,
                        ..Overlooking::default()
                    },
                );
                context.open(Preparing::new(
                    "Differences",
                    left,
                    move |left, budget| {
                        Ledger::of_differences([left.clone(), right.clone()], &overlooking, budget)
                    },
                    Stepper::new,
                ));
            }
            action => self.drive.update(action, context),
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let rows = prose::wrap_text(&self.verdict, padded(area).width, canvas.charset).len();
        let (top, rest) = split_top(area, cells(rows.min(3)));
        prose::draw(padded(top), &[span(&self.verdict, Role::Text)], canvas);
        self.drive.draw(rest, canvas);
    }
}

struct Compare {
    model: Arc<Model>,
    open_machine: Shared,
    chooser: Option<Chooser>,
    pair: Option<Preparing<Compared, InStep>>,
}

impl Compare {
    fn new(model: Arc<Model>, open_machine: Shared) -> Self {
        let mut compare = Self {
            model,
            open_machine,
            chooser: None,
            pair: None,
        };
        compare.start();
        compare
    }

    fn start(&mut self) {
        let (model, rival) = (self.model.clone(), self.open_machine.borrow().rival.clone());
        self.pair = rival.map(|(name, machine)| {
            let name = if name == model.name() {
                format!("the other {name}")
            } else {
                name
            };
            let other = Arc::new(Model::new(machine).named(name));
            let work = move |model: &Arc<Model>, budget: &mut Budget| {
                let report = compare([model, &other], Relation::Equivalence, budget);
                Ok(([model.clone(), other.clone()], report))
            };
            Preparing::new(NAME, model, work, InStep::new)
        });
    }

    fn choose(&mut self, context: &mut Context) {
        let open_machine = self.open_machine.borrow();
        let saved = open_machine.saved().filter(|_| open_machine.is_changed());
        let saved = saved.map(|saved| {
            (
                "before the edits".to_owned(),
                "this machine as it was opened or saved",
                saved.clone(),
            )
        });
        self.chooser = Some(Chooser::new(saved.into_iter().collect(), context));
    }
}

impl View for Compare {
    fn title(&self) -> String {
        NAME.to_owned()
    }

    fn offers(&self) -> Vec<Offer> {
        let (mut offers, extra) = match (&self.chooser, &self.pair) {
            (Some(chooser), _) => (chooser.offers(), Offer::new(Action::Back, "cancel")),
            (None, Some(pair)) => (pair.offers(), Offer::letter(ANOTHER, "other machine")),
            (None, None) => (Vec::new(), Offer::new(Action::Confirm, "choose a machine")),
        };
        if !is_offered(&offers, &Action::Back) {
            offers.insert(offers.len().min(3), extra);
        }
        offers
    }

    fn typing(&self) -> bool {
        self.chooser.as_ref().map_or(
            self.pair.as_ref().is_some_and(View::typing),
            Chooser::typing,
        )
    }

    fn poll_every(&self) -> Option<Duration> {
        match &self.chooser {
            Some(chooser) => chooser.poll_every(),
            None => self.pair.as_ref()?.poll_every(),
        }
    }

    fn shown(&mut self, context: &mut Context) {
        self.pair.iter_mut().for_each(|pair| pair.shown(context));
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        match (&mut self.chooser, &mut self.pair) {
            (Some(chooser), _)
                if action == Action::Back && !is_offered(&chooser.offers(), &action) =>
            {
                self.chooser = None
            }
            (Some(chooser), _) => {
                if let Some(chosen) = chooser.update(&action, context) {
                    chosen.notes.iter().for_each(|note| context.say(note));
                    let edited = chosen
                        .unsaved
                        .and_then(|(_, unsaved)| unsaved.machine.machine().ok());
                    self.open_machine.borrow_mut().rival =
                        Some((chosen.name, edited.unwrap_or(chosen.machine)));
                    self.chooser = None;
                    self.start();
                }
            }
            (None, Some(pair))
                if action != Action::Text(ANOTHER)
                    || pair.typing()
                    || is_offered(&pair.offers(), &action) =>
            {
                pair.update(action, context)
            }
            (None, _) if matches!(action, Action::Confirm | Action::Text(ANOTHER)) => {
                self.choose(context)
            }
            (None, _) => {}
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        match (&self.chooser, &self.pair) {
            (Some(chooser), _) => chooser.draw(area, canvas),
            (None, Some(pair)) => pair.draw(area, canvas),
            (None, None) => {
                let text = "Press Enter to choose a second machine: a file, an example, or this one before your edits. \
                    The two are then driven in step along a shortest word on which they differ.";
                prose::draw(
                    padded(canvas.pane(area, NAME)),
                    &[span(text, Role::Text)],
                    canvas,
                );
            }
        }
    }
}
