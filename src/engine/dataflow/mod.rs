//! Coverage of a model's own parts, and definition-use pairs, on paths that can really run.
//!
//! A chart is covered through its flat machine, whose [`Trails`] tell what each step does in it.

mod coverage;
mod goal;
mod graph;
mod search;
#[cfg(test)]
mod tests;
mod trail;

pub use coverage::{Coverage, LiveDefinitions, Verdict, cover, goals_met};
pub use goal::{Criterion, Goal, Pair};
pub use graph::first_undefined;
pub use search::Order;
pub use trail::{Definition, Mark, Site, Trails, Usage};
