//! Minimization step by step, as the screen and `minimize --steps` show it.

mod page;
mod round;

use std::sync::Arc;

pub use page::Page;
pub use round::{Basis, Round, Subject, group_of};

use super::wording::{counted, listed};
use crate::engine::minimize::{Minimization, merged};
use crate::engine::model::{Automaton, Completion, InputId, NoTable, Partition, StateId};
use page::Stage;

/// Pages are made as they are asked for, since a machine may need as many rounds as it has states.
pub struct Walkthrough {
    original: Arc<Automaton>,
    completion: Option<Completion>,
    added: Vec<(StateId, InputId)>,
    sink: Option<StateId>,
    /// Reachable, and completed if that was asked for.
    subject: Subject,
    classes: Partition,
    minimal: Arc<Automaton>,
}

impl Walkthrough {
    pub fn new(original: Arc<Automaton>, completion: Option<Completion>) -> Result<Self, NoTable> {
        let (mut prepared, mut added, mut sink) = (original.reachable_part(), Vec::new(), None);
        if let Some(how) = completion {
            let done = prepared.completed(how, None)?;
            (prepared, added, sink) = (done.automaton, done.added, done.sink);
        }
        let minimization = Minimization::smallest(&prepared)?;
        Ok(Self {
            original,
            completion,
            added,
            sink,
            minimal: Arc::new(minimization.minimal()),
            subject: Subject::of(minimization.reachable)?,
            classes: minimization.classes,
        })
    }

    pub fn completion(&self) -> Option<Completion> {
        self.completion
    }

    /// The walk through the same machine, with its gaps treated another way.
    pub fn completed_by(&self, completion: Option<Completion>) -> Result<Self, NoTable> {
        Self::new(self.original.clone(), completion)
    }

    /// The machine that the minimal one is equivalent to: the completed one, if there is one.
    pub fn before(&self) -> &Arc<Automaton> {
        if self.added.is_empty() {
            &self.original
        } else {
            &self.subject.automaton
        }
    }

    pub fn minimal(&self) -> &Arc<Automaton> {
        &self.minimal
    }

    /// Whether the reachable states lack a transition, so that completion is a choice.
    pub fn has_gaps(&self) -> bool {
        !self.added.is_empty()
            || !self.subject.table.is_complete()
            || !self.original.dead_states().is_empty()
    }

    pub fn pages(&self) -> impl Iterator<Item = Page> {
        std::iter::successors(Some(self.dropping()), |page| self.after(page))
    }

    pub fn after(&self, page: &Page) -> Option<Page> {
        Some(match &page.stage {
            Stage::Drop => self.completing(),
            Stage::Complete => Page::of_round(self.subject.first_round()),
            Stage::Round(round) => round.next().map_or_else(|| self.merging(), Page::of_round),
            Stage::Merge => return None,
        })
    }

    pub fn dropping(&self) -> Page {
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
        let mut page = Page::new(Stage::Drop, title, why, &self.original);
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
        let mut page = Page::new(Stage::Complete, "Complete the machine", why, machine);
        for (state, input) in gaps {
            page.mark_cell(state, input.index());
        }
        self.sink.into_iter().for_each(|sink| page.mark_row(sink));
        page
    }

    pub fn merging(&self) -> Page {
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
        let mut page = Page::new(Stage::Merge, "Merge each group", why, &self.minimal);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::{mealy, thesis};

    fn printed(machine: Automaton, completion: Option<Completion>) -> String {
        let walkthrough = Walkthrough::new(Arc::new(machine), completion).unwrap();
        let print =
            |page: Page| format!("{}\n{}{}\n\n", page.title, page.printed_table(), page.why);
        walkthrough.pages().map(print).collect()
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
