//! What an exercise file can set in a task. Each is declared once, with its type and its meaning.

use std::marker::PhantomData;

use serde::de::DeserializeOwned;

use super::Unfit;

/// A key of `[options]` or `[fixed]`, whose value is a `T`.
pub struct Setting<T> {
    pub key: &'static str,
    meaning: &'static str,
    value: PhantomData<fn() -> T>,
}

impl<T> Clone for Setting<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Setting<T> {}

/// A setting of any type, in a task's list.
#[derive(Clone, Copy, Debug)]
pub struct ListedSetting {
    pub key: &'static str,
    /// As `course tasks` prints it.
    pub meaning: &'static str,
    /// Whether it may stand in a file that a student can read.
    pub is_stated: bool,
    /// Fails on a value of the wrong type.
    pub check: fn(&str, &toml::Value) -> Result<(), Unfit>,
}

pub(super) fn read<T: DeserializeOwned>(key: &str, value: &toml::Value) -> Result<T, Unfit> {
    let wrong = |error: toml::de::Error| Unfit(format!("`{key}`: {}", error.message()));
    value.clone().try_into().map_err(wrong)
}

impl<T: DeserializeOwned> Setting<T> {
    pub const fn new(key: &'static str, meaning: &'static str) -> Self {
        Self {
            key,
            meaning,
            value: PhantomData,
        }
    }

    /// For a task whose question states it, so that a student's copy holds it too.
    pub const fn stated(self) -> ListedSetting {
        ListedSetting {
            is_stated: true,
            ..self.private()
        }
    }

    /// For one that steers the dealing or holds an answer, and stays with the lecturer.
    pub const fn private(self) -> ListedSetting {
        ListedSetting {
            key: self.key,
            meaning: self.meaning,
            is_stated: false,
            check: |key, value| read::<T>(key, value).map(drop),
        }
    }
}

/// It displays as its key.
impl<T> std::fmt::Display for Setting<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.key)
    }
}
