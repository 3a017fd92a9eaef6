//! The assignment that the tutor was opened on, and how much of it is handed in.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::sync::Arc;

use crate::store::Student;
use crate::store::lab::{Inbox, saved_responses};
use crate::tutor::lab::{Assignment, Change, PosedAssignment, Receipt, Resubmission};
use crate::tutor::wording::counted;

pub struct Lab {
    pub assignment: Assignment,
    pub inbox: Inbox,
    /// Posing a long assignment takes a while, which a first frame should not wait for.
    posed: OnceCell<Result<Arc<PosedAssignment>, String>>,
}

/// What handing in now would do.
pub struct Prospect {
    pub posed: Arc<PosedAssignment>,
    pub resubmission: Resubmission,
    /// Of what is handed in.
    pub receipt: Option<Receipt>,
}

impl Prospect {
    /// `2 answers not handed in`, if there are any.
    pub fn outstanding(&self) -> Option<String> {
        let count = self.resubmission.parts_that(Change::is_news).count();
        (count > 0).then(|| format!("{} not handed in", counted(count, "answer")))
    }
}

impl Lab {
    pub fn new(assignment: Assignment, hand_in_folder: PathBuf) -> Self {
        Self {
            inbox: Inbox::new(hand_in_folder, &assignment),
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
        })
    }

    /// For the header.
    pub fn status(&self, student: &mut Student) -> Option<String> {
        let has_begun = !student.progress().records.is_empty() || self.inbox.path().exists();
        let prospect = has_begun.then(|| self.prospect(student))?.ok()?;
        let handed_in = prospect.receipt.as_ref().map(|_| "handed in".to_owned());
        prospect.outstanding().or(handed_in)
    }
}
