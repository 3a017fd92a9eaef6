//! Working space: the sheets that stand in for paper beside an exercise.
//!
//! A sheet is a text in one of the shapes of answers, so it has an editor and is saved with the
//! draft. It is never marked. The tutor does its bookkeeping, but not the step that the exercise
//! is about, and where an answer is wrong it looks in the sheets for the first wrong step.

mod drive;
mod matrices;
mod method;
mod runs;
mod worklist;

use std::sync::Arc;

pub use method::Method;
pub(super) use worklist::{Configurations, Worklist, configurations};

use super::shapes::Shape;
use super::shapes::rounds::RoundTable;
use super::shapes::table::{Bookkeeping, Remark};
use super::shapes::tree::SuccessorGrowth;
use super::{Answer, Code, Exhibit, Fail, Instance, Mistake, Posed, Setting, Standing, tasks};
use crate::analysis::walkthrough::minimization::Subject;
use crate::draw::{Role, Sheet};
use crate::engine::budget::Budget;
use drive::Drive;
use runs::{Measure, Runs};

/// What a task offers beside its question. Every task also gets a sheet for notes.
#[derive(Clone, Copy)]
pub enum Aid {
    /// A sheet to run words on the task's first machines, which get these labels.
    Drive(&'static [&'static str]),
    /// The same on one machine, where a word starts in every state unless it names some.
    DriveFromAll,
    /// A sheet for the rounds of minimization.
    Rounds,
    /// A sheet for pairs of states: of the task's two machines, or else of its one.
    Pairs,
    /// A sheet for the successor tree of [`Task::legend`](super::Task::legend).
    Tree,
    /// A sheet for the reachable configurations of an extended machine.
    Configurations,
    /// A sheet for the walks from the start, a power of the matrix at a time.
    Powers,
    /// A sheet on which states are eliminated from the matrix.
    Elimination,
    /// Where the answer is a list of tests, each is run as it is typed and its transitions ticked.
    Ticks,
    /// The same, where the tests of this setting are given, and count too.
    TicksAfter(Setting<Vec<String>>),
    /// The same, where each word counts, even one that begins another.
    TicksOfWords,
    /// A small answer earns a medal.
    Par,
    /// The solution is stepped through by this method.
    Solution(Method),
}

impl Aid {
    /// Driving a task's one machine.
    pub const DRIVE: Self = Self::Drive(&[""]);
}

/// What the tutor makes of a text while it is being typed.
#[derive(Clone, Debug, Default)]
pub struct Live {
    /// Beside each line that is not blank; `None` where lines never get remarks.
    pub lines: Option<Vec<(String, Role)>>,
    /// Under the lines: more about the one that has the cursor.
    pub detail: Option<Sheet>,
    pub cells: Vec<Remark>,
    /// Each takes the place of the question's exhibit of that title, or else joins them.
    pub exhibits: Vec<Exhibit>,
    /// For the header, such as a running cost.
    pub status: String,
    pub standing: Option<Standing>,
}

enum Content {
    Notes,
    Drive(Box<Drive>),
    Table(Arc<dyn Bookkeeping>),
    Tree(Arc<SuccessorGrowth>),
}

pub struct Worksheet {
    /// Its title, and its key in the draft.
    pub name: &'static str,
    pub shape: Shape,
    content: Content,
}

impl Worksheet {
    fn lines(name: &'static str, legend: &str, content: Content) -> Self {
        Self {
            name,
            shape: Shape::Notes(legend.to_owned()),
            content,
        }
    }

    /// Without `is_helped`, the table adds no rows by itself.
    fn table(name: &'static str, table: Arc<dyn Bookkeeping>, is_helped: bool) -> Self {
        Self {
            name,
            shape: Shape::Kept {
                table: table.clone(),
                is_helped,
            },
            content: Content::Table(table),
        }
    }

    fn of(
        aid: Aid,
        instance: &Instance,
        posed: &Posed,
        part: usize,
        is_helped: bool,
    ) -> Option<Self> {
        let table = |name, table: Arc<dyn Bookkeeping>| Self::table(name, table, is_helped);
        let drive =
            |drive: Drive| Self::lines("Drive", &drive.legend(), Content::Drive(Box::new(drive)));
        Some(match aid {
            Aid::Drive(labels) if is_helped => drive(Drive::new(
                labels
                    .iter()
                    .copied()
                    .zip(instance.machines.iter().cloned()),
                false,
            )),
            Aid::DriveFromAll if is_helped => {
                drive(Drive::new([("", instance.machine(0).ok()?.clone())], true))
            }
            Aid::Rounds => table(
                "Rounds",
                Arc::new(RoundTable::for_working(
                    Subject::of(instance.automaton(0).ok()?.clone()).ok()?,
                )?),
            ),
            Aid::Pairs => table("Pairs", Arc::new(worklist::pairs(instance)?)),
            Aid::Configurations => table(
                "Configurations",
                Arc::new(worklist::configurations(instance)?),
            ),
            Aid::Powers => table(
                "Powers",
                Arc::new(matrices::Powers(instance.automaton(0).ok()?.clone())),
            ),
            Aid::Elimination => table(
                "Elimination",
                Arc::new(matrices::Elimination(instance.automaton(0).ok()?.clone())),
            ),
            Aid::Tree if !matches!(posed.parts()[part].shape, Shape::Tree(_)) => {
                let growth = Arc::new(SuccessorGrowth::new(posed.legend(part)?).ok()?);
                Self {
                    name: "Tree",
                    shape: Shape::Tree(growth.clone()),
                    content: Content::Tree(growth),
                }
            }
            _ => return None,
        })
    }

    /// What it holds before the student writes in it.
    pub fn opening(&self) -> String {
        match &self.content {
            Content::Table(table) => table.opening(),
            _ => String::new(),
        }
    }

    fn first_slip(&self, text: &str) -> Option<Mistake> {
        match &self.content {
            Content::Table(table) => table.first_slip(text),
            Content::Tree(growth) => {
                match growth.check(text, &mut Budget::default(), |mistake, _| mistake) {
                    // A tree for one's own use need not be whole.
                    Err(Fail::Wrong(slip))
                        if matches!(
                            slip.code,
                            Code::WrongVector | Code::EndedTooSoon | Code::WrongReason
                        ) =>
                    {
                        Some(*slip)
                    }
                    _ => None,
                }
            }
            Content::Notes | Content::Drive(_) => None,
        }
    }
}

/// The working space of one part.
pub struct Working {
    /// At least one.
    pub sheets: Vec<Worksheet>,
    /// Otherwise it is as mute as paper.
    is_helped: bool,
    /// The machine that tests are run on, those that are given, and how they count.
    ticks: Option<(Runs, Vec<String>, Measure)>,
}

impl Working {
    pub fn new(posed: &Posed, part: usize, is_helped: bool) -> Self {
        let instance = posed.instance_of(part);
        let aids = tasks::named(&instance.task).map_or(&[][..], |kind| kind.aids);
        let sheets = aids
            .iter()
            .filter_map(|&aid| Worksheet::of(aid, instance, posed, part, is_helped));
        let notes = Worksheet::lines(
            "Notes",
            "Anything, a line at a time. It is saved, and never marked.",
            Content::Notes,
        );
        let given = aids.iter().find_map(|aid| match aid {
            _ if !matches!(posed.parts()[part].shape, Shape::Words { .. }) => None,
            Aid::Ticks => Some((Vec::new(), Measure::Tests)),
            Aid::TicksAfter(setting) => Some((instance.optional(*setting).ok()??, Measure::Tests)),
            Aid::TicksOfWords => Some((Vec::new(), Measure::Words)),
            _ => None,
        });
        Self {
            sheets: sheets.chain([notes]).collect(),
            ticks: instance
                .machines
                .first()
                .zip(given)
                .map(|(machine, (given, measure))| (Runs::of(machine.clone()), given, measure)),
            is_helped,
        }
    }

    /// What to show with a sheet that holds `text`. The cursor is on this one of its lines.
    pub fn on_sheet(&self, sheet: usize, text: &str, line: usize) -> Live {
        match &self.sheets[sheet].content {
            _ if !self.is_helped => Live::default(),
            Content::Drive(drive) => drive.live(text, line),
            Content::Table(table) => on_table(&**table, text),
            Content::Notes | Content::Tree(_) => Live::default(),
        }
    }

    /// What to show with the answer.
    pub fn on_answer(&self, posed: &Posed, part: usize, answer: &Answer) -> Live {
        let text = posed.starting_text(part, answer);
        let mut live = match (&posed.parts()[part].shape, &self.ticks) {
            _ if !self.is_helped => return Live::default(),
            (Shape::Rounds(table), _) => on_table(&**table, &text),
            (_, Some((runs, given, measure))) => runs.ticks(&text, given, *measure),
            _ => Live::default(),
        };
        live.exhibits.extend(posed.tallies(part, answer));
        live.standing = posed.standing(part, answer);
        live
    }

    /// The first sheet with a wrong step, and that step. `text` gives what a sheet holds.
    pub fn first_slip<'a>(&self, text: impl Fn(&Worksheet) -> &'a str) -> Option<(usize, Mistake)> {
        let mut sheets = self.sheets.iter().enumerate().filter(|_| self.is_helped);
        sheets.find_map(|(index, sheet)| Some((index, sheet.first_slip(text(sheet))?)))
    }
}

fn on_table(table: &dyn Bookkeeping, text: &str) -> Live {
    Live {
        cells: table.remarks(text),
        exhibits: table.exhibits(text),
        ..Live::default()
    }
}

#[cfg(test)]
mod tests;
