//! A machine's table, in which rows are dropped and arrows redirected.

use std::sync::Arc;

use itertools::Itertools;
use ratatui::layout::{Rect, Size};

use super::{Edited, Editor};
use crate::draw::{Cells, Charset, Place, Role, Row, table_of};
use crate::engine::model::{Automaton, InputId, Kind, StateId};
use crate::tui::canvas::{Canvas, padded, span, split_bottom};
use crate::tui::keys::{Action, Offer};
use crate::tui::widgets::exhibit::{Marked, is_marked};
use crate::tui::widgets::grid::Grid;
use crate::tui::widgets::{list, prose};
use crate::tutor::shapes::{grid, machine, pieces, quoted, unquoted};

const LEGEND: &str = "Space drops a row. In a cell, type the state that takes over.";
const LEGEND_ROWS: u16 = 2;
const LEAST_WIDTH: u16 = 35;

#[derive(Clone, PartialEq, Eq)]
struct Choice {
    is_kept: bool,
    /// By input.
    targets: Vec<Option<StateId>>,
}

pub struct MergeEditor {
    machine: Arc<Automaton>,
    form: grid::Grid,
    /// The given table, the initial state's row first, and the state of each row.
    given: Vec<(StateId, Row)>,
    /// By state.
    choices: Vec<Choice>,
    /// A row of `given`, and an input.
    cursor: Place,
    /// The start of a state's name, since the cursor last moved.
    typed: String,
    grid: Grid,
}

impl MergeEditor {
    /// `None` if the text is more than the machine's table with such changes.
    pub fn new(machine: Arc<Automaton>, text: &str) -> Option<Self> {
        let form = machine::grid(machine.kind(), machine.inputs());
        let rows = form.salvage(&machine::write(&machine)).into_iter();
        let given = rows
            .map(|row| Some((machine.states().find(&row.label)?, row)))
            .collect::<Option<_>>()?;
        let mut editor = Self {
            machine,
            form,
            given,
            choices: Vec::new(),
            cursor: (0, 0),
            typed: String::new(),
            grid: Grid::default(),
        };
        editor.choices = editor.read(text)?;
        let is_same = editor.form.salvage(&editor.text()) == editor.form.salvage(text);
        (is_same && !editor.machine.inputs().is_empty()).then_some(editor)
    }

    fn read(&self, text: &str) -> Option<Vec<Choice>> {
        let (states, inputs) = (self.machine.states(), self.machine.inputs());
        let target = |state, input| Some(self.machine.on(state, Some(input)).first()?.target);
        let dropped = |state| Choice {
            is_kept: false,
            targets: inputs.ids().map(|input| target(state, input)).collect(),
        };
        let mut choices = states.ids().map(dropped).collect_vec();
        for row in self.form.salvage(text) {
            let choice = &mut choices[states.find(&row.label)?.index()];
            choice.is_kept = true;
            for (target, cell) in choice.targets.iter_mut().zip(&row.cells) {
                *target = target.and(states.find(&unquoted(pieces(cell, &['/']).first()?.1)));
            }
        }
        Some(choices)
    }

    fn choice(&self, row: usize) -> &Choice {
        &self.choices[self.given[row].0.index()]
    }

    fn cell(&self, row: usize, column: usize) -> String {
        let (state, given) = &self.given[row];
        let Some(&Some(target)) = self.choice(row).targets.get(column) else {
            return given.cells[column].clone();
        };
        let step = self
            .machine
            .on(*state, Some(InputId::new(column)))
            .first()
            .filter(|_| self.machine.kind() == Kind::Mealy);
        let output = step.map(|step| format!("/{}", quoted(&self.machine.outputs()[step.output])));
        quoted(&self.machine.states()[target]) + &output.unwrap_or_default()
    }

    /// Whether a row that stays has an arrow here into one that is dropped.
    fn dangles(&self, (row, input): Place) -> bool {
        let (choice, is_dropped) = (self.choice(row), |target: &StateId| {
            !self.choices[target.index()].is_kept
        });
        choice.is_kept
            && choice
                .targets
                .get(input)
                .is_some_and(|target| target.as_ref().is_some_and(is_dropped))
    }

    fn next_dangling(&self) -> Option<Place> {
        let mut places = itertools::iproduct!(0..self.given.len(), 0..self.machine.inputs().len())
            .filter(|&place| self.dangles(place));
        places
            .clone()
            .find(|&place| place > self.cursor)
            .or_else(|| places.next())
    }

    fn move_to(&mut self, (row, input): Place) {
        (self.cursor, self.typed) = (
            (row, input.min(self.machine.inputs().len() - 1)),
            String::new(),
        );
    }

    /// Takes one more character of a name. One that begins no name with those before starts anew.
    fn type_on(&mut self, character: char) {
        let states = self.machine.states();
        let named = |start: &str| {
            let fitting = states.ids().filter(|&state| {
                states[state]
                    .to_lowercase()
                    .starts_with(&start.to_lowercase())
            });
            fitting.min_by_key(|&state| {
                (
                    states[state] != *start,
                    !self.choices[state.index()].is_kept,
                )
            })
        };
        let starts = [format!("{}{character}", self.typed), character.to_string()];
        if let Some((state, start)) = starts
            .into_iter()
            .find_map(|start| Some((named(&start)?, start)))
        {
            let target =
                &mut self.choices[self.given[self.cursor.0].0.index()].targets[self.cursor.1];
            (*target, self.typed) = (target.and(Some(state)), start);
        }
    }

    fn shown<'a>(&'a self, marked: &'a Marked) -> impl Cells + 'a {
        let table = table_of(
            (self.given.len(), self.form.columns.len()),
            |row, column| match (row, column) {
                (None, column) => column
                    .map_or("  state", |column| &self.form.columns[column])
                    .to_owned(),
                (Some(row), None) => format!(
                    "{} {}",
                    if self.choice(row).is_kept { ' ' } else { '✗' },
                    self.given[row].1.label
                ),
                (Some(row), Some(column)) => self.cell(row, column),
            },
        );
        table.with_roles(move |(row, column)| {
            let (Some(row), input) = (row.checked_sub(1), column.checked_sub(1)) else {
                return Role::Text;
            };
            match input.map(|input| (row, input)) {
                place if place == Some(self.cursor) => Role::Selected,
                _ if !self.choice(row).is_kept => Role::Dim,
                Some(place) if self.dangles(place) => Role::Bad,
                _ => Role::marked_if(is_marked(
                    marked,
                    &self.given[row].1.label,
                    input.map_or("", |input| &self.form.columns[input]),
                )),
            }
        })
    }
}

impl Editor for MergeEditor {
    fn text(&self) -> String {
        let kept = (0..self.given.len()).filter(|&row| self.choice(row).is_kept);
        let row = |row: usize| {
            Row::new(
                &self.given[row].1.label,
                (0..self.form.columns.len()).map(|column| self.cell(row, column)),
            )
        };
        self.form.write(&kept.map(row).collect_vec())
    }

    fn set_text(&mut self, text: &str) {
        self.choices = self.read(text).unwrap_or_else(|| self.choices.clone());
        self.typed.clear();
    }

    fn offers(&self) -> Vec<Offer> {
        let enter = match self.next_dangling() {
            Some(_) => "next loose arrow",
            None if self.typed.is_empty() => "check",
            None => "done",
        };
        let toggle = if self.choice(self.cursor.0).is_kept {
            "drop row"
        } else {
            "keep row"
        };
        let toggle = (self.cursor.0 > 0).then(|| Offer::letter(' ', toggle));
        [Offer::new(Action::Confirm, enter), Offer::arrows("cell")]
            .into_iter()
            .chain(toggle)
            .collect()
    }

    fn typing(&self) -> bool {
        true
    }

    fn update(&mut self, action: &Action) -> Edited {
        let (row, input) = self.cursor;
        match action {
            Action::Confirm if self.next_dangling().is_none() && self.typed.is_empty() => {
                return Edited::Submit;
            }
            Action::Confirm => self.move_to(self.next_dangling().unwrap_or(self.cursor)),
            // The first row is the initial state, which some row must be.
            Action::Text(' ') | Action::Delete if self.typed.is_empty() => {
                self.choices[self.given[row].0.index()].is_kept ^= row > 0
            }
            Action::Text(character) => self.type_on(*character),
            Action::Paste(text) => text
                .chars()
                .for_each(|character| _ = self.update(&Action::Text(character))),
            Action::Left => self.move_to((row, input.saturating_sub(1))),
            Action::Right => self.move_to((row, input + 1)),
            Action::Click(at) if let Some((row @ 1.., column)) = self.grid.place_at(*at) => {
                self.move_to((row - 1, column.saturating_sub(1)))
            }
            _ => self.move_to((
                list::moved(row, self.given.len(), self.grid.page(), action).unwrap_or(row),
                input,
            )),
        }
        Edited::GoOn
    }

    fn size(&self, charset: Charset) -> Size {
        let size = self.grid.size(&self.shown(&[]), 200, charset);
        Size::new(size.width.max(LEAST_WIDTH), size.height + LEGEND_ROWS)
    }

    fn draw(&self, area: Rect, marked: &Marked, canvas: &mut Canvas) {
        self.grid.draw(
            area,
            &self.shown(marked),
            Some((self.cursor.0 + 1, self.cursor.1 + 1)),
            canvas,
        );
        if usize::from(area.height) > self.given.len() + usize::from(LEGEND_ROWS) {
            prose::draw(
                padded(split_bottom(area, LEGEND_ROWS).1),
                &[span(LEGEND, Role::Dim)],
                canvas,
            );
        }
    }

    #[cfg(test)]
    fn keys_for(&self, text: &str) -> Vec<Action> {
        let (wanted, mut keys) = (self.read(text).unwrap(), vec![Action::Home]);
        for (state, _) in &self.given {
            let (now, wanted) = (&self.choices[state.index()], &wanted[state.index()]);
            keys.extend((now.is_kept != wanted.is_kept).then_some(Action::Text(' ')));
            keys.extend(vec![Action::Left; now.targets.len()]);
            for (old, new) in now.targets.iter().zip(&wanted.targets) {
                let name = new
                    .filter(|_| old != new)
                    .map_or("", |new| &self.machine.states()[new]);
                keys.extend(name.chars().map(Action::Text).chain([Action::Right]));
            }
            keys.push(Action::Down);
        }
        keys
    }
}
