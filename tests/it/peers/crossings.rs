//! Our graphs in a terminal are no more tangled than those that Graphviz draws.

use std::process::Command;

use fsmtutor::draw::{Charset, Diagram, Fit, graph};
use fsmtutor::engine::generate::uniform;
use fsmtutor::engine::random::Random;
use itertools::Itertools;

use super::output_of;
use crate::support::Sandbox;

type Point = (f64, f64);

/// As in our pictures, the transitions between two states share an arrow, and loops have none.
fn dot_text(diagram: &Diagram) -> String {
    let edges = diagram
        .edges
        .iter()
        .filter(|edge| edge.source != edge.target);
    let arrows = edges
        .map(|edge| ((edge.source, edge.target), &*edge.label))
        .into_group_map();
    let lines = arrows.iter().sorted().map(|((source, target), labels)| {
        format!("{source} -> {target} [label=\"{}\"]", labels.join("\\n"))
    });
    format!("digraph {{ rankdir=LR; {} }}\n", lines.format("; "))
}

/// The spline of a line `edge TAIL HEAD N X1 Y1 …`, in short straight pieces.
fn pieces(line: &str) -> Vec<(Point, Point)> {
    const STEPS: u8 = 8;
    let mut numbers = line
        .split(' ')
        .skip(3)
        .map_while(|word| word.parse::<f64>().ok());
    let count = numbers.next().unwrap() as usize;
    let controls = numbers.tuples::<Point>().take(count).collect_vec();
    let points = controls.windows(4).step_by(3).flat_map(|curve| {
        (0..=STEPS).map(|step| {
            let t = f64::from(step) / f64::from(STEPS);
            let weights = [
                (1. - t).powi(3),
                3. * t * (1. - t).powi(2),
                3. * t * t * (1. - t),
                t.powi(3),
            ];
            let weighted = curve.iter().zip(weights);
            weighted.fold((0., 0.), |sum, (point, weight)| {
                (sum.0 + weight * point.0, sum.1 + weight * point.1)
            })
        })
    });
    points.tuple_windows().collect()
}

fn cross((a, b): (Point, Point), (c, d): (Point, Point)) -> bool {
    let side = |a: Point, b: Point, c: Point| (b.0 - a.0) * (c.1 - a.1) - (b.1 - a.1) * (c.0 - a.0);
    side(a, b, c) * side(a, b, d) < 0. && side(c, d, a) * side(c, d, b) < 0.
}

fn crossings_of_graphviz(diagrams: &[Diagram]) -> usize {
    let sandbox = Sandbox::new();
    sandbox.write("all.dot", diagrams.iter().map(dot_text).join(""));
    let drawn = output_of(
        Command::new("dot")
            .arg("-Tplain")
            .arg(sandbox.path().join("all.dot")),
    );
    let of_graph = |graph: &str| {
        let edges = graph
            .lines()
            .filter(|line| line.starts_with("edge "))
            .map(pieces)
            .collect_vec();
        let pairs = edges.iter().array_combinations();
        pairs
            .flat_map(|[one, other]| one.iter().cartesian_product(other))
            .filter(|(one, other)| cross(**one, **other))
            .count()
    };
    drawn.split("stop\n").map(of_graph).sum()
}

#[test]
#[ignore = "needs Graphviz; .ci/run installs it and runs this"]
fn graphs_of_eight_states_cross_no_more_than_those_of_graphviz() {
    for (inputs, width, height) in [(2, 78, 20), (2, 118, 36), (3, 78, 20), (3, 118, 36)] {
        let machine = |seed| {
            uniform(8, inputs, 2, &mut Random::new(seed))
                .unwrap()
                .to_automaton()
        };
        let diagrams = (70_000..70_100)
            .map(|seed| Diagram::of(&machine(seed)))
            .collect_vec();
        let fit = Fit {
            width,
            height,
            charset: Charset::Unicode,
        };
        let ours: usize = diagrams
            .iter()
            .map(|diagram| graph(diagram, fit).crossings())
            .sum();
        let theirs = crossings_of_graphviz(&diagrams);
        println!("{inputs} inputs in {width}x{height}: {ours} crossings, and Graphviz {theirs}");
        assert!(ours <= theirs);
    }
}
