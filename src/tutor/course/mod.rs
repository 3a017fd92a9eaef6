//! A course is a folder of data: chapters that hold lessons in Markdown and exercises in TOML.

mod exercise;
mod fairness;
mod files;
mod lesson;
mod load;
mod misconception;
mod recipe;
mod verify;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use exercise::{Dealt, Exercise, MARKING_WORK};
pub use files::{Fault, Faults, File, Files, bundled_machines, starter_files};
pub use lesson::{Lesson, Prediction};
pub use misconception::Misconception;
pub use verify::VARIANTS_CHECKED;

use super::Instance;

/// What help the tutor gives. Only an assignment switches any off.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rules {
    pub hints: bool,
    pub solutions: bool,
    /// Without it, an answer is checked for its form only.
    pub checking: bool,
    /// Whether the course can be opened beside the assignment.
    #[serde(default = "allowed")]
    pub practice: bool,
}

fn allowed() -> bool {
    true
}

impl Rules {
    pub const EXAM: Self = Self {
        hints: false,
        solutions: false,
        checking: false,
        practice: true,
    };
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            hints: true,
            solutions: true,
            checking: true,
            practice: true,
        }
    }
}

#[derive(Debug)]
pub struct Course {
    /// Progress is kept under this name.
    pub id: String,
    pub title: String,
    pub chapters: Vec<Chapter>,
    /// All chapters' items, in order. There is at least one.
    pub items: Vec<Item>,
    pub rules: Rules,
    files: Files,
}

#[derive(Debug)]
pub struct Chapter {
    pub title: String,
    /// The terms that it introduces, and what they mean.
    pub glossary: BTreeMap<String, String>,
    misconceptions: Vec<Misconception>,
}

#[derive(Debug)]
pub struct Item {
    /// Progress is kept under this name, whatever the item's place.
    pub id: String,
    pub title: String,
    /// An index into [`Course::chapters`].
    pub chapter: usize,
    pub content: Content,
}

#[derive(Debug)]
pub enum Content {
    Lesson(Lesson),
    Exercise(Box<Exercise>),
}

impl Item {
    pub fn exercise(&self) -> Option<&Exercise> {
        match &self.content {
            Content::Exercise(exercise) => Some(exercise),
            Content::Lesson(_) => None,
        }
    }
}

impl Course {
    /// The course that is part of the program.
    pub fn built_in() -> Result<Self, Faults> {
        Self::load(Files::built_in())
    }

    /// A course of one chapter whose exercises are dealt already: each an id, a title and its
    /// one variant.
    pub fn of_instances<'a>(
        (id, title): (&str, &str),
        rules: Rules,
        exercises: impl IntoIterator<Item = (&'a str, &'a str, &'a Instance)>,
    ) -> Result<Self, Fault> {
        let item = |(id, title, instance): (&str, &str, &Instance)| {
            load::check_id(id).map_err(Fault::new)?;
            Ok(Item {
                id: id.to_owned(),
                title: title.to_owned(),
                chapter: 0,
                content: Content::Exercise(Box::new(Exercise::assigned(id, instance.clone()))),
            })
        };
        let items: Vec<_> = exercises
            .into_iter()
            .map(item)
            .collect::<Result<_, Fault>>()?;
        load::check_id(id).map_err(Fault::new)?;
        if items.is_empty() {
            return Err(Fault::new("there is no exercise in it"));
        }
        let chapter = Chapter {
            title: title.to_owned(),
            glossary: BTreeMap::new(),
            misconceptions: Vec::new(),
        };
        Ok(Self {
            id: id.to_owned(),
            title: title.to_owned(),
            chapters: vec![chapter],
            items,
            rules,
            files: Files::default(),
        })
    }

    /// The course's rules, less the help that a sealed exercise or free text cannot give.
    pub fn rules_for(&self, exercise: &Exercise) -> Rules {
        let is_open = !exercise.is_sealed();
        Rules {
            hints: self.rules.hints && is_open,
            solutions: self.rules.solutions && is_open,
            checking: self.rules.checking && is_open && !exercise.is_marked_by_hand(),
            ..self.rules
        }
    }

    /// Keeps practice from dealing any of these questions, or another on one of their machines.
    pub fn withhold(&mut self, assigned: impl IntoIterator<Item = Instance>) {
        let assigned: Arc<[Instance]> = assigned.into_iter().collect();
        for item in &mut self.items {
            if let Content::Exercise(exercise) = &mut item.content {
                exercise.withheld = assigned.clone();
            }
        }
    }

    pub fn position(&self, id: &str) -> Option<usize> {
        self.items.iter().position(|item| item.id == id)
    }

    pub fn exercises(&self) -> impl Iterator<Item = (&Item, &Exercise)> {
        (self.items.iter()).filter_map(|item| Some((item, item.exercise()?)))
    }

    pub fn exercise_at(&self, position: usize) -> Result<&Exercise, Fault> {
        let exercise = self.items.get(position).and_then(Item::exercise);
        exercise.ok_or_else(|| Fault::new("that item of the course is no exercise"))
    }

    /// The first position from this one on that is not an extra exercise. It may be past the end.
    pub fn skipping_extras(&self, position: usize) -> usize {
        let is_extra = |item: &&Item| item.exercise().is_some_and(|exercise| !exercise.counts());
        position
            + self
                .items
                .iter()
                .skip(position)
                .take_while(is_extra)
                .count()
    }

    /// The nearest lesson above the item at `position`.
    pub fn lesson_before(&self, position: usize) -> Option<usize> {
        let mut earlier = self.items.iter().take(position);
        earlier.rposition(|item| item.exercise().is_none())
    }
}

/// The first variants of an exercise of the built-in course.
#[cfg(test)]
pub fn dealt(id: &str, count: u64) -> Vec<(Instance, super::Posed)> {
    let course = Course::built_in().unwrap();
    let exercise = course.exercise_at(course.position(id).unwrap()).unwrap();
    let instances = (0..count).map(|variant| exercise.deal(variant).unwrap());
    instances
        .map(|instance| (instance.clone(), exercise.pose(&instance).unwrap()))
        .collect()
}
