//! One word that distinguishes, homes or synchronizes.

use std::io::Write;
use std::sync::Arc;

use serde_json::json;

use super::{not_found, reason, subject};
use crate::analysis::prose::sequences::reasons;
use crate::analysis::report::Lines;
use crate::analysis::tree::ShownTree;
use crate::analysis::{Model, Report, Result, Status, TreeStyle};
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::identify::{Obstacle, Sequence, Successors, quick, shortest};
use crate::engine::model::{Mealy, Word};
use crate::format::words::write_word;

/// The options of [`sequence`].
#[derive(Clone, Copy, Debug, Default)]
pub struct SequenceOptions {
    /// Any such word will do. Homing and synchronizing then take polynomial time.
    pub quick: bool,
    /// Show the successor tree too.
    pub tree: Option<TreeStyle>,
}

/// A preset sequence, or why there is none.
pub struct SequenceReport {
    /// The word, over the inputs of `machine`.
    pub outcome: Outcome<Word, Obstacle>,
    /// The table that was searched.
    pub machine: Mealy,
    pub(crate) tree: Option<ShownTree>,
    wanted: Sequence,
    is_quick: bool,
}

/// Looks for a shortest sequence of this kind.
pub fn sequence(
    model: &Model,
    wanted: Sequence,
    options: SequenceOptions,
    budget: &mut Budget,
) -> Result<SequenceReport> {
    let subject = subject(model, budget)?;
    let (at_sight, machine) = (subject.needs_no_input(wanted), subject.machine);
    let grow = |style| {
        ShownTree::grow(
            Arc::new(Successors::new(machine.clone(), wanted)),
            style,
            budget,
        )
    };
    let (tree, in_tree) = options.tree.filter(|_| !at_sight).map(grow).unzip();
    let outcome = match in_tree.flatten() {
        _ if at_sight => Outcome::Found(Word::new()),
        Some(word) => Outcome::Found(word),
        None if options.quick => budget.search(|budget| quick(&machine, wanted, budget)),
        None => budget.search(|budget| shortest(&machine, wanted, budget)),
    };
    Ok(SequenceReport {
        outcome,
        machine,
        tree,
        wanted,
        is_quick: options.quick,
    })
}

impl SequenceReport {
    /// The word, or why there is none.
    pub(crate) fn result(&self) -> String {
        match &self.outcome {
            Outcome::Found(word) => write_word(word, self.machine.inputs()),
            other => not_found(
                other,
                &reasons::name(self.wanted, &self.machine),
                &self.machine,
            )
            .unwrap_or_default(),
        }
    }
}

impl Report for SequenceReport {
    const KEYS: &'static [&'static str] = &["word"];

    fn status(&self) -> Status {
        Status::from(&self.outcome)
    }

    fn notes(&self) -> Vec<String> {
        let advice = match self.outcome {
            Outcome::Found(_) if self.is_quick => Some("a shorter word may exist"),
            Outcome::GaveUp(_) if !self.is_quick && self.wanted != Sequence::Distinguishing => {
                Some("`--quick` finds a word that need not be shortest")
            }
            Outcome::GaveUp(GaveUp::Work) => Some("a larger `--budget` searches further"),
            _ => None,
        };
        self.tree
            .iter()
            .filter_map(ShownTree::note)
            .chain(advice.map(String::from))
            .collect()
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        self.tree.iter().try_for_each(|tree| tree.write(out))?;
        Ok(out.line(self.result())?)
    }

    fn json(&self) -> Result<impl serde::Serialize> {
        let word = self.outcome.clone().found();
        Ok(json!({
            "status": self.outcome.status(),
            "word": word.as_ref().map(|word| self.machine.inputs().spell(word)),
            "shortest": word.as_ref().map(|_| !self.is_quick),
            "reason": reason(&self.outcome, &self.machine),
            "tree": self.tree.as_ref().map(ShownTree::json),
        }))
    }
}
