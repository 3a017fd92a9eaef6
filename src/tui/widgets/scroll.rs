//! A window that slides over something longer.

use std::cell::Cell;
use std::ops::Range;

/// Drawing alone knows the window's size, so drawing settles the offset.
#[derive(Clone, Debug, Default)]
pub struct Scroll {
    offset: Cell<usize>,
    window: Cell<usize>,
    total: Cell<usize>,
    followed: Cell<Option<(usize, usize)>>,
}

impl Scroll {
    pub fn by(&self, steps: isize) {
        let last = self.total.get().saturating_sub(self.window.get());
        (self.offset).set(self.offset.get().saturating_add_signed(steps).min(last));
    }

    /// The next drawing moves it back if nothing has been added after that end.
    pub fn start_before_the_end(&self, steps: usize) {
        self.offset.set(self.total.get().saturating_sub(steps));
    }

    /// How far a page key moves: one step less than the window, to keep the place.
    pub fn page(&self) -> isize {
        self.window.get().saturating_sub(1).max(1) as isize
    }

    /// Whether there is more before the window, and after it, as last drawn.
    pub fn more(&self) -> (bool, bool) {
        let end = self.offset.get() + self.window.get();
        (self.offset.get() > 0, end < self.total.get())
    }

    pub fn offset(&self) -> usize {
        self.offset.get()
    }

    /// The visible stretch. It moves only if `follow` is new and out of sight, so the user can
    /// scroll away from it.
    pub fn settle(
        &self,
        window: usize,
        total: usize,
        follow: Option<Range<usize>>,
    ) -> Range<usize> {
        let mut offset = self.offset.get();
        let resized = self.window.replace(window) != window;
        self.total.set(total);
        let ends = follow.map(|range| (range.start, range.end));
        let moved = self.followed.replace(ends) != ends;
        if let Some((start, end)) = ends.filter(|_| moved || resized) {
            offset = offset.max(end.saturating_sub(window)).min(start);
        }
        offset = offset.min(total.saturating_sub(window));
        self.offset.set(offset);
        offset..total.min(offset + window)
    }
}
