//! One variant of an exercise, with everything that its question depends on.

use std::fmt::Display;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::engine::model::{Automaton, Id, Machine, Mealy, Names};
use crate::format::{self, Format, words};

/// Why a machine or a setting does not suit a task.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unfit(pub String);

impl Unfit {
    pub fn because(cause: impl Display) -> Self {
        Self(cause.to_string())
    }

    pub fn unless(suits: bool, cause: impl Display) -> Result<(), Self> {
        suits.then_some(()).ok_or_else(|| Self::because(cause))
    }
}

impl<E: std::error::Error> From<E> for Unfit {
    fn from(error: E) -> Self {
        Self::because(error)
    }
}

impl Display for Unfit {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

/// It is stored whole, so a draft or an assignment outlives any change to the generator.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Instance {
    pub task: String,
    #[serde(with = "as_text")]
    pub machines: Vec<Arc<Machine>>,
    /// The exercise's options, and what dealing chose.
    pub settings: toml::Table,
}

impl Instance {
    pub fn machine(&self, index: usize) -> Result<&Arc<Machine>, Unfit> {
        let missing = || Unfit(format!("the task needs {} machines", index + 1));
        self.machines.get(index).ok_or_else(missing)
    }

    pub fn automaton(&self, index: usize) -> Result<&Automaton, Unfit> {
        let plain = self.machine(index)?.as_plain();
        plain.ok_or_else(|| Unfit::because("the task needs a machine without variables"))
    }

    pub fn mealy(&self, index: usize) -> Result<Mealy, Unfit> {
        Ok(self.automaton(index)?.to_mealy()?)
    }

    pub fn optional<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>, Unfit> {
        let value = self.settings.get(key).cloned().map(toml::Value::try_into);
        let wrong = |error: toml::de::Error| Unfit(format!("`{key}`: {}", error.message()));
        value.transpose().map_err(wrong)
    }

    pub fn setting<T: DeserializeOwned>(&self, key: &str) -> Result<T, Unfit> {
        let missing = || Unfit(format!("the setting `{key}` is missing"));
        self.optional(key)?.ok_or_else(missing)
    }

    /// A setting that names a state or a symbol.
    pub fn name<I: Id>(&self, key: &str, names: &Names<I>) -> Result<I, Unfit> {
        let name: String = self.setting(key)?;
        let unknown = || Unfit(format!("`{key}`: the machine has no `{name}`"));
        names.find(&name).ok_or_else(unknown)
    }

    /// A setting that is a word, as text.
    pub fn word<I: Id>(&self, key: &str, alphabet: &Names<I>) -> Result<Vec<I>, Unfit> {
        let word = words::read_word(&self.setting::<String>(key)?, alphabet);
        word.map_err(|error| Unfit(format!("`{key}`: {error}")))
    }
}

/// Machines are stored in the machine file's own notation.
mod as_text {
    use serde::{Deserializer, Serializer, de, ser};

    use super::*;

    pub fn serialize<S: Serializer>(machines: &[Arc<Machine>], to: S) -> Result<S::Ok, S::Error> {
        let texts = machines.iter().map(|m| format::to_text(m, Format::Toml));
        let texts: Result<Vec<_>, _> = texts.collect();
        texts.map_err(ser::Error::custom)?.serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Arc<Machine>>, D::Error> {
        let read = |text: &String| match format::read(text, Some(Format::Toml)) {
            Ok(loaded) => Ok(Arc::new(loaded.machine)),
            Err(error) => Err(de::Error::custom(error)),
        };
        Vec::<String>::deserialize(from)?.iter().map(read).collect()
    }
}
