//! A cell of the matrix among its neighbours: how it was made, its walks, or its expression.

use std::ops::Range;

use itertools::Itertools;

use super::{CellOptions, CellReport, Listing};
use crate::analysis::prose::paths::{Speller, write_expression, write_power, write_size};
use crate::draw::{Row, Sheet};
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::model::{Automaton, StateId};
use crate::engine::paths::{Column, Graph, Route, Walk, path_expression};
use crate::format::wording::write_count;

/// A cell of a power of the matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub power: usize,
    pub start: StateId,
    pub goal: StateId,
}

/// What is wanted beside the cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The row and the column that made it.
    Product,
    /// Its walks and their covers, on the graph.
    Walks,
    /// The walks of all powers.
    Expression,
}

/// A line in the list of walks.
pub struct Entry {
    pub text: String,
    /// `None` for a heading.
    pub walk: Option<Walk>,
}

#[derive(Default)]
pub struct Findings {
    pub power: usize,
    /// The columns near the cell, each with a text for every row.
    pub near: Range<usize>,
    pub columns: Vec<Vec<String>>,
    pub summary: String,
    pub product: Sheet,
    pub entries: Vec<Entry>,
}

/// More columns than any screen shows on one side of the cell.
const NEAR: usize = 24;
/// The most walks in each part of the list.
const MOST_WALKS: usize = 100;

/// How many walks of this length fit in a cell on the screen. More are only counted.
fn fitting(power: usize) -> usize {
    4 / power.max(1)
}

impl Findings {
    /// With `seek`, the power is the first that covers, if there is one.
    pub fn of(
        machine: &Automaton,
        mut spot: Spot,
        mode: Mode,
        seek: bool,
        budget: &mut Budget,
    ) -> Self {
        let graph = Graph::of(machine);
        let mut finder = Finder {
            route: Route::new(&graph, spot.start, spot.goal),
            speller: Speller::of(&graph),
            findings: Self::default(),
            budget,
        };
        let mut remark = String::new();
        if seek {
            remark = match finder.route.first_covering_power(finder.budget) {
                Outcome::Found(power) => {
                    spot.power = power.max(1);
                    "No lower power does.".to_owned()
                }
                Outcome::Absent(why) => format!(
                    "Raising the power would never end, for {}. The list of walks has the cover by flow.",
                    finder.speller.endless(&finder.route, &why)
                ),
                Outcome::GaveUp(why) => format!("The search for a covering power {why}."),
            };
        }
        finder.findings.power = spot.power;
        if let Err(why) = finder.fill(spot, mode) {
            remark += &format!(" The rest is missing: the search {why}.");
        }
        finder.findings.summary += &format!(" {}", remark.trim_start());
        finder.findings
    }
}

struct Finder<'a> {
    route: Route<'a>,
    speller: Speller<'a>,
    findings: Findings,
    budget: &'a mut Budget,
}

impl Finder<'_> {
    fn fill(&mut self, spot: Spot, mode: Mode) -> Result<(), GaveUp> {
        if mode == Mode::Walks {
            return self.walks(spot.power);
        }
        let states = self.route.graph.machine().states();
        let goal = spot.goal.index();
        for column in goal.saturating_sub(NEAR)..states.len().min(goal + NEAR) {
            let cells = self.cells(
                StateId::new(column),
                spot.power,
                states.ids(),
                fitting(spot.power),
            )?;
            self.findings.columns.push(cells);
            self.findings.near = goal.saturating_sub(NEAR)..column + 1;
        }
        if mode == Mode::Expression {
            return self.expression();
        }
        self.product(spot)?;
        let count = self
            .route
            .column(spot.power, self.budget)?
            .counts(self.budget)?;
        let lacking = self.route.lacking(spot.power, self.budget)?;
        let count = write_count(&count[spot.start.index()], "walk");
        self.findings.summary = match lacking.len() {
            0 => format!("The cell holds {count}, and takes every transition."),
            all if all == self.route.graph.ids().len() => "The cell holds no walk.".to_owned(),
            _ => format!(
                "The cell holds {count}, and lacks {}.",
                self.speller.events(&lacking)
            ),
        };
        Ok(())
    }

    fn cells(
        &mut self,
        goal: StateId,
        power: usize,
        starts: impl Iterator<Item = StateId>,
        most: usize,
    ) -> Result<Vec<String>, GaveUp> {
        let column = Column::of(self.route.graph, goal, power, self.budget)?;
        let counts = column.counts(self.budget)?;
        self.budget.spend(16 * counts.len())?;
        Ok(starts
            .map(|start| {
                self.speller
                    .cell(&column, start, &counts[start.index()], most)
            })
            .collect())
    }

    /// A row for each state in between; in a large machine only for those that lead to the goal.
    fn product(&mut self, Spot { power, start, goal }: Spot) -> Result<(), GaveUp> {
        const SMALL: usize = 7;
        const WIDER: usize = 3;
        let graph = self.route.graph;
        let states = graph.machine().states();
        let before = graph
            .entering(goal)
            .iter()
            .map(|&id| graph.transition(id).source);
        let between = match states.len() {
            ..=SMALL => states.ids().collect_vec(),
            _ => before.dedup().take(MOST_WALKS).collect(),
        };
        let column = self.cells(goal, 1, between.iter().copied(), WIDER)?;
        self.findings.product.columns = vec![
            format!("row {} of {}", &states[start], write_power(power - 1)),
            format!("column {} of R", &states[goal]),
        ];
        for (via, last) in between.into_iter().zip(column) {
            let mut cells = self.cells(via, power - 1, [start].into_iter(), WIDER * 4 / power)?;
            cells.push(last);
            self.findings
                .product
                .rows
                .push(Row::new(format!("via {}", &states[via]), cells));
        }
        Ok(())
    }

    fn expression(&mut self) -> Result<(), GaveUp> {
        /// A longer expression is no use on a screen.
        const MOST_SYMBOLS: usize = 2_000;
        let expression = path_expression(&self.route, self.budget)?.expression;
        self.findings.summary = match expression.size() {
            size @ MOST_SYMBOLS.. => {
                format!("It has {size} symbols; `fsmtutor paths --expression` prints it.")
            }
            _ => write_expression(&expression, self.route.graph.machine().inputs()),
        };
        Ok(())
    }

    fn section(&mut self, heading: String, walks: impl IntoIterator<Item = Walk>) {
        let entries = &mut self.findings.entries;
        entries.push(Entry {
            text: heading,
            walk: None,
        });
        let mut walks = walks.into_iter();
        entries.extend(walks.by_ref().take(MOST_WALKS).map(|walk| Entry {
            text: format!("  {}", self.speller.walk(&walk)),
            walk: Some(walk),
        }));
        entries.extend(walks.next().map(|_| Entry {
            text: "  … and more".to_owned(),
            walk: None,
        }));
    }

    fn walks(&mut self, power: usize) -> Result<(), GaveUp> {
        let options = CellOptions {
            length: Some(power),
            listing: Listing::Exactly(MOST_WALKS + 1),
        };
        let report = CellReport::of(
            self.route.graph.machine(),
            (self.route.start, self.route.goal),
            options,
            self.budget,
        );
        if let Outcome::GaveUp(why) = report.outcome {
            return Err(why);
        }
        if let Some(cell) = report.cell().cloned() {
            let count = cell.count.map_or("very many walks".to_owned(), |count| {
                write_count(&count, "walk")
            });
            let lacks = match &cell.lacking[..] {
                [] => String::new(),
                lacking => format!(", without {}", self.speller.events(lacking)),
            };
            self.section(format!("The cell: {count}{lacks}"), cell.walks);
        }
        for (title, walks) in report.covers() {
            self.section(
                format!("{title}: {}", write_size(walks)),
                walks.iter().cloned(),
            );
        }
        Ok(())
    }
}
