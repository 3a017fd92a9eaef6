//! Count the transitions into and out of each state.

use super::{deal_machine, graph_then_table};
use crate::engine::budget::Budget;
use crate::engine::model::{Degree, Mealy, StateId};
use crate::tutor::shapes::Shape;
use crate::tutor::shapes::grid::Grid;
use crate::tutor::wording::listed;
use crate::tutor::{
    Checked, Code, Disclosure, Exhibit, Mistake, Pass, Question, Task, TaskKind, Turn, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "degrees",
    disclosure: Disclosure::Shown,
    settings: &[],
    aids: &[],
    deal: deal_machine,
    pose: |instance| {
        Ok(Box::new(Degrees {
            machine: instance.mealy(0)?,
            degrees: instance.automaton(0)?.degrees(),
        }))
    },
};

const COLUMNS: [&str; 2] = ["in", "out"];

struct Degrees {
    machine: Mealy,
    degrees: Vec<Degree>,
}

impl Degrees {
    fn grid(&self) -> Grid {
        Grid::new("state", self.machine.states().iter(), COLUMNS, "a number")
    }

    fn degree(&self, row: usize, column: usize) -> usize {
        [self.degrees[row].incoming, self.degrees[row].outgoing][column]
    }

    /// The transitions that one cell counts.
    fn counted_in(&self, state: StateId, column: usize) -> String {
        let (states, inputs) = (self.machine.states(), self.machine.inputs());
        let all = self.machine.transitions();
        let counted = all.filter(|(source, _, step)| [step.target, *source][column] == state);
        let names =
            counted.map(|(source, input, _)| format!("{} on {}", &states[source], &inputs[input]));
        let verb = ["enter", "leave"][column];
        format!("These {verb} {}: {}.", &states[state], listed(names))
    }
}

impl Task for Degrees {
    fn question(&self) -> Question {
        let text = "How many transitions enter each state (in), and how many leave it (out)?";
        Question::single("degrees", text, Shape::Table(self.grid()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        graph_then_table(&self.machine)
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        for (state, cells) in self
            .machine
            .states()
            .ids()
            .zip(self.grid().read(turn.text())?)
        {
            for (column, cell) in cells.iter().enumerate() {
                let given = cell.text.parse::<usize>();
                let given = given.map_err(|_| cell.error("a degree is a whole number"))?;
                if given != self.degree(state.index(), column) {
                    let row = &self.machine.states()[state];
                    let amount = if given < self.degree(state.index(), column) {
                        "More"
                    } else {
                        "Fewer"
                    };
                    let verb = ["enter", "leave"][column];
                    let reason = format!(
                        "{amount} than {given} {verb} {row}. Count each label, and a loop both ways."
                    );
                    return Mistake::new(Code::WrongDegree, reason)
                        .at_cell(row, COLUMNS[column])
                        .fail();
                }
            }
        }
        Ok(Pass::plain())
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        [
            "Count labels, not lines: an arrow with two labels is two transitions.".to_owned(),
            "A loop both leaves and enters its state. The start mark is no transition.".to_owned(),
            self.counted_in(self.machine.initial(), 0),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let table = self
            .grid()
            .filled(|row, column| self.degree(row, column).to_string());
        let total = self.machine.transitions().count();
        let explanation = format!(
            "Each transition leaves one state and enters one, so both columns add up to {total}."
        );
        Worked::new(table, explanation)
    }
}
