//! Running and flattening statecharts, with the semantics of SCXML.

mod conditions;
mod configuration;
mod entry;
mod flatten;
mod plan;
mod rehang;
mod run;
mod step;
mod symbolic;
#[cfg(test)]
pub(crate) mod tests;

pub use configuration::{Active, all_configurations, configuration_name, count_configurations};
pub use flatten::{Flat, NotFlattened, flatten, flatten_with_trails};
pub use plan::Plan;
pub use rehang::{Row, paper_joins, rehung_children, rehung_tree, state_tree};
pub use run::{Failure, Happening, Situation, Trigger};
pub use step::Move;
