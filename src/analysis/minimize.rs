//! The smallest equivalent machine.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::io::Write;

use serde::{Serialize, Serializer};

use super::model::no_table;
use super::report::{Lines, Streamed};
use super::walkthrough::{
    DocumentFormat, DocumentReport, Minimizing, PrintedStep, document, printed,
};
use super::{Error, MachineReport, Model, Report, Result, Status};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::minimize::Minimization;
use crate::engine::model::{Automaton, Machine, Names, Partition, StateId};
use crate::format::wording::listed;
use crate::format::{self, Format};

/// A minimal machine, and how the states merged.
pub struct MinimizeReport<'a> {
    /// The minimal machine.
    pub minimal: MachineReport<'a>,
    /// The reachable states of a partial acceptor from which no word is accepted. They are in no class.
    pub dead: Vec<String>,
    states: Names<StateId>,
    classes: Partition,
    /// With the clock that stops them, since there may be as many rounds as states.
    steps: Option<RefCell<(Minimizing, Budget)>>,
    stopped: Cell<Option<GaveUp>>,
}

/// Minimizes a deterministic machine of any kind.
pub fn minimize<'a>(
    model: &'a Model,
    format: Format,
    budget: &mut Budget,
) -> Result<MinimizeReport<'a>> {
    let automaton = model.automaton(budget)?;
    let found = Minimization::smallest(automaton).map_err(|why| no_table(automaton, why))?;
    MinimizeReport::new(automaton, found, |minimal| match minimal {
        Cow::Borrowed(_)
            if model
                .machine()
                .as_plain()
                .is_some_and(|plain| plain.states().len() == automaton.states().len()) =>
        {
            MachineReport::of(model.machine(), format, budget)
        }
        _ => MachineReport::owning(Machine::Plain(minimal.into_owned()), format, budget),
    })
}

/// As [`minimize`], with each step as it is taught before the result.
pub fn minimize_in_steps(
    steps: Minimizing,
    format: Format,
    budget: &mut Budget,
) -> Result<MinimizeReport<'static>> {
    let found = Minimization::smallest(steps.before())?;
    let report = MinimizeReport::new(steps.before(), found, |minimal| {
        MachineReport::owning(Machine::Plain(minimal.into_owned()), format, budget)
    })?;
    Ok(MinimizeReport {
        steps: Some(RefCell::new((steps, budget.clock()))),
        ..report
    })
}

/// Each step as it is taught, as one document.
pub fn minimize_as_document(
    mut steps: Minimizing,
    format: DocumentFormat,
    budget: &mut Budget,
) -> Result<DocumentReport> {
    let found = Minimization::smallest(steps.before())?;
    let classes = found.classes.classes().into_iter();
    let classes: Vec<_> = classes
        .map(|class| found.reachable.states().spell_owned(&class))
        .collect();
    let mut report = document(&mut steps, format, budget)?;
    report.keys["classes"] = classes.into();
    Ok(report)
}

impl<'a> MinimizeReport<'a> {
    fn new(
        machine: &Automaton,
        found: Minimization,
        report: impl FnOnce(Cow<Automaton>) -> Result<MachineReport<'a>>,
    ) -> Result<Self> {
        let states = found.reachable.states().clone();
        // A large machine often has no states to merge, and is then not copied.
        let minimal = match found.classes.is_discrete() {
            true => found.reachable,
            false => Cow::Owned(found.minimal()),
        };
        Ok(Self {
            minimal: report(minimal)?,
            dead: machine.states().spell_owned(&found.dead),
            classes: found.classes,
            steps: None,
            stopped: Cell::new(None),
            states,
        })
    }

    /// The reachable states, class by class.
    pub fn classes(&self) -> impl Iterator<Item = Vec<&str>> {
        self.classes
            .classes()
            .into_iter()
            .map(|class| self.states.spell(&class))
    }

    /// Hands the steps to `take`, up to the time limit.
    fn with_steps<T>(
        &self,
        take: impl FnOnce(&mut dyn Iterator<Item = PrintedStep>) -> T,
    ) -> Option<T> {
        let (walkthrough, clock) = &mut *self.steps.as_ref()?.borrow_mut();
        Some(take(&mut printed(walkthrough, clock).map_while(|step| {
            if let Err(Error::GaveUp { cause, .. }) = step {
                self.stopped.set(Some(cause));
            }
            step.ok()
        })))
    }
}

impl Report for MinimizeReport<'_> {
    const KEYS: &'static [&'static str] = &["classes", "machine"];

    fn status(&self) -> Status {
        Status::done_unless(self.stopped.get().is_some())
    }

    fn notes(&self) -> Vec<String> {
        let dropped = (!self.dead.is_empty()).then(|| {
            format!("dropped {}, from which no word is accepted; `--complete sink` gives the smallest complete acceptor", listed(&self.dead))
        });
        let cut = self.stopped.get().map(|why| {
            format!("the steps {why}, so only the first are shown; the machine is whole")
        });
        dropped.into_iter().chain(cut).collect()
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        self.with_steps(|mut steps| (&mut steps).try_for_each(|step| out.line(step)))
            .transpose()?;
        self.minimal.write(out)
    }

    fn json(&self) -> Result<impl Serialize> {
        #[derive(Serialize)]
        struct Object<'a, C> {
            classes: C,
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            dead: &'a [String],
            format: &'static str,
            machine: String,
            #[serde(skip_serializing_if = "has_no_steps", serialize_with = "steps")]
            steps: &'a MinimizeReport<'a>,
            /// Known only once the steps are written.
            #[serde(serialize_with = "status")]
            status: &'a MinimizeReport<'a>,
        }
        fn has_no_steps(report: &&MinimizeReport) -> bool {
            report.steps.is_none()
        }
        fn steps<S: Serializer>(
            report: &&MinimizeReport,
            to: S,
        ) -> std::result::Result<S::Ok, S::Error> {
            let written = report.with_steps(|steps| to.collect_seq(steps));
            written.unwrap_or_else(|| Err(serde::ser::Error::custom("there are no steps")))
        }
        fn status<S: Serializer>(
            report: &&MinimizeReport,
            to: S,
        ) -> std::result::Result<S::Ok, S::Error> {
            to.serialize_str(report.status().keyword())
        }
        Ok(Object {
            classes: Streamed(|| self.classes()),
            dead: &self.dead,
            format: self.minimal.format.keyword(),
            machine: format::to_text(&self.minimal.machine, self.minimal.format)?,
            steps: self,
            status: self,
        })
    }
}
