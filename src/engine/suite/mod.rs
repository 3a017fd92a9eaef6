//! Covers, tours and complete test suites.

mod cover;

pub use cover::{StateCover, transition_cover};
