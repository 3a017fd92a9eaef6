//! `show`: a machine as a table or a graph of text.

use super::{Drawing, Input, Limits, Output, Result};
use crate::analysis::{Picture, show};

#[derive(clap::Args)]
pub struct Arguments {
    /// What to draw; a graph if the machine is small enough, else an overview or a table
    #[arg(long = "as", value_name = "VIEW", ignore_case = true)]
    view: Option<View>,
    /// Write the overview as SVG
    #[arg(long, conflicts_with_all = ["around", "width", "ascii"])]
    svg: bool,
    /// Draw only this state and its neighbours
    #[arg(long, value_name = "STATE", conflicts_with = "view")]
    around: Option<String>,
    #[command(flatten)]
    drawing: Drawing,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum View {
    Table,
    Graph,
    /// A real model with its noise folded away
    Overview,
}

impl Arguments {
    pub fn run(self, output: &mut Output) -> Result {
        let model = self.input.model()?;
        anyhow::ensure!(
            !self.svg || matches!(self.view, Some(View::Overview)),
            "`--svg` needs `--as overview`; `convert --to svg` draws the whole graph"
        );
        let picture = match self.view {
            Some(View::Overview) if self.svg => Picture::OverviewAsSvg,
            Some(View::Overview) => Picture::Overview,
            Some(View::Table) => Picture::Table,
            Some(View::Graph) => Picture::Graph,
            None => self.around.map_or(Picture::Fitting, Picture::Around),
        };
        self.limits.run([&model], output, |budget| {
            show(&model, &picture, self.drawing.fit(), budget)
        })
    }
}
