//! The views on extended machines.

use std::sync::Arc;

use super::tool::Tool;
use crate::engine::model::Machine;

pub fn tools(_machine: &Arc<Machine>) -> Vec<Tool> {
    Vec::new()
}
