//! What `info`, `show` and `trace` do with an extended machine, which needs no unfolding.

pub mod info;
pub mod show;
pub mod trace;
