//! The work on one exercise: the attempt, its history and its record, with nothing of the screen.

use std::sync::Arc;

use crate::store::{Attempt, Record, Student};
use crate::tutor::course::{Course, Fault};
use crate::tutor::{Answer, Part, Posed, Verdict, Worksheet};

pub struct Work {
    course: Arc<Course>,
    pub position: usize,
    pub attempt: Attempt,
    pub posed: Arc<Posed>,
    /// The answer was written for an assigned question that has been mended since.
    pub was_changed: bool,
    is_begun: bool,
    undone: Vec<Attempt>,
    earlier: Vec<Attempt>,
}

impl Work {
    /// Takes up the student's draft, or deals the exercise as written.
    pub fn open(
        course: Arc<Course>,
        position: usize,
        student: &mut Student,
    ) -> Result<Self, Fault> {
        let id = &course.items[position].id;
        let exercise = course.exercise_at(position)?;
        let draft = student.draft(id).cloned();
        let (mut stored, mut earlier) =
            draft.map_or((None, Vec::new()), |d| (Some(d.attempt), d.set_aside));
        let mut was_changed = false;
        if !exercise.has_variants() {
            let assigned = exercise.deal(0)?;
            was_changed = stored.as_ref().is_some_and(|attempt| {
                !attempt.answer.is_blank() && !attempt.instance.asks_the_same_as(&assigned)
            });
            (stored.iter_mut().chain(&mut earlier))
                .for_each(|attempt| attempt.instance = assigned.clone());
        }
        earlier.retain(|attempt| !exercise.is_withheld(&attempt.instance));
        let resumed = stored
            .as_ref()
            .filter(|attempt| !exercise.is_withheld(&attempt.instance));
        let resumed = resumed.and_then(|attempt| Posed::new(&attempt.instance).ok());
        let (mut attempt, posed) = match (stored, resumed) {
            (Some(attempt), Some(posed)) => (attempt, posed),
            (unusable, _) => {
                // A draft that is withheld, or of a task that this release lacks, is kept for later.
                if unusable.is_some() {
                    student.set_aside(id);
                }
                let (variant, instance) = exercise.deal_for_practice(0)?;
                (
                    Attempt::new(variant, instance.clone()),
                    exercise.pose(&instance)?,
                )
            }
        };
        attempt.part = attempt.part.min(posed.parts().len() - 1);
        earlier.retain(|other| *other != attempt);
        student.visit(id);
        if was_changed {
            student.save_attempt(id, &attempt);
        }
        Ok(Self {
            position,
            attempt,
            posed: Arc::new(posed),
            was_changed,
            is_begun: false,
            undone: Vec::new(),
            earlier,
            course,
        })
    }

    pub fn id(&self) -> &str {
        &self.course.items[self.position].id
    }

    pub fn part(&self) -> &Part {
        &self.posed.parts()[self.attempt.part]
    }

    /// What the open part's editor should hold.
    pub fn text(&self) -> String {
        self.posed
            .starting_text(self.attempt.part, &self.attempt.answer)
    }

    /// What a working sheet's editor should hold.
    pub fn sheet_text(&self, sheet: &Worksheet) -> String {
        self.attempt
            .sheets
            .get(sheet.name)
            .cloned()
            .unwrap_or_else(|| sheet.opening())
    }

    /// An exercise counts as begun once something is done in it.
    fn save(&mut self, student: &mut Student) {
        if !std::mem::replace(&mut self.is_begun, true) {
            student.record(self.id(), Record::seen_now());
        }
        student.save_attempt(self.id(), &self.attempt);
    }

    /// Makes a change that undo takes back.
    fn change(&mut self, student: &mut Student, change: impl FnOnce(&mut Attempt)) {
        let before = self.attempt.clone();
        change(&mut self.attempt);
        if self.attempt != before {
            self.earlier.push(before);
            self.undone.clear();
            self.save(student);
        }
    }

    /// Writes on the sheet of this name, or else in the answer. With `goes_on`, undo takes it back
    /// together with the change before.
    pub fn write(
        &mut self,
        sheet: Option<&str>,
        text: String,
        goes_on: bool,
        student: &mut Student,
    ) {
        let (part, changes) = (self.part().clone(), self.earlier.len());
        self.change(student, |attempt| match sheet {
            None => attempt.answer.set(&part, text),
            Some(name) if text.trim().is_empty() => drop(attempt.sheets.remove(name)),
            Some(name) => drop(attempt.sheets.insert(name.to_owned(), text)),
        });
        if goes_on {
            self.earlier.truncate(changes);
        }
    }

    pub fn go_to_part(&mut self, part: usize, student: &mut Student) {
        self.attempt.part = part % self.posed.parts().len();
        self.save(student);
    }

    pub fn clear(&mut self, student: &mut Student) {
        self.change(student, |attempt| {
            (attempt.answer, attempt.part) = (Answer::default(), 0)
        });
    }

    /// The hints for the open part, with one more than before.
    pub fn hint(&mut self, student: &mut Student) -> Vec<String> {
        let (part, given) = (self.attempt.part, &mut self.attempt.hints);
        let hints = self.posed.hints(part, &self.attempt.answer);
        given.resize(given.len().max(part + 1), 0);
        given[part] = given[part].saturating_add(1).min(hints.len());
        let shown = hints.into_iter().take(given[part]).collect();
        self.save(student);
        shown
    }

    /// Puts the solution in place of the answer.
    pub fn reveal(&mut self, solution: Answer, student: &mut Student) {
        self.change(student, |attempt| {
            (attempt.answer, attempt.revealed) = (solution, true)
        });
        student.record(self.id(), Record::revealed_now());
    }

    pub fn note_mistake(&mut self, student: &mut Student) {
        self.attempt.was_wrong = true;
        self.save(student);
        student.record(self.id(), Record::wrong_now());
    }

    pub fn note_solved(&self, verdict: &Verdict, student: &mut Student) {
        student.record(self.id(), self.attempt.record_of(verdict));
    }

    /// Deals a variant that this sitting has not had. An unfinished answer is kept for undo.
    pub fn deal_fresh(&mut self, keep_answer: bool, student: &mut Student) -> Result<(), Fault> {
        let had = self
            .earlier
            .iter()
            .chain(&self.undone)
            .chain([&self.attempt]);
        let variant = had
            .map(|attempt| attempt.variant)
            .max()
            .unwrap_or(0)
            .wrapping_add(1);
        self.deal(variant, keep_answer, student)
    }

    /// Turns to the variant of this number.
    pub fn deal(
        &mut self,
        variant: u64,
        keep_answer: bool,
        student: &mut Student,
    ) -> Result<(), Fault> {
        let exercise = self.course.exercise_at(self.position)?;
        let (variant, instance) = exercise.deal_for_practice(variant)?;
        if (variant, &instance) == (self.attempt.variant, &self.attempt.instance) {
            return Ok(());
        }
        self.posed = Arc::new(exercise.pose(&instance)?);
        if keep_answer {
            student.set_aside(self.id());
        }
        let begun = self
            .earlier
            .iter()
            .rfind(|other| (other.variant, &other.instance) == (variant, &instance));
        let mut fresh = begun
            .cloned()
            .unwrap_or_else(|| Attempt::new(variant, instance));
        self.earlier
            .iter()
            .for_each(|other| fresh.remember_help_of(other));
        self.change(student, |attempt| *attempt = fresh);
        Ok(())
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    /// Undoes the last change, or with `forward` does it again.
    pub fn travel(&mut self, forward: bool, student: &mut Student) -> Result<(), Fault> {
        let (from, to) = match forward {
            true => (&mut self.undone, &mut self.earlier),
            false => (&mut self.earlier, &mut self.undone),
        };
        let Some(mut target) = from.pop() else {
            return Ok(());
        };
        if target.instance != self.attempt.instance {
            let exercise = self.course.exercise_at(self.position)?;
            self.posed = Arc::new(exercise.pose(&target.instance)?);
        }
        for other in to.iter().chain([&self.attempt]) {
            target.remember_help_of(other);
        }
        target.part = target.part.min(self.posed.parts().len() - 1);
        to.push(std::mem::replace(&mut self.attempt, target));
        self.save(student);
        Ok(())
    }
}
