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
    sheet.with_roles(|(row, column)| {
        let row = row.checked_sub(1).and_then(|row| sheet.rows.get(row));
        Role::marked_if(
            row.is_some_and(|row| is_marked(marked, &row.label, &sheet.text((0, column)))),
        )
    })
}

enum Shown {
    Sheet(Sheet, Grid),
    Graph(GraphPane),
    Text(String, [Scroll; 2]),
}

pub struct ExhibitPane {
    pub title: String,
    shown: Shown,
}

impl ExhibitPane {
    pub fn new(Exhibit { title, body }: Exhibit) -> Self {
        let shown = match body {
            Body::Sheet(sheet) => Shown::Sheet(sheet, Grid::default()),
            Body::Graph(diagram) => Shown::Graph(GraphPane::new(diagram)),
            Body::Chart { chart, numbered } => Shown::Graph(GraphPane::drawn_by(move |fit| {
                picture(&chart, numbered, fit)
            })),
            Body::Text(text) => Shown::Text(text, Default::default()),
        };
        Self { title, shown }
    }

    pub fn could_fit(&self, room: Size) -> bool {
        !matches!(&self.shown, Shown::Graph(graph) if !graph.could_fit(room))
    }

    /// The room that it needs with its frame, if a graph is laid out for `fit`.
    pub fn size(&self, fit: Fit) -> Size {
        let content = match &self.shown {
            Shown::Sheet(sheet, grid) => grid.size(sheet, cells(fit.width), fit.charset),
            Shown::Graph(graph) => graph.size(fit),
            Shown::Text(text, _) => {
                let widths = text.lines().map(|line| fit.charset.width(line));
                Size::new(
                    cells(widths.max().unwrap_or(0) + 2),
                    cells(text.lines().count()),
                )
            }
        };
        framed(Size::new(
            content.width.max(cells(fit.charset.width(&self.title) + 2)),
            content.height,
        ))
    }

    pub fn offers(&self) -> Vec<Offer> {
        let overflows = match &self.shown {
            Shown::Graph(graph) => return graph.offers(),
            Shown::Sheet(_, grid) => grid.overflows(),
            Shown::Text(_, scrolls) => scrolls.iter().any(|s| s.more() != (false, false)),
        };
        overflows.then(Offer::pan).into_iter().collect()
    }

    /// Scrolls by the pan and page keys.
    pub fn update(&mut self, action: &Action) {
        match (&mut self.shown, action) {
            (Shown::Sheet(_, grid), _) => grid.update(action),
            (Shown::Graph(graph), _) => graph.update(action),
            (Shown::Text(_, [across, _]), Action::PanLeft) => across.by(-8),
            (Shown::Text(_, [across, _]), Action::PanRight) => across.by(8),
            (Shown::Text(_, [_, down]), Action::PanUp) => down.by(-1),
            (Shown::Text(_, [_, down]), Action::PanDown) => down.by(1),
            (Shown::Text(_, [_, down]), Action::PageUp) => down.by(-down.page()),
            (Shown::Text(_, [_, down]), Action::PageDown) => down.by(down.page()),
            (Shown::Text(..), _) => {}
        }
    }

    /// Draws the frame too.
    pub fn draw(&self, area: Rect, fit: Fit, marked: &Marked, canvas: &mut Canvas) {
        let inside = canvas.pane(area, &self.title);
        match &self.shown {
            Shown::Sheet(sheet, grid) => {
                let focus = marked.first().and_then(|(label, heading)| {
                    let row = sheet.rows.iter().position(|row| row.label == *label)?;
                    let column = sheet.columns.iter().position(|column| column == heading);
                    Some((row + 1, column.map_or(0, |column| column + 1)))
                });
                grid.draw(inside, &with_marks(sheet, marked), focus, canvas);
            }
            Shown::Graph(graph) => graph.draw(inside, fit, &Marks::default(), canvas),
            Shown::Text(text, [across, down]) => {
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
        }
    }
}
