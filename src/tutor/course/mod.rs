//! A course is a folder of data: chapters that hold lessons in Markdown and exercises in TOML.

mod exercise;
mod files;
mod lesson;
mod load;
mod verify;

use std::collections::BTreeMap;

pub use exercise::Exercise;
pub use files::{Fault, Faults, File, Files, bundled_machines};
pub use lesson::Lesson;
pub use verify::VARIANTS_CHECKED;

#[derive(Debug)]
pub struct Course {
    /// Progress is kept under this name.
    pub id: String,
    pub title: String,
    pub chapters: Vec<Chapter>,
    /// All chapters' items, in order. There is at least one.
    pub items: Vec<Item>,
    files: Files,
}

#[derive(Debug)]
pub struct Chapter {
    pub title: String,
    /// The terms that it introduces, and what they mean.
    pub glossary: BTreeMap<String, String>,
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

    /// The nearest lesson above the item at `position`.
    pub fn lesson_before(&self, position: usize) -> Option<usize> {
        let mut earlier = self.items.iter().take(position);
        earlier.rposition(|item| item.exercise().is_none())
    }
}
