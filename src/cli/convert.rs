//! `convert`: a machine in another format, or of another kind.

use std::path::PathBuf;

use super::{Input, Limits, Output, Printing, Result};
use crate::analysis::{ConvertOptions, convert};
use crate::engine::model::Kind;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    printing: Printing,
    /// Make it a machine of this kind, with the same output for every step
    #[arg(long, ignore_case = true)]
    kind: Option<NewKind>,
    /// Make an acceptor deterministic, by the subset construction
    #[arg(long)]
    determinize: bool,
    /// Make a nondeterministic machine observable, with the same answers
    #[arg(long, conflicts_with = "determinize")]
    observable: bool,
    /// Make the direct sum with this machine: both side by side, and either may start
    #[arg(long, value_name = "FILE")]
    sum: Option<PathBuf>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum NewKind {
    Mealy,
    Moore,
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let model = self.input.model()?;
        let other = self
            .sum
            .map(|path| self.input.reading.model(&path))
            .transpose()?;
        let options = ConvertOptions {
            sum: other.as_ref(),
            observable: self.observable,
            determinize: self.determinize,
            kind: self.kind.map(|kind| match kind {
                NewKind::Mealy => Kind::Mealy,
                NewKind::Moore => Kind::Moore,
            }),
        };
        self.limits
            .run([&model].into_iter().chain(&other), output, |budget| {
                convert(&model, options, self.printing.to, budget)
            })
    }
}
