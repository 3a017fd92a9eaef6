//! The two panes that each kind of machine has while it is driven.

use ratatui::layout::{Rect, Size};

use crate::analysis::Driving;
use crate::draw::Fit;
use crate::tui::canvas::Canvas;
use crate::tui::keys::{Action, Offer};
use crate::tui::widgets::graph::GraphPane;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    /// The graph, or the chart.
    Picture,
    /// The table, or the variables and guards.
    Details,
}

impl Pane {
    pub fn other(self) -> Self {
        match self {
            Pane::Picture => Pane::Details,
            Pane::Details => Pane::Picture,
        }
    }
}

/// Where a pane is drawn.
#[derive(Clone, Copy)]
pub struct Spot<'a> {
    pub pane: Pane,
    /// The inside of its frame.
    pub area: Rect,
    pub fit: Fit,
    /// The input that Enter would fire.
    pub selected: &'a str,
}

/// How one kind of machine is shown.
pub trait Panes {
    fn title(&self, pane: Pane) -> &'static str;

    /// The room that a pane's content needs if it is laid out for `fit`. Driving must not change it.
    fn size(&self, pane: Pane, fit: Fit) -> Size;

    fn draw(&self, driving: &Driving, spot: Spot, canvas: &mut Canvas);

    fn offers(&self, pane: Pane) -> Vec<Offer>;

    /// Pans or scrolls a pane, or does what its offers say.
    fn update(&mut self, pane: Pane, action: &Action);

    /// The graphs that it draws.
    fn graphs(&self) -> &[GraphPane] {
        &[]
    }

    /// Draws its states where `other` has those of the same names, so that differences stand out.
    fn place_like(&mut self, _other: &dyn Panes) {}

    /// A step has been made.
    fn stepped(&mut self) {}
}
