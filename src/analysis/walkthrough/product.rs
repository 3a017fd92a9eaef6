//! The W method's suite P · Z, a word at a time.

use itertools::{Itertools, iproduct};

use super::{Panel, Step, Walkthrough, position};
use crate::analysis::error::require;
use crate::analysis::suite::specification;
use crate::analysis::{Model, Result};
use crate::draw::{Cells, Role, table_of, width};
use crate::engine::budget::Budget;
use crate::engine::cover::{StateCover, transition_cover, words_up_to};
use crate::engine::fault::{Cost, NodeId, TestTree};
use crate::engine::identify::Separators;
use crate::engine::model::{InputId, Mealy, Word};
use crate::format::wording::{counted, hidden_states};
use crate::format::words::write_word;

const MOST_WORDS: f64 = 500_000.0;

/// What becomes of a word of the product.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Test,
    Repeat,
    /// It begins a longer word, which ends in this node or below.
    Prefix(NodeId),
}

/// Each word of the transition cover P followed by each check of Z, and which of those are tests.
pub struct Product {
    /// The minimal form.
    machine: Mealy,
    was_minimal: bool,
    extra_states: usize,
    p: Vec<Word>,
    z: Vec<Word>,
    tree: TestTree,
    /// By row and then by column: each word's fate, and the cost of the tests up to it.
    fates: Vec<(Fate, Cost)>,
}

impl Product {
    /// For a complete, deterministic machine.
    pub fn of(model: &Model, extra_states: usize, budget: &mut Budget) -> Result<Self> {
        let specification = specification(model, budget)?;
        let machine = specification.minimal().clone();
        require!(
            machine.is_complete(),
            "the W method needs every transition, and this machine is partial"
        );
        let w = Separators::of(&machine, budget)?.characterization_set(budget)?;
        let inputs = machine.inputs().len() as f64;
        let size = (machine.states().len() * w.len()) as f64 * inputs.powi(extra_states as i32 + 1);
        require!(
            size <= MOST_WORDS,
            "P · Z has about {size:.0} words, too many to step through; `fsmtutor suite --method w` prints them"
        );
        let mut p = Vec::new();
        for word in transition_cover(&machine, &StateCover::of(&machine)) {
            budget.spend(word.len() * (size as usize / machine.states().len()))?;
            p.push(word);
        }
        let middles = words_up_to(machine.inputs().len(), extra_states);
        let z = iproduct!(middles, &w)
            .map(|(middle, check)| [&middle[..], check].concat())
            .unique()
            .collect_vec();

        let (mut tree, mut ends) = (TestTree::new(), Vec::new());
        for (start, end) in iproduct!(&p, &z) {
            budget.spend(start.len() + end.len())?;
            budget.hold(tree.bytes())?;
            let middle = tree.insert(start);
            ends.push((tree.extend(middle, end), start.len() + end.len()));
        }
        let (mut met, mut cost) = (vec![false; tree.node_count()], Cost::default());
        let fates = ends.into_iter().map(|(node, length)| {
            let fate = match std::mem::replace(&mut met[node.index()], true) {
                _ if !tree.is_leaf(node) || length == 0 => Fate::Prefix(node),
                true => Fate::Repeat,
                false => Fate::Test,
            };
            if fate == Fate::Test {
                cost = Cost {
                    tests: cost.tests + 1,
                    inputs: cost.inputs + length as u64,
                };
            }
            (fate, cost)
        });
        let fates = fates.collect();
        Ok(Self {
            machine,
            was_minimal: specification.is_minimal(),
            extra_states,
            p,
            z,
            tree,
            fates,
        })
    }

    fn spelled(&self, word: &[InputId]) -> String {
        write_word(word, self.machine.inputs())
    }

    fn word(&self, place: usize) -> Word {
        [
            &self.p[place / self.z.len()][..],
            &self.z[place % self.z.len()],
        ]
        .concat()
    }

    fn why(&self, index: usize) -> String {
        let machine = &self.machine;
        let (start, word) = (&self.p[index / self.z.len()], self.word(index));
        let state = machine.after(machine.initial(), start).unwrap_or_default();
        let outputs = machine.run(machine.initial(), &word).outputs;
        let fate = match self.fates[index].0 {
            Fate::Test => "It is a test.".into(),
            Fate::Repeat => "It is dropped: we have it already.".into(),
            Fate::Prefix(node) => {
                let below = std::iter::successors(Some(node), |&node| {
                    Some(self.tree.children(node).next()?.1)
                });
                let test = self.tree.word_to(below.last().unwrap_or(node));
                format!(
                    "It is dropped: it only begins the test {}.",
                    self.spelled(&test)
                )
            }
        };
        format!(
            "{} leads to {}, and {} checks that. The whole word must get the answer {}.\n{fate}",
            self.spelled(start),
            &machine.states()[state],
            self.spelled(&word[start.len()..]),
            write_word(&outputs, machine.outputs())
        )
    }
}

impl Walkthrough for Product {
    fn title(&self) -> String {
        format!("P · Z › {}", hidden_states(self.extra_states))
    }

    fn step_count(&self) -> usize {
        self.fates.len()
    }

    fn steps_in_a_row(&self) -> Option<usize> {
        Some(self.z.len())
    }

    fn step(&self, index: usize, _: Option<usize>) -> Step<'_> {
        let columns = self.z.len();
        let is_test = |place: usize| self.fates[place].0 == Fate::Test;
        let table = table_of((self.p.len(), columns), move |row, column| {
            match (row, column) {
                (None, None) => "P \\ Z".into(),
                (None, Some(column)) => self.spelled(&self.z[column]),
                (Some(row), None) => self.spelled(&self.p[row]),
                (Some(row), Some(column)) => {
                    let place = row * columns + column;
                    let word = self.spelled(&self.word(place));
                    let text = if is_test(place) {
                        word
                    } else {
                        format!("({word})")
                    };
                    // A cell that is still to come keeps its room, so that the columns stay put.
                    if place > index {
                        " ".repeat(width(&text))
                    } else {
                        text
                    }
                }
            }
        });
        let focus = (index / columns + 1, index % columns + 1);
        let table = table.with_roles(move |place| match place {
            _ if place == focus => Role::Marked,
            (row @ 1.., column @ 1..) if !is_test((row - 1) * columns + column - 1) => Role::Dim,
            _ => Role::Text,
        });
        let of = if self.was_minimal {
            ""
        } else {
            ", for the minimal machine"
        };
        let (title, cost) = (
            format!(
                "Transition cover P ({}) times checks Z ({columns}){of}",
                self.p.len()
            ),
            self.fates[index].1,
        );
        Step {
            name: position("word", index, self.fates.len()),
            tally: Some(format!(
                "{} · cost {}",
                counted(cost.tests as usize, "test"),
                cost.total()
            )),
            panels: vec![Panel::table(title, table, Some(focus))],
            why: self.why(index),
            ..Step::default()
        }
    }
}
