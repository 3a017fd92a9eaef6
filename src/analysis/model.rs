//! A machine of any kind, with the forms of it that the jobs work on.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use itertools::Itertools;

use super::expansion::{flattened, outputs_at_start, unfolded};
use super::{Error, Result};
use crate::engine::budget::Budget;
use crate::engine::chart::{Flat, Plan, flatten_with_trails};
use crate::engine::efsm::Unfolding;
use crate::engine::kinds::as_mealy;
use crate::engine::model::chart::Chart;
use crate::engine::model::efsm::{Efsm, EfsmTransitionId};
use crate::engine::model::{Automaton, Kind, Machine, Mealy, Names, NoTable, ids};
use crate::engine::nondet::EmptyMove;
use crate::format::{self, ReadError};

/// A machine of any kind, as a tester sees it.
///
/// A statechart flattens to an extended machine, and that unfolds to an automaton. Each form is
/// made when a job first needs it, on that job's budget, and is then kept.
#[derive(Debug)]
pub struct Model {
    name: String,
    machine: Arc<Machine>,
    /// Of a machine without outputs, which `machine` gives the names of its states.
    written: Option<Box<Model>>,
    notes: Arc<Mutex<Vec<String>>>,
    plan: OnceLock<Plan>,
    flat: OnceLock<Flat>,
    from_table: OnceLock<Efsm>,
    automaton: OnceLock<Arc<Automaton>>,
    /// With short names: the unfolding, which knows what they stand for.
    named_briefly: Option<OnceLock<Unfolding>>,
}

/// The short name of a configuration, by its place in the unfolding.
pub(super) fn short_name(index: usize) -> String {
    format!("c{}", index + 1)
}

fn kept<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    if let Some(made) = cell.get() {
        return Ok(made);
    }
    let made = make()?;
    Ok(cell.get_or_init(|| made))
}

impl Model {
    /// A machine without outputs gets the names of its states as outputs.
    pub fn new(machine: impl Into<Arc<Machine>>) -> Self {
        let written = Self::verbatim(machine);
        if !written.machine.lacks_outputs() {
            return written;
        }
        let observed = Self::verbatim(Machine::clone(&written.machine).observed());
        Self {
            notes: written.notes.clone(),
            written: Some(Box::new(written)),
            ..observed
        }
    }

    /// As [`Model::new`], but a machine without outputs stays silent.
    pub fn verbatim(machine: impl Into<Arc<Machine>>) -> Self {
        Self {
            name: "the machine".to_owned(),
            machine: machine.into(),
            written: None,
            notes: Arc::default(),
            plan: OnceLock::new(),
            flat: OnceLock::new(),
            from_table: OnceLock::new(),
            automaton: OnceLock::new(),
            named_briefly: None,
        }
    }

    /// Reads a machine in any format. The reader's guesses become [notes](Self::take_notes).
    pub fn read(text: &str) -> std::result::Result<Self, ReadError> {
        let loaded = format::read(text, None)?;
        let model = Self::new(loaded.machine);
        loaded.notes.into_iter().for_each(|note| model.note(note));
        Ok(model)
    }

    /// Gives it the name that reports call it by, such as its file's.
    pub fn named(self, name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            ..self
        }
    }

    /// Makes its unfolding call the configurations `c1`, `c2` and so on, if it has variables.
    pub fn with_short_names(self) -> Self {
        Self {
            named_briefly: Some(OnceLock::new()),
            ..self
        }
    }

    pub(super) fn has_short_names(&self) -> bool {
        self.named_briefly.is_some()
    }

    /// The variables, and what gives the state and values behind a short name. `None` until there
    /// are such names.
    pub(crate) fn legend(&self) -> Option<(String, impl Fn(&str) -> Option<String>)> {
        let (unfolding, states) = (
            self.named_briefly.as_ref()?.get()?,
            self.automaton.get()?.states(),
        );
        let machine = self.extended(&mut Budget::new(0)).ok()?;
        let meaning = move |name: &str| {
            Some(
                unfolding
                    .configuration(states.find(name)?)
                    .brief_name(machine),
            )
        };
        Some((machine.vocabulary.variable_names.iter().join(" "), meaning))
    }

    /// What reports call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The machine in its own kind.
    pub fn machine(&self) -> &Arc<Machine> {
        &self.machine
    }

    /// The same without any added outputs, for a job that writes the machine again.
    pub fn as_written(&self) -> &Model {
        self.written.as_deref().unwrap_or(self)
    }

    /// What has been guessed or left out, in reading and converting it, since the last call.
    pub fn take_notes(&self) -> Vec<String> {
        std::mem::take(&mut self.notes.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn note(&self, text: impl Into<String>) {
        let (mut notes, text) = (
            self.notes.lock().unwrap_or_else(PoisonError::into_inner),
            text.into(),
        );
        if !notes.contains(&text) {
            notes.push(text);
        }
    }

    /// A statechart, prepared for running. `None` for any other kind.
    pub fn plan(&self) -> Option<&Plan> {
        match &*self.machine {
            Machine::Chart(chart) => Some(self.plan_of(chart)),
            Machine::Plain(_) | Machine::Efsm(_) => None,
        }
    }

    pub(super) fn plan_of(&self, chart: &Chart) -> &Plan {
        self.plan.get_or_init(|| Plan::new(chart.clone()))
    }

    /// As [`Model::plan`], for a job that takes nothing else.
    pub(super) fn chart(&self) -> Result<&Plan> {
        let refusal = || {
            Error::Unsuitable(format!(
                "{} is flat already; this needs a statechart",
                self.name
            ))
        };
        self.plan().ok_or_else(refusal)
    }

    /// A statechart's flat machine, with the way back to the chart's own names.
    pub fn flat(&self, budget: &mut Budget) -> Result<&Flat> {
        kept(&self.flat, || {
            let mut flat = flattened(self.chart()?, flatten_with_trails, budget, |note| {
                self.note(note)
            })?;
            let fired = |transition| {
                flat.trails
                    .fired(transition)
                    .unique()
                    .map(|transition| EfsmTransitionId::new(transition.index()))
                    .collect()
            };
            flat.efsm.origins = ids(flat.efsm.transitions.len()).map(fired).collect();
            Ok(flat)
        })
    }

    /// The machine as an extended one. A plain one must be deterministic, and gets no variables.
    pub fn extended(&self, budget: &mut Budget) -> Result<&Efsm> {
        match &*self.machine {
            Machine::Plain(plain) => kept(&self.from_table, || Ok(Efsm::from(&plain.to_mealy()?))),
            Machine::Efsm(machine) => Ok(machine),
            Machine::Chart(_) => {
                if self.flat.get().is_none() {
                    self.note_start();
                }
                Ok(&self.flat(budget)?.efsm)
            }
        }
    }

    /// A flat machine has no step before its first input.
    pub(super) fn note_start(&self) {
        if let Some(outputs) = self.plan().and_then(outputs_at_start) {
            self.note(format!("the chart gives `{outputs}` as it starts; that answers no input, so the flat machine leaves it out"));
        }
    }

    /// The machine without variables or nesting: its unfolding, if it has any.
    pub fn automaton(&self, budget: &mut Budget) -> Result<&Automaton> {
        match &*self.machine {
            Machine::Plain(plain) => Ok(plain),
            _ => Ok(self.shared_automaton(budget)?),
        }
    }

    /// As [`Model::automaton`], for something that outlives the model.
    pub(crate) fn shared_automaton(&self, budget: &mut Budget) -> Result<&Arc<Automaton>> {
        match &*self.machine {
            Machine::Plain(plain) => Ok(self.shared_plain(plain)),
            _ => kept(&self.automaton, || {
                let machine = self.extended(budget)?;
                let unfolding = unfolded(machine, budget)?;
                let mut automaton = unfolding.to_automaton(machine);
                if let Some(kept) = self
                    .named_briefly
                    .as_ref()
                    .filter(|_| !machine.vocabulary.variables.is_empty())
                {
                    let mut builder = automaton.into_builder();
                    builder.states = Names::distinct((0..builder.states.len()).map(short_name));
                    automaton = builder.build();
                    kept.get_or_init(|| unfolding);
                }
                Ok(Arc::new(automaton))
            }),
        }
    }

    /// `plain` must be this model's machine.
    pub(crate) fn shared_plain(&self, plain: &Automaton) -> &Arc<Automaton> {
        self.automaton.get_or_init(|| Arc::new(plain.clone()))
    }

    /// The table of a deterministic machine's steps.
    pub(super) fn table(&self, budget: &mut Budget) -> Result<Mealy> {
        let automaton = self.automaton(budget)?;
        let table = automaton
            .to_mealy()
            .map_err(|why| no_table(automaton, why))?;
        self.note_kind(automaton);
        Ok(table)
    }

    /// The machine, which may be nondeterministic, as one with a set of answers to each word.
    pub(super) fn answering(&self, budget: &mut Budget) -> Result<Automaton> {
        let automaton = self.automaton(budget)?;
        require_answers(automaton)?;
        self.note_kind(automaton);
        Ok(as_mealy(automaton))
    }

    pub(super) fn note_kind(&self, automaton: &Automaton) {
        if automaton.kind() != Kind::Mealy {
            self.note(
                "read as a Mealy machine: each step gives the output of the state that it enters",
            );
        }
    }

    /// Whether one word may have several runs. Only a plain machine's can.
    pub fn is_nondeterministic(&self) -> bool {
        self.machine
            .as_plain()
            .is_some_and(|plain| !plain.is_deterministic())
    }
}

impl From<Automaton> for Model {
    fn from(machine: Automaton) -> Self {
        Self::verbatim(Machine::Plain(machine))
    }
}

/// Why a machine has no table, and what can be done about it.
pub(super) fn no_table(automaton: &Automaton, why: NoTable) -> Error {
    match (automaton.kind(), Error::from(why)) {
        (Kind::Acceptor, Error::Unsuitable(why)) => {
            Error::Unsuitable(format!("{why}; `convert --determinize` makes it so"))
        }
        (_, error) => error,
    }
}

/// Refuses a machine that has no set of answers, an output for each input, to a word.
pub(super) fn require_answers(machine: &Automaton) -> Result<()> {
    match machine.nondeterminism() {
        Some(why) if machine.kind() == Kind::Acceptor => Err(no_table(machine, why)),
        _ => Ok(EmptyMove::check(machine)?),
    }
}
