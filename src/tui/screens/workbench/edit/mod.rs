//! Editing the table in place, with the graph following.

mod changes;

use std::sync::Arc;

use anyhow::Result;
use ratatui::layout::{Rect, Size};

use super::desk::Shared;
use super::tool::Tool;
use crate::draw::{Column, Columns, Marks};
use crate::engine::model::{Automaton, Builder, InputId, Kind, Machine, StateId};
use crate::tui::canvas::{Canvas, cells, padded, span, split_bottom, split_top};
use crate::tui::keys::{Action, Offer};
use crate::tui::theme::Role;
use crate::tui::view::{Context, View};
use crate::tui::widgets::field::Field;
use crate::tui::widgets::graph::{GraphPane, fit};
use crate::tui::widgets::grid::{Cells, Grid, Place};
use crate::tui::widgets::{list, prose};
use crate::tutor::wording::listed;

pub const NAME: &str = "Edit";
const ADD_INPUT: char = 'i';
const ALSO_INITIAL: char = 'I';
const EMPTY_MOVES: char = 'e';
/// The graph is shown if the table leaves it this many rows.
const GRAPH_ROWS: u16 = 9;

/// Only a machine without variables or nesting has a table.
pub fn tool(desk: &Shared) -> Option<Tool> {
    let has_table = desk.borrow().machine().as_plain().is_some();
    let desk = desk.clone();
    has_table.then(|| Tool::new(NAME, || Box::new(Edit::new(desk))))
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
    desk: Shared,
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
    fn new(desk: Shared) -> Self {
        let machine = Arc::new(Builder::new(Kind::Mealy).build());
        let mut edit = Self {
            desk,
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
        edit
    }

    /// Catches up with the desk.
    fn follow(&mut self) {
        let current = self.desk.borrow().machine().clone();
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
        let found = self.desk.borrow_mut().found.take();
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
                let mut desk = self.desk.borrow_mut();
                let saved = desk.saved().and_then(|saved| saved.as_plain());
                let declared = saved
                    .map(|saved| saved.outputs().clone())
                    .unwrap_or_default();
                desk.change_to(
                    Arc::new(Machine::Plain(changes::tidied(machine, &declared))),
                    context,
                );
            }
            Err(why) => context.say(format!("Not changed: {why}.")),
        }
        self.follow();
    }

    fn begin_typing(&mut self, context: &mut Context) {
        let machine = &*self.machine;
        let text = match self.spot() {
            Spot::State(state) => changes::typed(&machine.states()[state]).into_owned(),
            Spot::Input(input) => changes::typed(&machine.inputs()[input]).into_owned(),
            Spot::Cell(state, input) => changes::typed_cell(machine, state, input),
            Spot::Output(state) => {
                let output = machine
                    .state_output(state)
                    .map(|output| &machine.outputs()[output]);
                output
                    .filter(|name| !name.is_empty())
                    .map(changes::typed)
                    .unwrap_or_default()
                    .into_owned()
            }
            Spot::Accepting(state) => {
                return self.apply(Ok(changes::toggle_accepting(machine, state)), context);
            }
            Spot::Fixed => return,
        };
        self.field = Some((Field::new(&text), true));
    }

    fn with_text(&self, text: &str) -> Result<Automaton> {
        match self.spot() {
            Spot::State(state) => changes::rename_state(&self.machine, state, text),
            Spot::Input(input) => changes::rename_input(&self.machine, input, text),
            Spot::Cell(state, input) => changes::set_cell(&self.machine, state, input, text),
            Spot::Output(state) => Ok(changes::set_output(&self.machine, state, text)),
            Spot::Accepting(_) | Spot::Fixed => Ok((*self.machine).clone()),
        }
    }

    fn go_on_typing(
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
                self.apply(changes::mark_initial(&machine, state, false), context)
            }
            (Action::Text(ALSO_INITIAL), _, Some(state)) => {
                self.apply(changes::mark_initial(&machine, state, true), context)
            }
            (Action::Remove, Spot::Input(input), _) => {
                self.apply(Ok(changes::remove_input(&machine, input)), context)
            }
            (Action::Remove, _, Some(state)) => {
                self.apply(changes::remove_state(&machine, state), context)
            }
            (Action::Add, ..) => {
                self.apply(Ok(changes::add_state(&machine)), context);
                self.move_to((machine.states().len() + 1, 0));
                self.begin_typing(context);
            }
            (Action::Text(ADD_INPUT), ..) => {
                self.apply(Ok(changes::add_input(&machine)), context);
                self.move_to((0, machine.inputs().len() + 1));
                self.begin_typing(context);
            }
            (Action::Text(EMPTY_MOVES), ..) => {
                (self.wants_empty_moves, self.columns) =
                    (!self.wants_empty_moves, Columns::of(&machine));
            }
            (Action::Undo, ..) => self.desk.borrow_mut().undo(context),
            (Action::Redo, ..) => self.desk.borrow_mut().redo(context),
            (Action::Reset, ..) => {
                let saved = self.desk.borrow().saved().cloned();
                saved
                    .into_iter()
                    .for_each(|saved| self.desk.borrow_mut().change_to(saved, context));
            }
            _ => self.navigate(action),
        }
    }

    fn hint(&self) -> &'static str {
        match (self.spot(), self.machine.kind()) {
            (Spot::Cell(..), Kind::Mealy) => {
                "A cell is target/output; several have commas between. Delete clears it."
            }
            (Spot::Cell(..), _) => {
                "A cell is a target; several have commas between. Delete clears it."
            }
            (Spot::State(_), _) => "Enter renames the state. Space makes it the initial one.",
            (Spot::Input(_), _) => "Enter renames the input.",
            (Spot::Output(_), _) => "The output that this state gives.",
            (Spot::Accepting(_), _) => "Enter switches between yes and no.",
            (Spot::Fixed, _) => "",
        }
    }

    fn marks(&self) -> Marks {
        let all = self.machine.transitions();
        let lit = match self.spot() {
            Spot::Cell(state, input) => self.machine.on(state, input),
            _ => &[],
        };
        Marks {
            nodes: self.state().map(StateId::index).into_iter().collect(),
            edges: lit
                .iter()
                .filter_map(|transition| all.binary_search(transition).ok())
                .collect(),
        }
    }

    /// The field lies on its cell, and reaches over the next ones as its text grows.
    fn draw_field(&self, table: Rect, canvas: &mut Canvas) {
        let (Some((field, untouched)), Some(cell)) = (&self.field, self.grid.area_of(self.cursor))
        else {
            return;
        };
        let width = cells(canvas.width(field.text()) + 2)
            .max(cell.width.saturating_sub(1))
            .min(table.width);
        let x = (cell.x + 1).min(table.right() - width);
        field.draw(
            Rect { x, width, ..cell },
            if *untouched {
                Role::Selected
            } else {
                Role::Code
            },
            canvas,
        );
    }
}

impl Cells for Edit {
    fn shape(&self) -> Place {
        (self.machine.states().len() + 1, self.columns.len() + 1)
    }

    fn text(&self, (row, column): Place) -> String {
        let machine = &*self.machine;
        match (row.checked_sub(1).map(StateId::new), column.checked_sub(1)) {
            (None, None) => String::new(),
            (None, Some(column)) => self.columns.heading(machine, column).to_owned(),
            (Some(state), Some(column)) => {
                format!("{:4}", self.columns.cell(machine, state, column))
            }
            (Some(state), None) => {
                let mark = if machine.initial_states().contains(&state) {
                    '►'
                } else {
                    ' '
                };
                format!("{mark}{}", &machine.states()[state])
            }
        }
    }

    fn role(&self, place: Place) -> Role {
        if place == self.cursor {
            Role::Marked
        } else {
            Role::Text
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
        let desk = self.desk.borrow();
        let removal = match self.spot() {
            Spot::Input(_) => Some("delete input"),
            Spot::Fixed => None,
            _ => Some("delete state"),
        };
        let offers = [
            Some(Offer::new(Action::Confirm, "edit")),
            desk.can_undo().then(|| Offer::new(Action::Undo, "undo")),
            Some(Offer::new(Action::Add, "state")),
            Some(Offer::letter(ADD_INPUT, "input")),
            removal.map(|label| Offer::new(Action::Remove, label)),
            desk.can_redo().then(|| Offer::new(Action::Redo, "redo")),
            self.state().map(|_| Offer::new(Action::Toggle, "initial")),
            (desk.is_changed() && desk.saved().is_some())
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
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let note = self
            .complaint
            .as_ref()
            .map_or(span(self.hint(), Role::Dim), |why| span(why, Role::Bad));
        let (panes, foot) = split_bottom(area, if self.complaint.is_some() { 2 } else { 1 });
        let rows = cells(self.shape().0 + 2);
        let has_room = rows + GRAPH_ROWS < area.height;
        let (table, graph) = split_top(panes, if has_room { rows } else { panes.height });
        let table = canvas.pane(table, "Table");
        self.grid.draw(table, self, Some(self.cursor), canvas);
        if has_room {
            let inside = canvas.pane(graph, "Graph");
            // A complaint takes a row for a moment, which is no reason to lay the graph out again.
            let room = Size::new(inside.width, area.height - rows - 3);
            self.graph
                .draw(inside, fit(room, canvas.charset), &self.marks(), canvas);
        }
        prose::draw(padded(foot), &[note], canvas);
        self.draw_field(table, canvas);
    }
}
