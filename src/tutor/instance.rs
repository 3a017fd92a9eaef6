//! One variant of an exercise, with everything that its question depends on.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Unfit;
use super::setting::{Setting, read};
use crate::engine::model::{Automaton, Id, Machine, Mealy, Names};
use crate::format::{self, Format, words};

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

    pub fn has<T>(&self, setting: Setting<T>) -> bool {
        self.settings.contains_key(setting.key)
    }

    pub fn optional<T: DeserializeOwned>(
        &self,
        Setting { key, .. }: Setting<T>,
    ) -> Result<Option<T>, Unfit> {
        self.settings
            .get(key)
            .map(|value| read(key, value))
            .transpose()
    }

    pub fn setting<T: DeserializeOwned>(&self, setting: Setting<T>) -> Result<T, Unfit> {
        let missing = || Unfit(format!("the setting `{setting}` is missing"));
        self.optional(setting)?.ok_or_else(missing)
    }

    /// A setting that names a state or a symbol.
    pub fn name<I: Id>(&self, setting: Setting<String>, names: &Names<I>) -> Result<I, Unfit> {
        let name = self.setting(setting)?;
        let unknown = || Unfit(format!("`{setting}`: the machine has no `{name}`"));
        names.find(&name).ok_or_else(unknown)
    }

    /// A setting that is a word, as text.
    pub fn word<I: Id>(
        &self,
        setting: Setting<String>,
        alphabet: &Names<I>,
    ) -> Result<Vec<I>, Unfit> {
        let word = words::read_word(&self.setting(setting)?, alphabet);
        word.map_err(|error| Unfit(format!("`{setting}`: {error}")))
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
