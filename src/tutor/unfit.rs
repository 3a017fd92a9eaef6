//! Why a task cannot be set.

use std::fmt::Display;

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
