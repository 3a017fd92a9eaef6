//! The search for a counterexample, which is most of the cost of learning a large system.
//!
//! Two kinds of test take turns. Walks go where least has been tested, and find most faults soon.
//! The tests of a complete suite, in a shuffled order, find the rest and give the guarantee.

use std::collections::VecDeque;

use itertools::Itertools;

use super::probe::Probe;
use super::{Halt, Observed};
use crate::engine::budget::GaveUp;
use crate::engine::cover::StateCover;
use crate::engine::fault::{NodeId, TestTree};
use crate::engine::identify::{Identifiers, Separators};
use crate::engine::model::{InputId, Mealy, StateId, Word};
use crate::engine::random::Random;

/// Walks get so many times the cost of the suite's tests, up to some cost for each transition.
const WALKS_PER_SUITE: u64 = 3;
const MOST_WALKING: u64 = 500;
/// Walks in a row, which can go on from each other; but past this length a counterexample is dear to cut down.
const BURST: usize = 10;
const LONGEST_WALK: usize = 60;
/// In hundredths, the odds that a walk takes one input more, and the same in a sink.
const GOES_ON: usize = 65;
const GOES_ON_IN_A_SINK: usize = 30;
/// How often an input is drawn in the hope of one that leads into no sink.
const DRAWS: usize = 3;
/// The rounds that a transition into a sink sits out, and those that a new state has to catch up on.
const SINK_ROUNDS: u32 = 4;
const NEWCOMER_ROUNDS: u32 = 4;

/// By state: whether its way starts with a reset, and its last step.
type Ways = Vec<Option<(bool, Option<(StateId, InputId)>)>>;

/// A shortest word in the tree that the hypothesis answers otherwise.
pub(super) fn known_counterexample(hypothesis: &Mealy, observed: &Observed) -> Option<Word> {
    let (tree, mut states) = (observed.tree(), vec![(hypothesis.initial(), 0_u32)]);
    let mut shortest: Option<(u32, NodeId)> = None;
    for (node, (parent, input)) in tree
        .nodes()
        .filter_map(|node| Some((node, tree.parent(node)?)))
    {
        let ((state, depth), answer) = (states[parent.index()], observed.answer(node));
        let step = hypothesis.step(state, input)?;
        states.push((step.target, depth + 1));
        if step.output != answer && shortest.is_none_or(|(least, _)| depth < least) {
            shortest = Some((depth, node));
        }
    }
    shortest.map(|(_, node)| tree.word_to(node))
}

/// A test in progress: where it stands in the tree, and in the hypothesis.
#[derive(Clone, Copy)]
struct Place {
    node: NodeId,
    state: StateId,
    length: usize,
}

/// Why testing ends early.
pub(super) enum Found {
    Counterexample(Word),
    Halt(Halt),
}

impl<T: Into<Halt>> From<T> for Found {
    fn from(why: T) -> Self {
        Self::Halt(why.into())
    }
}

/// What lasts from one hypothesis to the next, whose states keep their numbers.
pub(super) struct Testing {
    pub random: Random,
    /// By state and input, how often a walk has set out to test it.
    pub tested: Vec<u32>,
    pub round: u32,
}

/// The tests of one hypothesis.
pub(super) struct Tests<'a> {
    hypothesis: &'a Mealy,
    cover: StateCover,
    identifiers: Identifiers,
    /// By state, its inputs in classes that have one output and one target.
    classes: Vec<Vec<Vec<InputId>>>,
    is_sink: Vec<bool>,
    /// Where the last walk has ended.
    walker: Place,
    spent_on_walks: u64,
    spent_on_suites: u64,
}

impl<'a> Tests<'a> {
    pub fn of(
        hypothesis: &'a Mealy,
        testing: &mut Testing,
        probe: &mut Probe,
    ) -> Result<Self, Halt> {
        let states = hypothesis.states().ids();
        let classes = |state| {
            hypothesis
                .moves(state)
                .map(|(input, step)| ((step.output, step.target), input))
                .sorted()
                .collect_vec()
                .chunk_by(|one, next| one.0 == next.0)
                .map(|class| class.iter().map(|&(_, input)| input).collect())
                .collect()
        };
        let newcomer = testing.round.saturating_sub(NEWCOMER_ROUNDS);
        testing
            .tested
            .resize(states.len() * hypothesis.inputs().len(), newcomer);
        Ok(Self {
            cover: StateCover::of(hypothesis),
            identifiers: Separators::of(hypothesis, probe.budget)?.identifiers(probe.budget)?,
            classes: states.clone().map(classes).collect(),
            is_sink: states
                .map(|state| {
                    hypothesis
                        .moves(state)
                        .all(|(_, step)| step.target == state)
                })
                .collect(),
            walker: Self::start(hypothesis),
            spent_on_walks: 0,
            spent_on_suites: 0,
            hypothesis,
        })
    }

    fn start(hypothesis: &Mealy) -> Place {
        Place {
            node: TestTree::ROOT,
            state: hypothesis.initial(),
            length: 0,
        }
    }

    fn apply(&self, mut place: Place, word: &[InputId], probe: &mut Probe) -> Result<Place, Found> {
        for (&input, step) in word.iter().zip(self.hypothesis.walk(place.state, word)) {
            place = Place {
                node: probe.step(place.node, input)?,
                state: step.target,
                length: place.length + 1,
            };
            if probe.observed.answer(place.node) != step.output {
                return Err(Found::Counterexample(
                    probe.observed.tree().word_to(place.node),
                ));
            }
        }
        Ok(place)
    }

    /// The nearest transition that is due in this round: whether a reset is the shorter way, and the word that ends with it.
    fn nearest_due(
        &self,
        testing: &mut Testing,
        goes_on: bool,
        probe: &mut Probe,
    ) -> Result<(bool, Word), Halt> {
        let (machine, width) = (self.hypothesis, self.hypothesis.inputs().len());
        loop {
            let mut ways: Ways = vec![None; machine.states().len()];
            let mut queue = VecDeque::new();
            for (state, resets) in goes_on
                .then_some((self.walker.state, false))
                .into_iter()
                .chain([(machine.initial(), true)])
            {
                if ways[state.index()].is_none() {
                    ways[state.index()] = Some((resets, None));
                    queue.push_back(state);
                }
            }
            while let Some(state) = queue.pop_front() {
                probe.budget.spend(2 * width)?;
                let (resets, tested) = (
                    ways[state.index()].is_some_and(|way| way.0),
                    &mut testing.tested[state.index() * width..][..width],
                );
                let first = testing.random.below(width);
                if let Some(input) = (first..width)
                    .chain(0..first)
                    .find(|&input| tested[input] <= testing.round)
                {
                    let (input, class) = (
                        InputId::new(input),
                        self.classes[state.index()]
                            .iter()
                            .find(|class| class.contains(&InputId::new(input))),
                    );
                    // Where many inputs do the same, or all is over, a hidden state is less likely.
                    let ends = machine
                        .step(state, input)
                        .is_some_and(|step| self.is_sink[step.target.index()])
                        && machine.states().len() > 1;
                    tested[input.index()] += if ends {
                        SINK_ROUNDS
                    } else {
                        class.map_or(1, Vec::len) as u32
                    };
                    let back = std::iter::successors(Some((state, input)), |&(state, _)| {
                        ways[state.index()]?.1
                    });
                    return Ok((
                        resets,
                        back.map(|(_, input)| input)
                            .collect_vec()
                            .into_iter()
                            .rev()
                            .collect(),
                    ));
                }
                for (input, step) in machine.moves(state) {
                    if ways[step.target.index()].is_none() {
                        ways[step.target.index()] = Some((resets, Some((state, input))));
                        queue.push_back(step.target);
                    }
                }
            }
            testing.round += 1;
        }
    }

    /// Takes the least tested transition, a few inputs more, and a word that checks the state.
    fn walk(&mut self, testing: &mut Testing, probe: &mut Probe) -> Result<(), Found> {
        let goes_on = probe.at == Some(self.walker.node)
            && self.walker.length < LONGEST_WALK
            && (!self.is_sink[self.walker.state.index()] || self.is_sink.len() == 1);
        let (resets, way) = self.nearest_due(testing, goes_on, probe)?;
        let mut place = self.apply(
            if resets {
                Self::start(self.hypothesis)
            } else {
                self.walker
            },
            &way,
            probe,
        )?;
        let random = &mut testing.random;
        while random.below(100)
            < if self.is_sink[place.state.index()] {
                GOES_ON_IN_A_SINK
            } else {
                GOES_ON
            }
        {
            let ends = |input| {
                self.hypothesis
                    .step(place.state, input)
                    .is_some_and(|step| self.is_sink[step.target.index()])
            };
            let draws = (0..DRAWS).filter_map(|_| {
                random
                    .pick(&self.classes[place.state.index()])
                    .and_then(|class| random.pick(class))
                    .copied()
            });
            let input = draws.find_or_last(|&input| !ends(input));
            place = self.apply(place, input.as_slice(), probe)?;
        }
        let checks = self.identifiers.of(place.state);
        let check = checks
            .clone()
            .nth(random.below(checks.len()))
            .unwrap_or_default();
        self.walker = self.apply(place, check, probe)?;
        Ok(())
    }

    /// Runs each state's word, every word of `length` inputs, and the identifiers of where that leads,
    /// with walks in between. Those up to k + 1 inputs together are complete for k extra states.
    pub fn run_suite(
        &mut self,
        length: u32,
        testing: &mut Testing,
        probe: &mut Probe,
    ) -> Result<(), Found> {
        let (states, width) = (
            self.cover.states().to_vec(),
            self.hypothesis.inputs().len() as u128,
        );
        let count = width
            .checked_pow(length)
            .and_then(|words| words.checked_mul(states.len() as u128))
            .filter(|&count| count < 1 << 63)
            .ok_or(Halt::GaveUp(GaveUp::Work))?;
        // A stride that shares no factor with the count visits every test once.
        let is_coprime = |&stride: &u128| {
            std::iter::successors(Some((count, stride)), |&(one, other)| {
                one.checked_rem(other).map(|rest| (other, rest))
            })
            .last()
            .is_some_and(|(divisor, _)| divisor == 1)
        };
        let (stride, start) = (
            (count * 618 / 1000..).find(is_coprime).unwrap_or(1),
            u128::from(testing.random.bits()),
        );
        for number in (0..count).map(|turn| (start % count + turn * stride) % count) {
            while self.spent_on_walks
                < (WALKS_PER_SUITE * self.spent_on_suites)
                    .min(MOST_WALKING * testing.tested.len() as u64)
            {
                let before = probe.cost;
                for _ in 0..BURST {
                    self.walk(testing, probe)?;
                }
                // On a small machine a walk may be known already, and cost nothing.
                self.spent_on_walks += (probe.cost - before).max(1);
            }
            let (before, mut word) = (
                probe.cost,
                self.cover
                    .word(states[(number % states.len() as u128) as usize]),
            );
            let digits = std::iter::successors(Some(number / states.len() as u128), |rest| {
                Some(rest / width)
            });
            word.extend(
                digits
                    .take(length as usize)
                    .map(|rest| InputId::new((rest % width) as usize)),
            );
            let place = self.apply(Self::start(self.hypothesis), &word, probe)?;
            self.identifiers
                .of(place.state)
                .try_for_each(|check| self.apply(place, check, probe).map(drop))?;
            self.spent_on_suites += probe.cost - before;
        }
        Ok(())
    }
}
