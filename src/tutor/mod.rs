//! The course: exercises, their variants, and the checking of answers.
//!
//! An [`Exercise`](course::Exercise) is data. Dealing it gives an [`Instance`], which holds its
//! machines. Posing that gives a [`Posed`] question, which checks an [`Answer`] by definition and
//! returns a [`Verdict`]. The screens and the commands all go this one way.

mod answer;
pub mod blind;
mod cheapest;
pub mod course;
mod deal;
mod disclosure;
mod exhibit;
mod form;
mod instance;
pub mod lab;
mod mistake;
mod naming;
mod posed;
mod rubric;
mod saving;
mod setting;
pub mod shapes;
mod task;
pub mod tasks;
mod unfit;
mod verdict;

mod working;

pub use crate::analysis::{Replay, Witness};
pub use crate::draw::{Row, Sheet};
pub use crate::format::wording;
pub use answer::{Answer, AnswerFile};
pub use deal::Deal;
pub use exhibit::{Body, Exhibit};
pub use instance::Instance;
pub use mistake::{Code, Mistake};
pub use posed::Posed;
pub use rubric::{Points, Rubric, SizeLimits, rounded};
pub use setting::{ListedSetting, Setting};
pub use task::{Disclosure, Part, Question, Standing, Task, TaskKind, Turn, Worked};
pub use unfit::Unfit;
pub use verdict::{Checked, Fail, Pass, Size, Verdict};
pub use working::{Aid, Live, Method, Working, Worksheet};
