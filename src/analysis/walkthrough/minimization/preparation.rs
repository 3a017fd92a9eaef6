//! The machine as it is given, completed and merged, and the reasons for those steps.

use std::sync::Arc;

use super::round::Subject;
use crate::analysis::Result;
use crate::analysis::model::no_table;
use crate::engine::minimize::Minimization;
use crate::engine::model::{Automaton, Completion, InputId, Partition, StateId};
use crate::format::wording::{counted, listed};

pub struct Preparation {
    pub original: Arc<Automaton>,
    pub completion: Option<Completion>,
    /// The original with the transitions and the state that completing adds. Every picture and
    /// table has its states, so that nothing moves from step to step.
    pub whole: Arc<Automaton>,
    /// In `whole`, in order.
    pub added: Vec<(StateId, InputId)>,
    /// What is left of `whole` for the rounds.
    pub subject: Subject,
    /// By state of `whole`, its id in `subject`, unless it was dropped.
    pub kept: Vec<Option<StateId>>,
    pub classes: Partition,
    pub minimal: Arc<Automaton>,
    /// Whether the reachable states lack a transition, so that completion is a choice.
    pub has_gaps: bool,
}

/// The words of the steps before and after the rounds. Each takes a pass over the machine, which
/// is too slow to repeat for every key.
pub struct Reasons {
    /// The step's name, and its reason.
    pub dropping: (&'static str, String),
    pub completing: String,
    pub merging: String,
}

impl Preparation {
    pub fn new(original: Arc<Automaton>, completion: Option<Completion>) -> Result<Self> {
        let (mut whole, mut added, reachable) =
            (original.clone(), Vec::new(), original.reachable());
        if let Some(how) = completion {
            let done = original.completed(how, None)?;
            // Gaps in states that are dropped anyway are no reason for a new state.
            if done
                .added
                .iter()
                .any(|(state, _)| reachable.contains(state.index()))
            {
                (whole, added) = (Arc::new(done.automaton), done.added);
                added.sort_unstable();
            }
        }
        let reached = whole.reachable_part();
        let found = match completion {
            None => Minimization::smallest(&reached),
            Some(_) => Minimization::of(&reached),
        };
        let found = found.map_err(|why| no_table(&original, why))?;
        let minimal = Arc::new(found.minimal());
        let subject = Subject::of(found.reachable.into_owned())?;
        let kept = whole
            .states()
            .iter()
            .map(|name| subject.table.states().find(name))
            .collect();
        let has_gaps =
            !added.is_empty() || !subject.table.is_complete() || !original.dead_states().is_empty();
        Ok(Self {
            has_gaps,
            original,
            completion,
            whole,
            added,
            subject,
            kept,
            classes: found.classes,
            minimal,
        })
    }

    /// The state that stays for the one of this id in `subject`.
    pub fn kept_for(&self, state: StateId) -> StateId {
        self.classes.first_with(state)
    }

    pub fn reasons(&self) -> Reasons {
        Reasons {
            dropping: self.dropping(),
            completing: self.completing(),
            merging: self.merging(),
        }
    }

    fn dropping(&self) -> (&'static str, String) {
        let (states, reachable) = (self.original.states(), self.original.reachable());
        let dropped = || reachable.zeroes().map(StateId::new);
        let dead = match self.completion {
            None => self.original.dead_states(),
            Some(_) => Vec::new(),
        };
        let initial = &states[self.original.initial()];
        let why = match dropped().next() {
            None if !dead.is_empty() => format!("Some word leads from {initial} to every state."),
            None => format!("Some word leads from {initial} to every state, so none is dropped."),
            Some(_) => format!(
                "No word leads from {initial} to {}; what is never reached is dropped.",
                listed(dropped().map(|state| &states[state]))
            ),
        };
        if dead.is_empty() {
            return ("Drop the unreachable states", why);
        }
        let why = format!(
            "{why} No word is accepted from {}; a missing transition rejects as well, so what is dead is dropped.",
            listed(dead.iter().map(|&state| &states[state]))
        );
        ("Drop the unreachable and the dead states", why)
    }

    fn completing(&self) -> String {
        let old = self.original.states().len();
        let is_kept = |(state, _): &&(StateId, InputId)| {
            state.index() < old && self.kept[state.index()].is_some()
        };
        let gaps =
            self.subject.automaton.missing().count() + self.added.iter().filter(is_kept).count();
        let lack = format!("The table has {}.", counted(gaps, "empty cell"));
        match (self.completion, self.whole.states().iter().nth(old)) {
            _ if gaps == 0 => {
                "Every state has a transition on every input, so there is nothing to fill in."
                    .to_owned()
            }
            (None, _) => format!(
                "{lack} Filling one changes behaviour, so it stays empty unless you ask: states \
                 then merge only if they define the same words."
            ),
            (Some(_), None) => format!("{lack} Each becomes a loop that stays in its state."),
            (Some(_), Some(sink)) => {
                format!("{lack} Each now leads to the new state {sink}, which nothing leaves.")
            }
        }
    }

    fn merging(&self) -> String {
        let states = self.subject.table.states();
        let mut gone = states
            .ids()
            .filter(|&state| self.kept_for(state) != state)
            .peekable();
        if gone.peek().is_none() {
            return "Every state is alone in its group: no two are equivalent, and nothing merges."
                .to_owned();
        }
        let becomes = |state| {
            format!(
                "{} becomes {}",
                &states[state],
                &states[self.kept_for(state)]
            )
        };
        format!(
            "One state of each group stays, and takes over the arrows into the others: {}.",
            listed(gone.map(becomes))
        )
    }
}
