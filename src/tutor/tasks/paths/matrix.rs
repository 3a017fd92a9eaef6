//! Fill in the transition matrix, or some rows of a power of it.

use itertools::Itertools;

use super::{Map, moment};
use crate::analysis::prose::paths::{read_expression, write_expression, write_power};
use crate::engine::budget::Budget;
use crate::engine::model::{StateId, Word};
use crate::engine::paths::{Column, Expression};
use crate::format::words::write_word;
use crate::tutor::shapes::Shape;
use crate::tutor::shapes::grid::Grid;
use crate::tutor::wording::{counted, listed};
use crate::tutor::{
    Checked, Code, Deal, Disclosure, Exhibit, Fail, Instance, Mistake, Pass, Question, Setting,
    Task, TaskKind, Turn, Unfit, Worked,
};

const POWER: Setting<u8> = Setting::new("power", "the power of the matrix; 1 unless given");
const ROWS: Setting<usize> = Setting::new(
    "rows",
    "how many of its first rows to fill; all unless given",
);

pub const KIND: TaskKind = TaskKind {
    name: "fill-matrix",
    disclosure: Disclosure::Shown,
    settings: &[POWER.stated(), ROWS.stated()],
    aids: &[],
    deal,
    pose: |instance| Ok(Box::new(FillMatrix::new(instance)?)),
};

/// More walks than this do not fit in a cell.
const MOST_WALKS: usize = 3;

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let is_drawn = deal.instance.machines.is_empty();
    Map::deal(deal)?;
    let task = FillMatrix::new(&deal.instance)?;
    let sums = task
        .cells
        .iter()
        .flatten()
        .filter(|cell| cell.len() > 1)
        .count();
    Unfit::unless(
        !is_drawn || task.power == 1 || sums == 1,
        "one cell should hold a sum",
    )
}

struct FillMatrix {
    map: Map,
    power: usize,
    /// By row and column.
    cells: Vec<Vec<Vec<Word>>>,
}

impl FillMatrix {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let map = Map::new(instance)?;
        let power: u8 = instance.optional(POWER)?.unwrap_or(1);
        let (power, states) = (usize::from(power), map.machine.states());
        let rows = instance
            .optional(ROWS)?
            .unwrap_or(states.len())
            .min(states.len());
        let mut cells = vec![Vec::new(); rows];
        map.with_route(|route, _| {
            for goal in states.ids() {
                let column = Column::of(route.graph, goal, power, &mut moment())?;
                for (start, row) in states.ids().zip(&mut cells) {
                    let walks = column.walks(start).take(MOST_WALKS + 1);
                    row.push(walks.map(|walk| route.graph.word(&walk)).collect_vec());
                }
            }
            Ok::<_, Unfit>(())
        })?;
        let fits = cells.iter().flatten().all(|cell| cell.len() <= MOST_WALKS);
        Unfit::unless(
            fits && rows > 0 && power > 0,
            "there is no cell, or one holds too many walks",
        )?;
        Ok(Self { map, power, cells })
    }

    fn name(&self, state: usize) -> &str {
        &self.map.machine.states()[StateId::new(state)]
    }

    fn grid(&self) -> Grid {
        let states = self.map.machine.states().iter();
        Grid::new(
            "from",
            states.clone().take(self.cells.len()),
            states,
            "a sum, or 0",
        )
    }

    fn sum(&self, row: usize, column: usize) -> String {
        let product = |word: &Word| {
            Expression::product(&word.iter().copied().map(Expression::event).collect_vec())
        };
        match &self.cells[row][column][..] {
            [] if self.map.machine.inputs().find("0").is_none() => "0".to_owned(),
            words => write_expression(
                &Expression::plain_sum(words.iter().map(product).collect()),
                self.map.machine.inputs(),
            ),
        }
    }

    fn check_cell(&self, (row, column): (usize, usize), given: &Expression) -> Result<(), Fail> {
        let (from, to, truth) = (self.name(row), self.name(column), &self.cells[row][column]);
        let steps = counted(self.power, "step");
        let (code, reason) = match given.words(4 * MOST_WALKS) {
            None => (
                Code::NotASum,
                format!("A cell lists its walks of {steps}, without stars."),
            ),
            Some(words) => match words.iter().find(|word| !truth.contains(word)) {
                Some(word) => {
                    let word = write_word(word, self.map.machine.inputs());
                    (
                        Code::NotAWalk,
                        format!("{word} is not a walk of {steps} from {from} to {to}."),
                    )
                }
                None if truth.iter().all(|word| words.contains(word)) => return Ok(()),
                None => (
                    Code::MissingWalk,
                    format!("A walk of {steps} from {from} to {to} is missing."),
                ),
            },
        };
        Mistake::new(code, reason).at_cell(from, to).fail()
    }

    /// The cell with the most walks.
    fn fullest(&self) -> (usize, usize) {
        let places = itertools::iproduct!(0..self.cells.len(), 0..self.cells[0].len());
        places
            .min_by_key(|&(row, column)| MOST_WALKS - self.cells[row][column].len())
            .unwrap_or_default()
    }

    fn idea(&self) -> String {
        match self.power {
            1 => "Each arrow goes in one cell: the row of its source, the column of its target."
                .to_owned(),
            _ => format!(
                "Row i of {} times column j of R: for each state k, join every walk from i to k with the event from k to j.",
                write_power(self.power - 1)
            ),
        }
    }
}

impl Task for FillMatrix {
    fn question(&self) -> Question {
        let text = match self.power {
            1 => "Fill in R. A cell holds the events that lead from its row's state to its column's, or 0.".to_owned(),
            power => format!(
                "Fill in this much of {}. A cell holds the walks of {power} steps from its row's state to its column's, like e1 e2 + e3 e4, or 0.",
                write_power(power)
            ),
        };
        Question::single("matrix", text, Shape::Table(self.grid()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        let matrix = (self.power > 1).then(|| self.map.matrix());
        matrix.into_iter().chain([self.map.graph()]).collect()
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        for (row, cells) in self.grid().read(turn.text())?.iter().enumerate() {
            for (column, cell) in cells.iter().enumerate() {
                let given = cell.parse(|text| read_expression(text, self.map.machine.inputs()))?;
                self.check_cell((row, column), &given)?;
            }
        }
        Ok(Pass::plain())
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let (row, column) = self.fullest();
        let filled = self.cells[row]
            .iter()
            .positions(|cell| !cell.is_empty())
            .map(|at| self.name(at));
        [
            self.idea(),
            format!(
                "In row {}, all cells are 0 but {}.",
                self.name(row),
                listed(filled)
            ),
            format!(
                "From {} to {}: {}.",
                self.name(row),
                self.name(column),
                self.sum(row, column)
            ),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        Worked::new(
            self.grid().filled(|row, column| self.sum(row, column)),
            self.idea(),
        )
    }
}
