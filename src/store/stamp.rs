//! When something was done.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};

/// Microseconds since 1970. Zero is "never".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Stamp(u64);

impl Stamp {
    pub const DAY: Duration = Duration::from_secs(24 * 60 * 60);

    /// Later than every stamp that this process made before, even if the clock is set back.
    pub fn now() -> Self {
        static LATEST: AtomicU64 = AtomicU64::new(0);
        LATEST.fetch_max(Self::from(SystemTime::now()).0, Ordering::Relaxed);
        Self(LATEST.fetch_add(1, Ordering::Relaxed))
    }

    /// Now, or just after `earlier` if that came from a computer whose clock runs ahead.
    pub fn after(earlier: Stamp) -> Self {
        Self::now().max(Self(earlier.0.saturating_add(1)))
    }

    pub fn later_by(self, time: Duration) -> Self {
        Self(self.0.saturating_add(time.as_micros() as u64))
    }

    /// Zero if `earlier` is not.
    pub fn since(self, earlier: Stamp) -> Duration {
        Duration::from_micros(self.0.saturating_sub(earlier.0))
    }

    pub fn is_never(&self) -> bool {
        self.0 == 0
    }
}

impl From<SystemTime> for Stamp {
    fn from(time: SystemTime) -> Self {
        Self(
            time.duration_since(UNIX_EPOCH)
                .unwrap_or_default()
                .as_micros() as u64,
        )
    }
}

impl From<Stamp> for SystemTime {
    fn from(stamp: Stamp) -> Self {
        UNIX_EPOCH
            .checked_add(Duration::from_micros(stamp.0))
            .unwrap_or(UNIX_EPOCH)
    }
}

impl std::fmt::Display for Stamp {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

/// A value of which the one set last counts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Latest<T> {
    pub value: T,
    set: Stamp,
}

impl<T> Latest<T> {
    pub fn replaced_by(&self, value: T) -> Self {
        let set = Stamp::after(self.set);
        Self { value, set }
    }

    pub fn merge(self, other: Self) -> Self {
        if other.set > self.set { other } else { self }
    }
}
