//! The parts of a machine file that are alike for every kind.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::SeqAccessDeserializer;
use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, MapAccess, SeqAccess, Visitor};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::format::{ReadError, Span};

const VERSION: &str = "1";

/// A parsed file of a version that we know, not yet checked against its kind.
pub struct Document<'a> {
    /// The whole text, which spans refer to.
    pub text: &'a str,
    table: Spanned<DeTable<'a>>,
}

impl<'a> Document<'a> {
    /// Parses the text and checks its version.
    pub fn parse(text: &'a str) -> Result<Self, ReadError> {
        let table = DeTable::parse(text)?;
        if let Some(version) = table.get_ref().get("version") {
            let given = text[version.span()].trim_matches(['"', '\'']);
            if given != VERSION {
                let cause = format!("this program reads version {VERSION}, not {given}");
                return Err(ReadError::at(version.span(), cause));
            }
        }
        Ok(Self { text, table })
    }

    /// The value of `kind`, in lower case.
    pub fn kind(&self) -> Option<(String, Span)> {
        let value = self.table.get_ref().get("kind")?;
        let kind = match value.get_ref() {
            DeValue::String(kind) => kind,
            _ => &self.text[value.span()],
        };
        Some((kind.trim().to_lowercase(), value.span()))
    }

    /// The value of a key at the top of the file.
    pub fn get(&self, key: &str) -> Option<&DeValue<'a>> {
        self.table.get_ref().get(key).map(Spanned::get_ref)
    }

    /// Where a key of the outermost table is written.
    pub(super) fn place_of(&self, key: &str) -> Option<usize> {
        let (key, _) = self.table.get_ref().get_key_value(key)?;
        Some(key.span().start)
    }

    /// The file as `T`, which should deny unknown fields and allow `version` and `kind`.
    pub fn fields<T: DeserializeOwned>(self) -> Result<T, ReadError> {
        Ok(T::deserialize(toml::de::Deserializer::from(self.table))?)
    }
}

/// A name. A number such as `0` may stand without quotes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Text(pub String);

/// One name or a list of names.
#[derive(Clone, Debug, Default)]
pub struct OneOrMany(pub Vec<String>);

/// An ordered table such as `[states]`, or a plain list of the names.
#[derive(Clone, Debug)]
pub struct Declared<T>(pub Vec<(Spanned<String>, T)>);

/// The `{}` that declares a name with nothing more.
#[derive(Clone, Copy, Debug, Default, serde::Deserialize)]
#[serde(deny_unknown_fields, expecting = "`{}`")]
pub struct Nothing {}

impl<T> Default for Declared<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Declared<T> {
    /// The names, in the order of the file.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.get_ref().as_str())
    }
}

struct TextVisitor;

impl Visitor<'_> for TextVisitor {
    type Value = Text;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name in quotes")
    }

    fn visit_str<E>(self, name: &str) -> Result<Text, E> {
        Ok(Text(name.to_owned()))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Text, E> {
        Ok(Text(number.to_string()))
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TextVisitor)
    }
}

struct OneOrManyVisitor;

impl<'de> Visitor<'de> for OneOrManyVisitor {
    type Value = Vec<Text>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a name in quotes, or a list of names")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Vec<Text>, E> {
        Ok(vec![TextVisitor.visit_str::<E>(name)?])
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Vec<Text>, E> {
        Ok(vec![TextVisitor.visit_i64::<E>(number)?])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, names: A) -> Result<Vec<Text>, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(names))
    }
}

impl<'de> Deserialize<'de> for OneOrMany {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let names = deserializer.deserialize_any(OneOrManyVisitor)?;
        Ok(Self(names.into_iter().map(|name| name.0).collect()))
    }
}

struct DeclaredVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de> + Default> Visitor<'de> for DeclaredVisitor<T> {
    type Value = Declared<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a table with a line `name = {}` for each name")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut table: A) -> Result<Declared<T>, A::Error> {
        let entries = std::iter::from_fn(|| table.next_entry().transpose());
        entries.collect::<Result<_, _>>().map(Declared)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Declared<T>, A::Error> {
        let mut entries = Vec::new();
        while let Some(name) = list.next_element::<Spanned<Text>>()? {
            entries.push((Spanned::new(name.span(), name.into_inner().0), T::default()));
        }
        Ok(Declared(entries))
    }
}

impl<'de, T: Deserialize<'de> + Default> Deserialize<'de> for Declared<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(DeclaredVisitor(PhantomData))
    }
}
