//! The powers of the transition matrix: a cell, how it was made, and its walks on the graph.

use std::sync::Arc;
use std::time::Duration;

use ratatui::layout::{Rect, Size};

use crate::analysis::paths::findings::{Findings, Mode, Spot};
use crate::analysis::prose::paths::write_power;
use crate::draw::{Cells, Marks, Place, Role};
use crate::engine::budget::Budget;
use crate::engine::model::{Automaton, StateId};
use crate::engine::paths::{MAX_POWER, usual_goal};
use crate::tui::canvas::{Canvas, cells, padded, span, split_bottom, split_top};
use crate::tui::job::{Job, POLL};
use crate::tui::keys::{Action, Offer};
use crate::tui::view::{Context, View};
use crate::tui::widgets::graph::{GraphPane, fit};
use crate::tui::widgets::grid::Grid;
use crate::tui::widgets::list::{self, List};
use crate::tui::widgets::prose::{self, Pager};

const COVER: char = 'c';
const EXPRESSION: char = 'x';

pub struct Paths {
    machine: Arc<Automaton>,
    spot: Spot,
    mode: Mode,
    /// Those of an earlier cell stay in sight while `job` runs.
    findings: Findings,
    job: Option<Job<Findings>>,
    matrix: Grid,
    product: Grid,
    pager: Pager,
    list: List,
    graph: GraphPane,
}

impl Cells for Paths {
    fn shape(&self) -> Place {
        let side = self.machine.states().len() + 1;
        (side, side)
    }

    fn text(&self, (row, column): Place) -> String {
        let Findings { near, columns, .. } = &self.findings;
        match (row.checked_sub(1), column.checked_sub(1)) {
            (None, None) => String::new(),
            (None, Some(state)) | (Some(state), None) => {
                self.machine.states()[StateId::new(state)].to_owned()
            }
            (Some(row), Some(column)) if near.contains(&column) => {
                columns[column - near.start][row].clone()
            }
            _ => "…".to_owned(),
        }
    }

    fn role(&self, place: Place) -> Role {
        match place {
            _ if place == self.place() => Role::Marked,
            (1.., 1..) if self.text(place) == "0" => Role::Dim,
            _ => Role::Text,
        }
    }
}

impl Paths {
    pub fn new(machine: Arc<Automaton>) -> Self {
        let start = machine.initial();
        let goal = usual_goal(&machine, start);
        let mut view = Self {
            spot: Spot {
                power: 1,
                start,
                goal,
            },
            mode: Mode::Product,
            findings: Findings::default(),
            job: None,
            matrix: Grid::default(),
            product: Grid::default(),
            pager: Pager::default(),
            list: List::default(),
            graph: GraphPane::of(&machine),
            machine,
        };
        view.find(false);
        view
    }

    fn place(&self) -> Place {
        (self.spot.start.index() + 1, self.spot.goal.index() + 1)
    }

    fn find(&mut self, seek: bool) {
        let (machine, spot, mode) = (self.machine.clone(), self.spot, self.mode);
        let work = move |budget: &mut _| Findings::of(&machine, spot, mode, seek, budget);
        self.job = Some(Job::start(Budget::default(), work));
        self.collect();
    }

    fn collect(&mut self) {
        let Some(findings) = self.job.as_ref().and_then(Job::poll) else {
            return;
        };
        if findings.power != self.findings.power {
            self.matrix = Grid::default();
        }
        let first_walk = findings
            .entries
            .iter()
            .position(|entry| entry.walk.is_some());
        (self.product, self.pager, self.list) = (
            Grid::default(),
            Pager::default(),
            List::at(first_walk.unwrap_or(0)),
        );
        (self.spot.power, self.findings, self.job) = (findings.power, findings, None);
    }

    /// `q1 to q1`.
    fn between(&self) -> String {
        let states = self.machine.states();
        format!(
            "{} to {}",
            &states[self.spot.start], &states[self.spot.goal]
        )
    }

    /// Where an arrow key or a click puts the cursor.
    fn moved(&self, action: &Action) -> Option<Place> {
        let (states, (row, column)) = (self.machine.states().len(), self.place());
        match action {
            Action::Click(at) => self
                .matrix
                .place_at(*at)
                .filter(|place| place.0 > 0 && place.1 > 0),
            Action::Left => Some((row, (column - 1).max(1))),
            Action::Right => Some((row, (column + 1).min(states))),
            Action::Up | Action::Down | Action::PageUp | Action::PageDown => {
                list::moved(row - 1, states, self.matrix.page(), action)
                    .map(|row| (row + 1, column))
            }
            _ => None,
        }
    }

    fn draw_matrix(&self, area: Rect, canvas: &mut Canvas) {
        let lines = prose::wrap_text(
            &self.findings.summary,
            area.width.saturating_sub(4),
            canvas.charset,
        );
        let wanted = cells(self.machine.states().len() + 3);
        let (top, rest) = split_top(area, wanted.min(area.height * 9 / 20));
        let inside = canvas.pane(top, &write_power(self.spot.power));
        self.matrix.draw(inside, self, Some(self.place()), canvas);
        let (mut text, mut title) = (rest, format!("All walks from {}", self.between()));
        if self.mode == Mode::Product {
            let product;
            (product, text) =
                split_bottom(rest, (cells(lines.len()).max(1) + 2).min(rest.height / 2));
            let inside = canvas.pane(product, "Made of a row times a column");
            self.product
                .draw(inside, &self.findings.product, None, canvas);
            title = format!("From {}", self.between());
        }
        self.pager
            .draw(padded(canvas.pane(text, &title)), &lines, canvas);
    }

    fn draw_walks(&self, area: Rect, canvas: &mut Canvas) {
        const LEAST_LIST_ROWS: u16 = 7;
        let room = Size::new(
            area.width.saturating_sub(2),
            area.height.saturating_sub(LEAST_LIST_ROWS + 2),
        );
        let fit = fit(room, canvas.charset);
        let (top, rest) = split_top(area, self.graph.size(fit).height.min(room.height) + 2);
        let entries = &self.findings.entries;
        let walk = entries
            .get(self.list.cursor)
            .and_then(|entry| entry.walk.as_ref());
        let edges: Vec<_> = walk.into_iter().flatten().map(|id| id.index()).collect();
        let targets = edges
            .iter()
            .map(|&edge| self.machine.transitions()[edge].target);
        let nodes = [self.spot.start]
            .into_iter()
            .chain(targets)
            .map(StateId::index)
            .collect();
        self.graph.draw(
            canvas.pane(top, "Graph"),
            fit,
            &Marks::lit(nodes, edges),
            canvas,
        );

        let summary = prose::wrap_text(
            self.findings.summary.trim(),
            rest.width.saturating_sub(2),
            canvas.charset,
        );
        let (rest, foot) = split_bottom(rest, cells(summary.len()).min(rest.height / 2));
        summary
            .iter()
            .enumerate()
            .for_each(|(row, line)| canvas.line(padded(foot), row, line));
        let inside = canvas.pane(
            rest,
            &format!("{} from {}", write_power(self.spot.power), self.between()),
        );
        let row = |index: usize| {
            let role = entries[index]
                .walk
                .as_ref()
                .map_or(Role::Title, |_| Role::Text);
            vec![span(&entries[index].text, role)]
        };
        self.list.draw(inside, entries.len(), row, canvas);
    }
}

impl View for Paths {
    fn title(&self) -> String {
        "Paths".to_owned()
    }

    fn status(&self) -> String {
        self.job
            .as_ref()
            .map_or(format!("power {}", self.spot.power), |_| {
                "working…".to_owned()
            })
    }

    fn offers(&self) -> Vec<Offer> {
        let cover = Offer::letter(COVER, "covering power");
        if self.mode == Mode::Walks {
            let first = [
                Offer::vertical("walk"),
                Offer::horizontal("power"),
                Offer::new(Action::Confirm, "matrix"),
                cover,
            ];
            return first.into_iter().chain(self.graph.offers()).collect();
        }
        let other = if self.mode == Mode::Product {
            "expression"
        } else {
            "product"
        };
        let mut offers = vec![
            Offer::new(Action::Toggle, "next power"),
            Offer::new(Action::Confirm, "walks"),
            cover,
            Offer::letter(EXPRESSION, other),
            Offer::arrows("cell"),
            Offer::new(Action::Backspace, "power before"),
            Offer::new(Action::Home, "back to R").quiet(),
        ];
        offers.extend((self.product.overflows() || self.pager.overflows()).then(Offer::pan));
        offers
    }

    fn poll_every(&self) -> Option<Duration> {
        self.job.as_ref().map(|_| POLL)
    }

    fn update(&mut self, action: Action, _: &mut Context) {
        self.collect();
        let before = (self.spot, self.mode);
        match (self.mode, &action) {
            (_, Action::Text(COVER)) => return self.find(true),
            (Mode::Walks, Action::Right) | (_, Action::Toggle) => {
                self.spot.power = MAX_POWER.min(self.spot.power + 1)
            }
            (Mode::Walks, Action::Left) | (_, Action::Backspace) => {
                self.spot.power = (self.spot.power - 1).max(1)
            }
            (Mode::Walks, Action::Confirm) | (Mode::Expression, Action::Text(EXPRESSION)) => {
                self.mode = Mode::Product
            }
            (Mode::Walks, Action::PanUp | Action::PanDown) => self.graph.update(&action),
            (Mode::Walks, _) => {
                self.list.update(&action, self.findings.entries.len());
                self.graph.update(&action);
            }
            (_, Action::Confirm) => self.mode = Mode::Walks,
            (_, Action::Text(EXPRESSION)) => self.mode = Mode::Expression,
            (_, Action::Home) => self.spot.power = 1,
            _ => match self.moved(&action) {
                Some((row, column)) => {
                    (self.spot.start, self.spot.goal) =
                        (StateId::new(row - 1), StateId::new(column - 1))
                }
                None => {
                    self.product.update(&action);
                    self.pager.update(&action);
                }
            },
        }
        if (self.spot, self.mode) != before {
            self.find(false);
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        match self.mode {
            Mode::Walks => self.draw_walks(area, canvas),
            Mode::Product | Mode::Expression => self.draw_matrix(area, canvas),
        }
    }
}
