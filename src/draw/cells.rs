//! Any table, as cells that are made only when they are asked for.

use super::{Charset, aligned};

/// What a piece of text is. No meaning may rest on its colour alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Text,
    Dim,
    Border,
    Title,
    Key,
    /// Names and words inside prose.
    Code,
    /// Where the cursor is.
    Selected,
    /// What the tutor points at.
    Marked,
    Good,
    Bad,
}

impl Role {
    pub fn marked_if(is_marked: bool) -> Self {
        if is_marked { Role::Marked } else { Role::Text }
    }
}

/// A row and a column. Row 0 holds the headings and column 0 the labels.
pub type Place = (usize, usize);

pub trait Cells {
    /// Rows and columns, with the headings and the labels.
    fn shape(&self) -> Place;

    fn text(&self, place: Place) -> String;

    /// [`Role::Marked`] and [`Role::Bad`] also get brackets, and [`Role::Selected`] a pointer.
    fn role(&self, _place: Place) -> Role {
        Role::Text
    }

    /// The same table, with the roles that `role` gives.
    fn with_roles(self, role: impl Fn(Place) -> Role) -> impl Cells
    where
        Self: Sized,
    {
        Lazy {
            shape: self.shape(),
            text: move |place| self.text(place),
            role,
        }
    }

    /// The same table, cut off after so many rows under its headings.
    fn first_rows(self, rows: usize) -> impl Cells
    where
        Self: Sized + Copy,
    {
        Lazy {
            shape: (rows + 1, self.shape().1),
            text: move |place| self.text(place),
            role: move |place| self.role(place),
        }
    }

    /// The table as lines of text.
    fn printed(&self, charset: Charset) -> String {
        let (rows, columns) = self.shape();
        aligned((0..rows).map(|row| {
            (0..columns).map(move |column| charset.spell(&self.text((row, column))).into_owned())
        }))
    }

    /// As [`Cells::printed`], with the marked cells in brackets.
    fn printed_with_marks(&self) -> String {
        let (rows, columns) = self.shape();
        let cell = |place| match self.role(place) {
            Role::Marked | Role::Bad => format!("[{}]", self.text(place)),
            _ => format!(" {}", self.text(place)),
        };
        aligned((0..rows).map(|row| (0..columns).map(move |column| cell((row, column)))))
    }
}

impl<C: Cells + ?Sized> Cells for &C {
    fn shape(&self) -> Place {
        C::shape(self)
    }

    fn text(&self, place: Place) -> String {
        C::text(self, place)
    }

    fn role(&self, place: Place) -> Role {
        C::role(self, place)
    }
}

struct Lazy<T, R> {
    shape: Place,
    text: T,
    role: R,
}

impl<T: Fn(Place) -> String, R: Fn(Place) -> Role> Cells for Lazy<T, R> {
    fn shape(&self) -> Place {
        self.shape
    }

    fn text(&self, place: Place) -> String {
        (self.text)(place)
    }

    fn role(&self, place: Place) -> Role {
        (self.role)(place)
    }
}

/// A table of so many rows and columns beside its headings and labels. `text` gets `None` for the
/// row of the headings and for the column of the labels.
pub fn table_of(
    (rows, columns): Place,
    text: impl Fn(Option<usize>, Option<usize>) -> String,
) -> impl Cells {
    Lazy {
        shape: (rows + 1, columns + 1),
        text: move |(row, column): Place| text(row.checked_sub(1), column.checked_sub(1)),
        role: |_| Role::Text,
    }
}

/// A table whose cells are all made.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sheet {
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    /// Stands before the label: the initial state's arrow, or a group's numeral.
    pub marker: String,
    pub label: String,
    pub cells: Vec<String>,
}

impl Row {
    pub fn new(label: impl Into<String>, cells: impl IntoIterator<Item = String>) -> Self {
        Self {
            marker: String::new(),
            label: label.into(),
            cells: cells.into_iter().collect(),
        }
    }
}

impl Cells for Sheet {
    fn shape(&self) -> Place {
        (self.rows.len() + 1, self.columns.len() + 1)
    }

    fn text(&self, (row, column): Place) -> String {
        let row = row.checked_sub(1).and_then(|row| self.rows.get(row));
        match (row, column.checked_sub(1)) {
            (None, None) => None,
            (None, Some(column)) => self.columns.get(column).cloned(),
            (Some(row), None) => Some(format!("{}{}", row.marker, row.label)),
            (Some(row), Some(column)) => row.cells.get(column).cloned(),
        }
        .unwrap_or_default()
    }
}
