//! Checking experiments against the plain search for each mutant, and covers of large graphs.

use std::time::Instant;

use anyhow::{Result, ensure};
use fsmtutor::engine::budget::Budget;
use fsmtutor::engine::generate::{ring, uniform};
use fsmtutor::engine::model::{Automaton, Machine};
use fsmtutor::engine::nondet::{
    Experiment, Hunt, Mutant, Strategy, plain_search, random_machine, random_tree,
};
use fsmtutor::engine::random::Random;
use fsmtutor::format::{self, Format};

use crate::measure::{call, fsmtutor, process, report};

pub fn run() -> Result<()> {
    let random = &mut Random::new(1);
    // The last has no choice, which leaves the short cuts least to gain.
    for (states, inputs, height) in [(1000, 2, 6), (1000, 2, 8), (1000, 3, 5), (1023, 2, 9)] {
        let tree = random_tree((states, inputs, 2), Some(height), random)?;
        experiment(
            &format!("tree of {states} states, {inputs} inputs, height {height}"),
            &tree,
        )?;
    }
    let cyclic = random_machine((100, 4, 4), 40, random)?;
    let took = call(|| Experiment::of(&cyclic, Strategy::Preamble, &mut Budget::unlimited()));
    report(
        "experiment, 100 states with cycles and 40 choices",
        format!("{took:.1?}"),
    );

    covers(
        "random, 10,000 transitions",
        uniform(2_500, 4, 2, random)?.to_automaton(),
    )?;
    covers("ring, 10,000 transitions", ring(5_000, 2)?.to_automaton())?;
    covers("tree, 10,000 transitions", looped_tree(10_000, random)?)?;
    covers(
        "random, 1,000,000 transitions",
        uniform(100_000, 10, 2, random)?.to_automaton(),
    )
}

/// The baseline is one search for each mutant, on one thread, without copying the machine.
fn experiment(name: &str, tree: &Automaton) -> Result<()> {
    let (hunt, start, budget) = (Hunt::of(tree), Instant::now(), &mut Budget::unlimited());
    let words = Mutant::all(tree).filter_map(|m| plain_search(&hunt.rule(m), budget).found());
    let (separable, plain) = (words.count(), start.elapsed());
    let build = |strategy| Experiment::of(tree, strategy, &mut Budget::unlimited());
    let tally = build(Strategy::Preamble).tally();
    ensure!(tally.separated == separable, "the two ways disagree");
    let ours = call(|| build(Strategy::Preamble));
    let ratio = plain.as_secs_f64() / ours.as_secs_f64();
    let mutants = tally.total();
    report(
        name,
        format!(
            "{ours:.1?}; plain {plain:.1?}; {ratio:.0} times; {separable} of {mutants} separable"
        ),
    );
    Ok(())
}

/// A tree whose leaves lead back to the root: every arrow near the root is repeated many times.
fn looped_tree(transitions: usize, random: &mut Random) -> Result<Automaton> {
    let tree = random_tree((transitions + 1, 2, 2), None, random)?;
    let inner: Vec<_> = tree
        .states()
        .ids()
        .filter(|&s| !tree.leaving(s).is_empty())
        .collect();
    let image = |state| {
        Some(if tree.leaving(state).is_empty() {
            tree.initial()
        } else {
            state
        })
    };
    Ok(tree.mapped(&inner, image))
}

/// Whole commands, with the reading of the file.
fn covers(name: &str, machine: Automaton) -> Result<()> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(
        &file,
        format::to_text(&Machine::Plain(machine), Format::Dot)?,
    )?;
    let flow = process(fsmtutor(["paths", "--cheapest"]).arg(file.path()))?;
    report(format!("paths --cheapest, {name}"), flow);
    report(
        format!("paths, {name}"),
        process(fsmtutor(["paths"]).arg(file.path()))?,
    );
    Ok(())
}
