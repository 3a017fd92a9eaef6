//! The single faults that would explain what a program has answered.

use itertools::Itertools;

use super::{Change, Fault};
use crate::engine::model::{Mealy, OutputId, Word};

/// A word that the machine defines, and what a program made of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Observation {
    /// The inputs.
    pub word: Word,
    /// The answer to the last input, if that was wrong. All others were right.
    pub wrong_answer: Option<OutputId>,
}

impl Observation {
    /// Whether the machine with this fault answers the same.
    pub fn is_explained_by(&self, fault: Fault, machine: &Mealy) -> bool {
        let (mut state, steps) = (
            machine.initial(),
            machine.walk(machine.initial(), &self.word),
        );
        self.word
            .iter()
            .zip(steps)
            .enumerate()
            .all(|(done, (&input, right))| {
                let seen = self
                    .wrong_answer
                    .filter(|_| done + 1 == self.word.len())
                    .unwrap_or(right.output);
                fault
                    .step(machine, state, input)
                    .filter(|step| step.output == seen)
                    .map(|step| state = step.target)
                    .is_some()
            })
    }

    /// Every single fault that explains its wrong answer. Such a fault lies on its way.
    pub fn suspects(&self, machine: &Mealy) -> Vec<Fault> {
        let Some(seen) = self.wrong_answer else {
            return Vec::new();
        };
        let sources = [machine.initial()].into_iter().chain(
            machine
                .walk(machine.initial(), &self.word)
                .map(|step| step.target),
        );
        let changes = [Change::Output(seen)]
            .into_iter()
            .chain(machine.states().ids().map(Change::Target));
        let faults = sources
            .zip(&self.word)
            .unique()
            .flat_map(|(state, &input)| {
                changes.clone().map(move |change| Fault {
                    state,
                    input,
                    change,
                })
            });
        faults
            .filter(|&fault| self.is_explained_by(fault, machine))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::compare::shortest_difference;
    use crate::engine::fault::single_faults;
    use crate::engine::testing::small_machines;

    #[test]
    fn the_suspects_are_the_single_faults_whose_mutants_answer_so() {
        for machine in small_machines(40) {
            for fault in single_faults(&machine).step_by(5) {
                let mutant = fault.apply(&machine);
                let Some(word) = shortest_difference(&machine, &mutant).map(|found| found.word)
                else {
                    continue;
                };
                let answer = |machine: &Mealy| machine.run(machine.initial(), &word).outputs;
                let observed = Observation {
                    word: word.clone(),
                    wrong_answer: answer(&mutant).pop(),
                };
                let alike = single_faults(&machine)
                    .filter(|other| answer(&other.apply(&machine)) == answer(&mutant));
                assert_eq!(
                    observed
                        .suspects(&machine)
                        .into_iter()
                        .sorted()
                        .collect_vec(),
                    alike.sorted().collect_vec()
                );
            }
        }
    }
}
