//! Building a test suite, by any method, for any kind of machine.

mod costs;
mod efsm;
mod expected;
mod fault_grid;
mod keep;
mod options;
pub(super) mod separating;
mod source;
mod stream;
mod table;

use std::io::Write;

use serde_json::{Value, json};

pub use costs::{Costed, cost_of};
pub use expected::{JsonWriter, PytestWriter};
pub use fault_grid::FaultGrid;
pub use keep::topped_up;
pub use options::{Method, SuiteOptions};
pub use separating::checking_experiment;
pub use source::SuiteSource;
pub use stream::{TestSink, TestWriter};
pub(crate) use table::specification;

use super::coverage::Covered;
use super::error::require;
use super::report::{Lines, first_few, merge};
use super::{Error, Model, Report, Result, Status, Tests};
use crate::engine::budget::Budget;
use crate::engine::dataflow::{Criterion, Order, Verdict};
use crate::engine::fault::Cost;
use crate::engine::model::{Kind, Machine};
use crate::engine::nondet::Experiment;
use crate::engine::suite as on_tables;
use crate::format::wording::counted;
use stream::Counted;

/// A suite, and what passing it shows.
#[derive(Default)]
pub struct SuiteReport {
    /// The tests. [`stream_suite`] leaves them with its sink instead.
    pub tests: Tests,
    /// How many tests and inputs there are.
    pub cost: Cost,
    /// What passing shows, in a sentence.
    pub guarantee: String,
    /// The suite is complete for implementations of up to this many states.
    pub bound: Option<usize>,
    /// Whether the budget ran out before the suite was whole.
    pub gave_up: bool,
    /// What the tests leave out, a sentence each.
    pub gaps: Vec<String>,
    /// The method's own keys in JSON.
    keys: Value,
    /// Of the method `separating`, and whether each mutant is listed.
    experiment: Option<(Experiment, bool)>,
}

/// Builds a suite, and holds its tests.
///
/// ```
/// use fsmtutor::analysis::{Model, SuiteOptions, suite};
/// use fsmtutor::engine::budget::Budget;
///
/// // A statechart is flattened and unfolded on the way.
/// let model = Model::read("stateDiagram\n[*] --> off\noff --> on : press / click\non --> off : press / clack")?;
/// let options = SuiteOptions { extra_states: 1, ..SuiteOptions::default() };
/// let report = suite(&model, &options, &mut Budget::default())?;
///
/// assert_eq!(report.bound, Some(3));
/// assert!(report.tests.spelled().eq([["press"; 4]]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn suite(model: &Model, options: &SuiteOptions, budget: &mut Budget) -> Result<SuiteReport> {
    let mut held = stream::Held::within(budget);
    let report = stream_suite(model, options, budget, &mut held)?;
    Ok(SuiteReport {
        tests: held.tests,
        ..report
    })
}

/// Builds a suite, and hands each test to `sink` as it is made. So a suite may be of any size.
pub fn stream_suite(
    model: &Model,
    options: &SuiteOptions,
    budget: &mut Budget,
    sink: &mut impl TestSink,
) -> Result<SuiteReport> {
    let sink = &mut Counted::new(sink);
    let choice = model
        .machine()
        .as_plain()
        .filter(|plain| plain.kind() != Kind::Acceptor)
        .and_then(|plain| plain.nondeterminism());
    let method = match (options.method, choice) {
        (Method::Separating, _) | (Method::Best, Some(_)) => Method::Separating,
        (_, Some(why)) => {
            return Err(Error::Unsuitable(format!(
                "{why}; use `--method separating`"
            )));
        }
        (method, None) => method,
    };
    options.require_use_of_each(method)?;
    // Only the search in an extended machine can be aimed at some of its transitions.
    let is_aimed = options.faults.is_made();
    let on_table = model.machine().as_plain().is_some() && !is_aimed;
    let on_chart = matches!(**model.machine(), Machine::Chart(_)) && !is_aimed;
    let criterion = match method {
        Method::States if on_chart => Some(Criterion::States),
        Method::Transitions if on_chart => Some(Criterion::Transitions),
        Method::Configurations => Some(Criterion::Configurations),
        Method::AllDefs => Some(Criterion::AllDefs),
        Method::AllUses => Some(Criterion::AllUses),
        _ => None,
    };
    require!(
        criterion.is_some() || options.order == Order::Breadth,
        "`--order` is for coverage of a statechart or of data flow"
    );
    let report = match (criterion, options.on_tables(method)) {
        (Some(criterion), _) => covering(
            Covered::of(model, criterion, options.order, budget)?,
            criterion,
            sink,
        )?,
        (_, Some(on_tables::Method::States | on_tables::Method::Transitions)) if !on_table => {
            efsm::build(model, options, budget, sink)?
        }
        (_, Some(method)) => table::build(model, method, options, budget, sink)?,
        _ if method == Method::Separating => separating::build(model, options, budget, sink)?,
        _ => efsm::build(model, options, budget, sink)?,
    };
    Ok(SuiteReport {
        cost: sink.cost,
        ..report
    })
}

/// Tests that meet every feasible goal of a criterion.
fn covering(
    covered: Covered,
    criterion: Criterion,
    sink: &mut impl TestSink,
) -> Result<SuiteReport> {
    sink.take_all(covered.coverage.alphabet.names(), covered.tests())?;
    let (infeasible, undecided) = (
        covered.names(Verdict::Infeasible),
        covered.names(Verdict::Undecided),
    );
    let (goals, gave_up) = (covered.wanted.len(), covered.coverage.gave_up);
    let share = format!("{} of {goals}", goals - infeasible.len() - undecided.len());
    let (does, never) = match criterion {
        Criterion::States => (format!("enter {share} states"), "no run enters"),
        Criterion::Configurations => (format!("reach {share} configurations"), "no run reaches"),
        Criterion::Transitions => (format!("fire {share} transitions"), "no run fires"),
        Criterion::AllDefs => (format!("take {share} definitions to a use"), "no run uses"),
        Criterion::AllUses => (format!("cover {share} definition-use pairs"), "infeasible"),
    };
    let that_is_all = gave_up.map_or(", which is all that any tests can", |_| "");
    let open = gave_up.iter().flat_map(|why| {
        undecided
            .iter()
            .map(move |goal| format!("undecided, as the search {why}: {goal}"))
    });
    Ok(SuiteReport {
        guarantee: format!("the tests {does}{that_is_all}; faults may go unseen"),
        gave_up: gave_up.is_some(),
        gaps: infeasible
            .iter()
            .map(|goal| format!("{never}: {goal}"))
            .chain(open)
            .collect(),
        keys: json!({ "goals": goals, "infeasible": infeasible, "undecided": undecided }),
        ..SuiteReport::default()
    })
}

/// `3 tests, 9 inputs, cost 12`.
pub(crate) fn describe_cost(cost: Cost) -> String {
    let (tests, inputs) = (
        counted(cost.tests as usize, "test"),
        counted(cost.inputs as usize, "input"),
    );
    format!("{tests}, {inputs}, cost {}", cost.total())
}

impl SuiteReport {
    /// Every key of its JSON but `tests`.
    fn summary(&self) -> Value {
        let mut object = json!({
            "cost": self.cost.total(),
            "guarantee": self.guarantee,
            "status": self.status().keyword(),
            "bound": self.bound,
        });
        merge(&mut object, self.keys.clone());
        if let Some((experiment, lists_mutants)) = &self.experiment {
            merge(&mut object, separating::keys(experiment, *lists_mutants));
        }
        object
    }
}

impl Report for SuiteReport {
    const KEYS: &'static [&'static str] = &["tests", "expected"];

    fn status(&self) -> Status {
        Status::done_unless(self.gave_up)
    }

    fn notes(&self) -> Vec<String> {
        const GAPS_SHOWN: usize = 40;
        let advice =
            "gave up before the suite was whole; a larger `--budget` or `--timeout` may cover more";
        let head = [describe_cost(self.cost), self.guarantee.clone()];
        itertools::chain!(
            head,
            first_few(self.gaps.iter().cloned(), GAPS_SHOWN),
            self.gave_up.then(|| advice.to_owned())
        )
        .collect()
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        match &self.experiment {
            Some((experiment, true)) => {
                Ok(separating::mutant_lines(experiment).try_for_each(|line| out.line(line))?)
            }
            _ => TestWriter::lines(out).take_all(&self.tests.inputs, &self.tests.words),
        }
    }

    fn json(&self) -> Result<impl serde::Serialize> {
        let mut object = json!({ "tests": self.tests.spelled().collect::<Value>() });
        merge(&mut object, self.summary());
        Ok(object)
    }
}
