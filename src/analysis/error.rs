//! Why a job has no report.

use std::io;

use crate::engine::budget::GaveUp;
use crate::engine::model::{NoTable, TooLarge};
use crate::engine::nondet::EmptyMove;
use crate::format::ReadError;

/// Why a job has no report. Each displays as a clause that can be shown to a user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The budget ran out, which says nothing about the answer.
    #[error("{message}")]
    GaveUp {
        /// Which limit it was.
        cause: GaveUp,
        /// What was being done, and what may help.
        message: String,
    },
    /// The job or one of its options does not suit this machine.
    #[error("{0}")]
    Unsuitable(String),
    /// Some word makes the machine itself fail, as where two guards overlap.
    #[error("{0}")]
    FaultyModel(String),
    /// A test applies an input that the machine does not define there.
    #[error("{0}")]
    UndefinedTest(String),
    /// The machine is past a stated limit of size.
    #[error("{0}")]
    TooLarge(String),
    /// A text or a name cannot be read.
    #[error(transparent)]
    Read(#[from] ReadError),
    /// The report could not be written.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// What a job returns.
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// Giving up in a named stage, as in "the subset construction gave up at the budget".
    pub(crate) fn during(stage: &str) -> impl Fn(GaveUp) -> Self {
        move |cause| Self::GaveUp {
            cause,
            message: format!("{stage} {cause}"),
        }
    }
}

impl From<GaveUp> for Error {
    fn from(cause: GaveUp) -> Self {
        Self::GaveUp {
            cause,
            message: cause.to_string(),
        }
    }
}

impl From<TooLarge> for Error {
    fn from(why: TooLarge) -> Self {
        Self::TooLarge(why.to_string())
    }
}

impl From<NoTable> for Error {
    fn from(why: NoTable) -> Self {
        match why {
            NoTable::TooLarge(why) => why.into(),
            _ => Self::Unsuitable(why.to_string()),
        }
    }
}

impl From<EmptyMove> for Error {
    fn from(why: EmptyMove) -> Self {
        Self::Unsuitable(why.to_string())
    }
}

/// Returns [`Error::Unsuitable`] unless the condition holds.
macro_rules! require {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::analysis::Error::Unsuitable(format!($($message)+)));
        }
    };
}
pub(super) use require;
