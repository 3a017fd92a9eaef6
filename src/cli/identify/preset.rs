//! `find distinguishing|homing|synchronizing`, and the printing of trees.

use serde_json::{Value, json};

use super::{Search, explain, reason};
use crate::cli::limits::Limits;
use crate::cli::output::{Status, note};
use crate::cli::terminal::charset;
use crate::cli::{Output, Result};
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::identify::{Sequence, Subject, Successors, Tree, quick, shortest};
use crate::engine::model::Word;
use crate::format::sequences::{Legend, Outline, SuccessorOutline, reasons, write_outline};
use crate::format::words::write_word;

#[derive(clap::Args)]
pub struct Preset {
    /// Any such word, not always a shortest; homing and synchronizing then take polynomial time
    #[arg(long, conflicts_with = "tree")]
    quick: bool,
    #[command(flatten)]
    trees: Trees,
    #[command(flatten)]
    search: Search,
}

#[derive(clap::Args)]
pub struct Trees {
    /// Print the tree too
    #[arg(long)]
    pub tree: bool,
    /// Draw the tree with ASCII characters only
    #[arg(long)]
    ascii: bool,
}

pub const MOST_STATES_IN_ROW: usize = 1_000;

impl Trees {
    /// Prints a rule's tree as [`Trees::print`] does, and gives the word at its goal.
    pub fn grow_and_print(
        &self,
        rule: &impl Legend,
        limits: &Limits,
        output: &mut Output,
    ) -> Result<(Value, Option<Word>)> {
        let tree = limits.search(Budget::DEFAULT_WORK, |budget| Tree::to_show(rule, budget));
        let word = tree.goal_word();
        if word.is_none() && !tree.is_closed() {
            let count = tree.node_count();
            note(format_args!("only the first {count} nodes are shown"));
        }
        if !output.wants_json() {
            output.line(format_args!("{}\n", textwrap::fill(&rule.rule(), 80)))?;
        }
        let outline = SuccessorOutline::new(rule, tree, MOST_STATES_IN_ROW);
        Ok((self.print(&outline, output)?, word))
    }

    /// Prints the tree for people, or returns its nodes for JSON.
    pub fn print(&self, outline: &impl Outline, output: &mut Output) -> Result<Value> {
        if !output.wants_json() {
            write_outline(outline, charset(self.ascii), output)?;
            output.line("")?;
            return Ok(Value::Null);
        }
        let node = |node| {
            let parent = outline.parent(node);
            json!({
                "parent": parent,
                "edge": parent.map(|_| outline.edge(node)),
                "text": outline.text(node),
                "ending": outline.ending(node).map(|ending| ending.reason),
            })
        };
        Ok((0..outline.node_count()).map(node).collect())
    }
}

impl Preset {
    pub fn run(&self, sequence: Sequence, output: &mut Output) -> Result {
        let subject = self.search.subject()?;
        let machine = &subject.machine;
        let (tree, in_tree) =
            successor_tree(&self.trees, &self.search, &subject, sequence, output)?;
        let outcome = match in_tree {
            _ if subject.needs_no_input(sequence) => Outcome::Found(Word::new()),
            Some(word) => Outcome::Found(word),
            None if self.quick => self.search.run(|budget| quick(machine, sequence, budget)),
            None => (self.search).run(|budget| shortest(machine, sequence, budget)),
        };
        let word = outcome.clone().found();
        if output.wants_json() {
            output.json(&json!({
                "status": outcome.status(),
                "word": word.as_ref().map(|word| machine.inputs().spell(word)),
                "shortest": word.as_ref().map(|_| !self.quick),
                "reason": reason(&outcome, machine),
                "tree": tree,
            }))?;
        } else if let Some(word) = &word {
            output.line(write_word(word, machine.inputs()))?;
        } else {
            explain(&outcome, &reasons::name(sequence, machine), machine, output)?;
        }
        match outcome {
            Outcome::Found(_) if self.quick => note("a shorter word may exist"),
            Outcome::GaveUp(_) if !self.quick && sequence != Sequence::Distinguishing => {
                note("`--quick` finds a word that need not be shortest");
            }
            Outcome::GaveUp(GaveUp::Work) => note("a larger `--budget` searches further"),
            _ => {}
        }
        Ok(Status::from(&outcome))
    }
}

/// With `--tree`, what [`Trees::grow_and_print`] gives.
pub fn successor_tree(
    trees: &Trees,
    search: &Search,
    subject: &Subject,
    sequence: Sequence,
    output: &mut Output,
) -> Result<(Value, Option<Word>)> {
    if !trees.tree || subject.needs_no_input(sequence) {
        return Ok((Value::Null, None));
    }
    let rule = Successors::new(&subject.machine, sequence);
    trees.grow_and_print(&rule, &search.limits, output)
}
