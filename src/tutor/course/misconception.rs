//! The wrong ideas that lie behind mistakes, as a chapter's file lists them.

use serde::Deserialize;

use super::Course;
use crate::tutor::Code;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Misconception {
    pub id: String,
    /// What the student does, in a few words.
    pub name: String,
    /// What holds instead.
    pub truth: String,
    /// The id of the lesson that puts it right.
    pub lesson: String,
    #[serde(default)]
    codes: Vec<Code>,
    /// Exercises in which any mistake points to it, such as questions of choice.
    #[serde(default)]
    exercises: Vec<String>,
}

impl Course {
    pub fn misconceptions(&self) -> impl Iterator<Item = &Misconception> {
        self.chapters
            .iter()
            .flat_map(|chapter| &chapter.misconceptions)
    }

    /// The one that names the exercise, else the code: in the exercise's chapter, the nearest
    /// before it, or failing that a later one.
    pub fn misconception_behind(&self, exercise: &str, code: Code) -> Option<&Misconception> {
        let (earlier, later) = self
            .chapters
            .split_at(self.items[self.position(exercise)?].chapter + 1);
        let mut nearest = earlier
            .iter()
            .rev()
            .chain(later)
            .flat_map(|chapter| &chapter.misconceptions);
        let named = self
            .misconceptions()
            .find(|known| known.exercises.iter().any(|id| id == exercise));
        named.or_else(|| nearest.find(|known| known.codes.contains(&code)))
    }
}

impl Misconception {
    /// The ids of the items that it names.
    pub(super) fn items(&self) -> impl Iterator<Item = &String> {
        self.exercises.iter().chain([&self.lesson])
    }
}
