//! Work that may take long, on a thread of its own.

use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use crate::engine::budget::{Budget, Watch};

/// Dropping a job cancels it.
pub struct Job<T> {
    result: Receiver<T>,
    watch: Watch,
}

/// How often a view with a running job should poll it.
pub const POLL: Duration = Duration::from_millis(25);

impl<T: Send + 'static> Job<T> {
    pub fn start(mut budget: Budget, work: impl FnOnce(&mut Budget) -> T + Send + 'static) -> Self {
        let (done, result) = mpsc::channel();
        let watch = budget.watch();
        // Nobody waits for the result of a job that was dropped.
        thread::spawn(move || drop(done.send(work(&mut budget))));
        Self { result, watch }
    }

    /// The result, once. It waits a moment, so that quick work shows with the key that asked for it.
    pub fn poll(&self) -> Option<T> {
        self.result.recv_timeout(Duration::from_millis(1)).ok()
    }

    /// The share of the budget that is spent.
    pub fn progress(&self) -> f64 {
        self.watch.progress().unwrap_or(0.0)
    }

    /// Whether it was stopped for being long, so that its result says nothing.
    pub fn is_out_of_patience(&self) -> bool {
        self.watch.is_out_of_patience()
    }

    /// Asks the work to stop, and to hand in what it has.
    pub fn cancel(&self) {
        self.watch.cancel();
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.watch.cancel();
    }
}
