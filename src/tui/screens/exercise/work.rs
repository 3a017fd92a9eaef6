//! The work on one exercise: the attempt, its history and its record, with nothing of the screen.

use std::sync::Arc;

use crate::store::practice::{Asked, Purpose, Seat};
use crate::store::{Attempt, Ending, Record, Student};
use crate::tutor::course::{Course, Exercise, Fault};
use crate::tutor::{Answer, Mistake, Part, Posed, Verdict, Worksheet};

pub struct Work {
    course: Arc<Course>,
    pub position: usize,
    /// Its place in a sitting, if it is not open as an item of the course.
    pub seat: Option<Seat>,
    pub attempt: Attempt,
    pub posed: Arc<Posed>,
    /// The answer was written for an assigned question that has been mended since.
    pub was_changed: bool,
    is_begun: bool,
    /// The variant and answer of the last failed check. Checking it again is no new mistake.
    last_wrong: Option<(u64, Answer)>,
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
        student.migrate_open_variant(id, attempt.variant);
        if was_changed {
            student.save_attempt(id, &attempt);
        }
        Ok(Self {
            position,
            seat: None,
            attempt,
            posed: Arc::new(posed),
            was_changed,
            is_begun: false,
            last_wrong: None,
            undone: Vec::new(),
            earlier,
            course,
        })
    }

    /// Takes up a question of a sitting, which has a draft of its own and is no place in the course.
    pub fn open_seat(
        course: Arc<Course>,
        seat: Seat,
        student: &mut Student,
    ) -> Result<Self, Fault> {
        let asked = student
            .sitting(seat.purpose)
            .and_then(|sitting| sitting.questions.get(seat.index))
            .cloned();
        let (position, variant) = asked
            .and_then(|asked| Some((course.position(&asked.exercise)?, asked.variant)))
            .unwrap_or((usize::MAX, 0));
        let exercise = course.exercise_at(position)?;
        let attempt = match student
            .attempt_at(seat)
            .filter(|attempt| !exercise.is_withheld(&attempt.instance))
        {
            Some(attempt) => attempt,
            None => exercise
                .deal_for_practice(variant)
                .map(|(variant, instance)| Attempt::new(variant, instance))?,
        };
        let posed = Arc::new(exercise.pose(&attempt.instance)?);
        Ok(Self {
            position,
            seat: Some(seat),
            attempt: Attempt {
                part: attempt.part.min(posed.parts().len() - 1),
                ..attempt
            },
            posed,
            was_changed: false,
            is_begun: false,
            last_wrong: None,
            undone: Vec::new(),
            earlier: Vec::new(),
            course,
        })
    }

    fn exercise(&self) -> Option<&Exercise> {
        self.course.items[self.position].exercise()
    }

    pub fn has_one_answer(&self) -> bool {
        self.exercise().is_some_and(Exercise::has_one_answer)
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
        let draft = self.seat.map_or_else(|| self.id().to_owned(), Seat::draft);
        student.save_attempt(&draft, &self.attempt);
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
        student.note_known(self.id(), self.attempt.variant);
        shown
    }

    /// Puts the solution in place of the answer.
    pub fn reveal(&mut self, solution: Answer, student: &mut Student) {
        self.change(student, |attempt| {
            (attempt.answer, attempt.revealed) = (solution, true)
        });
        student.note_shown(self.id(), self.attempt.variant);
        self.end(Ending::Shown, student);
    }

    /// In a sitting, notes how the question has ended. The first right answer stands.
    fn end(&self, ending: Ending, student: &mut Student) {
        let Some(seat) = self.seat else { return };
        student.change_sitting(seat.purpose, |sitting| {
            let is_open = |asked: &&mut Asked| {
                seat.purpose == Purpose::Practice && !asked.ending.is_some_and(Ending::is_right)
            };
            sitting
                .questions
                .get_mut(seat.index)
                .filter(is_open)
                .into_iter()
                .for_each(|asked| asked.ending = Some(ending));
        });
    }

    pub fn note_mistake(&mut self, mistake: &Mistake, student: &mut Student) {
        self.attempt.was_wrong = true;
        self.save(student);
        let wrong = Some((self.attempt.variant, self.attempt.answer.clone()));
        let is_new = wrong != self.last_wrong;
        self.last_wrong = wrong;
        if let Some(exercise) = self.exercise().filter(|_| is_new) {
            student.note_mistake(&self.course, exercise, self.attempt.variant, mistake);
        }
        self.end(Ending::Wrong, student);
    }

    pub fn note_solved(&self, verdict: &Verdict, student: &mut Student) -> Ending {
        let ending = self.exercise().map_or(Ending::Solved, |exercise| {
            student.note_verdict(&self.course, exercise, &self.attempt, verdict)
        });
        self.end(ending, student);
        ending
    }

    /// Deals a variant that the student has not had.
    pub fn deal_fresh(&mut self, student: &mut Student) -> Result<(), Fault> {
        let had = self
            .earlier
            .iter()
            .chain(&self.undone)
            .chain([&self.attempt]);
        let variant = student.take_fresh_variant(
            self.id(),
            had.map(|attempt| attempt.variant).max().unwrap_or(0),
        );
        self.deal(variant, student)
    }

    /// Turns to the variant of this number. The work on this one is kept for undo.
    pub fn deal(&mut self, variant: u64, student: &mut Student) -> Result<(), Fault> {
        let exercise = self.course.exercise_at(self.position)?;
        let (variant, instance) = exercise.deal_for_practice(variant)?;
        if (variant, &instance) == (self.attempt.variant, &self.attempt.instance) {
            return Ok(());
        }
        self.posed = Arc::new(exercise.pose(&instance)?);
        student.set_aside(self.id());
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
