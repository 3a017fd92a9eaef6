//! Any walkthrough, a step at a time.

mod panes;

use std::cell::{Cell, RefCell};

use itertools::Itertools;
use ratatui::layout::Rect;

use super::drive::Drive;
use crate::analysis;
use crate::analysis::walkthrough::{Body, Step, Walkthrough, printed};
use crate::draw::Role;
use crate::engine::budget::Budget;
use crate::tui::canvas::{Canvas, cells, padded, span, split_bottom};
use crate::tui::keys::{Action, Offer};
use crate::tui::view::{Context, Stepped, View};
use crate::tui::widgets::{list, prose};
use panes::Pane;

pub struct Stepper {
    walkthrough: Box<dyn Walkthrough>,
    index: usize,
    /// A row or node of the main panel, once the user has picked one to hear of.
    picked: Option<usize>,
    /// One for each panel of the step.
    panes: Vec<Pane>,
    zoomed: Option<usize>,
    /// The panels that were last drawn.
    in_sight: RefCell<Vec<usize>>,
    /// The most rows that a reason has needed. Keeping to them holds the panels still.
    why_rows: Cell<u16>,
    /// After the last step.
    both: Option<Drive>,
}

impl Stepper {
    pub fn new(walkthrough: impl Walkthrough + 'static) -> Self {
        Self::boxed(Box::new(walkthrough))
    }

    pub fn boxed(walkthrough: Box<dyn Walkthrough>) -> Self {
        let mut stepper = Self {
            index: walkthrough.first_index(),
            walkthrough,
            picked: None,
            panes: Vec::new(),
            zoomed: None,
            in_sight: RefCell::default(),
            why_rows: Cell::new(2),
            both: None,
        };
        stepper.go_to(stepper.index);
        stepper.select_node(0);
        stepper
    }

    fn step(&self) -> Step<'_> {
        self.walkthrough.step(self.index, self.picked)
    }

    fn is_last(&self) -> bool {
        self.index + 1 == self.walkthrough.step_count()
    }

    fn go_to(&mut self, index: usize) {
        (self.index, self.picked) = (index.min(self.walkthrough.step_count() - 1), None);
        self.walkthrough.prepare(self.index);
        let (mut old, panels) = (
            std::mem::take(&mut self.panes).into_iter(),
            self.walkthrough.step(self.index, None).panels,
        );
        self.panes = panels
            .iter()
            .map(|panel| Pane::for_panel(panel, old.next()))
            .collect();
        self.zoomed = self.zoomed.filter(|&panel| panel < panels.len());
        drop(panels);
        self.select_node(self.index);
    }

    fn select_node(&mut self, node: usize) {
        let step = self.walkthrough.step(self.index, None);
        if let Some((Pane::Tree(pane), Body::Tree(outline))) = self
            .panes
            .first_mut()
            .zip(step.panels.first().map(|main| &main.body))
        {
            pane.select(outline, node);
            self.picked = Some(node);
        }
    }

    fn forward(&mut self) {
        if !self.is_last() {
            return self.go_to(self.index + 1);
        }
        let title = format!("{} › Before and after", self.walkthrough.title());
        self.both = self
            .walkthrough
            .before_and_after()
            .map(|models| Drive::side_by_side(&title, models));
    }

    /// What the vertical keys and a click do: pick a row, make a row's steps, or scroll.
    fn move_vertically(&mut self, action: &Action) {
        let step = self.walkthrough.step(self.index, self.picked);
        let Some((pane, main)) = self.panes.first_mut().zip(step.panels.first()) else {
            return;
        };
        let jump = match (pane, &main.body, self.walkthrough.steps_in_a_row()) {
            (Pane::Tree(pane), Body::Tree(outline), _) => {
                pane.update(outline, action);
                return self.picked = Some(pane.selected());
            }
            (Pane::Table(_, grid), Body::Table(table, focus), _) if step.explains_rows => {
                let row = match action {
                    Action::Click(at) => grid.place_at(*at).map(|(row, _)| row),
                    _ => list::moved(
                        focus.map_or(0, |(row, _)| row),
                        table.shape().0,
                        grid.page(),
                        action,
                    ),
                };
                return self.picked = row.map(|row| row.max(1)).or(self.picked);
            }
            (Pane::Table(_, grid), _, Some(steps)) => {
                let rows = list::moved(self.index / steps, usize::MAX, grid.page(), action);
                rows.map(|row| row * steps + self.index % steps)
            }
            (pane, ..) => return pane.update(&action.clone().into_pan()),
        };
        drop(step);
        jump.into_iter().for_each(|index| self.go_to(index));
    }

    /// A panel for which there is no room, or the main one while another has all of it.
    fn hidden_panel(&self) -> Option<usize> {
        let in_sight = self.in_sight.borrow();
        (0..self.panes.len()).find(|panel| !in_sight.is_empty() && !in_sight.contains(panel))
    }

    fn act(&mut self, action: Action, context: &mut Context) {
        match action {
            Action::Right | Action::Confirm => self.forward(),
            Action::Left | Action::Backspace => self.go_to(self.index.saturating_sub(1)),
            Action::Home => self.go_to(0),
            Action::End => self.go_to(usize::MAX),
            Action::Maximize => {
                self.zoomed = Some(self.zoomed.map_or(0, |panel| panel + 1))
                    .filter(|&panel| panel < self.panes.len())
            }
            Action::Swap => self.zoomed = self.hidden_panel().filter(|&panel| panel > 0),
            Action::Text(key)
                if self
                    .walkthrough
                    .variation()
                    .is_some_and(|(wanted, _)| wanted == key) =>
            {
                match self.walkthrough.vary() {
                    Ok(index) => self.go_to(index),
                    Err(why) => context.say(why),
                }
            }
            Action::Up
            | Action::Down
            | Action::PageUp
            | Action::PageDown
            | Action::Click(_)
            | Action::Toggle => self.move_vertically(&action),
            _ => {
                let in_sight = self.in_sight.borrow();
                let panes = self
                    .panes
                    .iter_mut()
                    .enumerate()
                    .filter(|(panel, _)| in_sight.contains(panel));
                panes.for_each(|(_, pane)| pane.update(&action));
            }
        }
    }
}

impl View for Stepper {
    fn title(&self) -> String {
        self.both
            .as_ref()
            .map_or_else(|| self.walkthrough.title(), Drive::title)
    }

    fn status(&self) -> String {
        let step = self.step();
        step.tally.unwrap_or(step.name)
    }

    fn offers(&self) -> Vec<Offer> {
        if let Some(both) = &self.both {
            let mut offers = both.offers();
            if !both.is_asking() {
                offers.insert(2, Offer::new(Action::Backspace, "steps"));
            }
            return offers;
        }
        let step = self.step();
        let forward = match self.is_last() {
            true => self.walkthrough.drives_at_the_end().then_some("drive both"),
            false => Some("next step"),
        };
        let vertical = match self.walkthrough.steps_in_a_row() {
            _ if step.explains_rows => Offer::vertical("why?"),
            Some(2..) => Offer::vertical("row"),
            Some(_) => Offer::vertical("step").quiet(),
            None => Offer::vertical("scroll").quiet(),
        };
        let offers = [
            forward.map(|label| Offer::new(Action::Right, label)),
            (self.index > 0).then(|| Offer::new(Action::Left, "back")),
            Some(vertical),
            self.walkthrough
                .variation()
                .map(|(key, label)| Offer::letter(key, label)),
            self.hidden_panel()
                .map(|panel| Offer::new(Action::Swap, step.panels[panel].title.to_lowercase())),
            Some(Offer::all([Action::Home, Action::End], "first, last")),
            (self.panes.len() > 1).then(|| Offer::new(Action::Maximize, "zoom").quiet()),
        ];
        let in_sight = self.in_sight.borrow();
        let panels = self
            .panes
            .iter()
            .zip(&step.panels)
            .enumerate()
            .filter(|(panel, _)| in_sight.contains(panel));
        let of_panes = panels
            .flat_map(|(_, (pane, panel))| pane.offers(panel))
            .unique_by(|offer| offer.label.clone());
        let (mut offers, of_panes) = (
            offers.into_iter().flatten().collect_vec(),
            of_panes.collect_vec(),
        );
        let before_ends = offers
            .iter()
            .position(|offer| offer.actions.contains(&Action::Home))
            .unwrap_or(0);
        offers.splice(before_ends..before_ends, of_panes);
        offers
    }

    fn typing(&self) -> bool {
        self.both.as_ref().is_some_and(Drive::typing)
    }

    fn stepper(&mut self) -> Option<&mut dyn Stepped> {
        Some(self)
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        match (&mut self.both, action) {
            (Some(both), Action::Backspace) if !both.is_asking() => self.both = None,
            (Some(both), action) => both.update(action, context),
            (None, action) => self.act(action, context),
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        if let Some(both) = &self.both {
            return both.draw(area, canvas);
        }
        let step = self.step();
        let text = match (step.rule.as_str(), step.why.as_str()) {
            ("", only) | (only, "") => vec![span(only, Role::Text)],
            (rule, why) => vec![span(format!("{rule}\n"), Role::Dim), span(why, Role::Text)],
        };
        let rows = prose::wrap(&text, area.width.saturating_sub(4).into(), canvas.charset).len();
        self.why_rows.set(
            self.why_rows
                .get()
                .max(cells(rows))
                .min((area.height / 2).saturating_sub(2)),
        );
        let (above, foot) = split_bottom(area, self.why_rows.get() + 2);
        prose::draw(padded(canvas.pane(foot, "Why")), &text, canvas);

        let places = match self.zoomed {
            Some(panel) => vec![(panel, above.into())],
            None => panes::lay_out(&self.panes, &step.panels, above, canvas.charset),
        };
        for &(panel, place) in &places {
            self.panes[panel].draw(&step.panels[panel], place, canvas);
        }
        self.in_sight
            .replace(places.into_iter().map(|(panel, _)| panel).collect());
    }
}

impl Stepped for Stepper {
    fn all_steps(&mut self, most_cells: usize) -> analysis::Result<String> {
        let (was_last, budget) = (self.is_last(), &mut Budget::new(most_cells as u64));
        let steps =
            printed(&mut *self.walkthrough, budget).process_results(|mut steps| steps.join("\n"));
        self.go_to(if was_last { usize::MAX } else { self.index });
        steps
    }
}
