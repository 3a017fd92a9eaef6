//! A slice beside its original, with what was dropped and why.

use std::cell::Cell;

use itertools::Itertools;
use ratatui::layout::Rect;

use crate::analysis::SliceEntry;
use crate::draw::{Charset, Role};
use crate::tui::canvas::{Canvas, Line, padded, span, split_bottom, split_left};
use crate::tui::keys::{Action, Offer};
use crate::tui::view::{Context, View};
use crate::tui::widgets::{list, prose};

const NAMES: [&str; 2] = ["R-slice", "FSM-slice"];
const IDEAS: [&str; 2] = [
    "Every word takes the same transitions in the R-slice as in the original.",
    "What runs in the FSM-slice runs in every configuration of the original.",
];

/// The two sides of an entry, each wrapped to `width`.
fn sides(entry: &SliceEntry, selected: bool, width: u16, charset: Charset) -> [Vec<Line>; 2] {
    let right = match &entry.sliced {
        None => span("dropped", Role::Bad),
        Some(same) if *same == entry.original => span(same, Role::Text),
        Some(changed) => span(changed, Role::Marked),
    };
    let left = span(
        &entry.original,
        if selected { Role::Selected } else { Role::Text },
    );
    [left, right].map(|text| {
        let mut lines = prose::wrap(&[text], width.saturating_sub(3).into(), charset);
        for (row, line) in lines.iter_mut().enumerate() {
            let lead = match (row, selected) {
                (0, true) => ">",
                (0, false) => " ",
                _ => "   ",
            };
            line.insert(0, span(lead, Role::Key));
        }
        lines
    })
}

pub struct Slices {
    entries: [Vec<SliceEntry>; 2],
    /// Which of the two slices is shown.
    shown: usize,
    cursor: usize,
    /// The first entry in sight, which drawing settles.
    top: Cell<usize>,
}

impl Slices {
    pub fn new(entries: [Vec<SliceEntry>; 2]) -> Self {
        Self {
            entries,
            shown: 0,
            cursor: 0,
            top: Cell::new(0),
        }
    }

    fn draw_entries(&self, insides: [Rect; 2], canvas: &mut Canvas) {
        let (entries, room, charset) = (&self.entries[self.shown], insides[0], canvas.charset);
        let wrapped = |at: usize| sides(&entries[at], at == self.cursor, room.width, charset);
        let height = |at: usize| wrapped(at).iter().map(Vec::len).max().unwrap_or(0);
        let upwards = (0..entries.len().min(self.cursor + 1))
            .rev()
            .scan(0, |used, at| {
                *used += height(at);
                (*used <= room.height.into()).then_some(at)
            });
        let highest = upwards.last().unwrap_or(self.cursor);
        self.top.set(self.top.get().clamp(highest, self.cursor));
        let (mut row, mut next) = (0, self.top.get());
        while next < entries.len() && row < room.height.into() {
            for (inside, lines) in insides.into_iter().zip(wrapped(next)) {
                for (line, row) in lines.iter().zip(row..) {
                    canvas.line(inside, row, line);
                }
            }
            (row, next) = (row + height(next), next + 1);
        }
        let below = next < entries.len() || row > room.height.into();
        canvas.more(insides[1], [false, self.top.get() > 0, below, false]);
    }
}

impl View for Slices {
    fn title(&self) -> String {
        format!("Slices › {}", NAMES[self.shown])
    }

    fn status(&self) -> String {
        let dropped = self.entries[self.shown]
            .iter()
            .filter(|entry| entry.sliced.is_none());
        format!("{} dropped", dropped.count())
    }

    fn offers(&self) -> Vec<Offer> {
        vec![
            Offer::vertical("why?"),
            Offer::new(Action::Swap, NAMES[1 - self.shown]),
        ]
    }

    fn update(&mut self, action: Action, _: &mut Context) {
        if action == Action::Swap {
            self.shown = 1 - self.shown;
        }
        let moved = list::moved(self.cursor, self.entries[0].len(), 5, &action);
        self.cursor = moved.unwrap_or(self.cursor);
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let (both, why) = split_bottom(area, 5);
        let (left, right) = split_left(both, both.width / 2);
        let insides = [
            canvas.pane(left, "Original"),
            canvas.pane(right, NAMES[self.shown]),
        ];
        self.draw_entries(insides, canvas);
        let entry = self.entries[self.shown].get(self.cursor);
        let reason = entry.map(|entry| span(format!("{}.\n", entry.why), Role::Text));
        let text = reason
            .into_iter()
            .chain([span(IDEAS[self.shown], Role::Dim)]);
        prose::draw(padded(canvas.pane(why, "Why")), &text.collect_vec(), canvas);
    }
}
