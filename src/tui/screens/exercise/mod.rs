//! Answering an exercise, part by part.

mod checking;
mod feedback;
mod layout;
mod lesson_pane;
mod part_view;
mod sheets;
mod work;

use std::time::Duration;

use ratatui::layout::Rect;

use super::drive::Drive;
use super::lesson::Lesson;
use super::sitting::clock;
use super::{item_title, solved_so_far};
use crate::draw::Role;
use crate::store::Stamp;
use crate::store::practice::{Purpose, Seat};
use crate::tui::canvas::{Canvas, Span, cells, padded, span, split_top};
use crate::tui::editors::Edited;
use crate::tui::job::{Job, POLL};
use crate::tui::keys::{Action, Offer, is_offered};
use crate::tui::view::{Context, Request, View};
use crate::tui::widgets::menu::{Menu, Reply};
use crate::tui::widgets::prose;
use crate::tutor::Witness;
use crate::tutor::course::{Content, Fault, Rules};
use checking::Outcome;
use feedback::Feedback;
use lesson_pane::LessonPane;
use part_view::PartView;
use work::Work;

pub struct Exercise {
    title: String,
    solved_so_far: String,
    work: Work,
    part_view: PartView,
    job: Option<Job<Outcome>>,
    /// A question, and the action that a yes carries out.
    confirming: Option<(Menu, Action)>,
    /// The answer as it stands was checked and is right.
    is_solved: bool,
    /// By part, once the solution is revealed.
    explanations: Vec<String>,
    /// When the time of its exam is up.
    ends: Option<Stamp>,
    rules: Rules,
    /// The budget for a check.
    check_budget: u64,
    has_variants: bool,
    lesson: Option<LessonPane>,
    wants_lesson: Option<bool>,
    /// Whether the last key typed a part of a word, so that undo takes back whole words.
    is_within_word: bool,
}

impl Exercise {
    pub fn open(position: usize, context: &mut Context) -> Result<Self, Fault> {
        let work = Work::open(context.course.clone(), position, &mut context.student)?;
        Self::on(work, context)
    }

    /// A question of practice or of a mock exam.
    pub fn open_seat(seat: Seat, context: &mut Context) -> Result<Self, Fault> {
        Self::on(
            Work::open_seat(context.course.clone(), seat, &mut context.student)?,
            context,
        )
    }

    fn on(work: Work, context: &mut Context) -> Result<Self, Fault> {
        let position = work.position;
        if work.was_changed {
            context.say("This exercise was changed since you answered it. Look your answer over.");
        }
        let exercise = context.course.exercise_at(position)?;
        let sitting = work
            .seat
            .and_then(|seat| context.student.sitting(seat.purpose));
        let is_exam = sitting.is_some_and(|sitting| sitting.ends.is_some());
        let rules = if is_exam {
            Rules::EXAM
        } else {
            context.course.rules_for(exercise)
        };
        let title = match work.seat.zip(sitting) {
            Some((seat, sitting)) => {
                let name = sitting.title.split(':').next().unwrap_or_default();
                format!(
                    "{name} {}/{} › {}",
                    seat.index + 1,
                    sitting.questions.len(),
                    context.course.items[position].title
                )
            }
            None => item_title(position, context),
        };
        let lesson = context
            .course
            .lesson_before(position)
            .filter(|_| !is_exam)
            .and_then(|lesson| match &context.course.items[lesson].content {
                Content::Lesson(text) => Some(LessonPane::new(lesson, text.markdown())),
                Content::Exercise(_) => None,
            });
        Ok(Self {
            title,
            solved_so_far: solved_so_far(context),
            part_view: PartView::new(&work, rules.checking),
            has_variants: exercise.has_variants() && work.seat.is_none(),
            work,
            job: None,
            confirming: None,
            is_solved: false,
            explanations: Vec::new(),
            ends: sitting.and_then(|sitting| sitting.ends),
            rules,
            check_budget: exercise.work(),
            lesson,
            wants_lesson: context.wants_lesson,
            is_within_word: false,
        })
    }

    /// The variant of this number. Work on another is set aside, and undo brings it back.
    pub fn open_variant(
        position: usize,
        variant: u64,
        context: &mut Context,
    ) -> Result<Self, Fault> {
        let mut exercise = Self::open(position, context)?;
        exercise.work.deal(variant, &mut context.student)?;
        exercise.start_over();
        Ok(exercise)
    }

    fn deal_fresh(&mut self, context: &mut Context) -> Result<(), Fault> {
        self.work.deal_fresh(&mut context.student)?;
        self.explanations.clear();
        self.start_over();
        Ok(())
    }

    /// After the attempt changed under the editor.
    fn start_over(&mut self) {
        (self.job, self.is_solved) = (None, false);
        self.open_part();
    }

    fn open_part(&mut self) {
        self.part_view = PartView::new(&self.work, self.rules.checking);
        if let Some(explanation) = self.explanations.get(self.work.attempt.part) {
            self.part_view
                .tell(Feedback::new("Solution", Role::Marked, explanation));
        }
    }

    fn go_to_part(&mut self, part: usize, context: &mut Context) {
        self.job = None;
        self.work.go_to_part(part, &mut context.student);
        self.open_part();
    }

    fn travel(&mut self, forward: bool, context: &mut Context) -> Result<(), Fault> {
        let before = self.work.attempt.clone();
        self.work.travel(forward, &mut context.student)?;
        let now = &self.work.attempt;
        self.explanations.clear();
        if (now.part, &now.instance) != (before.part, &before.instance) {
            self.start_over();
            return Ok(());
        }
        (self.job, self.is_solved, self.part_view.feedback) = (None, false, None);
        self.part_view.answer.set_text(&self.work.text());
        self.part_view.sheets.reload(&self.work);
        self.part_view.refresh(&self.work);
        Ok(())
    }

    fn edit(&mut self, action: &Action, was_within_word: bool, context: &mut Context) {
        let editor = self.part_view.editor_mut();
        let (before, is_text) = (editor.text(), editor.typing());
        let edited = editor.update(match action {
            Action::Text(' ') if !is_text => &Action::Toggle,
            Action::Text('+') if !is_text => &Action::Add,
            action => action,
        });
        let (text, sheets) = (editor.text(), &mut self.part_view.sheets);
        let (has_changed, sheet) = (text != before, sheets.has_focus.then(|| sheets.name()));
        if has_changed || edited == Edited::Submit && sheet.is_none() {
            let is_letter =
                is_text && matches!(action, Action::Text(character) if !character.is_whitespace());
            // What follows a word, and the tidying of a cell, go with it.
            let goes_on = was_within_word
                && !matches!(
                    action,
                    Action::Backspace | Action::Delete | Action::Remove | Action::Paste(_)
                );
            self.work.write(sheet, text, goes_on, &mut context.student);
            self.is_within_word = is_letter;
        }
        if sheet.is_some() {
            sheets.annotate(sheets.current);
            sheets.has_focus = edited != Edited::Submit;
        }
        if has_changed || sheet.is_some() {
            self.part_view.refresh(&self.work);
        }
        if has_changed && sheet.is_none() {
            self.job = None;
            let is_spent =
                (self.part_view.feedback.as_ref()).is_some_and(|told| told.only_says_go_on);
            if std::mem::take(&mut self.is_solved) || is_spent {
                self.part_view.feedback = None;
                self.part_view.refresh(&self.work);
            } else if let Some(feedback) = &mut self.part_view.feedback {
                feedback.outdate();
            }
        }
        if edited == Edited::Submit && sheet.is_none() {
            self.submit(context);
        }
    }

    fn witness(&self) -> Option<&Witness> {
        self.part_view.feedback.as_ref()?.witness.as_ref()
    }

    /// Whether the answer is known by now, and its method can be stepped through.
    fn can_step_through(&self) -> bool {
        let (attempt, is_known) = (
            &self.work.attempt,
            self.is_solved || !self.explanations.is_empty(),
        );
        is_known
            && self.rules.solutions
            && self.rules.checking
            && self.work.posed.has_steps(attempt.part, &attempt.answer)
    }

    fn shown_lesson(&self) -> Option<&LessonPane> {
        self.lesson
            .as_ref()
            .filter(|lesson| lesson.is_shown(self.wants_lesson))
    }

    fn confirmed(&mut self, action: &Action, context: &mut Context) {
        if *action == Action::Reset {
            self.work.clear(&mut context.student);
            self.explanations.clear();
            return self.start_over();
        }
        self.solve();
    }

    fn go_on(&self, forward: bool, context: &mut Context) {
        let moved = |from: usize| {
            if forward {
                from + 1
            } else {
                from.saturating_sub(1)
            }
        };
        context.request(match self.work.seat {
            Some(seat) => Request::Question(Seat {
                index: moved(seat.index),
                ..seat
            }),
            None if forward => {
                Request::Item(context.course.skipping_extras(self.work.position + 1))
            }
            None => Request::Item(moved(self.work.position)),
        });
    }

    fn time_left(&self) -> Option<Duration> {
        Some(self.ends?.since(Stamp::now()))
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Result<(), Fault> {
        let part = self.work.attempt.part;
        if self.time_left().is_some_and(|left| left.is_zero()) {
            context.request(Request::Sitting(Purpose::Exam));
            return Ok(());
        } else if action == Action::Tick {
            return Ok(());
        }
        let (was_within_word, on_sheet) = (
            std::mem::take(&mut self.is_within_word),
            self.part_view.sheets.has_focus,
        );
        let parts = self.work.posed.parts().len();
        match action {
            Action::NextItem => self.go_on(true, context),
            Action::Confirm if self.is_solved && !on_sheet => self.go_on(true, context),
            Action::PreviousItem => self.go_on(false, context),
            Action::Lesson => match &self.lesson {
                Some(lesson) if lesson.has_room() => {
                    self.wants_lesson = Some(self.shown_lesson().is_none());
                    context.wants_lesson = self.wants_lesson;
                }
                Some(lesson) => Lesson::open_aside(lesson.position, context),
                None => {}
            },
            Action::PageUp | Action::PageDown
                if !self.part_view.feedback_overflows()
                    && let Some(lesson) = self.shown_lesson() =>
            {
                lesson.pager.update(&action)
            }
            Action::Next if parts > 1 => self.go_to_part(part + 1, context),
            Action::Previous if parts > 1 => self.go_to_part(part + parts - 1, context),
            Action::Undo | Action::Redo => self.travel(action == Action::Redo, context)?,
            Action::Fresh => self.deal_fresh(context)?,
            Action::Hint => self
                .part_view
                .tell(Feedback::hints(&self.work.hint(&mut context.student))),
            Action::Solution if self.is_solved || self.work.attempt.revealed => {
                self.confirmed(&action, context)
            }
            Action::Solution => {
                let question =
                    "Show the solution? This variant then counts as shown, not as solved.";
                self.confirming = Some((Menu::confirm("Solution", question), action));
            }
            Action::Reset => {
                let question = "Clear your whole answer? Undo brings it back.";
                self.confirming = Some((Menu::confirm("Start again", question), action));
            }
            Action::Watch => match self.witness() {
                Some(witness) => context.open(Drive::watching("Watch it run", witness)),
                None => self.step_through(),
            },
            _ if self.part_view.update(&action) => self.part_view.refresh(&self.work),
            _ => self.edit(&action, was_within_word, context),
        }
        Ok(())
    }
}

impl View for Exercise {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn status(&self) -> String {
        if let Some(job) = &self.job {
            return format!("checking {:.0}%", 100.0 * job.progress());
        }
        let variant = Some(self.work.attempt.variant)
            .filter(|&variant| variant > 0 && self.work.seat.is_none())
            .map(|variant| format!("variant {variant}"));
        let running = Some(self.part_view.status.clone()).filter(|status| !status.is_empty());
        itertools::join(
            [self
                .time_left()
                .map_or_else(|| self.solved_so_far.clone(), |left| clock(left).0)]
            .into_iter()
            .chain(variant)
            .chain(running),
            " · ",
        )
    }

    fn offers(&self) -> Vec<Offer> {
        if let Some((menu, _)) = &self.confirming {
            return menu.offers();
        }
        let (mut offers, sheets) = (self.part_view.editor().offers(), &self.part_view.sheets);
        for offer in &mut offers {
            match offer.actions[..] {
                [Action::Toggle] => offer.actions = vec![Action::Text(' ')],
                [Action::Confirm] if sheets.has_focus && offer.label.ends_with("check") => {
                    offer.label = "to the answer".into()
                }
                [Action::Confirm] if !sheets.has_focus && self.is_solved => {
                    offer.label = "go on".into()
                }
                _ => {}
            }
        }
        if self.part_view.is_zoomed() {
            offers.retain(|offer| offer.actions != [Action::Back]);
            offers.insert(0, Offer::new(Action::Back, "unzoom"));
        } else if sheets.has_focus && !is_offered(&offers, &Action::Back) {
            offers.push(Offer::new(Action::Back, "answer"));
        }
        let mut fresh = Offer::new(Action::Fresh, "fresh variant");
        fresh.in_bar = self.is_solved || self.work.attempt.revealed;
        let watch = self
            .witness()
            .map(|_| "watch")
            .or(self.can_step_through().then_some("step through"));
        let sheet = sheets
            .next_name()
            .map(|name| Offer::new(Action::Sheet, name.to_lowercase()));
        let early = [
            watch.map(|label| Offer::new(Action::Watch, label)),
            Some(fresh),
            sheet,
            Some(Offer::new(Action::Hint, "hint")),
        ];
        // Keys that nobody would guess get the room first; the vertical arrows can go unsaid.
        let rank = |offer: &Offer| match offer.actions[..] {
            [Action::Confirm] => 0,
            [Action::Text(_), ..] => 1,
            [Action::Up, Action::Down] => 3,
            _ => 2,
        };
        offers.sort_by_key(rank);
        let place = offers.partition_point(|offer| rank(offer) < 2).min(2);
        offers.splice(place..place, early.into_iter().flatten());
        let scrolls = self
            .shown_lesson()
            .filter(|lesson| lesson.pager.overflows() && !self.part_view.feedback_overflows());
        offers.extend(
            scrolls.map(|_| Offer::all([Action::PageUp, Action::PageDown], "read the lesson")),
        );
        offers.extend(self.part_view.offers());
        offers.extend(
            self.work
                .can_undo()
                .then(|| Offer::new(Action::Undo, "undo")),
        );
        if self.work.posed.parts().len() > 1 {
            offers.push(Offer::new(Action::Next, "part"));
        }
        offers.extend([
            Offer::new(Action::Solution, "solution"),
            Offer::new(Action::Lesson, "lesson"),
            Offer::new(Action::Reset, "clear the answer").quiet(),
            Offer::new(Action::NextItem, "next item").quiet(),
            Offer::new(Action::PreviousItem, "previous item").quiet(),
        ]);
        offers.extend(
            self.work
                .can_redo()
                .then(|| Offer::new(Action::Redo, "redo").quiet()),
        );
        offers.retain(|offer| match offer.actions[..] {
            [Action::Hint] => self.rules.hints,
            [Action::Solution] => self.rules.solutions,
            [Action::Fresh] => self.has_variants,
            [Action::Lesson] => self.lesson.is_some(),
            _ => true,
        });
        offers
    }

    fn typing(&self) -> bool {
        self.confirming.is_none() && self.part_view.editor().typing()
    }

    /// So that a key does the same in every exercise, and typing an answer never leaves it.
    fn takes_letters(&self) -> bool {
        self.confirming.is_none()
    }

    fn poll_every(&self) -> Option<Duration> {
        let minute = self.time_left().map(|left| clock(left).1);
        self.job.as_ref().map(|_| POLL).or(minute)
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        self.collect(context);
        match self.confirming.take() {
            Some((mut menu, asked)) => match menu.update(&action) {
                Some(Reply::Given(Menu::YES)) => self.confirmed(&asked, context),
                Some(_) => {}
                None => self.confirming = Some((menu, asked)),
            },
            None => {
                if let Err(fault) = self.act(action, context) {
                    context.say(fault);
                }
            }
        }
    }

    fn draw(&self, whole: Rect, canvas: &mut Canvas) {
        let area = self.lesson.as_ref().map_or(whole, |lesson| {
            lesson.draw(whole, self.wants_lesson, canvas)
        });
        let (text, prompt) = (self.work.posed.text(), &self.work.part().prompt);
        let (top, _) = split_top(padded(area), area.height / 2);
        // The prompt gets a line of its own where that costs no row.
        let question = |gap: &str| {
            let gap = if text.is_empty() || prompt.is_empty() {
                ""
            } else {
                gap
            };
            [span(format!("{text}{gap}{prompt}"), Role::Text)]
        };
        let height =
            |question: &[Span; 1]| prose::wrap(question, top.width.into(), canvas.charset).len();
        let question = std::cmp::min_by_key(question("\n"), question(" "), height);
        let rows = prose::draw(top, &question, canvas);
        self.part_view
            .draw(split_top(area, cells(rows).min(top.height)).1, canvas);
        if let Some((menu, _)) = &self.confirming {
            menu.draw(area, canvas);
        }
    }
}
