//! The assignment that the tutor was opened on, and how much of it is handed in.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use crate::store::Student;
use crate::store::lab::{Beacon, Inbox, WHAT_IS_SEEN, saved_responses};
use crate::tutor::lab::{
    Assignment, Change, Moment, PosedAssignment, Receipt, Resubmission, roughly,
};
use crate::tutor::wording::counted;

pub struct Lab {
    pub assignment: Assignment,
    pub inbox: Inbox,
    /// If a lecturer may be watching.
    pub(super) beacon: Option<Beacon>,
    deadline: Option<Moment>,
    /// Whether the tutor is still to hand in by itself, as it does when an exam's time is up.
    is_to_close: bool,
    /// Posing a long assignment takes a while, which a first frame should not wait for.
    posed: OnceCell<Result<Arc<PosedAssignment>, String>>,
}

/// What handing in now would do.
pub struct Prospect {
    pub posed: Arc<PosedAssignment>,
    pub resubmission: Resubmission,
    /// Of what is handed in.
    pub receipt: Option<Receipt>,
    pub deadline: Option<Moment>,
}

impl Prospect {
    /// `2 answers not handed in`, if there are any.
    pub fn outstanding(&self) -> Option<String> {
        let count = self.resubmission.parts_that(Change::is_news).count();
        (count > 0).then(|| format!("{} not handed in", counted(count, "answer")))
    }
}

impl Lab {
    pub fn new(beacon: Option<Beacon>, assignment: Assignment, hand_in_folder: PathBuf) -> Self {
        let (inbox, times) = (
            Inbox::new(hand_in_folder, &assignment),
            assignment.terms.times,
        );
        if times.minutes.is_some() {
            // Where it cannot be noted, marking says so.
            let _ = Beacon::light(&inbox);
        }
        let deadline = times.deadline(inbox.begun());
        Self {
            is_to_close: times.minutes.is_some()
                && deadline.is_some_and(|deadline| deadline.time() > SystemTime::now()),
            inbox,
            beacon,
            deadline,
            posed: OnceCell::new(),
            assignment,
        }
    }

    pub fn prospect(&self, student: &mut Student) -> Result<Prospect, String> {
        let pose = || PosedAssignment::new(self.assignment.clone()).map_err(|why| why.0);
        let posed = self.posed.get_or_init(|| pose().map(Arc::new)).clone()?;
        let (text, receipt) = self.inbox.current().unzip();
        let saved = saved_responses(&self.assignment.exercises, student);
        Ok(Prospect {
            resubmission: Resubmission::of(&posed, &text.unwrap_or_default(), saved),
            posed,
            receipt,
            deadline: self.deadline,
        })
    }

    /// What the student should know before they start.
    pub(super) fn greeting(&self) -> Option<String> {
        let due = self.deadline.map(|deadline| match self.is_to_close {
            true => format!("Your time is up at {deadline}, and your answers are then handed in."),
            false => format!("It is due at {deadline}."),
        });
        let seen = self.beacon.as_ref().map(|_| WHAT_IS_SEEN.to_owned());
        due.into_iter()
            .chain(seen)
            .reduce(|one, other| format!("{one} {other}"))
    }

    fn time_left(&self) -> Option<Duration> {
        self.deadline?.time().duration_since(SystemTime::now()).ok()
    }

    /// For the header.
    pub(super) fn clock(&self) -> Option<String> {
        self.deadline.map(|_| {
            self.time_left().map_or("past due".to_owned(), |left| {
                format!("{} left", roughly(left))
            })
        })
    }

    /// When the clock next changes.
    pub(super) fn next_tick(&self) -> Option<Duration> {
        let past_the_minute = self
            .time_left()?
            .as_secs()
            .checked_sub(60)
            .map_or(0, |more| more % 60);
        Some(Duration::from_secs(past_the_minute + 1))
    }

    /// True once, just in time for a hand-in to count as punctual.
    pub(super) fn closes_now(&mut self) -> bool {
        const LEAD: Duration = Duration::from_secs(2);
        self.time_left().is_none_or(|left| left <= LEAD) && std::mem::take(&mut self.is_to_close)
    }

    /// For the header.
    pub fn status(&self, student: &mut Student) -> Option<String> {
        let has_begun = !student.progress().records.is_empty() || self.inbox.path().exists();
        let prospect = has_begun.then(|| self.prospect(student))?.ok()?;
        let handed_in = prospect.receipt.as_ref().map(|_| "handed in".to_owned());
        prospect.outstanding().or(handed_in)
    }
}
