//! Checking experiments against the plain search for each mutant, and covers of large graphs.

use anyhow::{Result, ensure};
use fsmtutor::engine::budget::Budget;
use fsmtutor::engine::generate::{ring, uniform};
use fsmtutor::engine::model::{Automaton, Machine};
use fsmtutor::engine::nondet::{
    Experiment, Fate, MutantSeparator, Strategy, plain_search, random_machine, random_tree,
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

/// The baseline is one search for each mutant, without copying the machine. In full it takes
/// minutes, so it is timed on evenly spread mutants and scaled up.
fn experiment(name: &str, tree: &Automaton) -> Result<()> {
    const EVERY: usize = 211;
    let (separator, budget) = (MutantSeparator::of(tree), &mut Budget::unlimited());
    let build = || Experiment::of(tree, Strategy::Preamble, &mut Budget::unlimited());
    let built = build();
    let sample: Vec<_> = built.fates().step_by(EVERY).collect();
    let mut agree = true;
    let plain = call(|| {
        for &(mutant, fate) in &sample {
            let word = plain_search(&separator.rule(mutant), budget).found();
            agree &= word.is_none() == (fate == Fate::Inseparable);
        }
    });
    ensure!(agree, "the two ways disagree");
    let (plain, ours) = (plain * EVERY as u32, call(build));
    let (ratio, tally) = (plain.div_duration_f64(ours), built.tally());
    let separable = format!("{} of {} separable", tally.separated, tally.total());
    report(
        name,
        format!("{ours:.1?}; plain {plain:.1?}; {ratio:.0} times; {separable}"),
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
