//! Where the suite comes from that something is measured against.

use super::{Method, SuiteOptions, suite};
use crate::analysis::{Model, Result, Tests};
use crate::engine::budget::{Budget, GaveUp};

/// A suite that is still to be built or read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SuiteSource {
    /// By this method, with its usual options.
    Built(Method),
    /// As in a suite file.
    Written(String),
}

impl SuiteSource {
    /// A word or two for a title.
    pub fn name(&self) -> String {
        match self {
            Self::Built(method) => method.name(),
            Self::Written(_) => "your suite".to_owned(),
        }
    }

    /// Builds or reads it. One that the budget cuts short is an error.
    pub fn tests(&self, model: &Model, budget: &mut Budget) -> Result<Tests> {
        match *self {
            Self::Written(ref text) => Tests::read(text, model, budget),
            Self::Built(method) => match suite(
                model,
                &SuiteOptions {
                    method,
                    ..SuiteOptions::default()
                },
                budget,
            )? {
                report if report.gave_up => Err(GaveUp::Work.into()),
                report => Ok(report.tests),
            },
        }
    }
}
