//! Fold an observation tree into a machine on its basis.

use super::observations::{self, AS_TABLE, AT_MOST, BASIS, Knowledge, Observations};
use crate::engine::budget::Budget;
use crate::engine::model::{InputId, StateId, Step};
use crate::tutor::shapes::grid::{Entry, Grid};
use crate::tutor::shapes::{Shape, machine, quoted};
use crate::tutor::{
    Checked, Code, Disclosure, Exhibit, Fail, Mistake, Pass, Question, Task, TaskKind, Turn, Unfit,
    Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "hypothesis",
    disclosure: Disclosure::Shown,
    settings: &[BASIS.stated(), AS_TABLE.stated(), AT_MOST.private()],
    aids: &[],
    deal: |deal| observations::deal(deal, Knowledge::Closed),
    pose: |instance| {
        let seen = Observations::of(instance)?;
        let is_closed = seen
            .frontier()
            .all(|node| !seen.candidates(node).is_empty());
        Unfit::unless(is_closed, "a frontier node is apart from the whole basis")?;
        Ok(Box::new(Hypothesis(seen)))
    },
};

struct Hypothesis(Observations);

impl Hypothesis {
    fn grid(&self) -> Grid {
        let rows = self.0.basis.iter().map(|&node| self.0.name(node));
        Grid::new("state", rows, self.0.tree.inputs().iter(), "target/output")
    }

    /// The arrow of the tree that a cell stands for.
    fn arrow(&self, row: usize, column: usize) -> Option<Step> {
        self.0.tree.step(self.0.basis[row], InputId::new(column))
    }

    fn cell(&self, row: usize, column: usize) -> Option<String> {
        let step = self.arrow(row, column)?;
        let target = *self.0.candidates(step.target).first()?;
        Some(format!(
            "{}/{}",
            quoted(self.0.name(target)),
            quoted(&self.0.tree.outputs()[step.output])
        ))
    }

    fn mistake_in(&self, cell: &Entry, arrow: Step) -> Result<Option<Mistake>, Fail> {
        let seen = &self.0;
        let (target, output) = machine::read_step(cell)?
            .ok_or_else(|| cell.error("a hypothesis has every transition"))?;
        let is_state = |node: &StateId| seen.basis.contains(node);
        Ok(match seen.tree.states().find(&target).filter(is_state) {
            None => Some(Mistake::new(
                Code::WrongState,
                format!(
                    "{target} is not in the basis, so it is no state. Write the state that it stands for."
                ),
            )),
            Some(_) if output != seen.tree.outputs()[arrow.output] => Some(Mistake::new(
                Code::WrongOutput,
                format!(
                    "The box did not answer {output} there. See what it answered to the last input of {}.",
                    seen.name(arrow.target)
                ),
            )),
            Some(target) => seen.why_apart(arrow.target, target).map(|(why, runs)| {
                Mistake::new(
                    Code::ApartNodesJoined,
                    format!(
                        "This step leads to {}, and {why}, so they are apart.",
                        seen.name(arrow.target)
                    ),
                )
                .shown_by(runs)
            }),
        })
    }
}

impl Task for Hypothesis {
    fn question(&self) -> Question {
        let text = format!(
            "The basis is {}, and no other node is apart from them all. Write the hypothesis.",
            self.0.names(&self.0.basis)
        );
        Question::single("table", text, Shape::Table(self.grid()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.0.exhibits()
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let grid = self.grid();
        for (row, cells) in grid.read(turn.text())?.iter().enumerate() {
            for (column, cell) in cells.iter().enumerate() {
                let found = self
                    .arrow(row, column)
                    .map(|arrow| self.mistake_in(cell, arrow));
                if let Some(mistake) = found.transpose()?.flatten() {
                    return mistake
                        .at_cell(&grid.rows[row], &grid.columns[column])
                        .fail();
                }
            }
        }
        Ok(Pass::plain()
            .remarking("It fits what was seen. Only tests can say whether it fits the box."))
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let grid = self.grid();
        let first = grid
            .columns
            .first()
            .zip(grid.columns.first().and_then(|_| self.cell(0, 0)));
        [
            "Each cell is one step from a node of the basis: take its output, and the node that it leads to.".to_owned(),
            "If that node is not in the basis, put in its place the one node of the basis that it is not apart from.".to_owned(),
            first.map_or("There are no inputs.".to_owned(), |(input, cell)| format!("{} on {input} is {cell}.", grid.rows[0])),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        Worked::new(
            self.grid()
                .filled(|row, column| self.cell(row, column).unwrap_or_default()),
            "Each arrow into the frontier is bent back to that node's candidate.",
        )
    }
}
