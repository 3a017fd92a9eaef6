//! Why two states part: back through the rounds, an input at a time, to the word that shows it.

use super::Subject;
use crate::analysis::Witness;
use crate::analysis::walkthrough::{Panel, Side, Step, Walkthrough, position};
use crate::draw::{Cells, Role, TransitionTable, table_of};
use crate::engine::model::{InputId, StateId, Word};
use crate::format::words::write_word;

/// A pair whose shortest word has k inputs parts in round k, and its first input leads to a pair
/// that parts in round k - 1. So the word itself tells the way back.
pub struct WalkBack {
    subject: Subject,
    word: Word,
    /// The pair before each input, and after the last if both define it.
    pairs: Vec<[StateId; 2]>,
}

impl WalkBack {
    pub fn new(subject: Subject, start: [StateId; 2], word: Word) -> Self {
        let [one, other] = start.map(|state| subject.table.run(state, &word).states);
        let pairs = one
            .into_iter()
            .zip(other)
            .map(<[StateId; 2]>::from)
            .collect();
        Self {
            subject,
            word,
            pairs,
        }
    }

    fn both(&self, [one, other]: [StateId; 2]) -> String {
        let states = self.subject.table.states();
        format!("{} and {}", &states[one], &states[other])
    }

    fn spell(&self, word: &[InputId]) -> String {
        write_word(word, self.subject.table.inputs())
    }

    /// What the input at this place does to its pair.
    fn effect(&self, place: usize) -> String {
        let machine = &self.subject.table;
        if place + 1 < self.word.len() {
            return format!("leads to {}", self.both(self.pairs[place + 1]));
        }
        match self.pairs[place].map(|state| (state, machine.step(state, self.word[place]))) {
            [(_, Some(one)), (_, Some(other))] if self.subject.first_number() == 0 => {
                format!(
                    "leads to {}, whose own outputs differ",
                    self.both([one.target, other.target])
                )
            }
            [(_, Some(one)), (_, Some(other))] => format!(
                "gives {} and {}",
                &machine.outputs()[one.output],
                &machine.outputs()[other.output]
            ),
            [(state, None), _] | [_, (state, None)] => {
                format!("is undefined in {}", &machine.states()[state])
            }
        }
    }

    fn run(&self) -> Witness {
        let machine = &self.subject.table;
        Witness::of(machine.inputs().spell(&self.word)).from_states(machine, &self.pairs[0])
    }
}

impl Walkthrough for WalkBack {
    fn title(&self) -> String {
        format!("Why {} part", self.both(self.pairs[0]))
    }

    fn step_count(&self) -> usize {
        self.word.len() + 1
    }

    fn step(&self, index: usize, _: Option<usize>) -> Step<'_> {
        let (length, shown) = (self.word.len(), self.word.len().min(index + 1));
        let way = table_of((shown, 3), move |row, column| match (row, column) {
            (None, _) => {
                ["round", "parts", "by", "which"][column.map_or(0, |column| column + 1)].to_owned()
            }
            (Some(row), None) => (length - row).to_string(),
            (Some(row), Some(0)) => self.both(self.pairs[row]),
            (Some(row), Some(1)) => self.spell(&self.word[row..=row]),
            (Some(row), Some(_)) => self.effect(row),
        });
        let way = way.with_roles(move |(row, column)| {
            Role::marked_if(row > 0 && column == 2 && (row == index + 1 || index == length))
        });
        let cells = self
            .word
            .get(index)
            .map(|input| self.pairs[index].map(|state| (state.index() + 1, input.index() + 1)));
        let machine = TransitionTable::of(&self.subject.automaton).with_roles(move |place| {
            Role::marked_if(cells.is_some_and(|cells| cells.contains(&place)))
        });
        let mut panels = vec![
            Panel::table("Back through the rounds", way, Some((shown, 0))),
            Panel::table("Machine", machine, cells.map(|[_, other]| other)),
        ];
        let pair = self.both(self.pairs[index.min(length.saturating_sub(1))]);
        let why = match length - index {
            0 if length == 0 => {
                format!("The own outputs of {pair} differ, so round 0 parts them before any input.")
            }
            0 => {
                panels[1] = Panel::table("The word, from both states", self.run().sheet(), None)
                    .on(Side::Below);
                format!(
                    "Read the inputs from the top: {}. No shorter word tells {} apart, or an earlier round would have parted them.",
                    self.spell(&self.word),
                    self.both(self.pairs[0])
                )
            }
            1 => format!(
                "Round 1 parts {pair}: {} {}.",
                self.spell(&self.word[index..]),
                self.effect(index)
            ),
            round => format!(
                "Round {round} parts {pair}: {} {}, which round {} had parted.",
                self.spell(&self.word[index..=index]),
                self.effect(index),
                round - 1
            ),
        };
        Step {
            name: position("step", index, self.step_count()),
            panels,
            why,
            ..Step::default()
        }
    }

    fn witness(&self) -> Option<Witness> {
        Some(self.run()).filter(|_| !self.word.is_empty())
    }

    fn drives_at_the_end(&self) -> bool {
        !self.word.is_empty()
    }
}
