//! Builds a suite for extra states greedily, as a better start for the search than the routed one.
//!
//! **Idea.** With two extra states a suite has millions of symbols, and the search can change few of
//! them. But then nearly every place in a test is an occurrence of some obligation, and whatever
//! follows rules out some of its rivals for free. So a test grows by the best of a few drafts, each
//! of which completes an obligation and adds a check. A draft *gains* the price of all that it
//! rules out, for its own obligation and for those that it meets on the way.
//!
//! **Invariant.** `left` holds exactly the rivals that the settled tests leave, as [`Chained`] proves it.
//!
//! **Cost.** For each obligation a fixed number of drafts, of some steps each.

mod rivals;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use self::rivals::{Rivals, Words, members};
use super::argument::{Argument, ObligationId};
use super::chained::Chained;
use super::editor::Editor;
use super::table::{Stretch, Table};
use crate::engine::budget::Budget;
use crate::engine::model::{StateId, Word};
use crate::engine::random::Random;
use crate::engine::suite::best::plan::{Plan, Test};
use crate::engine::suite::best::route::first_in;

/// The drafts that are tried for each extension of a test, and about the work that each adds to an obligation.
const DRAFTS: std::ops::RangeInclusive<u64> = 6..=40;
const WORK_OF_A_DRAFT: u64 = 100;
/// How many sets of words that rule out all rivals are drawn for each state.
const SETS_DRAWN: usize = 20;
/// In a longer test, few places are sure to be occurrences.
const LONGEST_TEST: usize = 48;
/// A price is in these parts of a cost, so that one rival fewer always gains a little.
const PARTS: i64 = 16;

/// A step costs 4, less for going deeper and more for coming up. Over a test with its reset that
/// evens out, and it credits a draft with the way that it saves the next.
fn step_cost(plan: &Plan, from: StateId, to: StateId) -> u32 {
    (4 + 2 * plan.depth(from) - 2 * plan.depth(to)) as u32
}

fn cost_along(plan: &Plan, states: &[StateId]) -> u32 {
    states
        .iter()
        .tuple_windows()
        .map(|(&from, &to)| step_cost(plan, from, to))
        .sum()
}

/// An occurrence whose following word may still rule out more.
#[derive(Clone, Copy)]
struct Window {
    obligation: ObligationId,
    at: usize,
    /// What has followed so far, among the [`Words`].
    node: usize,
    /// Whether the test is known to enter the chain here. That is slow to tell, and often not needed.
    is_sure: bool,
}

struct Weaver<'a> {
    table: &'a Table<'a>,
    chained: &'a Chained<'a>,
    words: Words<'a>,
    random: &'a mut Random,
    drafts: usize,
    /// By obligation.
    left: Vec<Rivals>,
    own_costs: Vec<u32>,
    /// By the number of its word, whether an obligation has rivals left.
    open: FixedBitSet,
    /// By state, how many of its obligations have.
    open_at: Vec<usize>,
    /// By state, those that it reaches as cheaply as a reset does, the cheapest first.
    near: Vec<Vec<StateId>>,
    /// Its first `settled` inputs are kept, and the rest is a draft.
    test: Test,
    settled: usize,
    windows: Vec<Window>,
    work: usize,
}

impl<'a> Weaver<'a> {
    fn new(
        table: &'a Table,
        chained: &'a Chained,
        words: Words<'a>,
        drafts: usize,
        random: &'a mut Random,
    ) -> Self {
        let (plan, states) = (table.plan, table.plan.machine.states().ids());
        let all = Rivals::MAX >> (Rivals::BITS as usize - table.states);
        let near = |from| {
            let within = states
                .clone()
                .filter(|&to| table.distance(from, to) <= plan.depth(to) + 1);
            within
                .sorted_by_key(|&to| {
                    (
                        2 * table.distance(from, to) + table.states - plan.depth(to),
                        table.distance(from, to),
                    )
                })
                .collect()
        };
        let (mut open, mut open_at) = (
            FixedBitSet::with_capacity(chained.words.count()),
            vec![0; table.states],
        );
        let mut own_costs = Vec::new();
        for obligation in chained.obligations() {
            let word = obligation.word();
            let run = plan.machine.run(obligation.source, &word).states;
            open.insert(chained.words.starting(&run, &word).start);
            open_at[obligation.source.index()] += 1;
            own_costs.push(cost_along(plan, &run));
        }
        Self {
            left: chained
                .obligations()
                .iter()
                .map(|obligation| all & !(1 << obligation.target.index()))
                .collect(),
            near: states.clone().map(near).collect(),
            test: Test::default(),
            settled: 0,
            windows: Vec::new(),
            work: 0,
            table,
            chained,
            words,
            random,
            drafts,
            own_costs,
            open,
            open_at,
        }
    }

    /// About what it would cost to rule these rivals out by checks of their own.
    #[inline]
    fn price(&mut self, obligation: ObligationId, left: Rivals) -> i64 {
        if left == 0 {
            return 0;
        }
        let rest = self
            .words
            .rest(self.chained.obligations()[obligation].target, left);
        PARTS * i64::from(rest.checks * self.own_costs[obligation] + rest.cost)
            + i64::from(left.count_ones())
    }

    /// Follows a window to the end of the test. Returns the rivals that it leaves, and whether it may do more.
    #[inline]
    fn follow(&mut self, window: &mut Window) -> (Rivals, bool) {
        let (plan, left, before) = (
            self.table.plan,
            self.left[window.obligation],
            &self.words.nodes[window.node],
        );
        let (start, known, mut goes_on) = (
            window.at + plan.k + 1 + before.word.len(),
            before.ruled_out,
            true,
        );
        for &input in &self.test.inputs[start..] {
            self.work += 3;
            let child = self.words.child(window.node, input);
            window.node = child.unwrap_or(window.node);
            goes_on = child.is_some() && self.words.nodes[window.node].alive & left != 0;
            if !goes_on {
                break;
            }
        }
        let node = &self.words.nodes[window.node];
        let mut gone = node.ruled_out & left & !known;
        if gone != 0 && !std::mem::replace(&mut window.is_sure, true) {
            self.work += 4 + window.at / 2;
            if !plan.enters_chain(&self.test, window.at) {
                return (left, false);
            }
        }
        // A rival that may pass the last extra state needs the whole argument.
        let doubtful = gone & node.passing(self.test.states[window.at + plan.k]);
        if doubtful != 0 {
            let expected = self.table.expect(
                self.chained.obligations()[window.obligation].target,
                node.word,
            );
            self.work += 8 * doubtful.count_ones() as usize;
            let stays = |&rival: &StateId| {
                self.chained
                    .refutes(window.obligation, &expected, rival)
                    .is_none()
            };
            members(doubtful)
                .filter(stays)
                .for_each(|rival| gone &= !(1 << rival.index()));
        }
        (left & !gone, goes_on)
    }

    fn number_at(&self, at: usize) -> usize {
        self.chained
            .words
            .starting(&self.test.states[at..], &self.test.inputs[at..])
            .start
    }

    /// The windows so far, and those of the open obligations that end in the draft.
    fn with_new_windows(&mut self) -> Vec<Window> {
        let (k, mut windows) = (self.table.plan.k, std::mem::take(&mut self.windows));
        for at in self.settled.saturating_sub(k)..self.test.inputs.len().saturating_sub(k) {
            self.work += 4;
            let number = self.number_at(at);
            windows.extend(self.open[number].then(|| Window {
                obligation: self.chained.obligation_of[number] as ObligationId,
                at,
                node: self.test.states[at + k + 1].index(),
                is_sure: false,
            }));
        }
        windows
    }

    /// What the draft gains beyond its cost, if it gains anything.
    fn profit(&mut self) -> Option<i64> {
        let (old, mut windows, mut gain) = (self.windows.len(), self.with_new_windows(), None);
        for mut window in windows.iter().copied() {
            let (left, before) = (self.follow(&mut window).0, self.left[window.obligation]);
            if left != before {
                self.work += 12;
                *gain.get_or_insert(0) += (self.price(window.obligation, before)
                    - self.price(window.obligation, left))
                .max(1);
            }
        }
        windows.truncate(old);
        self.windows = windows;
        Some(
            gain?
                - PARTS
                    * i64::from(cost_along(
                        self.table.plan,
                        &self.test.states[self.settled..],
                    )),
        )
    }

    fn settle(&mut self) {
        let mut windows = self.with_new_windows();
        windows.retain_mut(|window| {
            let (left, goes_on) = self.follow(window);
            if std::mem::replace(&mut self.left[window.obligation], left) != 0 && left == 0 {
                self.open.remove(self.number_at(window.at));
                self.open_at[self.test.states[window.at].index()] -= 1;
            }
            goes_on && left != 0
        });
        (self.windows, self.settled) = (windows, self.test.inputs.len());
    }

    fn append(&mut self, word: Stretch) {
        word.inputs()
            .for_each(|input| self.test.extend(self.table.plan.machine, &[input]));
    }

    /// Completes the inputs from `at` to an open obligation, and adds a check. An identifier is
    /// dearer than the other words, but is sure to rule a rival out.
    fn complete(&mut self, at: usize, by_identifier: bool) -> Option<()> {
        let numbers = self
            .chained
            .words
            .starting(&self.test.states[at..], &self.test.inputs[at..]);
        let start = numbers.start + self.random.below(numbers.len());
        self.work += 16;
        let number = first_in(&self.open, start..numbers.end)
            .or_else(|| first_in(&self.open, numbers.start..start))?;
        let id = self.chained.obligation_of[number] as ObligationId;
        let (obligation, left) = (self.chained.obligations()[id], self.left[id]);
        self.append(obligation.inputs.skip(self.test.inputs.len() - at));
        let word = match by_identifier {
            true => Stretch::of(
                &self
                    .table
                    .shared_identifier(obligation.target, members(left).next()?),
            ),
            false => *self
                .random
                .pick(&self.words.rest(obligation.target, left).words)?,
        };
        self.append(word);
        Some(())
    }

    /// Goes to one of the nearest states with an open obligation, by a random shortest way.
    fn go_near(&mut self, skipped: usize) -> Option<()> {
        let (table, machine) = (self.table, self.table.plan.machine);
        let open = self.near[self.test.end().index()]
            .iter()
            .filter(|state| self.open_at[state.index()] > 0);
        let goal = *open.take(skipped + 1).last()?;
        while self.test.end() != goal {
            let (distance, noise) = (
                table.distance(self.test.end(), goal),
                self.random.bits() | 1,
            );
            let nearer = machine
                .moves(self.test.end())
                .filter(|(_, step)| table.distance(step.target, goal) < distance);
            let (input, _) =
                nearer.min_by_key(|(input, _)| noise.wrapping_mul(input.index() as u64 + 1))?;
            self.work += machine.inputs().len();
            self.test.extend(machine, &[input]);
        }
        Some(())
    }

    /// In turn: an obligation nearby, one that starts in the last inputs, and the rest of a check that is begun.
    fn draft(&mut self, turn: usize) -> Option<()> {
        let k = self.table.plan.k;
        match turn % (k + 2) {
            0 => {
                let few = (self.random.bits() & self.random.bits()).trailing_zeros() as usize / 2;
                self.go_near(if turn == 0 { 0 } else { few })?;
                let by_identifier = self.random.one_in(8);
                self.complete(self.test.inputs.len(), by_identifier)
            }
            back if back <= k => self.complete(self.settled.checked_sub(back)?, false),
            _ => {
                let window = *self.random.pick(&self.windows)?;
                let (target, so_far) = (
                    self.chained.obligations()[window.obligation].target,
                    self.words.nodes[window.node].word,
                );
                let mut words = self
                    .words
                    .rest(target, self.left[window.obligation])
                    .words
                    .into_iter();
                self.append(
                    words
                        .find(|word| word.shared(so_far) == so_far.len())?
                        .skip(so_far.len()),
                );
                Some(())
            }
        }
    }

    /// Makes the best of the drafts, and returns its profit.
    fn draft_best(&mut self) -> Option<i64> {
        let (mut best, mut inputs) = (None, Word::new());
        for turn in 0..self.drafts {
            let profit = self.draft(turn).and_then(|()| self.profit());
            if profit > best {
                best = profit;
                self.test.inputs[self.settled..].clone_into(&mut inputs);
            }
            self.test.truncate(self.settled);
        }
        self.test.extend(self.table.plan.machine, &inputs);
        best
    }

    fn begin(&mut self, test: Test) {
        (self.test, self.settled) = (test, 0);
        self.windows.clear();
        self.settle();
    }

    /// Goes on with the test until a reset would be cheaper.
    fn finish(&mut self, budget: &mut Budget) -> Option<Test> {
        let plan = self.table.plan;
        loop {
            self.settle();
            let reset = PARTS * i64::from(step_cost(plan, self.test.end(), plan.machine.initial()));
            if self.settled >= LONGEST_TEST
                || self.draft_best().is_none_or(|profit| profit < -reset)
            {
                self.test.truncate(self.settled);
                budget
                    .spend(std::mem::take(&mut self.work) + std::mem::take(&mut self.words.work))
                    .ok()?;
                return Some(std::mem::take(&mut self.test));
            }
        }
    }

    /// The shallow states come first, since their tests can go on to the deep ones.
    fn weave(&mut self, budget: &mut Budget) -> Option<Vec<Test>> {
        let (plan, mut tests) = (self.table.plan, Vec::new());
        for word in plan.groundwork(plan.k, budget).ok()?.tests() {
            self.begin(Test {
                ground: word.len(),
                ..Test::new(plan.machine, &word)
            });
            tests.push(self.finish(budget)?);
        }
        for state in plan.cover.states() {
            while self.open_at[state.index()] > 0 {
                self.begin(Test::new(plan.machine, &self.table.accesses[state.index()]));
                if self.draft_best().is_none() {
                    self.complete(self.settled, true)
                        .and_then(|()| self.profit())?;
                }
                tests.push(self.finish(budget)?);
            }
        }
        Some(tests)
    }
}

impl<'a> Editor<'a, Chained<'a>> {
    /// Its identifiers, and random words that together rule out every rival several times over.
    fn draw_words(&mut self, state: StateId) -> Vec<Stretch> {
        let table = self.ledger.table;
        let mut words = table.identifiers[state.index()].clone();
        for _ in 0..SETS_DRAWN {
            self.ledger.rivals = table
                .plan
                .machine
                .states()
                .ids()
                .filter(|&rival| rival != state)
                .collect();
            while let Some(&aim) = self.random.pick(&self.ledger.rivals) {
                let expected = table.expect(state, self.separating_word(state, aim));
                self.ledger.rivals.retain(|&rival| {
                    rival != aim && table.parts_after(&expected, 0, rival).is_none()
                });
                words.push(expected.word);
            }
        }
        words
    }

    /// A complete suite for about this much work at most. There is none if the machine is too large for that.
    pub fn weave(&mut self, work: u64, budget: &mut Budget) -> Option<Vec<Test>> {
        let (table, obligations) = (
            self.ledger.table,
            self.ledger.argument.obligations().len() as u64,
        );
        let drafts = work
            .checked_div(obligations * WORK_OF_A_DRAFT)?
            .min(*DRAFTS.end());
        if !DRAFTS.contains(&drafts) || !(2..=Rivals::BITS as usize).contains(&table.states) {
            return None;
        }
        let drawn = table
            .plan
            .machine
            .states()
            .ids()
            .map(|state| self.draw_words(state))
            .collect_vec();
        let mut weaver = Weaver::new(
            table,
            &self.ledger.argument,
            Words::new(table, &drawn),
            drafts as usize,
            &mut self.random,
        );
        budget.within(2 * work, |budget| weaver.weave(budget))
    }
}
