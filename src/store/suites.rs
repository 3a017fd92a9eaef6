//! The suite that was typed for a machine in the workbench.

use serde::{Deserialize, Serialize};

use super::{Document, Latest};
use crate::engine::random::Random;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct TypedSuite(pub Latest<String>);

impl TypedSuite {
    /// The name of its document, for a machine's path or title.
    pub fn name_for(machine: &str) -> String {
        format!("suites/{:016x}", Random::named(0, machine).bits())
    }
}

impl Document for TypedSuite {
    fn merge(self, other: Self) -> Self {
        Self(self.0.merge(other.0))
    }
}
