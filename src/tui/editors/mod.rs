//! One editor for each shape of answer. Each reads and writes its shape's text form.

mod choice;
mod game;
mod groups;
mod line;
mod lines;
mod merge;
mod table;
mod tree;

use ratatui::layout::{Rect, Size};

use super::canvas::Canvas;
use super::keys::{Action, Offer};
use super::widgets::exhibit::Marked;
use crate::draw::Charset;
use crate::tutor::Live;
use crate::tutor::shapes::{Shape, machine};

pub trait Editor {
    fn text(&self) -> String;

    /// Takes any text, however broken, and keeps the cursor where it can.
    fn set_text(&mut self, text: &str);

    /// Its keys, with what Enter does first.
    fn offers(&self) -> Vec<Offer>;

    /// Whether letters are text.
    fn typing(&self) -> bool {
        false
    }

    fn update(&mut self, action: &Action) -> Edited;

    /// Takes what the tutor makes of the text, to be shown in it.
    fn annotate(&mut self, _live: Live) {}

    /// Which of the lines that are not blank has the cursor.
    fn line(&self) -> usize {
        0
    }

    /// The room that it would like inside its pane. It should not change with each key.
    fn size(&self, charset: Charset) -> Size;

    fn draw(&self, area: Rect, marked: &Marked, canvas: &mut Canvas);

    /// The keys that enter `text` into this editor as it stands, short of asking for the check.
    #[cfg(test)]
    fn keys_for(&self, text: &str) -> Vec<Action>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edited {
    GoOn,
    /// The student asks for the check.
    Submit,
}

impl Edited {
    fn submit_if(asked: bool) -> Self {
        if asked { Edited::Submit } else { Edited::GoOn }
    }
}

pub fn editor(shape: &Shape, text: &str) -> Box<dyn Editor> {
    let mut editor: Box<dyn Editor> = match shape {
        Shape::Groups(states) => Box::new(groups::GroupsEditor::new(states.clone())),
        Shape::Word {
            symbols,
            may_be_none,
        } => {
            let none = if *may_be_none {
                "\nIf there is none, type: none"
            } else {
                ""
            };
            Box::new(line::LineEditor::new(format!("{}{none}", legend(symbols))))
        }
        Shape::Line(what) => Box::new(line::LineEditor::new(format!("Type {what}."))),
        Shape::Words { symbols } => Box::new(lines::LinesEditor::new(legend(symbols))),
        Shape::Table(grid) => Box::new(table::TableEditor::new(grid.clone())),
        Shape::Machine { kind, inputs } => {
            Box::new(table::TableEditor::new(machine::grid(*kind, inputs)))
        }
        Shape::Merge(given) => match merge::MergeEditor::new(given.clone(), text) {
            Some(editor) => Box::new(editor),
            None => Box::new(table::TableEditor::new(machine::grid(
                given.kind(),
                given.inputs(),
            ))),
        },
        Shape::Rounds(table) => Box::new(table::TableEditor::kept_by(table.clone(), true)),
        Shape::Kept { table, is_helped } => {
            Box::new(table::TableEditor::kept_by(table.clone(), *is_helped))
        }
        Shape::Notes(legend) => Box::new(lines::LinesEditor::for_notes(legend.clone())),
        Shape::Tree(growth) => Box::new(tree::TreeEditor::new(growth.clone())),
        Shape::Game(opponent) => Box::new(game::GameEditor::new(opponent.clone())),
        Shape::Choice { options, many } => {
            Box::new(choice::ChoiceEditor::new(options.clone(), *many))
        }
    };
    editor.set_text(text);
    editor
}

fn legend(symbols: &[String]) -> String {
    format!("Symbols, with spaces between: {}", symbols.join(" "))
}
