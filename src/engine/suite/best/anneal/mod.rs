//! Improves a complete suite by simulated annealing.
//!
//! **Idea.** A suite is complete if it meets a list of *obligations*. With no extra states there is
//! one for each transition: show that it leads to its target and to no *rival* state. An
//! *occurrence* of an obligation is a place where a test is sure to be in its source, and takes it.
//! The inputs that follow rule out each rival that would answer them otherwise.
//!
//! Say s1 should go to s2 on `b`, and `a` reaches s1. The test `a b a` holds an occurrence. If s2
//! answers `a` with 1, s0 with 1 and s1 with 0, it rules out s1, and the rival s0 is left. The test
//! `a b a b b` may rule out both, and its tail is an occurrence of further obligations. The search
//! looks for such overlaps.
//!
//! **A step** drafts a small random change (`moves`, `editor`), proves again only the obligations
//! that it may touch (`weigh`), and keeps or undoes it (`ledger`). The cost is the suite's symbols
//! plus a price for each check that is still missing. That price rises for as long as an obligation
//! stays unmet, so the search may pass through incomplete suites but does not stay there. What
//! counts as a proof is an [`Argument`]: `ranked` with no extra states, and `chained` with some.
//!
//! **Invariant.** Between changes, the ledger's standing of an obligation rests only on occurrences
//! in the tests that are present. What is missing at the end gets tests of its own, and the caller
//! uses the result only if the certifier accepts it. So a slip here can cost symbols, but not
//! completeness.
//!
//! **Cost.** A step takes time in proportion to the tests that it changes and the proofs that rest
//! on them, not to the suite. The number of steps is set by the effort. The tables take space for
//! each pair of states, hence the limits below.

mod argument;
mod chained;
mod checks;
mod editor;
mod ledger;
mod moves;
mod places;
mod ranked;
mod standing;
mod table;
mod weave;
mod weigh;
mod words;

use itertools::Itertools;

use self::argument::{Argument, Obligation};
use self::chained::Chained;
use self::editor::Editor;
use self::ledger::Ledger;
use self::moves::Drafts;
use self::ranked::Ranked;
use self::standing::{Missing, Price};
use self::table::{Stretch, Table};
use self::weigh::SYMBOL;
use super::Effort;
use super::plan::{Plan, Test};
use super::route::Routed;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::fault::TestTree;
use crate::engine::model::StateId;
use crate::engine::random::Random;

/// With less work than this for each symbol of the suite, a search gains nothing.
const LEAST_WORK_A_SYMBOL: u64 = 250;
/// With no extra states two searches end some percent apart, so from this much work on a second core makes another.
const LEAST_WORK_FOR_TWO: u64 = 200_000_000;
/// Past these the search would take too much memory.
const MOST_SYMBOLS: u64 = 6_000_000;
const MOST_BYTES: usize = 200 << 20;
const MOST_STATES: usize = 1000;

/// A run cools in this many steps. The heat is the rise in cost that halves a change's chances.
const STEPS: Price = 1000;
const FIRST_HEAT: Price = SYMBOL * 15 / 32;
const LAST_HEAT: Price = SYMBOL / 8;
/// What each step adds to the price of an unfinished obligation, and in the last tenth to all.
const RISE: Price = SYMBOL / 4;
/// After this much work for each obligation, ranks are spread out and stale places dropped.
const RELOAD: u64 = 20_000;

fn cost(tests: &[Test]) -> u64 {
    tests.iter().map(|test| test.inputs.len() as u64 + 1).sum()
}

/// The suites that the search ends with, first at the quick effort and then at any greater one.
pub(super) fn search(
    plan: &Plan,
    routed: &Routed,
    effort: Effort,
    seed: u64,
    budget: &mut Budget,
) -> Vec<TestTree> {
    let symbols = cost(&routed.tests);
    let (states, inputs) = (plan.machine.states().len(), plan.machine.inputs().len());
    let preparation = (states * states).saturating_mul(inputs * 16) as u64;
    // Weaving pays with less work than annealing does.
    let least = (symbols * LEAST_WORK_A_SYMBOL / if plan.k > 0 { 4 } else { 1 }).max(preparation);
    let efforts = [effort.min(Effort::Quick), effort].into_iter().dedup();
    let rounds = efforts.map(|effort| effort.work(symbols));
    let rounds: Vec<_> = rounds
        .filter(|&work| work > 0 && work.min(budget.remaining()) >= least)
        .collect();
    let fits = symbols <= MOST_SYMBOLS
        && states <= MOST_STATES
        && plan.k < Stretch::LONGEST
        && (plan.k > 0 || Ranked::bytes(states, routed.verified.len()) <= MOST_BYTES);
    let table = (fits && !rounds.is_empty()).then(|| Table::new(plan, &routed.tests));
    let Some(table) = &table.flatten() else {
        return Vec::new();
    };
    let random = Random::named(seed, "best");
    if plan.k > 0 {
        let chained = Chained::new(table, budget)
            .map(|chained| Editor::new(Ledger::new(table, chained), random));
        return chained.map_or_else(
            |_| Vec::new(),
            |editor| with_extra_states(editor, routed, rounds, budget),
        );
    }
    let search = |random, budget: &mut Budget| {
        let ledger = Ledger::new(table, Ranked::new(table, &routed.verified));
        anneal(Editor::new(ledger, random), &routed.tests, &rounds, budget)
    };
    let work: u64 = rounds.iter().sum();
    if work < LEAST_WORK_FOR_TWO || budget.remaining() < 2 * work {
        return search(random, budget);
    }
    let (one, other) = budget.join(
        |budget| search(random, budget),
        |budget| search(Random::named(seed, "second best"), budget),
    );
    one.into_iter().chain(other).collect()
}

/// Weaves a better start, and anneals that with the work that is left.
fn with_extra_states<'a>(
    mut editor: Editor<'a, Chained<'a>>,
    routed: &Routed,
    mut rounds: Vec<u64>,
    budget: &mut Budget,
) -> Vec<TestTree> {
    let before = budget.spent();
    let woven = editor
        .weave(rounds[0].min(budget.remaining()), budget)
        .filter(|woven| cost(woven) < cost(&routed.tests));
    rounds[0] = rounds[0].saturating_sub(budget.spent() - before);
    let start = woven.as_ref().unwrap_or(&routed.tests);
    let least = cost(start) * LEAST_WORK_A_SYMBOL;
    let is_annealed = rounds[0].min(budget.remaining()) >= least;
    let as_woven = woven
        .iter()
        .filter(|_| !is_annealed)
        .map(|woven| woven.iter().map(|test| &test.inputs).collect());
    rounds.retain(|&work| work.min(budget.remaining()) >= least);
    let annealed = if rounds.is_empty() {
        Vec::new()
    } else {
        anneal(editor, start, &rounds, budget)
    };
    as_woven.chain(annealed).collect()
}

fn anneal<A: Argument>(
    mut editor: Editor<A>,
    start: &[Test],
    rounds: &[u64],
    budget: &mut Budget,
) -> Vec<TestTree> {
    editor.ledger.load(start);
    let mut suites = Vec::new();
    for &work in rounds {
        let cooled = cool(&mut editor, work.min(budget.remaining()), budget);
        suites.push(finished(&mut editor.ledger));
        if cooled.is_err() {
            break;
        }
    }
    suites
}

/// About -log2 of a uniform number, in 256ths. Integers give the same result everywhere.
fn luck(random: &mut Random) -> Price {
    let bits = random.bits() | 1;
    let zeros = bits.leading_zeros();
    Price::from(zeros + 1) * 256 - ((bits << zeros << 1) >> 56) as Price
}

/// One run from hot to cold.
fn cool<A: Argument>(editor: &mut Editor<A>, work: u64, budget: &mut Budget) -> Result<(), GaveUp> {
    let plan = editor.ledger.table.plan;
    // What a test of its own costs an obligation, but for the identifier.
    let alone = |obligation: &Obligation| match obligation.is_pair() {
        true => plan.depth(obligation.source) + plan.depth(obligation.target) + 4,
        false => plan.depth(obligation.source) + plan.k + 2,
    };
    // With extra states obligations depend little on each other, so a lost one is easy to make up.
    let unit = if plan.k == 0 {
        SYMBOL * 9 / 8
    } else {
        SYMBOL * 7 / 8
    };
    let obligations = editor.ledger.argument.obligations().iter();
    let prices: Vec<_> = obligations
        .map(|obligation| alone(obligation) as Price * unit)
        .collect();
    editor.ledger.prices.clone_from(&prices);
    let (mut drafts, start) = (Drafts::default(), budget.spent());
    let mut loaded = start;
    let reload = RELOAD * prices.len().min(50_000) as u64;
    for step in 1..=STEPS {
        let heat = FIRST_HEAT + (LAST_HEAT - FIRST_HEAT) * step / STEPS;
        while budget.spent() - start < work / STEPS as u64 * step as u64 {
            let allowance = luck(&mut editor.random) * heat / 256;
            editor.try_change(&mut drafts, allowance);
            let ledger = &mut editor.ledger;
            budget.spend(std::mem::take(&mut ledger.work) + ledger.argument.take_work())?;
        }
        let ledger = &mut editor.ledger;
        let ending = step > STEPS * 9 / 10;
        for (obligation, (price, &least)) in ledger.prices.iter_mut().zip(&prices).enumerate() {
            *price = match ledger.standings[obligation].missing == Missing::default() && !ending {
                true => least.max(*price - RISE / 8),
                false => *price + RISE,
            };
        }
        if budget.spent() - loaded > reload {
            ledger.load(&ledger.to_tests());
            loaded = budget.spent();
        }
    }
    Ok(())
}

/// The tests, with a check of its own for each rival that an obligation has left.
fn finished<A: Argument>(ledger: &mut Ledger<A>) -> TestTree {
    let table = ledger.table;
    let access = |state: StateId| &table.accesses[state.index()][..];
    let tests = ledger.tests.items.iter().map(|&id| &ledger.test(id).inputs);
    let mut suite: TestTree = tests.collect();
    for id in ledger.unmet.items.clone() {
        if ledger.review(id) == Missing::default() {
            continue;
        }
        let obligation = ledger.argument.obligations()[id];
        let start = suite.insert(access(if obligation.is_pair() {
            obligation.target
        } else {
            obligation.source
        }));
        let checked = suite.extend(start, &obligation.word());
        for &rival in &ledger.rivals {
            let word = table.shared_identifier(obligation.target, rival);
            suite.extend(checked, &word);
            suite.insert(&[access(rival), &word].concat());
        }
    }
    suite
}
