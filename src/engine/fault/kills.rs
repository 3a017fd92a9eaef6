//! What each test of a suite does: the states and transitions it covers, the faults it kills.

use std::cmp::Reverse;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::{Change, Fault, single_faults};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::minimize::equivalent_states;
use crate::engine::model::{InputId, Mealy, StateId, Word};

/// Which of the reachable states and transitions the tests get to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Coverage {
    /// How many states are reachable.
    pub states: usize,
    /// How many transitions leave those.
    pub transitions: usize,
    /// The reachable states that no test enters.
    pub missed_states: Vec<StateId>,
    /// The transitions that no test takes, by source and input.
    pub missed_transitions: Vec<(StateId, InputId)>,
}

impl Coverage {
    /// Runs each test from the initial state.
    pub fn of<W: AsRef<[InputId]>>(machine: &Mealy, tests: impl IntoIterator<Item = W>) -> Self {
        let width = machine.inputs().len();
        let cell = |state: StateId, input: InputId| state.index() * width + input.index();
        let mut visited = FixedBitSet::with_capacity(machine.states().len());
        let mut taken = FixedBitSet::with_capacity(machine.states().len() * width);
        visited.insert(machine.initial().index());
        for test in tests {
            let (test, mut state) = (test.as_ref(), machine.initial());
            for (&input, step) in test.iter().zip(machine.walk(state, test)) {
                taken.insert(cell(state, input));
                state = step.target;
                visited.insert(state.index());
            }
        }
        let reachable = machine.reachable_from(machine.initial());
        let transitions = machine.transitions().filter(|t| reachable[t.0.index()]);
        let transitions = transitions.map(|(state, input, _)| (state, input));
        Self {
            states: reachable.count_ones(..),
            transitions: transitions.clone().count(),
            missed_states: reachable.difference(&visited).map(StateId::new).collect(),
            missed_transitions: transitions.filter(|&(s, i)| !taken[cell(s, i)]).collect(),
        }
    }
}

/// The grid of tests against single faults. Both are known by their places in their lists.
#[derive(Clone, Debug)]
pub struct Kills {
    faults: Vec<Fault>,
    harmless: usize,
    /// By test, in order.
    killed: Vec<Vec<u32>>,
    lengths: Vec<usize>,
    /// By fault, how many tests kill it.
    killers: Vec<u32>,
}

impl Kills {
    /// Runs every test against every single fault that some word shows.
    pub fn of(machine: &Mealy, tests: &[Word], budget: &mut Budget) -> Result<Self, GaveUp> {
        let each = machine.states().len() + machine.outputs().len();
        let most = machine.transitions().count().saturating_mul(each);
        let mut bytes = most.saturating_mul(size_of::<Fault>() + size_of::<u32>());
        budget.hold(bytes)?;
        budget.spend(most)?;
        let (classes, complete) = (equivalent_states(machine), machine.is_complete());
        let (mut faults, mut harmless) = (Vec::new(), 0);
        for fault in single_faults(machine) {
            let matters = match (fault.change, machine.step(fault.state, fault.input)) {
                (Change::Target(wrong), Some(step)) if complete => {
                    !classes.together(wrong, step.target)
                }
                _ => fault.shown_by(machine, budget)?.is_some(),
            };
            faults.extend(matters.then_some(fault));
            harmless += usize::from(!matters);
        }
        let (mut killed, mut killers) = (Vec::new(), vec![0; faults.len()]);
        for test in tests {
            let of_test = killed_by(machine, &faults, test, budget)?;
            of_test
                .iter()
                .for_each(|&fault| killers[fault as usize] += 1);
            bytes += size_of_val(&of_test[..]);
            budget.hold(bytes)?;
            killed.push(of_test);
        }
        Ok(Self {
            lengths: tests.iter().map(Vec::len).collect(),
            faults,
            harmless,
            killed,
            killers,
        })
    }

    /// The single faults that change behaviour, by transition.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// How many single faults change no behaviour, so that no test can kill them.
    pub fn harmless(&self) -> usize {
        self.harmless
    }

    /// The positions of the faults that one test kills.
    pub fn killed_by(&self, test: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.killed[test].iter().map(|&fault| fault as usize)
    }

    /// Whether a test kills a fault, each given by its position.
    pub fn kills(&self, test: usize, fault: usize) -> bool {
        self.killed[test].binary_search(&(fault as u32)).is_ok()
    }

    /// How many tests kill a fault.
    pub fn killers(&self, fault: usize) -> usize {
        self.killers[fault] as usize
    }

    /// The faults that no test kills.
    pub fn survivors(&self) -> impl Iterator<Item = Fault> {
        let counted = self.faults.iter().zip(&self.killers);
        counted.filter_map(|(&fault, &killers)| (killers == 0).then_some(fault))
    }

    /// Tests that can all be dropped together with no single fault coming alive, chosen longest
    /// first. Faults of several transitions, or with extra states, may still need them.
    pub fn redundant_tests(&self) -> Vec<usize> {
        let mut killers = self.killers.clone();
        let mut tests: Vec<_> = (0..self.killed.len()).collect();
        tests.sort_by_key(|&test| Reverse((self.lengths[test], test)));
        tests.retain(|&test| {
            let spare = self.killed_by(test).all(|fault| killers[fault] > 1);
            if spare {
                self.killed_by(test).for_each(|fault| killers[fault] -= 1);
            }
            spare
        });
        tests.sort_unstable();
        tests
    }
}

fn killed_by(
    machine: &Mealy,
    faults: &[Fault],
    test: &[InputId],
    budget: &mut Budget,
) -> Result<Vec<u32>, GaveUp> {
    let run = machine.run(machine.initial(), test);
    let (mut killed, mut taken) = (Vec::new(), FxHashSet::default());
    for (at, (&state, &input)) in run.states.iter().zip(test).enumerate() {
        if !taken.insert((state, input)) {
            continue;
        }
        let start = faults.partition_point(|f| (f.state, f.input) < (state, input));
        let from_start = (start..).zip(&faults[start..]);
        for (place, fault) in from_start.take_while(|(_, f)| (f.state, f.input) == (state, input)) {
            let (mut current, mut steps) = (state, 0);
            let passes = (test.iter().zip(&run.outputs).skip(at)).all(|(&input, &output)| {
                let step = fault.step(machine, current, input);
                (current, steps) = (step.map_or(current, |step| step.target), steps + 1);
                step.is_some_and(|step| step.output == output)
            });
            budget.spend(steps)?;
            killed.extend((!passes).then_some(place as u32));
        }
    }
    killed.sort_unstable();
    Ok(killed)
}
