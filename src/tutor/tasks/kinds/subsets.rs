//! Carry out the subset construction.

use itertools::Itertools;

use super::{Conversion, dealing, sets};
use crate::engine::budget::Budget;
use crate::engine::model::{Automaton, Kind, StateId};
use crate::tutor::shapes::grid::{Grid, Line, empty_cell};
use crate::tutor::shapes::{Shape, choice, machine};
use crate::tutor::wording::counted;
use crate::tutor::{
    Aid, Checked, Code, Disclosure, Exhibit, Fail, Instance, Method, Mistake, Pass, Question, Row,
    Task, TaskKind, Turn, Unfit, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "subsets",
    disclosure: Disclosure::Shown,
    settings: &[
        dealing::CHOICES.private(),
        dealing::EMPTY_MOVES.private(),
        dealing::SUBSETS.private(),
    ],
    aids: &[Aid::Par, Aid::Solution(Method::Conversion)],
    deal: |deal| dealing::machine(deal, Kind::Acceptor).map(drop),
    pose: |instance| Ok(Box::new(Subsets::new(instance)?)),
};

const ANSWERS: [&str; 4] = ["no", "yes", "n", "y"];

struct Subsets(Conversion);

impl Subsets {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        /// Enough for far more sets than anybody would write down.
        const WORK: u64 = 50_000;
        let machine = instance.automaton(0)?.clone();
        Unfit::unless(
            machine.kind() == Kind::Acceptor,
            "the task needs an acceptor",
        )?;
        Ok(Self(Conversion::of(machine, &mut Budget::new(WORK))?))
    }

    fn machine(&self) -> &Automaton {
        &self.0.given
    }

    fn grid(&self) -> Grid {
        Grid {
            corner: "set".to_owned(),
            cell: "states like AB, or -; last yes or no".to_owned(),
            ..machine::grid(Kind::Acceptor, self.machine().inputs())
        }
    }

    fn check_row(&self, line: &Line, set: &[StateId], rows: &[Vec<StateId>]) -> Result<(), Fail> {
        let (machine, grid, label) = (self.machine(), self.grid(), line.label.text);
        for (input, cell) in machine.inputs().ids().zip(&line.cells) {
            let (theirs, column) = (sets::read(cell, machine)?, &machine.inputs()[input]);
            if let Some(mistake) = sets::mistake(&theirs, Some((set, input)), machine) {
                return mistake.at_cell(label, column).fail();
            }
            if !theirs.is_empty() && !rows.contains(&theirs) {
                let reason = format!(
                    "{} is right, and it is a new set: give it a row of its own.",
                    sets::braced(&theirs, machine)
                );
                return Mistake::new(Code::RowMissing, reason)
                    .at_cell(label, column)
                    .fail();
            }
        }
        let last = machine.inputs().len();
        let accepts = line.cells[last].parse(|text| choice::read_one(text, &ANSWERS))? % 2 == 1;
        let name = sets::braced(set, machine);
        let reason = match set.iter().find(|&&state| machine.is_accepting(state)) {
            Some(&state) if !accepts => format!(
                "{name} accepts: one accepting member is enough, and {} is one.",
                &machine.states()[state]
            ),
            None if accepts => format!("{name} does not accept, since none of its members does."),
            _ => return Ok(()),
        };
        Mistake::new(Code::WrongAccepting, reason)
            .at_cell(label, &grid.columns[last])
            .fail()
    }
}

impl Task for Subsets {
    fn question(&self) -> Question {
        let text = "Make this acceptor deterministic. Name each row by its set of states, like AB, \
                    and begin with the set in which it starts. Write - for the empty set.";
        Question::single("table", text, Shape::Table(self.grid()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        Exhibit::machine(self.machine())
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let (machine, grid) = (self.machine(), self.grid());
        let lines = grid.lines(turn.text())?;
        let rows: Vec<_> = lines
            .iter()
            .map(|line| sets::read(&line.label, machine))
            .try_collect()?;
        let Some(first) = rows.first() else {
            return Mistake::new(Code::Blank, "The table has no rows yet.").fail();
        };
        if let Some(mistake) = sets::mistake(first, None, machine) {
            return mistake.at_cell(lines[0].label.text, "").fail();
        }
        for (place, (line, set)) in lines.iter().zip(&rows).enumerate() {
            if rows[..place].contains(set) {
                return Err(line.label.error("this set has a row already").into());
            }
            if let Some(column) = line.cells.iter().position(|cell| cell.text.is_empty()) {
                return empty_cell(line.label.text, &grid.columns[column]).fail();
            }
            self.check_row(line, set, &rows)?;
        }
        let filled = rows.iter().filter(|set| !set.is_empty()).count();
        Ok(Pass::sized("number of sets", filled, self.0.origins.len()))
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        [
            format!("{} Each new set gets a row.", self.0.rule()),
            format!(
                "The first row is {}, and the table has {}.",
                sets::braced(&self.0.origins[0], self.machine()),
                counted(self.0.origins.len(), "row")
            ),
            self.0.why(self.0.result.initial()),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let result = &self.0.result;
        let name = |state: StateId| sets::write(&self.0.origins[state.index()], self.machine());
        let rows = result.states().ids().map(|state| {
            let cells = result
                .inputs()
                .ids()
                .map(|input| match result.on(state, Some(input)) {
                    [step] => name(step.target),
                    _ => sets::write(&[], self.machine()),
                });
            let accepts = ANSWERS[usize::from(result.is_accepting(state))].to_owned();
            Row::new(name(state), cells.chain([accepts]))
        });
        let mut first_rows = result.states().ids().take(2).map(|state| self.0.why(state));
        Worked::new(self.grid().write(&rows.collect_vec()), first_rows.join(" "))
    }
}
