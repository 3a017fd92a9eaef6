//! The flags that cap a search, and the bar that shows its progress.

use std::io::{self, IsTerminal};
use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::ProgressBar;

use crate::engine::budget::{Budget, Watch};

static GIVEN: OnceLock<Limits> = OnceLock::new();

#[derive(Clone, Copy, Default, clap::Args)]
pub struct Limits {
    /// Give up after this many steps of work
    #[arg(long, global = true, value_name = "WORK")]
    budget: Option<u64>,
    /// Give up after this long too
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

pub fn seconds(text: &str) -> anyhow::Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}

impl Limits {
    /// Any command may have to flatten or unfold its machine first, and that obeys the flags too.
    pub fn apply_to_all(self) {
        GIVEN.get_or_init(|| self);
    }

    pub fn without_timeout(mut self) -> Self {
        self.timeout = None;
        self
    }

    pub fn given() -> Self {
        GIVEN.get().copied().unwrap_or_default()
    }

    /// For a stream, which has no limit of size: only `--timeout` stops it.
    pub fn clock(&self) -> Budget {
        self.timed(Budget::unlimited())
    }

    fn timed(&self, budget: Budget) -> Budget {
        match self.timeout {
            Some(timeout) => budget.with_timeout(timeout),
            None => budget,
        }
    }

    /// Runs `search` on `--budget`, else on `default_work`. On a terminal a slow one gets a bar.
    pub fn search<T>(&self, default_work: u64, search: impl FnOnce(&mut Budget) -> T) -> T {
        let mut budget = self.timed(Budget::new(self.budget.unwrap_or(default_work)));
        if !io::stderr().is_terminal() {
            return search(&mut budget);
        }
        let watch = budget.watch();
        thread::scope(|scope| {
            let (_running, ended) = mpsc::channel();
            scope.spawn(move || show_progress(&watch, &ended));
            search(&mut budget)
        })
    }
}

fn show_progress(watch: &Watch, ended: &mpsc::Receiver<()>) {
    const PERCENT: f64 = 100.0;
    let mut bar = None;
    while ended.recv_timeout(Duration::from_millis(300)) == Err(RecvTimeoutError::Timeout) {
        let bar = bar.get_or_insert_with(|| ProgressBar::new(PERCENT as u64));
        bar.set_position((watch.progress() * PERCENT) as u64);
    }
    if let Some(bar) = bar {
        bar.finish_and_clear();
    }
}
