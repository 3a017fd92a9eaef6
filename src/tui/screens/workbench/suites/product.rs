//! The W method's suite P · Z, a word at a time.

use anyhow::ensure;
use itertools::{Itertools, iproduct};
use ratatui::layout::Rect;

use super::{explain, hidden_states};
use crate::engine::budget::Budget;
use crate::engine::cover::{StateCover, transition_cover, words_up_to};
use crate::engine::fault::{Cost, NodeId, TestTree};
use crate::engine::identify::Separators;
use crate::engine::model::{Automaton, InputId, Mealy, Word};
use crate::engine::suite::Specification;
use crate::format::wording::counted;
use crate::format::words::write_word;
use crate::tui::canvas::Canvas;
use crate::tui::keys::{Action, Offer};
use crate::tui::theme::Role;
use crate::tui::view::{Context, View};
use crate::tui::widgets::grid::{Cells, Grid, Place};

const MOST_WORDS: f64 = 500_000.0;

/// What becomes of a word of the product.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Test,
    Repeat,
    /// It begins a longer word, which ends in this node or below.
    Prefix(NodeId),
}

pub struct Sets {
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

impl Sets {
    pub fn of(
        automaton: &Automaton,
        extra_states: usize,
        budget: &mut Budget,
    ) -> anyhow::Result<Self> {
        let specification = Specification::of_automaton(automaton)?;
        let machine = specification.minimal().clone();
        ensure!(
            machine.is_complete(),
            "the W method needs every transition, and this machine is partial"
        );
        let w = Separators::of(&machine, budget)?.characterization_set(budget)?;
        let inputs = machine.inputs().len() as f64;
        let size = (machine.states().len() * w.len()) as f64 * inputs.powi(extra_states as i32 + 1);
        ensure!(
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
}

pub struct Product {
    sets: Sets,
    /// The place of the last word made, among all by row and then by column.
    step: usize,
    grid: Grid,
}

impl Product {
    pub fn new(sets: Sets) -> Self {
        Self {
            sets,
            step: 0,
            grid: Grid::default(),
        }
    }

    fn place_of(&self, (row, column): Place) -> Option<usize> {
        Some(row.checked_sub(1)? * self.sets.z.len() + column.checked_sub(1)?)
    }

    fn why(&self) -> String {
        let (sets, machine) = (&self.sets, &self.sets.machine);
        let (start, word) = (&sets.p[self.step / sets.z.len()], sets.word(self.step));
        let state = machine.after(machine.initial(), start).unwrap_or_default();
        let outputs = machine.run(machine.initial(), &word).outputs;
        let fate = match sets.fates[self.step].0 {
            Fate::Test => "It is a test.".into(),
            Fate::Repeat => "It is dropped: we have it already.".into(),
            Fate::Prefix(node) => {
                let below = std::iter::successors(Some(node), |&node| {
                    Some(sets.tree.children(node).next()?.1)
                });
                let test = sets.tree.word_to(below.last().unwrap_or(node));
                format!(
                    "It is dropped: it only begins the test {}.",
                    sets.spelled(&test)
                )
            }
        };
        format!(
            "{} leads to {}, and {} checks that. The whole word must get the answer {}.\n{fate}",
            sets.spelled(start),
            &machine.states()[state],
            sets.spelled(&word[start.len()..]),
            write_word(&outputs, machine.outputs())
        )
    }
}

impl Cells for Product {
    fn shape(&self) -> Place {
        (self.sets.p.len() + 1, self.sets.z.len() + 1)
    }

    fn text(&self, cell: Place) -> String {
        let sets = &self.sets;
        match (cell, self.place_of(cell)) {
            (_, Some(place)) => {
                let word = sets.spelled(&sets.word(place));
                let text = if sets.fates[place].0 == Fate::Test {
                    word
                } else {
                    format!("({word})")
                };
                // A cell that is still to come keeps its room, so that the columns stay put.
                if place > self.step {
                    " ".repeat(crate::draw::width(&text))
                } else {
                    text
                }
            }
            ((0, 0), _) => "P \\ Z".into(),
            ((0, column), _) => sets.spelled(&sets.z[column - 1]),
            ((row, _), _) => sets.spelled(&sets.p[row - 1]),
        }
    }

    fn role(&self, cell: Place) -> Role {
        match self.place_of(cell) {
            Some(place) if place == self.step => Role::Marked,
            Some(place) if self.sets.fates[place].0 != Fate::Test => Role::Dim,
            _ => Role::Text,
        }
    }
}

impl View for Product {
    fn title(&self) -> String {
        format!("P · Z › {}", hidden_states(self.sets.extra_states))
    }

    fn status(&self) -> String {
        let cost = self.sets.fates[self.step].1;
        format!(
            "{} · cost {}",
            counted(cost.tests as usize, "test"),
            cost.total()
        )
    }

    fn offers(&self) -> Vec<Offer> {
        vec![
            Offer::horizontal("step"),
            Offer::vertical("row"),
            Offer::all([Action::Home, Action::End], "first, last"),
        ]
    }

    fn update(&mut self, action: Action, _: &mut Context) {
        let (row, last) = (self.sets.z.len(), self.sets.fates.len() - 1);
        let page = row * self.grid.page().unsigned_abs();
        let step = match action {
            Action::Right | Action::Confirm => self.step + 1,
            Action::Left | Action::Backspace => self.step.saturating_sub(1),
            Action::Down => self.step + row,
            Action::Up => self.step.saturating_sub(row),
            Action::PageDown => self.step + page,
            Action::PageUp => self.step.saturating_sub(page),
            Action::Home => 0,
            Action::End => last,
            Action::Click(at) => self
                .grid
                .place_at(at)
                .and_then(|cell| self.place_of(cell))
                .unwrap_or(self.step),
            action => return self.grid.update(&action),
        };
        self.step = step.min(last);
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let (sets, width) = (&self.sets, self.sets.z.len());
        let above = explain(area, 3, "Why", &self.why(), canvas);
        let of = if sets.was_minimal {
            ""
        } else {
            ", for the minimal machine"
        };
        let title = format!(
            "Transition cover P ({}) times checks Z ({width}){of}",
            sets.p.len()
        );
        let inside = canvas.pane(above, &title);
        self.grid.draw(
            inside,
            self,
            Some((self.step / width + 1, self.step % width + 1)),
            canvas,
        );
    }
}
