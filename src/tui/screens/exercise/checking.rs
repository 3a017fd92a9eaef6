//! Having an answer checked or solved, and telling the student what came of it.

use super::Exercise;
use super::feedback::Feedback;
use crate::analysis::walkthrough::Walkthrough;
use crate::draw::Role;
use crate::engine::budget::Budget;
use crate::store::{Ending, Stamp};
use crate::tui::job::Job;
use crate::tui::screens::drive::Drive;
use crate::tui::screens::solved_so_far;
use crate::tui::screens::stepper::Stepper;
use crate::tui::view::Context;
use crate::tutor::lab::Concern;
use crate::tutor::wording::counted;
use crate::tutor::{Answer, Checked, Fail, Verdict};

/// What work off the drawing thread comes back with.
pub enum Outcome {
    /// The open part is not right.
    Failed(Checked),
    /// It is, so all parts were checked.
    Judged(Verdict),
    Solution(Answer, Vec<String>),
    Method(Option<Box<dyn Walkthrough>>),
}

impl Exercise {
    pub(super) fn submit(&mut self, context: &mut Context) {
        if !self.rules.checking {
            self.report_form(context);
        } else {
            let (posed, attempt) = (self.work.posed.clone(), self.work.attempt.clone());
            self.job = Some(Job::start(
                Budget::new(self.check_budget),
                move |budget| match posed.check_part(attempt.part, &attempt.answer, budget) {
                    Ok(pass) => {
                        let verdict = posed.check_rest(attempt.part, pass, &attempt.answer, budget);
                        Outcome::Judged(posed.advised(verdict, &attempt.answer))
                    }
                    failed => Outcome::Failed(failed),
                },
            ));
        }
    }

    pub(super) fn solve(&mut self) {
        let posed = self.work.posed.clone();
        self.job = Some(Job::start(Budget::unlimited(), move |_| {
            let (answer, explanations) = posed.solution();
            Outcome::Solution(answer, explanations)
        }));
    }

    pub(super) fn step_through(&mut self) {
        let (posed, part) = (self.work.posed.clone(), self.work.attempt.part);
        self.job = Some(Job::start(Budget::default(), move |budget| {
            Outcome::Method(posed.method(part, budget))
        }));
    }

    pub(super) fn collect(&mut self, context: &mut Context) {
        let Some(outcome) = self.job.as_ref().and_then(Job::poll) else {
            return;
        };
        self.job = None;
        match outcome {
            Outcome::Failed(checked) => self.report_failure(&checked, context),
            Outcome::Judged(verdict) => self.report_right_part(&verdict, context),
            Outcome::Method(Some(method)) => context.open(Stepper::boxed(method)),
            Outcome::Method(None) => match self
                .work
                .posed
                .run_of(self.work.attempt.part, &self.work.attempt.answer)
            {
                Some(run) => context.open(Drive::watching("The solution", &run)),
                None => context.say("This machine leaves the method nothing to step through."),
            },
            Outcome::Solution(answer, explanations) => {
                self.work.reveal(answer, &mut context.student);
                self.explanations = explanations;
                self.start_over();
            }
        }
    }

    fn report_failure(&mut self, checked: &Checked, context: &mut Context) {
        let mut feedback = Feedback::on(checked, "");
        if let Err(Fail::Wrong(mistake)) = checked
            && !mistake.is_of_form()
        {
            self.work.note_mistake(mistake, &mut context.student);
            let (sheets, texts) = (&mut self.part_view.sheets, &self.work.attempt.sheets);
            if let Some((sheet, slip)) = sheets
                .working
                .first_slip(|sheet| texts.get(sheet.name).map_or("", String::as_str))
            {
                sheets.current = sheet;
                feedback = feedback.blaming((sheet, sheets.name()), slip);
            }
        }
        self.part_view.tell(match checked {
            Err(Fail::Undecided(_)) if context.shown_lab().is_some() => {
                feedback.followed_by(&Concern::Unproved.to_string())
            }
            _ => feedback,
        });
    }

    /// Goes on to the next part that is not right yet, or ends the exercise.
    fn report_right_part(&mut self, verdict: &Verdict, context: &mut Context) {
        let part = self.work.attempt.part;
        let (checked, name) = (
            &verdict.parts[part],
            self.work.part().name.replace('-', " "),
        );
        if let Some(open) = verdict.failure_after(part) {
            self.go_to_part(open, context);
            let right = Feedback::on(checked, &format!("Done: {name}"));
            return self.part_view.tell(right.followed_by("Now the next part."));
        }
        let ending = self.work.note_solved(verdict, &mut context.student);
        (self.is_solved, self.solved_so_far) = (true, solved_so_far(context));
        let record = context.student.progress().record(self.work.id());
        let can_be_mastered =
            self.has_variants && !record.is_mastered() && !self.work.has_one_answer();
        let has_medal = verdict.has_par()
            && verdict.is_at_par()
            && matches!(ending, Ending::Mastered | Ending::Solved);
        let title = |word: &str| format!("{word}{}", if has_medal { " ★" } else { "" });
        self.part_view.tell(match (ending, record.due()) {
            (Ending::Shown, _) => {
                Feedback::on(checked, "Right").followed_by("A fresh variant counts as your own.")
            }
            (Ending::Helped, _) if can_be_mastered => Feedback::on(checked, "Solved").followed_by(
                "After a hint or three failed checks it counts as helped. Try a fresh variant alone.",
            ),
            (Ending::Mastered, Some(due)) => {
                let days = due
                    .since(Stamp::now())
                    .as_secs()
                    .div_ceil(Stamp::DAY.as_secs());
                Feedback::on(checked, &title("Mastered")).followed_by(&format!(
                    "It comes due again in {}.",
                    counted(days as usize, "day")
                ))
            }
            _ if can_be_mastered => Feedback::on(checked, &title("Solved"))
                .followed_by("To master it, get a fresh variant right at once."),
            _ => Feedback::on(checked, &title("Solved")),
        });
    }

    /// Without instant checking, all that the tutor tells is whether an answer can be marked.
    fn report_form(&mut self, context: &mut Context) {
        let attempt = &self.work.attempt;
        let (part, verdict) = (attempt.part, self.work.posed.check_form(&attempt.answer));
        if verdict.parts[part].is_err() {
            return self.part_view.tell(Feedback::on(&verdict.parts[part], ""));
        }
        match verdict.failure_after(part) {
            Some(open) => self.go_to_part(open, context),
            None => self.is_solved = true,
        }
        let text = "Your answer can be read. It is marked after you hand in.";
        self.part_view
            .tell(Feedback::new("Saved", Role::Good, text));
    }
}
