//! A question's table, graph or text in a pane.

use ratatui::layout::{Rect, Size};

use super::graph::GraphPane;
use super::grid::Grid;
use super::scroll::Scroll;
use crate::draw::{Cells, Fit, Marks, Role, clusters};
use crate::format::chart::picture;
use crate::tui::canvas::{Canvas, cells, framed, padded};
use crate::tui::keys::{Action, Offer};
use crate::tutor::{Body, Exhibit, Sheet};

/// Cells by the labels of their row and column. With an empty column, the row's label is meant.
pub type Marked = [(String, String)];

pub fn is_marked(marked: &Marked, row: &str, column: &str) -> bool {
    marked.iter().any(|cell| cell.0 == row && cell.1 == column)
}

/// A sheet with marks on some cells.
fn with_marks<'a>(sheet: &'a Sheet, marked: &'a Marked) -> impl Cells {
    sheet.with_roles(|place @ (row, column)| {
        let row = row.checked_sub(1).and_then(|row| sheet.rows.get(row));
        let heading = if column == 0 {
            String::new()
        } else {
            sheet.text((0, column))
        };
        match row.is_some_and(|row| is_marked(marked, &row.label, &heading)) {
            true => Role::Marked,
            false => sheet.role(place),
        }
    })
}

enum Shown {
    Sheet(Grid),
    Graph(GraphPane),
    Text([Scroll; 2]),
}

pub struct ExhibitPane {
    exhibit: Exhibit,
    shown: Shown,
}

impl ExhibitPane {
    /// Takes over from `old` what it can: its scrolling, and the layout of the same graph.
    pub fn in_place_of(old: Option<Self>, exhibit: Exhibit) -> Self {
        let is_same = old
            .as_ref()
            .is_some_and(|old| old.exhibit.body == exhibit.body);
        let shown = match (&exhibit.body, old.map(|old| old.shown)) {
            (_, Some(shown)) if is_same => shown,
            (Body::Sheet(_), Some(shown @ Shown::Sheet(_)))
            | (Body::Text(_), Some(shown @ Shown::Text(_))) => shown,
            (Body::Sheet(_), _) => Shown::Sheet(Grid::default()),
            (Body::Text(_), _) => Shown::Text(Default::default()),
            (Body::Graph(diagram), _) => Shown::Graph(GraphPane::new(diagram.clone())),
            (Body::Chart { chart, numbered }, _) => {
                let (chart, numbered) = (chart.clone(), *numbered);
                Shown::Graph(GraphPane::drawn_by(move |fit| {
                    picture(&chart, numbered, fit)
                }))
            }
        };
        Self { exhibit, shown }
    }

    pub fn title(&self) -> &str {
        &self.exhibit.title
    }

    pub fn could_fit(&self, room: Size) -> bool {
        !matches!(&self.shown, Shown::Graph(graph) if !graph.could_fit(room))
    }

    pub fn is_cramped(&self, fit: Fit) -> bool {
        matches!(&self.shown, Shown::Graph(graph) if graph.is_cramped(fit))
    }

    /// The room that it needs with its frame, if a graph is laid out for `fit`.
    pub fn size(&self, fit: Fit) -> Size {
        let content = match (&self.shown, &self.exhibit.body) {
            (Shown::Sheet(grid), Body::Sheet(sheet)) => {
                // Past the room too, so that a layout can tell how much it would hide.
                grid.size(sheet, cells(2 * fit.width), fit.charset)
            }
            (Shown::Graph(graph), _) => graph.size(fit),
            (_, Body::Text(text)) => {
                let widths = text.lines().map(|line| fit.charset.width(line));
                Size::new(
                    cells(widths.max().unwrap_or(0) + 2),
                    cells(text.lines().count()),
                )
            }
            _ => Size::ZERO,
        };
        framed(Size::new(
            content
                .width
                .max(cells(fit.charset.width(self.title()) + 2)),
            content.height,
        ))
    }

    pub fn offers(&self) -> Vec<Offer> {
        let overflows = match &self.shown {
            Shown::Graph(graph) => return graph.offers(),
            Shown::Sheet(grid) => grid.overflows(),
            Shown::Text(scrolls) => scrolls.iter().any(|s| s.more() != (false, false)),
        };
        overflows.then(Offer::pan).into_iter().collect()
    }

    /// Scrolls by the pan and page keys.
    pub fn update(&mut self, action: &Action) {
        match (&mut self.shown, action) {
            (Shown::Sheet(grid), _) => grid.update(action),
            (Shown::Graph(graph), _) => graph.update(action),
            (Shown::Text([across, _]), Action::PanLeft) => across.by(-8),
            (Shown::Text([across, _]), Action::PanRight) => across.by(8),
            (Shown::Text([_, down]), Action::PanUp) => down.by(-1),
            (Shown::Text([_, down]), Action::PanDown) => down.by(1),
            (Shown::Text([_, down]), Action::PageUp) => down.by(-down.page()),
            (Shown::Text([_, down]), Action::PageDown) => down.by(down.page()),
            (Shown::Text(..), _) => {}
        }
    }

    /// Draws the frame too.
    pub fn draw(&self, area: Rect, fit: Fit, marked: &Marked, canvas: &mut Canvas) {
        let inside = canvas.pane(area, self.title());
        match (&self.shown, &self.exhibit.body) {
            (Shown::Sheet(grid), Body::Sheet(sheet)) => {
                let focus = marked.first().and_then(|(label, heading)| {
                    let row = sheet.rows.iter().position(|row| row.label == *label)?;
                    let column = sheet.columns.iter().position(|column| column == heading);
                    Some((row + 1, column.map_or(0, |column| column + 1)))
                });
                grid.draw(inside, &with_marks(sheet, marked), focus, canvas);
            }
            (Shown::Graph(graph), _) => {
                let marks = Marks {
                    looks: self.exhibit.looks.clone(),
                    ..Marks::default()
                };
                graph.draw(inside, fit, &marks, canvas);
            }
            (Shown::Text([across, down]), Body::Text(text)) => {
                let (needed, inside) = (self.size(fit), padded(inside));
                let widest = usize::from(needed.width).saturating_sub(4);
                let columns = across.settle(inside.width.into(), widest, None);
                let rows = down.settle(inside.height.into(), text.lines().count(), None);
                for (row, line) in text.lines().skip(rows.start).take(rows.len()).enumerate() {
                    let line = canvas.charset.spell(line);
                    let (mut rest, mut passed) = (clusters(&line), 0);
                    while passed < columns.start
                        && let Some((_, cells)) = rest.next()
                    {
                        passed += cells;
                    }
                    let rest: String = rest.map(|(cluster, _)| cluster).collect();
                    let column = passed.saturating_sub(columns.start);
                    canvas.put(inside, (column, row), &rest, Role::Text);
                }
                let ((left, right), (up, down)) = (across.more(), down.more());
                canvas.more(inside, [left, up, down, right]);
            }
            _ => {}
        }
    }
}
