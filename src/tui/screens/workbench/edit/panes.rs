//! The editor's table, with the graph under it where there is room.

use ratatui::layout::{Rect, Size};

use super::{Edit, Spot};
use crate::draw::{Cells, Marks, Place, Role, TransitionTable};
use crate::engine::model::{Kind, StateId};
use crate::tui::canvas::{Canvas, cells, padded, span, split_bottom, split_top};
use crate::tui::widgets::graph::fit;
use crate::tui::widgets::prose;

/// The graph is shown if the table leaves it this many rows.
const GRAPH_ROWS: u16 = 9;

impl Edit {
    pub(super) fn draw_panes(&self, area: Rect, canvas: &mut Canvas) {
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
        let lit = match self.spot() {
            Spot::Cell(state, input) => self.machine.indices_on(state, input),
            _ => 0..0,
        };
        Marks::lit(
            self.state().map(StateId::index).into_iter().collect(),
            lit.collect(),
        )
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

    fn text(&self, place: Place) -> String {
        let text = TransitionTable {
            machine: &self.machine,
            columns: self.columns,
        }
        .text(place);
        // An empty cell leaves room to type in.
        if place.0.min(place.1) > 0 {
            format!("{text:4}")
        } else {
            text
        }
    }

    fn role(&self, place: Place) -> Role {
        Role::marked_if(place == self.cursor)
    }
}
