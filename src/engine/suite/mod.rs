//! Covers, tours and complete test suites.

mod checks;
mod counting;
mod flow;
mod h;
mod masked;
mod methods;
mod product;
mod specification;
mod spy;
mod tour;

pub use super::cover::{StateCover, transition_cover};
pub use methods::{Guarantee, Method, NoSuite, Suite};
pub use specification::Specification;
pub use tour::{Cheapest, WalkCover, shortest_tour, transition_walks};

#[cfg(test)]
mod tests;
