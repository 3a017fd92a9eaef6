//! Tests of the screens as a whole, by keys.

mod behaviour;
mod robustness;
mod snapshots;
mod whole_course;
