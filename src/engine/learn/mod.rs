//! Learning a Mealy machine from a system that can only be reset and given inputs.

mod basis;
mod observed;
mod probe;
mod testing;
#[cfg(test)]
mod tests;

pub use basis::Basis;
pub use observed::Observed;

use super::budget::{Budget, GaveUp};
use super::fault::TestTree;
use super::model::{InputId, Mealy, Names, StateId, Word};
use super::random::Random;
use probe::Probe;
use testing::{Found, Testing, Tests, known_counterexample};

/// A black box. `None` says that it has broken down, and it keeps the reason.
pub trait System {
    /// Puts it into its initial state.
    fn reset(&mut self) -> Option<()>;

    /// Applies an input, and gives the output.
    fn step(&mut self, input: InputId) -> Option<&str>;
}

/// A complete machine, as a black box.
pub struct Simulated<'a> {
    machine: &'a Mealy,
    state: StateId,
}

impl<'a> Simulated<'a> {
    /// It breaks down on an input that the machine does not define.
    pub fn of(machine: &'a Mealy) -> Self {
        Self {
            machine,
            state: machine.initial(),
        }
    }
}

impl System for Simulated<'_> {
    fn reset(&mut self) -> Option<()> {
        self.state = self.machine.initial();
        Some(())
    }

    fn step(&mut self, input: InputId) -> Option<&str> {
        let step = self.machine.step(self.state, input)?;
        self.state = step.target;
        Some(&self.machine.outputs()[step.output])
    }
}

/// Why learning has stopped short of its guarantee.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    /// The budget ran out.
    GaveUp(GaveUp),
    /// The most that it may cost is spent.
    Cost,
    /// The system has broken down.
    System,
    /// The system is not deterministic.
    TwoAnswers {
        /// The word whose last input has several answers.
        word: Word,
        /// The two that differ, and the answer when it was asked again.
        answers: Vec<String>,
    },
}

impl From<GaveUp> for Halt {
    fn from(why: GaveUp) -> Self {
        Self::GaveUp(why)
    }
}

/// What a watcher is told of.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// A node is apart from the whole basis, and has joined it.
    NewState,
    /// Each transition has one candidate.
    Hypothesis(&'a Mealy),
    /// The hypothesis is right if the system has no more than so many states.
    Proved(usize),
    /// The system answers the last input of this word otherwise than the hypothesis.
    Counterexample(&'a Word),
}

/// It also gets the basis, the tree and the cost so far.
pub type Watcher<'a> = &'a mut dyn FnMut(Event, &Basis, &Observed, u64);

/// How to learn.
#[derive(Clone, Debug)]
pub struct Plan {
    /// At least one.
    pub inputs: Names<InputId>,
    /// It stops once a system with so many more states than the hypothesis would have failed a test.
    pub extra_states: u32,
    /// The most inputs and resets that may reach the system.
    pub most_cost: u64,
    /// For the order of the tests.
    pub seed: u64,
    /// Answers that are known already, and cost nothing.
    pub observed: Observed,
    /// Words to apply first, such as a suite of a machine that is nearly right.
    pub first_words: Vec<Word>,
}

/// How learning has ended.
#[derive(Clone, Debug)]
pub struct Learned {
    /// The last hypothesis. Before the first, it is what is known, with gaps.
    pub machine: Mealy,
    /// The machine is right if the system has no more states than this.
    pub bound: Option<usize>,
    /// The inputs and resets that have reached the system.
    pub cost: u64,
    /// There is none if the guarantee was reached.
    pub halt: Option<Halt>,
}

/// Learns by L#, and tests each hypothesis until it fails or has its guarantee.
pub fn learn(
    system: &mut dyn System,
    plan: Plan,
    budget: &mut Budget,
    watcher: Watcher,
) -> Learned {
    let mut probe = Probe {
        observed: plan.observed,
        system,
        budget,
        cost: 0,
        most_cost: plan.most_cost,
        at: None,
    };
    let mut testing = Testing {
        random: Random::named(plan.seed, "learn"),
        tested: Vec::new(),
        round: 0,
    };
    let (mut basis, mut best, mut bound) = (Basis::new(plan.inputs), None, None);
    let mut rounds = || -> Result<(), Halt> {
        plan.first_words
            .iter()
            .try_for_each(|word| probe.run(TestTree::ROOT, word).map(drop))?;
        loop {
            bound = None;
            basis.close(&mut probe, watcher)?;
            let hypothesis = &*best.insert(basis.hypothesis(&probe.observed));
            watcher(
                Event::Hypothesis(hypothesis),
                &basis,
                &probe.observed,
                probe.cost,
            );
            probe.budget.spend(probe.observed.tree().node_count())?;
            let mut test = || {
                known_counterexample(hypothesis, &probe.observed)
                    .map_or(Ok(()), |word| Err(Found::Counterexample(word)))?;
                let mut tests = Tests::of(hypothesis, &mut testing, &mut probe)?;
                for length in 0..=plan.extra_states.saturating_add(1) {
                    tests.run_suite(length, &mut testing, &mut probe)?;
                    bound = length
                        .checked_sub(1)
                        .map(|extra| hypothesis.states().len() + extra as usize);
                    bound.into_iter().for_each(|bound| {
                        watcher(Event::Proved(bound), &basis, &probe.observed, probe.cost)
                    });
                }
                Ok(())
            };
            match test() {
                Ok(()) => return Ok(()),
                Err(Found::Halt(why)) => return Err(why),
                Err(Found::Counterexample(word)) => {
                    bound = None;
                    watcher(
                        Event::Counterexample(&word),
                        &basis,
                        &probe.observed,
                        probe.cost,
                    );
                    basis.refute(hypothesis, word, &mut probe)?;
                }
            }
        }
    };
    let halt = rounds().err();
    Learned {
        machine: best.unwrap_or_else(|| basis.hypothesis(&probe.observed)),
        bound,
        cost: probe.cost,
        halt,
    }
}
