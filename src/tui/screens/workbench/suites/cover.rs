//! The breadth-first search for a state cover, a transition at a time.

use std::sync::Arc;

use ratatui::layout::{Rect, Size};

use super::explain;
use crate::draw::Marks;
use crate::engine::cover::StateCover;
use crate::engine::model::{Automaton, InputId, Mealy, StateId};
use crate::format::wording::{counted, listed};
use crate::format::words::write_word;
use crate::tui::canvas::{Canvas, split_left};
use crate::tui::keys::{Action, Offer};
use crate::tui::theme::Role;
use crate::tui::view::{Context, View};
use crate::tui::widgets::graph::{GraphPane, fit};
use crate::tui::widgets::grid::{Cells, Grid, Place};

/// One transition that the search tries.
#[derive(Clone, Copy)]
struct Try {
    /// The place of its source in the order of the search.
    place: usize,
    input: InputId,
    target: StateId,
    /// How many states are known once it is tried.
    known: usize,
}

pub struct Search {
    automaton: Arc<Automaton>,
    machine: Mealy,
    cover: StateCover,
    tries: Vec<Try>,
}

impl Search {
    pub fn of(automaton: Automaton) -> anyhow::Result<Self> {
        let machine = automaton.to_mealy()?;
        let cover = StateCover::of(&machine);
        let (mut tries, mut known) = (Vec::new(), 1);
        for (place, &source) in cover.states().iter().enumerate() {
            for (input, step) in machine.moves(source) {
                known += usize::from(cover.takes(source, input, step.target));
                tries.push(Try {
                    place,
                    input,
                    target: step.target,
                    known,
                });
            }
        }
        Ok(Self {
            automaton: Arc::new(automaton),
            machine,
            cover,
            tries,
        })
    }
}

pub struct Cover {
    search: Search,
    /// How many transitions are tried. One more than all of them is the summary.
    step: usize,
    graph: GraphPane,
    table: Grid,
    shows_graph: bool,
}

impl Cover {
    pub fn new(search: Search) -> Self {
        let graph = GraphPane::of(&search.automaton);
        Self {
            search,
            step: 0,
            graph,
            table: Grid::default(),
            shows_graph: true,
        }
    }

    fn is_done(&self) -> bool {
        self.step > self.search.tries.len()
    }

    fn current(&self) -> Option<Try> {
        self.search.tries.get(self.step.checked_sub(1)?).copied()
    }

    fn known(&self) -> &[StateId] {
        let all = self.search.cover.states();
        let at_the_ends = if self.is_done() { all.len() } else { 1 };
        &all[..self.current().map_or(at_the_ends, |now| now.known)]
    }

    fn word(&self, state: StateId) -> String {
        write_word(&self.search.cover.word(state), self.search.machine.inputs())
    }

    fn why(&self) -> String {
        let Search {
            machine,
            cover,
            tries,
            ..
        } = &self.search;
        let states = machine.states();
        if let Some(Try {
            place,
            input,
            target,
            ..
        }) = self.current()
        {
            let source = cover.states()[place];
            let (name, word) = (&states[target], self.word(target));
            let finding = match cover.takes(source, input, target) {
                true => format!(
                    "which is new. It gets the word {word} and joins the queue, and the transition joins the spanning tree"
                ),
                false => format!("which has the word {word} already. Nothing changes"),
            };
            return format!(
                "{} on {} leads to {name}, {finding}.",
                &states[source],
                &machine.inputs()[input]
            );
        }
        if !self.is_done() {
            return format!(
                "The initial state {} gets the empty word, and is alone in the queue. Each state in the queue will try each input in turn.",
                &states[machine.initial()]
            );
        }
        let unreached = states.ids().filter(|&state| cover.depth(state).is_none());
        let unreached = match cover.states().len() < states.len() {
            true => format!(
                " No word reaches {}.",
                listed(unreached.map(|state| &states[state]))
            ),
            false => String::new(),
        };
        format!(
            "The queue is empty. These words are a state cover. The empty word and the words that were tried make the transition cover P: {}.{unreached}",
            counted(tries.len() + 1, "word")
        )
    }

    /// The transition being tried and its ends; in the summary, the spanning tree.
    fn marks(&self) -> Marks {
        let Search {
            automaton, cover, ..
        } = &self.search;
        let edge = |(source, input)| {
            let transition = automaton.on(source, Some(input)).first()?;
            automaton.transitions().binary_search(transition).ok()
        };
        let Some(now) = self.current() else {
            let entries = self
                .known()
                .iter()
                .take(MOST_MARKED)
                .filter_map(|&state| cover.entry(state));
            return Marks {
                nodes: vec![automaton.initial().index()],
                edges: entries.filter_map(edge).collect(),
            };
        };
        let source = cover.states()[now.place];
        Marks {
            nodes: vec![source.index()],
            edges: Vec::from_iter(edge((source, now.input))),
        }
    }

    fn focus(&self) -> Option<Place> {
        let now = self.current()?;
        let is_new = self.known().last() == Some(&now.target)
            && (self.search.cover).takes(self.known()[now.place], now.input, now.target);
        Some(if is_new {
            (now.known, 1)
        } else {
            (now.place + 1, 0)
        })
    }
}

/// No graph that is drawn whole has more states than this.
const MOST_MARKED: usize = 1000;

impl Cells for Cover {
    fn shape(&self) -> Place {
        (self.known().len() + 1, 3)
    }

    fn text(&self, (row, column): Place) -> String {
        let Some(place) = row.checked_sub(1) else {
            return ["state", "word", "queue"][column].into();
        };
        let (state, front) = (
            self.known()[place],
            self.current().map_or(0, |now| now.place),
        );
        match column {
            0 => self.search.machine.states()[state].into(),
            1 => self.word(state),
            _ if self.is_done() || place < front => "done".into(),
            _ if place == front => "first".into(),
            _ => "waits".into(),
        }
    }

    fn role(&self, place: Place) -> Role {
        match self.focus() {
            Some(focus @ (_, 1)) if focus == place => Role::Marked,
            _ => Role::Text,
        }
    }
}

impl View for Cover {
    fn title(&self) -> String {
        "Cover".into()
    }

    fn status(&self) -> String {
        let all = self.search.tries.len();
        format!(
            "{} of {} tried",
            self.step.min(all),
            counted(all, "transition")
        )
    }

    fn offers(&self) -> Vec<Offer> {
        let mut offers = vec![
            Offer::horizontal("step"),
            Offer::all([Action::Home, Action::End], "first, last"),
        ];
        offers.push(Offer::new(
            Action::Maximize,
            if self.shows_graph {
                "words only"
            } else {
                "graph too"
            },
        ));
        match self.shows_graph {
            true => offers.extend(self.graph.offers()),
            false => offers.extend(self.table.overflows().then(Offer::pan)),
        }
        offers
    }

    fn update(&mut self, action: Action, _: &mut Context) {
        let last = self.search.tries.len() + 1;
        match action {
            Action::Right | Action::Confirm => self.step = last.min(self.step + 1),
            Action::Left | Action::Backspace => self.step = self.step.saturating_sub(1),
            Action::Home => self.step = 0,
            Action::End => self.step = last,
            Action::Maximize => self.shows_graph = !self.shows_graph,
            Action::Up | Action::Down | Action::PageUp | Action::PageDown => {
                self.table.update(&action.into_pan())
            }
            action if self.shows_graph => self.graph.update(&action),
            action => self.table.update(&action),
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let mut words = explain(area, 2, "Why", &self.why(), canvas);
        if self.shows_graph {
            let graph;
            (graph, words) = split_left(words, words.width.saturating_sub(28.max(words.width / 4)));
            let inside = canvas.pane(graph, "Graph");
            let fit = fit(Size::from(inside), canvas.charset);
            self.graph.draw(inside, fit, &self.marks(), canvas);
        }
        let inside = canvas.pane(words, "State cover");
        self.table.draw(inside, self, self.focus(), canvas);
    }
}
