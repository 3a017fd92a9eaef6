//! A search's tree, as a part of a report.

use std::io::Write;
use std::sync::Arc;

use serde_json::{Value, json};

use super::Result;
use super::report::Lines;
use crate::analysis::prose::sequences::{Detailed, Legend, SuccessorOutline, write_outline};
use crate::draw::Charset;
use crate::engine::budget::Budget;
use crate::engine::identify::Tree;
use crate::engine::model::Word;

/// How a report's tree is drawn.
#[derive(Clone, Copy, Debug)]
pub struct TreeStyle {
    /// The characters of its branches.
    pub charset: Charset,
    /// Past this many states, a row only counts the rest.
    pub most_states: usize,
}

impl TreeStyle {
    /// For printing, where a row may be long.
    pub fn printed(charset: Charset) -> Self {
        Self {
            charset,
            most_states: 1000,
        }
    }
}

/// A successor tree or a decision tree.
pub(crate) struct ShownTree {
    pub outline: Box<dyn Detailed + Send>,
    /// When a branch ends, where that needs saying.
    pub rule: Option<String>,
    /// Whether it stops short of both its goal and its end.
    pub is_cut: bool,
    pub charset: Charset,
}

impl ShownTree {
    /// Grows a rule's tree as far as one can read it. Also gives the word at its goal.
    pub fn grow(
        legend: Arc<dyn Legend + Send + Sync>,
        style: TreeStyle,
        budget: &mut Budget,
    ) -> (Self, Option<Word>) {
        let tree = budget.search(|budget| Tree::to_show(&*legend, budget));
        let word = tree.goal_word();
        let shown = Self {
            rule: Some(legend.rule()),
            is_cut: word.is_none() && !tree.is_closed(),
            outline: Box::new(SuccessorOutline::new(legend, tree, style.most_states)),
            charset: style.charset,
        };
        (shown, word)
    }

    pub fn note(&self) -> Option<String> {
        self.is_cut.then(|| {
            format!(
                "only the first {} nodes are shown",
                self.outline.node_count()
            )
        })
    }

    pub fn write(&self, out: &mut impl Write) -> Result<()> {
        if let Some(rule) = &self.rule {
            out.line(format_args!("{}\n", textwrap::fill(rule, 80)))?;
        }
        write_outline(&*self.outline, self.charset, out)?;
        Ok(out.line("")?)
    }

    pub fn json(&self) -> Value {
        let node = |node| {
            let parent = self.outline.parent(node);
            json!({
                "parent": parent,
                "edge": parent.map(|_| self.outline.edge(node)),
                "text": self.outline.text(node),
                "ending": self.outline.ending(node).map(|ending| ending.reason),
            })
        };
        (0..self.outline.node_count()).map(node).collect()
    }
}
