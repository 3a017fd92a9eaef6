//! What can be laid over a graph: groups, the spanning tree, and the path of a test.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use itertools::Itertools;

use super::{Input, Simulator};
use crate::draw::{Remarks, numeral, transition_label};
use crate::engine::cover::StateCover;
use crate::engine::minimize::{refine, rounds};
use crate::engine::model::{Automaton, Partition, StateId, Word};
use crate::format::wording::counted;
use crate::format::words::write_word;

/// The rounds are kept while they hold no more states than this together.
const ROUNDS_ROOM: usize = 200_000;
/// A longer word to a state is given by its length under the state's name.
const LONGEST_REMARK: usize = 24;

/// What takes a pass over the machine.
pub struct Facts {
    pub machine: Arc<Automaton>,
    /// Missing for a machine that is not deterministic.
    pub table: Option<TableFacts>,
}

pub struct TableFacts {
    /// The first rounds of minimization, and last the equivalent states.
    pub groups: Vec<Arc<Partition>>,
    cover: Arc<StateCover>,
}

impl Facts {
    pub fn of(machine: Arc<Automaton>) -> Self {
        let table = machine.to_mealy().ok().map(|mealy| {
            let start = machine.by_state_output();
            let last = refine(&mealy, &start);
            let early = rounds(&mealy, &start).take(ROUNDS_ROOM / mealy.states().len());
            let early = early
                .take_while(|round| round.class_count() < last.class_count())
                .collect_vec();
            let groups = early.into_iter().chain([last]).map(Arc::new).collect();
            TableFacts {
                groups,
                cover: Arc::new(StateCover::of(&mealy)),
            }
        });
        Self { machine, table }
    }
}

pub enum Layer {
    Bare,
    /// An index into [`TableFacts::groups`].
    Groups(usize),
    Tree,
    Path(Path),
}

/// The run of a word from the initial states.
pub struct Path {
    word: Word,
    /// Before the first input and after each, as far as the machine goes.
    pub stops: Vec<Vec<StateId>>,
    /// For each step, the indices of the transitions that it may take.
    taken: Vec<Vec<usize>>,
    /// How many steps are shown.
    pub shown: usize,
}

impl Path {
    pub fn of(machine: &Automaton, word: Word) -> Self {
        let inputs = word
            .iter()
            .map(|&input| Input::Symbol(Some(input)))
            .collect_vec();
        // No step of a plain machine can fail.
        let steps = Simulator::of_plain(machine)
            .run(&inputs)
            .unwrap_or_default();
        let stops = steps
            .iter()
            .map(|step| step.position.states().to_vec())
            .collect();
        let taken = steps
            .into_iter()
            .skip(1)
            .map(|step| step.taken)
            .collect_vec();
        Self {
            shown: taken.len(),
            word,
            stops,
            taken,
        }
    }

    fn caption(&self, machine: &Automaton) -> String {
        let word = write_word(&self.word, machine.inputs());
        let last = self
            .shown
            .checked_sub(1)
            .map_or(&[][..], |step| &self.taken[step]);
        let labels = last
            .iter()
            .map(|&index| transition_label(machine, &machine.transitions()[index]));
        let labels = labels.unique().take(8).join(" or ");
        let step = match self.shown {
            0 => "At the start.".to_owned(),
            shown => format!("Step {shown} of {}: {labels}.", self.word.len()),
        };
        let stuck = self
            .word
            .get(self.taken.len())
            .filter(|_| self.shown == self.taken.len());
        let stuck = stuck.map_or(String::new(), |&input| {
            format!(
                " There is no transition on {} from here.",
                &machine.inputs()[input]
            )
        });
        format!(
            "{step}{stuck} Under a state stand the steps after which the test is there. The test: {word}"
        )
    }
}

impl Layer {
    pub fn title(&self, facts: &Facts) -> String {
        match (self, &facts.table) {
            (Layer::Groups(index), Some(table)) if index + 1 < table.groups.len() => {
                format!("Groups after round {}", index + 1)
            }
            (Layer::Groups(_), _) => "Groups of equivalent states".to_owned(),
            (Layer::Tree, _) => "Spanning tree".to_owned(),
            (Layer::Path(_), _) => "Path of a test".to_owned(),
            (Layer::Bare, _) => "Graph".to_owned(),
        }
    }

    pub fn remarks(&self, facts: &Facts) -> Remarks {
        match (self, &facts.table) {
            (Layer::Groups(index), Some(table)) => {
                let groups = table.groups[*index].clone();
                // Numerals of one width keep the picture still from round to round.
                let most = table
                    .groups
                    .last()
                    .map_or(0, |last| last.class_count())
                    .min(40);
                let width = (0..most)
                    .map(|index| numeral(index).len())
                    .max()
                    .unwrap_or(0);
                Rc::new(move |state| {
                    Some(format!(
                        "{:^width$}",
                        numeral(groups.class_of(state).index())
                    ))
                })
            }
            (Layer::Tree, Some(table)) => {
                let (cover, inputs) = (table.cover.clone(), facts.machine.inputs().clone());
                Rc::new(move |state| {
                    let depth = cover.depth(state)?;
                    let word =
                        (depth <= LONGEST_REMARK).then(|| write_word(&cover.word(state), &inputs));
                    Some(
                        word.filter(|word| word.len() <= LONGEST_REMARK)
                            .unwrap_or_else(|| counted(depth, "step")),
                    )
                })
            }
            (Layer::Path(path), _) => {
                let mut visits = BTreeMap::<_, Vec<_>>::new();
                for (step, states) in path.stops.iter().enumerate() {
                    states
                        .iter()
                        .for_each(|&state| visits.entry(state).or_default().push(step));
                }
                Rc::new(move |state| {
                    let steps = visits.get(&state)?;
                    Some(steps.iter().take(4).join(",") + if steps.len() > 4 { ",…" } else { "" })
                })
            }
            _ => Rc::new(|_| None),
        }
    }

    /// The states to light up besides the selected one.
    pub fn nodes(&self, facts: &Facts, selected: StateId) -> Vec<StateId> {
        match (self, &facts.table) {
            (Layer::Groups(index), Some(table)) => {
                let states = facts.machine.states().ids();
                states
                    .filter(|&state| table.groups[*index].together(state, selected))
                    .collect()
            }
            (Layer::Path(path), _) if path.stops[path.shown].contains(&selected) => {
                path.stops[path.shown].clone()
            }
            _ => Vec::new(),
        }
    }

    /// The transitions to light up. With `near`, those that touch that state will do.
    pub fn edges(&self, facts: &Facts, near: Option<StateId>) -> Vec<usize> {
        let machine = &*facts.machine;
        match (self, &facts.table) {
            (Layer::Tree, Some(table)) => {
                let targets = match near {
                    Some(state) => machine
                        .leaving(state)
                        .iter()
                        .map(|t| t.target)
                        .chain([state])
                        .collect_vec(),
                    None => table.cover.states().to_vec(),
                };
                let entries = targets
                    .into_iter()
                    .filter_map(|state| table.cover.entry(state));
                entries
                    .flat_map(|(source, input)| machine.indices_on(source, Some(input)))
                    .collect()
            }
            (Layer::Path(path), _) => path.taken[..path.shown]
                .iter()
                .flatten()
                .copied()
                .unique()
                .collect(),
            _ => Vec::new(),
        }
    }

    pub fn caption(&self, facts: &Facts, selected: StateId) -> String {
        let machine = &*facts.machine;
        let name = &machine.states()[selected];
        match (self, &facts.table) {
            (Layer::Groups(index), Some(table)) => {
                let (groups, others) =
                    (&table.groups[*index], self.nodes(facts, selected).len() - 1);
                let (count, numeral_of_group) = (
                    counted(groups.class_count(), "group"),
                    numeral(groups.class_of(selected).index()),
                );
                let company = if others == 0 {
                    "alone".to_owned()
                } else {
                    format!("with {}", counted(others, "other state"))
                };
                format!("{count}. {name} is in group {numeral_of_group}, {company}.")
            }
            (Layer::Tree, Some(table)) => {
                let way = match table.cover.depth(selected) {
                    Some(_) => format!(
                        "To {name}: {}",
                        write_word(&table.cover.word(selected), machine.inputs())
                    ),
                    None => format!("No word reaches {name}."),
                };
                format!("The marked arrows reach each state by a shortest word. {way}")
            }
            (Layer::Path(path), _) => path.caption(machine),
            _ => {
                let (place, count) = (selected.index() + 1, machine.states().len());
                format!(
                    "{name} is state {place} of {count}, with {} out.",
                    counted(machine.leaving(selected).len(), "transition")
                )
            }
        }
    }
}
