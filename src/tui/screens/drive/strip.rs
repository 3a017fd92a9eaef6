//! The run as a table of its steps: across where names are short, and down where they are long.

use ratatui::layout::Rect;

use super::run::{Run, Step};
use crate::draw::{Cells, Place, Role};
use crate::tui::canvas::{Canvas, cells};
use crate::tui::keys::Action;
use crate::tui::widgets::grid::Grid;

pub struct Strip {
    runs_down: bool,
    grid: Grid,
}

/// Line 0 is the input; each machine has two more, its output and its state.
struct Steps<'a>(&'a Run, bool);

impl Steps<'_> {
    /// The line, and the entry in it: 0 for its label, 1 for the start, then the steps.
    fn entry(&self, (row, column): Place) -> (usize, usize) {
        if self.1 { (column, row) } else { (row, column) }
    }

    fn step(&self, entry: usize) -> Option<&Step> {
        self.0.steps.get(entry.checked_sub(2)?)
    }
}

impl Cells for Steps<'_> {
    fn shape(&self) -> Place {
        self.entry((1 + 2 * self.0.seats.len(), 2 + self.0.steps.len()))
    }

    fn text(&self, place: Place) -> String {
        let (line, entry) = self.entry(place);
        let step = self.step(entry);
        let Some((seat, is_state)) = line.checked_sub(1).map(|line| (line / 2, line % 2 == 1))
        else {
            let label = if entry == 0 { "input" } else { "" };
            return step.map_or(label, |step| &step.input).to_owned();
        };
        let (label, start) = (&self.0.seats[seat].label, &self.0.seats[seat].start);
        match (step.map(|step| &step.moves[seat]), entry, is_state) {
            (Some(made), _, true) => made.place.as_str(),
            (Some(made), _, false) => made.output.as_deref().unwrap_or("undefined"),
            (None, 0, true) if label.is_empty() => "state",
            (None, 0, true) => "  state",
            (None, 0, false) if label.is_empty() => "output",
            (None, 0, false) => label,
            (None, _, true) => start,
            (None, _, false) => &self.0.seats[seat].first_output,
        }
        .to_owned()
    }

    fn role(&self, place: Place) -> Role {
        let (line, entry) = self.entry(place);
        let differs = |step: &Step| step.moves.iter().any(|m| m.output != step.moves[0].output);
        match self.step(entry) {
            _ if entry == 0 => Role::Dim,
            Some(step) if line % 2 == 1 && differs(step) => Role::Bad,
            _ if line == 0 => Role::Code,
            _ => Role::Text,
        }
    }
}

impl Strip {
    pub fn new(inputs: &[String]) -> Self {
        const SHORT: usize = 9;
        Self {
            runs_down: inputs.iter().any(|input| input.chars().count() > SHORT),
            grid: Grid::default(),
        }
    }

    /// The least rows in which it is of use.
    pub fn height(&self, run: &Run) -> u16 {
        if self.runs_down {
            4
        } else {
            cells(1 + 2 * run.seats.len())
        }
    }

    pub fn update(&self, action: &Action) {
        self.grid.update(action);
    }

    /// `frame` is the inside of the pane that `area` is a part of.
    pub fn draw(&self, area: Rect, frame: Rect, run: &Run, canvas: &mut Canvas) {
        let steps = Steps(run, self.runs_down);
        let last = steps.entry((0, run.steps.len() + 1));
        self.grid.draw_unmarked(area, &steps, Some(last), canvas);
        canvas.more(frame, self.grid.more());
    }
}
