//! Editing the table in place, with the graph following.

mod entry;
mod panes;

use std::sync::Arc;

use anyhow::Result;
use ratatui::layout::Rect;

use super::open_machine::Shared;
use super::tool::Tool;
use crate::analysis::edits;
use crate::draw::{Cells, Column, Columns, Place};
use crate::engine::model::{Automaton, Builder, InputId, Kind, Machine, StateId};
use crate::tui::canvas::Canvas;
use crate::tui::keys::{Action, Offer};
use crate::tui::view::{Context, View};
use crate::tui::widgets::field::Field;
use crate::tui::widgets::graph::GraphPane;
use crate::tui::widgets::grid::Grid;
use crate::tui::widgets::list;

pub const NAME: &str = "Edit";
const ADD_INPUT: char = 'i';
const ALSO_INITIAL: char = 'I';
const EMPTY_MOVES: char = 'e';

/// Only a machine without variables or nesting has a table.
pub fn tool(open_machine: &Shared) -> Option<Tool> {
    let has_table = open_machine.borrow().machine().as_plain().is_some();
    let open_machine = open_machine.clone();
    has_table.then(|| Tool::new(NAME, || Box::new(Edit::new(open_machine))))
}

/// What the cursor is on.
#[derive(Clone, Copy)]
enum Spot {
    State(StateId),
    Input(InputId),
    Cell(StateId, Option<InputId>),
    Output(StateId),
    Accepting(StateId),
    /// A heading that is not the user's to change.
    Fixed,
}

struct Edit {
    open_machine: Shared,
    /// The desk's machine, and its table.
    followed: Option<Arc<Machine>>,
    machine: Arc<Automaton>,
    columns: Columns,
    wants_empty_moves: bool,
    cursor: Place,
    /// The text being typed, and whether it is untouched, so that a first character replaces it.
    field: Option<(Field, bool)>,
    /// Why the typed text was not taken.
    complaint: Option<String>,
    grid: Grid,
    graph: GraphPane,
}

impl Edit {
    fn new(open_machine: Shared) -> Self {
        let machine = Arc::new(Builder::new(Kind::Mealy).build());
        let mut edit = Self {
            open_machine,
            followed: None,
            columns: Columns::of(&machine),
            graph: GraphPane::of(&machine),
            machine,
            wants_empty_moves: false,
            cursor: (1, 1),
            field: None,
            complaint: None,
            grid: Grid::default(),
        };
        edit.follow();
        edit.resume_typing();
        edit
    }

    /// Catches up with the desk.
    fn follow(&mut self) {
        let current = self.open_machine.borrow().machine().clone();
        let is_known = self
            .followed
            .as_ref()
            .is_some_and(|known| Arc::ptr_eq(known, &current));
        if let Some(plain) = current.as_plain().filter(|_| !is_known) {
            self.machine = Arc::new(plain.clone());
            self.graph = GraphPane::of(&self.machine).shown_like(&self.graph);
            self.columns = Columns::of(plain);
            (self.followed, self.field) = (Some(current), None);
        }
        if self.wants_empty_moves {
            self.columns = self.columns.with_empty_moves();
        }
        let found = self.open_machine.borrow_mut().found.take();
        self.move_to(found.map_or(self.cursor, |state| (state.index() + 1, 0)));
    }

    fn move_to(&mut self, (row, column): Place) {
        self.cursor = (
            row.min(self.machine.states().len()),
            column.min(self.columns.len()),
        );
    }

    fn state(&self) -> Option<StateId> {
        self.cursor.0.checked_sub(1).map(StateId::new)
    }

    fn spot(&self) -> Spot {
        match (
            self.state(),
            self.cursor
                .1
                .checked_sub(1)
                .map(|column| self.columns.get(column)),
        ) {
            (Some(state), None) => Spot::State(state),
            (Some(state), Some(Column::On(input))) => Spot::Cell(state, input),
            (Some(state), Some(Column::OwnOutput)) if self.machine.kind() == Kind::Acceptor => {
                Spot::Accepting(state)
            }
            (Some(state), Some(Column::OwnOutput)) => Spot::Output(state),
            (None, Some(Column::On(Some(input)))) => Spot::Input(input),
            (None, _) => Spot::Fixed,
        }
    }

    fn apply(&mut self, changed: Result<Automaton>, context: &mut Context) {
        match changed {
            Ok(machine) => {
                let mut open_machine = self.open_machine.borrow_mut();
                let saved = open_machine.saved().and_then(|saved| saved.as_plain());
                let declared = saved
                    .map(|saved| saved.outputs().clone())
                    .unwrap_or_default();
                open_machine.change_to(
                    Arc::new(Machine::Plain(edits::tidied(machine, &declared))),
                    context,
                );
            }
            Err(why) => context.say(format!("Not changed: {why}.")),
        }
        self.follow();
    }

    fn navigate(&mut self, action: &Action) {
        let (row, column) = self.cursor;
        let place = match action {
            Action::Left => Some((row, column.saturating_sub(1))),
            Action::Right => Some((row, column + 1)),
            Action::Click(at) => self
                .grid
                .place_at(*at)
                .or_else(|| Some((self.graph.node_at(*at)? + 1, 0))),
            _ if self.graph.overflows() && Offer::pan().actions.contains(action) => None,
            _ => {
                list::moved(row, self.shape().0, self.grid.page(), action).map(|row| (row, column))
            }
        };
        match place {
            Some(place) => self.move_to(place),
            None => self.graph.update(action),
        }
    }

    fn act(&mut self, action: &Action, context: &mut Context) {
        let machine = self.machine.clone();
        match (action, self.spot(), self.state()) {
            (Action::Confirm, ..) | (Action::Toggle, Spot::Accepting(_), _) => {
                self.begin_typing(context)
            }
            (Action::Delete | Action::Backspace, Spot::Cell(..) | Spot::Output(_), _) => {
                self.apply(self.with_text(""), context)
            }
            (Action::Toggle, _, Some(state)) => {
                self.apply(edits::mark_initial(&machine, state, false), context)
            }
            (Action::Text(ALSO_INITIAL), _, Some(state)) => {
                self.apply(edits::mark_initial(&machine, state, true), context)
            }
            (Action::Remove, Spot::Input(input), _) => {
                self.apply(Ok(edits::remove_input(&machine, input)), context)
            }
            (Action::Remove, _, Some(state)) => {
                self.apply(edits::remove_state(&machine, state), context)
            }
            (Action::Add, ..) => {
                self.apply(Ok(edits::add_state(&machine)), context);
                self.move_to((machine.states().len() + 1, 0));
                self.begin_typing(context);
            }
            (Action::Text(ADD_INPUT), ..) => {
                self.apply(Ok(edits::add_input(&machine)), context);
                self.move_to((0, machine.inputs().len() + 1));
                self.begin_typing(context);
            }
            (Action::Text(EMPTY_MOVES), ..) => {
                (self.wants_empty_moves, self.columns) =
                    (!self.wants_empty_moves, Columns::of(&machine));
            }
            (Action::Undo, ..) => self.open_machine.borrow_mut().undo(context),
            (Action::Redo, ..) => self.open_machine.borrow_mut().redo(context),
            (Action::Reset, ..) => {
                let saved = self.open_machine.borrow().saved().cloned();
                saved
                    .into_iter()
                    .for_each(|saved| self.open_machine.borrow_mut().change_to(saved, context));
            }
            _ => self.navigate(action),
        }
    }
}

impl View for Edit {
    fn title(&self) -> String {
        NAME.to_owned()
    }

    fn offers(&self) -> Vec<Offer> {
        if self.field.is_some() {
            return vec![
                Offer::new(Action::Confirm, "take it"),
                Offer::new(Action::Next, "next cell"),
                Offer::new(Action::Back, "cancel"),
            ];
        }
        let open_machine = self.open_machine.borrow();
        let removal = match self.spot() {
            Spot::Input(_) => Some("delete input"),
            Spot::Fixed => None,
            _ => Some("delete state"),
        };
        let offers = [
            Some(Offer::new(Action::Confirm, "edit")),
            open_machine
                .can_undo()
                .then(|| Offer::new(Action::Undo, "undo")),
            Some(Offer::new(Action::Add, "state")),
            Some(Offer::letter(ADD_INPUT, "input")),
            removal.map(|label| Offer::new(Action::Remove, label)),
            open_machine
                .can_redo()
                .then(|| Offer::new(Action::Redo, "redo")),
            self.state().map(|_| Offer::new(Action::Toggle, "initial")),
            (open_machine.is_changed() && open_machine.saved().is_some())
                .then(|| Offer::new(Action::Reset, "return to the saved machine").quiet()),
            Some(Offer::arrows("cell").quiet()),
            Some(Offer::new(Action::Delete, "clear the cell").quiet()),
            Some(Offer::letter(ALSO_INITIAL, "add or remove a further initial mark").quiet()),
            Some(Offer::letter(EMPTY_MOVES, "show a column for empty moves").quiet()),
        ];
        offers
            .into_iter()
            .flatten()
            .chain(self.graph.offers())
            .collect()
    }

    fn typing(&self) -> bool {
        self.field.is_some()
    }

    fn shown(&mut self, _: &mut Context) {
        self.follow();
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        self.complaint = None;
        match self.field.take() {
            Some(field) => self.go_on_typing(field, &action, context),
            None => self.act(&action, context),
        }
        self.follow();
        self.keep_typing(context);
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        self.draw_panes(area, canvas);
    }
}
