//! One cell of a power, with its covers.

use serde::Serialize;

use super::{Job, TEXT_LIMIT, Words};
use crate::cli::{Result, Status};
use crate::engine::budget::{Budget, Outcome};
use crate::engine::paths::{Endless, Study, Walk, cheapest_cover};
use crate::format::paths::{write_power, write_size};
use crate::format::wording::{counted, write_count};

#[derive(Default, Serialize)]
struct CellJson<'a> {
    status: &'static str,
    length: Option<usize>,
    count: Option<String>,
    words: Option<Words<'a>>,
    truncated: bool,
    missing: Vec<String>,
    kept: Option<Words<'a>>,
    cover: Option<Words<'a>>,
    smallest: Option<bool>,
    trimmed: Option<Words<'a>>,
    flow: Option<Words<'a>>,
    reason: Option<String>,
}

impl Job<'_> {
    /// The cell of the power that was asked for, else of the first that covers; and the flow.
    pub(super) fn cell(&mut self) -> Result {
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
            self.print_json(&outcome, flow.as_deref())?;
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

    fn print_json(
        &mut self,
        outcome: &Outcome<Study, Endless>,
        flow: Option<&[Walk]>,
    ) -> Result<()> {
        let graph = self.route.graph;
        let words = |walks| Words(graph, walks);
        let mut cell = CellJson {
            status: outcome.status(),
            words: Some(words(&[])),
            cover: flow.map(words),
            flow: flow.map(words),
            ..CellJson::default()
        };
        let listed;
        match outcome {
            Outcome::Found(study) => {
                let covers = study.covers.as_ref();
                (listed, cell.truncated) = self.listed(study);
                cell.length = Some(study.power);
                cell.words = Some(words(&listed));
                cell.count = study.count.as_ref().map(ToString::to_string);
                cell.missing = self.events(&study.lacking);
                cell.cover = covers.map(|covers| words(&covers.smallest.walks));
                cell.smallest = covers.map(|covers| covers.smallest.is_smallest);
                cell.kept = covers.and_then(|covers| covers.kept.as_deref()).map(words);
                cell.trimmed = covers.map(|covers| words(&covers.trimmed));
            }
            Outcome::Absent(why) => {
                cell.missing = self.events(&self.route.stranded());
                cell.reason = Some(self.speller.endless(&self.route, why));
            }
            Outcome::GaveUp(why) => cell.reason = Some(why.to_string()),
        }
        Ok(self.output.json(&cell)?)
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
