//! Writing the machine file of a statechart.

use std::io::{self, Write};

use itertools::Itertools;

use super::{Detail, Words};
use crate::engine::model::StateId;
use crate::engine::model::chart::{Chart, Shape, Tree};
use crate::format::efsm::write_vocabulary;
use crate::format::toml::{declare, key, list, string, write_transitions};

pub(super) fn write(chart: &Chart, out: &mut impl Write) -> io::Result<()> {
    let tree = &chart.tree;
    writeln!(out, "kind = \"statechart\"")?;
    if chart.behaviour(Tree::ROOT).default.is_empty() {
        writeln!(
            out,
            "initial = {}",
            string(tree.name(tree.children(Tree::ROOT)[0]))
        )?;
    }
    for pair in behaviour(chart, Tree::ROOT) {
        writeln!(out, "{pair}")?;
    }
    let lines = chart.transitions.iter();
    write_transitions(
        lines.map(|transition| Words(chart).transition(transition, Detail::Actions)),
        out,
    )?;
    writeln!(out, "\n[states]")?;
    for state in tree.states() {
        let (name, pairs) = (key(tree.name(state)), shape(tree, state).into_iter());
        match pairs.chain(behaviour(chart, state)).join(", ") {
            pairs if !pairs.is_empty() => writeln!(out, "{name} = {{ {pairs} }}")?,
            _ if tree.parent(state) == Some(Tree::ROOT) => writeln!(out, "{name} = {{}}")?,
            _ => {}
        }
    }
    write_vocabulary(&chart.vocabulary_of(&chart.declared_inputs), out)?;
    if !chart.choices.is_empty() {
        declare("choices", &chart.choices, out)?;
    }
    Ok(())
}

fn shape(tree: &Tree, state: StateId) -> Option<String> {
    let inside = tree.children(state).iter().merge(tree.histories(state));
    let inside = list(inside.map(|&child| tree.name(child)));
    Some(match tree.shape(state) {
        Shape::Basic => return None,
        Shape::Final => "final = true".into(),
        Shape::Or => format!("children = {inside}"),
        Shape::And => format!("parallel = {inside}"),
        Shape::History { deep: true } => "history = \"deep\"".into(),
        Shape::History { deep: false } => "history = \"shallow\"".into(),
    })
}

fn behaviour(chart: &Chart, state: StateId) -> impl Iterator<Item = String> {
    let behaviour = chart.behaviour(state);
    let initial = match behaviour.default[..] {
        [] => None,
        [only] => Some(format!("initial = {}", string(chart.tree.name(only)))),
        ref several => Some(format!(
            "initial = {}",
            list(chart.tree.names().spell(several))
        )),
    };
    let blocks = [
        ("on_initial", &behaviour.on_default),
        ("entry", &behaviour.entry),
        ("exit", &behaviour.exit),
    ];
    let blocks = blocks.into_iter().filter(|(_, block)| !block.is_empty());
    let pair = |(key, block): (_, &Vec<_>)| {
        format!("{key} = {}", string(&Words(chart).statements(block, None)))
    };
    initial.into_iter().chain(blocks.map(pair))
}
