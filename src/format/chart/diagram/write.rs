//! A chart as a Mermaid diagram.
//!
//! Mermaid has no variables, history or priorities, so the machine file follows the picture in
//! comments, and that is what is read back.

use std::io::{self, Write};

use rustc_hash::FxHashSet;

use crate::engine::model::chart::{Chart, Shape, Tree};
use crate::engine::model::{Machine, StateId};
use crate::format::chart::{self, Detail, Words};
use crate::format::lines::all_lines;
use crate::format::mermaid::{
    HEADER, PICTURE_ONLY, arrow_line, end_line, escape, start_line, state_line,
};
use crate::format::toml::Document;
use crate::format::{ReadError, error::span_of};

/// Starts a line of the machine file.
const CARRIED: &str = "%%|";

pub(in crate::format) fn write(chart: &Chart, out: &mut impl Write) -> io::Result<()> {
    let mut file = Vec::new();
    chart::write(chart, &mut file)?;
    writeln!(out, "{}", picture(chart).join("\n"))?;
    let file = String::from_utf8_lossy(&file);
    file.lines()
        .try_for_each(|line| writeln!(out, "  {}", format!("{CARRIED} {line}").trim_end()))
}

/// The chart in the comments, if there is one. It must be the one that the picture shows.
pub(super) fn read_back(text: &str, notes: &mut Vec<String>) -> Result<Option<Machine>, ReadError> {
    if let Some(line) = all_lines(text).find(|&line| line == PICTURE_ONLY) {
        let cause = "this picture lacks the machine's variables; keep an extended machine as TOML";
        return Err(ReadError::at(span_of(line, text), cause));
    }
    if !all_lines(text).any(|line| line.starts_with(CARRIED)) {
        return Ok(None);
    }
    // All else turns into spaces, so that a problem keeps its place.
    let blanked = |line: &str| {
        let kept = line.trim_start().strip_prefix(CARRIED);
        let kept = kept.unwrap_or(if line.ends_with('\n') { "\n" } else { "" });
        " ".repeat(line.len() - kept.len()) + kept
    };
    let file: String = text.split_inclusive('\n').map(blanked).collect();
    let chart = chart::read(Document::parse(&file)?, notes)?;
    // A default that lies deep may be drawn as itself, or as the child that holds it.
    let either_way: FxHashSet<_> = (chart.tree.states().chain([Tree::ROOT]))
        .filter_map(|holder| Some((holder, deep_default(&chart, holder)?)))
        .flat_map(|(holder, deep)| [deep, &[chart.default_child(holder)]].concat())
        .map(|state| start("", state))
        .collect();
    let is_drawn = |line: &&str| {
        !line.starts_with("%%") && !line.starts_with("direction ") && !either_way.contains(*line)
    };
    let (mut drawn, expected) = (all_lines(text).filter(is_drawn), picture(&chart));
    let mut expected = expected.iter().map(|line| line.trim()).filter(is_drawn);
    let differing = drawn.find(|&line| expected.next() != Some(line));
    if let Some(line) = differing.or_else(|| expected.next().map(|_| &text[..0])) {
        let cause = format!(
            "the picture no longer agrees with the machine file in its `{CARRIED}` comments; delete \
             the comments to read the picture alone, or keep just them as a TOML file"
        );
        return Err(ReadError::at(span_of(line, text), cause));
    }
    Ok(Some(chart.into()))
}

fn picture(chart: &Chart) -> Vec<String> {
    let mut lines = vec![HEADER.to_owned()];
    inside(chart, Tree::ROOT, "  ", &mut lines);
    for transition in &chart.transitions {
        let mut label = Words(chart).label(transition, Detail::Actions);
        if transition.internal || transition.targets.is_empty() {
            label += " (internal)";
        }
        let label = Some(label).filter(|label| !label.is_empty());
        let label = label.as_deref().map(escape);
        let stays = transition.targets.is_empty().then_some(&transition.source);
        for target in transition.targets.iter().chain(stays) {
            let line = arrow_line(transition.source.index(), target.index(), label.as_ref());
            lines.push(format!("  {line}"));
        }
    }
    lines
}

/// The states in which an OR state starts, if they lie below its children.
fn deep_default(chart: &Chart, holder: StateId) -> Option<&[StateId]> {
    let default = &chart.behaviour(holder).default[..];
    let is_deep = |&state: &StateId| chart.tree.parent(state) != Some(holder);
    (chart.tree.shape(holder) == Shape::Or && default.iter().any(is_deep)).then_some(default)
}

fn start(indent: &str, state: StateId) -> String {
    format!("{indent}{}", start_line(state.index()))
}

fn inside(chart: &Chart, holder: StateId, indent: &str, lines: &mut Vec<String>) {
    let (tree, words) = (&chart.tree, Words(chart));
    let (children, is_and) = (tree.children(holder), tree.shape(holder) == Shape::And);
    // These come first, since Mermaid draws a state in the last composite that names it.
    let deep = deep_default(chart, holder);
    lines.extend(
        deep.into_iter()
            .flatten()
            .map(|&state| start(indent, state)),
    );
    for (at, &state) in children.iter().chain(tree.histories(holder)).enumerate() {
        if is_and && (1..children.len()).contains(&at) {
            lines.push(format!("{indent}--"));
        }
        let (id, behaviour) = (state.index(), chart.behaviour(state));
        let name = match tree.shape(state) {
            Shape::History { deep } => {
                format!("{} (H{})", tree.name(state), if deep { "*" } else { "" })
            }
            _ => tree.name(state).to_owned(),
        };
        lines.push(format!("{indent}{}", state_line(id, escape(&name))));
        match tree.shape(state) {
            Shape::Or | Shape::And => {
                lines.push(format!("{indent}state n{id} {{"));
                inside(chart, state, &format!("{indent}  "), lines);
                lines.push(format!("{indent}}}"));
            }
            Shape::Final => lines.push(format!("{indent}{}", end_line(id))),
            Shape::Basic | Shape::History { .. } => {}
        }
        for (word, block) in [("entry", &behaviour.entry), ("exit", &behaviour.exit)] {
            if !block.is_empty() {
                let text = format!("{word} / {}", words.statements(block, None));
                lines.push(format!("{indent}note right of n{id} : {}", escape(&text)));
            }
        }
    }
    if !is_and && deep.is_none() {
        lines.push(start(indent, chart.default_child(holder)));
    }
}
