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
//! use fsmtutor::engine::{budget::Budget, kinds::difference, minimize::Minimization};
//! use fsmtutor::format;
//!
//! let dot = r#"digraph {
//!     A -> B [label="a/0"]; A -> C [label="b/0"]
//!     B -> A [label="a/1"]; B -> B [label="b/0"]
//!     C -> A [label="a/1"]; C -> C [label="b/0"]
//! }"#;
//! // A machine that has no outputs shows its state, as it does in the commands.
//! let machine = format::read(dot, None)?.machine.observed();
//! let machine = machine.as_plain().ok_or("it has variables or nested states")?;
//!
//! // These two take Mealy machines, Moore machines and acceptors alike.
//! let minimal = Minimization::smallest(machine)?.minimal();
//! assert_eq!(minimal.states().len(), 2);
//! assert_eq!(difference(machine, &minimal, &mut Budget::default())?, None);
//!
//! let minimal = minimal.to_mealy()?;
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
