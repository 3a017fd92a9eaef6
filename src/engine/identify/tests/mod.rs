//! Every result is held against its definition, by exhaustive search.

mod sequences;
mod sets;
mod strategies;

use crate::engine::model::Mealy;
use crate::engine::testing::{small_machines, small_partial_machines};

fn machines(count: usize) -> impl Iterator<Item = Mealy> {
    small_machines(count).chain(small_partial_machines(count))
}
