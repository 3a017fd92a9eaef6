//! An exercise of a course: dealt from its file, or assigned as one variant.

use std::fmt::Display;

use super::recipe::Recipe;
use super::{Fault, File, Files};
use crate::tutor::{Instance, Posed};

#[derive(Debug)]
pub struct Exercise {
    pub(super) id: String,
    source: Source,
}

#[derive(Debug)]
enum Source {
    Recipe(Box<Recipe>),
    Assigned(Instance),
}

impl Exercise {
    /// The title and the exercise, whose id is `stem` unless the file gives one.
    pub(super) fn read(stem: &str, file: &File, files: &Files) -> Result<(String, Self), Fault> {
        let (title, recipe) = Recipe::read(stem, file, files)?;
        let (id, source) = (recipe.id.clone(), Source::Recipe(Box::new(recipe)));
        Ok((title, Self { id, source }))
    }

    pub(super) fn assigned(id: &str, instance: Instance) -> Self {
        let (id, source) = (id.to_owned(), Source::Assigned(instance));
        Self { id, source }
    }

    pub fn task(&self) -> &str {
        match &self.source {
            Source::Recipe(recipe) => recipe.task(),
            Source::Assigned(instance) => &instance.task,
        }
    }

    pub fn has_variants(&self) -> bool {
        matches!(self.source, Source::Recipe(_))
    }

    /// A fault of this exercise, with its file and line where it has them.
    pub fn fault(&self, cause: impl Display) -> Fault {
        match &self.source {
            Source::Recipe(recipe) => recipe.fault(cause),
            Source::Assigned(_) => Fault::new(format!("{}: {cause}", self.id)),
        }
    }

    /// Variant 0 is the exercise as written. A number gives the same variant on every computer.
    pub fn deal(&self, variant: u64) -> Result<Instance, Fault> {
        match &self.source {
            Source::Recipe(recipe) => recipe.deal(variant),
            Source::Assigned(instance) if variant == 0 => Ok(instance.clone()),
            Source::Assigned(_) => Err(self.fault("an assigned exercise has no other variants")),
        }
    }

    pub fn pose(&self, instance: &Instance) -> Result<Posed, Fault> {
        Posed::new(instance).map_err(|why| self.fault(why))
    }
}
