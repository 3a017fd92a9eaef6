//! Build a suite by the W or the Wp method, from a given characterization set.

use std::sync::OnceLock;

use itertools::Itertools;
use serde::Deserialize;

use super::covers::States;
use super::{
    EXTRA_STATES, SEARCHED, cost, extra_states, lines, machine_and_list, read_tests, spelled,
};
use crate::draw::{Cells, Role, Sheet, table_of};
use crate::engine::budget::Budget;
use crate::engine::cover::words_up_to;
use crate::engine::fault::TestTree;
use crate::engine::identify::{Separators, separated_after};
use crate::engine::model::{InputId, Mealy, StateId, Word};
use crate::engine::suite::{Method, Specification};
use crate::format::wording::{counted, listed};
use crate::format::words::read_word;
use crate::tutor::saving::trimmed;
use crate::tutor::shapes::Shape;
use crate::tutor::{
    Aid, Body, Checked, Code, Deal, Disclosure, Exhibit, Fail, Instance, Mistake, Part, Pass,
    Question, Setting, Task, TaskKind, Turn, Unfit, Worked,
};

const METHOD: Setting<Asked> = Setting::new("method", "w or wp");
const W_SIZE: Setting<usize> = Setting::new("w-size", "how many words W has");

pub const KIND: TaskKind = TaskKind {
    name: "method-suite",
    disclosure: Disclosure::Shown,
    settings: &[
        METHOD.stated(),
        EXTRA_STATES.stated(),
        W_SIZE.private(),
        SEARCHED.stated(),
    ],
    aids: &[
        Aid::Par,
        Aid::Ticks,
        Aid::DRIVE,
        Aid::Solution(crate::tutor::Method::Product),
    ],
    deal,
    pose: |instance| Ok(Box::new(ByMethod::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    deal.mealy()?;
    if !deal.is_for_marks {
        deal.choose(SEARCHED, |_| true);
    }
    let size = ByMethod::new(&deal.instance)?.set.len();
    let wanted = deal.instance.optional(W_SIZE)?.unwrap_or(size);
    Unfit::unless(
        size == wanted,
        format_args!("W has {}", counted(size, "word")),
    )
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Asked {
    W,
    Wp,
}

const COVER: usize = 0;

struct ByMethod {
    states: States,
    asked: Asked,
    extra_states: usize,
    /// The characterization set.
    set: Vec<Word>,
    tests: Vec<Word>,
    /// Where par is searched for: the same, with every cut that the method allows.
    trimmed: Option<OnceLock<Vec<Word>>>,
}

impl ByMethod {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        // Enough for far more tests than anyone would hand in.
        let budget = &mut Budget::new(2_000_000);
        let specification = Specification::of(&instance.mealy(0)?);
        Unfit::unless(
            specification.with_unreachable_states().is_none(),
            "the machine has unreachable states",
        )?;
        Unfit::unless(specification.is_minimal(), "the machine is not minimal")?;
        let (asked, extra_states) = (
            instance.optional(METHOD)?.unwrap_or(Asked::W),
            extra_states(instance)?,
        );
        let method = if asked == Asked::W {
            Method::W
        } else {
            Method::Wp
        };
        let tests = method
            .build(&specification, extra_states, budget)?
            .to_words(budget)?;
        Unfit::unless(!tests.is_empty(), "the machine has no inputs")?;
        let machine = specification.minimal();
        let set = Separators::of(machine, budget)?.characterization_set(budget)?;
        Ok(Self {
            states: States::of(machine.clone()),
            asked,
            extra_states,
            set,
            tests,
            trimmed: (instance.optional(SEARCHED)? == Some(true)).then(OnceLock::new),
        })
    }

    /// The tests that set par.
    fn best(&self) -> &[Word] {
        let cover = &self.states.cover;
        let is_right = |tests: &[Word]| {
            let tests = tests.iter().collect();
            cover
                .states()
                .iter()
                .all(|&state| self.check_from(state, &cover.word(state), &tests).is_ok())
        };
        let search = || trimmed(self.tests.clone(), |tests| cost(tests), is_right);
        self.trimmed
            .as_ref()
            .filter(|_| self.asked == Asked::Wp)
            .map_or(&self.tests, |best| best.get_or_init(search))
    }

    fn machine(&self) -> &Mealy {
        &self.states.machine
    }

    /// The student's cover by state, unless it misses more states than a slip would.
    fn usable_cover(&self, turn: Turn) -> Option<Vec<Vec<Word>>> {
        let words = read_tests(turn.text_of(COVER), self.machine()).ok()?;
        let cover = self.states.by_state(words);
        let missed = cover.iter().filter(|words| words.is_empty()).count();
        (missed <= cover.len().div_ceil(8) && 2 * missed < cover.len()).then_some(cover)
    }

    /// Finds a test that the method needs after the word of `state`, and `tests` lack.
    fn check_from(&self, state: StateId, access: &[InputId], tests: &TestTree) -> Result<(), Fail> {
        let machine = self.machine();
        for middle in words_up_to(machine.inputs().len(), self.extra_states + 1) {
            let has = |check: &[InputId]| {
                tests
                    .find(TestTree::ROOT, &[access, &middle, check].concat())
                    .is_some()
            };
            let reached = machine.after(state, &middle).unwrap_or(state);
            let lacking = match self.asked {
                Asked::Wp if middle.len() > self.extra_states => {
                    let rivals = machine.states().ids().filter(|&rival| rival != reached);
                    let mut open =
                        rivals.filter(|&rival| !self.separating(reached, rival).any(has));
                    let unseparated = open.find_map(|rival| {
                        Some((self.separating(reached, rival).next()?, Some(rival)))
                    });
                    unseparated.or((!has(&[])).then_some((&[][..], None)))
                }
                _ => self
                    .set
                    .iter()
                    .find(|word| !has(word))
                    .map(|word| (&word[..], None)),
            };
            let Some((_, rival)) = lacking else {
                continue;
            };
            let names = machine.states();
            let between = match &middle[..] {
                [] => String::new(),
                middle => format!(" and then {}", spelled(machine, middle)),
            };
            let unchecked = "a word of W is missing".to_owned();
            let (code, lack) = match rival {
                Some(rival) => (
                    Code::TargetNotIdentified,
                    format!("nothing tells {} from {}", &names[reached], &names[rival]),
                ),
                None if middle.is_empty() => (Code::StateNotChecked, unchecked),
                None if middle.len() == 1 => (Code::TransitionNotChecked, unchecked),
                None => (Code::HiddenStateNotChecked, unchecked),
            };
            let reason = format!("After your word for {}{between}, {lack}.", &names[state]);
            return Mistake::new(code, reason).fail();
        }
        Ok(())
    }

    /// The words of W that tell two states apart, each as far as that takes.
    fn separating(&self, one: StateId, other: StateId) -> impl Iterator<Item = &[InputId]> {
        let prefix = move |word: &'_ Word| separated_after(self.machine(), word, one, other);
        self.set
            .iter()
            .filter_map(move |word| Some(&word[..prefix(word)?]))
    }

    fn recipe(&self) -> String {
        let (most, more) = (counted(self.extra_states + 1, "input"), self.extra_states);
        match (self.asked, more) {
            (Asked::W, 0) => "Follow each word of the transition cover by each word of W.".into(),
            (Asked::W, _) => format!("After each word of your cover put each word of up to {most}, the empty one too, then each word of W."),
            (Asked::Wp, 0) => "Follow each word of your cover by all of W. After one more input, apply only enough of W to tell the state reached from the others.".into(),
            (Asked::Wp, _) => format!("After each word of your cover and up to {more} more inputs, apply all of W. After {most}, apply only enough to tell the state reached from the others."),
        }
    }
}

impl Task for ByMethod {
    fn question(&self) -> Question {
        let method = if self.asked == Asked::W { "W" } else { "Wp" };
        let hidden = match self.extra_states {
            0 => String::new(),
            count => format!(" for up to {}", counted(count, "hidden state")),
        };
        let words = Shape::words(self.machine().inputs());
        let parts = [
            Part::new("cover", "First write a state cover.", words.clone()),
            Part::new(
                "tests",
                "Now the tests. Leave out any that only begins another.",
                words,
            ),
        ];
        Question::new(
            format!(
                "Build the suite of the {method} method{hidden}, with the set W that is given."
            ),
            parts,
        )
    }

    fn exhibits(&self, turn: Turn) -> Vec<Exhibit> {
        let machine = self.machine();
        let mut list = format!("W\n{}", textwrap::indent(&lines(machine, &self.set), "  "));
        if let Some(cover) = self.usable_cover(turn).filter(|_| turn.part != COVER) {
            let words = machine
                .states()
                .iter()
                .zip(&cover)
                .filter_map(|(name, words)| Some((name, words.first()?)));
            list += "\nYour cover";
            list.extend(
                words.map(|(name, word)| format!("\n  {name}: {}", spelled(machine, word))),
            );
        }
        machine_and_list(machine, "Sets", list)
    }

    /// The grid P × W. A cell shows its test only once the student has written it.
    fn tallies(&self, turn: Turn) -> Vec<Exhibit> {
        const MOST_CELLS: usize = 600;
        let machine = self.machine();
        let Some(cover) = self.usable_cover(turn).filter(|_| turn.part != COVER) else {
            return Vec::new();
        };
        let middles = words_up_to(machine.inputs().len(), self.extra_states + 1);
        let starts = cover
            .iter()
            .filter_map(|words| words.first())
            .flat_map(|access| {
                middles
                    .iter()
                    .map(move |middle| [&access[..], middle].concat())
            });
        let starts = starts
            .sorted_by_key(|word| (word.len(), word.clone()))
            .dedup()
            .take(MOST_CELLS / self.set.len().max(1))
            .collect_vec();
        let tests: TestTree = turn
            .text()
            .lines()
            .filter_map(|line| read_word(line, machine.inputs()).ok())
            .collect();
        let found = |row: usize, column: usize| {
            let test = [&starts[row][..], &self.set[column]].concat();
            tests
                .find(TestTree::ROOT, &test)
                .map(|node| (spelled(machine, &test), tests.is_leaf(node)))
        };
        let grid = table_of((starts.len(), self.set.len()), |row, column| {
            match (row, column) {
                (None, None) => "P".to_owned(),
                (None, Some(column)) => spelled(machine, &self.set[column]),
                (Some(row), None) => spelled(machine, &starts[row]),
                (Some(row), Some(column)) => match found(row, column) {
                    Some((test, true)) => format!("✓ {test}"),
                    Some((test, false)) => format!("({test})"),
                    None => "·".to_owned(),
                },
            }
        });
        let grid = grid.with_roles(|(row, column)| {
            match row
                .checked_sub(1)
                .zip(column.checked_sub(1))
                .and_then(|(row, column)| found(row, column))
            {
                Some((_, is_test)) => {
                    if is_test {
                        Role::Good
                    } else {
                        Role::Dim
                    }
                }
                None => Role::Text,
            }
        });
        vec![Exhibit::new(
            "P × W, prefixes in ( )",
            Body::Sheet(Sheet::of(&grid)),
        )]
    }

    fn check(&self, turn: Turn, budget: &mut Budget) -> Checked {
        if turn.part == COVER {
            return self.states.check(turn, budget);
        }
        let Some(cover) = self.usable_cover(turn) else {
            return Mistake::new(
                Code::EarlierPartWrong,
                "The tests build on your state cover. Put that right first.",
            )
            .fail();
        };
        let tests: TestTree = read_tests(turn.text(), self.machine())?.iter().collect();
        for &state in self.states.cover.states() {
            if let Some(access) = cover[state.index()].first() {
                self.check_from(state, access, &tests)?;
            }
        }
        Ok(Pass::sized(
            "cost",
            tests.cost().total() as usize,
            cost(self.best()),
        ))
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        if turn.part == COVER {
            return self.states.hints(turn);
        }
        let (machine, cover) = (self.machine(), &self.states.cover);
        let last = cover.states().last().copied().unwrap_or_default();
        let start = [cover.word(last), vec![InputId::default()]].concat();
        let from_there = self.tests.iter().filter(|test| test.starts_with(&start));
        let all = cover.states().len() * self.set.len();
        [
            self.recipe(),
            format!(
                "Do not forget the {all} words that check the states themselves, unless they begin longer tests. A breadth-first cover leaves {}.",
                counted(self.tests.len(), "test")
            ),
            format!(
                "With {} as the word of {}, the transition on {} gets: {}.",
                spelled(machine, &cover.word(last)),
                &machine.states()[last],
                &machine.inputs()[InputId::default()],
                listed(from_there.map(|test| spelled(machine, test)))
            ),
        ]
    }

    fn solve(&self, turn: Turn) -> Worked {
        if turn.part == COVER {
            return self.states.solve(turn);
        }
        let explanation = format!(
            "{} Dropping those that begin others leaves {}.",
            self.recipe(),
            counted(self.best().len(), "test")
        );
        Worked::new(lines(self.machine(), self.best()), explanation)
    }
}
