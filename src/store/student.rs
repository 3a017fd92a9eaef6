//! One student's work on one course, in memory, with every change on its way to disk.

use std::collections::HashMap;
use std::path::PathBuf;

use super::lab::{Beacon, Presence};
use super::{Attempt, Document, Documents, Draft, Progress, Record, Saver, Stamp, Trouble};

pub(super) const COURSES: &str = "courses";

pub(super) fn progress_name(course: &str) -> String {
    format!("{COURSES}/{course}/progress")
}

pub(super) fn drafts_name(course: &str) -> String {
    format!("{COURSES}/{course}/drafts")
}

pub struct Student {
    documents: Documents,
    saver: Saver,
    course: String,
    progress: Progress,
    /// Only these are saved, so what was reset elsewhere does not come back.
    changes: Progress,
    /// The files from which the progress was last read.
    read_from: Option<Vec<PathBuf>>,
    drafts: HashMap<String, Draft>,
    troubles: Vec<Trouble>,
    /// In a lab that the lecturer can watch: the way there, and what was last told.
    watched: Option<(Beacon, Presence)>,
}

impl Student {
    /// Whatever the disk holds or refuses, this works; see [`Student::take_troubles`].
    pub fn open(documents: Documents, saver: Saver, course: &str) -> Self {
        let mut student = Self {
            documents,
            saver,
            course: course.to_owned(),
            progress: Progress::default(),
            changes: Progress::default(),
            read_from: None,
            drafts: HashMap::new(),
            troubles: Vec::new(),
            watched: None,
        };
        student.refresh();
        student
    }

    /// Takes in what other tutors have saved meanwhile.
    pub fn refresh(&mut self) {
        let files = self.documents.files_of(&progress_name(&self.course));
        if files.is_some() && files == self.read_from {
            return;
        }
        self.read_from = files;
        let stored =
            (self.documents).load::<Progress>(&progress_name(&self.course), &mut self.troubles);
        self.progress = stored.unwrap_or_default().merge(self.changes.clone());
    }

    /// Saves what is pending, lets `change` rearrange the folder, and starts afresh from it.
    pub fn rearrange<T>(
        &mut self,
        change: impl FnOnce(&Documents, &str) -> std::io::Result<T>,
    ) -> std::io::Result<T> {
        self.saver.flush().map_err(std::io::Error::other)?;
        let result = change(&self.documents, &self.course);
        (self.changes, self.read_from) = (Progress::default(), None);
        self.drafts.clear();
        self.refresh();
        result
    }

    pub fn be_watched(&mut self, beacon: Beacon) {
        let presence = Presence {
            since: Stamp::now(),
            ..beacon.last_told()
        };
        self.watched = Some((beacon, presence));
    }

    /// Tells a lecturer who may be watching that the student is on this exercise, and what has changed.
    pub(super) fn tell(&mut self, id: &str, change: impl FnOnce(&mut Presence)) {
        let Some((beacon, presence)) = &mut self.watched else {
            return;
        };
        if presence.exercise.as_deref() != Some(id) {
            *presence = Presence {
                exercise: Some(id.to_owned()),
                since: Stamp::now(),
                ..Presence::default()
            };
        }
        presence.last_change = Stamp::now();
        presence.is_solved = self.progress.record(id).is_solved();
        presence.failed_checks = self.progress.tried(id).failures_of(0);
        presence.solved = self
            .progress
            .records
            .values()
            .filter(|record| record.is_solved())
            .count();
        if let Some(draft) = self.drafts.get(id) {
            presence.answer = draft.attempt.answer.clone();
        }
        change(presence);
        let (beacon, presence) = (beacon.clone(), presence.clone());
        // The student's own work is safe without it, and the class view shows a file that is missing.
        self.saver
            .also("presence", move || drop(beacon.tell(&presence)));
    }

    pub fn documents(&self) -> &Documents {
        &self.documents
    }

    pub fn saver(&self) -> &Saver {
        &self.saver
    }

    /// What went wrong in reading since the last call. Trouble in saving comes from the saver.
    pub fn take_troubles(&mut self) -> Vec<Trouble> {
        std::mem::take(&mut self.troubles)
    }

    /// Reads a document that belongs to no course.
    pub fn load<T: Document>(&mut self, name: &str) -> Option<T> {
        self.documents.load(name, &mut self.troubles)
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    pub(super) fn change(&mut self, change: Progress) {
        self.progress = std::mem::take(&mut self.progress).merge(change.clone());
        self.changes = std::mem::take(&mut self.changes).merge(change);
        (self.saver).save(progress_name(&self.course), self.changes.clone());
    }

    pub fn record(&mut self, id: &str, record: Record) {
        let records = [(id.to_owned(), record)].into();
        self.change(Progress {
            records,
            ..Progress::default()
        });
    }

    /// Notes that the item is open, and is the place to come back to.
    pub fn visit(&mut self, id: &str) {
        let place = self.progress.place.replaced_by(Some(id.to_owned()));
        self.change(Progress {
            place,
            ..Progress::default()
        });
        self.tell(id, |_| {});
    }

    fn draft_name(&self, id: &str) -> String {
        format!("{}/{id}", drafts_name(&self.course))
    }

    /// The latest work on an exercise, by this tutor or another.
    pub fn draft(&mut self, id: &str) -> Option<&Draft> {
        let stored = self.load::<Draft>(&self.draft_name(id));
        let known = stored.into_iter().chain(self.drafts.remove(id));
        let latest = known.reduce(Draft::merge)?.taken_up();
        Some(self.drafts.entry(id.to_owned()).or_insert(latest))
    }

    /// Adds to `attempt` the help that was given on the same variant before.
    pub fn recall_help(&mut self, id: &str, attempt: &mut Attempt) {
        if let Some(draft) = self.draft(id) {
            let known = draft.set_aside.iter().chain([&draft.attempt]);
            known.for_each(|other| attempt.remember_help_of(other));
        }
    }

    /// Remembers that a variant's solution was seen, and leaves the half-done answer as it is.
    pub fn note_revealed(&mut self, id: &str, mut seen: Attempt) {
        self.note_shown(id, seen.variant);
        seen.revealed = true;
        let mut current = self
            .draft(id)
            .map_or(seen.clone(), |draft| draft.attempt.clone());
        current.remember_help_of(&seen);
        if let Some(draft) = self
            .drafts
            .get_mut(id)
            .filter(|_| current.instance != seen.instance)
        {
            draft.set_aside.insert(0, seen);
        }
        self.save_attempt(id, &current);
    }

    /// Call this before saving another variant in the place of an unfinished one.
    pub fn set_aside(&mut self, id: &str) {
        self.drafts
            .get_mut(id)
            .into_iter()
            .for_each(Draft::set_aside);
    }

    pub fn save_attempt(&mut self, id: &str, attempt: &Attempt) {
        let name = self.draft_name(id);
        let draft = (self.drafts.entry(id.to_owned()))
            .and_modify(|draft| draft.change_to(attempt.clone()))
            .or_insert_with(|| Draft::new(attempt.clone()));
        self.saver.save(name, draft.clone());
        self.tell(id, |_| {});
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::Mastery;
    use crate::tutor::shapes::Shape;
    use crate::tutor::{Instance, Part};

    fn student(folder: &tempfile::TempDir) -> Student {
        let documents = Documents::new(folder.path().to_owned());
        Student::open(documents.clone(), Saver::start(documents, drop), "course")
    }

    fn attempt(text: &str) -> Attempt {
        let instance = Instance {
            task: "task".to_owned(),
            machines: Vec::new(),
            settings: toml::Table::new(),
        };
        let mut attempt = Attempt::new(0, instance);
        let part = Part::new("part", "", Shape::Line(String::new()));
        attempt.answer.set(&part, text.to_owned());
        attempt
    }

    fn finish(student: &mut Student, id: &str, best: Mastery) {
        let best = Some(best);
        student.record(
            id,
            Record {
                best,
                ..Record::seen_now()
            },
        );
        student.saver().flush().unwrap();
    }

    #[test]
    fn two_tutors_at_once_keep_each_others_progress_and_the_best_of_it() {
        let folder = tempfile::tempdir().unwrap();
        let (mut one, mut other) = (student(&folder), student(&folder));
        finish(&mut one, "a", Mastery::Solved);
        finish(&mut other, "a", Mastery::Revealed);
        finish(&mut other, "b", Mastery::SolvedWithHints);
        finish(&mut one, "c", Mastery::Revealed);

        let later = student(&folder);
        let statuses = ["a", "b", "c", "d"].map(|id| later.progress().record(id).status());
        assert_eq!(statuses, ["solved", "solved_with_hints", "revealed", "new"]);
    }

    #[test]
    fn a_rival_draft_is_set_aside_but_an_earlier_one_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let save = |student: &mut Student, text| {
            student.save_attempt("a", &attempt(text));
            student.saver().flush().unwrap();
        };
        save(&mut student(&folder), "yesterday");
        let (mut one, mut other) = (student(&folder), student(&folder));
        assert_eq!(one.draft("a").unwrap().attempt, attempt("yesterday"));
        other.draft("a");
        save(&mut one, "on");
        save(&mut one, "one");
        save(&mut other, "oth");
        save(&mut other, "other");

        let draft = student(&folder).draft("a").cloned().unwrap();
        assert_eq!(draft.attempt, attempt("other"));
        assert_eq!(draft.set_aside, [attempt("one")]);
    }
}
