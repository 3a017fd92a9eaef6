//! A tutor and an engine for testing finite-state machines.
//!
//! The modules form floors, and imports point down only: [`engine`] computes on integers,
//! [`format`](mod@format) and [`draw`] turn machines into text and back, [`tutor`] and [`store`]
//! hold the course and a student's progress, and [`cli`] and [`tui`] touch the terminal.

pub mod cli;
pub mod draw;
pub mod engine;
pub mod format;
pub mod runner;
pub mod store;
pub mod tui;
pub mod tutor;
