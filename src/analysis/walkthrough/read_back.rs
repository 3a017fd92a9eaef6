//! W read back from the round tables, one input at a time, ending in the table of answers.

use itertools::Itertools;

use super::{Panel, Side, Step, Walkthrough, position};
use crate::analysis::error::require;
use crate::analysis::{Model, Result, find};
use crate::draw::{Cells, Role, numeral, table_of};
use crate::engine::budget::Budget;
use crate::engine::identify::{RoundTables, Separators, Sequence};
use crate::engine::minimize::Split;
use crate::engine::model::{InputId, Mealy, StateId, Word};
use crate::format::wording::{counted, listed};
use crate::format::words::write_word;

#[derive(Clone, Copy)]
enum Page {
    Round(usize),
    /// A word of W, and how many of its inputs are read already.
    Read {
        word: usize,
        inputs: usize,
    },
    Answers,
}

/// A characterization set, read back from the rounds of minimization.
pub struct ReadBack {
    machine: Mealy,
    tables: RoundTables,
    /// For each word, the split that each of its inputs is read from.
    splits: Vec<Vec<Split>>,
    words: Vec<Word>,
    reduced: Vec<Word>,
    pages: Vec<Page>,
    /// The states of the page in hand, group by group.
    rows: Vec<StateId>,
}

impl ReadBack {
    /// For a complete, deterministic machine.
    pub fn of(model: &Model, budget: &mut Budget) -> Result<Self> {
        let subject = find::subject(model, budget)?;
        require!(
            !subject.needs_no_input(Sequence::Distinguishing),
            "there is no word to read back, because the empty word tells every state"
        );
        let machine = subject.machine;
        require!(
            machine.is_complete(),
            "the rounds need a complete machine; add `--complete loop` or `--complete sink`"
        );
        let tables = RoundTables::of(&machine, budget)?;
        let splits = tables.readings(&machine, budget)?;
        let reads = splits
            .iter()
            .enumerate()
            .flat_map(|(word, all)| (0..all.len()).map(move |inputs| Page::Read { word, inputs }));
        Ok(Self {
            pages: (1..tables.partitions().len())
                .map(Page::Round)
                .chain(reads)
                .chain([Page::Answers])
                .collect(),
            words: splits
                .iter()
                .map(|word| word.iter().map(|split| split.input).collect())
                .collect(),
            reduced: Separators::of(&machine, budget)?.characterization_set(budget)?,
            rows: Vec::new(),
            machine,
            tables,
            splits,
        })
    }

    /// The round whose table a page shows.
    fn round_of(&self, page: Page) -> Option<usize> {
        match page {
            Page::Round(round) => Some(round),
            Page::Read { word, inputs } => Some(self.splits[word].len() - inputs),
            Page::Answers => None,
        }
    }

    fn spell(&self, word: &[InputId]) -> String {
        write_word(word, self.machine.inputs())
    }

    fn name(&self, state: StateId) -> &str {
        &self.machine.states()[state]
    }

    /// What a round compares: outputs in the first, and after it the groups of the round before.
    fn cell(&self, round: usize, state: StateId, input: InputId) -> String {
        let before = &self.tables.partitions()[round - 1];
        self.machine
            .step(state, input)
            .map_or(String::new(), |step| match round {
                1 => self.machine.outputs()[step.output].to_owned(),
                _ => format!(
                    "{} ({})",
                    self.name(step.target),
                    numeral(before.class_of(step.target).index())
                ),
            })
    }

    fn round_panel(&self, round: usize, split: Option<Split>) -> Panel<'_> {
        let groups = &self.tables.partitions()[round];
        let table = table_of(
            (self.rows.len(), self.machine.inputs().len()),
            move |row, input| match (row.map(|row| self.rows[row]), input.map(InputId::new)) {
                (None, input) => input.map(|input| self.spell(&[input])).unwrap_or_default(),
                (Some(state), None) if groups.first_with(state) != state => {
                    format!("{:5}{}", "", self.name(state))
                }
                (Some(state), None) => format!(
                    "{:5}{}",
                    numeral(groups.class_of(state).index()),
                    self.name(state)
                ),
                (Some(state), Some(input)) => self.cell(round, state, input),
            },
        );
        let place = |split: Split, state| {
            Some((
                self.rows.iter().position(|&row| row == state)? + 1,
                split.input.index() + 1,
            ))
        };
        let read = split.map_or([None; 2], |split| {
            [split.one, split.other].map(|state| place(split, state))
        });
        let title = match round {
            1 => "Round 1: outputs".to_owned(),
            _ => format!(
                "Round {round}: targets, with their groups of round {}",
                round - 1
            ),
        };
        Panel::table(
            title,
            table.with_roles(move |place| Role::marked_if(read.contains(&Some(place)))),
            read[1],
        )
    }

    /// The first `count` words, of which the last has only so many inputs yet.
    fn words_panel(&self, count: usize, inputs: usize) -> Panel<'_> {
        let words = table_of((count, 0), move |word, _| match word {
            Some(last) if last + 1 == count => self.spell(&self.words[last][..inputs]),
            Some(word) => self.spell(&self.words[word]),
            None => counted(count, "word"),
        });
        Panel::table(
            "W so far",
            words.with_roles(move |(row, _)| Role::marked_if(row > 0 && row == count)),
            Some((count, 0)),
        )
        .on(Side::Right)
    }

    fn answers(&self) -> (Vec<Panel<'_>>, String) {
        let table = table_of((self.rows.len(), self.words.len()), |row, word| {
            match (
                row.map(|row| self.rows[row]),
                word.map(|word| &self.words[word]),
            ) {
                (None, word) => word.map(|word| self.spell(word)).unwrap_or_default(),
                (Some(state), None) => self.name(state).to_owned(),
                (Some(state), Some(word)) => write_word(
                    &self.machine.run(state, word).outputs,
                    self.machine.outputs(),
                ),
            }
        });
        let last = &self.tables.partitions()[self.tables.partitions().len() - 1];
        let alike = match self
            .rows
            .iter()
            .find(|&&state| last.first_with(state) != state)
        {
            None => "No two rows are the same, so W separates every pair.".to_owned(),
            Some(&state) => format!(
                "Only equivalent states, such as {} and {}, have the same row.",
                self.name(last.first_with(state)),
                self.name(state)
            ),
        };
        let why = format!(
            "{alike} A reduced W: {}.",
            listed(self.reduced.iter().map(|word| self.spell(word)))
        );
        (
            vec![Panel::table(
                "Every state's answer to every word of W",
                table,
                None,
            )],
            why,
        )
    }

    fn why_read(&self, word: usize, inputs: usize) -> String {
        let (Split { one, other, input }, round) =
            (self.splits[word][inputs], self.splits[word].len() - inputs);
        let pair = format!("{} and {}", self.name(one), self.name(other));
        let start = match inputs {
            0 => {
                format!("No word so far separates {pair}. Round {round} is the first to part them")
            }
            _ => format!("Go on with {pair}, which round {round} parts"),
        };
        let [one, other] = [one, other].map(|state| self.cell(round, state, input));
        let (input, word) = (self.spell(&[input]), self.spell(&self.words[word]));
        match round {
            1 => format!("{start}: on {input} they give {one} and {other}. The word is {word}."),
            _ => format!("{start}: {input} takes them to {one} and {other}. Write down {input}."),
        }
    }
}

impl Walkthrough for ReadBack {
    fn title(&self) -> String {
        "Characterization set".to_owned()
    }

    fn step_count(&self) -> usize {
        self.pages.len()
    }

    fn prepare(&mut self, index: usize) {
        let groups = &self.tables.partitions()[self.round_of(self.pages[index]).unwrap_or(0)];
        self.rows = self
            .machine
            .states()
            .ids()
            .sorted_by_key(|&state| groups.class_of(state))
            .collect();
    }

    fn step(&self, index: usize, _: Option<usize>) -> Step<'_> {
        let (panels, why) = match self.pages[index] {
            Page::Round(round) => {
                let by = match round {
                    1 => "by their outputs".to_owned(),
                    _ => format!("by the groups of their targets after round {}", round - 1),
                };
                let groups = counted(self.tables.partitions()[round].class_count(), "group");
                let why = format!("Round {round} parts the states {by}. That makes {groups}.");
                (
                    vec![self.round_panel(round, None), self.words_panel(0, 0)],
                    why,
                )
            }
            Page::Read { word, inputs } => {
                let table = self.round_panel(
                    self.splits[word].len() - inputs,
                    Some(self.splits[word][inputs]),
                );
                (
                    vec![table, self.words_panel(word + 1, inputs + 1)],
                    self.why_read(word, inputs),
                )
            }
            Page::Answers => self.answers(),
        };
        Step {
            name: position("step", index, self.pages.len()),
            panels,
            why,
            ..Step::default()
        }
    }
}
