//! Any machine, a job on it, and how that ended. The commands and the screens both call this, and
//! it is the place to start for a program of your own.
//!
//! A [`Model`] is a machine of any kind. A job is a function that takes a model, its options and a
//! [`Budget`](crate::engine::budget::Budget). It returns a [`Report`], which has a [`Status`],
//! notes, a text and JSON; or an [`Error`]. Giving up is [`Error::GaveUp`] where there is nothing
//! to show, and [`Status::GaveUp`] where there is a part. It is never shown as an answer.
//!
//! | Question | Job |
//! |---|---|
//! | What is this machine? | [`info`], [`show`], [`trace`], [`Simulator`] |
//! | Is there a simpler one? | [`minimize`], [`convert`], [`flatten`], [`unfold`], [`slice()`] |
//! | Do two differ? | [`compare`], [`differences`], [`separate`], [`distinguish`] |
//! | Which words tell its states apart, or cover it? | [`find`], [`paths`], [`pairs`], [`configurations`] |
//! | How is it tested? | [`suite`], [`judge`], [`codegen`] |
//! | What does a black box do? | [`learn`] |
//! | How does a method work? | [`walkthrough`], [`experiment`] |

mod codegen;
mod compare;
mod completion;
mod convert;
mod coverage;
mod differences;
mod driving;
pub(crate) mod edits;
mod error;
mod expansion;
mod experiment;
mod fault_choice;
pub mod find;
mod flatten;
mod generate;
pub(crate) mod guards;
mod info;
mod judge;
pub(crate) mod layers;
mod learn;
mod minimize;
mod model;
mod overview;
pub mod paths;
pub mod prose;
mod remedy;
mod report;
mod separate;
mod show;
mod simulator;
mod slice;
mod suite;
mod test_words;
mod trace;
mod tree;
mod unfold;
pub mod walkthrough;
mod witness;

pub use crate::draw::{Cells, Charset, Fit, Marks, Place, Role};
pub use codegen::{CodegenOptions, CodegenReport, PlantedFault, codegen};
pub use compare::{CompareReport, Difference, Relation, compare};
pub use completion::completed;
pub use convert::{ConvertOptions, MachineReport, convert};
pub use coverage::{ConfigurationsReport, PairsReport, configurations, pairs};
pub use differences::{DifferencesReport, Mismatch, Overlooking, differences};
pub use driving::{Driving, Fired, Pause};
pub use error::{Error, Result};
pub use experiment::{Claim, ExperimentReport, experiment};
pub use fault_choice::FaultChoice;
pub use flatten::flatten;
pub use generate::{Nondeterminism, generate};
pub use info::{InfoReport, info, summary};
pub use judge::{JudgeOptions, JudgeReport, Survivor, judge};
pub use learn::{LearnOptions, LearnReport, learn, learn_simulated};
pub use minimize::{MinimizeReport, minimize, minimize_as_document, minimize_in_steps};
pub use model::Model;
pub(crate) use overview::{Folded, Overview};
pub use remedy::Remedy;
pub(crate) use report::Lines;
pub use report::{Report, Status};
pub use separate::{SeparateReport, separate};
pub use show::{Picture, ShowReport, show};
pub use simulator::{Input, Position, Simulator, Step, StepFailure};
pub use slice::{Keep, SliceEntry, distinguish, slice, slice_entries};
pub use suite::{
    Costed, FaultGrid, JsonWriter, Method, PytestWriter, SuiteOptions, SuiteReport, SuiteSource,
    TestSink, TestWriter, checking_experiment, cost_of, stream_suite, suite, topped_up,
};
pub use test_words::{Oracle, Tests};
pub use trace::{TraceOptions, TraceReport, trace};
pub use tree::TreeStyle;
pub use unfold::{UnfoldReport, unfold};
pub use witness::{Replay, Witness};
