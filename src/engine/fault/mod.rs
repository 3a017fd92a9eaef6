//! Faulty machines, and whether a suite catches them.

mod tree;

pub use tree::{Cost, NodeId, TestTree};
