//! Learning a machine from a black box.

use std::io::Write;

use itertools::Itertools;
use serde_json::json;

use super::error::require;
use super::{
    Error, MachineReport, Method, Mismatch, Model, Report, Result, Status, SuiteOptions,
    differences, suite,
};
use crate::engine::budget::Budget;
use crate::engine::compare::shortest_difference;
use crate::engine::learn::{self as learner, Event, Halt, Observed, Plan, Simulated, System};
use crate::engine::model::{InputId, Machine, Mealy, Names, Word};
use crate::format::Format;
use crate::format::wording::{counted, listed};
use crate::format::words::{quote, write_word};

/// The options of [`learn`].
pub struct LearnOptions<'a> {
    /// It stops once a system with so many more states would have failed a test.
    pub extra_states: u32,
    /// For the order of the tests.
    pub seed: u64,
    /// The most inputs and resets that may reach the system.
    pub max_cost: Option<u64>,
    /// A machine that is nearly right. Its suite is run first, and the report lists the differences.
    pub start: Option<&'a Model>,
    /// Answers from an earlier run.
    pub observed: Observed,
    /// How the machine is written.
    pub format: Format,
    /// Is told the states so far, the bound that is proved, and the cost.
    pub progress: &'a dyn Fn(usize, Option<usize>, u64),
}

impl Default for LearnOptions<'_> {
    fn default() -> Self {
        Self {
            extra_states: 2,
            seed: 0,
            max_cost: None,
            start: None,
            observed: Observed::default(),
            format: Format::Toml,
            progress: &|_, _, _| {},
        }
    }
}

/// A learned machine, and how sure it is.
pub struct LearnReport {
    /// The last hypothesis.
    pub machine: MachineReport<'static>,
    /// It is right if the system has no more states than this.
    pub bound: Option<usize>,
    /// The inputs and resets that have reached the system.
    pub cost: u64,
    /// Why it has stopped short of the guarantee, if it has.
    pub unfinished: Option<String>,
    /// Of a simulation: the cost at which a hypothesis was first right, if one was.
    pub cost_when_right: Option<Option<u64>>,
    /// From the machine that it has started with. An unfinished hypothesis is not compared.
    pub differences: Option<Vec<Mismatch>>,
    states: usize,
    /// Whether answers from an earlier run were taken on trust.
    has_resumed: bool,
}

/// Learns a Mealy machine from a system with these inputs. One that breaks down leaves an unfinished report.
///
/// ```
/// use fsmtutor::analysis::{LearnOptions, learn};
/// use fsmtutor::engine::{budget::Budget, learn::System, model::InputId};
///
/// struct Switch(bool);
/// impl System for Switch {
///     fn reset(&mut self) -> Option<()> {
///         self.0 = false;
///         Some(())
///     }
///     fn step(&mut self, _: InputId) -> Option<&str> {
///         self.0 = !self.0;
///         Some(if self.0 { "on" } else { "off" })
///     }
/// }
///
/// let inputs = ["press"].into_iter().collect();
/// let report = learn(&mut Switch(false), inputs, LearnOptions::default(), &mut Budget::default())?;
/// assert_eq!(report.bound, Some(4));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn learn(
    system: &mut dyn System,
    inputs: Names<InputId>,
    options: LearnOptions,
    budget: &mut Budget,
) -> Result<LearnReport> {
    refereed(system, inputs, options, budget, |_, _| {})
}

/// Learns a model as a black box. A referee, which the learner knows nothing of, notes when it is first right.
pub fn learn_simulated(
    model: &Model,
    options: LearnOptions,
    budget: &mut Budget,
) -> Result<LearnReport> {
    let (machine, mut first_right) = (black_box(model, budget)?, None);
    let report = refereed(
        &mut Simulated::of(&machine),
        machine.inputs().clone(),
        options,
        budget,
        |hypothesis, cost| {
            first_right = first_right.or_else(|| {
                shortest_difference(&machine, hypothesis)
                    .is_none()
                    .then_some(cost)
            });
        },
    )?;
    Ok(LearnReport {
        cost_when_right: Some(first_right),
        ..report
    })
}

pub(super) fn black_box(model: &Model, budget: &mut Budget) -> Result<Mealy> {
    let machine = model.table(budget)?;
    require!(
        machine.is_complete(),
        "a black box answers every input, and this machine is partial; add `--complete loop` or `--complete sink`"
    );
    require!(
        !machine.inputs().is_empty(),
        "there are no inputs to learn with"
    );
    Ok(machine)
}

/// The tests of a machine's suite, as far as they have only these inputs.
fn first_words(model: &Model, inputs: &Names<InputId>, budget: &mut Budget) -> Result<Vec<Word>> {
    let tests = suite(
        model,
        &SuiteOptions {
            method: Method::Hsi,
            ..SuiteOptions::default()
        },
        budget,
    )?
    .tests;
    Ok(tests
        .spelled()
        .map(|test| {
            test.into_iter()
                .map_while(|input| inputs.find(input))
                .collect()
        })
        .collect())
}

fn refereed(
    system: &mut dyn System,
    inputs: Names<InputId>,
    options: LearnOptions,
    budget: &mut Budget,
    mut referee: impl FnMut(&Mealy, u64),
) -> Result<LearnReport> {
    require!(!inputs.is_empty(), "there are no inputs to learn with");
    let LearnOptions {
        extra_states,
        seed,
        max_cost,
        start,
        observed,
        format,
        progress,
    } = options;
    let first_words = start
        .map(|model| first_words(model, &inputs, budget))
        .transpose()?
        .unwrap_or_default();
    let has_resumed = observed.tree().node_count() > 1;
    let plan = Plan {
        inputs: inputs.clone(),
        extra_states,
        most_cost: max_cost.unwrap_or(u64::MAX),
        seed,
        observed,
        first_words,
    };
    let learned = budget.search(|budget| {
        learner::learn(system, plan, budget, &mut |event, basis, _, cost| {
            if let Event::Hypothesis(hypothesis) = event {
                referee(hypothesis, cost);
            }
            progress(
                basis.nodes().len(),
                if let Event::Proved(bound) = event {
                    Some(bound)
                } else {
                    None
                },
                cost,
            );
        })
    });
    let unfinished = match learned.halt {
        None => None,
        Some(Halt::GaveUp(why)) => Some(format!("learning {why}")),
        Some(Halt::Cost) => Some(format!("the cost has reached {}", learned.cost)),
        Some(Halt::System) => Some("the system could not be asked any more".to_owned()),
        Some(Halt::TwoAnswers { word, answers }) => {
            return Err(Error::FaultyModel(format!(
                "the system is not deterministic, or its reset leaves something behind: at the end of {} it has answered {}, in that order{}",
                write_word(&word, &inputs),
                listed(answers.iter().map(|answer| quote(answer))),
                if has_resumed {
                    ". The first may be a kept answer, from before the system changed"
                } else {
                    ""
                }
            )));
        }
    };
    // What has been learned is worth having, whatever is left of the budget.
    let (machine, budget) = (Machine::from(&learned.machine), &mut Budget::default());
    let found = start
        .filter(|_| unfinished.is_none())
        .map(|start| differences([start, &Model::verbatim(machine.clone())], budget))
        .transpose()?;
    let mut machine = MachineReport::owning(machine, format, budget)?;
    if let Some(why) = unfinished.as_ref().filter(|_| format == Format::Toml) {
        machine.preface = format!("# Only a hypothesis: {why}.\n");
    }
    Ok(LearnReport {
        machine,
        bound: learned.bound,
        cost: learned.cost,
        unfinished,
        cost_when_right: None,
        differences: found.map(|found| found.differences),
        states: learned.machine.states().len(),
        has_resumed,
    })
}

impl Report for LearnReport {
    const KEYS: &'static [&'static str] = &["machine", "cost", "bound"];

    fn status(&self) -> Status {
        Status::done_unless(self.unfinished.is_some())
    }

    fn notes(&self) -> Vec<String> {
        let changed = self.differences.iter().flat_map(|all| {
            let lines = all.iter().map(|found| {
                format!(
                    "on {}: {}",
                    found.text,
                    found.answers().join(" has become ")
                )
            });
            [format!(
                "{} from the first machine",
                counted(all.len(), "difference")
            )]
            .into_iter()
            .chain(super::report::first_few(lines, 20))
        });
        itertools::chain!(
            [format!(
                "{}, at a cost of {}",
                counted(self.states, "state"),
                self.cost
            )],
            self.unfinished
                .iter()
                .map(|why| format!("ONLY A HYPOTHESIS: {why}")),
            self.bound.map(|bound| format!(
                "it is right if the system has at most {}{}",
                counted(bound, "state"),
                if self.has_resumed {
                    ", and has not changed since it gave the kept answers"
                } else {
                    ""
                }
            )),
            self.cost_when_right.map(|cost| cost
                .map_or("no hypothesis was right".to_owned(), |cost| format!(
                    "a hypothesis was first right at a cost of {cost}"
                ))),
            changed,
        )
        .collect_vec()
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        self.machine.write(out)
    }

    fn json(&self) -> Result<impl serde::Serialize> {
        Ok(json!({
            "machine": self.machine.text()?,
            "states": self.states,
            "cost": self.cost,
            "bound": self.bound,
            "status": self.status().keyword(),
            "cost_when_right": self.cost_when_right,
            "differences": self.differences,
        }))
    }
}
