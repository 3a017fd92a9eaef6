//! A tutor and an engine for testing finite-state machines.
//!
//! The modules form floors, and imports point down only: [`engine`] computes on integers,
//! [`format`](mod@format) and [`draw`] turn machines into text and back, [`runner`] tests real
//! programs, [`tutor`] and [`store`] hold the course and a student's progress, and [`cli`] and
//! [`tui`] touch the terminal.
//!
//! # Read, minimize and compare
//!
//! ```
//! use fsmtutor::engine::{compare, minimize};
//! use fsmtutor::format;
//!
//! let dot = r#"digraph {
//!     A -> B [label="a/0"]; A -> C [label="b/0"]
//!     B -> A [label="a/1"]; B -> B [label="b/0"]
//!     C -> A [label="a/1"]; C -> C [label="b/0"]
//! }"#;
//! let loaded = format::read(dot, None)?;
//! let machine = loaded.machine.as_plain().ok_or("it has variables")?.to_mealy()?;
//!
//! let minimal = minimize::minimal(&machine);
//! assert_eq!(minimal.states().len(), 2);
//! assert_eq!(compare::shortest_difference(&machine, &minimal), None);
//!
//! let word = format::words::read_word("b a", minimal.inputs())?;
//! let run = minimal.run(minimal.initial(), &word);
//! assert_eq!(minimal.outputs().spell(&run.outputs), ["0", "1"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Check an answer
//!
//! ```
//! use fsmtutor::engine::budget::Budget;
//! use fsmtutor::tutor::{AnswerFile, course::Course};
//!
//! let course = Course::built_in()?;
//! let exercise = course.exercise_at(course.position("predict-turnstile").ok_or("no such id")?)?;
//! let posed = exercise.pose(&exercise.deal(0)?)?;
//!
//! let file = AnswerFile::read("outputs: no ok ok no\nlast-state: open", posed.parts())?;
//! let verdict = posed.check(&file.answer, &mut Budget::default());
//! assert!(verdict.parts[0].is_ok());
//! assert_eq!(verdict.correct(), Some(false));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod cli;
pub mod draw;
pub mod engine;
pub mod format;
pub mod runner;
pub mod store;
pub mod tui;
pub mod tutor;
