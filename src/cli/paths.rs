//! `paths`: walks from the transition matrix.

use super::{Input, Limits, Output, Result};
use crate::analysis::paths::{CellOptions, Ends, Listing, cell, cover, expression, matrix};
use crate::engine::paths::MAX_POWER;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("instead"))]
pub struct Arguments {
    /// Where the walks start [default: the initial state]
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    from: Option<String>,
    /// Where they end [default: the only accepting state, else where they start]
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    to: Option<String>,
    /// The power of the matrix [default: the first whose cell takes every transition]
    #[arg(long, value_name = "N", value_parser = power)]
    length: Option<usize>,
    /// List at most this many walks of a cell [default: 20; with --json 10000]
    #[arg(long, value_name = "COUNT")]
    limit: Option<usize>,
    /// Print the whole matrix, or with --length that power of it
    #[arg(long, group = "instead", conflicts_with_all = ["from", "to"])]
    matrix: bool,
    /// Print the path expression: all the walks, of any length
    #[arg(long, group = "instead", conflicts_with_all = ["length", "limit"])]
    expression: bool,
    /// Print only the cheapest cover, a walk a line
    #[arg(long, group = "instead", conflicts_with_all = ["length", "limit"])]
    cheapest: bool,
    /// As --cheapest, for every run of N + 1 transitions (N-switch coverage)
    #[arg(long, value_name = "N", group = "instead", conflicts_with_all = ["length", "limit"])]
    switch: Option<u16>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    input: Input,
}

fn power(text: &str) -> anyhow::Result<usize> {
    let power = text.parse()?;
    anyhow::ensure!(
        power <= MAX_POWER,
        "that is past the limit of {MAX_POWER} steps"
    );
    Ok(power)
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let (model, limits) = (&self.input.model()?, self.limits);
        let ends = Ends {
            from: self.from.as_deref(),
            to: self.to.as_deref(),
        };
        let usual = Listing::About(if output.wants_json() { 10_000 } else { 20 });
        let (length, listing) = (self.length, self.limit.map_or(usual, Listing::Exactly));
        match self.switch.or(self.cheapest.then_some(0)) {
            Some(switches) => limits.run([model], output, |budget| {
                cover(model, ends, switches.into(), budget)
            }),
            None if self.matrix => limits.run([model], output, |budget| {
                matrix(model, length.unwrap_or(1), listing, budget)
            }),
            None if self.expression => {
                limits.run([model], output, |budget| expression(model, ends, budget))
            }
            None => limits.run([model], output, |budget| {
                cell(model, ends, CellOptions { length, listing }, budget)
            }),
        }
    }
}
