//! The course: exercises, their variants, and the checking of answers.
//!
//! An [`Exercise`](course::Exercise) is data. Dealing it gives an [`Instance`], which holds its
//! machines. Posing that gives a [`Posed`] question, which checks an [`Answer`] by definition and
//! returns a [`Verdict`]. The screens and the commands all go this one way.

mod answer;
pub mod blind;
pub mod course;
mod deal;
mod disclosure;
mod exhibit;
mod form;
mod instance;
pub mod lab;
mod posed;
mod rubric;
pub mod shapes;
mod task;
pub mod tasks;
mod verdict;
pub mod walkthrough;
mod witness;

pub use crate::format::wording;
pub use answer::{Answer, AnswerFile};
pub use deal::Deal;
pub use disclosure::Disclosure;
pub use exhibit::{Body, Exhibit, Row, Sheet};
pub use instance::{Instance, Unfit};
pub use posed::Posed;
pub use rubric::{Points, Rubric, SizeLimits, rounded};
pub use task::{Part, Question, Task, TaskKind, Turn, Worked};
pub use verdict::{Checked, Fail, Mistake, Pass, Size, Verdict};
pub use witness::{Replay, Witness};
