//! A hypothesis, which is shown, and the black box that it gets wrong.

use crate::engine::compare::shortest_difference;
use crate::engine::cover::StateCover;
use crate::engine::minimize::minimal;
use crate::engine::model::{InputId, Mealy, Names, StateId, Step, Word};
use crate::format::words::write_word;
use crate::tutor::{Deal, Exhibit, Instance, Unfit};

pub struct Mistaken {
    pub hypothesis: Mealy,
    pub system: Mealy,
    /// A shortest counterexample.
    pub shortest: Word,
}

/// The machine without its deepest state, which is taken for an earlier one with the same outputs.
fn one_state_short(system: &Mealy) -> Option<Mealy> {
    let cover = StateCover::of(system);
    let (&deepest, kept) = cover.states().split_last()?;
    let outputs = |state| system.moves(state).map(|(_, step)| step.output);
    let twin = kept
        .iter()
        .position(|&state| outputs(state).eq(outputs(deepest)))?;
    let redirect = |(_, step): (_, Step)| {
        let target = kept
            .iter()
            .position(|&state| state == step.target)
            .unwrap_or(twin);
        Some(Step {
            target: StateId::new(target),
            ..step
        })
    };
    let cells = kept
        .iter()
        .flat_map(|&state| system.moves(state))
        .map(redirect);
    let short = Mealy::from_cells(
        Names::numbered("q", kept.len()),
        system.inputs().clone(),
        system.outputs().clone(),
        cells.collect(),
    );
    (minimal(&short).states().len() == kept.len()).then_some(short)
}

impl Mistaken {
    /// Draws the box to the profile, unless the exercise has the hypothesis and the box.
    pub fn deal(deal: &mut Deal) -> Result<Self, Unfit> {
        if deal.instance.machines.is_empty() {
            let system = deal.generate(&deal.profile()?)?;
            let short = one_state_short(&system)
                .ok_or_else(|| Unfit::because("no state can be taken for another"))?;
            deal.machine_or(0, |_| Ok((&short).into()))?;
            deal.machine_or(1, |_| Ok((&system).into()))?;
        }
        Self::of(&deal.instance)
    }

    pub fn of(instance: &Instance) -> Result<Self, Unfit> {
        let (hypothesis, system) = (instance.mealy(0)?, instance.mealy(1)?);
        Unfit::unless(
            hypothesis.is_complete()
                && system.is_complete()
                && hypothesis.inputs().iter().eq(system.inputs().iter()),
            "the hypothesis and the box must be complete, with the same inputs in the same order",
        )?;
        let difference = shortest_difference(&hypothesis, &system)
            .ok_or_else(|| Unfit::because("the hypothesis is right"))?;
        Ok(Self {
            shortest: difference.word,
            hypothesis,
            system,
        })
    }

    pub fn spell(&self, word: &[InputId]) -> String {
        write_word(word, self.system.inputs())
    }

    pub fn is_counterexample(&self, word: &[InputId]) -> bool {
        !answers(&self.system, word).eq(answers(&self.hypothesis, word))
    }

    pub fn exhibits(&self) -> Vec<Exhibit> {
        Exhibit::machine(&self.hypothesis.to_automaton())
    }
}

/// The outputs for a word, from the initial state.
pub fn answers<'a>(machine: &'a Mealy, word: &'a [InputId]) -> impl Iterator<Item = &'a str> {
    machine
        .walk(machine.initial(), word)
        .map(|step| &machine.outputs()[step.output])
}
