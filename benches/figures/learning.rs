//! What learning costs until the hypothesis is right, beside the best peer's cost where that is known.

use std::time::Instant;

use anyhow::Result;
use fsmtutor::analysis::{LearnOptions, Model, learn_simulated};
use fsmtutor::engine::budget::Budget;
use itertools::Itertools;

use crate::measure::{self, from_environment, fsmtutor, report};
use crate::screens::quantile;

const SEEDS: u64 = 20;

pub fn run() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let file = scratch.path().join("machine.dot");
    std::fs::write(
        &file,
        fsmtutor([
            "generate",
            "--states",
            "1000",
            "--inputs",
            "5",
            "--outputs",
            "5",
            "--to",
            "dot",
        ])
        .output()?
        .stdout,
    )?;
    report(
        "learn, 1,000 states",
        measure::process(fsmtutor(["learn", "--simulate"]).arg(&file))?,
    );

    // A line has a model's path, its states, its inputs and the best peer's cost.
    let Some((models, table)) =
        from_environment("FSMTUTOR_MODELS").zip(from_environment("FSMTUTOR_LEARNING"))
    else {
        return Ok(());
    };
    let mut ratios = Vec::new();
    for (name, _, _, peer) in std::fs::read_to_string(table)?
        .lines()
        .skip(1)
        .filter_map(|line| line.split('\t').next_tuple())
    {
        let (model, mut costs, mut times) = (
            Model::read(&std::fs::read_to_string(models.join(name))?)?,
            Vec::new(),
            Vec::new(),
        );
        for seed in 0..SEEDS {
            let learn = |max_cost| {
                learn_simulated(
                    &model,
                    LearnOptions {
                        seed,
                        max_cost,
                        ..LearnOptions::default()
                    },
                    &mut Budget::default(),
                )
            };
            let cost = learn(None)?.cost_when_right.flatten();
            let started = Instant::now();
            learn(cost)?;
            times.push(started.elapsed());
            costs.push(cost.unwrap_or(u64::MAX));
        }
        let (cost, right) = (
            quantile(&costs, 0.5),
            costs.iter().filter(|&&cost| cost < u64::MAX).count(),
        );
        ratios.push(cost as f64 / peer.parse::<f64>()?);
        report(
            name,
            format!(
                "{cost}, {:.2} of the peer's, in {:.1?}; right in {right} of {SEEDS}",
                ratios[ratios.len() - 1],
                quantile(&times, 0.5)
            ),
        );
    }
    report(
        "geometric mean",
        format!(
            "{:.2}",
            (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
        ),
    );
    Ok(())
}
