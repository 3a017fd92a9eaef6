//! Methods step by step, as data. The same steps serve the screen, `--steps`, exports and worked
//! solutions, so a new method needs no view of its own.

mod conversion;
mod cover;
pub(crate) mod document;
mod flattening;
mod ledger;
pub(crate) mod minimization;
mod pair_search;
mod product;
mod read_back;
mod search_tree;
mod unfolding;

use std::sync::Arc;

pub use conversion::Conversion;
pub use cover::CoverSearch;
pub use document::{DocumentFormat, DocumentReport, document, slide};
pub use flattening::Flattening;
pub use ledger::Ledger;
pub use minimization::Minimizing;
pub use pair_search::PairSearch;
pub use product::Product;
pub use read_back::ReadBack;
pub use search_tree::SearchTree;
pub use unfolding::Unfolding;

use super::{Error, Model, Result, Status, Witness};
use crate::analysis::prose::sequences::{Detailed, FirstNodes, write_outline};
use crate::draw::{Cells, Diagram, Marks, Place};
use crate::engine::budget::Budget;
use crate::engine::model::Automaton;
use crate::engine::model::chart::Chart;

/// A method on one machine, as a list of steps that are made when they are asked for.
pub trait Walkthrough: Send {
    /// The method's name.
    fn title(&self) -> String;

    /// How many steps there are, at least one. It may grow as steps are prepared, where the method
    /// cannot know its length; the last step is always the result.
    fn step_count(&self) -> usize;

    /// Does any slow work that the step of this index needs. It comes before [`step`](Self::step).
    fn prepare(&mut self, _index: usize) {}

    /// The step that was prepared last. `picked` is the row or node of its first panel that the
    /// reader asks about. This must be quick, since it is called for each key.
    fn step(&self, index: usize, picked: Option<usize>) -> Step<'_>;

    /// The step to open at.
    fn first_index(&self) -> usize {
        0
    }

    /// Where the steps fill a table row by row: how many make a row.
    fn steps_in_a_row(&self) -> Option<usize> {
        None
    }

    /// Whether [`prepare_question`](Self::prepare_question) has questions.
    fn can_ask(&self) -> bool {
        false
    }

    /// As [`prepare`](Self::prepare), but the step holds its result back and asks for it, if it
    /// has one that can be guessed. Says whether it does.
    fn prepare_question(&mut self, index: usize) -> bool {
        self.prepare(index);
        false
    }

    /// What the reader may ask about at a step.
    fn enquiry(&self, _index: usize, _picked: Option<usize>) -> Option<Enquiry> {
        None
    }

    /// The answer to what the reader has typed, as steps of its own.
    fn enquire(&self, _text: &str) -> Result<Box<dyn Walkthrough>> {
        Err(Error::Unsuitable("there is nothing to ask here".into()))
    }

    /// Whether [`before_and_after`](Self::before_and_after) or [`witness`](Self::witness) has
    /// something to drive.
    fn drives_at_the_end(&self) -> bool {
        false
    }

    /// The machine before and after, each with a label, to be driven side by side at the end.
    fn before_and_after(&self) -> Option<[(&'static str, Arc<Model>); 2]> {
        None
    }

    /// The word that the method has found, to be run at the end.
    fn witness(&self) -> Option<Witness> {
        None
    }

    /// A run that shows what this step says.
    fn run_at(&self, _index: usize) -> Option<Witness> {
        None
    }

    /// Whether [`run_at`](Self::run_at) has one.
    fn has_run_at(&self, _index: usize) -> bool {
        false
    }

    /// Whether each step only adds to the one before, so that a document needs just the last.
    fn last_step_holds_all(&self) -> bool {
        false
    }

    /// How the method ends, where it is a search.
    fn status(&self) -> Status {
        Status::Yes
    }

    /// Other ways to go about it: a key, and a few words on what [`vary`](Self::vary) does.
    fn variations(&self) -> Vec<(char, &'static str)> {
        Vec::new()
    }

    /// Takes the way of this key at a step, and returns the step that shows the change.
    fn vary(&mut self, _key: char, index: usize) -> Result<usize> {
        Ok(index)
    }
}

/// A question that the reader completes by typing.
#[derive(Clone, Debug)]
pub struct Enquiry {
    /// A few words for its key.
    pub label: &'static str,
    /// What to type.
    pub prompt: &'static str,
    /// The text to start from.
    pub suggestion: String,
}

/// One step: what to look at, and why it is so.
#[derive(Default)]
pub struct Step<'a> {
    /// A few words, such as `Round 2` or `node 3 of 6`.
    pub name: String,
    /// How things stand, where the name does not say it: `4 groups`.
    pub tally: Option<String>,
    /// The first is the main one.
    pub panels: Vec<Panel<'a>>,
    /// The rule that is being applied, if it needs saying.
    pub rule: String,
    /// What it gives here.
    pub why: String,
    /// Whether each row of the main panel has a reason of its own.
    pub explains_rows: bool,
}

/// A part of a step.
pub struct Panel<'a> {
    /// What it shows.
    pub title: String,
    /// Its content.
    pub body: Body<'a>,
    /// Where it stands, if it is not the main one.
    pub side: Side,
    /// The node of a tree that the step is about, unless it is the main panel.
    pub focus: Option<usize>,
    /// Whether a table's labels are those of the one [before](Side::Before) it, and so may be left out.
    pub repeats_labels: bool,
}

/// Where a panel stands beside the main one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// On its left.
    Left,
    /// On its right.
    Right,
    /// Under it.
    Below,
    /// Wherever it fits whole, and else out of sight until it is asked for.
    WhereItFits,
    /// First in a row of tables that ends with the main one. They all have the same rows.
    Before,
    /// In that row too, as far as there is room. The one that is listed first stands last.
    Earlier,
    /// In the room that the row leaves.
    Aside,
}

/// What a panel holds.
pub enum Body<'a> {
    /// A table, and the cell to keep in sight.
    Table(Box<dyn Cells + 'a>, Option<Place>),
    /// A graph with some states and transitions lit.
    Graph(&'a Arc<Automaton>, Marks),
    /// A graph that is more than a machine: it may have tags, or keep the places of another.
    Diagram(&'a Arc<Diagram>, Marks),
    /// A statechart's boxes, with some lit.
    Chart(&'a Arc<Chart>, Marks),
    /// A tree, as far as it has grown.
    Tree(FirstNodes<'a, dyn Detailed + Send>),
}

impl<'a> Panel<'a> {
    fn new(title: impl Into<String>, body: Body<'a>) -> Self {
        Self {
            title: title.into(),
            body,
            side: Side::WhereItFits,
            focus: None,
            repeats_labels: false,
        }
    }

    fn table(title: impl Into<String>, cells: impl Cells + 'a, focus: Option<Place>) -> Self {
        Self::new(title, Body::Table(Box::new(cells), focus))
    }

    fn on(self, side: Side) -> Self {
        Self { side, ..self }
    }
}

/// A step as text, without its pictures.
#[derive(Clone, Debug, serde::Serialize)]
pub struct PrintedStep {
    /// Its name.
    pub title: String,
    /// Its tables, with the marked cells in brackets.
    pub table: String,
    /// Its reason.
    pub why: String,
}

impl std::fmt::Display for PrintedStep {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        writeln!(f, "{}\n{}{}", self.title, self.table, self.why)
    }
}

/// Every step as text, each made as it is asked for. A cell costs a step of work.
pub fn printed<'a>(
    walkthrough: &'a mut dyn Walkthrough,
    budget: &'a mut Budget,
) -> impl Iterator<Item = Result<PrintedStep>> {
    (0..).map_while(|index| {
        (index < walkthrough.step_count()).then(|| {
            walkthrough.prepare(index);
            let step = walkthrough.step(index, None);
            let mut tables = Vec::new();
            let repeats =
                |panel: &&Panel| matches!(panel.side, Side::Before | Side::Earlier | Side::Aside);
            for Panel { title, body, .. } in step.panels.iter().filter(|panel| !repeats(panel)) {
                tables.push((
                    title,
                    match body {
                        Body::Table(cells, _) => {
                            let (rows, columns) = cells.shape();
                            budget.spend(rows * columns)?;
                            cells.printed_with_marks()
                        }
                        Body::Tree(outline) => {
                            let mut bytes = Vec::new();
                            budget.spend(outline.1)?;
                            write_outline(outline, Default::default(), &mut bytes)?;
                            String::from_utf8_lossy(&bytes).into_owned()
                        }
                        Body::Graph(..) | Body::Diagram(..) | Body::Chart(..) => continue,
                    },
                ));
            }
            let table = match &mut tables[..] {
                [(_, only)] => std::mem::take(only),
                several => several
                    .iter()
                    .map(|(title, table)| format!("{title}:\n{table}"))
                    .collect(),
            };
            Ok(PrintedStep {
                title: step.name,
                table,
                why: step.why,
            })
        })
    })
}

/// `step 2 of 5`.
fn position(noun: &str, index: usize, count: usize) -> String {
    format!("{noun} {} of {count}", index + 1)
}

fn model_of(machine: &Automaton) -> Arc<Model> {
    Arc::new(machine.clone().into())
}
