//! Measuring the paper's heuristic against the exact search.

use std::time::{Duration, Instant};

use super::{Guess, Mutant, MutantSeparator, by_preamble, plain_search};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::Automaton;

/// What some searches took.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    /// The steps that they charged to the budget.
    pub work: u64,
    /// The time on the clock.
    pub time: Duration,
}

impl Effort {
    fn of<T>(&mut self, budget: &mut Budget, search: impl FnOnce(&mut Budget) -> T) -> T {
        let (spent, start) = (budget.spent(), Instant::now());
        let result = search(budget);
        self.time += start.elapsed();
        self.work += budget.spent() - spent;
        result
    }
}

/// The mutants whose fault lies at one depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    /// How many were tried.
    pub mutants: usize,
    /// Those that some word separates.
    pub separable: usize,
    /// Those that the preamble and postamble separate.
    pub by_heuristic: usize,
    /// The inputs in the heuristic's words, and in the shortest words for the same mutants.
    pub heuristic_inputs: usize,
    /// See `heuristic_inputs`.
    pub shortest_inputs: usize,
    /// The inputs in the longest postamble that works.
    pub longest_postamble: usize,
    /// The states of the largest machine.
    pub states: usize,
    /// What the preambles and postambles took.
    pub heuristic: Effort,
    /// What the exact searches took.
    pub exact: Effort,
}

/// Both searches on every mutant of some machines.
#[derive(Clone, Debug, Default)]
pub struct Trial {
    /// The first is for the transitions of the initial state.
    pub by_depth: Vec<Sample>,
}

impl Trial {
    /// Adds the mutants of the reachable transitions of a Mealy machine without empty moves.
    pub fn add(&mut self, machine: &Automaton, budget: &mut Budget) -> Result<(), GaveUp> {
        let separator = MutantSeparator::of(machine);
        for &transition in machine.transitions() {
            let Some(preamble) = separator.preamble(transition) else {
                continue;
            };
            if self.by_depth.len() < preamble.len() {
                self.by_depth.resize(preamble.len(), Sample::default());
            }
            let sample = &mut self.by_depth[preamble.len() - 1];
            for mutant in Mutant::of(machine, transition) {
                let rule = separator.rule(mutant);
                let guess =
                    (sample.heuristic).of(budget, |b| by_preamble(&rule, mutant, &preamble, b))?;
                let shortest = (sample.exact)
                    .of(budget, |b| plain_search(&rule, b))
                    .into_result()?;
                sample.mutants += 1;
                sample.states = sample.states.max(machine.states().len());
                sample.separable += usize::from(shortest.is_some());
                if let (Guess::Postamble(rest), Some(shortest)) = (guess, shortest) {
                    sample.by_heuristic += 1;
                    sample.longest_postamble = sample.longest_postamble.max(rest.len());
                    sample.heuristic_inputs += preamble.len() + rest.len();
                    sample.shortest_inputs += shortest.len();
                }
            }
        }
        Ok(())
    }
}
