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
    /// The steps of work are used up.
    #[error("gave up at the budget")]
    Work,
    /// The search would hold too much.
    #[error("gave up at the memory limit")]
    Memory,
    /// The timeout has passed.
    #[error("gave up at the time limit")]
    Time,
    /// Somebody called [`Watch::cancel`].
    #[error("cancelled")]
    Cancelled,
}

/// How a search ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome<T, Proof = ()> {
    /// What was sought.
    Found(T),
    /// There is none, and this shows it.
    Absent(Proof),
    /// The search stopped, and nothing is known.
    GaveUp(GaveUp),
}

impl<T, Proof> Outcome<T, Proof> {
    /// What was found, if anything was.
    pub fn found(self) -> Option<T> {
        match self {
            Outcome::Found(value) => Some(value),
            Outcome::Absent(_) | Outcome::GaveUp(_) => None,
        }
    }

    /// Converts what was found, and keeps the other two endings.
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
    /// The work of all stages together, and how much of it cancels the job. Zero is no such limit.
    all_spent: AtomicU64,
    patience: AtomicU64,
    /// In millionths, the share that is done, where the job knows that.
    done: AtomicU64,
}

const MILLION: f64 = 1e6;

impl Watch {
    /// Makes the search give up at its next check.
    pub fn cancel(&self) {
        self.0.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether the job has done more work than its [patience](Budget::with_patience) allows.
    pub fn is_out_of_patience(&self) -> bool {
        (1..self.0.all_spent.load(Ordering::Relaxed))
            .contains(&self.0.patience.load(Ordering::Relaxed))
    }

    /// From 0 to 1, the share of the job that is done, or else of the budget that is spent. `None`
    /// if neither is known.
    pub fn progress(&self) -> Option<f64> {
        if let done @ 1.. = self.0.done.load(Ordering::Relaxed) {
            return Some(done as f64 / MILLION);
        }
        let limit = self.0.limit.load(Ordering::Relaxed);
        (limit < u64::MAX)
            .then(|| (self.0.spent.load(Ordering::Relaxed) as f64 / limit.max(1) as f64).min(1.0))
    }
}

/// How much work is left, and for how long.
///
/// A job may have several stages, such as flattening, unfolding and a search. [`Budget::new`] caps
/// them together. [`Budget::default`] gives each stage the work that is usual for it.
#[derive(Debug)]
pub struct Budget {
    limit: u64,
    /// What `limit` is outside of any [part](Self::within).
    whole: u64,
    /// Whether each [stage](Self::stage) starts with work of its own.
    renews: bool,
    spent: u64,
    /// The clock and the watch are looked at only when `spent` passes this.
    next_check: u64,
    /// What `spent` was at the last look.
    checked: u64,
    memory: usize,
    deadline: Option<Instant>,
    watch: Watch,
}

impl Budget {
    /// Some seconds of searching.
    pub const DEFAULT_WORK: u64 = 2_000_000_000;
    /// What one search may hold, in bytes, if its work was chosen.
    pub const MEMORY: usize = 2 << 30;
    /// The same for a default budget. With what it does not count, that is about 1 GB.
    pub const DEFAULT_MEMORY: usize = 800 << 20;
    const CHECK_EVERY: u64 = 1 << 16;

    /// A budget of so many steps in all.
    pub fn new(work: u64) -> Self {
        Self {
            limit: work,
            whole: work,
            renews: false,
            spent: 0,
            next_check: 0,
            checked: 0,
            memory: Self::MEMORY,
            deadline: None,
            watch: Watch::default(),
        }
    }

    /// No limit on work.
    pub fn unlimited() -> Self {
        Self::new(u64::MAX)
    }

    /// Also gives up once this much time has passed from now.
    pub fn with_timeout(mut self, timeout: Duration) -> Self {
        self.deadline = Instant::now().checked_add(timeout);
        self
    }

    /// Lets a search hold only so many bytes.
    pub fn with_memory(self, memory: usize) -> Self {
        Self { memory, ..self }
    }

    /// Cancels the job after this much work in all its stages. Up to then it goes exactly as it
    /// would without, which a smaller budget does not promise.
    pub fn with_patience(self, work: u64) -> Self {
        self.watch.0.patience.store(work, Ordering::Relaxed);
        self
    }

    /// Tells the watch that so many parts of the job are done, out of `all`.
    pub fn report(&self, done: usize, all: usize) {
        let share = (MILLION * done as f64 / all.max(1) as f64).clamp(1.0, MILLION);
        self.watch.0.done.store(share as u64, Ordering::Relaxed);
    }

    /// A handle for another thread to follow or cancel the work.
    pub fn watch(&self) -> Watch {
        self.watch.clone()
    }

    /// The steps of work done so far.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    /// The steps of work that are left.
    pub fn remaining(&self) -> u64 {
        self.limit.saturating_sub(self.spent)
    }

    /// Counts work, and fails once a limit is passed. It is cheap enough for inner loops.
    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<(), GaveUp> {
        self.spent = self.spent.saturating_add(work as u64);
        if self.spent < self.next_check {
            return Ok(());
        }
        self.check()
    }

    /// Refuses to go on if the search now holds more than it may.
    pub fn hold(&self, bytes: usize) -> Result<(), GaveUp> {
        if bytes > self.memory {
            return Err(GaveUp::Memory);
        }
        Ok(())
    }

    /// Runs a part of the work, which may use at most `work` of what is left.
    pub fn within<T>(&mut self, work: u64, part: impl FnOnce(&mut Budget) -> T) -> T {
        let before = (self.limit, self.renews);
        self.limit = self.limit.min(self.spent.saturating_add(work));
        (self.renews, self.next_check) = (false, 0);
        let result = part(self);
        (self.limit, self.renews) = before;
        result
    }

    /// Runs a part of the work, which may use at most half of the time that is left.
    pub fn in_half_the_time<T>(&mut self, part: impl FnOnce(&mut Budget) -> T) -> T {
        let (deadline, now) = (self.deadline, Instant::now());
        self.deadline = deadline.map(|end| now + end.saturating_duration_since(now) / 2);
        let result = part(self);
        self.deadline = deadline;
        result
    }

    /// Runs two parts at once, each with half of the work that is left.
    pub fn join<T: Send>(
        &mut self,
        one: impl FnOnce(&mut Budget) -> T,
        other: impl FnOnce(&mut Budget) -> T + Send,
    ) -> (T, T) {
        let (half, start) = (self.remaining() / 2, self.spent);
        let mut second = Self {
            limit: start + half,
            whole: self.whole,
            spent: start,
            checked: start,
            ..self.clock()
        };
        // A thread of its own, since those of a pool may all be waiting for this job.
        let results = std::thread::scope(|scope| {
            let beside = scope.spawn(|| other(&mut second));
            let first = self.within(half, one);
            (
                first,
                beside
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            )
        });
        // The watch has heard of that work already.
        self.checked += second.spent - start;
        self.spent += second.spent - start;
        results
    }

    /// Runs a stage of a job. It gets `usual` steps of a default budget, and all that is left of
    /// any other.
    pub fn stage<T>(&mut self, usual: u64, stage: impl FnOnce(&mut Budget) -> T) -> T {
        if !self.renews {
            return stage(self);
        }
        stage(&mut Self {
            limit: usual,
            whole: usual,
            ..self.clock()
        })
    }

    /// Runs a stage that usually gets [`Budget::DEFAULT_WORK`].
    pub fn search<T>(&mut self, search: impl FnOnce(&mut Budget) -> T) -> T {
        self.stage(Self::DEFAULT_WORK, search)
    }

    /// Whether the caller chose the amount of work.
    pub fn is_chosen(&self) -> bool {
        !self.renews
    }

    /// For a stream, which has no limit of size: only the time limit or a cancel stops it.
    pub fn clock(&self) -> Budget {
        Self {
            deadline: self.deadline,
            memory: self.memory,
            watch: self.watch(),
            ..Self::unlimited()
        }
    }

    #[cold]
    fn check(&mut self) -> Result<(), GaveUp> {
        self.watch.0.spent.store(self.spent, Ordering::Relaxed);
        self.watch.0.limit.store(self.whole, Ordering::Relaxed);
        let since = self.spent - std::mem::replace(&mut self.checked, self.spent);
        self.watch
            .0
            .all_spent
            .fetch_add(since.min(u64::from(u32::MAX)), Ordering::Relaxed);
        if self.spent > self.limit {
            return Err(GaveUp::Work);
        }
        if self.watch.0.cancelled.load(Ordering::Relaxed) || self.watch.is_out_of_patience() {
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
        Self {
            renews: true,
            memory: Self::DEFAULT_MEMORY,
            ..Self::new(Self::DEFAULT_WORK)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patience_runs_out_over_all_stages() {
        let mut budget = Budget::default().with_patience(250_000);
        let stages = [(); 4].map(|()| budget.search(|budget| budget.spend(100_000)).is_ok());
        assert_eq!(stages, [true, true, false, false]);
        assert!(
            budget.watch().is_out_of_patience() && !Budget::default().watch().is_out_of_patience()
        );
    }

    #[test]
    fn a_part_gets_half_the_time_and_the_rest_comes_back() {
        let hour = Duration::from_secs(3600);
        let mut budget = Budget::default().with_timeout(2 * hour);
        let whole = budget.deadline;
        let half = budget.in_half_the_time(|part| part.deadline);
        assert!(half.is_some_and(|end| end <= Instant::now() + hour));
        assert_eq!(budget.deadline, whole);
    }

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
    fn stages_share_a_chosen_budget_and_each_get_their_own_of_the_default() {
        let twice = |mut budget: Budget| [(); 2].map(|()| budget.stage(10, |stage| stage.spend(8)));
        assert_eq!(twice(Budget::default()), [Ok(()), Ok(())]);
        assert_eq!(twice(Budget::new(12)), [Ok(()), Err(GaveUp::Work)]);
        let stage = |part: &mut Budget| part.stage(10, |stage| stage.spend(8));
        assert_eq!(Budget::default().within(5, stage), Err(GaveUp::Work));
        let timed = Budget::default().with_timeout(Duration::ZERO);
        assert_eq!(twice(timed), [Err(GaveUp::Time); 2]);
    }

    #[test]
    fn cancelling_is_seen() {
        let mut budget = Budget::unlimited();
        budget.watch().cancel();
        assert_eq!(budget.spend(1), Err(GaveUp::Cancelled));
    }
}
