//! Sheets for walks: the powers of the matrix, and eliminating states.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::analysis::prose::paths::{ENTRY_NODE, EXIT_NODE, read_expression, write_power};
use crate::engine::model::{Automaton, StateId, Word};
use crate::format::words::write_word;
use crate::tutor::shapes::grid::Grid;
use crate::tutor::shapes::table::{Bookkeeping, Remark};
use crate::tutor::{Code, Mistake, Row};

/// More than anybody writes out.
const MOST_POWERS: usize = 30;
const MOST_WALKS: usize = 200;

fn unreadable(machine: &Automaton, rows: &[Row]) -> Vec<Remark> {
    let cells = rows.iter().enumerate().flat_map(|(row, cells)| {
        cells
            .cells
            .iter()
            .zip(1..)
            .map(move |(text, column)| ((row, column), text))
    });
    let errors = cells
        .filter(|(_, text)| !text.is_empty())
        .filter_map(|(place, text)| {
            Some(Remark::bad(
                place,
                read_expression(text, machine.inputs()).err()?,
            ))
        });
    errors.collect()
}

/// The first row of each power: the walks of that length from the start to each state.
pub struct Powers(pub Automaton);

impl Powers {
    fn with_powers(&self, count: usize) -> Grid {
        let cell = format!(
            "the walks of that length from {}, with + between them, or 0",
            &self.0.states()[self.0.initial()]
        );
        Grid {
            spare_columns: 1,
            ..Grid::new(
                "to",
                self.0.states().iter(),
                (1..=count).map(write_power),
                &cell,
            )
        }
    }
}

impl Bookkeeping for Powers {
    fn grid(&self, text: &str) -> Grid {
        let rows = self.with_powers(MOST_POWERS).salvage(text);
        let used = rows
            .iter()
            .filter_map(|row| row.cells.iter().rposition(|cell| !cell.is_empty()))
            .max();
        self.with_powers(used.map_or(1, |last| last + 2).min(MOST_POWERS))
    }

    fn remarks(&self, text: &str) -> Vec<Remark> {
        unreadable(&self.0, &self.grid(text).salvage(text))
    }

    fn first_slip(&self, text: &str) -> Option<Mistake> {
        let (machine, grid) = (&self.0, self.grid(text));
        let (rows, mut walks) = (grid.salvage(text), vec![(Word::new(), machine.initial())]);
        for (column, heading) in grid.columns.iter().enumerate() {
            let longer = |(word, state): &(Word, StateId)| {
                machine
                    .leaving(*state)
                    .iter()
                    .map(|step| {
                        (
                            word.iter().copied().chain(step.input).collect(),
                            step.target,
                        )
                    })
                    .collect_vec()
            };
            walks = walks.iter().flat_map(longer).collect();
            if walks.len() > MOST_WALKS {
                return None;
            }
            for (state, row) in machine.states().ids().zip(&rows) {
                let written = read_expression(&row.cells[column], machine.inputs())
                    .ok()
                    .filter(|_| !row.cells[column].is_empty());
                let Some(given) = written
                    .and_then(|sum| sum.words(MOST_WALKS))
                    .map(BTreeSet::from_iter)
                else {
                    continue;
                };
                let right: BTreeSet<_> = walks
                    .iter()
                    .filter(|walk| walk.1 == state)
                    .map(|walk| walk.0.clone())
                    .collect();
                let spell = |word| write_word(word, machine.inputs());
                let wrong = given
                    .difference(&right)
                    .next()
                    .map(|word| format!("{} is no walk of that length to it", spell(word)));
                if let Some(why) = wrong.or_else(|| {
                    Some(format!(
                        "it lacks {}",
                        spell(right.difference(&given).next()?)
                    ))
                }) {
                    let reason = format!(
                        "The cell of {} in {heading} is not right: {why}.",
                        row.label
                    );
                    return Some(Mistake::new(Code::NotAWalk, reason).at_cell(&row.label, heading));
                }
            }
        }
        None
    }
}

/// The matrix, to be rewritten as one state after another is taken out.
pub struct Elimination(pub Automaton);

impl Bookkeeping for Elimination {
    fn grid(&self, _: &str) -> Grid {
        let cell = "the ways from its row to its column. To take a state out, add x y* z to each way round it, and delete its row";
        Grid::new(
            "from",
            [""; 0],
            self.0.states().iter().chain([EXIT_NODE]),
            cell,
        )
    }

    fn opening(&self) -> String {
        let machine = &self.0;
        // The arrows into the start and out of the goal have no event.
        let without_event = |is_there: bool| if is_there { "eps" } else { "0" }.to_owned();
        let cell = |source, target| {
            let steps = machine
                .leaving(source)
                .iter()
                .filter(|step| step.target == target);
            let sum = steps
                .map(|step| write_word(step.input.as_slice(), machine.inputs()))
                .join(" + ");
            if sum.is_empty() { "0".to_owned() } else { sum }
        };
        let row = |source| {
            Row::new(
                &machine.states()[source],
                machine
                    .states()
                    .ids()
                    .map(|target| cell(source, target))
                    .chain([without_event(machine.is_accepting(source))]),
            )
        };
        let starts = machine
            .states()
            .ids()
            .map(|state| state == machine.initial());
        let entry = Row::new(ENTRY_NODE, starts.chain([false]).map(without_event));
        let rows = [entry].into_iter().chain(machine.states().ids().map(row));
        self.grid("").write(&rows.collect_vec())
    }

    fn remarks(&self, text: &str) -> Vec<Remark> {
        unreadable(&self.0, &self.grid(text).salvage(text))
    }
}
