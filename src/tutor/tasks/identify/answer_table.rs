//! Fill in what every state answers to every word of a characterization set.

use itertools::Itertools;

use super::{answer, complete_mealy, exhibits, runs, spell, spell_set, words_of};
use crate::engine::budget::Budget;
use crate::engine::identify::Separators;
use crate::engine::model::{InputId, Mealy, StateId, Word};
use crate::format::words::read_word;
use crate::tutor::shapes::Shape;
use crate::tutor::shapes::grid::{Entry, Grid};
use crate::tutor::tasks::machines::path;
use crate::tutor::{
    Checked, Code, Deal, Disclosure, Exhibit, Mistake, Pass, Question, Setting, Task, TaskKind,
    Turn, Unfit, Worked,
};

const WORDS: Setting<Vec<String>> = Setting::new(
    "words",
    "the list of words; a characterization set unless given",
);

const BY_WORD: Setting<bool> =
    Setting::new("by-word", "true gives each word a row, and not each state");

pub const KIND: TaskKind = TaskKind {
    name: "answer-table",
    disclosure: Disclosure::Shown,
    settings: &[WORDS.stated(), BY_WORD.stated()],
    aids: &[],
    deal,
    pose: |instance| {
        let machine = complete_mealy(instance)?;
        let words = words_of(instance, WORDS, &machine)?;
        let is_usable = !words.is_empty() && words.iter().all_unique();
        Unfit::unless(is_usable, "`words` needs one or more different words")?;
        Ok(Box::new(AnswerTable {
            machine,
            words,
            is_by_word: instance.optional(BY_WORD)? == Some(true),
        }))
    },
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let machine = deal.mealy()?;
    let words = Separators::of(&machine, deal.budget)?.characterization_set(deal.budget)?;
    deal.choose(WORDS, |_| {
        words.iter().map(|w| spell(&machine, w)).collect_vec()
    });
    Ok(())
}

/// Holds a cell against what `state` answers to `word`.
pub(super) fn check_answer(
    machine: &Mealy,
    (state, word): (StateId, &[InputId]),
    cell: &Entry,
    (row, column): (&str, &str),
) -> Checked {
    let given = cell.parse(|text| read_word(text, machine.outputs()))?;
    let run = machine.run(state, word);
    let (name, spelled) = (&machine.states()[state], spell(machine, word));
    let mistake = match given.iter().zip(&run.outputs).position(|(a, b)| a != b) {
        _ if given.len() != word.len() => Mistake::wrong_length(given.len(), word.len()),
        Some(at) => {
            let (now, input) = (
                &machine.states()[run.states[at]],
                &machine.inputs()[word[at]],
            );
            let number = at + 1;
            let reason = format!(
                "From {name}, output number {number} for {spelled} is wrong: the machine is then \
                 in {now} and reads {input}."
            );
            let mistake = Mistake::new(Code::WrongOutput, reason).at_cell(now, input);
            mistake.shown_by(runs(machine, &word[..=at], &[state]).up_to_the_question())
        }
        None => return Ok(Pass::plain()),
    };
    mistake.at_cell(row, column).fail()
}

pub(super) fn hints(machine: &Mealy, words: &[Word]) -> [String; 3] {
    let state = machine.initial();
    let word = words.iter().max_by_key(|word| word.len());
    let word = word.map_or(&[][..], |word| word);
    [
        "Start afresh in the state for each word, and write one output for each input.".to_owned(),
        "After each input go on from its target, not from the state where you began.".to_owned(),
        format!(
            "{} gives {}.",
            path(machine, state, word),
            answer(machine, state, word)
        ),
    ]
}

struct AnswerTable {
    machine: Mealy,
    words: Vec<Word>,
    is_by_word: bool,
}

impl AnswerTable {
    fn grid(&self) -> Grid {
        let words = self.words.iter().map(|word| spell(&self.machine, word));
        match self.is_by_word {
            true => Grid::new("word", words, self.machine.states().iter(), "the outputs"),
            false => Grid::new("state", self.machine.states().iter(), words, "the outputs"),
        }
    }

    fn asked_in(&self, row: usize, column: usize) -> (StateId, &[InputId]) {
        let (state, word) = if self.is_by_word {
            (column, row)
        } else {
            (row, column)
        };
        (StateId::new(state), &self.words[word])
    }
}

impl Task for AnswerTable {
    fn question(&self) -> Question {
        let set = spell_set(&self.machine, &self.words);
        let text = format!("W = {set}. Write what each state answers to each word.");
        Question::single("answers", text, Shape::Table(self.grid()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        exhibits(&self.machine)
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let grid = self.grid();
        for (row, cells) in grid.read(turn.text())?.iter().enumerate() {
            for (column, cell) in cells.iter().enumerate() {
                check_answer(
                    &self.machine,
                    self.asked_in(row, column),
                    cell,
                    (&grid.rows[row], &grid.columns[column]),
                )?;
            }
        }
        Ok(Pass::plain())
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        hints(&self.machine, &self.words)
    }

    fn solve(&self, _: Turn) -> Worked {
        let cell = |row, column| {
            let (state, word) = self.asked_in(row, column);
            answer(&self.machine, state, word)
        };
        let explanation = "W separates two states exactly when some answer of theirs differs.";
        Worked::new(self.grid().filled(cell), explanation)
    }
}
