//! A machine turned into another kind, with a reason for each row of the result.

use std::sync::Arc;

use itertools::Itertools;

use super::sets::braced;
use crate::engine::budget::Budget;
use crate::engine::kinds::{StateSets, as_mealy, as_moore, determinize};
use crate::engine::model::{Automaton, Kind, StateId};
use crate::tutor::Unfit;
use crate::tutor::wording::listed;

pub struct Conversion {
    pub given: Arc<Automaton>,
    pub result: Arc<Automaton>,
    /// By state of the result, the given states that it stands for.
    pub origins: Vec<Vec<StateId>>,
}

impl Conversion {
    /// Mealy becomes Moore, Moore becomes Mealy, and an acceptor becomes deterministic.
    pub fn of(given: Automaton, budget: &mut Budget) -> Result<Self, Unfit> {
        let (result, origins) = match given.kind() {
            Kind::Mealy => {
                let split = as_moore(&given)?;
                (
                    split.moore,
                    split.origins.into_iter().map(|state| vec![state]).collect(),
                )
            }
            Kind::Moore => (
                as_mealy(&given),
                given.states().ids().map(|state| vec![state]).collect(),
            ),
            Kind::Acceptor => {
                let done = determinize(&given, budget)?;
                (done.acceptor, done.subsets)
            }
        };
        Ok(Self {
            given: Arc::new(given),
            result: Arc::new(result),
            origins,
        })
    }

    /// The method, in a sentence.
    pub fn rule(&self) -> &'static str {
        match self.given.kind() {
            Kind::Mealy => "Make a copy of each state for every output with which it is entered.",
            Kind::Moore => "Give each transition the output of the state that it enters.",
            Kind::Acceptor => {
                "Each row is a set of states. A cell holds all that its input leads to from them."
            }
        }
    }

    /// Why the row of `state` in the result is as it is.
    pub fn why(&self, state: StateId) -> String {
        let (given, result) = (&*self.given, &*self.result);
        let (name, origins) = (&result.states()[state], &self.origins[state.index()]);
        let steps = result
            .leaving(state)
            .iter()
            .filter_map(|t| Some((&result.inputs()[t.input?], t)));
        match given.kind() {
            Kind::Moore => {
                let steps = steps.map(|(input, t)| {
                    let (target, output) =
                        (&result.states()[t.target], &result.outputs()[t.output]);
                    format!("{input} enters {target} and so gives {output}")
                });
                format!("From {name}: {}.", listed(steps))
            }
            Kind::Mealy => {
                let origin = given.states().spell(origins).concat();
                let own = result
                    .state_output(state)
                    .map_or("", |own| &result.outputs()[own]);
                let role = match own {
                    "" => format!("{name} stands for {origin} where no output led to it."),
                    _ => format!("{name} is {origin} entered with the output {own}."),
                };
                let steps =
                    steps.map(|(input, t)| format!("{input} to {}", &result.states()[t.target]));
                format!(
                    "{role} It moves as {origin} does, to the copy with that step's output: {}.",
                    listed(steps)
                )
            }
            Kind::Acceptor => {
                let start = match state == result.initial() {
                    true if StateSets::of(given).start() != given.initial_states() => {
                        "The start, with all that empty moves lead to. "
                    }
                    true => "The start. ",
                    false => "",
                };
                let steps = steps.map(|(input, t)| {
                    format!(
                        "{input} leads to {}",
                        braced(&self.origins[t.target.index()], given)
                    )
                });
                let verdict = match origins.iter().find(|&&member| given.is_accepting(member)) {
                    Some(&member) => format!("It accepts, since {} does.", &given.states()[member]),
                    None => "It holds no accepting state.".to_owned(),
                };
                let steps = steps.collect_vec();
                let steps = if steps.is_empty() {
                    "no input leads anywhere".to_owned()
                } else {
                    listed(steps)
                };
                format!("{start}From {}, {steps}. {verdict}", braced(origins, given))
            }
        }
    }
}
