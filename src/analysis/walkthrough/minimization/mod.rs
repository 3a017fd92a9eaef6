//! Minimization as it is taught: dropping, completing, the rounds, and the merge.

mod page;
mod round;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use round::{Basis, Round, Subject, group_of};

use super::{Body, Panel, Step, Walkthrough, model_of};
use crate::analysis::model::no_table;
use crate::analysis::{Model, Result};
use crate::draw::{Cells, Marks, Role};
use crate::engine::budget::Budget;
use crate::engine::minimize::{Minimization, merged};
use crate::engine::model::{Automaton, Completion, InputId, Partition, StateId};
use crate::format::wording::{counted, listed};
use page::Page;

/// Dropping and completing come before the rounds.
const FIRST_ROUND: usize = 2;
/// The rounds that are kept, to step back through, hold no more states than this together.
const MOST_STATES_KEPT: usize = 10_000_000;

/// Minimization step by step. A round is made when it is reached, since a machine may need as many
/// as it has states.
pub struct Minimizing {
    original: Arc<Automaton>,
    completion: Option<Completion>,
    added: Vec<(StateId, InputId)>,
    sink: Option<StateId>,
    /// Reachable, and completed if that was asked for.
    subject: Subject,
    classes: Partition,
    minimal: Arc<Automaton>,
    /// Whether the reachable states lack a transition, so that completion is a choice.
    has_gaps: bool,
    /// How many rounds are known to be needed so far, and the latest of them by their place.
    rounds_known: usize,
    rounds: BTreeMap<usize, Round>,
    page: Option<Page>,
}

impl Minimizing {
    /// For a machine whose gaps are still open. With `completion` a step fills them, with the
    /// machine's default output or else with `output`.
    pub fn of(
        model: &Model,
        completion: Option<Completion>,
        output: Option<&str>,
        budget: &mut Budget,
    ) -> Result<Self> {
        let mut machine = model.shared_automaton(budget)?.clone();
        // Where states show their names, so does the new one.
        let output = output.or(model
            .as_written()
            .machine()
            .lacks_outputs()
            .then_some(Completion::SINK));
        if output.is_some() && machine.default_output().is_none() {
            let mut builder = Arc::unwrap_or_clone(machine).into_builder();
            builder.default_output = output.map(String::from);
            machine = Arc::new(builder.build());
        }
        Self::new(machine, completion)
    }

    pub(crate) fn new(original: Arc<Automaton>, completion: Option<Completion>) -> Result<Self> {
        let (mut prepared, mut added, mut sink) = (original.reachable_part(), Vec::new(), None);
        if let Some(how) = completion {
            let done = prepared.completed(how, None)?;
            (prepared, added, sink) = (done.automaton, done.added, done.sink);
        }
        let found = Minimization::smallest(&prepared).map_err(|why| no_table(&original, why))?;
        let minimal = Arc::new(found.minimal());
        let subject = Subject::of(found.reachable.into_owned())?;
        Ok(Self {
            has_gaps: !added.is_empty()
                || !subject.table.is_complete()
                || !original.dead_states().is_empty(),
            original,
            completion,
            added,
            sink,
            subject,
            classes: found.classes,
            minimal,
            rounds_known: 1,
            rounds: BTreeMap::new(),
            page: None,
        })
    }

    /// The machine that the minimal one is equivalent to: the completed one, if there is one.
    pub(crate) fn before(&self) -> &Arc<Automaton> {
        if self.added.is_empty() {
            &self.original
        } else {
            &self.subject.automaton
        }
    }

    /// The round in this place, counted from 0. `None` if there are fewer.
    fn round(&mut self, place: usize) -> Option<Round> {
        let nearest = self
            .rounds
            .range(..=place)
            .next_back()
            .map(|(&at, round)| (at, round.clone()));
        let (start, mut round) = nearest.unwrap_or_else(|| (0, self.subject.first_round()));
        for at in start..=place {
            if at > start {
                round = round.next()?;
            }
            if self.rounds.len() * self.subject.table.states().len() > MOST_STATES_KEPT {
                self.rounds.pop_first();
            }
            self.rounds.insert(at, round.clone());
        }
        self.rounds_known = self
            .rounds_known
            .max(place + 1 + usize::from(round.has_next()));
        Some(round)
    }

    fn dropping(&self) -> Page {
        let (states, reachable) = (self.original.states(), self.original.reachable());
        let dropped = || reachable.zeroes().map(StateId::new);
        let dead = match self.completion {
            None => self.original.dead_states(),
            Some(_) => Vec::new(),
        };
        let initial = &states[self.original.initial()];
        let mut why = match dropped().next() {
            None if !dead.is_empty() => format!("Some word leads from {initial} to every state."),
            None => format!("Some word leads from {initial} to every state, so none is dropped."),
            Some(_) => format!(
                "No word leads from {initial} to {}; what is never reached is dropped.",
                listed(dropped().map(|state| &states[state]))
            ),
        };
        let mut title = "Drop the unreachable states";
        if !dead.is_empty() {
            title = "Drop the unreachable and the dead states";
            why += &format!(
                " No word is accepted from {}; a missing transition rejects as well, so what is \
                 dead is dropped.",
                listed(dead.iter().map(|&state| &states[state]))
            );
        }
        let mut page = Page::new(title, why, &self.original);
        dropped().chain(dead).for_each(|state| page.mark_row(state));
        page
    }

    fn completing(&self) -> Page {
        let machine = &self.subject.automaton;
        let gaps: Vec<_> = machine.missing().chain(self.added.clone()).collect();
        let lack = format!("The table has {}.", counted(gaps.len(), "empty cell"));
        let why = match (self.completion, self.sink) {
            _ if gaps.is_empty() => {
                "Every state has a transition on every input, so there is nothing to fill in."
                    .to_owned()
            }
            (None, _) => format!(
                "{lack} Filling one changes behaviour, so it stays empty unless you ask: states \
                 then merge only if they define the same words."
            ),
            (Some(_), None) => format!("{lack} Each becomes a loop that stays in its state."),
            (Some(_), Some(sink)) => format!(
                "{lack} Each now leads to the new state {}, which nothing leaves.",
                &machine.states()[sink]
            ),
        };
        let mut page = Page::new("Complete the machine", why, machine);
        for (state, input) in gaps {
            page.mark_cell(state, input.index());
        }
        self.sink.into_iter().for_each(|sink| page.mark_row(sink));
        page
    }

    fn merging(&self) -> Page {
        let (machine, classes) = (&self.subject.table, &self.classes);
        let states = machine.states();
        let gone = || states.ids().filter(|&s| classes.first_with(s) != s);
        let becomes = |s| format!("{} becomes {}", &states[s], &states[classes.first_with(s)]);
        let why = match gone().next() {
            None => "Every state is alone in its group: no two are equivalent, and nothing merges."
                .to_owned(),
            Some(_) => format!(
                "One state of each group stays, and takes over the arrows into the others: {}.",
                listed(gone().map(becomes))
            ),
        };
        let mut page = Page::new("Merge each group", why, &self.minimal);
        gone().for_each(|state| page.mark_row(merged(classes, state)));
        for &kept in classes.first_states() {
            for (input, step) in machine.moves(kept) {
                if classes.first_with(step.target) != step.target {
                    page.mark_cell(merged(classes, kept), input.index());
                }
            }
        }
        page
    }
}

impl Walkthrough for Minimizing {
    fn title(&self) -> String {
        "Minimize".to_owned()
    }

    fn step_count(&self) -> usize {
        FIRST_ROUND + self.rounds_known + 1
    }

    fn prepare(&mut self, index: usize) {
        self.page = Some(match index {
            0 => self.dropping(),
            1 => self.completing(),
            _ if index + 1 == self.step_count() => self.merging(),
            _ => self
                .round(index - FIRST_ROUND)
                .map_or_else(|| self.merging(), Page::of_round),
        });
    }

    fn step(&self, _: usize, picked: Option<usize>) -> Step<'_> {
        const MOST_STATES_DRAWN: usize = 12;
        let Some(page) = &self.page else {
            return Step::default();
        };
        let title = match &page.round {
            Some(round) => format!("{}: {}", page.title, round.caption()),
            None => page.title.clone(),
        };
        let table = page.with_roles(move |place| match place {
            (row, 0) if picked == Some(row) => Role::Selected,
            _ => page.role(place),
        });
        let (row, column) = page.first_mark();
        let mut panels = vec![Panel::table(
            title,
            table,
            Some((picked.unwrap_or(row), column)),
        )];
        if page.machine.states().len() <= MOST_STATES_DRAWN {
            let nodes = page
                .states_in_question(picked)
                .into_iter()
                .map(StateId::index)
                .collect();
            panels.push(Panel::new(
                "Graph",
                Body::Graph(
                    &page.machine,
                    Marks {
                        nodes,
                        edges: Vec::new(),
                    },
                ),
            ));
        }
        Step {
            name: page.title.clone(),
            tally: page
                .round
                .as_ref()
                .map(|round| counted(round.after.class_count(), "group")),
            panels,
            rule: page.round.as_ref().map_or("", Round::rule).to_owned(),
            why: picked
                .and_then(|row| page.why_of(row))
                .unwrap_or_else(|| page.why.clone()),
            explains_rows: page.round.is_some(),
        }
    }

    fn drives_at_the_end(&self) -> bool {
        true
    }

    fn before_and_after(&self) -> Option<[(&'static str, Arc<Model>); 2]> {
        Some([
            ("before", model_of(self.before())),
            ("after", model_of(&self.minimal)),
        ])
    }

    fn variation(&self) -> Option<(char, &'static str)> {
        let label = match self.completion {
            None => "fill with loops",
            Some(Completion::Loop) => "error state",
            Some(Completion::Sink) => "leave gaps",
        };
        self.has_gaps.then_some(('c', label))
    }

    fn vary(&mut self) -> Result<usize> {
        let next = match self.completion {
            None => Some(Completion::Loop),
            Some(Completion::Loop) => Some(Completion::Sink),
            Some(Completion::Sink) => None,
        };
        *self = Self::new(self.original.clone(), next)?;
        Ok(FIRST_ROUND - 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::{mealy, thesis};

    fn printed(machine: Automaton, completion: Option<Completion>) -> String {
        let (mut steps, mut budget) = (
            Minimizing::new(Arc::new(machine), completion).unwrap(),
            Budget::default(),
        );
        let printed = super::super::printed(&mut steps, &mut budget);
        printed.map(|step| format!("{}\n", step.unwrap())).collect()
    }

    #[test]
    fn the_thesis_example_step_by_step() {
        insta::assert_snapshot!(printed(thesis().to_automaton(), None));
    }

    #[test]
    fn dropping_and_completing_are_marked() {
        let machine = mealy("A a 0 B, A b 0 A, B a 1 A, C a 0 A").to_automaton();
        insta::assert_snapshot!(printed(machine, Some(Completion::Sink)));
    }
}
