//! A machine turned into another kind, with a reason for each row of the result.

use std::sync::Arc;

use itertools::Itertools;

use super::{Panel, Side, Step, Walkthrough, model_of, position};
use crate::analysis::{Model, Result};
use crate::draw::{Cells, Columns, Role, TransitionTable};
use crate::engine::budget::Budget;
use crate::engine::kinds::{StateSets, as_mealy, as_moore, determinize};
use crate::engine::model::{Automaton, Kind, StateId};
use crate::format::wording::{braced, listed};

/// A machine turned into another kind, a row of the result at a time.
pub struct Conversion {
    /// The machine before.
    pub given: Arc<Automaton>,
    /// The machine after.
    pub result: Arc<Automaton>,
    /// By state of the result, the given states that it stands for.
    pub origins: Vec<Vec<StateId>>,
    /// Of `given` and of `result`.
    columns: [Columns; 2],
}

impl Conversion {
    /// Mealy becomes Moore, Moore becomes Mealy, and an acceptor becomes deterministic.
    pub fn of(given: Automaton, budget: &mut Budget) -> Result<Self> {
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
            columns: [&given, &result].map(Columns::of),
            given: Arc::new(given),
            result: Arc::new(result),
            origins,
        })
    }

    /// What the conversion of a machine of this kind is called.
    pub fn name(from: Kind) -> &'static str {
        match from {
            Kind::Mealy => "As Moore",
            Kind::Moore => "As Mealy",
            Kind::Acceptor => "Subsets",
        }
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
                let shown = result
                    .state_output(state)
                    .map_or("", |output| &result.outputs()[output]);
                let role = match shown {
                    "" => format!("{name} stands for {origin} where no output led to it."),
                    _ => format!("{name} is {origin} entered with the output {shown}."),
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

impl Walkthrough for Conversion {
    fn title(&self) -> String {
        Self::name(self.given.kind()).to_owned()
    }

    fn step_count(&self) -> usize {
        self.origins.len()
    }

    fn steps_in_a_row(&self) -> Option<usize> {
        Some(1)
    }

    fn step(&self, index: usize, _: Option<usize>) -> Step<'_> {
        let given = TransitionTable {
            machine: &self.given,
            columns: self.columns[0],
        };
        let result = TransitionTable {
            machine: &self.result,
            columns: self.columns[1],
        };
        let origins = &self.origins[index];
        let is_origin =
            |row: usize| row > 0 && origins.binary_search(&StateId::new(row - 1)).is_ok();
        let given =
            given.with_roles(move |(row, column)| Role::marked_if(column == 0 && is_origin(row)));
        let so_far = result
            .first_rows(index + 1)
            .with_roles(move |place| Role::marked_if(place == (index + 1, 0)));
        Step {
            name: position("row", index, self.step_count()),
            panels: vec![
                Panel::table(self.title(), so_far, Some((index + 1, 0))),
                Panel::table(
                    "Given",
                    given,
                    origins.first().map(|state| (state.index() + 1, 0)),
                )
                .on(Side::Left),
            ],
            rule: self.rule().to_owned(),
            why: self.why(StateId::new(index)),
            ..Step::default()
        }
    }

    fn drives_at_the_end(&self) -> bool {
        true
    }

    fn before_and_after(&self) -> Option<[(&'static str, Arc<Model>); 2]> {
        Some([
            ("before", model_of(&self.given)),
            ("after", model_of(&self.result)),
        ])
    }
}
