//! A word for each state: its UIO, or its way through a decision tree.

use std::io::Write;

use serde_json::{Value, json};

use super::{SequenceOptions, not_found, reason, sequence, subject};
use crate::analysis::error::require;
use crate::analysis::prose::sequences::DecisionOutline;
use crate::analysis::report::{Lines, merge};
use crate::analysis::tree::ShownTree;
use crate::analysis::{Model, Report, Result, Status, TreeStyle};
use crate::engine::budget::{Budget, Outcome};
use crate::engine::identify::{Obstacle, Sequence, shortest_uios};
use crate::engine::model::{Mealy, StateId, Word};
use crate::format::known_state;
use crate::format::words::write_word;

/// A word for each of some states.
pub struct ByStateReport {
    /// Each state's word, or why it has none. Empty if there is no decision tree.
    pub by_state: Vec<(StateId, Outcome<Word, Obstacle>)>,
    /// The table that was searched.
    pub machine: Mealy,
    pub(crate) tree: Option<ShownTree>,
    /// For an adaptive sequence: the inputs of its worst case, or why there is none.
    pub(crate) adaptive: Option<Outcome<usize, Obstacle>>,
}

/// A shortest word for each state, or for the named one, that no other state answers as it does.
pub fn uios(
    model: &Model,
    state: Option<&str>,
    tree: Option<TreeStyle>,
    budget: &mut Budget,
) -> Result<ByStateReport> {
    if let Some(name) = state {
        let state = known_state(model.automaton(budget)?.states(), name, 0..0)?;
        let found = sequence(
            model,
            Sequence::Uio(state),
            SequenceOptions { quick: false, tree },
            budget,
        )?;
        return Ok(ByStateReport {
            by_state: vec![(state, found.outcome)],
            machine: found.machine,
            tree: found.tree,
            adaptive: None,
        });
    }
    require!(
        tree.is_none(),
        "each state has a tree of its own; pick one with `--state`"
    );
    let subject = subject(model, budget)?;
    let found = budget.search(|budget| shortest_uios(&subject.machine, budget));
    let by_state = subject
        .machine
        .states()
        .ids()
        .zip(found)
        .map(|(state, outcome)| {
            let at_sight = subject.needs_no_input(Sequence::Uio(state));
            (
                state,
                if at_sight {
                    Outcome::Found(Word::new())
                } else {
                    outcome
                },
            )
        });
    Ok(ByStateReport {
        by_state: by_state.collect(),
        machine: subject.machine,
        tree: None,
        adaptive: None,
    })
}

/// A decision tree that tells the starting state, as the inputs that each state meets in it.
pub fn adaptive(
    model: &Model,
    style: Option<TreeStyle>,
    budget: &mut Budget,
) -> Result<ByStateReport> {
    let subject = subject(model, budget)?;
    let (mut by_state, mut tree) = (Vec::new(), None);
    let outcome = budget
        .search(|budget| subject.adaptive(budget))
        .map(|decisions| {
            by_state.extend(
                decisions
                    .by_state()
                    .map(|(state, word)| (state, Outcome::Found(word))),
            );
            let height = decisions.height();
            tree = style.map(|style| ShownTree {
                outline: Box::new(DecisionOutline::new(
                    subject.machine.clone(),
                    decisions,
                    style.most_states,
                )),
                rule: None,
                is_cut: false,
                charset: style.charset,
            });
            height
        });
    Ok(ByStateReport {
        by_state,
        machine: subject.machine,
        tree,
        adaptive: Some(outcome),
    })
}

impl ByStateReport {
    /// Why there is no decision tree, if one was wanted.
    pub(crate) fn refusal(&self) -> Option<String> {
        not_found(
            self.adaptive.as_ref()?,
            "decision tree that tells the starting state",
            &self.machine,
        )
    }

    fn each(&self, value: impl Fn(&Outcome<Word, Obstacle>) -> Value) -> Value {
        self.by_state
            .iter()
            .map(|(state, outcome)| (&self.machine.states()[*state], value(outcome)))
            .collect()
    }
}

impl Report for ByStateReport {
    const KEYS: &'static [&'static str] = &["by_state"];

    fn status(&self) -> Status {
        let each = self
            .by_state
            .iter()
            .map(|(_, outcome)| Status::from(outcome));
        each.chain(self.adaptive.as_ref().map(Status::from))
            .fold(Status::Yes, Status::max)
    }

    fn notes(&self) -> Vec<String> {
        self.tree.iter().filter_map(ShownTree::note).collect()
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        self.tree.iter().try_for_each(|tree| tree.write(out))?;
        self.refusal().iter().try_for_each(|why| out.line(why))?;
        Ok(out.table(self.by_state.iter().map(|(state, outcome)| {
            let why = reason(outcome, &self.machine).unwrap_or_default();
            let text = match outcome {
                Outcome::Found(word) => write_word(word, self.machine.inputs()),
                Outcome::Absent(_) => format!("none: {why}"),
                Outcome::GaveUp(_) => why,
            };
            [self.machine.states()[*state].to_owned(), text]
        }))?)
    }

    fn json(&self) -> Result<impl serde::Serialize> {
        let words = self.each(|outcome| match outcome {
            Outcome::Found(word) => json!(self.machine.inputs().spell(word)),
            _ => Value::Null,
        });
        let mut object = json!({ "status": self.status().keyword() });
        object["by_state"] = if self.refusal().is_none() {
            words
        } else {
            Value::Null
        };
        merge(
            &mut object,
            match &self.adaptive {
                Some(outcome) => json!({ "reason": reason(outcome, &self.machine) }),
                None => json!({
                    "statuses": self.each(|outcome| outcome.status().into()),
                    "reasons": self.each(|outcome| reason(outcome, &self.machine).into()),
                }),
            },
        );
        object["tree"] = self.tree.as_ref().map(ShownTree::json).into();
        Ok(object)
    }
}
