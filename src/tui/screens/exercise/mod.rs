//! Answering an exercise, part by part.

mod checking;
mod feedback;
mod layout;
mod part_view;
mod work;

use std::time::Duration;

use ratatui::layout::Rect;

use super::drive::Drive;
use super::{item_title, solved_so_far};
use crate::draw::Role;
use crate::tui::canvas::{Canvas, Span, cells, padded, span, split_top};
use crate::tui::editors::Edited;
use crate::tui::job::{Job, POLL};
use crate::tui::keys::{Action, Offer};
use crate::tui::view::{Context, Request, View};
use crate::tui::widgets::menu::{Menu, Reply};
use crate::tui::widgets::prose;
use crate::tutor::course::{Fault, Rules};
use checking::Outcome;
use feedback::Feedback;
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
    is_practice: bool,
    rules: Rules,
    /// The budget for a check.
    check_budget: u64,
    has_variants: bool,
    lesson: Option<usize>,
}

impl Exercise {
    pub fn open(position: usize, context: &mut Context) -> Result<Self, Fault> {
        let work = Work::open(context.course.clone(), position, &mut context.student)?;
        if work.was_changed {
            context.say("This exercise was changed since you answered it. Look your answer over.");
        }
        let exercise = context.course.exercise_at(position)?;
        Ok(Self {
            title: item_title(position, context),
            solved_so_far: solved_so_far(context),
            part_view: PartView::new(&work),
            work,
            job: None,
            confirming: None,
            is_solved: false,
            explanations: Vec::new(),
            is_practice: false,
            rules: context.course.rules_for(exercise),
            check_budget: exercise.work(),
            has_variants: exercise.has_variants(),
            lesson: context.course.lesson_before(position),
        })
    }

    /// A fresh variant, after which "next" deals more practice.
    pub fn practise(position: usize, context: &mut Context) -> Result<Self, Fault> {
        let mut exercise = Self::open(position, context)?;
        exercise.is_practice = true;
        exercise.deal_fresh(context)?;
        Ok(exercise)
    }

    fn deal_fresh(&mut self, context: &mut Context) -> Result<(), Fault> {
        let is_unfinished = !self.is_solved && !self.work.attempt.revealed;
        self.work.deal_fresh(is_unfinished, &mut context.student)?;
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
        self.part_view = PartView::new(&self.work);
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
        self.part_view.editor.set_text(&self.work.text());
        self.part_view.refresh_exhibits(&self.work);
        Ok(())
    }

    fn edit(&mut self, action: &Action, context: &mut Context) {
        let before = self.part_view.editor.text();
        let edited = self.part_view.editor.update(action);
        let text = self.part_view.editor.text();
        let has_changed = text != before;
        if has_changed || edited == Edited::Submit {
            self.work.write(text, &mut context.student);
            self.part_view.refresh_exhibits(&self.work);
        }
        if has_changed {
            self.job = None;
            if std::mem::take(&mut self.is_solved) {
                self.part_view.feedback = None;
            }
        }
        if edited == Edited::Submit {
            self.submit(context);
        }
    }

    fn confirmed(&mut self, action: &Action, context: &mut Context) {
        if *action == Action::Reset {
            self.work.clear(&mut context.student);
            self.explanations.clear();
            return self.start_over();
        }
        self.solve();
    }

    fn next(&self) -> Request {
        match self.is_practice {
            true => Request::Practice,
            false => Request::Item(self.work.position + 1),
        }
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Result<(), Fault> {
        let (position, part) = (self.work.position, self.work.attempt.part);
        match action {
            Action::Tick => {}
            Action::NextItem => context.request(self.next()),
            Action::Confirm if self.is_solved => context.request(self.next()),
            Action::PreviousItem => context.request(Request::Item(position.saturating_sub(1))),
            Action::Lesson => context.request(Request::Item(self.lesson.unwrap_or(position))),
            Action::Next => self.go_to_part(part + 1, context),
            Action::Previous => self.go_to_part(part + self.work.posed.parts().len() - 1, context),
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
            Action::Watch => {
                if let Some(witness) = self
                    .part_view
                    .feedback
                    .as_ref()
                    .and_then(|f| f.witness.as_ref())
                {
                    context.open(Drive::watching("Watch it run", witness));
                }
            }
            _ if self.part_view.update(&action) => {}
            _ => self.edit(&action, context),
        }
        Ok(())
    }
}

impl View for Exercise {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn status(&self) -> String {
        match (&self.job, self.work.attempt.variant) {
            (Some(job), _) => format!("checking {:.0}%", 100.0 * job.progress()),
            (None, 0) => self.solved_so_far.clone(),
            (None, variant) => format!("{} · variant {variant}", self.solved_so_far),
        }
    }

    fn offers(&self) -> Vec<Offer> {
        if let Some((menu, _)) = &self.confirming {
            return menu.offers();
        }
        let mut offers = self.part_view.editor.offers();
        let mut fresh = Offer::new(Action::Fresh, "fresh variant");
        fresh.in_bar = self.is_solved || self.work.attempt.revealed;
        let mut early = vec![fresh];
        if self.is_solved {
            offers.retain(|offer| !offer.actions.contains(&Action::Confirm));
            offers.insert(0, Offer::new(Action::Confirm, "go on"));
        }
        let has_witness = self
            .part_view
            .feedback
            .as_ref()
            .is_some_and(|f| f.witness.is_some());
        early.extend(has_witness.then(|| Offer::new(Action::Watch, "watch")));
        early.push(Offer::new(Action::Hint, "hint"));
        // Keys that nobody would guess get the room first; the vertical arrows can go unsaid.
        let rank = |offer: &Offer| match offer.actions[..] {
            [Action::Confirm] => 0,
            [Action::Text(_)] => 1,
            [Action::Up, Action::Down] => 3,
            _ => 2,
        };
        offers.sort_by_key(rank);
        let place = offers.partition_point(|offer| rank(offer) < 2).min(2);
        offers.splice(place..place, early);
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
        self.confirming.is_none() && self.part_view.editor.typing()
    }

    fn poll_every(&self) -> Option<Duration> {
        self.job.as_ref().map(|_| POLL)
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

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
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
