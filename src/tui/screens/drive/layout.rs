//! Where the panes of a drive go: on a whole screen, or small beside a lesson.

use ratatui::layout::{Constraint, Layout, Rect, Size};

use super::panes::{Pane, Spot};
use super::run::Seat;
use super::{Dialog, Drive, Maximized};
use crate::draw::Charset;
use crate::tui::canvas::{Canvas, framed, split_bottom, split_left, split_top};
use crate::tui::widgets::graph::fit_in;

/// From this width on, the picture stands beside the other panes.
const WIDE: u16 = 150;
/// The table and the run get at least this many rows under the picture.
const LOWER_ROWS: u16 = 8;

fn needs(seat: &Seat, pane: Pane, room: Size, charset: Charset) -> Size {
    framed(seat.panes.size(pane, fit_in(room, charset)))
}

fn holds(room: Size, needed: Size) -> bool {
    needed.width <= room.width && needed.height <= room.height
}

impl Drive {
    /// The content is laid out for `room`, of which `area` may be only the part that it needs.
    fn draw_pane(&self, seat: &Seat, pane: Pane, (area, room): (Rect, Size), canvas: &mut Canvas) {
        let title = match seat.label.as_str() {
            "" => seat.panes.title(pane),
            label => label,
        };
        let (inside, fit) = (canvas.pane(area, title), fit_in(room, canvas.charset));
        seat.panes.draw(
            &seat.driving,
            Spot {
                pane,
                area: inside,
                fit,
                selected: self.picker.selected(),
            },
            canvas,
        );
    }

    fn draw_run(&self, area: Rect, canvas: &mut Canvas) {
        let inside = canvas.pane(area, "Run");
        let spare = inside.height.saturating_sub(self.strip.height(&self.run));
        let rows = self.picker.rows(inside.width, canvas.charset);
        let (strip, picker) =
            split_bottom(inside, rows.min(spare.div_ceil(2).max(spare.min(2))).max(1));
        self.strip.draw(strip, inside, &self.run, canvas);
        self.picker.draw(picker, canvas);
    }

    fn run_height(&self) -> u16 {
        self.strip.height(&self.run) + 3
    }

    /// The one pane that each machine gets: its picture if all of those fit.
    fn pane_for(&self, room: Size, charset: Charset) -> Pane {
        let fits = |seat| holds(room, needs(seat, Pane::Picture, room, charset));
        let by_room = || {
            if self.run.seats.iter().all(fits) {
                Pane::Picture
            } else {
                Pane::Details
            }
        };
        self.wanted.unwrap_or_else(by_room)
    }

    fn draw_side_by_side(&self, area: Rect, pane: Option<Pane>, canvas: &mut Canvas) -> Pane {
        let shares = self.run.seats.iter().map(|_| Constraint::Fill(1));
        let areas = Layout::horizontal(shares).split(area);
        let room = areas.first().map_or(Size::ZERO, |first| first.as_size());
        let pane = pane.unwrap_or_else(|| self.pane_for(room, canvas.charset));
        for (seat, &area) in self.run.seats.iter().zip(areas.iter()) {
            self.draw_pane(seat, pane, (area, room), canvas);
        }
        pane
    }

    pub(super) fn draw_whole(&self, area: Rect, canvas: &mut Canvas) {
        self.only_pane.set(None);
        match (self.maximized, &self.run.seats[..]) {
            (Some(Maximized::Run), _) => self.draw_run(area, canvas),
            (Some(Maximized::Pane(pane)), _) => {
                self.draw_side_by_side(area, Some(pane), canvas);
            }
            (None, [seat]) if area.height >= 2 * LOWER_ROWS => self.draw_three(seat, area, canvas),
            (None, _) => self.draw_small(area, canvas),
        }
    }

    fn draw_three(&self, seat: &Seat, area: Rect, canvas: &mut Canvas) {
        let charset = canvas.charset;
        let details = needs(seat, Pane::Details, area.as_size(), charset);
        let (picture, room, table, run);
        if area.width >= WIDE {
            let side;
            (picture, side) = split_left(
                area,
                area.width - details.width.clamp(50, area.width * 2 / 5),
            );
            (table, run) = split_top(side, details.height.min(side.height * 2 / 3));
            room = picture.as_size();
        } else {
            // A picture that is a little too tall may take rows from a short table.
            let lower = details
                .height
                .clamp(self.run_height(), LOWER_ROWS.max(area.height / 3));
            room = Size::new(area.width, area.height - lower);
            let rest;
            (picture, rest) = split_top(
                area,
                needs(seat, Pane::Picture, room, charset)
                    .height
                    .min(room.height),
            );
            (table, run) = split_left(rest, details.width.clamp(area.width / 3, area.width / 2));
        }
        self.draw_pane(seat, Pane::Picture, (picture, room), canvas);
        self.draw_pane(seat, Pane::Details, (table, table.as_size()), canvas);
        self.draw_run(run, canvas);
    }

    /// One pane for each machine, and the run under them.
    pub fn draw_small(&self, area: Rect, canvas: &mut Canvas) {
        let (panes, run) = split_bottom(area, self.run_height());
        self.only_pane
            .set(Some(self.draw_side_by_side(panes, None, canvas)));
        self.draw_run(run, canvas);
    }

    /// Draws beside a lesson's text, and returns the area that is left for the text. A picture too
    /// wide for its half takes the whole width at the top.
    pub fn draw_beside(&self, area: Rect, text: Size, canvas: &mut Canvas) -> Rect {
        let charset = canvas.charset;
        let (left, right) = split_left(area, text.width);
        let beside = Size::new(right.width, right.height.saturating_sub(self.run_height()));
        let above = Size::new(area.width, area.height.saturating_sub(text.height));
        let wide = self.run.seats.first().filter(|seat| {
            let fits = |room| holds(room, needs(seat, Pane::Picture, room, charset));
            self.wanted != Some(Pane::Details) && !fits(beside) && fits(above)
        });
        let Some(seat) = wide else {
            self.draw_small(right, canvas);
            return left;
        };
        let (picture, rest) = split_top(area, needs(seat, Pane::Picture, above, charset).height);
        let (left, run) = split_left(rest, text.width.max(area.width * 5 / 8));
        self.only_pane.set(Some(Pane::Picture));
        self.draw_pane(seat, Pane::Picture, (picture, above), canvas);
        self.draw_run(run, canvas);
        left
    }

    pub fn draw_dialog(&self, area: Rect, canvas: &mut Canvas) {
        match &self.dialog {
            Some(Dialog::Word(prompt)) => prompt.draw(area, canvas),
            Some(Dialog::Choice(menu)) => menu.draw(area, canvas),
            None => {}
        }
    }
}
