//! Minimization step by step, ending with the machine before and after, driven side by side.

use std::sync::Arc;

use ratatui::layout::{Margin, Rect};

use super::tool::Tool;
use crate::draw::Marks;
use crate::engine::model::{Automaton, Completion, Machine, StateId};
use crate::tui::canvas::{Canvas, cells, framed, padded, span, split_bottom, split_left};
use crate::tui::keys::{Action, Offer};
use crate::tui::screens::drive::Drive;
use crate::tui::screens::drive::driver::Driver;
use crate::tui::screens::drive::plain::PlainDriver;
use crate::tui::theme::Role;
use crate::tui::view::{Context, View};
use crate::tui::widgets::graph::{GraphPane, fit};
use crate::tui::widgets::grid::{Cells, Grid, Place};
use crate::tui::widgets::{list, prose};
use crate::tutor::walkthrough::{Page, Walkthrough};
use crate::tutor::wording::counted;

const COMPLETE: char = 'c';

pub fn tools(machine: &Arc<Machine>) -> Vec<Tool> {
    if machine
        .as_plain()
        .is_some_and(|plain| !plain.is_deterministic())
    {
        return Vec::new();
    }
    let prepare = |machine: Automaton, _: &mut _| Ok(Walkthrough::new(Arc::new(machine), None)?);
    vec![Tool::prepared("Minimize", machine, prepare, Minimize::new)]
}

pub struct Minimize {
    walkthrough: Walkthrough,
    /// The pages that lead to `page`.
    earlier: Vec<Page>,
    page: Page,
    /// A row of the table, once the user has picked one to hear of.
    picked_row: Option<usize>,
    grid: Grid,
    /// Of the page's machine, which the rounds share.
    graph: GraphPane,
    /// After the last page.
    pair: Option<Drive>,
}

impl Cells for Minimize {
    fn shape(&self) -> Place {
        (self.page.row_count(), self.page.column_count())
    }

    fn text(&self, (row, column): Place) -> String {
        self.page.text(row, column)
    }

    fn role(&self, (row, column): Place) -> Role {
        match column {
            0 if self.picked_row == Some(row) => Role::Selected,
            _ if self.page.is_marked(row, column) => Role::Marked,
            _ => Role::Text,
        }
    }
}

impl Minimize {
    fn new(walkthrough: Walkthrough) -> Self {
        let page = walkthrough.dropping();
        Self {
            earlier: Vec::new(),
            graph: GraphPane::of(page.machine()),
            page,
            picked_row: None,
            grid: Grid::default(),
            pair: None,
            walkthrough,
        }
    }

    /// Returns the page that was shown until now.
    fn show(&mut self, page: Page) -> Page {
        (self.picked_row, self.grid) = (None, Grid::default());
        if !Arc::ptr_eq(page.machine(), self.page.machine()) {
            self.graph = GraphPane::of(page.machine());
        }
        std::mem::replace(&mut self.page, page)
    }

    fn forward_to(&mut self, page: Page) {
        let left = self.show(page);
        self.earlier.push(left);
    }

    fn forward(&mut self) {
        if let Some(page) = self.walkthrough.after(&self.page) {
            return self.forward_to(page);
        }
        let seat = |label: &str, machine: &Arc<Automaton>| {
            let driver: Box<dyn Driver> = Box::new(PlainDriver::new(machine.clone(), None));
            (label.to_owned(), driver)
        };
        let (before, after) = (self.walkthrough.before(), self.walkthrough.minimal());
        let machines = [seat("before", before), seat("after", after)];
        self.pair = Some(Drive::new("Minimize › Before and after", machines));
    }

    fn back(&mut self) {
        if let Some(page) = self.earlier.pop() {
            self.show(page);
        }
    }

    /// Starts again with the next way to treat the gaps, on the page that shows it.
    fn complete_otherwise(&mut self, context: &mut Context) {
        let next = match self.walkthrough.completion() {
            None => Some(Completion::Loop),
            Some(Completion::Loop) => Some(Completion::Sink),
            Some(Completion::Sink) => None,
        };
        match self.walkthrough.completed_by(next) {
            Ok(walkthrough) => {
                *self = Self::new(walkthrough);
                self.forward();
            }
            Err(why) => context.say(why),
        }
    }

    fn why(&self) -> String {
        let of_row = self.picked_row.and_then(|row| self.page.why_of(row));
        of_row.unwrap_or_else(|| self.page.why.clone())
    }

    /// Draws the graph if it fits whole beside the table, and returns the table's area.
    fn draw_graph(&self, area: Rect, canvas: &mut Canvas) -> Rect {
        const MOST_STATES: usize = 12;
        let machine = self.page.machine();
        if machine.states().len() > MOST_STATES {
            return area;
        }
        // The least width is that of most pages, so the graph seldom moves from one to the next.
        let whole = framed(self.grid.size(self, area.width, canvas.charset)).width;
        let (table, pane) = split_left(area, whole.max(area.width * 9 / 20));
        let inside = pane.inner(Margin::new(1, 1));
        let fit = fit(inside.as_size(), canvas.charset);
        let size = self.graph.size(fit);
        if inside.width < 20 || size.width > inside.width || size.height > inside.height {
            return area;
        }
        let states = self.page.states_in_question(self.picked_row).into_iter();
        let marks = Marks {
            nodes: states.map(StateId::index).collect(),
            edges: Vec::new(),
        };
        let inside = canvas.pane(pane, "Graph");
        self.graph.draw(inside, fit, &marks, canvas);
        table
    }

    fn table_title(&self) -> String {
        match self.page.round() {
            Some(round) => format!("{}: {}", self.page.title, round.caption()),
            None => self.page.title.clone(),
        }
    }
}

impl View for Minimize {
    fn title(&self) -> String {
        self.pair
            .as_ref()
            .map_or_else(|| "Minimize".to_owned(), Drive::title)
    }

    fn status(&self) -> String {
        let [before, after] =
            [self.walkthrough.before(), self.walkthrough.minimal()].map(|m| m.states().len());
        match (&self.pair, self.page.round()) {
            (Some(_), _) => format!("{} → {after}", counted(before, "state")),
            (None, Some(round)) => counted(round.after.class_count(), "group"),
            (None, None) => String::new(),
        }
    }

    fn offers(&self) -> Vec<Offer> {
        if let Some(pair) = &self.pair {
            let mut offers = pair.offers();
            if !pair.is_asking() {
                offers.insert(2, Offer::new(Action::Backspace, "steps"));
            }
            return offers;
        }
        let next = if self.page.is_last() {
            "drive both"
        } else {
            "next step"
        };
        let mut offers = vec![Offer::new(Action::Right, next)];
        offers.extend((!self.earlier.is_empty()).then(|| Offer::new(Action::Left, "back")));
        offers.push(Offer::vertical(if self.page.round().is_some() {
            "why?"
        } else {
            "row"
        }));
        if self.walkthrough.has_gaps() {
            let label = match self.walkthrough.completion() {
                None => "fill with loops",
                Some(Completion::Loop) => "error state",
                Some(Completion::Sink) => "leave gaps",
            };
            offers.push(Offer::letter(COMPLETE, label));
        }
        offers.extend(self.grid.overflows().then(Offer::pan));
        offers.push(Offer::all([Action::Home, Action::End], "first and last step").quiet());
        offers
    }

    fn typing(&self) -> bool {
        self.pair.as_ref().is_some_and(Drive::typing)
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        match (&mut self.pair, action) {
            (Some(pair), Action::Backspace) if !pair.is_asking() => self.pair = None,
            (Some(pair), action) => pair.update(action, context),
            (None, Action::Right | Action::Confirm) => self.forward(),
            (None, Action::Left | Action::Backspace) => self.back(),
            (None, Action::Home) => {
                self.earlier.truncate(1);
                self.back();
            }
            (None, Action::End) if !self.page.is_last() => {
                self.forward_to(self.walkthrough.merging())
            }
            (None, Action::Text(COMPLETE)) if self.walkthrough.has_gaps() => {
                self.complete_otherwise(context)
            }
            (None, Action::Click(at)) => {
                self.picked_row = self
                    .grid
                    .place_at(at)
                    .map(|(row, _)| row)
                    .filter(|&row| row > 0);
            }
            (None, key @ (Action::Up | Action::Down | Action::PageUp | Action::PageDown)) => {
                let from = self.picked_row.unwrap_or_else(|| self.page.first_mark().0);
                let to = list::moved(from, self.page.row_count(), self.grid.page(), &key);
                self.picked_row = to.map(|row| row.max(1));
            }
            (None, action) => self.grid.update(&action),
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        if let Some(pair) = &self.pair {
            return pair.draw(area, canvas);
        }
        let rule = self.page.round().map(|round| format!("{}\n", round.rule()));
        let text = [
            span(rule.unwrap_or_default(), Role::Dim),
            span(self.why(), Role::Text),
        ];
        let lines = prose::wrap(&text, area.width.saturating_sub(4).into(), canvas.charset);
        let (table, why) = split_bottom(area, (cells(lines.len()).max(3) + 2).min(area.height / 2));
        let table = self.draw_graph(table, canvas);
        let inside = canvas.pane(table, &self.table_title());
        let (row, column) = self.page.first_mark();
        self.grid.draw(
            inside,
            self,
            Some((self.picked_row.unwrap_or(row), column)),
            canvas,
        );
        prose::draw(padded(canvas.pane(why, "Why")), &text, canvas);
    }
}
