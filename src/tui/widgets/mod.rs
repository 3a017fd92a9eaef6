//! The pieces that screens are made of. Each keeps its own scroll position or cursor.

pub mod exhibit;
pub mod field;
pub mod graph;
pub mod grid;
pub mod layouts;
pub mod list;
pub mod markdown;
pub mod menu;
pub mod outline;
pub mod picker;
pub mod prose;
pub mod scroll;

use super::canvas::{Line, span};
use crate::draw::Role;

/// A bar that is `share` full.
pub fn bar(share: f64, width: usize) -> Line {
    let full = ((share * width as f64).ceil() as usize).min(width);
    vec![
        span("█".repeat(full), Role::Good),
        span("░".repeat(width - full), Role::Dim),
    ]
}
