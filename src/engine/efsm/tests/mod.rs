//! Each algorithm against its definition, on random extended machines.

mod faults;
pub(crate) mod machines;
mod slices;
mod unfolding;
