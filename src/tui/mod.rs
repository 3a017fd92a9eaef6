//! The full-screen tutor.
//!
//! A key becomes an `Action`, a `View` updates its plain state, and
//! drawing only reads that state. Long work runs as a `Job`.

mod app;
mod bursts;
mod canvas;
mod chrome;
mod editors;
mod emit;
mod events;
mod job;
mod keys;
mod lab;
mod launch;
mod screens;
mod session;
mod split_keys;
mod terminal;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod theme;
mod view;
mod widgets;

pub use keys::key_table;
pub use lab::Lab;
pub use launch::{Launch, Opened};
pub use session::run;
