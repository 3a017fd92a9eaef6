//! Figures for drawing.

use anyhow::Result;
use fsmtutor::draw::{Charset, Diagram, Fit, Marks, graph, neighbourhood};
use fsmtutor::engine::generate::uniform;
use fsmtutor::engine::model::{Automaton, Builder, Kind};
use fsmtutor::engine::random::Random;

use crate::measure::{call, report};

/// Seeds that neither the tests nor the tuning of the layouts use.
const SEEDS: std::ops::Range<u64> = 50_000..50_200;

fn pane(width: usize, height: usize) -> Fit {
    let charset = Charset::Unicode;
    Fit {
        width,
        height,
        charset,
    }
}

fn random_machine(states: usize, inputs: usize, seed: u64) -> Result<Automaton> {
    Ok(uniform(states, inputs, 2, &mut Random::new(seed))?.to_automaton())
}

fn whole_graphs(states: usize, inputs: usize, fit: Fit) -> Result<()> {
    let (mut fitting, mut width, mut height, mut times) = (0, 0, 0, Vec::new());
    for seed in SEEDS {
        let diagram = Diagram::of(&random_machine(states, inputs, seed)?);
        let picture = graph(&diagram, fit);
        fitting += usize::from(picture.width() <= fit.width && picture.height() <= fit.height);
        (width, height) = (width + picture.width(), height + picture.height());
        times.push(call(|| graph(&diagram, fit)));
    }
    times.sort();
    let count = times.len();
    let (size, median, worst) = (
        format!("{}x{}", width / count, height / count),
        times[count / 2],
        times[count - 1],
    );
    report(
        format!(
            "{states} states, {inputs} inputs in {}x{}",
            fit.width, fit.height
        ),
        format!("{fitting} of {count} fit, mean {size}; median {median:.1?}, worst {worst:.1?}"),
    );
    Ok(())
}

fn neighbours_of_a_sink() {
    let mut builder = Builder::new(Kind::Mealy);
    let sink = builder.states.intern("sink");
    for (state, input) in itertools::iproduct!(0..3000, 0..25) {
        builder.add(
            &format!("s{state}"),
            Some(&format!("i{input}")),
            "0",
            "sink",
        );
    }
    let machine = builder.build();
    let time = call(|| neighbourhood(&machine, sink, pane(78, 20)));
    report(
        "neighbourhood of a sink with 75,000 transitions in",
        format!("{time:.1?}"),
    );
}

pub fn run() -> Result<()> {
    whole_graphs(4, 2, pane(38, 12))?;
    whole_graphs(5, 3, pane(78, 11))?;
    for (states, inputs) in [
        (6, 3),
        (10, 3),
        (20, 2),
        (30, 1),
        (30, 2),
        (30, 3),
        (30, 25),
    ] {
        whole_graphs(states, inputs, pane(78, 20))?;
    }
    neighbours_of_a_sink();
    let picture = graph(&Diagram::of(&random_machine(30, 25, 0)?), pane(78, 20));
    let rows = || (500..520).map(|y| picture.row(y, 0..78, &Marks::default()).len());
    let time = call(|| rows().sum::<usize>());
    report(
        "20 rows of a graph of 30 states and 25 inputs",
        format!("{time:.1?}"),
    );
    Ok(())
}

/// A chain of stages with ten inputs, of which most are ignored or end in a sink.
pub fn overview() -> anyhow::Result<()> {
    use fsmtutor::analysis::{Model, Picture, show};
    for states in [10, 30, 100] {
        let random = &mut Random::new(states as u64);
        let cell = |(state, input): (usize, usize)| {
            let (target, output) = match input {
                _ if state + 1 == states || input > 6 => (states - 1, "closed"),
                0 => (state + 1, "next"),
                1 => (random.below(state + 1), "back"),
                _ => (state, "quiet"),
            };
            format!("'s{state} -> s{target} : message{input} / {output}'")
        };
        let model = Model::read(&format!(
            "transitions = [{}]",
            itertools::join(itertools::iproduct!(0..states, 0..10).map(cell), ",")
        ))?;
        let (started, fit) = (
            std::time::Instant::now(),
            Fit {
                width: 118,
                height: 36,
                charset: Charset::Unicode,
            },
        );
        show(&model, &Picture::Overview, fit, &mut Default::default())?;
        report(
            format!("overview of {states} states"),
            format!("{:.1?}", started.elapsed()),
        );
    }
    Ok(())
}
