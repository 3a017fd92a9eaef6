//! Typing into the cell under the cursor.

use anyhow::Result;

use super::{Edit, Spot};
use crate::analysis::edits;
use crate::engine::model::Automaton;
use crate::store::edits::HalfTyped;
use crate::tui::keys::Action;
use crate::tui::view::Context;
use crate::tui::widgets::field::Field;
use crate::tutor::wording::listed;

impl Edit {
    pub(super) fn begin_typing(&mut self, context: &mut Context) {
        let machine = &*self.machine;
        let text = match self.spot() {
            Spot::State(state) => edits::typed(&machine.states()[state]).into_owned(),
            Spot::Input(input) => edits::typed(&machine.inputs()[input]).into_owned(),
            Spot::Cell(state, input) => edits::typed_cell(machine, state, input),
            Spot::Output(state) => {
                let output = machine
                    .state_output(state)
                    .map(|output| &machine.outputs()[output]);
                output
                    .filter(|name| !name.is_empty())
                    .map(edits::typed)
                    .unwrap_or_default()
                    .into_owned()
            }
            Spot::Accepting(state) => {
                return self.apply(Ok(edits::toggle_accepting(machine, state)), context);
            }
            Spot::Fixed => return,
        };
        self.field = Some((Field::new(&text), true));
    }

    /// Opens the cell that an earlier sitting left half-typed.
    pub(super) fn resume_typing(&mut self) {
        let Some(left) = self.open_machine.borrow().half_typed().cloned() else {
            return;
        };
        (self.wants_empty_moves, self.cursor) = (left.empty_moves, left.place);
        self.field = Some((Field::new(&left.text), false));
        self.follow();
    }

    pub(super) fn keep_typing(&self, context: &Context) {
        let touched = self.field.as_ref().filter(|(_, untouched)| !untouched);
        let half_typed = touched.map(|(field, _)| HalfTyped {
            place: self.cursor,
            empty_moves: self.wants_empty_moves,
            text: field.text().to_owned(),
        });
        self.open_machine
            .borrow_mut()
            .set_half_typed(half_typed, context);
    }

    pub(super) fn with_text(&self, text: &str) -> Result<Automaton> {
        match self.spot() {
            Spot::State(state) => edits::rename_state(&self.machine, state, text),
            Spot::Input(input) => edits::rename_input(&self.machine, input, text),
            Spot::Cell(state, input) => edits::set_cell(&self.machine, state, input, text),
            Spot::Output(state) => Ok(edits::set_output(&self.machine, state, text)),
            Spot::Accepting(_) | Spot::Fixed => Ok((*self.machine).clone()),
        }
    }

    pub(super) fn go_on_typing(
        &mut self,
        (mut field, untouched): (Field, bool),
        action: &Action,
        context: &mut Context,
    ) {
        match action {
            Action::Back => {}
            Action::Confirm | Action::Next | Action::Up | Action::Down => match self
                .with_text(field.text())
            {
                Ok(machine) => {
                    let added: Vec<_> = machine
                        .states()
                        .iter()
                        .skip(self.machine.states().len())
                        .collect();
                    if !added.is_empty() {
                        context.say(format!("New in the list of states: {}.", listed(added)));
                    }
                    self.apply(Ok(machine), context);
                    match action {
                        Action::Next if self.cursor.1 < self.columns.len() => self.cursor.1 += 1,
                        Action::Next => self.move_to((self.cursor.0 + 1, 1)),
                        _ => self.navigate(action),
                    }
                    if *action == Action::Next && !matches!(self.spot(), Spot::Accepting(_)) {
                        self.begin_typing(context);
                    }
                }
                Err(why) => {
                    (self.complaint, self.field) =
                        (Some(format!("Not taken: {why}.")), Some((field, false)))
                }
            },
            _ => {
                if untouched && matches!(action, Action::Text(_) | Action::Paste(_)) {
                    field = Field::default();
                }
                field.update(action);
                self.field = Some((field, false));
            }
        }
    }
}
