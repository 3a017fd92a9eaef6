use std::collections::BTreeSet;
use std::process::Command;

use fsmtutor::engine::model::{Kind, Machine};
use fsmtutor::engine::random::Random;
use fsmtutor::format::{Format, read, to_text};
use itertools::Itertools;

use super::{STATES, machine, output_of};
use crate::support::Sandbox;

/// Writes random graphs from all of DOT's grammar.
struct Writer {
    random: Random,
    is_strict: bool,
}

impl Writer {
    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.random.below(choices.len())].to_owned()
    }

    fn some(&mut self, most: usize, between: &str, each: impl Fn(&mut Self) -> String) -> String {
        (0..self.random.between(1, most))
            .map(|_| each(self))
            .join(between)
    }

    fn node(&mut self) -> String {
        let names = [
            "a",
            "\"a\"",
            "b",
            "\"b\\\n\"",
            "c1",
            "\"c\" + \"1\"",
            "-1.5",
            "é",
            "\"x \\\"y\"",
        ];
        self.pick(&names) + &self.pick(&["", "", "", ":n", ":sw"])
    }

    fn attributes(&mut self, choices: &[&str]) -> String {
        let between = self.pick(&[" ", ", ", "; ", "] ["]);
        format!(
            "[{}]",
            self.some(3, &between, |writer| writer.pick(choices))
        )
    }

    fn of_nodes(&mut self) -> String {
        self.attributes(&[
            "shape=doublecircle",
            "shape=\"box\"",
            "peripheries=2",
            "peripheries=1",
            "color=red",
        ])
    }

    fn of_edges(&mut self) -> String {
        let choices = [
            "label=x",
            "label=\"y\"",
            "label=\"z\" + \"z\"",
            "label=0",
            "dir=back",
            "dir=both",
            "dir=forward",
            "style=invis",
            "style=bold",
            "color=red",
            "key=1",
            "key=k",
        ];
        self.attributes(&choices[..choices.len() - if self.is_strict { 2 } else { 0 }])
    }

    fn end(&mut self, depth: usize) -> String {
        match self.random.below(6) {
            0 if depth < 2 => format!("{{ {} }}", self.statements(depth + 1)),
            _ => self.some(2, ", ", Self::node),
        }
    }

    fn statement(&mut self, depth: usize) -> String {
        let statement = match self.random.below(9) {
            0 => self.pick(&["node", "NODE"]) + &self.of_nodes(),
            1 => self.pick(&["edge", "Edge"]) + &self.of_edges(),
            2 => self.end(depth) + &self.of_nodes(),
            3 if depth < 2 => {
                let name = self.pick(&["s", "t", "\"s\"", ""]);
                format!("subgraph {name} {{ {} }}", self.statements(depth + 1))
            }
            4 => self.pick(&["rankdir=LR", "graph [label=\"a -> b\"]"]),
            5 => format!("{} -> {}", self.end(depth), self.end(depth)),
            _ => {
                let source = self.end(depth);
                let targets = self.some(2, " -> ", |writer| writer.end(depth));
                format!("{source} -> {targets} {}", self.of_edges())
            }
        };
        statement + &self.pick(&[";", "\n", " /* b -> a */", " // b -> a\n"])
    }

    fn statements(&mut self, depth: usize) -> String {
        self.some(if depth == 0 { 8 } else { 3 }, " ", |writer| {
            writer.statement(depth)
        })
    }
}

fn graph(seed: u64) -> String {
    let (random, is_strict) = (Random::new(seed), seed.is_multiple_of(3));
    let statements = Writer { random, is_strict }.statements(0);
    let strict = if is_strict { "strict" } else { "" };
    format!("{strict} digraph {{ kind=acceptor; edge [label=w]; a -> b; {statements}\n}}")
}

/// A line for each state and each transition, as Graphviz has understood the file.
const LISTING: &str = r#"
    N { printf("node\t%s\t%s\t%s\n", name, aget($, "shape"), aget($, "peripheries")); }
    E { printf("edge\t%s\t%s\t%s\t%s\t%s\n", tail.name, head.name, label, aget($, "dir"), aget($, "style")); }
"#;

fn as_graphviz_has_it(sandbox: &Sandbox, file: &str) -> BTreeSet<String> {
    let listing = output_of(
        Command::new("gvpr")
            .args(["-q", LISTING, file])
            .current_dir(sandbox.path()),
    );
    let facts = |line: &str| match line.split('\t').collect_vec()[..] {
        ["node", name, "doublecircle", ""] | ["node", name, _, "2"] => vec![format!("{name} true")],
        ["node", name, ..] => vec![format!("{name} false")],
        [.., "invis"] => Vec::new(),
        [_, tail, head, label, direction, _] => {
            let forward = (direction != "back").then(|| format!("{tail} {label} {head}"));
            let back = ["back", "both"]
                .contains(&direction)
                .then(|| format!("{head} {label} {tail}"));
            forward.into_iter().chain(back).collect()
        }
        _ => panic!("{line}"),
    };
    listing.lines().flat_map(facts).collect()
}

fn as_we_have_it(text: &str) -> BTreeSet<String> {
    let loaded = read(text, None).unwrap_or_else(|error| panic!("{}", error.render("it", text)));
    let machine = loaded.machine.as_plain().unwrap();
    let (states, inputs) = (machine.states(), machine.inputs());
    let nodes = states
        .ids()
        .map(|state| format!("{} {}", &states[state], machine.is_accepting(state)));
    let edges = machine.transitions().iter().map(|t| {
        format!(
            "{} {} {}",
            &states[t.source],
            &inputs[t.input.unwrap()],
            &states[t.target]
        )
    });
    nodes.chain(edges).collect()
}

fn dot(sandbox: &Sandbox, format: &str) -> String {
    output_of(
        Command::new("dot")
            .args([format, "g.dot"])
            .current_dir(sandbox.path()),
    )
}

#[test]
#[ignore = "needs Graphviz; .ci/run installs it and runs this"]
fn a_graph_and_its_canonical_form_mean_to_us_what_they_mean_to_graphviz() {
    let sandbox = Sandbox::new();
    for text in (0..400).map(graph) {
        sandbox.write("g.dot", &text);
        assert_eq!(
            as_we_have_it(&text),
            as_graphviz_has_it(&sandbox, "g.dot"),
            "{text}"
        );
        // Graphviz may change a graph as it rewrites it, so this is held against its own reading.
        let canonical = dot(&sandbox, "-Tcanon");
        sandbox.write("canon.dot", &canonical);
        assert_eq!(
            as_we_have_it(&canonical),
            as_graphviz_has_it(&sandbox, "canon.dot"),
            "{canonical}"
        );
    }
}

#[test]
#[ignore = "needs Graphviz; .ci/run installs it and runs this"]
fn graphviz_draws_the_names_that_we_write() {
    let symbols = [
        "coin", "0", "a/b", "a, b", "\"", r"\N", r"a\", "<b>", "&amp;", "(", "ε", "x|y", "é",
    ];
    let sandbox = Sandbox::new();
    for machine in (0..60).map(|seed| machine(seed, &STATES, &symbols)) {
        let (inputs, outputs) = (machine.inputs(), machine.outputs());
        let nodes =
            machine
                .states()
                .ids()
                .map(|state| match (machine.kind(), &machine.states()[state]) {
                    (Kind::Moore, name) => format!(
                        "{name} / {}",
                        &outputs[machine.state_output(state).unwrap()]
                    ),
                    (_, name) => name.to_owned(),
                });
        let edges = machine.transitions().iter().map(|t| {
            match (machine.kind(), &inputs[t.input.unwrap()]) {
                (Kind::Mealy, input) => format!("{input}/{}", &outputs[t.output]),
                (_, input) => input.to_owned(),
            }
        });
        let expected = nodes.chain(edges).sorted().collect_vec();
        sandbox.write(
            "g.dot",
            to_text(&Machine::Plain(machine), Format::Dot).unwrap(),
        );
        let picture = dot(&sandbox, "-Tsvg");
        let picture =
            roxmltree::Document::parse(&picture[picture.find("<svg").unwrap()..]).unwrap();
        let texts = picture
            .descendants()
            .filter(|node| node.has_tag_name("text"));
        assert_eq!(
            texts.filter_map(|node| node.text()).sorted().collect_vec(),
            expected
        );
    }
}
