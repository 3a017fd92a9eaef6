//! Running and flattening statecharts.
