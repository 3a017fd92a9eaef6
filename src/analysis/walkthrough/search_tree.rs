//! A successor tree or a decision tree, a node at a time.

use std::sync::Arc;

use super::{Body, Panel, Side, Step, Walkthrough, position};
use crate::analysis::error::require;
use crate::analysis::find::{self, SequenceOptions};
use crate::analysis::prose::sequences::reasons::{name, why_none};
use crate::analysis::prose::sequences::{FirstNodes, Legend};
use crate::analysis::tree::ShownTree;
use crate::analysis::{Error, Model, Report, Result, Status, TreeStyle, separate};
use crate::draw::{Charset, table_of};
use crate::engine::budget::{Budget, Outcome};
use crate::engine::identify::Sequence;
use crate::format::wording::counted;
use crate::format::words::write_word;

/// A row must fit a screen, more or less.
const STYLE: TreeStyle = TreeStyle {
    charset: Charset::Unicode,
    most_states: 200,
};

/// The tree of a search, with what came of it.
pub struct SearchTree {
    title: String,
    tree: ShownTree,
    result: String,
    opens_whole: bool,
    status: Status,
}

impl SearchTree {
    fn new(
        title: impl Into<String>,
        tree: Option<ShownTree>,
        mut result: String,
        status: Status,
    ) -> Result<Self> {
        let tree = tree.ok_or_else(|| Error::Unsuitable(result.clone()))?;
        if tree.is_cut {
            result += &format!(
                " Only the first {} nodes are shown.",
                tree.outline.node_count()
            );
        }
        Ok(Self {
            title: title.into(),
            tree,
            result,
            opens_whole: false,
            status,
        })
    }

    /// The successor tree of a preset sequence, or of a state's UIO.
    pub fn of_sequence(model: &Model, wanted: Sequence, budget: &mut Budget) -> Result<Self> {
        /// Every row that comes into sight costs a pass over the states.
        const MOST_STATES: usize = 100_000;
        require!(
            model.automaton(budget)?.states().len() <= MOST_STATES,
            "trees are drawn for up to 100,000 states; `fsmtutor find` searches any machine"
        );
        let found = find::sequence(
            model,
            wanted,
            SequenceOptions {
                quick: false,
                tree: Some(STYLE),
            },
            budget,
        )?;
        let name = name(wanted, &found.machine);
        require!(
            found.tree.is_some(),
            "there is no tree to grow, because the empty word is a {name}"
        );
        let result = match &found.outcome {
            Outcome::Found(_) => format!("A shortest {name}: {}.", found.result()),
            Outcome::Absent(why) => {
                format!("There is no {name}: {}.", why_none(why, &found.machine))
            }
            Outcome::GaveUp(why) => {
                let has_quick = matches!(wanted, Sequence::Homing | Sequence::Synchronizing);
                let any = has_quick.then(|| {
                    find::sequence(
                        model,
                        wanted,
                        SequenceOptions {
                            quick: true,
                            tree: None,
                        },
                        budget,
                    )
                });
                match any
                    .transpose()?
                    .filter(|any| matches!(any.outcome, Outcome::Found(_)))
                {
                    Some(any) => format!("A {name}, perhaps not the shortest: {}.", any.result()),
                    None => format!("The search {why}; there may still be a {name}."),
                }
            }
        };
        let title = match wanted {
            Sequence::Distinguishing => "Distinguishing tree",
            Sequence::Homing => "Homing tree",
            Sequence::Synchronizing => "Synchronizing tree",
            Sequence::Uio(_) => &name,
        };
        let status = Status::from(&found.outcome);
        Self::new(title, found.tree, result, status)
    }

    /// The successor tree of any rule, as far as its first goal.
    pub fn of_legend(legend: Arc<dyn Legend + Send + Sync>, budget: &mut Budget) -> Result<Self> {
        let (tree, word) = ShownTree::grow(legend.clone(), STYLE, budget);
        let (result, status) = match word {
            Some(word) => (
                format!(
                    "The way to the first goal is a shortest word: {}.",
                    write_word(&word, legend.inputs())
                ),
                Status::Yes,
            ),
            None if tree.is_cut => (
                "The tree has no goal so far; there may still be one.".to_owned(),
                Status::GaveUp,
            ),
            None => (
                "Every branch has ended and none is a goal, so there is no such word.".to_owned(),
                Status::No,
            ),
        };
        Self::new("Successor tree", Some(tree), result, status)
    }

    /// The tree of the UIO of the state of this name, or else of the initial state.
    pub fn of_uio(model: &Model, state: Option<&str>, budget: &mut Budget) -> Result<Self> {
        let machine = model.automaton(budget)?;
        let named = state.map(|name| crate::format::known_state(machine.states(), name, 0..0));
        Self::of_sequence(
            model,
            Sequence::Uio(named.transpose()?.unwrap_or(machine.initial())),
            budget,
        )
    }

    /// The decision tree of an adaptive distinguishing sequence.
    pub fn of_adaptive_sequence(model: &Model, budget: &mut Budget) -> Result<Self> {
        const RULE: &str = "Apply a node's input, and follow the branch of the output that you see. A node \
            lists the states that the machine may have started in.";
        let found = find::adaptive(model, Some(STYLE), budget)?;
        let result = match found.adaptive {
            Some(Outcome::Found(height)) => {
                format!("{RULE} The worst case is {}.", counted(height, "input"))
            }
            _ => found.refusal().unwrap_or_default(),
        };
        let status = found.status();
        let tree = found.tree.map(|tree| ShownTree {
            rule: Some(RULE.to_owned()),
            ..tree
        });
        Ok(Self {
            opens_whole: true,
            ..Self::new("Adaptive sequence", tree, result, status)?
        })
    }

    /// The search for a word that separates two nondeterministic machines.
    pub fn of_separation(models: [&Model; 2], budget: &mut Budget) -> Result<Self> {
        let found = separate(models, Some(STYLE), budget)?;
        let result = match found.outcome {
            Outcome::Found(_) => format!("A shortest separating word: {}.", found.result()),
            Outcome::Absent(()) => "No word separates the two machines.".to_owned(),
            Outcome::GaveUp(why) => format!("The search {why}; there may still be a word."),
        };
        let status = Status::from(&found.outcome);
        Self::new("Separating word", found.tree, result, status)
    }
}

impl Walkthrough for SearchTree {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn step_count(&self) -> usize {
        self.tree.outline.node_count()
    }

    fn last_step_holds_all(&self) -> bool {
        true
    }

    fn status(&self) -> Status {
        self.status
    }

    fn first_index(&self) -> usize {
        if self.opens_whole {
            self.step_count() - 1
        } else {
            0
        }
    }

    fn step(&self, index: usize, picked: Option<usize>) -> Step<'_> {
        let details = self.tree.outline.details(picked.unwrap_or(index));
        let (title, rows) = (format!("After {}", details.word), details.rows);
        // They lie on their side, which leaves the tree the whole width.
        let shape = (
            rows.first().map_or(0, |row| row.len().saturating_sub(1)),
            rows.len().saturating_sub(1),
        );
        let details = table_of(shape, move |row, column| {
            let [row, column] = [row, column].map(|at| at.map_or(0, |at| at + 1));
            rows.get(column)
                .and_then(|cells| cells.get(row))
                .cloned()
                .unwrap_or_default()
        });
        let is_whole = index + 1 == self.step_count();
        Step {
            name: position("node", index, self.step_count()),
            panels: vec![
                Panel::new(
                    "Tree",
                    Body::Tree(FirstNodes(&*self.tree.outline, index + 1)),
                ),
                Panel::table(title, details, None).on(Side::Below),
            ],
            rule: self
                .tree
                .rule
                .clone()
                .filter(|_| !is_whole)
                .unwrap_or_default(),
            why: if is_whole {
                self.result.clone()
            } else {
                String::new()
            },
            explains_rows: true,
            tally: None,
        }
    }
}
