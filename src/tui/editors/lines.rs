//! A set of words, one a line. The last line is always free for a new one.

use std::cell::Cell;

use itertools::Itertools;
use ratatui::layout::{Rect, Size};

use super::{Edited, Editor};
use crate::draw::{Charset, Role, Sheet};
use crate::tui::canvas::{Canvas, cells, padded, span, split_bottom};
use crate::tui::keys::{Action, Offer};
use crate::tui::widgets::exhibit::Marked;
use crate::tui::widgets::field::Field;
use crate::tui::widgets::grid::Grid;
use crate::tui::widgets::scroll::Scroll;
use crate::tui::widgets::{list, prose};
use crate::tutor::Live;

const WIDTH_WITH_REMARKS: u16 = 46;
const NUMBER_WIDTH: usize = 5;

pub struct LinesEditor {
    /// Never empty. The line under the cursor is kept equal to `field`.
    lines: Vec<String>,
    cursor: usize,
    field: Field,
    legend: String,
    scroll: Scroll,
    area: Cell<Rect>,
    live: Live,
    detail: Grid,
    is_sheet: bool,
}

impl LinesEditor {
    pub fn new(legend: String) -> Self {
        Self {
            lines: vec![String::new()],
            cursor: 0,
            field: Field::default(),
            legend,
            scroll: Scroll::default(),
            area: Cell::default(),
            live: Live::default(),
            detail: Grid::default(),
            is_sheet: false,
        }
    }

    pub fn for_notes(legend: String) -> Self {
        Self {
            is_sheet: true,
            ..Self::new(legend)
        }
    }

    fn is_on_blank(&self) -> bool {
        self.field.text().trim().is_empty()
    }

    fn remark(&self, index: usize) -> Option<(String, Role)> {
        let is_filled = |line: &&String| !line.trim().is_empty();
        self.lines.get(index).filter(is_filled)?;
        let filled_before = self.lines[..index].iter().filter(is_filled).count();
        let (remark, role) = self.live.lines.as_ref()?.get(filled_before)?;
        let sign = if *role == Role::Bad { "! " } else { "" };
        Some((format!("{sign}{remark}"), *role))
    }

    /// Under the list: the line in hand, whole, if its row cuts it short, and else the legend.
    fn footnote(&self, width: u16, charset: Charset) -> String {
        let index = self.cursor.saturating_sub(self.is_on_blank().into());
        let remark = self.remark(index).map(|(remark, _)| format!("→ {remark}"));
        let whole = [self.lines[index].clone()]
            .into_iter()
            .chain(remark)
            .join(" ");
        match NUMBER_WIDTH + charset.width(&whole) > width.into() {
            true => whole,
            false => self.legend.clone(),
        }
    }

    /// Drops the blank lines but the last, and puts the cursor on what was line `target`.
    fn move_to(&mut self, target: usize) {
        let is_filled = |line: &String| !line.trim().is_empty();
        self.cursor = self
            .lines
            .iter()
            .take(target)
            .filter(|l| is_filled(l))
            .count();
        self.lines.retain(is_filled);
        self.lines.push(String::new());
        self.field = Field::new(&self.lines[self.cursor]);
    }
}

impl Editor for LinesEditor {
    fn text(&self) -> String {
        let filled = self.lines.iter().filter(|line| !line.trim().is_empty());
        filled.map(|line| format!("{line}\n")).join("")
    }

    fn set_text(&mut self, text: &str) {
        self.lines = text
            .lines()
            .map(|line| line.trim_start().to_owned())
            .collect();
        self.move_to(usize::MAX);
    }

    fn offers(&self) -> Vec<Offer> {
        let enter = if self.is_on_blank() {
            "check"
        } else {
            "next line"
        };
        let mut offers = vec![
            Offer::new(Action::Confirm, enter),
            Offer::vertical("word").quiet(),
        ];
        offers.extend((!self.is_on_blank()).then(|| Offer::new(Action::Remove, "delete")));
        offers
    }

    fn typing(&self) -> bool {
        true
    }

    fn update(&mut self, action: &Action) -> Edited {
        let (area, length) = (self.area.get(), self.lines.len());
        match action {
            Action::Confirm if self.is_on_blank() => return Edited::Submit,
            Action::Confirm => self.move_to(usize::MAX),
            Action::Remove => {
                self.lines[self.cursor].clear();
                self.move_to(self.cursor);
            }
            Action::Backspace if self.field.text().is_empty() => {
                self.move_to(self.cursor.saturating_sub(1));
            }
            Action::Paste(text) if text.trim().contains('\n') => {
                self.lines.extend(text.lines().map(str::to_owned));
                self.move_to(usize::MAX);
            }
            Action::Click(at) if area.contains(*at) => {
                self.move_to(self.scroll.offset() + usize::from(at.y - area.y));
            }
            Action::Up | Action::Down | Action::PageUp | Action::PageDown => {
                let target = list::moved(self.cursor, length + 1, self.scroll.page(), action);
                self.move_to(target.unwrap_or(self.cursor));
            }
            _ => {
                self.field.update(action);
                self.field.text().clone_into(&mut self.lines[self.cursor]);
            }
        }
        Edited::GoOn
    }

    fn annotate(&mut self, live: Live) {
        (self.live, self.detail) = (live, Grid::default());
    }

    fn line(&self) -> usize {
        self.cursor
    }

    fn size(&self, _: Charset) -> Size {
        let width = if self.live.lines.is_some() {
            WIDTH_WITH_REMARKS
        } else {
            super::line::WIDTH
        };
        let detail = self
            .live
            .detail
            .as_ref()
            .map_or(0, |detail| detail.rows.len() + 2);
        Size::new(
            width,
            cells(self.lines.len() + detail.max(2)).max(if self.is_sheet { 5 } else { 6 }),
        )
    }

    fn draw(&self, whole: Rect, _: &Marked, canvas: &mut Canvas) {
        let rows =
            |detail: &Sheet| cells(detail.rows.len() + 1).min(whole.height.saturating_sub(2));
        let (area, foot) = split_bottom(whole, self.live.detail.as_ref().map_or(0, rows));
        if let Some(detail) = &self.live.detail {
            self.detail
                .draw(foot, detail, Some((0, detail.columns.len())), canvas);
        }
        let footnote = self.footnote(area.width, canvas.charset);
        let rows = prose::wrap_text(&footnote, padded(area).width, canvas.charset).len();
        let spare = area.height.saturating_sub(cells(self.lines.len()));
        let (list, foot) = split_bottom(
            area,
            if spare >= cells(rows) && foot.is_empty() {
                cells(rows)
            } else {
                0
            },
        );
        prose::draw(padded(foot), &[span(footnote, Role::Dim)], canvas);
        self.area.set(list);
        let follow = Some(self.cursor..self.cursor + 1);
        let shown = self
            .scroll
            .settle(list.height.into(), self.lines.len(), follow);
        let widths = shown.clone().map(|index| canvas.width(&self.lines[index]));
        let remarks_at = (widths.max().unwrap_or(0) + 8).next_multiple_of(4).max(16);
        for (y, index) in shown.enumerate() {
            let pointer = if index == self.cursor { '>' } else { ' ' };
            let start = canvas.put(
                list,
                (0, y),
                &format!("{pointer}{:>2}. ", index + 1),
                Role::Dim,
            );
            if index == self.cursor {
                let field = Rect::new(list.x + cells(start), list.y + cells(y), list.width, 1);
                self.field
                    .draw(field.intersection(list), Role::Code, canvas);
            } else {
                canvas.put(list, (start, y), &self.lines[index], Role::Text);
            }
            if let Some((remark, role)) = self.remark(index) {
                // Remarks line up where they can, and else follow their line.
                let latest = usize::from(list.width).saturating_sub(canvas.width(&remark));
                let earliest = start + canvas.width(&self.lines[index]) + 2;
                canvas.put(
                    list,
                    (remarks_at.min(latest).max(earliest), y),
                    &remark,
                    role,
                );
            }
        }
        let (up, down) = self.scroll.more();
        canvas.more(whole, [false, up, down, false]);
    }

    #[cfg(test)]
    fn keys_for(&self, text: &str) -> Vec<Action> {
        let erase = (1..self.lines.len()).flat_map(|_| [Action::Up, Action::Remove]);
        let lines = text.lines().filter(|line| !line.trim().is_empty());
        let typed = lines.flat_map(|line| line.chars().map(Action::Text).chain([Action::Confirm]));
        erase.chain(typed).collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Tutor;

    #[test]
    fn the_legend_offers_no_empty_word() {
        let mut tutor = Tutor::at("list-configurations");
        assert!(!tutor.expect("Symbols").shows("eps"));
    }

    #[test]
    fn a_long_test_can_be_read_to_its_end() {
        let mut tutor = Tutor::at("web-shop");
        tutor
            .press("add back add back add back add back add next next<enter>")
            .expect("bill");
    }

    #[test]
    fn tests_and_their_feedback_leave_room_for_a_whole_chart() {
        let mut tutor = Tutor::at("all-defs");
        tutor.press("a<enter><enter>").expect("Your tests cover");
        assert!(!tutor.shows("more ▼"), "{}", tutor.screen());
    }
}
