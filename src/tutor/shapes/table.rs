//! A table that grows as it is filled in, and whose bookkeeping the tutor does.

use std::fmt;

use super::grid::Grid;
use crate::tutor::{Exhibit, Mistake, Row};

/// What is said of one cell. Column 0 has the labels, and row 0 is the first under the headings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remark {
    pub place: (usize, usize),
    /// Why its text cannot be read.
    pub error: Option<String>,
    /// The group whose colour it gets.
    pub group: Option<usize>,
}

impl Remark {
    pub fn bad(place: (usize, usize), why: impl ToString) -> Self {
        Self {
            place,
            error: Some(why.to_string()),
            group: None,
        }
    }
}

/// Only [`first_slip`](Self::first_slip) tells anything of what is right.
pub trait Bookkeeping: Send + Sync {
    /// The rows and columns that this text has, and those that come next.
    fn grid(&self, text: &str) -> Grid;

    /// What the table holds at first.
    fn opening(&self) -> String {
        String::new()
    }

    /// Brings the cells into their usual form, and adds the rows that they call for.
    fn tidy_up(&self, _rows: &mut Vec<Row>) {}

    fn remarks(&self, text: &str) -> Vec<Remark>;

    /// The question's exhibits, as they look with what the student has found.
    fn exhibits(&self, _text: &str) -> Vec<Exhibit> {
        Vec::new()
    }

    /// The first step that is wrong, among those that are written.
    fn first_slip(&self, _text: &str) -> Option<Mistake> {
        None
    }
}

impl fmt::Debug for dyn Bookkeeping {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.grid("").fmt(f)
    }
}
