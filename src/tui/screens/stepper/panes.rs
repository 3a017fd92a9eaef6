//! The widgets that show a step's panels, and where each goes.

use std::any::Any;
use std::sync::Arc;

use ratatui::layout::{Rect, Size};

use crate::analysis::walkthrough::{Body, Panel, Side};
use crate::draw::Charset;
use crate::format::chart::fitted;
use crate::tui::canvas::{Canvas, cells, framed, split_bottom, split_left, split_top};
use crate::tui::keys::{Action, Offer};
use crate::tui::widgets::graph::{GraphPane, fit_in};
use crate::tui::widgets::grid::Grid;
use crate::tui::widgets::outline::OutlinePane;

/// A widget, and what tells whether it still suits the next step's panel.
pub enum Pane {
    /// With its title.
    Table(String, Grid),
    /// With the machine that is drawn.
    Picture(Arc<dyn Any>, GraphPane),
    Tree(OutlinePane),
}

impl Pane {
    /// Keeps `old` where it shows the same thing, so that nothing scrolls or is laid out again.
    pub fn for_panel(panel: &Panel, old: Option<Pane>) -> Self {
        let is_drawn = |drawn: &Arc<dyn Any>, machine: Arc<dyn Any>| Arc::ptr_eq(drawn, &machine);
        match (&panel.body, old) {
            (Body::Table(..), Some(Pane::Table(title, grid))) if title == panel.title => {
                Pane::Table(title, grid)
            }
            (Body::Table(..), _) => Pane::Table(panel.title.clone(), Grid::default()),
            (&Body::Graph(machine, _), Some(Pane::Picture(drawn, pane)))
                if is_drawn(&drawn, machine.clone()) =>
            {
                Pane::Picture(drawn, pane)
            }
            (&Body::Graph(machine, _), _) => Pane::Picture(machine.clone(), GraphPane::of(machine)),
            (&Body::Diagram(diagram, _), Some(Pane::Picture(drawn, pane)))
                if is_drawn(&drawn, diagram.clone()) =>
            {
                Pane::Picture(drawn, pane)
            }
            (&Body::Diagram(diagram, _), _) => {
                Pane::Picture(diagram.clone(), GraphPane::new(diagram.clone()))
            }
            (Body::Tree(tree), _) if let Some(node) = panel.focus => {
                Pane::Tree(OutlinePane::new(tree, node))
            }
            (&Body::Chart(chart, _), Some(Pane::Picture(drawn, pane)))
                if is_drawn(&drawn, chart.clone()) =>
            {
                Pane::Picture(drawn, pane)
            }
            (&Body::Chart(chart, _), _) => {
                let drawn = chart.clone();
                Pane::Picture(
                    chart.clone(),
                    GraphPane::drawn_by(move |fit| fitted(&drawn, fit)),
                )
            }
            (Body::Tree(_), Some(tree @ Pane::Tree(_))) => tree,
            (Body::Tree(_), _) => Pane::Tree(OutlinePane::default()),
        }
    }

    /// The room that it needs with its frame, if it is laid out for `room`.
    pub fn size(&self, panel: &Panel, room: Size, charset: Charset) -> Size {
        match (self, &panel.body) {
            (Pane::Table(_, grid), Body::Table(table, _)) => {
                let size = grid.size(&**table, room.width, charset);
                framed(Size::new(
                    size.width.max(cells(charset.width(&panel.title) + 2)),
                    size.height,
                ))
            }
            (Pane::Picture(_, graph), _) => framed(graph.size(fit_in(room, charset))),
            (Pane::Tree(pane), Body::Tree(tree)) if panel.focus.is_some() => {
                framed(pane.size(tree, charset))
            }
            _ => room,
        }
    }

    /// Sets how a table in a row is drawn: without labels of its own, and with blank lines.
    pub fn join(&self, hides_labels: bool, is_airy: bool) {
        if let Pane::Table(_, grid) = self {
            grid.hides_labels.set(hides_labels);
            grid.is_airy.set(is_airy);
        }
    }

    pub fn offers(&self, panel: &Panel) -> Vec<Offer> {
        match (self, &panel.body) {
            (Pane::Table(_, grid), _) => Vec::from_iter(grid.overflows().then(Offer::pan)),
            (Pane::Picture(_, graph), _) => graph.offers(),
            (Pane::Tree(tree), Body::Tree(outline)) if panel.focus.is_none() => {
                Vec::from_iter(tree.fold_offer(outline))
            }
            (Pane::Tree(_), _) => Vec::new(),
        }
    }

    /// Pans it.
    pub fn update(&mut self, action: &Action) {
        match self {
            Pane::Table(_, grid) => grid.update(action),
            Pane::Picture(_, graph) => graph.update(action),
            Pane::Tree(_) => {}
        }
    }

    pub fn draw(&self, panel: &Panel, Placed { area, room }: Placed, canvas: &mut Canvas) {
        let inside = canvas.pane(area, &panel.title);
        match (self, &panel.body) {
            (Pane::Table(_, grid), Body::Table(table, focus)) => {
                grid.draw(inside, &**table, *focus, canvas)
            }
            (
                Pane::Picture(_, graph),
                Body::Graph(_, marks) | Body::Diagram(_, marks) | Body::Chart(_, marks),
            ) => {
                graph.draw(inside, fit_in(room, canvas.charset), marks, canvas);
            }
            (Pane::Tree(tree), Body::Tree(outline)) => tree.draw(inside, outline, None, canvas),
            _ => {}
        }
    }
}

/// Where a panel is drawn. A picture may take only a part of the room that it was laid out for.
#[derive(Clone, Copy)]
pub struct Placed {
    area: Rect,
    room: Size,
}

impl From<Rect> for Placed {
    fn from(area: Rect) -> Self {
        Self {
            area,
            room: area.as_size(),
        }
    }
}

/// The place of each panel that has one. The main panel gets what the others leave.
pub fn lay_out(
    panes: &[Pane],
    panels: &[Panel],
    area: Rect,
    charset: Charset,
) -> Vec<(usize, Placed)> {
    /// A picture above the main panel leaves it this many rows.
    const MAIN_ROWS: u16 = 10;
    if panels.iter().any(|panel| panel.side == Side::Aside) {
        return super::board::lay_out(panes, panels, area, charset);
    }
    let size = |panel: usize, room: Size| panes[panel].size(&panels[panel], room, charset);
    let (mut main, mut places) = (area, Vec::new());
    for (index, panel) in panels.iter().enumerate().skip(1) {
        let (Size { width, height }, room) = (main.as_size(), main.as_size());
        // The least widths are those of most steps, so that a picture seldom moves.
        let columns = || match panel.body {
            Body::Table(..) => size(index, room).width.clamp(width / 4, width / 2),
            _ => width - size(0, room).width.clamp(width * 7 / 20, width / 2),
        };
        let fitting = |room: Size| {
            Some(room)
                .filter(|room| room.width > 20 && room.height > 5)
                .map(|room| size(index, room))
                .filter(|needed| needed.width <= room.width && needed.height <= room.height)
        };
        let beside = || {
            let (left, right) = split_left(main, size(0, room).width.max(width * 9 / 20));
            fitting(right.as_size()).map(|_| (right.into(), left))
        };
        let above = || {
            let room = Size::new(width, height.saturating_sub(MAIN_ROWS));
            let (area, rest) = split_top(main, fitting(room)?.height);
            Some((Placed { area, room }, rest))
        };
        let placed = |(area, rest): (Rect, Rect)| Some((area.into(), rest));
        let flipped = |(rest, area): (Rect, Rect)| placed((area, rest));
        let found = match (panel.side, &panel.body) {
            (Side::Left, _) => placed(split_left(main, columns())),
            (Side::Right, _) => flipped(split_left(main, width - columns())),
            (Side::Below, _) => {
                // Under a picture it keeps one height, so that the picture is laid out once.
                let rows = if matches!(panels[0].body, Body::Diagram(..)) {
                    height / 4
                } else {
                    size(index, room).height.min(height / 2)
                };
                flipped(split_bottom(main, rows))
            }
            (Side::WhereItFits, Body::Chart(..)) => above().or_else(beside),
            _ => beside().or_else(above),
        };
        if let Some((place, rest)) = found {
            places.push((index, place));
            main = rest;
        }
    }
    places.extend((!panels.is_empty()).then_some((0, main.into())));
    places
}
