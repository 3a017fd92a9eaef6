//! The flags that cap a search, and the bar that shows its progress.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish};

use super::output::note;
use super::{Output, Result};
use crate::analysis::{self, Model, Report};
use crate::engine::budget::{Budget, Watch};

#[derive(Clone, Copy, Default, clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct Limits {
    /// Give up after this many steps of work in all
    #[arg(long, value_name = "WORK")]
    pub budget: Option<u64>,
    /// Give up after this long too
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
}

pub fn seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

impl Limits {
    pub fn budget(self) -> Budget {
        let budget = self.budget.map_or_else(Budget::default, Budget::new);
        self.timeout.into_iter().fold(budget, Budget::with_timeout)
    }

    /// Runs a job on these models, and prints its report.
    pub fn run<'a, R: Report>(
        self,
        models: impl IntoIterator<Item = &'a Model>,
        output: &mut Output,
        job: impl FnOnce(&mut Budget) -> analysis::Result<R>,
    ) -> Result {
        output.promise(R::KEYS);
        output.report(&self.spend(models, job)?)
    }

    /// Does some work within the limits, and then prints the models' notes. On a terminal, slow
    /// work gets a bar.
    pub fn spend<'a, T>(
        self,
        models: impl IntoIterator<Item = &'a Model>,
        work: impl FnOnce(&mut Budget) -> T,
    ) -> T {
        let mut budget = self.budget();
        let result = thread::scope(|scope| {
            let ((_running, ended), watch) = (mpsc::channel(), budget.watch());
            if io::stderr().is_terminal() {
                scope.spawn(move || show_progress(&watch, &ended));
            }
            work(&mut budget)
        });
        models
            .into_iter()
            .flat_map(Model::take_notes)
            .for_each(note);
        result
    }
}

fn show_progress(watch: &Watch, ended: &mpsc::Receiver<()>) {
    const PERCENT: f64 = 100.0;
    let mut bar = None;
    while ended.recv_timeout(Duration::from_millis(300)) == Err(RecvTimeoutError::Timeout) {
        // A bar would be drawn in among the lines of a stream.
        match watch.progress() {
            Some(share) => {
                let new = || ProgressBar::new(PERCENT as u64).with_finish(ProgressFinish::AndClear);
                bar.get_or_insert_with(new)
                    .set_position((share * PERCENT) as u64);
            }
            None => bar = None,
        }
    }
}
