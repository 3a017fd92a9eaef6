//! The rounds of minimization as one table: a row for each state, and columns for each round.
//!
//! The first round has only a state's group. Each later one has the group of each target, and then
//! the state's new group. The student adds rounds until they choose to stop.

use itertools::Itertools;

use super::grid::{Grid, empty_cell};
use super::groups::compare_groups;
use super::table::{Bookkeeping, Remark};
use crate::analysis::walkthrough::minimization::{Groups, Round, Subject};
use crate::draw::numeral;
use crate::engine::model::{InputId, StateId};
use crate::tutor::{Code, Exhibit, Fail, Mistake, Row, Sheet};

/// For a transition that is missing, and on a working sheet for a state that is dropped.
const DASH: &str = "-";
/// A table by hand has no more states, and so needs no more rounds.
pub const MOST_STATES: usize = 40;

#[derive(Debug)]
pub struct RoundTable {
    subject: Subject,
    /// Otherwise it is a working sheet: the targets' cells may stay empty, and states be dropped.
    is_answer: bool,
    /// Whether the first round is filled in already, and only the second is asked for.
    gives_first: bool,
}

/// The number of the group that a cell names, as a Roman numeral or in digits.
fn number(text: &str) -> Option<usize> {
    let written = text
        .parse::<usize>()
        .ok()
        .and_then(|number| number.checked_sub(1));
    let roman = || (0..2 * MOST_STATES).find(|&group| numeral(group).eq_ignore_ascii_case(text));
    written
        .filter(|&group| group < 2 * MOST_STATES)
        .or_else(roman)
}

impl RoundTable {
    pub fn for_answer(subject: Subject, gives_first: bool) -> Self {
        Self {
            subject,
            is_answer: true,
            gives_first,
        }
    }

    pub fn for_working(subject: Subject) -> Option<Self> {
        (subject.table.states().len() <= MOST_STATES).then_some(Self {
            subject,
            is_answer: false,
            gives_first: false,
        })
    }

    fn inputs(&self) -> usize {
        self.subject.table.inputs().len()
    }

    /// The column of the groups that the round in this place makes.
    fn group_column(&self, place: usize) -> usize {
        place * (self.inputs() + 1)
    }

    fn with_rounds(&self, count: usize) -> Grid {
        let machine = &self.subject.table;
        let rounds = (self.subject.first_number()..)
            .take(count)
            .enumerate()
            .flat_map(|(place, number)| {
                let inputs = machine
                    .inputs()
                    .iter()
                    .filter(move |_| place > 0)
                    .map(move |input| (format!("{number}:{input}"), input.to_owned()));
                inputs.chain([(format!("round {number}"), format!("round {number}"))])
            });
        let (columns, headings): (Vec<_>, _) = rounds.unzip();
        let corner = if machine.states().find("state").is_some() {
            ""
        } else {
            "state"
        };
        let cell = match (count, self.is_answer) {
            (1, true) => "the state's group by its outputs: 1, 2, 3 or I, II, III",
            (1, false) => "the state's group by its outputs, as 1, 2, 3; or - to drop it",
            _ => "the group of the target, as 1, 2, 3; under round, the state's new group",
        };
        Grid {
            headings,
            spare_columns: if count > 1 { self.inputs() + 1 } else { 0 },
            ..Grid::new(corner, machine.states().iter(), columns, cell)
        }
    }

    /// Grids of the width of a page, with all rounds that a machine of this size can need, so that
    /// their number tells nothing.
    pub fn on_paper(&self) -> Vec<Sheet> {
        const MOST_COLUMNS: usize = 13;
        let count = if self.gives_first {
            2
        } else {
            self.subject.table.states().len().max(2)
        };
        let grid = self.with_rounds(count);
        let given = self.with_rounds(2).salvage(&self.opening());
        let width = (MOST_COLUMNS / (self.inputs() + 1)).max(1) * (self.inputs() + 1);
        let starts = (0..1).chain((1 + width..grid.columns.len()).step_by(width));
        let sheet = |start: usize| {
            let headings = grid.headings[start..]
                .iter()
                .take(width + usize::from(start == 0));
            let headings = headings
                .map(|heading| heading.replace("round ", "R"))
                .collect_vec();
            let row = |row: &Row| {
                Row::new(
                    &row.label,
                    (start..start + headings.len())
                        .map(|column| row.cells.get(column).cloned().unwrap_or_default()),
                )
            };
            Sheet::new(headings.clone(), given.iter().map(row).collect())
        };
        starts.map(sheet).collect()
    }

    /// Room for more rounds than any machine of this size needs.
    fn widest(&self) -> Grid {
        self.with_rounds(self.subject.table.states().len() + 3)
    }

    /// How many rounds have anything written in them.
    fn begun(&self, rows: &[Row]) -> usize {
        let last = rows
            .iter()
            .filter_map(|row| row.cells.iter().rposition(|cell| !cell.is_empty()))
            .max();
        last.map_or(0, |column| 1 + column.div_ceil(self.inputs() + 1))
    }

    fn is_dropped(&self, row: &Row) -> bool {
        !self.is_answer && row.cells[0] == DASH
    }

    /// The groups of a round, once every state has one. A dropped state gets a group of its own.
    fn groups(&self, rows: &[Row], place: usize) -> Option<Groups> {
        let of_row = |(index, row): (usize, &Row)| match self.is_dropped(row) {
            true => Some(2 * MOST_STATES + index),
            false => number(row.cells.get(self.group_column(place))?),
        };
        Some(Groups::numbered(
            &rows
                .iter()
                .enumerate()
                .map(of_row)
                .collect::<Option<Vec<_>>>()?,
        ))
    }

    /// The table of these rounds.
    pub fn write(&self, rounds: &[Round]) -> String {
        self.with_rounds(rounds.len().max(2)).filled(|row, column| {
            let (state, place) = (StateId::new(row), column.div_ceil(self.inputs() + 1));
            match rounds.get(place) {
                None => String::new(),
                Some(round) if column == self.group_column(place) => round.after.numeral(state),
                Some(round) => round.cell(state, column - self.group_column(place - 1) - 1),
            }
        })
    }

    /// Fails on a cell that cannot be read or, in an answer, that is empty in a round which is begun.
    pub fn check_form(&self, text: &str) -> Result<Vec<Row>, Fail> {
        let grid = self.widest();
        let lines = grid.lines(text)?;
        let is_a_state = |label: &str| {
            grid.rows
                .contains(&super::unquoted(super::machine::without_initial_mark(
                    label,
                )))
        };
        let mut rows = grid.salvage("");
        for line in lines.iter().skip_while(|line| !is_a_state(line.label.text)) {
            let label = super::unquoted(super::machine::without_initial_mark(line.label.text));
            let row = rows.iter_mut().find(|row| row.label == label);
            let row =
                row.ok_or_else(|| line.label.error(format!("the table has no row `{label}`")))?;
            if row.cells.iter().any(|cell| !cell.is_empty()) {
                return Err(line.label.error("this row is given twice").into());
            }
            for (column, cell) in line.cells.iter().enumerate() {
                if let Some(why) = self.error(column, cell.text) {
                    return Err(cell.error(why).into());
                }
                cell.text.clone_into(&mut row.cells[column]);
            }
        }
        let columns = 0..=self.group_column(self.begun(&rows).max(1) - 1);
        let mut cells = columns.flat_map(|column| rows.iter().map(move |row| (row, column)));
        match cells.find(|(row, column)| self.is_answer && row.cells[*column].is_empty()) {
            Some((row, column)) => empty_cell(&row.label, &grid.columns[column]).fail(),
            None => Ok(rows),
        }
    }

    fn error(&self, column: usize, text: &str) -> Option<String> {
        let is_group = column.is_multiple_of(self.inputs() + 1);
        let may_be_dash = !is_group || !self.is_answer;
        let is_fine = text.is_empty() || number(text).is_some() || text == DASH && may_be_dash;
        (!is_fine).then(|| format!("`{text}` is no group: write 1, 2, 3 or I, II, III"))
    }

    /// Checks each finished round against the one before it, and gives the last.
    pub fn last_round(&self, rows: &[Row]) -> Result<Option<Round>, Box<Mistake>> {
        let (grid, machine) = (self.widest(), &self.subject.table);
        let reachable = machine.reachable_from(machine.initial());
        if let Some(row) = reachable
            .ones()
            .map(|state| &rows[state])
            .find(|row| self.is_dropped(row))
        {
            let reason = format!("{} cannot be dropped: some word reaches it.", row.label);
            return Err(Mistake::new(Code::ReachableStatePicked, reason)
                .at_cell(&row.label, &grid.columns[0])
                .into());
        }
        let dropped = rows.iter().enumerate().map(|(index, row)| {
            if self.is_dropped(row) {
                2 * MOST_STATES + index
            } else {
                0
            }
        });
        let (mut before, mut last) = (Groups::numbered(&dropped.collect_vec()), None);
        for place in 0..self.begun(rows) {
            let mut round = self
                .subject
                .round(self.subject.first_number() + place, before.clone());
            let cells = itertools::iproduct!(machine.states().ids(), 0..self.inputs())
                .filter(|_| place > 0);
            for (state, input) in cells.filter(|(state, _)| !self.is_dropped(&rows[state.index()]))
            {
                let (row, column) = (
                    &rows[state.index()],
                    self.group_column(place - 1) + 1 + input,
                );
                let target = machine
                    .step(state, InputId::new(input))
                    .map(|step| step.target);
                let leads_to_dropped =
                    target.is_some_and(|target| self.is_dropped(&rows[target.index()]));
                if row.cells[column].is_empty()
                    || leads_to_dropped
                    || number(&row.cells[column]) == round.key(state, input)
                {
                    continue;
                }
                let (name, symbol) = (&row.label, round.heading(input));
                let truth = match target {
                    None => format!("{name} has no transition on {symbol}, so that cell is a dash"),
                    Some(target) => format!(
                        "{symbol} takes {name} to {}, which round {} did not put in group {}",
                        &machine.states()[target],
                        round.number - 1,
                        row.cells[column]
                    ),
                };
                let reason = format!("In round {}, {truth}.", round.number);
                return Err(Mistake::new(Code::WrongGroupOfTarget, reason)
                    .at_cell(name, &grid.columns[column])
                    .at_cell(name, symbol)
                    .into());
            }
            let Some(given) = self.groups(rows, place) else {
                break;
            };
            if let Some((mut mistake, pair)) = compare_groups(&round, &given) {
                mistake.reason = format!("In round {}, {}", round.number, mistake.reason);
                let heading = &grid.columns[self.group_column(place)];
                return Err(pair
                    .iter()
                    .fold(mistake, |mistake, state| {
                        mistake.at_cell(&rows[state.index()].label, heading)
                    })
                    .into());
            }
            round.after = given.clone();
            (before, last) = (given, Some(round));
        }
        Ok(last)
    }
}

impl Bookkeeping for RoundTable {
    fn grid(&self, text: &str) -> Grid {
        let rows = self.widest().salvage(text);
        let begun = self.begun(&rows);
        let is_finished = begun > 0 && self.groups(&rows, begun - 1).is_some();
        let most = if self.gives_first {
            begun.max(2)
        } else {
            rows.len() + 3
        };
        let grid = self.with_rounds((begun + usize::from(is_finished)).clamp(1, most));
        Grid {
            spare_columns: if self.gives_first && begun <= 2 {
                0
            } else {
                grid.spare_columns
            },
            closed_rows: rows.iter().positions(|row| self.is_dropped(row)).collect(),
            ..grid
        }
    }

    fn opening(&self) -> String {
        if self.gives_first {
            self.write(&[self.subject.first_round()])
        } else {
            String::new()
        }
    }

    fn tidy_up(&self, rows: &mut Vec<Row>) {
        for cell in rows.iter_mut().flat_map(|row| &mut row.cells) {
            *cell = number(cell).map_or(std::mem::take(cell), numeral);
        }
    }

    fn remarks(&self, text: &str) -> Vec<Remark> {
        let rows = self.widest().salvage(text);
        let cells = rows
            .iter()
            .enumerate()
            .flat_map(|(row, cells)| cells.cells.iter().enumerate().map(move |cell| (row, cell)));
        let remark = |(row, (column, text)): (usize, (usize, &String))| Remark {
            place: (row, column + 1),
            error: self.error(column, text),
            group: number(text),
        };
        cells
            .filter(|(_, (_, text))| !text.is_empty())
            .map(remark)
            .collect()
    }

    /// The machine in the colours of the last round that is finished. In an answer the targets
    /// get none, since finding their groups is what is asked.
    fn exhibits(&self, text: &str) -> Vec<Exhibit> {
        let rows = self.widest().salvage(text);
        let finished = (0..self.begun(&rows))
            .map_while(|place| self.groups(&rows, place))
            .last();
        let number = |state: StateId| {
            finished
                .as_ref()
                .filter(|_| !self.is_dropped(&rows[state.index()]))
                .map(|groups| groups.number(state))
        };
        Exhibit::grouped(&self.subject.automaton, number, !self.is_answer)
    }

    fn first_slip(&self, text: &str) -> Option<Mistake> {
        let last = match self.last_round(&self.widest().salvage(text)) {
            Ok(last) => last?,
            Err(slip) => return Some(*slip),
        };
        let next = self.subject.round(last.number + 1, last.after);
        let (one, other) = next.before.pair_split_by(&next.after)?;
        let reason = format!(
            "The rounds stop too soon. In round {}, {}",
            next.number,
            next.why(one, other)
        );
        Some(Mistake::new(Code::StoppedTooSoon, reason))
    }
}
