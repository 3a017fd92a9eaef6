//! The shapes that an answer can have. Each has one text form, here, and one editor on screen.

pub mod choice;
pub mod game;
pub mod grid;
pub mod groups;
pub mod machine;
pub mod rounds;
pub mod table;
pub mod tree;
pub mod word;

use std::sync::Arc;

use crate::engine::model::{Automaton, Id, InputId, Kind, Names, StateId};

#[derive(Clone, Debug)]
pub enum Shape {
    /// A division of these states into groups; read by [`groups::read`].
    Groups(Names<StateId>),
    /// One word; read by `words::read_word`, or where it may be "none" by [`word::read`].
    Word {
        symbols: Vec<String>,
        may_be_none: bool,
    },
    /// Words, one a line; read by `words::read_set`.
    Words { symbols: Vec<String> },
    /// A table with fixed rows and columns; read by [`grid::Grid::read`].
    Table(grid::Grid),
    /// A transition table with as many rows as the student likes; read by [`machine::read`].
    Machine { kind: Kind, inputs: Names<InputId> },
    /// The table of this machine with rows dropped and targets redirected; read like any machine.
    Merge(Arc<Automaton>),
    /// The rounds of minimization; read by [`rounds::RoundTable::check_form`].
    Rounds(Arc<rounds::RoundTable>),
    /// A table of a working sheet. Without `is_helped` it does no bookkeeping.
    Kept {
        table: Arc<dyn table::Bookkeeping>,
        is_helped: bool,
    },
    /// Lines of free text: a working sheet, or an answer that is marked by hand. It says what to write.
    Notes(String),
    /// One option, or with `many` any number of them; read by [`choice::read`].
    Choice { options: Vec<String>, many: bool },
    /// A tree that is grown node by node; read by [`tree::Sketch::read`].
    Tree(Arc<dyn tree::Growth>),
    /// Inputs for a black box, and a guess; read by [`game::Play::read`].
    Game(Arc<dyn game::Opponent>),
    /// A line that the task reads itself. The text says what it is, such as "a number".
    Line(String),
}

fn owned<I: Id>(names: &Names<I>) -> Vec<String> {
    names.iter().map(str::to_owned).collect()
}

impl Shape {
    pub fn word<I: Id>(alphabet: &Names<I>) -> Self {
        Shape::Word {
            symbols: owned(alphabet),
            may_be_none: false,
        }
    }

    pub fn word_or_none<I: Id>(alphabet: &Names<I>) -> Self {
        Shape::Word {
            symbols: owned(alphabet),
            may_be_none: true,
        }
    }

    pub fn words<I: Id>(alphabet: &Names<I>) -> Self {
        let symbols = owned(alphabet);
        Shape::Words { symbols }
    }

    pub fn one_of<S: ToString>(options: impl IntoIterator<Item = S>) -> Self {
        let options = options.into_iter().map(|o| o.to_string()).collect();
        let many = false;
        Shape::Choice { options, many }
    }

    pub fn any_of<S: ToString>(options: impl IntoIterator<Item = S>) -> Self {
        let options = options.into_iter().map(|o| o.to_string()).collect();
        let many = true;
        Shape::Choice { options, many }
    }

    /// One line for an answer file's template.
    pub fn how_to_write(&self) -> String {
        let word = |symbols: &[String]| format!("symbols from {} ", symbols.join(", "));
        match self {
            Shape::Groups(_) => "Each group in parentheses, like (A B)(C).".to_owned(),
            Shape::Word {
                symbols,
                may_be_none,
            } => {
                let none = if *may_be_none { " Or: none" } else { "" };
                format!("A word: {}with spaces between.{none}", word(symbols))
            }
            Shape::Words { symbols } => {
                format!(
                    "A word a line: {}with spaces between; eps is empty.",
                    word(symbols)
                )
            }
            Shape::Table(grid) => format!("A table, with | between cells. A cell: {}.", grid.cell),
            Shape::Machine { kind, .. } => format!(
                "A row for each state, the initial one first. A cell: {}.",
                machine::cell_form(*kind)
            ),
            Shape::Merge(given) => format!(
                "Delete rows and change targets; the initial state's row stays first. A cell: {}.",
                machine::cell_form(given.kind())
            ),
            Shape::Rounds(_) => "A row for each state. Its group in the first round; then for each further round the group of its target on each input, and its new group.".to_owned(),
            Shape::Kept { table, .. } => format!("A cell: {}.", table.grid("").cell),
            Shape::Notes(legend) => legend.clone(),
            Shape::Choice { options, many } => {
                let how_many = if *many { "none, or any" } else { "one" };
                match options.iter().all(|option| choice::letter_of(option).is_some()) {
                    true => format!("Write the letter of {how_many} of:\n{}", options.join("\n")),
                    false => format!("Write {how_many} of: {}", options.join(", ")),
                }
            }
            Shape::Tree(growth) => growth.how_to_write(),
            Shape::Game(opponent) => opponent.how_to_write(),
            Shape::Line(what) => format!("Write {what}."),
        }
    }

    /// The frame that an answer file starts from, with what `opening` puts in it.
    pub fn skeleton(&self, opening: &str) -> String {
        match self {
            Shape::Table(grid) => grid.write(&grid.salvage(opening)),
            Shape::Machine { kind, inputs } if opening.is_empty() => {
                machine::grid(*kind, inputs).write(&[])
            }
            Shape::Machine { .. } | Shape::Merge(_) | Shape::Kept { .. } => opening.to_owned(),
            Shape::Rounds(table) if opening.is_empty() => table.write(&[]),
            Shape::Rounds(_) => opening.to_owned(),
            _ => String::new(),
        }
    }
}

/// The pieces of `text` between those `separators` that stand outside double quotes, each with
/// its offset.
pub fn pieces<'a>(text: &'a str, separators: &[char]) -> Vec<(usize, &'a str)> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (at, _) in crate::format::notation::unquoted_bytes(text) {
        if let Some(rest) = text
            .get(at..)
            .and_then(|rest| rest.strip_prefix(separators))
        {
            pieces.push((start, &text[start..at]));
            start = text.len() - rest.len();
        }
    }
    pieces.push((start, &text[start..]));
    pieces
}

/// A name as it is written among separators: in quotes if it holds one.
pub fn quoted(name: &str) -> String {
    if name.contains(['|', '/', ',', ';', ':', '(', ')', '[', ']', '{', '}']) {
        return crate::format::notation::in_quotes(name);
    }
    crate::format::words::quote(name).into_owned()
}

/// The name that [`quoted`] wrote, or any other text as it stands.
pub fn unquoted(text: &str) -> String {
    match crate::format::words::split_symbols(text).as_deref() {
        Ok([name]) => name.to_string(),
        _ => text.trim().to_owned(),
    }
}
