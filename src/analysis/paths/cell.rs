//! One cell of a power of the transition matrix, with its covers.

use std::io::Write;

use num_bigint::BigUint;
use serde::Serialize;

use super::{Ends, Listing, between, events, spelled};
use crate::analysis::prose::paths::{Speller, write_power, write_size};
use crate::analysis::report::Lines;
use crate::analysis::{Model, Report, Result, Status};
use crate::engine::budget::{Budget, Outcome};
use crate::engine::model::{Automaton, StateId};
use crate::engine::paths::{Covers, Graph, Route, Study, TransitionId, Walk, cheapest_cover};
use crate::format::wording::{counted, write_count};

/// The options of [`cell`].
#[derive(Clone, Copy, Debug)]
pub struct CellOptions {
    /// The power. Without it, the first whose cell takes every transition.
    pub length: Option<usize>,
    /// How many of the cell's walks to list.
    pub listing: Listing,
}

/// The walks of one length between two states, and ways to cover the transitions with few.
pub struct CellReport<'a> {
    /// The cell; or, in words, why no power takes every transition.
    pub outcome: Outcome<Cell, String>,
    /// The cheapest cover by walks of any length. `None` if the budget ran out.
    pub flow: Option<Vec<Walk>>,
    /// The machine's transitions.
    pub graph: Graph<'a>,
    options: CellOptions,
    between: String,
    /// The transitions that no walk between the ends takes.
    stranded: Vec<TransitionId>,
}

/// A cell of a power of the transition matrix.
#[derive(Clone, Debug)]
pub struct Cell {
    /// The length of its walks.
    pub power: usize,
    /// How many it holds. `None` if counting took too much.
    pub count: Option<BigUint>,
    /// The first of them.
    pub walks: Vec<Walk>,
    /// Whether there are more.
    pub is_cut: bool,
    /// The transitions that none of them takes.
    pub lacking: Vec<TransitionId>,
    /// Where nothing is lacking.
    pub covers: Option<Covers>,
}

/// Studies the cell of two states.
pub fn cell<'a>(
    model: &'a Model,
    ends: Ends,
    options: CellOptions,
    budget: &mut Budget,
) -> Result<CellReport<'a>> {
    let machine = model.automaton(budget)?;
    Ok(CellReport::of(
        machine,
        ends.in_machine(machine)?,
        options,
        budget,
    ))
}

impl<'a> CellReport<'a> {
    pub(super) fn of(
        machine: &'a Automaton,
        (start, goal): (StateId, StateId),
        options: CellOptions,
        budget: &mut Budget,
    ) -> Self {
        let graph = Graph::of(machine);
        let mut route = Route::new(&graph, start, goal);
        let (flow, outcome) = budget.search(|budget| {
            let flow = cheapest_cover(&route, budget).ok();
            let power = options
                .length
                .map_or_else(|| route.first_covering_power(budget), Outcome::Found);
            let outcome = match power.map(|power| Study::of(&mut route, power, budget)) {
                Outcome::Found(Ok(Study {
                    power,
                    column,
                    count,
                    lacking,
                    covers,
                })) => {
                    let mut all = column.walks(start);
                    let walks = all
                        .by_ref()
                        .take(options.listing.for_length(power))
                        .collect();
                    Outcome::Found(Cell {
                        power,
                        count,
                        walks,
                        is_cut: all.next().is_some(),
                        lacking,
                        covers,
                    })
                }
                Outcome::Absent(why) => Outcome::Absent(Speller::of(&graph).endless(&route, &why)),
                Outcome::Found(Err(why)) | Outcome::GaveUp(why) => Outcome::GaveUp(why),
            };
            (flow, outcome)
        });
        Self {
            outcome,
            flow,
            options,
            between: between(&route),
            stranded: route.stranded(),
            graph,
        }
    }

    /// The cell, if there is one.
    pub fn cell(&self) -> Option<&Cell> {
        match &self.outcome {
            Outcome::Found(cell) => Some(cell),
            Outcome::Absent(_) | Outcome::GaveUp(_) => None,
        }
    }

    /// Each cover, with its title.
    pub fn covers(&self) -> Vec<(&'static str, &[Walk])> {
        let mut all = Vec::new();
        if let Some(Covers {
            kept,
            smallest,
            trimmed,
        }) = self.cell().and_then(|cell| cell.covers.as_ref())
        {
            all.extend(
                kept.as_deref()
                    .map(|kept| ("Without the walks that add nothing to those before", kept)),
            );
            let title = if smallest.is_smallest {
                "A smallest cover"
            } else {
                "A small cover, perhaps not the smallest"
            };
            all.extend([
                (title, &smallest.walks[..]),
                ("The same without the loops that add nothing", trimmed),
            ]);
        }
        let title = if self.stranded.is_empty() {
            "The cheapest cover, by flow"
        } else {
            "The cheapest cover of the rest, by flow"
        };
        all.extend(
            self.flow
                .as_deref()
                .filter(|flow| !flow.is_empty())
                .map(|flow| (title, flow)),
        );
        all
    }

    /// What came of it, in a sentence.
    pub fn finding(&self) -> String {
        let cell = match &self.outcome {
            Outcome::Found(cell) => cell,
            Outcome::Absent(why) => {
                return format!(
                    "No power takes every transition, so raising it would never end:\n{why}."
                );
            }
            Outcome::GaveUp(why) => return format!("The search through the powers {why}."),
        };
        let (power, between, all) = (
            write_power(cell.power),
            &self.between,
            counted(self.graph.ids().len(), "transition"),
        );
        match &cell.lacking[..] {
            [] if self.options.length.is_none() => {
                format!("{power} is the first power whose cell {between} takes all {all}.")
            }
            [] => format!("The cell of {power} {between} takes all {all}."),
            lacking => format!(
                "The cell of {power} {between} lacks {}.",
                Speller::of(&self.graph).events(lacking)
            ),
        }
    }
}

impl Report for CellReport<'_> {
    const KEYS: &'static [&'static str] = &["length", "words", "cover"];

    fn status(&self) -> Status {
        Status::from(&self.outcome)
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        let speller = Speller::of(&self.graph);
        out.line(self.finding())?;
        let mut section = |title: String, walks: &[Walk], more: Option<&str>| {
            out.line(format_args!("\n{title}"))?;
            let lines = walks.iter().map(|walk| speller.walk(walk));
            lines
                .chain(more.map(|how| format!("... {how}")))
                .try_for_each(|line| out.line(format_args!("  {line}")))
        };
        if let Some(Cell {
            count,
            walks,
            is_cut,
            ..
        }) = self.cell()
        {
            let count = count
                .as_ref()
                .map_or("more walks than the budget could count".into(), |count| {
                    write_count(count, "walk")
                });
            let end = if walks.is_empty() { "." } else { ":" };
            section(
                format!("It holds {count}{end}"),
                walks,
                is_cut.then_some("`--limit` lists more"),
            )?;
        }
        for (title, walks) in self.covers() {
            let shown = walks.len().min(self.options.listing.for_length(1));
            section(
                format!("{title} ({}):", write_size(walks)),
                &walks[..shown],
                (shown < walks.len()).then_some("`--json` lists all"),
            )?;
        }
        Ok(())
    }

    fn json(&self) -> Result<impl Serialize> {
        #[derive(Serialize)]
        struct Object<W> {
            status: &'static str,
            length: Option<usize>,
            count: Option<String>,
            words: W,
            truncated: bool,
            missing: Vec<String>,
            kept: Option<W>,
            cover: Option<W>,
            smallest: Option<bool>,
            trimmed: Option<W>,
            flow: Option<W>,
            reason: Option<String>,
        }
        let (cell, words) = (self.cell(), |walks| spelled(&self.graph, walks));
        let (covers, flow) = (
            cell.and_then(|cell| cell.covers.as_ref()),
            self.flow.as_deref(),
        );
        let (missing, reason) = match &self.outcome {
            Outcome::Found(cell) => (&cell.lacking[..], None),
            Outcome::Absent(why) => (&self.stranded[..], Some(why.clone())),
            Outcome::GaveUp(why) => (&[][..], Some(why.to_string())),
        };
        Ok(Object {
            status: self.outcome.status(),
            length: cell.map(|cell| cell.power),
            count: cell
                .and_then(|cell| cell.count.as_ref())
                .map(ToString::to_string),
            words: words(cell.map_or(&[][..], |cell| &cell.walks)),
            truncated: cell.is_some_and(|cell| cell.is_cut),
            missing: events(&self.graph, missing),
            kept: covers.and_then(|covers| covers.kept.as_deref()).map(words),
            cover: cell
                .map_or(flow, |_| covers.map(|covers| &covers.smallest.walks[..]))
                .map(words),
            smallest: covers.map(|covers| covers.smallest.is_smallest),
            trimmed: covers.map(|covers| words(&covers.trimmed)),
            flow: flow.map(words),
            reason,
        })
    }
}
