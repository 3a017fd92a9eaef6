//! The choice of a method, and what all methods share: machines that are partial or not minimal.

use super::checks::Checks;
use super::counting::counting;
use super::h::h;
use super::product::Product;
use super::spy::spy;
use super::{Cheapest, Specification, StateCover, transition_walks};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::fault::{Cost, TestTree, kill_single_faults};
use crate::engine::identify::Separators;
use crate::engine::model::{InputId, StateId, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    W,
    Wp,
    Hsi,
    H,
    Spy,
    /// Visits every state.
    States,
    /// Takes every transition, at the least cost.
    Transitions,
}

/// What passing a suite shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guarantee {
    /// An implementation within the bound conforms, and has no single fault of the written machine.
    Complete,
    /// It has no single fault of the written machine.
    SingleFaults,
    Transitions,
    States,
}

/// Why there is no suite.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoSuite {
    #[error(
        "this method applies the same words in every state, but {state} has no transition on {input}"
    )]
    Undefined { state: String, input: String },
    #[error(
        "this method must tell all states apart, but no word that both {one} and {other} define does so"
    )]
    Inseparable { one: String, other: String },
    #[error(transparent)]
    GaveUp(#[from] GaveUp),
}

/// Tests that apply only defined inputs, none a prefix of another.
#[derive(Debug)]
pub struct Suite<'a> {
    tests: Tests<'a>,
    pub guarantee: Guarantee,
}

#[derive(Debug)]
enum Tests<'a> {
    Streamed(Box<Product<'a>>),
    Stored(TestTree),
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Method::W => "W",
            Method::Wp => "Wp",
            Method::Hsi => "HSI",
            Method::H => "H",
            Method::Spy => "SPY",
            Method::States => "states",
            Method::Transitions => "transitions",
        }
    }

    pub fn build<'a>(
        self,
        specification: &'a Specification,
        extra_states: usize,
        budget: &mut Budget,
    ) -> Result<Suite<'a>, NoSuite> {
        let written = specification.written();
        let (tests, guarantee) = match self {
            Method::States => {
                let cover = StateCover::of(written);
                (
                    Tests::Stored(cover.leaves(written).collect()),
                    Guarantee::States,
                )
            }
            Method::Transitions => {
                let walks = transition_walks(written, Cheapest::Sum, budget)?;
                (
                    Tests::Stored(walks.iter().collect()),
                    Guarantee::Transitions,
                )
            }
            _ => (
                self.complete(specification, extra_states, budget)?,
                Guarantee::Complete,
            ),
        };
        Ok(Suite { tests, guarantee })
    }

    fn complete<'a>(
        self,
        specification: &'a Specification,
        extra_states: usize,
        budget: &mut Budget,
    ) -> Result<Tests<'a>, NoSuite> {
        let machine = specification.minimal();
        let streamed = |checks, budget: &mut Budget| {
            let product = Product::new(specification, checks, extra_states, budget)?;
            Ok(Tests::Streamed(Box::new(product)))
        };
        if matches!(self, Method::W | Method::Wp) {
            require_complete(specification)?;
            let set = Separators::of(machine, budget)?.characterization_set(budget)?;
            return match self {
                Method::W => streamed(Checks::whole(set), budget),
                _ => streamed(Checks::partial(machine, set, budget)?, budget),
            };
        }
        let separators = Separators::of(machine, budget)?;
        let alike = alike(specification, &separators);
        if let (Some(&(one, other)), Method::H | Method::Spy) = (alike.first(), self) {
            let [one, other] = [one, other].map(|state| machine.states()[state].to_owned());
            return Err(NoSuite::Inseparable { one, other });
        }
        let identifiers = separators.identifiers(budget)?;
        let mut tree = match self {
            Method::H => h(machine, &separators, &identifiers, extra_states, budget)?,
            Method::Spy => spy(machine, &identifiers, extra_states, budget)?,
            _ if alike.is_empty() => return streamed(Checks::Harmonized(identifiers), budget),
            _ => counting(machine, &identifiers, &alike, extra_states, budget)?,
        };
        if !specification.is_minimal() {
            kill_single_faults(specification.written(), &mut tree, budget)?;
        }
        Ok(Tests::Stored(tree))
    }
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

/// The pairs of minimal states that no test can tell apart. Only a partial machine has any.
fn alike(specification: &Specification, separators: &Separators) -> Vec<(StateId, StateId)> {
    let mut pairs = separators.inseparable();
    pairs.retain(|&(one, other)| !specification.differ_at_once(one, other));
    pairs
}

impl Suite<'_> {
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

    /// About how many tests there are, found at once.
    pub fn estimated_tests(&self) -> f64 {
        match &self.tests {
            Tests::Streamed(product) => product.estimated_tests(),
            Tests::Stored(tree) => tree.cost().tests as f64,
        }
    }

    pub fn cost(&self, budget: &mut Budget) -> Result<Cost, GaveUp> {
        let mut cost = Cost::default();
        self.try_for_each(|test| {
            cost.tests += 1;
            cost.inputs += test.len() as u64;
            budget.spend(test.len())
        })?;
        Ok(cost)
    }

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
