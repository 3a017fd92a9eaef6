//! `paths`: walks from the transition matrix.

mod cell;

use anyhow::{Context, anyhow};
use itertools::Itertools;
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::cli::input::Input;
use crate::cli::limits::Limits;
use crate::cli::output::note;
use crate::cli::{Output, Result, Status};
use crate::draw::aligned;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{Automaton, StateId};
use crate::engine::paths::{
    Graph, MAX_POWER, Route, TransitionId, Walk, path_expression, switch_cover, usual_goal,
};
use crate::format::known_state;
use crate::format::paths::{Speller, write_expression, write_size};
use crate::format::wording::counted;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("instead"))]
pub struct Paths {
    /// Where the walks start [default: the initial state]
    #[arg(long, value_name = "S", allow_hyphen_values = true)]
    from: Option<String>,
    /// Where they end [default: the only accepting state, else where they start]
    #[arg(long, value_name = "T", allow_hyphen_values = true)]
    to: Option<String>,
    /// The power of the matrix [default: the first whose cell takes every transition]
    #[arg(long, value_name = "N", value_parser = power)]
    length: Option<usize>,
    /// List at most this many walks of a cell [default: 20; with --json 10000]
    #[arg(long, value_name = "COUNT")]
    limit: Option<usize>,
    /// Print the whole matrix, or with --length that power of it
    #[arg(long, group = "instead")]
    matrix: bool,
    /// Print the path expression: all the walks, of any length
    #[arg(long, group = "instead", conflicts_with = "length")]
    expression: bool,
    /// Print only the cheapest cover, a walk a line
    #[arg(long, group = "instead", conflicts_with = "length")]
    cheapest: bool,
    /// As --cheapest, for every run of N + 1 transitions (N-switch coverage)
    #[arg(long, value_name = "N", group = "instead", conflicts_with = "length")]
    switch: Option<u16>,
    #[command(flatten)]
    limits: Limits,
    #[command(flatten)]
    input: Input,
}

fn power(text: &str) -> anyhow::Result<usize> {
    let power = text.parse()?;
    anyhow::ensure!(
        power <= MAX_POWER,
        "that is past the limit of {MAX_POWER} steps"
    );
    Ok(power)
}

const TEXT_LIMIT: usize = 20;
const JSON_LIMIT: usize = 10_000;
/// By default long walks are listed only up to this many steps in all.
const LISTED_STEPS: usize = 1_000_000;

impl Paths {
    pub fn run(self, output: &mut Output) -> Result {
        let machine = self.input.automaton()?;
        let graph = Graph::of(&machine);
        let (start, goal) = self.ends(&machine)?;
        let mut job = Job {
            route: Route::new(&graph, start, goal),
            speller: Speller::of(&graph),
            arguments: &self,
            output,
        };
        match self.switch.or(self.cheapest.then_some(0)) {
            Some(switches) => job.switches(switches.into()),
            None if self.matrix => job.matrix(),
            None if self.expression => job.expression(),
            None => job.cell(),
        }
    }

    fn ends(&self, machine: &Automaton) -> Result<(StateId, StateId)> {
        let state = |flag: &'static str, name: &Option<String>| {
            let known = name
                .as_ref()
                .map(|name| known_state(machine.states(), name, 0..0));
            known
                .transpose()
                .map_err(|why| anyhow!("{why}"))
                .context(flag)
        };
        let start = state("--from", &self.from)?.unwrap_or(machine.initial());
        let goal = state("--to", &self.to)?;
        Ok((start, goal.unwrap_or_else(|| usual_goal(machine, start))))
    }
}

/// Walks as JSON, written as they are spelled: a cover may have millions of steps.
struct Words<'a>(&'a Graph<'a>, &'a [Walk]);

impl Serialize for Words<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        let Words(graph, walks) = self;
        to.collect_seq(
            walks
                .iter()
                .map(|walk| graph.machine().inputs().spell(&graph.word(walk))),
        )
    }
}

struct Job<'a> {
    route: Route<'a>,
    speller: Speller<'a>,
    arguments: &'a Paths,
    output: &'a mut Output,
}

impl Job<'_> {
    fn between(&self) -> String {
        let states = self.route.graph.machine().states();
        format!(
            "from {} to {}",
            &states[self.route.start], &states[self.route.goal]
        )
    }

    fn limit(&self, power: usize) -> usize {
        let default = if self.output.wants_json() {
            JSON_LIMIT
        } else {
            TEXT_LIMIT
        };
        (self.arguments.limit).unwrap_or(default.min(LISTED_STEPS / power.max(1)).max(1))
    }

    fn events(&self, ids: &[TransitionId]) -> Vec<String> {
        ids.iter().map(|&id| self.speller.event(id)).collect()
    }

    fn gave_up(&mut self, why: impl std::fmt::Display, key: &str) -> Result {
        note(why);
        if self.output.wants_json() {
            self.output
                .json(&json!({ "status": "gave_up", key: null }))?;
        }
        Ok(Status::GaveUp)
    }

    fn matrix(&mut self) -> Result {
        let power = self.arguments.length.unwrap_or(1);
        let most = self.limit(power);
        let search = |budget: &mut Budget| self.speller.matrix(power, most, budget);
        let rows = match self.arguments.limits.search(Budget::DEFAULT_WORK, search) {
            Ok(rows) => rows,
            Err(why) => return self.gave_up(format_args!("writing the matrix {why}"), "matrix"),
        };
        if self.output.wants_json() {
            let cells = rows[1..].iter().map(|row| &row[1..]).collect_vec();
            let object = json!({ "status": "found", "length": power, "states": rows[0][1..], "matrix": cells });
            self.output.json(&object)?;
        } else {
            self.output.line(aligned(rows).trim_end())?;
        }
        Ok(Status::Yes)
    }

    fn expression(&mut self) -> Result {
        let search = |budget: &mut Budget| path_expression(&self.route, budget);
        let found = match self.arguments.limits.search(Budget::DEFAULT_WORK, search) {
            Ok(found) => found,
            Err(GaveUp::Memory) => {
                let why = "gave up: the expression has over a million symbols, or is over 200 deep";
                return self.gave_up(why, "expression");
            }
            Err(why) => return self.gave_up(format_args!("state elimination {why}"), "expression"),
        };
        let machine = self.route.graph.machine();
        let text = write_expression(&found.expression, machine.inputs());
        let exists = self.route.passes(self.route.start);
        if self.output.wants_json() {
            let order = found
                .order
                .iter()
                .map(|&(state, _)| &machine.states()[state]);
            self.output.json(&json!({
                "status": if exists { "found" } else { "absent" },
                "expression": text,
                "order": order.collect_vec(),
            }))?;
        } else {
            self.output.line(text)?;
        }
        Ok(Some(exists).into())
    }

    fn switches(&mut self, switches: usize) -> Result {
        let search = |budget: &mut Budget| switch_cover(&self.route, switches, budget);
        let cover = match self.arguments.limits.search(Budget::DEFAULT_WORK, search) {
            Ok(cover) => cover,
            Err(why) => return self.gave_up(format_args!("the flow {why}"), "cover"),
        };
        let stranded = self.route.stranded();
        if self.output.wants_json() {
            self.output.json(&json!({
                "status": if stranded.is_empty() { "found" } else { "absent" },
                "cover": Words(self.route.graph, &cover.walks),
                "runs": cover.runs,
                "missing": self.events(&stranded),
            }))?;
        } else {
            for walk in &cover.walks {
                self.output.line(self.speller.word(walk))?;
            }
        }
        let runs = match switches {
            0 => counted(cover.runs, "transition"),
            _ => format!(
                "{} of {} transitions",
                counted(cover.runs, "run"),
                switches + 1
            ),
        };
        note(format_args!(
            "{} {}, for {runs}",
            write_size(&cover.walks),
            self.between()
        ));
        if !stranded.is_empty() {
            note(format_args!(
                "no such walk takes {}",
                self.speller.events(&stranded)
            ));
        }
        Ok(Some(stranded.is_empty()).into())
    }
}
