//! Running an extended machine one input at a time, straight from its definition.

use std::fmt::Write;

use super::rows::Rows;
use crate::engine::model::StateId;
use crate::engine::model::efsm::{
    Efsm, EfsmTransition, EfsmTransitionId, Emission, EventId, Reference, RunError, Stimulus, Value,
};

/// A state with a value for each variable.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Configuration {
    /// The control state.
    pub state: StateId,
    /// By variable.
    pub values: Vec<Value>,
}

impl Configuration {
    /// The state and then the bare values: `open 1 0`.
    pub fn brief_name(&self, machine: &Efsm) -> String {
        let values = machine.vocabulary.variables.iter().zip(&self.values);
        values.fold(
            machine.states[self.state].to_owned(),
            |name, (variable, &value)| format!("{name} {}", variable.domain.of_type().show(value)),
        )
    }

    /// The initial state, with each variable's initial value.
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
    /// The transition that was enabled.
    pub transition: EfsmTransitionId,
    /// Its outputs, in order.
    pub emissions: Vec<Emission>,
    /// Where it left the machine.
    pub next: Configuration,
}

/// What must not happen in a specification.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defect {
    /// Two transitions are enabled at once.
    Overlap(EfsmTransitionId, EfsmTransitionId),
    /// A guard or an action of this transition cannot be carried out.
    Run(EfsmTransitionId, RunError),
}

impl Defect {
    /// The defect in words, with the machine's names.
    pub fn describe(self, machine: &Efsm) -> String {
        match self {
            Defect::Overlap(one, other) => {
                format!("the guards of {one} and {other} overlap: both are enabled")
            }
            Defect::Run(transition, error) => {
                format!(
                    "{transition} fails: {}",
                    error.describe(&machine.vocabulary)
                )
            }
        }
    }
}

/// A defect, with a word whose last input meets it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelError {
    /// What goes wrong.
    pub defect: Defect,
    /// The inputs from the start.
    pub word: Vec<Stimulus>,
}

/// Runs an extended machine one input at a time, without unfolding it.
#[derive(Clone, Debug)]
pub struct Interpreter<'a> {
    machine: &'a Efsm,
    rows: Rows,
}

impl<'a> Interpreter<'a> {
    /// Indexes the machine's transitions by state and event.
    pub fn of(machine: &'a Efsm) -> Self {
        let rows = Rows::of(machine);
        Self { machine, rows }
    }

    /// The transitions of a state on an input, whatever their guards say.
    pub fn candidates(&self, state: StateId, event: EventId) -> &[EfsmTransitionId] {
        self.rows.on(state, event)
    }

    /// The step of a specification; `None` if the input is undefined.
    pub fn step(&self, at: &Configuration, stimulus: &Stimulus) -> Result<Option<Firing>, Defect> {
        let mut enabled = self.enabled(at, stimulus);
        let Some(transition) = enabled.next().transpose()? else {
            return Ok(None);
        };
        match enabled.next().transpose()? {
            Some(other) => Err(Defect::Overlap(transition, other)),
            None => self.fire(transition, at, stimulus).map(Some),
        }
    }

    /// The step of a mutant: the first enabled transition wins, and an error refuses the input.
    pub fn step_leniently(&self, at: &Configuration, stimulus: &Stimulus) -> Option<Firing> {
        let transition = self.enabled(at, stimulus).next()?.ok()?;
        self.fire(transition, at, stimulus).ok()
    }

    /// The steps of a mutant on a word, up to the first input that it refuses.
    pub fn run_leniently(&self, word: &[Stimulus]) -> Vec<Firing> {
        let steps = word
            .iter()
            .scan(Configuration::initial(self.machine), |at, stimulus| {
                let firing = self.step_leniently(at, stimulus)?;
                at.clone_from(&firing.next);
                Some(firing)
            });
        steps.collect()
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
    ) -> impl Iterator<Item = Result<EfsmTransitionId, Defect>> {
        let candidates = self.candidates(at.state, stimulus.event).iter();
        candidates.filter_map(
            |&id| match holds(self.machine.transition(id), at, stimulus) {
                Ok(holds) => holds.then_some(Ok(id)),
                Err(error) => Some(Err(Defect::Run(id, error))),
            },
        )
    }

    fn fire(
        &self,
        id: EfsmTransitionId,
        at: &Configuration,
        stimulus: &Stimulus,
    ) -> Result<Firing, Defect> {
        let (transition, vocabulary) = (self.machine.transition(id), &self.machine.vocabulary);
        let (mut values, mut emissions) = (at.values.clone(), Vec::new());
        for action in &transition.actions {
            let other = &mut at.lookup(stimulus);
            let given = action.perform(vocabulary, Some(transition.event), &mut values, other);
            emissions.extend(given.map_err(|error| Defect::Run(id, error))?);
        }
        let state = transition.target;
        Ok(Firing {
            transition: id,
            emissions,
            next: Configuration { state, values },
        })
    }
}

/// Whether a transition's guard is true.
pub fn holds(
    transition: &EfsmTransition,
    at: &Configuration,
    stimulus: &Stimulus,
) -> Result<bool, RunError> {
    Ok(transition.condition().evaluate(&mut at.lookup(stimulus))? != 0)
}
