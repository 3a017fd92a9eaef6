//! Handing an assignment in: what is handed in, what would change, and then the receipt.

use std::time::{Duration, SystemTime};

use itertools::Itertools;
use ratatui::layout::Rect;

use crate::draw::Role;
use crate::engine::budget::Budget;
use crate::tui::canvas::{Canvas, Span, padded, span};
use crate::tui::job::{Job, POLL};
use crate::tui::keys::{Action, Offer};
use crate::tui::lab::Prospect;
use crate::tui::view::{Context, View};
use crate::tui::widgets::prose::{Pager, wrap};
use crate::tutor::lab::{Change, Concern, PartIndex};

pub struct HandIn {
    prospect: Prospect,
    /// What has happened, if anything has.
    outcome: Option<Span>,
    /// By part, once the job has found them.
    concerns: Vec<Option<Concern>>,
    job: Option<Job<Vec<Option<Concern>>>>,
    /// Enter was pressed while the job ran.
    is_asked: bool,
    pager: Pager,
}

fn prospect(context: &mut Context) -> Result<Prospect, String> {
    let (lab, student) = context.lab_work().ok_or("there is no assignment")?;
    lab.prospect(student)
}

impl HandIn {
    pub fn open(context: &mut Context) {
        match prospect(context) {
            Ok(prospect) => context.open(Self::of(prospect)),
            Err(why) => context.say(why),
        }
    }

    /// On quitting: opens the screen if some answer is not handed in, and tells whether it did.
    pub fn remind(context: &mut Context) -> bool {
        let Some((outstanding, prospect)) = prospect(context)
            .ok()
            .and_then(|p| Some((p.outstanding()?, p)))
        else {
            return false;
        };
        context.say(format!(
            "You have {outstanding}. Quit again to leave all the same."
        ));
        context.open(Self::of(prospect));
        true
    }

    /// When an exam's time is up: hands in what is not handed in yet, without asking.
    pub fn close(context: &mut Context) {
        let Ok(mut screen) = prospect(context).map(Self::of) else {
            return;
        };
        if screen.prospect.outstanding().is_some() {
            screen.hand_in(context);
        }
        context.say("The time is up. What you hand in from now on is flagged as late.");
        context.open(screen);
    }

    fn hand_in(&mut self, context: &mut Context) {
        let failed = |why| span(format!("Not handed in: {why}\n"), Role::Bad);
        self.outcome = Some(self.deliver(context).unwrap_or_else(failed));
        self.pager = Pager::default();
    }

    fn of(prospect: Prospect) -> Self {
        let (posed, responses) = (
            prospect.posed.clone(),
            prospect.resubmission.responses.clone(),
        );
        let job = Job::start(Budget::unlimited(), move |budget| {
            posed
                .parts()
                .map(|at| posed.concern(at, &responses, budget))
                .collect()
        });
        Self {
            prospect,
            outcome: None,
            concerns: Vec::new(),
            job: Some(job),
            is_asked: false,
            pager: Pager::default(),
        }
    }

    fn deliver(&mut self, context: &mut Context) -> Result<Span, String> {
        let now = prospect(context)?;
        // A hand-in that came over SSH meanwhile must be seen before it is replaced.
        if now.resubmission.changes != self.prospect.resubmission.changes {
            *self = Self::of(now);
            return Err(
                "your hand-in changed meanwhile. Look it over, and press Enter again".into(),
            );
        }
        let inbox = &context.lab.as_ref().ok_or("there is no assignment")?.inbox;
        let text = now.posed.write(&now.resubmission.responses);
        inbox
            .deliver(&text, None)
            .map_err(|error| error.to_string())?;
        let done = span(
            format!("Handed in as {}\n", inbox.path().display()),
            Role::Good,
        );
        self.prospect = prospect(context)?;
        Ok(done)
    }

    fn heading(&self) -> Vec<Span> {
        let receipt = match &self.prospect.receipt {
            Some(receipt) => format!("Your receipt: {receipt}.\n"),
            None => "Nothing is handed in yet.\n".to_owned(),
        };
        let next = match (&self.job, self.prospect.outstanding()) {
            (Some(_), _) => "Checking that your answers can be marked…\n",
            (None, Some(_)) => "Enter hands in what is below. You can hand in again later.\n",
            (None, None) => "",
        };
        // In a long assignment the part itself may be far out of sight.
        let posed = &self.prospect.posed;
        let unproved = posed
            .parts()
            .zip(&self.concerns)
            .filter(|(_, c)| **c == Some(Concern::Unproved));
        let unproved = unproved
            .map(|(at, _)| format!("Could not be proved: {}.\n", posed.label(at)))
            .join("");
        let missed = self
            .prospect
            .deadline
            .filter(|deadline| deadline.time() < SystemTime::now());
        let late = missed.map(|deadline| {
            format!("It was due at {deadline}. A later hand-in is kept, and flagged as late.\n")
        });
        let told = [
            span(receipt, Role::Text),
            span(late.unwrap_or_default(), Role::Bad),
            span(unproved, Role::Bad),
            span(next, Role::Text),
        ];
        self.outcome.iter().cloned().chain(told).collect()
    }

    fn tell(&self, at: PartIndex, change: Change, concern: Option<&Concern>) -> Vec<Span> {
        const MOST_SHOWN: usize = 60;
        let part = self.prospect.posed.part(at);
        let earlier = self.prospect.resubmission.earlier[at.exercise]
            .answer
            .text(part);
        let earlier = earlier
            .trim()
            .lines()
            .map(|line| line.split_whitespace().join(" "))
            .join("; ");
        let more = if earlier.chars().count() > MOST_SHOWN {
            "…"
        } else {
            ""
        };
        let earlier = earlier.chars().take(MOST_SHOWN).join("") + more;
        let (sign, state, role) = match change {
            Change::StillBlank => ('✗', "not answered".to_owned(), Role::Bad),
            Change::Added => (
                '►',
                "answered, and not handed in yet".to_owned(),
                Role::Marked,
            ),
            Change::Replaced => (
                '►',
                format!("changed. It replaces what you handed in: {earlier}"),
                Role::Marked,
            ),
            Change::Same => ('✓', "handed in".to_owned(), Role::Text),
            Change::Kept => (
                '✓',
                format!("what you handed in stays: {earlier}"),
                Role::Text,
            ),
        };
        let concern = concern.filter(|_| change != Change::StillBlank);
        let concern = concern.map(|concern| span(format!("  {concern}\n"), Role::Bad));
        [span(format!("{sign} {}: {state}\n", part.name), role)]
            .into_iter()
            .chain(concern)
            .collect()
    }
}

impl View for HandIn {
    fn title(&self) -> String {
        format!("{} › Hand in", self.prospect.posed.assignment.terms.title)
    }

    fn offers(&self) -> Vec<Offer> {
        let scroll = self.pager.overflows().then(|| Offer::vertical("scroll"));
        [Offer::new(Action::Confirm, "hand in")]
            .into_iter()
            .chain(scroll)
            .collect()
    }

    fn poll_every(&self) -> Option<Duration> {
        self.job.as_ref().map(|_| POLL)
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        self.pager.update(&action);
        self.is_asked |= action == Action::Confirm;
        if let Some(concerns) = self.job.as_ref().and_then(Job::poll) {
            // The student is to hear of such a part first.
            self.is_asked &= !concerns.contains(&Some(Concern::Unproved));
            (self.concerns, self.job) = (concerns, None);
        }
        if self.job.is_none() && std::mem::take(&mut self.is_asked) {
            self.hand_in(context);
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let inside = padded(canvas.pane(area, "Your answers"));
        let mut text = self.heading();
        for (place, &(at, change)) in self.prospect.resubmission.changes.iter().enumerate() {
            let title = &self.prospect.posed.assignment.exercises[at.exercise].title;
            text.extend((at.part == 0).then(|| span(format!("\n{title}\n"), Role::Title)));
            text.extend(self.tell(
                at,
                change,
                self.concerns.get(place).and_then(Option::as_ref),
            ));
        }
        let lines = wrap(&text, inside.width.into(), canvas.charset);
        self.pager.draw(inside, &lines, canvas);
    }
}
