//! Fill in the table of pairs, pass by pass, and read the groups from it.

use itertools::Itertools;

use super::{equivalent_states, subject};
use crate::analysis::walkthrough::minimization::Subject;
use crate::engine::budget::Budget;
use crate::engine::model::{InputId, Kind, StateId};
use crate::tutor::shapes::Shape;
use crate::tutor::shapes::grid::Grid;
use crate::tutor::shapes::rounds::MOST_STATES;
use crate::tutor::{
    Aid, Checked, Code, Disclosure, Exhibit, Fail, Instance, Method, Mistake, Part, Pass, Question,
    Task, TaskKind, Turn, Unfit, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "pair-table",
    disclosure: Disclosure::Shown,
    settings: &[],
    aids: &[Aid::DRIVE, Aid::Solution(Method::Minimizing)],
    deal: crate::tutor::tasks::machines::deal_machine,
    pose: |instance| Ok(Box::new(PairTable::new(instance)?)),
};

const TABLE: usize = 0;
const UNMARKED: &str = "=";

/// The lower state first.
type Pair = (StateId, StateId);

/// For each state and each one before it, the pass that marks them, if any does.
struct Marks(Vec<Vec<Option<usize>>>);

impl Marks {
    fn of(&self, (one, other): Pair) -> Option<usize> {
        *self.0[one.max(other).index()].get(one.min(other).index())?
    }
}

struct PairTable {
    subject: Subject,
    grid: Grid,
    /// As they fall where a pass uses only the marks of earlier ones.
    right: Marks,
    groups: Box<dyn Task>,
}

impl PairTable {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let subject = subject(instance)?;
        let states = subject.table.states();
        Unfit::unless(
            subject.automaton.kind() == Kind::Mealy,
            "the task needs a Mealy machine",
        )?;
        Unfit::unless(
            (2..=MOST_STATES).contains(&states.len()),
            format_args!("the task needs 2 to {MOST_STATES} states"),
        )?;
        let row = |one: StateId| {
            states
                .ids()
                .take(one.index())
                .map(|other| Some(subject.separating_word(other, one)?.len()))
                .collect()
        };
        let cell = format!("the pass that marks the pair, or {UNMARKED} if none does");
        Ok(Self {
            grid: Grid {
                is_triangle: true,
                ..Grid::new(
                    "pair",
                    states.iter().skip(1),
                    states.iter().take(states.len() - 1),
                    &cell,
                )
            },
            right: Marks(states.ids().map(row).collect()),
            groups: (equivalent_states::KIND.pose)(instance)?,
            subject,
        })
    }

    fn pairs(&self) -> impl Iterator<Item = Pair> + Clone {
        self.subject
            .table
            .states()
            .ids()
            .array_combinations()
            .map(|[one, other]| (one, other))
    }

    fn name(&self, (one, other): Pair) -> String {
        let states = self.subject.table.states();
        format!("({} {})", &states[one.min(other)], &states[one.max(other)])
    }

    /// Each input, with the pair that it leads to.
    fn successors(&self, (one, other): Pair) -> impl Iterator<Item = (InputId, Pair)> {
        let machine = &self.subject.table;
        machine.moves(one).filter_map(move |(input, step)| {
            Some((input, (step.target, machine.step(other, input)?.target)))
        })
    }

    /// A cross says that a pair is marked, and not when.
    fn read(&self, text: &str) -> Result<Marks, Fail> {
        let mut marks = vec![Vec::new()];
        for (row, cells) in (1..).zip(self.grid.read(text)?) {
            let mark = |(column, cell): (usize, &crate::tutor::shapes::grid::Entry)| match cell.text
            {
                UNMARKED | "-" | "." | "·" => Ok(None),
                "x" | "X" | "×" => Ok(self.right.0[row][column].or(Some(usize::MAX))),
                number => match number.parse() {
                    Ok(pass @ 1..) => Ok(Some(pass)),
                    _ => Err(cell.error(format!(
                        "`{number}` is neither the number of a pass nor {UNMARKED}"
                    ))),
                },
            };
            marks.push(cells.iter().take(row).enumerate().map(mark).try_collect()?);
        }
        Ok(Marks(marks))
    }

    /// Why a pair gets its mark by the rule, given these marks: its outputs, or its earliest successor.
    fn cause(&self, pair: Pair, marks: &Marks) -> Option<(usize, String)> {
        let (round, inputs) = (self.subject.first_round(), self.subject.table.inputs());
        if let Some(column) = round.differing_column(pair.0, pair.1) {
            return Some((
                1,
                format!(
                    "on {} its states give {} and {}",
                    round.heading(column),
                    round.cell(pair.0, column),
                    round.cell(pair.1, column)
                ),
            ));
        }
        let others = self
            .successors(pair)
            .filter(|&(_, next)| self.name(next) != self.name(pair));
        let (pass, input, next) = others
            .filter_map(|(input, next)| Some((marks.of(next)?, input, next)))
            .min()?;
        Some((
            pass.saturating_add(1),
            format!(
                "{} takes it to {}, which pass {pass} marks",
                &inputs[input],
                self.name(next)
            ),
        ))
    }

    /// The marked pairs that rest, by marks of their own pass or earlier ones, on different outputs.
    fn founded(&self, given: &Marks) -> Vec<Pair> {
        let mut founded = self
            .pairs()
            .filter(|&pair| self.right.of(pair) == Some(1) && given.of(pair).is_some())
            .collect_vec();
        let is_in = |founded: &[Pair], (one, other): Pair| {
            founded.contains(&(one.min(other), one.max(other)))
        };
        while let Some(pair) = self.pairs().find(|&pair| {
            let rests_on = |(_, next)| given.of(next) <= given.of(pair) && is_in(&founded, next);
            given.of(pair) > Some(1)
                && !is_in(&founded, pair)
                && self.successors(pair).any(rests_on)
        }) {
            founded.push(pair);
        }
        founded
    }

    /// The wrong cell of the earliest pass.
    fn first_mistake(&self, given: &Marks) -> Option<Mistake> {
        let founded = self.founded(given);
        let wrong = self.pairs().filter_map(|pair| {
            let name = self.name(pair);
            let (pass, code, reason) = match (given.of(pair), self.cause(pair, given)) {
                (None, Some((due, why))) => (due, Code::PairNotMarked, format!("{name} needs a mark: {why}.")),
                (Some(pass), Some((due, why))) if pass > due => (due, Code::PairNotMarked, format!("{name} gets its mark before pass {pass}: {why}.")),
                (Some(1), _) if !founded.contains(&pair) => (1, Code::PairMarkedTooSoon, format!("Pass 1 does not mark {name}: on each input its states give the same output.")),
                (Some(pass), _) if !founded.contains(&pair) => (pass, Code::PairMarkedTooSoon, format!("Nothing marks {name} there: its outputs agree, and no input takes it to a pair that is marked by then.")),
                _ => return None,
            };
            let states = self.subject.table.states();
            Some((pass, Mistake::new(code, reason).at_cell(&states[pair.1], &states[pair.0])))
        });
        wrong
            .min_by_key(|(pass, _)| *pass)
            .map(|(_, mistake)| mistake)
    }
}

impl Task for PairTable {
    fn question(&self) -> Question {
        let rule = "Pass 1 marks the pairs whose outputs differ on some input. Each later pass marks a pair if \
                    an input takes it to a marked pair. Write the number of the pass, or = where none marks it.";
        let groups = Shape::Groups(self.subject.table.states().clone());
        Question::new(
            "",
            [
                Part::new("pairs", rule, Shape::Table(self.grid.clone())),
                Part::new(
                    "groups",
                    "Now group the equivalent states: those whose pair has no mark.",
                    groups,
                ),
            ],
        )
    }

    fn exhibits(&self, turn: Turn) -> Vec<Exhibit> {
        let mut exhibits = Exhibit::machine(&self.subject.automaton);
        if turn.part != TABLE {
            exhibits.insert(
                0,
                Exhibit::new(
                    "Your pairs",
                    crate::tutor::Body::Sheet(crate::draw::Sheet::new(
                        self.grid.columns.clone(),
                        self.grid.salvage(turn.text_of(TABLE)),
                    )),
                ),
            );
        }
        exhibits
    }

    fn check(&self, turn: Turn, budget: &mut Budget) -> Checked {
        if turn.part != TABLE {
            return self.groups.check(turn, budget);
        }
        let given = self.read(turn.text())?;
        if let Some(mistake) = self.first_mistake(&given) {
            return mistake.fail();
        }
        let early = self.pairs().find_map(|pair| {
            let length = self.right.of(pair).filter(|&length| given.of(pair) < Some(length))?;
            Some(format!(
                " You used a mark of the same pass for {}. That is sound, but then the number is no length: its shortest word has {length} inputs.",
                self.name(pair)
            ))
        });
        Ok(Pass::plain().remarking(format!(
            "A further pass would mark nothing, so the pairs without a mark are equivalent.{}",
            early.unwrap_or_default()
        )))
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        if turn.part != TABLE {
            return self.groups.hints(turn);
        }
        let first = self
            .pairs()
            .filter(|&pair| self.right.of(pair) == Some(1))
            .count();
        let later = self
            .pairs()
            .filter(|&pair| self.right.of(pair) > Some(1))
            .min_by_key(|&pair| self.right.of(pair));
        let example = later
            .or(self.pairs().next())
            .and_then(|pair| Some((pair, self.cause(pair, &self.right)?)));
        [
            "Do pass 1 for the whole table first, by the outputs alone. Then take each open pair, and look up the pair of its targets on each input.".to_owned(),
            format!("Pass 1 marks {first} of the {} pairs.", self.pairs().count()),
            example.map_or("No pair gets a mark.".to_owned(), |(pair, (pass, why))| format!("Pass {pass} marks {}: {why}.", self.name(pair))),
        ]
    }

    fn solve(&self, turn: Turn) -> Worked {
        if turn.part != TABLE {
            return self.groups.solve(turn);
        }
        let cell = |row: usize, column: usize| match self.right.0[row + 1].get(column) {
            Some(mark) => mark.map_or(UNMARKED.to_owned(), |pass| pass.to_string()),
            None => String::new(),
        };
        let later = self
            .pairs()
            .filter(|&pair| self.right.of(pair) > Some(1))
            .sorted_by_key(|&pair| self.right.of(pair));
        let told = later.take(8).filter_map(|pair| {
            self.cause(pair, &self.right)
                .map(|(pass, why)| format!(" Pass {pass} marks {}: {why}.", self.name(pair)))
        });
        Worked::new(
            self.grid.filled(cell),
            format!(
                "Pass 1 marks the pairs whose rows of outputs differ.{}",
                told.format("")
            ),
        )
    }
}
