//! Walks between two states, from the transition matrix.

mod cell;
pub(crate) mod findings;

use std::io::Write;

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

pub use cell::{Cell, CellOptions, CellReport, cell};

use super::report::{Lines, Streamed};
use super::{Error, Model, Report, Result, Status};
use crate::analysis::prose::paths::{Speller, write_expression, write_size};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{Automaton, StateId};
use crate::engine::paths::{
    Graph, Route, TransitionId, Walk, path_expression, switch_cover, usual_goal,
};
use crate::format::known_state;
use crate::format::wording::counted;

/// Where the walks start and end, by name.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ends<'a> {
    /// Without it, the initial state.
    pub from: Option<&'a str>,
    /// Without it, the only accepting state, or else where they start.
    pub to: Option<&'a str>,
}

impl Ends<'_> {
    fn in_machine(self, machine: &Automaton) -> Result<(StateId, StateId)> {
        let state = |flag: &str, name: Option<&str>| {
            let known = name.map(|name| known_state(machine.states(), name, 0..0));
            known
                .transpose()
                .map_err(|why| Error::Unsuitable(format!("{flag}: {why}")))
        };
        let start = state("--from", self.from)?.unwrap_or(machine.initial());
        Ok((
            start,
            state("--to", self.to)?.unwrap_or_else(|| usual_goal(machine, start)),
        ))
    }
}

/// `from q1 to q2`.
fn between(route: &Route) -> String {
    let states = route.graph.machine().states();
    format!("from {} to {}", &states[route.start], &states[route.goal])
}

/// Walks as JSON, spelled as they are written: a cover may have millions of steps.
fn spelled<'a>(graph: &'a Graph, walks: &'a [Walk]) -> impl Serialize {
    Streamed(move || {
        walks
            .iter()
            .map(move |walk| graph.machine().inputs().spell(&graph.word(walk)))
    })
}

fn events(graph: &Graph, ids: &[TransitionId]) -> Vec<String> {
    let speller = Speller::of(graph);
    ids.iter().map(|&id| speller.event(id)).collect()
}

/// How many walks of a cell are listed.
#[derive(Clone, Copy, Debug)]
pub enum Listing {
    /// Up to so many, however long they are.
    Exactly(usize),
    /// Up to so many, and fewer if they are long.
    About(usize),
}

impl Listing {
    fn for_length(self, length: usize) -> usize {
        const MOST_STEPS: usize = 1_000_000;
        match self {
            Listing::Exactly(count) => count,
            Listing::About(count) => count.min(MOST_STEPS / length.max(1)).max(1),
        }
    }
}

/// A power of the transition matrix.
#[derive(Clone, Debug)]
pub struct MatrixReport {
    /// The headings, and then a row for each state, which starts with its name.
    pub rows: Vec<Vec<String>>,
    power: usize,
}

/// The matrix whose cells hold the walks of `power` steps.
pub fn matrix(
    model: &Model,
    power: usize,
    listing: Listing,
    budget: &mut Budget,
) -> Result<MatrixReport> {
    let graph = Graph::of(model.automaton(budget)?);
    let rows = budget
        .search(|budget| Speller::of(&graph).matrix(power, listing.for_length(power), budget));
    Ok(MatrixReport {
        rows: rows.map_err(Error::during("writing the matrix"))?,
        power,
    })
}

impl Report for MatrixReport {
    const KEYS: &'static [&'static str] = &["length", "matrix"];

    fn write(&self, out: &mut impl Write) -> Result<()> {
        Ok(out.table(&self.rows)?)
    }

    fn json(&self) -> Result<impl Serialize> {
        let cells = self.rows[1..].iter().map(|row| &row[1..]).collect_vec();
        Ok(
            json!({ "status": self.status().keyword(), "length": self.power, "states": self.rows[0][1..], "matrix": cells }),
        )
    }
}

/// All the walks between two states, of any length.
#[derive(Clone, Debug)]
pub struct ExpressionReport {
    /// The path expression.
    pub expression: String,
    /// The states, in the order in which they were eliminated.
    pub order: Vec<String>,
    has_walks: bool,
}

/// The path expression, by state elimination. The status is no if there is no walk.
pub fn expression(model: &Model, ends: Ends, budget: &mut Budget) -> Result<ExpressionReport> {
    let machine = model.automaton(budget)?;
    let (graph, (start, goal)) = (Graph::of(machine), ends.in_machine(machine)?);
    let route = Route::new(&graph, start, goal);
    let found = budget
        .search(|budget| path_expression(&route, budget))
        .map_err(|cause| match cause {
            GaveUp::Memory => Error::GaveUp {
                cause,
                message: "gave up: the expression has over a million symbols, or is over 200 deep"
                    .into(),
            },
            _ => Error::during("state elimination")(cause),
        })?;
    Ok(ExpressionReport {
        expression: write_expression(&found.expression, machine.inputs()),
        order: found
            .order
            .iter()
            .map(|&(state, _)| machine.states()[state].to_owned())
            .collect(),
        has_walks: route.passes(start),
    })
}

impl Report for ExpressionReport {
    const KEYS: &'static [&'static str] = &["expression"];

    fn status(&self) -> Status {
        self.has_walks.into()
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        Ok(out.line(&self.expression)?)
    }

    fn json(&self) -> Result<impl Serialize> {
        Ok(
            json!({ "status": self.status().keyword(), "expression": self.expression, "order": self.order }),
        )
    }
}

/// The cheapest walks that take every run of some transitions.
pub struct CoverReport<'a> {
    /// The walks, as transitions of `graph`.
    pub walks: Vec<Walk>,
    /// The machine's transitions.
    pub graph: Graph<'a>,
    runs: usize,
    /// The transitions that no walk between the ends takes.
    stranded: Vec<TransitionId>,
    summary: String,
}

/// Covers every run of `switches + 1` transitions. The status is no if some transition is on no walk.
pub fn cover<'a>(
    model: &'a Model,
    ends: Ends,
    switches: usize,
    budget: &mut Budget,
) -> Result<CoverReport<'a>> {
    let machine = model.automaton(budget)?;
    let (graph, (start, goal)) = (Graph::of(machine), ends.in_machine(machine)?);
    let route = Route::new(&graph, start, goal);
    let found = budget
        .search(|budget| switch_cover(&route, switches, budget))
        .map_err(Error::during("the flow"))?;
    let runs = match switches {
        0 => counted(found.runs, "transition"),
        _ => format!(
            "{} of {} transitions",
            counted(found.runs, "run"),
            switches + 1
        ),
    };
    let summary = format!(
        "{} {}, for {runs}",
        write_size(&found.walks),
        between(&route)
    );
    Ok(CoverReport {
        walks: found.walks,
        runs: found.runs,
        stranded: route.stranded(),
        summary,
        graph,
    })
}

impl Report for CoverReport<'_> {
    const KEYS: &'static [&'static str] = &["cover"];

    fn status(&self) -> Status {
        self.stranded.is_empty().into()
    }

    fn notes(&self) -> Vec<String> {
        let left_out = (!self.stranded.is_empty()).then(|| {
            format!(
                "no such walk takes {}",
                Speller::of(&self.graph).events(&self.stranded)
            )
        });
        [self.summary.clone()].into_iter().chain(left_out).collect()
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        let speller = Speller::of(&self.graph);
        Ok(self
            .walks
            .iter()
            .try_for_each(|walk| out.line(speller.word(walk)))?)
    }

    fn json(&self) -> Result<impl Serialize> {
        #[derive(Serialize)]
        struct Object<W> {
            cover: W,
            #[serde(flatten)]
            more: Value,
        }
        let more = json!({ "status": self.status().keyword(), "runs": self.runs, "missing": events(&self.graph, &self.stranded) });
        Ok(Object {
            cover: spelled(&self.graph, &self.walks),
            more,
        })
    }
}
