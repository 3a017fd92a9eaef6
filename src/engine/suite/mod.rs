//! Covers, tours and complete test suites.

mod cover;
mod flow;
mod tour;

pub use cover::{StateCover, transition_cover};
pub use tour::{Cheapest, WalkCover, shortest_tour, transition_walks};
