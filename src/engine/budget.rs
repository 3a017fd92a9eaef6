//! The cap on work that every search which can blow up takes.
//!
//! Work is counted in elementary steps (about one table look-up each), not in time, so that a
//! verdict is the same on every machine.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

/// Why a search stopped without an answer. It never means that there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum GaveUp {
    #[error("gave up at the budget")]
    Work,
    #[error("gave up at the memory limit")]
    Memory,
    #[error("gave up at the time limit")]
    Time,
    #[error("cancelled")]
    Cancelled,
}

/// How a search ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome<T, Proof = ()> {
    Found(T),
    Absent(Proof),
    GaveUp(GaveUp),
}

impl<T, Proof> Outcome<T, Proof> {
    pub fn found(self) -> Option<T> {
        match self {
            Outcome::Found(value) => Some(value),
            Outcome::Absent(_) | Outcome::GaveUp(_) => None,
        }
    }

    pub fn map<U>(self, convert: impl FnOnce(T) -> U) -> Outcome<U, Proof> {
        match self {
            Outcome::Found(value) => Outcome::Found(convert(value)),
            Outcome::Absent(proof) => Outcome::Absent(proof),
            Outcome::GaveUp(why) => Outcome::GaveUp(why),
        }
    }

    /// The word that JSON uses.
    pub fn status(&self) -> &'static str {
        match self {
            Outcome::Found(_) => "found",
            Outcome::Absent(_) => "absent",
            Outcome::GaveUp(_) => "gave_up",
        }
    }
}

impl<T> Outcome<T> {
    /// Lets a search go on from another with `?`.
    pub fn into_result(self) -> Result<Option<T>, GaveUp> {
        match self {
            Outcome::Found(value) => Ok(Some(value)),
            Outcome::Absent(()) => Ok(None),
            Outcome::GaveUp(why) => Err(why),
        }
    }
}

/// Lets a search use `?` on its budget.
impl<T> From<Result<Option<T>, GaveUp>> for Outcome<T> {
    fn from(result: Result<Option<T>, GaveUp>) -> Self {
        match result {
            Ok(Some(value)) => Outcome::Found(value),
            Ok(None) => Outcome::Absent(()),
            Err(why) => Outcome::GaveUp(why),
        }
    }
}

/// Another thread's view of a running search.
#[derive(Clone, Debug, Default)]
pub struct Watch(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    cancelled: AtomicBool,
    spent: AtomicU64,
    limit: AtomicU64,
}

impl Watch {
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Ordering::Relaxed);
    }

    /// The share of the budget that is spent, from 0 to 1.
    pub fn progress(&self) -> f64 {
        let limit = self.0.limit.load(Ordering::Relaxed).max(1);
        (self.0.spent.load(Ordering::Relaxed) as f64 / limit as f64).min(1.0)
    }
}

#[derive(Debug)]
pub struct Budget {
    limit: u64,
    spent: u64,
    /// The clock and the watch are looked at only when `spent` passes this.
    next_check: u64,
    deadline: Option<Instant>,
    watch: Watch,
}

impl Budget {
    /// Some seconds of searching.
    pub const DEFAULT_WORK: u64 = 2_000_000_000;
    /// What one search may hold, in bytes.
    pub const MEMORY: usize = 2 << 30;
    const CHECK_EVERY: u64 = 1 << 16;

    pub fn new(work: u64) -> Self {
        let watch = Watch::default();
        watch.0.limit.store(work, Ordering::Relaxed);
        Self {
            limit: work,
            spent: 0,
            next_check: 0,
            deadline: None,
            watch,
        }
    }

    pub fn unlimited() -> Self {
        Self::new(u64::MAX)
    }

    pub fn with_timeout(mut self, timeout: Duration) -> Self {
        self.deadline = Instant::now().checked_add(timeout);
        self
    }

    pub fn watch(&self) -> Watch {
        self.watch.clone()
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn remaining(&self) -> u64 {
        self.limit.saturating_sub(self.spent)
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), GaveUp> {
        self.spent = self.spent.saturating_add(work as u64);
        if self.spent < self.next_check {
            return Ok(());
        }
        self.check()
    }

    /// Refuses to go on if the search now holds more than [`Budget::MEMORY`].
    pub fn hold(&self, bytes: usize) -> Result<(), GaveUp> {
        if bytes > Self::MEMORY {
            return Err(GaveUp::Memory);
        }
        Ok(())
    }

    /// Runs a stage that may use at most `work` of what is left.
    pub fn within<T>(&mut self, work: u64, stage: impl FnOnce(&mut Budget) -> T) -> T {
        let whole = self.limit;
        self.limit = whole.min(self.spent.saturating_add(work));
        self.next_check = 0;
        let result = stage(self);
        self.limit = whole;
        result
    }

    #[cold]
    fn check(&mut self) -> Result<(), GaveUp> {
        self.watch.0.spent.store(self.spent, Ordering::Relaxed);
        if self.spent > self.limit {
            return Err(GaveUp::Work);
        }
        if self.watch.0.cancelled.load(Ordering::Relaxed) {
            return Err(GaveUp::Cancelled);
        }
        if self.deadline.is_some_and(|end| Instant::now() >= end) {
            return Err(GaveUp::Time);
        }
        let next = self.spent.saturating_add(Self::CHECK_EVERY);
        self.next_check = next.min(self.limit.saturating_add(1));
        Ok(())
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(Self::DEFAULT_WORK)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_the_limit_may_be_spent() {
        let mut budget = Budget::new(10);
        assert_eq!((0..20).take_while(|_| budget.spend(1).is_ok()).count(), 10);
    }

    #[test]
    fn a_stage_that_gives_up_leaves_the_rest() {
        let mut budget = Budget::new(100);
        assert_eq!(budget.within(5, |stage| stage.spend(6)), Err(GaveUp::Work));
        assert_eq!(budget.spend(94), Ok(()));
        assert_eq!(budget.spend(1), Err(GaveUp::Work));
    }

    #[test]
    fn cancelling_is_seen() {
        let mut budget = Budget::unlimited();
        budget.watch().cancel();
        assert_eq!(budget.spend(1), Err(GaveUp::Cancelled));
    }
}
