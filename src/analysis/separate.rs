//! A shortest word to which two nondeterministic machines have no common answer.

use std::io::Write;
use std::sync::Arc;

use serde_json::json;

use super::compare::pair;
use super::report::Lines;
use super::trace::first_answers;
use super::tree::ShownTree;
use super::{Model, Report, Result, Status, TreeStyle};
use crate::analysis::prose::nondet::write_answers;
use crate::engine::budget::{Budget, Outcome};
use crate::engine::model::{Automaton, Word};
use crate::engine::nondet::{Separation, Side};
use crate::format::words::write_word;

/// Whether a word separates two machines.
pub struct SeparateReport {
    /// The word, over the inputs of both.
    pub outcome: Outcome<Word>,
    pub(super) tree: Option<ShownTree>,
    separation: Arc<Separation<Automaton>>,
    names: [String; 2],
}

/// Looks for a shortest separating word, and with `tree` shows the search.
pub fn separate(
    models: [&Model; 2],
    tree: Option<TreeStyle>,
    budget: &mut Budget,
) -> Result<SeparateReport> {
    let separation = Arc::new(Separation::of(pair(models, budget)?));
    let (tree, in_tree) = tree
        .map(|style| ShownTree::grow(separation.clone(), style, budget))
        .unzip();
    let outcome = match in_tree.flatten() {
        Some(word) => Outcome::Found(word),
        None => budget.search(|budget| separation.shortest(budget)),
    };
    Ok(SeparateReport {
        outcome,
        tree,
        separation,
        names: models.map(|model| model.name().to_owned()),
    })
}

impl SeparateReport {
    /// The word, or why there is none.
    pub(super) fn result(&self) -> String {
        match &self.outcome {
            Outcome::Found(word) => write_word(word, self.separation.machine(Side::Left).inputs()),
            Outcome::Absent(()) => "no separating word: the machines have a common answer to every word that both define".into(),
            Outcome::GaveUp(why) => format!("undecided: the search {why}"),
        }
    }
}

impl Report for SeparateReport {
    const KEYS: &'static [&'static str] = &["word"];

    fn status(&self) -> Status {
        Status::from(&self.outcome)
    }

    fn notes(&self) -> Vec<String> {
        const MOST_ANSWERS: usize = 8;
        let mut notes = Vec::from_iter(self.tree.as_ref().and_then(ShownTree::note));
        if let Outcome::Found(word) = &self.outcome {
            notes.extend(Side::BOTH.into_iter().zip(&self.names).map(|(side, name)| {
                match &word[..] {
                    [] => format!("{name} shows its own output before any input"),
                    _ => format!(
                        "{name} answers {}",
                        write_answers(self.separation.machine(side), word, MOST_ANSWERS)
                    ),
                }
            }));
        }
        notes
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        self.tree.iter().try_for_each(|tree| tree.write(out))?;
        Ok(out.line(self.result())?)
    }

    fn json(&self) -> Result<impl serde::Serialize> {
        let (machines, word) = (
            Side::BOTH.map(|side| self.separation.machine(side)),
            self.outcome.clone().found(),
        );
        Ok(json!({
            "status": self.outcome.status(),
            "word": word.as_ref().map(|word| machines[0].inputs().spell(word)),
            "answers": word.map(|word| machines.map(|machine| first_answers(machine, &word))),
            "tree": self.tree.as_ref().map(ShownTree::json),
        }))
    }
}
