//! Sheets that explore a machine: a row for each thing found, and in its cells what each input
//! leads to. What is new in a cell gets a row of its own.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::budget::Budget;
use crate::engine::efsm::{Configuration, unfold};
use crate::engine::model::efsm::Efsm;
use crate::engine::model::{InputId, Machine, Mealy, StateId};
use crate::format::words::{quote, read_word, split_symbols};
use crate::tutor::shapes::grid::{Grid, empty_cell};
use crate::tutor::shapes::table::{Bookkeeping, Remark};
use crate::tutor::{Code, Fail, Instance, Mistake, Row};

/// In a cell: the input is not taken there; the outputs differ.
const NONE: &str = "-";
const DIFFERENT: &str = "x";

/// What is explored.
pub trait Space: Send + Sync {
    /// A row's label or a cell in its usual form, or what is wrong with it.
    fn tidy(&self, text: &str) -> Result<String, String>;

    /// Whether this tidy cell needs a row.
    fn leads_on(&self, _label: &str) -> bool {
        true
    }

    /// The right cell in the row of this tidy label, with its reason; `None` if that is not known.
    fn cell(&self, label: &str, input: InputId) -> Option<(String, String)>;
}

pub struct Worklist<S> {
    grid: Grid,
    first: Option<String>,
    space: S,
}

impl<S: Space> Worklist<S> {
    fn tidy(&self, text: &str) -> Result<String, String> {
        match text.trim().to_lowercase() {
            sign if ["", NONE, DIFFERENT].contains(&&*sign) => Ok(sign),
            _ => self.space.tidy(text),
        }
    }
}

impl<S: Space> Bookkeeping for Worklist<S> {
    fn grid(&self, _: &str) -> Grid {
        self.grid.clone()
    }

    fn opening(&self) -> String {
        let row = |label| Row::new(label, vec![String::new(); self.grid.columns.len()]);
        self.first
            .as_ref()
            .map(|first| self.grid.write(&[row(first)]))
            .unwrap_or_default()
    }

    fn tidy_up(&self, rows: &mut Vec<Row>) {
        let mut found = Vec::new();
        for text in rows
            .iter_mut()
            .flat_map(|row| [&mut row.label].into_iter().chain(&mut row.cells))
        {
            if let Ok(tidy) = self.space.tidy(text) {
                found.push(tidy.clone());
                *text = tidy;
            }
        }
        // A row that nothing leads to any more, and that is still empty, came of a slip.
        let named: FxHashSet<_> = rows.iter().flat_map(|row| row.cells.clone()).collect();
        let (mut place, last) = (0, rows.len().saturating_sub(1));
        rows.retain(|row| {
            place += 1;
            place == 1
                || place > last
                || named.contains(&row.label)
                || row.cells.iter().any(|cell| !cell.is_empty())
        });
        let labels: FxHashSet<_> = rows.iter().map(|row| row.label.clone()).collect();
        let new = found.into_iter().unique().filter(|label| {
            !labels.contains(label) && named.contains(label) && self.space.leads_on(label)
        });
        rows.extend(new.map(|label| Row::new(label, vec![String::new(); self.grid.columns.len()])));
    }

    fn remarks(&self, text: &str) -> Vec<Remark> {
        let rows = self.grid.salvage(text);
        let cells = rows.iter().enumerate().flat_map(|(row, cells)| {
            let texts = [&cells.label].into_iter().chain(&cells.cells).enumerate();
            texts.filter_map(move |(column, text)| {
                Some(Remark::bad((row, column), self.tidy(text).err()?))
            })
        });
        cells.collect()
    }

    fn first_slip(&self, text: &str) -> Option<Mistake> {
        self.grid.salvage(text).iter().find_map(|row| {
            let label = self.space.tidy(&row.label).ok()?;
            row.cells
                .iter()
                .enumerate()
                .filter(|(_, cell)| !cell.is_empty())
                .find_map(|(column, cell)| {
                    let (right, why) = self.space.cell(&label, InputId::new(column))?;
                    let heading = &self.grid.columns[column];
                    let slip = Mistake::new(
                        Code::WrongTarget,
                        format!("The cell of ({label}) on {heading} is not {cell}: {why}."),
                    );
                    (self.tidy(cell).ok()? != right).then(|| slip.at_cell(&row.label, heading))
                })
        })
    }
}

/// Pairs of a state of each machine, or of two states of one.
pub struct Pairs {
    machines: [Mealy; 2],
    is_one_machine: bool,
}

pub fn pairs(instance: &Instance) -> Option<Worklist<Pairs>> {
    let (first, second) = (instance.mealy(0).ok()?, instance.mealy(1).ok());
    let pairs = Pairs {
        machines: [
            first.clone(),
            second.clone().unwrap_or_else(|| first.clone()),
        ],
        is_one_machine: second.is_none(),
    };
    let cell = format!("the pair of targets, or {DIFFERENT} if the outputs differ");
    Some(Worklist {
        grid: Grid::new("pair", [""; 0], first.inputs().iter(), &cell),
        first: second
            .as_ref()
            .map(|second| pairs.name([first.initial(), second.initial()])),
        space: pairs,
    })
    .filter(|_| second.is_none_or(|second| second.inputs() == first.inputs()))
}

impl Pairs {
    fn name(&self, mut pair: [StateId; 2]) -> String {
        if self.is_one_machine {
            pair.sort_unstable();
        }
        (0..2)
            .map(|side| quote(&self.machines[side].states()[pair[side]]))
            .join(" ")
    }

    fn read(&self, text: &str) -> Result<[StateId; 2], String> {
        let text = text.trim().trim_start_matches('(').trim_end_matches(')');
        let mut names = split_symbols(text)
            .map_err(|why| why.to_string())?
            .iter()
            .map(|name| name.to_string())
            .collect_vec();
        if let [joined] = &names[..]
            && joined.chars().count() == 2
        {
            names = joined.chars().map(String::from).collect();
        }
        let state = |side: usize, name: &String| match read_word(
            &quote(name),
            self.machines[side].states(),
        )
        .as_deref()
        {
            Ok(&[state]) => Ok(state),
            _ if self.is_one_machine => Err(format!("there is no state {name}")),
            _ => Err(format!(
                "the {} machine has no state {name}",
                ["first", "second"][side]
            )),
        };
        match &names[..] {
            [one, other] => Ok([state(0, one)?, state(1, other)?]),
            _ => Err("a pair is two states, with a space between them".to_owned()),
        }
    }
}

impl Space for Pairs {
    fn tidy(&self, text: &str) -> Result<String, String> {
        Ok(self.name(self.read(text)?))
    }

    fn leads_on(&self, label: &str) -> bool {
        self.read(label)
            .is_ok_and(|[one, other]| !self.is_one_machine || one != other)
    }

    fn cell(&self, label: &str, input: InputId) -> Option<(String, String)> {
        let pair = self.read(label).ok()?;
        let steps = [0, 1].map(|side| self.machines[side].step(pair[side], input));
        let [one, other] = [0, 1].map(|side| {
            steps[side].map_or("nothing", |step| {
                &self.machines[side].outputs()[step.output]
            })
        });
        Some(match steps {
            [None, None] => (NONE.into(), "neither state has that input".into()),
            [Some(first), Some(second)] if one == other => (
                self.name([first.target, second.target]),
                format!("both give {one}, so look their targets up again"),
            ),
            _ => (DIFFERENT.into(), format!("they give {one} and {other}")),
        })
    }
}

/// The configurations of an extended machine, each written as its state and then its values.
pub struct Configurations {
    machine: Efsm,
    unfolded: Mealy,
    names: Vec<String>,
    numbers: FxHashMap<String, StateId>,
}

fn name(machine: &Efsm, Configuration { state, values }: &Configuration) -> String {
    let shown = machine
        .vocabulary
        .variables
        .iter()
        .zip(values)
        .map(|(variable, &value)| variable.domain.of_type().show(value).to_string());
    [quote(&machine.states[*state]).into_owned()]
        .into_iter()
        .chain(shown)
        .join(" ")
}

pub fn configurations(instance: &Instance) -> Option<Worklist<Configurations>> {
    const MOST_ROWS: usize = 200;
    const MOST_COLUMNS: usize = 16;
    let Machine::Efsm(machine) = &**instance.machine(0).ok()? else {
        return None;
    };
    let unfolding = unfold(machine, Some(MOST_ROWS), &mut Budget::new(200_000)).ok()?;
    let unfolded = Some(&unfolding.mealy)
        .filter(|table| !unfolding.is_cut && table.inputs().len() <= MOST_COLUMNS)?;
    let names = unfolded
        .states()
        .ids()
        .map(|state| name(machine, &unfolding.configuration(state)))
        .collect_vec();
    let form = ["state"]
        .into_iter()
        .chain(machine.vocabulary.variable_names.iter())
        .join(" ");
    Some(Worklist {
        grid: Grid::new(
            &form,
            [""; 0],
            unfolded.inputs().iter(),
            &format!("{form}, or {NONE} if nothing fires"),
        ),
        first: names.first().cloned(),
        space: Configurations {
            numbers: names.iter().cloned().zip(unfolded.states().ids()).collect(),
            names,
            machine: machine.clone(),
            unfolded: unfolded.clone(),
        },
    })
}

impl Worklist<Configurations> {
    /// The finished table.
    pub fn whole(&self) -> Vec<Row> {
        let cells = |label: &str| {
            self.space
                .unfolded
                .inputs()
                .ids()
                .filter_map(|input| Some(self.space.cell(label, input)?.0))
                .collect_vec()
        };
        self.space
            .names
            .iter()
            .map(|label| Row::new(label, cells(label)))
            .collect()
    }

    /// Checks a table as an answer, in which nothing may be missing.
    pub fn check_whole(&self, text: &str) -> Result<(), Fail> {
        let mut labels = Vec::new();
        for line in self.grid.lines(text)? {
            for entry in [&line.label].into_iter().chain(&line.cells) {
                self.tidy(entry.text).map_err(|why| entry.error(why))?;
            }
            labels.extend(
                self.tidy(line.label.text)
                    .ok()
                    .filter(|label| !label.is_empty())
                    .map(|label| (label, line)),
            );
        }
        self.first_slip(text).map_or(Ok(()), Mistake::fail)?;
        for label in &self.space.names {
            let Some((_, line)) = labels.iter().find(|(written, _)| written == label) else {
                return Mistake::new(
                    Code::TooFew,
                    format!("({label}) is reached, and needs a row of its own."),
                )
                .fail();
            };
            if let Some(column) = (0..self.grid.columns.len()).find(|&column| {
                line.cells
                    .get(column)
                    .is_none_or(|cell| cell.text.is_empty())
            }) {
                return empty_cell(line.label.text, &self.grid.columns[column]).fail();
            }
        }
        match labels
            .iter()
            .find(|(label, _)| !self.space.numbers.contains_key(label))
        {
            Some((label, line)) => Mistake::new(
                Code::TooMany,
                format!("No word reaches ({label}), so it gets no row. No right cell names it."),
            )
            .at_cell(line.label.text, "")
            .fail(),
            None => Ok(()),
        }
    }
}

impl Space for Configurations {
    fn tidy(&self, text: &str) -> Result<String, String> {
        let spaced = text.replace(['(', ')', ','], " ");
        let words = split_symbols(&spaced).map_err(|why| why.to_string())?;
        let variables = &self.machine.vocabulary.variables;
        let Some((state, values)) = words
            .split_first()
            .filter(|(_, values)| values.len() == variables.len())
        else {
            return Err("write the state, and then the value of each variable".to_owned());
        };
        let state = self
            .machine
            .states
            .find(state)
            .ok_or_else(|| format!("there is no state {state}"))?;
        let value = |text: &str| match text.rsplit('=').next().unwrap_or(text) {
            "true" => Ok(1),
            "false" => Ok(0),
            number => number.parse().map_err(|_| format!("{number} is no value")),
        };
        let values = values.iter().map(|text| value(text)).try_collect()?;
        Ok(name(&self.machine, &Configuration { state, values }))
    }

    fn cell(&self, label: &str, input: InputId) -> Option<(String, String)> {
        Some(match self.unfolded.step(*self.numbers.get(label)?, input) {
            None => (NONE.into(), "no guard holds there".into()),
            Some(step) => (
                self.names[step.target.index()].clone(),
                "find the guard that holds, and run its actions in order".into(),
            ),
        })
    }
}
