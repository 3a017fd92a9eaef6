//! The breadth-first search for a state cover, a transition at a time.

use std::sync::Arc;

use super::{Body, Panel, Side, Step, Walkthrough};
use crate::analysis::{Model, Result};
use crate::draw::{Cells, Marks, Role, table_of};
use crate::engine::budget::Budget;
use crate::engine::cover::StateCover;
use crate::engine::model::{Automaton, InputId, StateId};
use crate::format::wording::{counted, listed};
use crate::format::words::write_word;

/// One transition that the search tries.
#[derive(Clone, Copy)]
struct Try {
    /// The place of its source in the order of the search.
    place: usize,
    input: InputId,
    target: StateId,
    is_new: bool,
    /// How many states are known once it is tried.
    known: usize,
}

/// The search for a state cover: the start, a step for each transition, and a summary.
pub struct CoverSearch {
    machine: Arc<Automaton>,
    cover: StateCover,
    tries: Vec<Try>,
}

impl CoverSearch {
    /// For a deterministic machine.
    pub fn of(model: &Model, budget: &mut Budget) -> Result<Self> {
        let table = model.table(budget)?;
        let (cover, mut tries, mut known) = (StateCover::of(&table), Vec::new(), 1);
        for (place, &source) in cover.states().iter().enumerate() {
            for (input, step) in table.moves(source) {
                let is_new = cover.takes(source, input, step.target);
                known += usize::from(is_new);
                tries.push(Try {
                    place,
                    input,
                    target: step.target,
                    is_new,
                    known,
                });
            }
        }
        Ok(Self {
            machine: model.shared_automaton(budget)?.clone(),
            cover,
            tries,
        })
    }

    fn word(&self, state: StateId) -> String {
        write_word(&self.cover.word(state), self.machine.inputs())
    }

    fn why_tried(&self, now: Try) -> String {
        let (states, word) = (self.machine.states(), self.word(now.target));
        let finding = match now.is_new {
            true => format!(
                "which is new. It gets the word {word} and joins the queue, and the transition joins the spanning tree"
            ),
            false => format!("which has the word {word} already. Nothing changes"),
        };
        let (source, input) = (
            &states[self.cover.states()[now.place]],
            &self.machine.inputs()[now.input],
        );
        format!(
            "{source} on {input} leads to {}, {finding}.",
            &states[now.target]
        )
    }

    fn summary(&self) -> String {
        let (states, words) = (self.machine.states(), counted(self.tries.len() + 1, "word"));
        let mut text = format!(
            "The queue is empty. These words are a state cover. The empty word and the words that were tried make the transition cover P: {words}."
        );
        if self.cover.states().len() < states.len() {
            let unreached = states
                .ids()
                .filter(|&state| self.cover.depth(state).is_none());
            text += &format!(
                " No word reaches {}.",
                listed(unreached.map(|state| &states[state]))
            );
        }
        text
    }
}

impl Walkthrough for CoverSearch {
    fn title(&self) -> String {
        "Cover".into()
    }

    fn step_count(&self) -> usize {
        self.tries.len() + 2
    }

    fn step(&self, index: usize, _: Option<usize>) -> Step<'_> {
        /// No graph that is drawn whole has more states than this.
        const MOST_MARKED: usize = 1000;
        let (order, all) = (self.cover.states(), self.tries.len());
        let now = index
            .checked_sub(1)
            .and_then(|index| self.tries.get(index))
            .copied();
        let (known, front, why) = match now {
            Some(now) => (now.known, now.place, self.why_tried(now)),
            None if index > all => (order.len(), order.len(), self.summary()),
            None => (
                1,
                0,
                format!(
                    "The initial state {} gets the empty word, and is alone in the queue. Each state in the queue will try each input in turn.",
                    &self.machine.states()[order[0]]
                ),
            ),
        };
        let table = table_of((known, 2), move |place, column| match (place, column) {
            (None, _) => column
                .map_or("state", |column| ["word", "queue"][column])
                .into(),
            (Some(place), None) => self.machine.states()[order[place]].into(),
            (Some(place), Some(0)) => self.word(order[place]),
            (Some(place), _) if place < front => "done".into(),
            (Some(place), _) => if place == front { "first" } else { "waits" }.into(),
        });
        let focus = now.map(|now| {
            if now.is_new {
                (now.known, 1)
            } else {
                (now.place + 1, 0)
            }
        });
        let table =
            table.with_roles(move |place| Role::marked_if(place.1 == 1 && focus == Some(place)));
        // The transition being tried; in the summary, the spanning tree.
        let lit = match now {
            Some(now) => vec![(order[now.place], now.input)],
            None => order[..known.min(MOST_MARKED)]
                .iter()
                .filter_map(|&state| self.cover.entry(state))
                .collect(),
        };
        let marks = Marks::lit(
            vec![order[now.map_or(0, |now| now.place)].index()],
            lit.into_iter()
                .flat_map(|(source, input)| self.machine.indices_on(source, Some(input)))
                .collect(),
        );
        Step {
            name: format!("{} of {} tried", index.min(all), counted(all, "transition")),
            panels: vec![
                Panel::table("State cover", table, focus),
                Panel::new("Graph", Body::Graph(&self.machine, marks)).on(Side::Left),
            ],
            why,
            ..Step::default()
        }
    }
}
