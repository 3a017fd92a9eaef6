//! The W (Vasilevskii 1973, Chow 1978), Wp (Fujiwara et al. 1991) and HSI (Luo, Petrenko and von
//! Bochmann 1995) methods: a state's word, up to k + 1 more inputs, then words that check the state.
//!
//! The suite is never stored. A walk through the tree of the first two parts carries along the
//! checks that are still under way, so each test comes once and none is a prefix of another.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::checks::{Checks, Place};
use super::masked::masked_faults;
use super::{Specification, StateCover};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{InputId, StateId, Word};

#[derive(Debug)]
pub struct Product<'a> {
    specification: &'a Specification,
    /// Of the machine as written. The words of `basis` are the cover of its minimal form.
    cover: StateCover,
    /// The first state of each class. The others only have their transitions checked.
    basis: FixedBitSet,
    extra_states: usize,
    checks: Checks,
    /// More words to apply after a state's word.
    further: FxHashMap<StateId, Vec<Word>>,
}

#[derive(Clone, Copy)]
struct Node {
    state: StateId,
    in_cover: bool,
    /// How many more inputs follow before the last check.
    inputs_left: usize,
}

/// A node whose children are being walked.
struct Frame {
    node: Node,
    next_input: usize,
    /// The checks under way stand sorted on a stack: where this node's start, and the first that
    /// no child has taken yet.
    first_check: usize,
    next_check: usize,
}

impl<'a> Product<'a> {
    pub(super) fn new(
        specification: &'a Specification,
        checks: Checks,
        extra_states: usize,
        budget: &mut Budget,
    ) -> Result<Self, GaveUp> {
        budget.hold(extra_states.saturating_mul(size_of::<Frame>()))?;
        let cover = StateCover::of(specification.written());
        let mut basis = FixedBitSet::with_capacity(cover.states().len());
        let mut classes_met = basis.clone();
        let is_first = |state: &&StateId| !classes_met.put(specification.merged(**state).index());
        basis.extend(cover.states().iter().filter(is_first).map(|s| s.index()));
        let further = masked_faults(specification, &cover, &checks, budget)?;
        Ok(Self {
            specification,
            cover,
            basis,
            extra_states,
            checks,
            further,
        })
    }

    /// About how many tests there are, without listing them.
    pub fn estimated_tests(&self) -> f64 {
        let machine = self.specification.minimal();
        let states = machine.states().len() as f64;
        let degree = machine.transitions().count() as f64 / states;
        let checks = |state| self.checks.count(state);
        let checks: usize = machine.states().ids().map(checks).sum();
        checks as f64 * degree.powf(self.extra_states as f64 + 1.0)
    }

    /// Hands over the tests in dictionary order, until `visit` fails.
    pub fn try_for_each<E>(
        &self,
        mut visit: impl FnMut(&[InputId]) -> Result<(), E>,
    ) -> Result<(), E> {
        let machine = self.specification.written();
        let (mut word, mut checks) = (Word::new(), Vec::new());
        let mut path = vec![self.enter(self.node(machine.initial(), true, 0), 0, &mut checks)];
        while let Some(frame) = path.last_mut() {
            let parent = frame.node;
            let row = match parent.inputs_left {
                0 => &[],
                _ => &machine.row(parent.state)[frame.next_input..],
            };
            let next = row.iter().zip(frame.next_input..);
            let Some((step, input)) = next.filter_map(|(&step, at)| Some((step?, at))).next()
            else {
                if frame.next_input == 0 {
                    finish(&mut word, &checks[frame.first_check..], &mut visit)?;
                }
                checks.truncate(frame.first_check);
                path.pop();
                word.pop();
                continue;
            };
            frame.next_input = input + 1;
            let input = InputId::new(input);
            let in_cover = parent.in_cover && self.cover.takes(parent.state, input, step.target);
            let child = self.node(step.target, in_cover, parent.inputs_left - 1);
            let first_check = checks.len();
            while frame.next_check < first_check && checks[frame.next_check][0] == input {
                let rest = &checks[frame.next_check][1..];
                checks.extend((!rest.is_empty()).then_some(rest));
                frame.next_check += 1;
            }
            word.push(input);
            path.push(self.enter(child, first_check, &mut checks));
        }
        Ok(())
    }

    fn node(&self, state: StateId, in_cover: bool, inherited: usize) -> Node {
        let checks_here = match in_cover {
            true if self.basis[state.index()] => self.extra_states + 1,
            true => 1,
            false => 0,
        };
        Node {
            state,
            in_cover,
            inputs_left: checks_here.max(inherited),
        }
    }

    /// Adds a node's own checks to those that it took over from its parent.
    fn enter<'s>(
        &'s self,
        node: Node,
        first_check: usize,
        checks: &mut Vec<&'s [InputId]>,
    ) -> Frame {
        let place = if node.inputs_left == 0 {
            Place::End
        } else {
            Place::Inside
        };
        self.checks
            .push(self.specification.merged(node.state), place, checks);
        if node.in_cover {
            let further = self.further.get(&node.state).into_iter().flatten();
            checks.extend(further.map(Vec::as_slice));
        }
        checks[first_check..].sort();
        // A check that begins the next one is made along with it.
        let mut kept = first_check;
        for at in first_check..checks.len() {
            if checks
                .get(at + 1)
                .is_none_or(|next| !next.starts_with(checks[at]))
            {
                checks[kept] = checks[at];
                kept += 1;
            }
        }
        checks.truncate(kept);
        Frame {
            node,
            next_input: 0,
            first_check,
            next_check: first_check,
        }
    }
}

/// The tests below a node without children: `word`, then each of `checks`.
fn finish<E>(
    word: &mut Word,
    checks: &[&[InputId]],
    visit: &mut impl FnMut(&[InputId]) -> Result<(), E>,
) -> Result<(), E> {
    if checks.is_empty() && !word.is_empty() {
        return visit(word);
    }
    let length = word.len();
    for check in checks {
        word.extend_from_slice(check);
        visit(word)?;
        word.truncate(length);
    }
    Ok(())
}
