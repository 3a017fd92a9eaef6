//! Whether two states answer every word alike, by following the pairs that they lead to.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Panel, Side, Step, Walkthrough, position};
use crate::analysis::Witness;
use crate::draw::{Cells, Role, table_of};
use crate::engine::model::{InputId, Mealy, StateId, Word, traced_word};
use crate::format::wording::counted;
use crate::format::words::write_word;

/// More rows than anybody would read.
const MOST_PAIRS: usize = 2_000;

type Pair = [StateId; 2];

/// The pairs of states that one word leads to, breadth first, a row at a time.
pub struct PairSearch {
    machines: [Arc<Mealy>; 2],
    /// Each with the row and the input that first led to it.
    pairs: Vec<(Pair, Option<(usize, InputId)>)>,
    /// How many rows get their cells.
    filled: usize,
    /// The word that ends in different outputs, if one was met.
    word: Option<Word>,
}

/// What an input does to a pair.
enum Effect {
    Differs,
    BothUndefined,
    Leads(Pair),
}

impl PairSearch {
    /// For two states of one machine.
    pub fn of_states(machine: Arc<Mealy>, start: Pair) -> Self {
        Self::new([machine.clone(), machine], start)
    }

    /// For two machines that have the same inputs in the same order.
    pub fn of_machines(machines: [Arc<Mealy>; 2]) -> Self {
        let start = [machines[0].initial(), machines[1].initial()];
        Self::new(machines, start)
    }

    fn new(machines: [Arc<Mealy>; 2], start: Pair) -> Self {
        let mut search = Self {
            machines,
            pairs: vec![(start, None)],
            filled: 0,
            word: None,
        };
        let mut seen = FxHashSet::from_iter([search.tidy(start)]);
        while search.word.is_none() && search.filled < search.pairs.len().min(MOST_PAIRS) {
            let row = search.filled;
            for input in search.machines[0].inputs().ids() {
                match search.effect(search.pairs[row].0, input) {
                    Effect::Differs if search.word.is_none() => {
                        search.word =
                            Some(traced_word(Some((row, input)), |row| search.pairs[row].1))
                    }
                    Effect::Leads(next)
                        if !search.is_trivial(next) && seen.insert(search.tidy(next)) =>
                    {
                        search.pairs.push((next, Some((row, input))))
                    }
                    _ => {}
                }
            }
            search.filled += 1;
        }
        search
    }

    fn is_one_machine(&self) -> bool {
        Arc::ptr_eq(&self.machines[0], &self.machines[1])
    }

    /// A state cannot differ from itself.
    fn is_trivial(&self, [one, other]: Pair) -> bool {
        self.is_one_machine() && one == other
    }

    /// In one machine the order of a pair means nothing.
    fn tidy(&self, [one, other]: Pair) -> Pair {
        if self.is_one_machine() {
            [one.min(other), one.max(other)]
        } else {
            [one, other]
        }
    }

    fn output(&self, side: usize, pair: Pair, input: InputId) -> Option<&str> {
        let machine = &self.machines[side];
        Some(&machine.outputs()[machine.step(pair[side], input)?.output])
    }

    fn effect(&self, pair: Pair, input: InputId) -> Effect {
        match [0, 1].map(|side| self.machines[side].step(pair[side], input)) {
            _ if self.output(0, pair, input) != self.output(1, pair, input) => Effect::Differs,
            [Some(one), Some(other)] => Effect::Leads([one.target, other.target]),
            _ => Effect::BothUndefined,
        }
    }

    fn name(&self, [one, other]: Pair) -> String {
        format!(
            "{} {}",
            &self.machines[0].states()[one],
            &self.machines[1].states()[other]
        )
    }

    fn cell(&self, pair: Pair, input: InputId) -> String {
        let output = |side| self.output(side, pair, input).unwrap_or("-");
        match self.effect(pair, input) {
            Effect::Differs => format!("{} ≠ {}", output(0), output(1)),
            Effect::BothUndefined => "-".to_owned(),
            Effect::Leads(next) => self.name(next),
        }
    }

    fn result(&self) -> String {
        let (inputs, what) = (
            self.machines[0].inputs(),
            if self.is_one_machine() {
                "states"
            } else {
                "machines"
            },
        );
        match &self.word {
            Some(word) => format!(
                "Here the outputs differ. The inputs that led to this pair, and then this one, tell the {what} apart: {}.",
                write_word(word, inputs)
            ),
            None if self.filled < self.pairs.len() => format!(
                "No outputs have differed so far. Only the first {MOST_PAIRS} pairs are followed here."
            ),
            None => format!(
                "No new pair is left, and no outputs differed. Every word keeps the two {what} within {}, so they answer it alike: they are equivalent.",
                if self.filled == 1 {
                    "this pair".to_owned()
                } else {
                    format!("these {}", counted(self.filled, "pair"))
                }
            ),
        }
    }
}

impl Walkthrough for PairSearch {
    fn title(&self) -> String {
        format!("Pairs from ({})", self.name(self.pairs[0].0))
    }

    fn step_count(&self) -> usize {
        self.filled
    }

    fn steps_in_a_row(&self) -> Option<usize> {
        Some(1)
    }

    fn step(&self, index: usize, _: Option<usize>) -> Step<'_> {
        let inputs = self.machines[0].inputs();
        let rows = self
            .pairs
            .partition_point(|(_, entry)| entry.is_none_or(|(row, _)| row <= index));
        let table = table_of((rows, inputs.len()), move |row, input| {
            match (row, input.map(InputId::new)) {
                (None, input) => input.map_or("pair", |input| &inputs[input]).to_owned(),
                (Some(row), None) => self.name(self.pairs[row].0),
                (Some(row), Some(input)) if row <= index => self.cell(self.pairs[row].0, input),
                (Some(_), Some(_)) => String::new(),
            }
        });
        let new = move || {
            self.pairs[..rows]
                .iter()
                .filter_map(move |&(_, entry)| entry.filter(|&(row, _)| row == index))
        };
        let table = table.with_roles(move |(row, column)| {
            match column
                .checked_sub(1)
                .map(InputId::new)
                .filter(|_| row == index + 1)
            {
                Some(input)
                    if matches!(self.effect(self.pairs[index].0, input), Effect::Differs) =>
                {
                    Role::Bad
                }
                Some(input) => Role::marked_if(new().any(|(_, by)| by == input)),
                None => Role::Text,
            }
        });
        let mut panels = vec![Panel::table("Pairs", table, Some((index + 1, 0)))];
        let is_last = index + 1 == self.filled;
        panels.extend(
            self.witness()
                .filter(|_| is_last)
                .map(|run| Panel::table("The word", run.sheet(), None).on(Side::Below)),
        );
        let pair = self.name(self.pairs[index].0);
        Step {
            name: position("pair", index, self.filled),
            panels,
            rule: "Apply each input to both states of a pair. If the outputs agree, write the pair of targets; a new pair gets a row.".to_owned(),
            why: match new().count() {
                _ if is_last => self.result(),
                0 => format!("({pair}) agrees on every output, and leads to no new pair."),
                count => format!("({pair}) agrees on every output, and leads to {}.", counted(count, "new pair")),
            },
            ..Step::default()
        }
    }

    fn drives_at_the_end(&self) -> bool {
        self.word.is_some()
    }

    fn witness(&self) -> Option<Witness> {
        let [first, second] = &self.machines;
        let witness = Witness::of(first.inputs().spell(self.word.as_ref()?));
        Some(match self.is_one_machine() {
            true => witness.from_states(first, &self.pairs[0].0),
            false => witness.on("first", first).on("second", second),
        })
    }
}
