//! Covers, tours and complete test suites.

pub mod best;
mod checks;
mod counting;
mod flow;
mod h;
mod inseparable;
mod masked;
mod methods;
mod product;
mod specification;
mod spy;
mod tour;

pub use super::cover::{StateCover, transition_cover};
pub use methods::{Method, NoSuite, Suite};
pub use specification::{Guarantee, Specification};
pub use tour::{Cheapest, WalkCover, shortest_tour, transition_walks};

#[cfg(test)]
mod tests;
