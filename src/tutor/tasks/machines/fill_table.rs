//! Write a graph as a transition table.

use itertools::iproduct;

use super::deal_machine;
use crate::draw::transition_label;
use crate::engine::budget::Budget;
use crate::engine::model::{Automaton, InputId, StateId};
use crate::tutor::shapes::grid::Grid;
use crate::tutor::shapes::{Shape, machine};
use crate::tutor::{
    Checked, Code, Disclosure, Exhibit, Mistake, Pass, Question, Task, TaskKind, Turn, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "fill-table",
    disclosure: Disclosure::Shown,
    settings: &[],
    aids: &[],
    deal: deal_machine,
    pose: |instance| Ok(Box::new(FillTable(instance.mealy(0)?.to_automaton()))),
};

/// A cell as written or wanted: the names of its target and output, or `None` for a dash.
pub(super) type NamedStep = Option<(String, String)>;

pub(super) fn grid_of(machine: &Automaton) -> Grid {
    let (states, inputs) = (machine.states().iter(), machine.inputs().iter());
    Grid::new("state", states, inputs, "target/output")
}

pub(super) fn table_of(machine: &Automaton) -> String {
    let cell = |row, column| machine::write_cell(machine, StateId::new(row), InputId::new(column));
    grid_of(machine).filled(cell)
}

/// Holds a table against a machine. `explain` gets the first cell that differs: its state, its
/// input, what is written and what is wanted.
pub(super) fn check_table(
    text: &str,
    wanted: &Automaton,
    explain: impl Fn(StateId, InputId, NamedStep, NamedStep) -> Mistake,
) -> Checked {
    let (states, outputs) = (wanted.states(), wanted.outputs());
    let cells = grid_of(wanted).read(text)?;
    for (state, input) in iproduct!(states.ids(), wanted.inputs().ids()) {
        let given = machine::read_step(&cells[state.index()][input.index()])?;
        let real = wanted.on(state, Some(input)).first();
        let agrees = match (&given, real) {
            (Some((target, output)), Some(real)) => {
                states.find(target) == Some(real.target)
                    && outputs.find(output) == Some(real.output)
            }
            (given, real) => given.is_none() && real.is_none(),
        };
        if !agrees {
            let real = real.map(|t| (states[t.target].to_owned(), outputs[t.output].to_owned()));
            let mistake = explain(state, input, given, real);
            return mistake
                .at_cell(&states[state], &wanted.inputs()[input])
                .fail();
        }
    }
    Ok(Pass::plain())
}

struct FillTable(Automaton);

impl FillTable {
    fn explain(
        &self,
        state: StateId,
        input: InputId,
        given: NamedStep,
        real: NamedStep,
    ) -> Mistake {
        let (state, input) = (&self.0.states()[state], &self.0.inputs()[input]);
        let arrow = format!("The arrow that leaves {state} on {input}");
        let (code, reason) = match (given, real) {
            (None, _) => (
                Code::MissedTransition,
                format!("An arrow does leave {state} on {input}."),
            ),
            (_, None) => (
                Code::InventedTransition,
                format!("No arrow leaves {state} on {input}, so that cell holds a dash."),
            ),
            (Some((first, second)), Some(real)) if (&second, &first) == (&real.0, &real.1) => (
                Code::SwappedHalves,
                format!("In a cell the target comes first: {second}/{first}."),
            ),
            (Some((first, _)), Some(real)) if first == input && first != real.0 => (
                Code::LabelCopied,
                format!(
                    "A cell is target/output, not input/output: where does {input} lead from {state}?"
                ),
            ),
            (Some((target, _)), _) if self.0.states().find(&target).is_none() => (
                Code::WrongTarget,
                format!(
                    "There is no state {target}. Write names as the graph has them, capitals included."
                ),
            ),
            (Some((target, _)), Some(real)) if target != real.0 => (
                Code::WrongTarget,
                format!("{arrow} does not go to {target}."),
            ),
            (Some((_, output)), _) => (
                Code::WrongOutput,
                format!("{arrow} goes where you say, but its output is not {output}."),
            ),
        };
        Mistake::new(code, reason)
    }
}

impl Task for FillTable {
    fn question(&self) -> Question {
        let dash = if self.0.is_complete() {
            ""
        } else {
            " Write - where there is no arrow."
        };
        let text = format!("Write the graph as a table: each cell is target/output.{dash}");
        Question::single("table", text, Shape::Table(grid_of(&self.0)))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        vec![Exhibit::graph("Graph", &self.0)]
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        check_table(turn.text(), &self.0, |state, input, given, real| {
            self.explain(state, input, given, real)
        })
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let (machine, states) = (&self.0, self.0.states());
        let example = machine.transitions().first().and_then(|arrow| {
            let (label, source) = (transition_label(machine, arrow), &states[arrow.source]);
            let cell = machine::write_cell(machine, arrow.source, arrow.input?);
            Some(format!(
                "The arrow {label} that leaves {source} puts {cell} in row {source}."
            ))
        });
        [
            "Each arrow fills one cell: its row is the state that it leaves, its column the input \
             before the slash."
                .to_owned(),
            "A label inside a state's box is a loop: its target is that same state.".to_owned(),
            example.unwrap_or_else(|| "There are no arrows at all.".to_owned()),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let explanation = "An arrow from p to q with the label x/y is q/y in row p, column x.";
        Worked::new(table_of(&self.0), explanation)
    }
}
