//! Builds a complete suite in one pass, by walking tests from each check to the nearest next one.
//!
//! A check is a word of k + 1 inputs from a state, then one identifier. It counts only where the
//! test is sure to be in that state: with no extra states, after transitions whose checks are all
//! made; with some, where [`Plan::enters_chain`] says so. Checks overlap wherever they can.

use std::collections::VecDeque;
use std::ops::Range;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::nearest::Nearest;
use super::numbering::Numbering;
use super::plan::{Plan, Test};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{InputId, StateId, Word};

/// A test ends once it is this many times as long as the reset and the way back would be.
const PATIENCE: usize = 12;
/// How many checks are tried at one place.
const TRIES: usize = 12;
/// What a symbol takes in a test and then in the tree.
const BYTES_A_SYMBOL: usize = 24;

pub(super) struct Routed {
    pub tests: Vec<Test>,
    /// With no extra states, the transitions in the order in which they were shown to be right.
    pub verified: Vec<(StateId, InputId)>,
}

/// A test that may still grow.
struct Walker {
    test: Test,
    /// Checks that start before this place have been looked for.
    cursor: usize,
    /// The inputs that some check needs.
    needed: usize,
}

struct Router<'a> {
    plan: &'a Plan<'a>,
    checks: Numbering<'a>,
    open: FixedBitSet,
    /// By state, how many of its checks are open.
    left: Vec<usize>,
    nearest: Nearest,
    way: Vec<(InputId, StateId)>,
    word: Word,
    ready: VecDeque<Walker>,
    /// By transition, the tests that must wait until it is verified.
    waiting: FxHashMap<usize, Vec<Walker>>,
    /// Those transitions, and some that are no longer waited for.
    awaited: Vec<(StateId, InputId)>,
    routed: Routed,
    symbols: usize,
    work: usize,
}

pub(super) fn route(plan: &Plan, budget: &mut Budget) -> Result<Routed, GaveUp> {
    let machine = plan.machine;
    let identifiers = |state| plan.identifiers.of(state).len();
    let checks = Numbering::new(machine, plan.k + 1, identifiers, budget)?;
    budget.hold(checks.count().saturating_mul(BYTES_A_SYMBOL))?;
    let deepest = plan.cover.states().last().map_or(0, |&s| plan.depth(s));
    let mut router = Router {
        plan,
        open: FixedBitSet::with_capacity(checks.count()),
        checks,
        left: vec![0; machine.states().len()],
        nearest: Nearest::new(machine, deepest),
        way: Vec::new(),
        word: Word::new(),
        ready: VecDeque::new(),
        waiting: FxHashMap::default(),
        awaited: Vec::new(),
        routed: Routed {
            tests: Vec::new(),
            verified: Vec::new(),
        },
        symbols: 0,
        work: 0,
    };
    for (state, input, step) in machine.transitions() {
        if !plan.cover.takes(state, input, step.target) {
            let first_checks = router.checks.starting(&[state], &[input]);
            router.left[state.index()] += first_checks.len();
            router.open.insert_range(first_checks);
        }
    }
    let mut held = 0;
    for word in plan.groundwork(plan.k, budget)?.tests() {
        held += size_of::<Walker>() + word.len() * BYTES_A_SYMBOL;
        budget.hold(held)?;
        let mut test = Test::new(machine, &word);
        test.ground = if plan.k > 0 { word.len() } else { 0 };
        router.start(test, word.len(), 0);
    }
    let mut states = plan.cover.states().iter().peekable();
    loop {
        while let Some(walker) = router.ready.pop_front() {
            router.walk(walker);
            budget.spend(std::mem::take(&mut router.work))?;
            budget.hold(router.symbols * BYTES_A_SYMBOL)?;
        }
        while states.next_if(|s| router.left[s.index()] == 0).is_some() {}
        let Some(&&shallowest) = states.peek() else {
            return Ok(router.routed);
        };
        router.start_test(shallowest);
    }
}

pub(super) fn first_in(set: &FixedBitSet, range: Range<usize>) -> Option<usize> {
    const BITS: usize = usize::BITS as usize;
    let mut at = range.start;
    while at < range.end {
        match set.as_slice()[at / BITS] >> (at % BITS) {
            0 => at += BITS - at % BITS,
            bits => return Some(at + bits.trailing_zeros() as usize).filter(|&at| at < range.end),
        }
    }
    None
}

impl Router<'_> {
    fn start(&mut self, test: Test, needed: usize, cursor: usize) {
        self.symbols += test.inputs.len();
        self.ready.push_back(Walker {
            test,
            cursor,
            needed,
        });
    }

    /// Starts a test for a transition that others wait for, or else for a check of `state`.
    fn start_test(&mut self, state: StateId) {
        let is_done = |&mut (s, i): &mut _| !self.waiting.contains_key(&self.plan.cell(s, i));
        while self.awaited.pop_if(is_done).is_some() {}
        let awaited = self.awaited.last();
        let mut word = self
            .plan
            .cover
            .word(awaited.map_or(state, |&(state, _)| state));
        let cursor = word.len();
        word.extend(awaited.map(|&(_, input)| input));
        self.start(Test::new(self.plan.machine, &word), 0, cursor);
    }

    fn first_open(&self, checks: Range<usize>) -> Option<usize> {
        first_in(&self.open, checks)
    }

    /// Takes a test on until it has grown by a check, has to wait, or is finished.
    fn walk(&mut self, mut walker: Walker) {
        let plan = self.plan;
        loop {
            let (at, length) = (walker.cursor, walker.test.inputs.len());
            self.check_at(&mut walker);
            let test = &walker.test;
            if at == test.inputs.len() {
                if at > walker.needed || !self.go_to_nearest(&mut walker) {
                    walker.test.truncate(walker.needed);
                    return self.routed.tests.push(walker.test);
                }
                continue;
            }
            let checks_here = || self.checks.starting(&test.states[at..], &test.inputs[at..]);
            if plan.k == 0 && self.first_open(checks_here()).is_some() {
                let (state, input) = (test.states[at], test.inputs[at]);
                self.awaited.push((state, input));
                return (self.waiting.entry(plan.cell(state, input)).or_default()).push(walker);
            }
            walker.cursor += 1;
            if test.inputs.len() > length {
                self.symbols += test.inputs.len() - length;
                return self.ready.push_back(walker);
            }
        }
    }

    /// Adds the way to the nearest open check, unless a new test would get there as cheaply.
    fn go_to_nearest(&mut self, walker: &mut Walker) -> bool {
        let is_open = |state: StateId| self.left[state.index()] > 0;
        let goal = (self.nearest).find(walker.test.end(), is_open, &mut self.way, &mut self.work);
        let afresh = goal.map_or(0, |goal| self.plan.depth(goal) + 1);
        let too_long = walker.cursor > PATIENCE * (afresh + self.plan.k + 2);
        if self.way.is_empty() || self.way.len() >= afresh || too_long {
            return false;
        }
        walker
            .test
            .inputs
            .extend(self.way.iter().map(|step| step.0));
        walker
            .test
            .states
            .extend(self.way.iter().map(|step| step.1));
        walker.cursor += self.way.len();
        self.symbols += self.way.len();
        true
    }

    /// Makes the open checks that start at the cursor and agree with the rest of the test.
    fn check_at(&mut self, walker: &mut Walker) {
        let (plan, at, test) = (self.plan, walker.cursor, &mut walker.test);
        let (state, length) = (test.states[at], test.inputs.len());
        self.work += 8;
        let too_long = at > 2 * PATIENCE * (plan.depth(state) + plan.k + 3);
        if self.left[state.index()] == 0 || (at == length && too_long) {
            return;
        }
        let mut checks = self.checks.starting(&test.states[at..], &test.inputs[at..]);
        let end = at + plan.k + 1;
        for _ in 0..TRIES {
            let Some(first) = self.first_open(checks.clone()) else {
                return;
            };
            if end > length {
                self.word.clear();
                self.checks.spell(first, &mut self.word);
                test.extend(plan.machine, &self.word[length - at..]);
            }
            self.work += 16 + at * usize::from(plan.k > 0);
            if plan.k == 0 || plan.enters_chain(test, at) {
                return self.identify(walker);
            }
            if end <= length {
                return;
            }
            checks.start = self
                .checks
                .starting(&test.states[at..], &test.inputs[at..=length])
                .end;
            test.truncate(length);
        }
    }

    /// Makes the open checks of the k + 1 inputs at the cursor whose identifiers can follow them.
    fn identify(&mut self, walker: &mut Walker) {
        let (plan, at, test) = (self.plan, walker.cursor, &mut walker.test);
        let (state, end) = (test.states[at], at + plan.k + 1);
        let checks_here = self.checks.starting(&test.states[at..], &test.inputs[at..]);
        for (check, word) in checks_here
            .clone()
            .zip(plan.identifiers.of(test.states[end]))
        {
            self.work += 4 + 2 * word.len();
            let rest = &test.inputs[end..];
            if self.open[check] && rest.iter().zip(word).all(|(a, b)| a == b) {
                test.extend(plan.machine, &word[rest.len().min(word.len())..]);
                walker.needed = walker.needed.max(end + word.len());
                self.open.remove(check);
                self.left[state.index()] -= 1;
            }
        }
        if plan.k == 0 && self.first_open(checks_here).is_none() {
            let cell = plan.cell(state, test.inputs[at]);
            self.routed.verified.push((state, test.inputs[at]));
            self.ready
                .extend(self.waiting.remove(&cell).unwrap_or_default());
        }
    }
}
