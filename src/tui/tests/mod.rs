//! Tests of the screens as a whole, by keys.

mod behaviour;
mod practice;
mod robustness;
mod snapshots;
mod whole_course;
