//! `suite` by coverage: of a chart's states, configurations and transitions, and of data flow.

use itertools::Itertools;
use serde_json::{Map, json};

use super::subject::Subject;
use crate::cli::limits::Limits;
use crate::cli::output::note;
use crate::cli::print_tests::TestPrinter;
use crate::cli::{Output, Result, Status};
use crate::engine::budget::Budget;
use crate::engine::dataflow::{Criterion, Order, Verdict};
use crate::engine::model::Machine;

/// Notes name at most so many goals of a kind. JSON has them all.
const MOST_NOTED: usize = 30;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Traversal {
    /// Short tests
    #[default]
    Breadth,
    /// Fewer, longer tests
    Depth,
}

pub fn suite(
    machine: Machine,
    (criterion, traversal): (Criterion, Traversal),
    limits: &Limits,
    output: &mut Output,
) -> Result {
    let order = match traversal {
        Traversal::Breadth => Order::Breadth,
        Traversal::Depth => Order::Depth,
    };
    let (subject, coverage) = limits.search(Budget::DEFAULT_WORK, |budget| {
        let subject = Subject::of(machine, budget)?;
        subject
            .cover(criterion, order, budget)
            .map(|coverage| (subject, coverage))
    })?;
    let goals = subject.goals(criterion, &coverage);
    let named = |wanted| {
        let chosen = goals
            .iter()
            .filter(|&&goal| coverage.verdict(goal) == wanted);
        chosen.map(|&goal| subject.goal(goal)).collect_vec()
    };
    let (infeasible, undecided) = (named(Verdict::Infeasible), named(Verdict::Undecided));
    let (does, never) = match criterion {
        Criterion::States => ("enter {} states", "no run enters"),
        Criterion::Configurations => ("reach {} configurations", "no run reaches"),
        Criterion::Transitions => ("fire {} transitions", "no run fires"),
        Criterion::AllDefs => ("take {} definitions to a use", "no run uses"),
        Criterion::AllUses => ("cover {} definition-use pairs", "infeasible"),
    };
    let share = format!(
        "{} of {}",
        goals.len() - infeasible.len() - undecided.len(),
        goals.len()
    );
    let that_is_all = coverage
        .gave_up
        .map_or(", which is all that any tests can", |_| "");
    let guarantee = format!(
        "the tests {}{that_is_all}; faults may go unseen",
        does.replace("{}", &share)
    );
    let mut printer = TestPrinter::start(coverage.alphabet.names(), output)?;
    let (flat, trails) = subject.flat();
    coverage
        .tests(flat, trails)
        .iter()
        .try_for_each(|test| printer.test(test))?;
    let more = [
        (
            "status",
            json!(coverage.gave_up.map_or("found", |_| "gave_up")),
        ),
        ("goals", json!(goals.len())),
        ("infeasible", json!(infeasible)),
        ("undecided", json!(undecided)),
    ];
    printer.finish(
        &guarantee,
        Map::from_iter(more.map(|(key, value)| (key.to_owned(), value))),
    )?;
    note_each(never, &infeasible);
    if let Some(why) = coverage.gave_up {
        note_each(&format!("undecided, as the search {why}"), &undecided);
        return Ok(Status::GaveUp);
    }
    Ok(Status::Yes)
}

fn note_each(what: &str, goals: &[String]) {
    for goal in goals.iter().take(MOST_NOTED) {
        note(format_args!("{what}: {goal}"));
    }
    if goals.len() > MOST_NOTED {
        note(format_args!(
            "{what}: {} more, which `--json` lists",
            goals.len() - MOST_NOTED
        ));
    }
}
