//! Give a characterization set; also, if asked, a word for each pair and the table of answers.

use std::sync::OnceLock;

use itertools::Itertools;

use super::answer_table::{self, check_answer};
use super::separate_states::mistake_in;
use super::{answer, both, complete_mealy, exhibits, runs, spell, spell_set};
use crate::engine::budget::Budget;
use crate::engine::identify::{
    Separators, all_pairs, cheapest_characterization_set, classes_by_answers,
};
use crate::engine::minimize::equivalent_states;
use crate::engine::model::{Mealy, StateId, Word};
use crate::format::words::{read_set, read_word};
use crate::tutor::shapes::grid::Grid;
use crate::tutor::shapes::{Shape, groups, word};
use crate::tutor::tasks::machines::deal_machine;
use crate::tutor::{
    Aid, Checked, Code, Disclosure, Exhibit, Instance, Method, Mistake, Part, Pass, Question, Row,
    Setting, Task, TaskKind, Turn, Unfit, Worked,
};

const SMALL: Setting<bool> = Setting::new("small", "whether the set's cost is scored");
const PAIRS: Setting<bool> = Setting::new(
    "pairs",
    "whether a separating word for each pair is asked for first",
);
const ANSWERS: Setting<bool> = Setting::new(
    "answers",
    "whether the table of answers to the student's set is asked for after it",
);

pub const KIND: TaskKind = TaskKind {
    name: "characterization-set",
    disclosure: Disclosure::Shown,
    settings: &[SMALL.stated(), PAIRS.stated(), ANSWERS.stated()],
    aids: &[
        Aid::Par,
        Aid::DriveFromAll,
        Aid::Rounds,
        Aid::Pairs,
        Aid::Solution(Method::ReadBack),
    ],
    deal: deal_machine,
    pose: |instance| Ok(Box::new(CharacterizationSet::new(instance)?)),
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Asked {
    Pairs,
    Set,
    Answers,
}

struct CharacterizationSet {
    machine: Mealy,
    parts: Vec<Asked>,
    is_scored: bool,
    /// Each pair with a shortest word.
    pairs: Vec<((StateId, StateId), Word)>,
    reduced: Vec<Word>,
    best: OnceLock<Vec<Word>>,
}

fn cost(words: &[Word]) -> usize {
    words.iter().map(|word| word.len() + 1).sum()
}

impl CharacterizationSet {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        const MOST_STATES: usize = 100;
        let machine = complete_mealy(instance)?;
        let suits = (2..=MOST_STATES).contains(&machine.states().len());
        Unfit::unless(suits, "the task needs 2 to 100 states")?;
        let differ = equivalent_states(&machine).is_discrete();
        Unfit::unless(differ, "the task needs a machine without equivalent states")?;
        let is_set = |key| instance.optional(key).map(|set| set == Some(true));
        let (before, after) = (is_set(PAIRS)?, is_set(ANSWERS)?);
        let parts = [
            before.then_some(Asked::Pairs),
            Some(Asked::Set),
            after.then_some(Asked::Answers),
        ];
        let budget = &mut Budget::default();
        let separators = Separators::of(&machine, budget)?;
        let with_word = |(a, b)| ((a, b), separators.word(a, b).unwrap_or_default());
        Ok(Self {
            parts: parts.into_iter().flatten().collect(),
            is_scored: is_set(SMALL)?,
            pairs: all_pairs(&machine).sorted().map(with_word).collect(),
            reduced: separators.characterization_set(budget)?,
            best: OnceLock::new(),
            machine,
        })
    }

    /// The set that gives par. Its budget is its own, so that par is the same everywhere.
    fn best(&self) -> &[Word] {
        const WORK: u64 = 50_000_000;
        let cheapest = || cheapest_characterization_set(&self.machine, &mut Budget::new(WORK));
        self.best.get_or_init(|| {
            let cheapest = self
                .is_scored
                .then(cheapest)
                .and_then(|found| found.found());
            cheapest.unwrap_or_else(|| self.reduced.clone())
        })
    }

    fn pair_grid(&self) -> Grid {
        let rows = self
            .pairs
            .iter()
            .map(|&((a, b), _)| self.machine.states().spell(&[a, b]).join(" "));
        Grid::new("pair", rows, ["separating word"], "a word")
    }

    /// Its rows are the student's own words.
    fn answer_grid(&self) -> Grid {
        Grid::new("word", [""; 0], self.machine.states().iter(), "the outputs")
    }

    /// The student's set, as far as it can be read.
    fn own_set(&self, turn: Turn) -> Vec<Word> {
        let part = self.parts.iter().position(|&asked| asked == Asked::Set);
        let words = read_set(turn.text_of(part.unwrap_or(0)), self.machine.inputs());
        words.unwrap_or_default().into_iter().unique().collect()
    }

    fn table(&self, words: &[Word], cell: impl Fn(StateId, &Word) -> String) -> String {
        let cells = |word| {
            self.machine
                .states()
                .ids()
                .map(|s| cell(s, word))
                .collect_vec()
        };
        let rows = words
            .iter()
            .map(|w| Row::new(spell(&self.machine, w), cells(w)));
        self.answer_grid().write(&rows.collect_vec())
    }

    /// Two states that `words` leave together, with their shortest word.
    fn missed(&self, words: &[Word]) -> Option<&((StateId, StateId), Word)> {
        let alike = classes_by_answers(&self.machine, words);
        (self.pairs.iter()).find(|((one, other), _)| alike.together(*one, *other))
    }

    fn check_pairs(&self, text: &str) -> Checked {
        let (grid, mut length) = (self.pair_grid(), 0);
        for (((pair, shortest), row), label) in
            self.pairs.iter().zip(grid.read(text)?).zip(&grid.rows)
        {
            let given = row[0].parse(|text| word::read(text, self.machine.inputs()))?;
            if let Some(mistake) =
                mistake_in(&self.machine, *pair, given.as_deref(), Some(shortest))
            {
                return mistake.at_cell(label, &grid.columns[0]).fail();
            }
            length += given.map_or(0, |word| word.len());
        }
        let least = self.pairs.iter().map(|(_, word)| word.len()).sum();
        Ok(Pass::bounded("total length", length, least))
    }

    fn check_set(&self, text: &str) -> Checked {
        let machine = &self.machine;
        let words = read_set(text, machine.inputs())?
            .into_iter()
            .unique()
            .collect_vec();
        if let Some(&((one, other), _)) = self.missed(&words) {
            let reason = format!(
                "{} answer every word of your set alike.",
                both(machine, (one, other))
            );
            let longest = words.iter().max_by_key(|word| word.len());
            let mut mistake = Mistake::new(Code::ConfusesTwoStates, reason);
            mistake.witness = longest.map(|word| runs(machine, word, &[one, other]));
            return mistake.fail();
        }
        if !self.is_scored {
            // The plainest method takes a shortest word for each pair.
            let plainest = self.pairs.iter().map(|(_, word)| word.clone()).unique();
            return Ok(Pass::bounded(
                "cost",
                cost(&words),
                cost(&plainest.collect_vec()),
            ));
        }
        Ok(Pass::sized("cost", cost(&words), cost(self.best())))
    }

    fn check_answers(&self, turn: Turn) -> Checked {
        let machine = &self.machine;
        let (mut missing, mut words) = (self.own_set(turn), Vec::new());
        let lines = self.answer_grid().lines(turn.text())?;
        for line in &lines {
            let word = line.label.parse(|text| read_word(text, machine.inputs()))?;
            missing.retain(|other| *other != word);
            for (state, cell) in machine.states().ids().zip(&line.cells) {
                let place @ (row, column) = (line.label.text, &machine.states()[state]);
                if cell.text.is_empty() {
                    let reason = format!("The answer of {column} to {row} is still missing.");
                    return Mistake::new(Code::EmptyCell, reason)
                        .at_cell(row, column)
                        .fail();
                }
                check_answer(machine, (state, &word), cell, place)?;
            }
            words.push(word);
        }
        // A set with a slip in it still tells most states apart.
        let told_apart = classes_by_answers(machine, &words).class_count();
        match missing.first() {
            _ if lines.is_empty() => Mistake::new(Code::Blank, "The table has no rows yet.").fail(),
            Some(word) => {
                let reason = format!("Your word {} has no row.", spell(machine, word));
                Mistake::new(Code::MissingRow, reason).fail()
            }
            None if 2 * told_apart <= machine.states().len() => {
                let reason = "These words leave most states together, so their table shows \
                              little. It builds on your W: put that right first.";
                Mistake::new(Code::EarlierPartWrong, reason).fail()
            }
            None => Ok(Pass::plain()),
        }
    }
}

impl Task for CharacterizationSet {
    fn question(&self) -> Question {
        let part = |asked: &Asked| match asked {
            Asked::Pairs => {
                let prompt = "For each pair of states, give a word that separates it.";
                Part::new("pairs", prompt, Shape::Table(self.pair_grid()))
            }
            Asked::Set => {
                let cost = " Cheaper is better: each word costs its inputs and one more.";
                let prompt = format!(
                    "Give a characterization set W: for every two states, some word of it \
                     separates them.{}",
                    if self.is_scored { cost } else { "" }
                );
                Part::new("set", prompt, Shape::words(self.machine.inputs()))
            }
            Asked::Answers => {
                let prompt = "Write what each state answers to each word of your W, a row a word.";
                Part::new("answers", prompt, Shape::Table(self.answer_grid()))
            }
        };
        Question::new("", self.parts.iter().map(part))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        exhibits(&self.machine)
    }

    fn opening(&self, turn: Turn) -> String {
        match self.parts[turn.part] {
            Asked::Answers => self.table(&self.own_set(turn), |_, _| String::new()),
            Asked::Pairs | Asked::Set => String::new(),
        }
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        match self.parts[turn.part] {
            Asked::Pairs => self.check_pairs(turn.text()),
            Asked::Set => self.check_set(turn.text()),
            Asked::Answers => self.check_answers(turn),
        }
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        let (machine, students_set) = (&self.machine, self.own_set(turn));
        let hardest = self.pairs.iter().max_by_key(|(_, word)| word.len());
        let example = |pair: Option<&((StateId, StateId), Word)>| {
            let tell = |(pair, word): &(_, Word)| {
                format!(
                    "The word {} separates {}.",
                    spell(machine, word),
                    both(machine, *pair)
                )
            };
            pair.map(tell).unwrap_or_default()
        };
        let rounds = "Do the rounds of minimization. For a pair, find the round that first parts \
                      it, take an input that does so, follow it, and repeat.";
        match self.parts[turn.part] {
            Asked::Answers => answer_table::hints(machine, &students_set),
            Asked::Pairs => {
                let easy =
                    "Start with the pairs whose rows differ in an output: one input does it.";
                [rounds.to_owned(), easy.to_owned(), example(hardest)]
            }
            Asked::Set => match self.missed(&students_set) {
                Some(missed) => {
                    let alike = classes_by_answers(machine, &students_set);
                    let alike = groups::write(&alike, machine.states());
                    [
                        rounds.to_owned(),
                        format!("So far the groups are {alike}."),
                        example(Some(missed)),
                    ]
                }
                None => [
                    "Your set is valid. Drop each word that begins another, or that parts no pair \
                     which the rest leave together."
                        .to_owned(),
                    "One longer word can often do the work of two.".to_owned(),
                    format!(
                        "A good set starts with {}.",
                        spell(machine, &self.best()[0])
                    ),
                ],
            },
        }
    }

    fn solve(&self, turn: Turn) -> Worked {
        let machine = &self.machine;
        match self.parts[turn.part] {
            Asked::Pairs => Worked::new(
                self.pair_grid()
                    .filled(|row, _| spell(machine, &self.pairs[row].1)),
                "Each word is as long as the number of the round that first parts its pair.",
            ),
            Asked::Set => {
                let best = self.best();
                let set = spell_set(machine, best);
                Worked::new(
                    best.iter().map(|word| spell(machine, word)).join("\n"),
                    format!("No two states give the same answers to {set}."),
                )
            }
            Asked::Answers => Worked::new(
                self.table(&self.own_set(turn), |state, word| {
                    answer(machine, state, word)
                }),
                "No two columns are the same, which proves that W separates every pair.",
            ),
        }
    }
}
