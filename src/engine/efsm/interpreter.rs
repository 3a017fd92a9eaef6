//! Running an extended machine one input at a time, straight from its definition.

use std::fmt::Write;

use super::rows::Rows;
use crate::engine::model::StateId;
use crate::engine::model::efsm::{
    Efsm, Emission, EventId, Reference, Rule, RuleId, RunError, Stimulus, Value,
};

/// A state with a value for each variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Configuration {
    pub state: StateId,
    pub values: Vec<Value>,
}

impl Configuration {
    pub fn initial(machine: &Efsm) -> Self {
        Self {
            state: machine.initial,
            values: machine.vocabulary.initial_values(),
        }
    }

    /// The value of each name in a transition that meets `stimulus` here.
    pub fn lookup<'a>(&'a self, stimulus: &'a Stimulus) -> impl Fn(Reference) -> Value + Copy + 'a {
        |reference| match reference {
            Reference::Variable(variable) => self.values[variable.index()],
            Reference::Parameter(position) => stimulus.arguments[position],
            Reference::In(_) | Reference::Choice(_) => 0,
        }
    }

    /// `idle(tries=0,sent=2)`, or the state's name alone if there are no variables.
    pub fn name(&self, machine: &Efsm) -> String {
        let mut name = String::with_capacity(64) + &machine.states[self.state];
        let vocabulary = &machine.vocabulary;
        let variables = vocabulary.variable_names.iter().zip(&vocabulary.variables);
        let mut before = '(';
        for ((own_name, variable), &value) in variables.zip(&self.values) {
            name.push(std::mem::replace(&mut before, ','));
            name.extend([own_name, "="]);
            // Writing to a string cannot fail.
            let _ = write!(name, "{}", variable.domain.of_type().show(value));
        }
        name.extend((!self.values.is_empty()).then_some(')'));
        name
    }
}

/// What one input did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Firing {
    pub rule: RuleId,
    pub emissions: Vec<Emission>,
    pub next: Configuration,
}

/// What must not happen in a specification.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defect {
    Overlap(RuleId, RuleId),
    Run(RuleId, RunError),
}

impl Defect {
    pub fn describe(self, machine: &Efsm) -> String {
        match self {
            Defect::Overlap(one, other) => {
                format!("the guards of {one} and {other} overlap: both are enabled")
            }
            Defect::Run(rule, error) => {
                format!("{rule} fails: {}", error.describe(&machine.vocabulary))
            }
        }
    }
}

/// A defect, with a word whose last input meets it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelError {
    pub defect: Defect,
    pub word: Vec<Stimulus>,
}

#[derive(Clone, Debug)]
pub struct Interpreter<'a> {
    machine: &'a Efsm,
    rows: Rows,
}

impl<'a> Interpreter<'a> {
    pub fn of(machine: &'a Efsm) -> Self {
        let rows = Rows::of(machine);
        Self { machine, rows }
    }

    /// The transitions of a state on an input, whatever their guards say.
    pub fn candidates(&self, state: StateId, event: EventId) -> &[RuleId] {
        self.rows.on(state, event)
    }

    /// The step of a specification; `None` if the input is undefined.
    pub fn step(&self, at: &Configuration, stimulus: &Stimulus) -> Result<Option<Firing>, Defect> {
        let mut enabled = self.enabled(at, stimulus);
        let Some(rule) = enabled.next().transpose()? else {
            return Ok(None);
        };
        match enabled.next().transpose()? {
            Some(other) => Err(Defect::Overlap(rule, other)),
            None => self.fire(rule, at, stimulus).map(Some),
        }
    }

    /// The step of a mutant: the first enabled transition wins, and an error refuses the input.
    pub fn step_leniently(&self, at: &Configuration, stimulus: &Stimulus) -> Option<Firing> {
        let rule = self.enabled(at, stimulus).next()?.ok()?;
        self.fire(rule, at, stimulus).ok()
    }

    /// The steps of a word from the start, up to the first undefined input.
    pub fn run(&self, word: &[Stimulus]) -> Result<Vec<Firing>, ModelError> {
        let start = Configuration::initial(self.machine);
        let mut firings: Vec<Firing> = Vec::with_capacity(word.len());
        for (place, stimulus) in word.iter().enumerate() {
            match self.step(firings.last().map_or(&start, |last| &last.next), stimulus) {
                Ok(Some(firing)) => firings.push(firing),
                Ok(None) => break,
                Err(defect) => {
                    let word = word[..=place].to_vec();
                    return Err(ModelError { defect, word });
                }
            }
        }
        Ok(firings)
    }

    fn enabled(
        &self,
        at: &Configuration,
        stimulus: &Stimulus,
    ) -> impl Iterator<Item = Result<RuleId, Defect>> {
        let candidates = self.candidates(at.state, stimulus.event).iter();
        candidates.filter_map(|&id| match holds(self.machine.rule(id), at, stimulus) {
            Ok(holds) => holds.then_some(Ok(id)),
            Err(error) => Some(Err(Defect::Run(id, error))),
        })
    }

    fn fire(&self, id: RuleId, at: &Configuration, stimulus: &Stimulus) -> Result<Firing, Defect> {
        let (rule, vocabulary) = (self.machine.rule(id), &self.machine.vocabulary);
        let (mut values, mut emissions) = (at.values.clone(), Vec::new());
        for action in &rule.actions {
            let other = &mut at.lookup(stimulus);
            let given = action.perform(vocabulary, Some(rule.event), &mut values, other);
            emissions.extend(given.map_err(|error| Defect::Run(id, error))?);
        }
        let state = rule.target;
        Ok(Firing {
            rule: id,
            emissions,
            next: Configuration { state, values },
        })
    }
}

/// Whether a transition's guard is true.
pub fn holds(rule: &Rule, at: &Configuration, stimulus: &Stimulus) -> Result<bool, RunError> {
    Ok(rule.condition().evaluate(&mut at.lookup(stimulus))? != 0)
}
