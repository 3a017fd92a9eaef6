//! Graphviz DOT. The grammar gives a [`Graph`](graph::Graph), and the conventions of the tools
//! that draw machines turn it into one.

mod graph;
mod kind;
mod labels;
mod lexer;
mod look;
mod losses;
mod nesting;
mod nodes;
mod other_models;
mod parser;
mod read;
mod value;
mod write;

pub(super) use lexer::starts_graph;
pub(super) use losses::losses;
pub(super) use read::read;
pub(super) use write::write;
