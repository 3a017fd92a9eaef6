//! The choice of a method, and what all methods share: machines that are partial or not minimal.

use super::Guarantee;
use super::best::{Effort, best};
use super::checks::Checks;
use super::counting::counting;
use super::h::h;
use super::inseparable::best_possible;
use super::product::Product;
use super::spy::spy;
use super::{Cheapest, Specification, StateCover, transition_walks};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::fault::{Cost, TestTree, kill_single_faults};
use crate::engine::identify::{Identifiers, Separators};
use crate::engine::model::{InputId, Mealy, Word};

/// What `best` gives to the H method, which is quadratic, as a second opinion.
const H_WORK: u64 = 100_000_000;

/// A way to build a test suite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// A transition cover, each word followed by a characterization set (Chow, 1978).
    W,
    /// Like W, but a transition's target gets only its own identifier (Fujiwara and others, 1991).
    Wp,
    /// Harmonized state identifiers, which also serve partial machines.
    Hsi,
    /// Identifiers chosen pair by pair, to reuse the tests that are there (Dorofeeva and others,
    /// 2005).
    H,
    /// Spreads each transition's identifiers over words known to reach one state (Simão and others,
    /// 2012).
    Spy,
    /// The cheapest complete suite that this effort finds.
    Best {
        /// How long to search.
        effort: Effort,
        /// The same seed gives the same suite.
        seed: u64,
    },
    /// Visits every state.
    States,
    /// Takes every transition, at the least cost.
    Transitions,
}

/// Why there is no suite.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoSuite {
    /// The method needs a complete machine, and this state does not define this input.
    #[error(
        "this method applies the same words in every state, but {state} has no transition on {input}"
    )]
    Undefined {
        /// The state.
        state: String,
        /// The input that it lacks.
        input: String,
    },
    /// The method needs a word for each pair of states, and these two have none.
    #[error(
        "this method must tell all states apart, but no word that both {one} and {other} define does so"
    )]
    Inseparable {
        /// One of the states.
        one: String,
        /// The other.
        other: String,
    },
    /// The budget ran out.
    #[error(transparent)]
    GaveUp(#[from] GaveUp),
}

/// Tests that apply only defined inputs, none a prefix of another.
#[derive(Debug)]
pub struct Suite<'a> {
    tests: Tests<'a>,
    /// What passing the tests shows.
    pub guarantee: Guarantee,
}

#[derive(Debug)]
enum Tests<'a> {
    Streamed(Box<Product<'a>>),
    Stored(TestTree),
}

impl Method {
    /// The name that flags and reports give it.
    pub fn name(self) -> &'static str {
        match self {
            Method::W => "W",
            Method::Wp => "Wp",
            Method::Hsi => "HSI",
            Method::H => "H",
            Method::Spy => "SPY",
            Method::Best { .. } => "best",
            Method::States => "states",
            Method::Transitions => "transitions",
        }
    }

    /// Builds a suite for implementations that have up to `extra_states` more states.
    pub fn build<'a>(
        self,
        specification: &'a Specification,
        extra_states: usize,
        budget: &mut Budget,
    ) -> Result<Suite<'a>, NoSuite> {
        let suite = self.for_reachable_part(specification, extra_states, budget)?;
        let guarantee = suite.guarantee;
        let kills_faults = matches!(guarantee, Guarantee::Complete | Guarantee::SingleFaults);
        let Some(whole) = specification
            .with_unreachable_states()
            .filter(|_| kills_faults)
        else {
            return Ok(suite);
        };
        // The search of `best` may have used up the budget, and must still give a suite.
        let mut fresh = Budget::default();
        let budget = match self {
            Method::Best { .. } => &mut fresh,
            _ => budget,
        };
        let mut tree = suite.into_tree(budget)?;
        kill_single_faults(whole, &mut tree, budget)?;
        Ok(Suite::stored(tree, guarantee))
    }

    fn for_reachable_part<'a>(
        self,
        specification: &'a Specification,
        extra_states: usize,
        budget: &mut Budget,
    ) -> Result<Suite<'a>, NoSuite> {
        let (written, minimal) = (specification.written(), specification.minimal());
        match self {
            Method::States => {
                let tree = StateCover::of(written).leaves(written).collect();
                Ok(Suite::stored(tree, Guarantee::States))
            }
            Method::Transitions => {
                let walks = transition_walks(written, Cheapest::Sum, budget)?;
                Ok(Suite::stored(
                    walks.iter().collect(),
                    Guarantee::Transitions,
                ))
            }
            Method::W | Method::Wp => {
                require_complete(specification)?;
                let set = Separators::of(minimal, budget)?.characterization_set(budget)?;
                let checks = match self {
                    Method::W => Checks::whole(set),
                    _ => Checks::partial(minimal, set, budget)?,
                };
                Ok(Suite::streamed(Product::new(
                    specification,
                    checks,
                    extra_states,
                    budget,
                )?))
            }
            Method::Hsi | Method::H | Method::Spy | Method::Best { .. } => {
                self.by_identifiers(specification, extra_states, budget)
            }
        }
    }

    fn by_identifiers<'a>(
        self,
        specification: &'a Specification,
        extra_states: usize,
        budget: &mut Budget,
    ) -> Result<Suite<'a>, NoSuite> {
        let (written, minimal) = (specification.written(), specification.minimal());
        if self != Method::Hsi && minimal.is_complete() {
            // These methods store every word of k + 1 inputs from every state, and more.
            let words = (minimal.inputs().len() as f64).powf(extra_states as f64 + 1.0);
            budget.hold(
                (words * (minimal.states().len() * TestTree::new().bytes()) as f64) as usize,
            )?;
        }
        let separators = Separators::of(minimal, budget)?;
        let mut alike = separators.inseparable();
        if let (Method::Best { effort, seed }, []) = (self, &alike[..]) {
            // Given the machine as written, the search also weighs what its single faults add.
            let machine = if has_few_faults(written) {
                written
            } else {
                minimal
            };
            let mut tree = best(machine, extra_states, effort, seed, budget)?;
            if machine.states().len() < written.states().len() {
                check_every_transition(
                    specification,
                    separators.identifiers(budget)?,
                    &mut tree,
                    budget,
                )?;
            }
            return Ok(Suite::stored(tree, Guarantee::Complete));
        }
        // The own outputs of a Moore machine tell some of those apart. Only a partial machine has others.
        alike.retain(|&(one, other)| !specification.differ_at_once(one, other));
        let identifiers = separators.identifiers(budget)?;
        let mut tree = match (self, alike.first()) {
            (Method::Hsi, None) => {
                let checks = Checks::Harmonized(identifiers);
                return Ok(Suite::streamed(Product::new(
                    specification,
                    checks,
                    extra_states,
                    budget,
                )?));
            }
            (Method::Hsi, Some(_)) => {
                counting(minimal, &identifiers, &alike, extra_states, budget)?
            }
            (Method::Best { effort, .. }, Some(_)) => {
                let (tree, guarantee) = best_possible(
                    specification,
                    &identifiers,
                    &alike,
                    extra_states,
                    effort,
                    budget,
                )?;
                return Ok(Suite::stored(tree, guarantee));
            }
            (_, Some(&(one, other))) => {
                let [one, other] = [one, other].map(|state| minimal.states()[state].to_owned());
                return Err(NoSuite::Inseparable { one, other });
            }
            (Method::H, None) => h(minimal, &separators, &identifiers, extra_states, budget)?,
            (Method::Spy, None) => spy(minimal, &identifiers, extra_states, budget)?,
            // The search of `best` knows nothing of own outputs.
            (_, None) => {
                let by_spy = spy(minimal, &identifiers, extra_states, budget)?;
                let by_h = budget.within(H_WORK, |budget| {
                    h(minimal, &separators, &identifiers, extra_states, budget)
                });
                by_h.ok()
                    .filter(|tree| tree.cost().total() < by_spy.cost().total())
                    .unwrap_or(by_spy)
            }
        };
        match specification.is_minimal() {
            true => {}
            false if has_few_faults(written) || !alike.is_empty() => {
                kill_single_faults(written, &mut tree, budget)?
            }
            false => check_every_transition(specification, identifiers, &mut tree, budget)?,
        }
        Ok(Suite::stored(tree, Guarantee::Complete))
    }
}

/// Whether the single faults can be tried one by one, which adds the fewest tests.
fn has_few_faults(machine: &Mealy) -> bool {
    const MOST: usize = 400_000_000;
    machine
        .states()
        .len()
        .saturating_mul(machine.transitions().count())
        <= MOST
}

/// Kills the single faults as HSI does, in time linear in the machine as written.
fn check_every_transition(
    specification: &Specification,
    identifiers: Identifiers,
    tree: &mut TestTree,
    budget: &mut Budget,
) -> Result<(), GaveUp> {
    let product = Product::new(specification, Checks::Harmonized(identifiers), 0, budget)?;
    store(&product, tree, budget)
}

fn store(product: &Product, tree: &mut TestTree, budget: &mut Budget) -> Result<(), GaveUp> {
    product.try_for_each(|test| {
        tree.insert(test);
        budget.hold(tree.bytes())
    })
}

fn require_complete(specification: &Specification) -> Result<(), NoSuite> {
    let machine = specification.minimal();
    let mut cells = itertools::iproduct!(machine.states().ids(), machine.inputs().ids());
    match cells.find(|&(state, input)| machine.step(state, input).is_none()) {
        None => Ok(()),
        Some((state, input)) => Err(NoSuite::Undefined {
            state: machine.states()[state].to_owned(),
            input: machine.inputs()[input].to_owned(),
        }),
    }
}

impl<'a> Suite<'a> {
    fn streamed(product: Product<'a>) -> Self {
        Self {
            tests: Tests::Streamed(Box::new(product)),
            guarantee: Guarantee::Complete,
        }
    }

    fn stored(tree: TestTree, guarantee: Guarantee) -> Self {
        Self {
            tests: Tests::Stored(tree),
            guarantee,
        }
    }

    fn into_tree(self, budget: &mut Budget) -> Result<TestTree, GaveUp> {
        match self.tests {
            Tests::Stored(tree) => Ok(tree),
            Tests::Streamed(product) => {
                let mut tree = TestTree::new();
                store(&product, &mut tree, budget).map(|()| tree)
            }
        }
    }

    /// Hands over the tests in dictionary order, until `visit` fails.
    pub fn try_for_each<E>(
        &self,
        mut visit: impl FnMut(&[InputId]) -> Result<(), E>,
    ) -> Result<(), E> {
        match &self.tests {
            Tests::Streamed(product) => product.try_for_each(visit),
            Tests::Stored(tree) => tree.tests().try_for_each(|test| visit(&test)),
        }
    }

    /// Whether the tests are made only as they are handed over.
    pub fn is_streamed(&self) -> bool {
        matches!(self.tests, Tests::Streamed(_))
    }

    /// About how many tests there are, found at once.
    pub fn estimated_tests(&self) -> f64 {
        match &self.tests {
            Tests::Streamed(product) => product.estimated_tests(),
            Tests::Stored(tree) => tree.cost().tests as f64,
        }
    }

    /// Counts the tests and inputs, without holding the tests.
    pub fn cost(&self, budget: &mut Budget) -> Result<Cost, GaveUp> {
        let mut cost = Cost::default();
        self.try_for_each(|test| {
            cost.tests += 1;
            cost.inputs += test.len() as u64;
            budget.spend(test.len())
        })?;
        Ok(cost)
    }

    /// All tests at once.
    pub fn to_words(&self, budget: &mut Budget) -> Result<Vec<Word>, GaveUp> {
        let (mut words, mut bytes) = (Vec::new(), 0);
        self.try_for_each(|test| {
            words.push(test.to_vec());
            bytes += size_of::<Word>() + size_of_val(test);
            budget.hold(bytes)?;
            budget.spend(test.len())
        })?;
        Ok(words)
    }
}
