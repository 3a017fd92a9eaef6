//! An engine for testing finite-state machines, and the tutor that is built on it.
//!
//! - [`analysis`] takes a machine of any kind, does a job on it, and returns a report. Start here.
//! - [`format`](mod@format) reads and writes machines and words.
//! - [`engine`] has the machines themselves, and the algorithms on them.
//!
//! With `default-features = false` the library builds without the terminal's crates.
//!
//! # Build a suite, judge it, and compare two machines
//!
//! ```
//! use fsmtutor::analysis::{self, JudgeOptions, Model, Relation, Report, Status, SuiteOptions};
//! use fsmtutor::engine::budget::Budget;
//! use fsmtutor::format::Format;
//!
//! // Any format and any kind will do: Mealy or Moore, with variables, or a statechart.
//! let model = Model::read(
//!     r#"digraph {
//!         A -> B [label="a/0"]; A -> C [label="b/0"]
//!         B -> A [label="a/1"]; B -> B [label="b/0"]
//!         C -> A [label="a/1"]; C -> C [label="b/0"]
//!     }"#,
//! )?;
//! let budget = &mut Budget::default();
//!
//! let suite = analysis::suite(&model, &SuiteOptions::default(), budget)?;
//! let verdict = analysis::judge(&model, &suite.tests, &JudgeOptions::default(), budget)?;
//! assert_eq!(verdict.complete, Some(true));
//!
//! let merged = analysis::minimize(&model, Format::Dot, budget)?;
//! assert!(merged.classes().eq([vec!["A"], vec!["B", "C"]]));
//!
//! let minimal = Model::read(&merged.text()?)?;
//! let comparison = analysis::compare([&model, &minimal], Relation::Equivalence, budget)?;
//! assert_eq!(comparison.status(), Status::Yes);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]
// Some of `analysis` serves only the screens.
#![cfg_attr(not(feature = "terminal"), allow(dead_code, unused_imports))]

pub mod analysis;
pub mod engine;
pub mod format;

mod platform;

// The program's own parts, which its tests and benchmarks reach into.
#[cfg(feature = "terminal")]
#[doc(hidden)]
pub mod cli;
#[doc(hidden)]
pub mod draw;
#[cfg(feature = "terminal")]
#[doc(hidden)]
pub mod runner;
#[doc(hidden)]
pub mod store;
#[cfg(feature = "terminal")]
#[doc(hidden)]
pub mod tui;
#[doc(hidden)]
pub mod tutor;
