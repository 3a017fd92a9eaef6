//! Single faults: one transition with a wrong output or a wrong target.

use rustc_hash::FxHashSet;

use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{InputId, Mealy, OutputId, StateId, Step, Word, traced_word};

/// A single fault: one transition with another output or another target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fault {
    /// The source of the faulty transition.
    pub state: StateId,
    /// Its input.
    pub input: InputId,
    /// What is wrong with it.
    pub change: Change,
}

/// How a faulty transition differs from the specification's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Change {
    /// An output fault: the transition gives this output.
    Output(OutputId),
    /// A transfer fault: the transition leads here.
    Target(StateId),
}

impl Fault {
    /// What `machine` does with this fault in it.
    #[inline]
    pub fn step(self, machine: &Mealy, state: StateId, input: InputId) -> Option<Step> {
        let mut step = machine.step(state, input)?;
        if (state, input) == (self.state, self.input) {
            match self.change {
                Change::Output(output) => step.output = output,
                Change::Target(target) => step.target = target,
            }
        }
        Some(step)
    }

    /// The mutant: `machine` with this fault in it.
    pub fn apply(self, machine: &Mealy) -> Mealy {
        let mut mutant = machine.clone();
        let step = self.step(machine, self.state, self.input);
        mutant.set(self.state, self.input, step);
        mutant
    }

    /// A shortest word that shows the fault when it is applied in the fault's state and starts
    /// with the fault's input. There is none if the mutant conforms.
    pub fn shown_by(self, machine: &Mealy, budget: &mut Budget) -> Result<Option<Word>, GaveUp> {
        let mutant = |state, input| self.step(machine, state, input);
        let right = machine.step(self.state, self.input);
        let Some((right, wrong)) = right.zip(mutant(self.state, self.input)) else {
            return Ok(None);
        };
        if right.output != wrong.output {
            return Ok(Some(vec![self.input]));
        }
        let rest = first_failure(machine, (right.target, wrong.target), mutant, budget)?;
        Ok(rest.map(|rest| [&[self.input], &rest[..]].concat()))
    }
}

/// Every single fault of a reachable transition, by transition, the output faults first. That
/// includes those which change no behaviour, and those which lead to an unreachable state.
pub fn single_faults(machine: &Mealy) -> impl Iterator<Item = Fault> {
    let sources = machine.reachable_from(machine.initial());
    let changes = move |step: Step| {
        let outputs = machine.outputs().ids().filter(move |&o| o != step.output);
        let targets = machine.states().ids();
        let targets = targets.filter(move |&target| target != step.target);
        (outputs.map(Change::Output)).chain(targets.map(Change::Target))
    };
    let transitions = machine.transitions().filter(move |t| sources[t.0.index()]);
    transitions.flat_map(move |(state, input, step)| {
        changes(step).map(move |change| Fault {
            state,
            input,
            change,
        })
    })
}

/// A shortest word that `machine` defines and `implementation` answers otherwise or refuses, from
/// a state of each.
pub(super) fn first_failure(
    machine: &Mealy,
    start: (StateId, StateId),
    implementation: impl Fn(StateId, InputId) -> Option<Step>,
    budget: &mut Budget,
) -> Result<Option<Word>, GaveUp> {
    let mut seen = FxHashSet::from_iter([start]);
    let mut visits = vec![(start, None)];
    let mut head = 0;
    while let Some(&((state, other), _)) = visits.get(head) {
        budget.spend(4 * machine.inputs().len())?;
        budget.hold(2 * size_of_val(&visits[..]))?;
        for (input, right) in machine.moves(state) {
            let from = Some((head, input));
            let Some(step) = implementation(other, input).filter(|s| s.output == right.output)
            else {
                let word = traced_word(from, |visit| visits[visit].1);

                return Ok(Some(word));
            };
            if seen.insert((right.target, step.target)) {
                visits.push(((right.target, step.target), from));
            }
        }
        head += 1;
    }
    Ok(None)
}
