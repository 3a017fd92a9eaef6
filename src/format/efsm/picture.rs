//! An extended machine as a graph, as a table, and in the formats of drawing tools.

use std::io::{self, Write};

use itertools::Itertools;

use super::{Scope, label};
use crate::draw::{Diagram, Edge, Node};
use crate::engine::model::efsm::{Efsm, EfsmTransition};
use crate::format::mermaid::{HEADER, PICTURE_ONLY, arrow_line, escape, start_line, state_line};
use crate::format::notation::in_quotes;

/// Node `i` is state `i`, and edge `j` is transition `j`.
pub fn diagram(machine: &Efsm) -> Diagram {
    let nodes = machine.states.ids().map(|state| Node {
        name: machine.states[state].to_owned(),
        initial: state == machine.initial,
        ..Node::default()
    });
    let edges = machine.transitions.iter().map(|transition| Edge {
        source: transition.source.index(),
        target: transition.target.index(),
        label: label(machine, transition),
    });
    Diagram::new(nodes.collect(), edges.collect())
}

/// As [`diagram`], with only its number and input on each edge, to go beside a list of them.
pub fn brief_diagram(machine: &Efsm) -> Diagram {
    let mut diagram = diagram(machine);
    for (edge, (id, transition)) in diagram.edges.iter_mut().zip(machine.numbered_transitions()) {
        edge.label = format!("{id} {}", &machine.vocabulary.events[transition.event]);
    }
    diagram
}

/// The columns of the table of an extended machine.
pub const HEADINGS: [&str; 5] = ["from", "to", "input", "guard", "actions"];

/// A transition's cells under [`HEADINGS`].
pub fn cells(machine: &Efsm, transition: &EfsmTransition) -> [String; 5] {
    let scope = Scope::of(&machine.vocabulary, transition.event);
    [
        machine.states[transition.source].to_owned(),
        machine.states[transition.target].to_owned(),
        scope.trigger(),
        transition
            .guard
            .iter()
            .map(|guard| scope.expr(guard))
            .collect(),
        transition
            .actions
            .iter()
            .map(|action| scope.action(action))
            .join("; "),
    ]
}

/// A line for each variable and each parameter, with its range.
pub fn ranges(machine: &Efsm) -> Vec<String> {
    let vocabulary = &machine.vocabulary;
    let variables = vocabulary.variable_names.iter().zip(&vocabulary.variables);
    let variables = variables.map(|(name, variable)| {
        let initial = variable.domain.of_type().show(variable.initial);
        format!("{name}: {}, at first {initial}", variable.domain)
    });
    let parameters = vocabulary.events.ids().flat_map(|event| {
        let (name, each) = (
            &vocabulary.events[event],
            vocabulary.parameters(event).iter(),
        );
        each.map(move |parameter| format!("{} of {name}: {}", parameter.name, parameter.domain))
    });
    variables.chain(parameters).collect()
}

pub(in crate::format) fn write_dot(machine: &Efsm, out: &mut impl Write) -> io::Result<()> {
    // Graphviz reads entities inside quotes, but leaves a lone ampersand alone.
    let text = |text: &str| in_quotes(&text.replace('&', "&amp;").replace("&amp;&amp; ", "&& "));
    let Diagram { nodes, edges, .. } = diagram(machine);
    writeln!(
        out,
        "digraph g {{\n  label={};",
        text(&ranges(machine).join("; "))
    )?;
    for (index, node) in nodes.iter().enumerate() {
        writeln!(out, "  n{index} [label={}];", text(&node.name))?;
    }
    for edge in edges {
        let label = text(&edge.label);
        writeln!(
            out,
            "  n{} -> n{} [label={label}];",
            edge.source, edge.target
        )?;
    }
    writeln!(out, "  __start0 [label=\"\" shape=\"none\"];")?;
    writeln!(out, "  __start0 -> n{};\n}}", machine.initial.index())
}

pub(in crate::format) fn write_mermaid(machine: &Efsm, out: &mut impl Write) -> io::Result<()> {
    let Diagram { nodes, edges, .. } = diagram(machine);
    writeln!(out, "{HEADER}\n  {PICTURE_ONLY}")?;
    for (index, node) in nodes.iter().enumerate() {
        writeln!(out, "  {}", state_line(index, escape(&node.name)))?;
    }
    writeln!(out, "  {}", start_line(machine.initial.index()))?;
    edges.iter().try_for_each(|edge| {
        let line = arrow_line(edge.source, edge.target, Some(escape(&edge.label)));
        writeln!(out, "  {line}")
    })
}
