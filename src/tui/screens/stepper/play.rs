//! Going through the steps unaided, for a projector.

use std::time::{Duration, Instant};

use crate::tui::keys::{Action, Offer};

/// The seconds that a step may stay.
const PACES: [f32; 7] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 15.0];
const SLOWER: char = '<';
const FASTER: char = '>';

pub struct Play {
    pace: usize,
    /// When the step in sight came, while playing.
    since: Option<Instant>,
}

impl Default for Play {
    fn default() -> Self {
        Self {
            pace: 3,
            since: None,
        }
    }
}

impl Play {
    pub fn is_on(&self) -> bool {
        self.since.is_some()
    }

    pub fn set(&mut self, is_on: bool) {
        self.since = is_on.then(Instant::now);
    }

    /// How long until the next step is due.
    pub fn wait(&self) -> Option<Duration> {
        Some(Duration::from_secs_f32(PACES[self.pace]).saturating_sub(self.since?.elapsed()))
    }

    /// Changes the pace, and says whether the action was for that.
    pub fn update(&mut self, action: &Action) -> bool {
        self.pace = match action {
            Action::Text(SLOWER) => (self.pace + 1).min(PACES.len() - 1),
            Action::Text(FASTER) => self.pace.saturating_sub(1),
            _ => return false,
        };
        true
    }

    /// `key` starts and stops it.
    pub fn offers(&self, key: Action) -> [Offer; 2] {
        let mut pace = Offer::all(
            [Action::Text(SLOWER), Action::Text(FASTER)],
            format!("pace: {} s", PACES[self.pace]),
        );
        pace.in_bar = self.is_on();
        [
            Offer::new(key, if self.is_on() { "pause" } else { "play" }),
            pace,
        ]
    }
}
