//! `paths`: walks from the transition matrix.

use anyhow::{Context, anyhow};
use itertools::Itertools;
use serde_json::{Value, json};

use crate::cli::limits::Limits;
use crate::cli::machines::input::Input;
use crate::cli::output::note;
use crate::cli::{Output, Result, Status};
use crate::draw::aligned;
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::model::{Automaton, StateId};
use crate::engine::paths::{
    Endless, Graph, MAX_POWER, Route, Study, TransitionId, Walk, cheapest_cover, path_expression,
    switch_cover, usual_goal,
};
use crate::format::known_state;
use crate::format::paths::{Speller, write_expression, write_power, write_size};
use crate::format::wording::{counted, write_count};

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

    fn words(&self, walks: &[Walk]) -> Value {
        let graph = self.route.graph;
        let word = |walk: &Walk| json!(graph.machine().inputs().spell(&graph.word(walk)));
        walks.iter().map(word).collect()
    }

    fn events(&self, ids: &[TransitionId]) -> Value {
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
                "cover": self.words(&cover.walks),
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

    /// The cell of the power that was asked for, else of the first that covers; and the flow.
    fn cell(&mut self) -> Result {
        let (route, length) = (&mut self.route, self.arguments.length);
        let (flow, outcome) = self
            .arguments
            .limits
            .search(Budget::DEFAULT_WORK, |budget| {
                let flow = cheapest_cover(route, budget).ok();
                let power =
                    length.map_or_else(|| route.first_covering_power(budget), Outcome::Found);
                let outcome = match power.map(|power| Study::of(route, power, budget)) {
                    Outcome::Found(Ok(study)) => Outcome::Found(study),
                    Outcome::Absent(why) => Outcome::Absent(why),
                    Outcome::Found(Err(why)) | Outcome::GaveUp(why) => Outcome::GaveUp(why),
                };
                (flow, outcome)
            });
        if self.output.wants_json() {
            let object = self.to_json(&outcome, flow.as_deref());
            self.output.json(&object)?;
            return Ok(Status::from(&outcome));
        }
        match &outcome {
            Outcome::Found(study) => self.print(study)?,
            Outcome::Absent(why) => self.output.line(format_args!(
                "No power takes every transition, so raising it would never end:\n{}.",
                self.speller.endless(&self.route, why)
            ))?,
            Outcome::GaveUp(why) => self
                .output
                .line(format_args!("The search through the powers {why}."))?,
        }
        if let Some(flow) = flow.filter(|flow| !flow.is_empty()) {
            let what = if self.route.stranded().is_empty() {
                ""
            } else {
                " of the rest"
            };
            self.section(&format!("The cheapest cover{what}, by flow"), &flow)?;
        }
        Ok(Status::from(&outcome))
    }

    fn listed(&self, study: &Study) -> (Vec<Walk>, bool) {
        let mut walks = study.column.walks(self.route.start);
        let listed = walks.by_ref().take(self.limit(study.power)).collect();
        (listed, walks.next().is_some())
    }

    fn to_json(&self, outcome: &Outcome<Study, Endless>, flow: Option<&[Walk]>) -> Value {
        let flow = flow.map(|flow| self.words(flow));
        let mut object = json!({
            "status": outcome.status(),
            "length": null,
            "words": [],
            "cover": flow,
            "flow": flow,
        });
        match outcome {
            Outcome::Found(study) => {
                let ((walks, truncated), covers) = (self.listed(study), study.covers.as_ref());
                object["length"] = study.power.into();
                object["words"] = self.words(&walks);
                object["cover"] = covers
                    .map(|covers| self.words(&covers.smallest.walks))
                    .into();
                object["count"] = study.count.as_ref().map(ToString::to_string).into();
                object["truncated"] = truncated.into();
                object["missing"] = self.events(&study.lacking);
                object["smallest"] = covers.map(|covers| covers.smallest.is_smallest).into();
                object["kept"] = covers
                    .and_then(|covers| Some(self.words(covers.kept.as_ref()?)))
                    .into();
                object["trimmed"] = covers.map(|covers| self.words(&covers.trimmed)).into();
            }
            Outcome::Absent(why) => {
                object["missing"] = self.events(&self.route.stranded());
                object["reason"] = self.speller.endless(&self.route, why).into();
            }
            Outcome::GaveUp(why) => object["reason"] = why.to_string().into(),
        }
        object
    }

    fn print(&mut self, study: &Study) -> Result<()> {
        let (power, between) = (write_power(study.power), self.between());
        let all = counted(self.route.graph.ids().len(), "transition");
        self.output.line(match &study.lacking[..] {
            [] if self.arguments.length.is_none() => {
                format!("{power} is the first power whose cell {between} takes all {all}.")
            }
            [] => format!("The cell of {power} {between} takes all {all}."),
            lacking => format!(
                "The cell of {power} {between} lacks {}.",
                self.speller.events(lacking)
            ),
        })?;
        let count = study.count.as_ref().map(|count| write_count(count, "walk"));
        let count = count.unwrap_or_else(|| "more walks than the budget could count".into());
        let (walks, truncated) = self.listed(study);
        let end = if walks.is_empty() { "." } else { ":" };
        self.output.line(format_args!("\nIt holds {count}{end}"))?;
        self.print_walks(&walks, truncated.then_some("`--limit` lists more"))?;
        let Some(covers) = &study.covers else {
            return Ok(());
        };
        if let Some(kept) = &covers.kept {
            self.section("Without the walks that add nothing to those before", kept)?;
        }
        let title = match covers.smallest.is_smallest {
            true => "A smallest cover",
            false => "A small cover, perhaps not the smallest",
        };
        self.section(title, &covers.smallest.walks)?;
        self.section(
            "The same without the loops that add nothing",
            &covers.trimmed,
        )
    }

    fn section(&mut self, title: &str, walks: &[Walk]) -> Result<()> {
        self.output
            .line(format_args!("\n{title} ({}):", write_size(walks)))?;
        let shown = walks.len().min(self.arguments.limit.unwrap_or(TEXT_LIMIT));
        self.print_walks(
            &walks[..shown],
            (shown < walks.len()).then_some("`--json` lists all"),
        )
    }

    fn print_walks(&mut self, walks: &[Walk], more: Option<&str>) -> Result<()> {
        for walk in walks {
            self.output
                .line(format_args!("  {}", self.speller.walk(walk)))?;
        }
        if let Some(how) = more {
            self.output.line(format_args!("  ... {how}"))?;
        }
        Ok(())
    }
}
