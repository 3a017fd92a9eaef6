//! Any table, as cells that are made only when they are asked for.

use super::{Charset, aligned};

/// What a piece of text is. No meaning may rest on its colour alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    #[default]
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
    /// The groups of states take these in turn. Their numerals say the same.
    Group1,
    Group2,
    Group3,
    Group4,
    Group5,
    Group6,
    Group7,
    Group8,
}

impl Role {
    pub const GROUPS: usize = 8;

    pub fn of_group(group: usize) -> Self {
        use Role::*;
        [
            Group1, Group2, Group3, Group4, Group5, Group6, Group7, Group8,
        ][group % Self::GROUPS]
    }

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

    /// The number of the group of states that a cell speaks of, which gives it a colour.
    fn group(&self, _place: Place) -> Option<usize> {
        None
    }

    /// The same table, with the groups that `group` gives.
    fn with_groups(self, group: impl Fn(Place) -> Option<usize>) -> impl Cells
    where
        Self: Sized,
    {
        Restyled(self, move |table: &Self, place| {
            (table.role(place), group(place))
        })
    }

    /// The same table, with the roles that `role` gives.
    fn with_roles(self, role: impl Fn(Place) -> Role) -> impl Cells
    where
        Self: Sized,
    {
        Restyled(self, move |table: &Self, place| {
            (role(place), table.group(place))
        })
    }

    /// The same table, with the pointer on the label of a row.
    fn pointing_at(self, row: Option<usize>) -> impl Cells
    where
        Self: Sized,
    {
        Restyled(self, move |table: &Self, place| {
            match row.map(|row| (row, 0)) == Some(place) {
                true => (Role::Selected, None),
                false => (table.role(place), table.group(place)),
            }
        })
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

    fn group(&self, place: Place) -> Option<usize> {
        C::group(self, place)
    }
}

/// A table, and what gives each cell's role and group.
struct Restyled<C, S>(C, S);

impl<C: Cells, S: Fn(&C, Place) -> (Role, Option<usize>)> Cells for Restyled<C, S> {
    fn shape(&self) -> Place {
        self.0.shape()
    }

    fn text(&self, place: Place) -> String {
        self.0.text(place)
    }

    fn role(&self, place: Place) -> Role {
        (self.1)(&self.0, place).0
    }

    fn group(&self, place: Place) -> Option<usize> {
        (self.1)(&self.0, place).1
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
    /// What stands above the labels.
    pub corner: String,
    pub columns: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row {
    /// Stands before the label: the initial state's arrow, or a group's numeral.
    pub marker: String,
    pub label: String,
    pub cells: Vec<String>,
    /// The role and the group of the label, and then of each cell, as far as any has one.
    pub styles: Vec<(Role, Option<usize>)>,
}

impl Row {
    pub fn new(label: impl Into<String>, cells: impl IntoIterator<Item = String>) -> Self {
        Self {
            marker: String::new(),
            label: label.into(),
            cells: cells.into_iter().collect(),
            styles: Vec::new(),
        }
    }
}

impl Sheet {
    pub fn new(columns: Vec<String>, rows: Vec<Row>) -> Self {
        Self {
            corner: String::new(),
            columns,
            rows,
        }
    }

    /// Makes every cell of a table.
    pub fn of(table: &impl Cells) -> Self {
        let (rows, columns) = table.shape();
        let style = |place| (table.role(place), table.group(place));
        let row = |row| Row {
            styles: (0..columns).map(|column| style((row, column))).collect(),
            ..Row::new(
                table.text((row, 0)),
                (1..columns).map(|column| table.text((row, column))),
            )
        };
        Self {
            corner: table.text((0, 0)),
            columns: (1..columns).map(|column| table.text((0, column))).collect(),
            rows: (1..rows).map(row).collect(),
        }
    }

    fn style(&self, (row, column): Place) -> (Role, Option<usize>) {
        let row = row.checked_sub(1).and_then(|row| self.rows.get(row));
        row.and_then(|row| row.styles.get(column).copied())
            .unwrap_or_default()
    }
}

impl Cells for Sheet {
    fn role(&self, place: Place) -> Role {
        self.style(place).0
    }

    fn group(&self, place: Place) -> Option<usize> {
        self.style(place).1
    }

    fn shape(&self) -> Place {
        (self.rows.len() + 1, self.columns.len() + 1)
    }

    fn text(&self, (row, column): Place) -> String {
        let row = row.checked_sub(1).and_then(|row| self.rows.get(row));
        match (row, column.checked_sub(1)) {
            (None, None) => Some(self.corner.clone()),
            (None, Some(column)) => self.columns.get(column).cloned(),
            (Some(row), None) => Some(format!("{}{}", row.marker, row.label)),
            (Some(row), Some(column)) => row.cells.get(column).cloned(),
        }
        .unwrap_or_default()
    }
}
