//! The random choices that turn an exercise into one of its variants.

use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Instance, Setting, Unfit};
use crate::engine::budget::Budget;
use crate::engine::generate::Profile;
use crate::engine::model::{Machine, Mealy};
use crate::engine::random::Random;

/// An instance in the making. What the exercise fixed is in it already, and stays.
///
/// A task that finds the draw unsuitable returns [`Unfit`], and is dealt again.
pub struct Deal<'a> {
    pub instance: Instance,
    pub random: &'a mut Random,
    /// Shared by all tries, so that a profile which cannot be met fails soon.
    pub budget: &'a mut Budget,
    pub(super) profile: Option<&'a toml::Table>,
    /// The text of the file of the exercise's first machine.
    pub source: Option<&'a str>,
    /// The same in every try.
    pub(super) lot: usize,
    /// A whole class is dealt and marked at once, so nothing may take a long search.
    pub is_for_marks: bool,
}

impl Deal<'_> {
    /// True for one variant in so many, up to six. Unlike a draw, it holds through all tries, and so
    /// keeps its odds where one outcome is harder to deal.
    pub fn by_lot(&self, one_in: usize) -> bool {
        self.lot.is_multiple_of(one_in)
    }

    pub fn has_profile(&self) -> bool {
        self.profile.is_some()
    }

    /// The exercise's `[profile]`, read as whatever the task generates from.
    pub fn profile<T: DeserializeOwned>(&self) -> Result<T, Unfit> {
        let missing = || Unfit::because("the exercise has neither a machine nor a profile");
        let profile = self.profile.ok_or_else(missing)?.clone().try_into();
        let wrong = |error| {
            Unfit(format!(
                "profile: {}",
                crate::format::ReadError::from(error)
            ))
        };
        profile.map_err(wrong)
    }

    /// Makes the machine at `index`, the next one, unless the exercise gives it.
    pub fn machine_or(
        &mut self,
        index: usize,
        make: impl FnOnce(&mut Self) -> Result<Machine, Unfit>,
    ) -> Result<(), Unfit> {
        if self.instance.machines.len() <= index {
            let machine = make(self)?;
            self.instance.machines.push(Arc::new(machine));
        }
        Ok(())
    }

    pub fn generate(&mut self, profile: &Profile) -> Result<Mealy, Unfit> {
        Ok(profile.generate(self.random, self.budget)?)
    }

    /// The first machine: the exercise's own, or one generated to its profile.
    pub fn mealy(&mut self) -> Result<Mealy, Unfit> {
        self.machine_or(0, |deal| Ok((&deal.generate(&deal.profile()?)?).into()))?;
        self.instance.mealy(0)
    }

    /// Deals another task on the same machines, and gives its settings.
    pub(super) fn part(&mut self, part: Instance) -> Result<toml::Table, Unfit> {
        let kind = super::tasks::named(&part.task)?;
        let whole = std::mem::replace(&mut self.instance, part);
        let result = (kind.deal)(self);
        let part = std::mem::replace(&mut self.instance, whole);
        self.instance.machines = part.machines;
        result.map(|()| part.settings)
    }

    /// Sets it, unless the exercise did.
    pub fn choose<T: Serialize>(
        &mut self,
        setting: Setting<T>,
        choice: impl FnOnce(&mut Random) -> T,
    ) {
        // What cannot be stored is missing when the question is posed, and is told of there.
        if !self.instance.has(setting)
            && let Ok(value) = toml::Value::try_from(choice(self.random))
        {
            self.instance.settings.insert(setting.key.to_owned(), value);
        }
    }
}
