//! Any tree, stepped through node by node.

use std::sync::Arc;

use ratatui::layout::Rect;

use crate::engine::identify::Tree;
use crate::format::sequences::{Detailed, Details, Legend, SuccessorOutline};
use crate::tui::canvas::{Canvas, cells, padded, span, split_bottom, split_top};
use crate::tui::keys::{Action, Offer};
use crate::tui::theme::Role;
use crate::tui::view::{Context, View};
use crate::tui::widgets::grid::{Cells, Grid, Place};
use crate::tui::widgets::outline::{FirstNodes, OutlinePane};
use crate::tui::widgets::prose;

/// Past this many states a row only counts the rest.
pub(super) const MOST_STATES: usize = 200;

/// A tree with what is said about it. It is made off the thread that draws.
pub struct Shown {
    pub outline: Box<dyn Detailed + Send>,
    pub rule: String,
    /// What came of the search, in a sentence.
    pub result: String,
}

impl Shown {
    /// A search's record, such as [`Tree::to_show`] gives.
    pub fn of_search(
        legend: Arc<dyn Legend + Send + Sync>,
        tree: Tree,
        mut result: String,
    ) -> Self {
        if tree.goal().is_none() && !tree.is_closed() {
            result.push_str(&format!(
                " Only the first {} nodes are shown.",
                tree.node_count()
            ));
        }
        Self {
            rule: legend.rule(),
            outline: Box::new(SuccessorOutline::new(legend, tree, MOST_STATES)),
            result,
        }
    }
}

pub struct TreeView {
    title: String,
    shown: Shown,
    /// How many nodes have been made.
    steps: usize,
    pane: OutlinePane,
    /// Those of the selected node.
    details: Details,
    grid: Grid,
    is_zoomed: bool,
}

/// The details lie on their side, which leaves the tree the whole width.
impl Cells for Details {
    fn shape(&self) -> Place {
        (self.rows.first().map_or(0, Vec::len), self.rows.len())
    }

    fn text(&self, (row, column): Place) -> String {
        let cell = self.rows.get(column).and_then(|cells| cells.get(row));
        cell.cloned().unwrap_or_default()
    }

    fn role(&self, _: Place) -> Role {
        Role::Text
    }
}

impl TreeView {
    /// It starts at the root.
    pub fn new(title: impl Into<String>, shown: Shown) -> Self {
        Self {
            title: title.into(),
            steps: 1,
            pane: OutlinePane::new(&FirstNodes(&*shown.outline, 1), 0),
            details: shown.outline.details(0),
            grid: Grid::default(),
            is_zoomed: false,
            shown,
        }
    }

    /// It starts with every node.
    pub fn whole(mut self) -> Self {
        self.steps = self.shown.outline.node_count();
        self.pane = OutlinePane::new(&*self.shown.outline, 0);
        self
    }

    fn step_to(&mut self, steps: usize) {
        self.steps = steps.clamp(1, self.shown.outline.node_count());
        let outline = FirstNodes(&*self.shown.outline, self.steps);
        self.pane.select(&outline, self.steps - 1);
    }

    fn is_whole(&self) -> bool {
        self.steps == self.shown.outline.node_count()
    }
}

impl View for TreeView {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn status(&self) -> String {
        format!("node {} of {}", self.steps, self.shown.outline.node_count())
    }

    fn offers(&self) -> Vec<Offer> {
        let mut offers = vec![Offer::horizontal("step")];
        offers.push(match self.is_whole() {
            true => Offer::new(Action::Home, "root"),
            false => Offer::new(Action::End, "whole tree"),
        });
        offers.extend((self.steps > 1).then(|| Offer::vertical("node")));
        offers.extend(
            self.pane
                .fold_offer(&FirstNodes(&*self.shown.outline, self.steps)),
        );
        let pan = Offer::all([Action::PanLeft, Action::PanRight], "states");
        offers.extend(self.grid.overflows().then_some(pan));
        offers.push(Offer::new(Action::Maximize, "zoom").quiet());
        offers
    }

    fn update(&mut self, action: Action, _: &mut Context) {
        let before = self.pane.selected();
        match action {
            Action::Right | Action::Confirm => self.step_to(self.steps + 1),
            Action::Left | Action::Backspace => self.step_to(self.steps - 1),
            Action::Home => self.step_to(1),
            Action::End => self.step_to(usize::MAX),
            Action::Maximize => self.is_zoomed ^= true,
            Action::PanLeft | Action::PanRight => self.grid.update(&action),
            _ => drop((self.pane).update(&FirstNodes(&*self.shown.outline, self.steps), &action)),
        }
        if self.pane.selected() != before {
            self.details = self.shown.outline.details(self.pane.selected());
        }
    }

    fn draw(&self, mut area: Rect, canvas: &mut Canvas) {
        if !self.is_zoomed {
            // The result takes the rule's place at the last step, so the tree keeps its room.
            let rows = [&self.shown.rule, &self.shown.result]
                .map(|text| prose::wrap_text(text, padded(area).width, canvas.charset).len());
            let (top, rest) = split_top(area, cells(rows[0].max(rows[1])).min(area.height / 3));
            let text = match self.is_whole() {
                true => span(&self.shown.result, Role::Marked),
                false => span(&self.shown.rule, Role::Text),
            };
            prose::draw(padded(top), &[text], canvas);
            let foot;
            (area, foot) =
                split_bottom(rest, cells(self.details.shape().0 + 2).min(rest.height / 2));
            let inside = canvas.pane(foot, &format!("After {}", self.details.word));
            self.grid.draw(inside, &self.details, None, canvas);
        }
        let inside = canvas.pane(area, "Tree");
        let outline = FirstNodes(&*self.shown.outline, self.steps);
        self.pane.draw(inside, &outline, None, canvas);
    }
}
