//! Coverage of a model's own parts, and definition-use pairs, on paths that can really run.

mod trail;

pub use trail::{Mark, Site, Trails, Usage};
