//! Graphs whose clusters are nested states, and would be misread as a plain machine.

use super::graph::Graph;
use super::value::Value;
use crate::engine::model::StateId;
use crate::format::ReadError;
use fixedbitset::FixedBitSet;
use itertools::Itertools;

pub(super) const STATECHART: &str = "so the graph draws a statechart, which is not read from DOT; write it \
                          in Mermaid, SCXML or TOML";

/// Refuses clusters that are states themselves. Those that only group states change nothing.
/// `marks` are the loose ends of arrows.
pub(super) fn refuse_nesting(
    graph: &Graph<'_>,
    marks: &FixedBitSet,
    is_declared: bool,
) -> Result<(), ReadError> {
    let is_compound = |value: &Value<'_>| ["true", "yes", "1"].iter().any(|word| value.is(word));
    if let Some(edge) = graph.at_cluster
        && graph.attributes.get("compound").is_some_and(is_compound)
    {
        return Err(edge.error(format!(
            "this edge enters or leaves a whole cluster of nested states, {STATECHART}"
        )));
    }
    if is_declared || graph.clusters.is_empty() {
        return Ok(());
    }
    for (place, subgraph) in graph.subgraphs.iter().enumerate() {
        let Some(name) = subgraph.cluster_name() else {
            continue;
        };
        let title = subgraph.label.map(|label| label.text()).unwrap_or_default();
        let names = [
            name,
            name.trim_start_matches('_'),
            title.lines().next().unwrap_or_default(),
        ];
        // Clusters and nodes that are both numbered have nothing to do with each other.
        let words = names
            .into_iter()
            .filter(|name| name.contains(char::is_alphabetic));
        let mut namesakes = words.filter_map(|name| graph.names.names.find(name));
        let stands_for_it = |node: &StateId| {
            graph.clusters.get(node) != Some(&place) || graph.nodes[node.index()].is_faint()
        };
        if let Some(node) = namesakes.find(stands_for_it) {
            let name = &graph.names.names[node];
            let cause = format!("this cluster holds the states nested in {name}, {STATECHART}");
            return Err(ReadError::at(graph.span(subgraph.name), cause));
        }
    }
    let starts = graph.edges.iter().filter(|edge| marks[edge.source.index()]);
    let mut frames = starts.unique_by(|edge| graph.clusters.get(&edge.source));
    frames.nth(1).map_or(Ok(()), |edge| {
        Err(edge.error(
            "a cluster has a start arrow of its own: these are several machines, or nested \
             states. A file holds one machine, and a statechart is not read from DOT",
        ))
    })
}
