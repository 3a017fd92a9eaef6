//! Two machines, driven in step to their first difference.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use ratatui::layout::Rect;

use super::chooser::Chooser;
use super::desk::Shared;
use super::nondet::separating_tree;
use super::preparing::Preparing;
use super::tool::{Tool, observed, plain};
use crate::engine::budget::Budget;
use crate::engine::kinds::difference;
use crate::engine::model::{Automaton, InputId, Kind, Machine, Names};
use crate::engine::nondet::{Pair, Side};
use crate::format::words::write_word;
use crate::tui::canvas::{Canvas, cells, padded, span, split_top};
use crate::tui::keys::{Action, Offer, is_offered};
use crate::tui::screens::drive::Drive;
use crate::tui::screens::drive::driver::Driver;
use crate::tui::screens::drive::plain::PlainDriver;
use crate::tui::theme::Role;
use crate::tui::view::{Context, View};
use crate::tui::widgets::prose;

const NAME: &str = "Compare";
const ANOTHER: char = 'C';
const SEPARATE: char = 'S';
/// A longer difference is left for the user to step through.
const MOST_STEPS_MADE: usize = 2000;

pub fn tool(desk: &Shared) -> Tool {
    let desk = desk.clone();
    Tool::new(NAME, || Box::new(Compare::new(desk)))
}

struct Findings {
    machines: [(String, Automaton); 2],
    verdict: String,
    word: Vec<String>,
    steps_to_make: usize,
    /// Where there is a choice, differing is not yet being separable.
    with_choices: Option<Pair>,
}

/// A verdict, and the word that shows a difference.
type Verdict = (String, Vec<String>);

fn differ_on(word: &[InputId], inputs: &Names<InputId>) -> Verdict {
    let verdict = match word {
        [] => "They differ before any input, in their initial states.".to_owned(),
        _ => format!(
            "They differ. A shortest word that shows it: {}",
            write_word(word, inputs)
        ),
    };
    (
        verdict,
        inputs.spell(word).into_iter().map(str::to_owned).collect(),
    )
}

/// Nondeterministic machines are compared by the sets of answers that they may give.
fn by_answers(machines: &[(String, Automaton); 2], budget: &mut Budget) -> Result<Option<Verdict>> {
    let pair = Pair::of(&machines[0].1, &machines[1].1)?;
    let machine = pair.machine(Side::Left);
    Ok(pair.difference(budget).into_result()?.map(|trace| {
        let (verdict, word) = differ_on(&trace.word, machine.inputs());
        let [more, less] = [trace.only, trace.only.other()].map(|side| &machines[side as usize].0);
        let answer = write_word(&trace.answer(), machine.outputs());
        let reduction = match pair.is_reduction_without(&trace, budget) {
            true => format!(", and {less} is a reduction of it"),
            false => String::new(),
        };
        (
            format!("{verdict}\nOnly {more} may answer {answer}{reduction}"),
            word,
        )
    }))
}

fn findings([one, other]: [(String, Arc<Machine>); 2], budget: &mut Budget) -> Result<Findings> {
    let other_name = if one.0 == other.0 {
        format!("the other {}", other.0)
    } else {
        other.0
    };
    let machines = [
        (one.0, plain(&observed(&one.1), budget)?),
        (other_name, plain(&observed(&other.1), budget)?),
    ];
    let [(_, left), (_, right)] = &machines;
    let by_language = left.kind() == Kind::Acceptor && right.kind() == Kind::Acceptor;
    let has_one_answer = by_language || left.is_deterministic() && right.is_deterministic();
    let found = match has_one_answer {
        true => difference(left, right, budget)
            .map(|found| found.map(|it| differ_on(&it.word, &it.inputs)))
            .map_err(Into::into),
        false => by_answers(&machines, budget),
    };
    let no_word = |verdict: &str| (verdict.to_owned(), Vec::new());
    let (verdict, word) = match found {
        Ok(Some(verdict)) => verdict,
        Ok(None) if by_language => no_word("They are equivalent: they accept the same words."),
        Ok(None) => no_word("They are equivalent: every word gets the same answers from both."),
        Err(why) => no_word(&format!(
            "No verdict: {why}. You can still drive them in step."
        )),
    };
    // Where there is a choice of outputs, each step is the user's to make.
    let steps_to_make = if has_one_answer && word.len() <= MOST_STEPS_MADE {
        word.len()
    } else {
        0
    };
    Ok(Findings {
        with_choices: (!has_one_answer)
            .then(|| Pair::of(left, right).ok())
            .flatten(),
        machines,
        verdict,
        word,
        steps_to_make,
    })
}

/// The verdict over the two machines.
struct InStep {
    verdict: String,
    drive: Drive,
    steps_to_make: usize,
    with_choices: Option<Pair>,
}

impl InStep {
    fn new(findings: Findings) -> Self {
        let seat = |(name, machine)| {
            (
                name,
                Box::new(PlainDriver::new(Arc::new(machine), None)) as Box<dyn Driver>,
            )
        };
        Self {
            verdict: findings.verdict,
            with_choices: findings.with_choices,
            steps_to_make: findings.steps_to_make,
            drive: Drive::new(NAME, findings.machines.map(seat)).scripted(findings.word),
        }
    }
}

impl View for InStep {
    fn title(&self) -> String {
        NAME.to_owned()
    }

    fn offers(&self) -> Vec<Offer> {
        let mut offers = self.drive.offers();
        if self.with_choices.is_some() && !self.drive.is_asking() {
            offers.insert(offers.len().min(2), Offer::letter(SEPARATE, "separate"));
        }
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
        match (action, &self.with_choices) {
            (Action::Tick, _) => {}
            (Action::Text(SEPARATE), Some(pair)) if !self.drive.is_asking() => {
                context.open(separating_tree(pair.clone()));
            }
            (action, _) => self.drive.update(action, context),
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
    desk: Shared,
    chooser: Option<Chooser>,
    pair: Option<Preparing<Findings, InStep>>,
}

impl Compare {
    fn new(desk: Shared) -> Self {
        let mut compare = Self {
            desk,
            chooser: None,
            pair: None,
        };
        compare.start();
        compare
    }

    fn start(&mut self) {
        let desk = self.desk.borrow();
        self.pair = desk.rival.clone().map(|rival| {
            let machines = [(desk.name.clone(), desk.machine().clone()), rival];
            Preparing::new(
                NAME,
                Budget::default(),
                |budget| findings(machines, budget),
                InStep::new,
            )
        });
    }

    fn choose(&mut self, context: &mut Context) {
        let desk = self.desk.borrow();
        let saved = desk.saved().filter(|_| desk.is_changed());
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
                    self.desk.borrow_mut().rival =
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
