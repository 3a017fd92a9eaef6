//! The views on telling states apart.

mod black_box;
mod characterizing;
mod sequences;
mod tree;

use std::sync::Arc;

pub use tree::{Shown, TreeView};

use super::tool::Tool;
use crate::engine::budget::Budget;
use crate::engine::identify::{NoSubject, Sequence, Subject};
use crate::engine::model::{Automaton, Machine};
use crate::tui::view::View;

const COMPLETE_FIRST: &str = "open it again with `--complete loop` or `--complete sink`";

/// A view on the machine as an experiment sees it.
fn tool<T: Send + 'static, V: View + 'static>(
    name: &'static str,
    machine: &Arc<Machine>,
    prepare: impl FnOnce(Arc<Subject>, &mut Budget) -> anyhow::Result<T> + Send + 'static,
    open: impl FnOnce(T) -> V + 'static,
) -> Tool {
    let prepare = |automaton: Automaton, budget: &mut Budget| match Subject::of(&automaton) {
        Ok(subject) => prepare(Arc::new(subject), budget),
        Err(why @ NoSubject::Partial) => anyhow::bail!("{why}; {COMPLETE_FIRST}"),
        Err(why) => Err(why.into()),
    };
    Tool::prepared(name, machine, prepare, open)
}

pub fn tools(machine: &Arc<Machine>) -> Vec<Tool> {
    if machine.as_plain().is_some_and(|m| !m.is_deterministic()) {
        return Vec::new();
    }
    let tree = |name, sequence| {
        let prepare =
            move |subject: Arc<_>, budget: &mut _| sequences::preset(&subject, sequence, budget);
        tool(name, machine, prepare, move |shown| {
            TreeView::new(name, shown)
        })
    };
    let adaptive = |shown: Shown| TreeView::new("Adaptive sequence", shown).whole();
    vec![
        tool(
            "Characterization set",
            machine,
            characterizing::Reading::of,
            characterizing::ReadBack::new,
        ),
        tree("Distinguishing tree", Sequence::Distinguishing),
        tree("Homing tree", Sequence::Homing),
        tree("Synchronizing tree", Sequence::Synchronizing),
        tool(
            "UIO trees",
            machine,
            |subject, _| Ok(subject),
            sequences::Uios::new,
        ),
        tool("Adaptive sequence", machine, sequences::decisions, adaptive),
        tool(
            "Black box",
            machine,
            |subject, _| Ok(subject),
            black_box::Games::new,
        ),
    ]
}

#[cfg(test)]
mod tests;
