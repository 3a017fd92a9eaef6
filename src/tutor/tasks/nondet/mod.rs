//! Tasks on nondeterministic machines.

mod answers;
mod experiment;
mod fault;
mod grow_tree;
mod observable;
mod possible_states;
mod preamble;
mod relations;
mod separate;

use serde::Deserialize;

use crate::draw::TransitionTable;
use crate::engine::budget::Budget;
use crate::engine::model::{Automaton, InputId, Kind, Machine, Names, StateId};
use crate::engine::nondet::{EmptyMove, random_machine, random_tree};
use crate::engine::random::Random;
use crate::format::words::write_word;
use crate::tutor::tasks::{LENGTH, WORD};
use crate::tutor::{Body, Deal, Exhibit, Instance, TaskKind, Unfit};

pub(super) const TASKS: &[TaskKind] = &[
    answers::KIND,
    possible_states::KIND,
    observable::KIND,
    relations::KIND,
    grow_tree::KIND,
    separate::MACHINES,
    separate::MUTANT,
    preamble::KIND,
    experiment::KIND,
];

/// The `[profile]` of these tasks.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Profile {
    states: u8,
    inputs: u8,
    outputs: u8,
    /// How many transitions more than a deterministic machine has.
    #[serde(default)]
    choices: u8,
    initial_states: Option<u8>,
    /// Makes it a tree.
    height: Option<u8>,
}

impl Profile {
    fn generate(&self, random: &mut Random) -> Result<Automaton, Unfit> {
        let size = (self.states.into(), self.inputs.into(), self.outputs.into());
        if let Some(height) = self.height {
            return Ok(random_tree(size, Some(height.into()), random)?);
        }
        let mut machine = random_machine(size, self.choices.into(), random)?.into_builder();
        machine.initial = (machine
            .states
            .ids()
            .take(self.initial_states.unwrap_or(1).into()))
        .collect();
        let machine = lettered(machine.build(), 'A');
        let choices = machine.transitions().len().saturating_sub(size.0 * size.1);
        Unfit::unless(
            choices == usize::from(self.choices),
            "a choice was drawn twice",
        )?;
        Ok(machine)
    }
}

/// The machine with its states named from `first` on, if the alphabet is long enough.
fn lettered(machine: Automaton, first: char) -> Automaton {
    let mut builder = machine.into_builder();
    let letters: Names<_> = (first..='Z')
        .take(builder.states.len())
        .map(String::from)
        .collect();
    if letters.len() == builder.states.len() {
        builder.states = letters;
    }
    builder.build()
}

/// The first machine: the exercise's own, or one generated to its profile.
fn deal_machine(deal: &mut Deal) -> Result<Automaton, Unfit> {
    deal.machine_or(0, |deal| {
        Ok(Machine::Plain(
            deal.profile::<Profile>()?.generate(deal.random)?,
        ))
    })?;
    machine(&deal.instance, 0)
}

/// The first machine, and a random `word` of the `length` that the exercise asks for.
fn deal_word(deal: &mut Deal) -> Result<Automaton, Unfit> {
    let machine = deal_machine(deal)?;
    let length: u8 = deal.instance.optional(LENGTH)?.unwrap_or(3);
    deal.choose(WORD, |random| {
        let inputs = machine.inputs();
        let drawn = (0..length).filter(|_| !inputs.is_empty());
        let word: Vec<_> = drawn
            .map(|_| InputId::new(random.below(inputs.len())))
            .collect();
        write_word(&word, inputs)
    });
    Ok(machine)
}

fn machine(instance: &Instance, index: usize) -> Result<Automaton, Unfit> {
    let machine = instance.automaton(index)?;
    Unfit::unless(
        machine.kind() == Kind::Mealy,
        "the task needs a Mealy machine",
    )?;
    EmptyMove::check(machine)?;
    Ok(machine.clone())
}

/// What posing a question may take.
pub(super) fn moment() -> Budget {
    Budget::new(5_000_000)
}

/// The table, without the empty rows of a tree's leaves.
fn table(title: &str, machine: &Automaton) -> Exhibit {
    let mut sheet = TransitionTable::of(machine).sheet();
    let mut states = machine.states().ids();
    sheet.rows.retain(|_| {
        states
            .next()
            .is_some_and(|state| !machine.leaving(state).is_empty())
    });
    let title = match sheet.rows.len() < machine.states().len() {
        true => format!("{title}, without leaves"),
        false => title.to_owned(),
    };
    Exhibit::new(title, Body::Sheet(sheet))
}

fn exhibits(machine: &Automaton) -> Vec<Exhibit> {
    let mut exhibits = Exhibit::machine(machine);
    exhibits[0] = table("Table", machine);
    exhibits
}

fn two_exhibits(machines: [&Automaton; 2]) -> Vec<Exhibit> {
    vec![
        table("First machine", machines[0]),
        table("Second machine", machines[1]),
        Exhibit::graph("First machine's graph", machines[0]),
        Exhibit::graph("Second machine's graph", machines[1]),
    ]
}

/// `A`, or `A or B`.
fn one_of(machine: &Automaton, states: &[StateId]) -> String {
    machine.states().spell(states).join(" or ")
}

#[cfg(test)]
pub(super) mod tests;
