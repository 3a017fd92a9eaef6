//! Survivors that differ from the reference in a few places: faults that hide each other, or
//! another initial state.
//!
//! The search starts from every single change. A mutant that fails the suite does so in some
//! stretch of a test where it has left the reference's path, so its neighbours are the mutants
//! with one more change in that stretch. The mutants that fail least often are followed first. For a
//! single change every second one on the way to its failure is tried too, which finds any pair.
//! Each try costs a run of the suite at most. Finding nothing proves nothing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::reference::Reference;
use super::survivor::Draft;
use super::{Survivor, TestTree};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{InputId, OutputId, StateId, Step};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Edit {
    Initial(StateId),
    Transition(StateId, InputId, StateId, OutputId),
}

/// Sorted.
type Edits = SmallVec<[Edit; 4]>;

/// A node of the suite, but not its root, with what the reference does on the way into it.
struct Visit {
    /// A place in the list of visits, counted from 1, where 0 is the root.
    parent: usize,
    input: InputId,
    right: Step,
}

struct Neighbourhood<'a> {
    reference: &'a Reference,
    suite: &'a TestTree,
    /// The mutants whose neighbours are still to be tried: single edits first, then by failures.
    queue: BinaryHeap<(bool, Reverse<usize>, Edits)>,
    seen: FxHashSet<Edits>,
    faithful: Draft<'a>,
    /// The mutant in hand.
    draft: Draft<'a>,
    applied: Edits,
    /// Parents come first.
    visits: Vec<Visit>,
    /// The mutant's state at the root and at each visit, as of its last run.
    states: Vec<StateId>,
}

/// How a mutant fared.
struct Failures {
    count: usize,
    /// The first visit that it answers wrongly.
    first: usize,
}

pub(super) fn nearby_survivor(
    reference: &Reference,
    suite: &TestTree,
    budget: &mut Budget,
) -> Result<Option<Survivor>, GaveUp> {
    let (machine, none) = (&reference.machine, Edits::new());
    let mut around = Neighbourhood::new(reference, suite)?;
    let start = machine.initial();
    let starts =
        (machine.states().ids()).filter(|&state| state != start && around.look_alike(state, start));
    let mut found = around.try_each(&none, starts.map(Edit::Initial).collect(), budget)?;
    let mut transitions = machine.transitions();
    while found.is_none() {
        found = if let Some((state, input, _)) = transitions.next() {
            around.try_each(&none, around.transfers(state, input).collect(), budget)?
        } else if let Some((.., best)) = around.queue.pop() {
            around.try_neighbours(&best, budget)?
        } else {
            break;
        };
    }
    Ok(found)
}

impl<'a> Neighbourhood<'a> {
    fn new(reference: &'a Reference, suite: &'a TestTree) -> Result<Self, GaveUp> {
        let machine = &reference.machine;
        let mut places = vec![None; suite.node_count()];
        places[TestTree::ROOT.index()] = Some((0, machine.initial()));
        let mut visits = Vec::new();
        for node in suite.nodes() {
            if let Some((above, input)) = suite.parent(node)
                && let Some((parent, state)) = places[above.index()]
                && let Some(right) = machine.step(state, input)
            {
                visits.push(Visit {
                    parent,
                    input,
                    right,
                });
                places[node.index()] = Some((visits.len(), right.target));
            }
        }
        let faithful = Draft::new(reference, machine.states().ids().collect())?;
        Ok(Self {
            states: vec![StateId::default(); visits.len() + 1],
            draft: faithful.clone(),
            faithful,
            reference,
            visits,
            applied: Edits::new(),
            queue: BinaryHeap::new(),
            seen: FxHashSet::default(),
            suite,
        })
    }

    fn try_neighbours(
        &mut self,
        parent: &Edits,
        budget: &mut Budget,
    ) -> Result<Option<Survivor>, GaveUp> {
        self.become_mutant(parent);
        let Some(failure) = self.run(1, budget)? else {
            return Ok(None);
        };
        let is_astray = |place: usize| self.states[place] != self.visits[place - 1].right.target;
        let near = self.repairs(failure.first, parent, is_astray);
        for edit in self.repairs(failure.first, parent, |_| parent.len() == 1) {
            self.become_mutant(&parent.iter().copied().chain([edit]).collect());
            if self.run(1, budget)?.is_none()
                && let Some(survivor) = self.draft.survivor(self.suite, budget)?
            {
                return Ok(Some(survivor));
            }
        }
        self.try_each(parent, near, budget)
    }

    /// Tries `parent` with each of these edits added.
    fn try_each(
        &mut self,
        parent: &Edits,
        added: Vec<Edit>,
        budget: &mut Budget,
    ) -> Result<Option<Survivor>, GaveUp> {
        /// More are no longer a machine that a reader can follow.
        const MOST_EDITS: usize = 8;
        /// Remembering a mutant counts as work, which keeps the memory in step with the budget.
        const REMEMBERING: usize = 200;
        // A mutant that fails more often than this is too far off to be mended.
        let patience = 4 + 4 * self.visits.len() / self.reference.state_count().pow(2).max(1);
        for edit in added {
            budget.spend(REMEMBERING)?;
            let mut edits = parent.clone();
            edits.insert(edits.partition_point(|&other| other < edit), edit);
            if !self.seen.insert(edits.clone()) {
                continue;
            }
            budget.hold(self.seen.len() * 3 * size_of::<Edits>())?;
            self.become_mutant(&edits);
            match self.run(patience, budget)? {
                None => {
                    if let Some(survivor) = self.draft.survivor(self.suite, budget)? {
                        return Ok(Some(survivor));
                    }
                }
                Some(Failures { count, .. }) => {
                    if parent.is_empty() || count < patience && edits.len() < MOST_EDITS {
                        self.queue
                            .push((parent.is_empty(), Reverse(count + edits.len()), edits));
                    }
                }
            }
        }
        Ok(None)
    }

    /// In a Moore machine, a state's own output shows at once.
    fn look_alike(&self, one: StateId, other: StateId) -> bool {
        self.reference.own_output(one) == self.reference.own_output(other)
    }

    /// The edits that send a transition elsewhere and keep its output.
    fn transfers(&self, state: StateId, input: InputId) -> impl Iterator<Item = Edit> {
        let machine = &self.faithful.machine;
        machine
            .step(state, input)
            .into_iter()
            .flat_map(move |step| {
                let targets = machine.states().ids();
                let others = targets.filter(move |&target| {
                    target != step.target && self.look_alike(target, step.target)
                });
                others.map(move |target| Edit::Transition(state, input, target, step.output))
            })
    }

    fn become_mutant(&mut self, edits: &Edits) {
        let (machine, faithful) = (&mut self.draft.machine, &self.faithful.machine);
        for edit in std::mem::replace(&mut self.applied, edits.clone()) {
            match edit {
                Edit::Initial(_) => machine.set_initial(faithful.initial()),
                Edit::Transition(state, input, ..) => {
                    machine.set(state, input, faithful.step(state, input))
                }
            }
        }
        for &edit in edits {
            match edit {
                Edit::Initial(state) => machine.set_initial(state),
                Edit::Transition(state, input, target, output) => {
                    machine.set(state, input, Some(Step { target, output }))
                }
            }
        }
    }

    /// Runs the suite up to the `most`-th failure. After each, the mutant is put back on the
    /// reference's path, so that one fault in a long test does not spoil all the rest.
    fn run(&mut self, most: usize, budget: &mut Budget) -> Result<Option<Failures>, GaveUp> {
        let (machine, mut failures, mut steps) = (&self.draft.machine, None, 0);
        self.states[0] = machine.initial();
        for visit in &self.visits {
            steps += 1;
            let step = machine.step(self.states[visit.parent], visit.input);
            let passed = step.filter(|step| step.output == visit.right.output);
            self.states[steps] = passed.unwrap_or(visit.right).target;
            if passed.is_none() {
                let failures = failures.get_or_insert(Failures {
                    count: 0,
                    first: steps,
                });
                failures.count += 1;
                if failures.count == most {
                    break;
                }
            }
        }
        budget.spend(steps).map(|()| failures)
    }

    /// The edits that may mend the failure at a visit: of its own transition, and of those before
    /// it for as long as `goes_back_to` holds. A transition is edited once only.
    fn repairs(
        &self,
        failure: usize,
        edits: &Edits,
        goes_back_to: impl Fn(usize) -> bool,
    ) -> Vec<Edit> {
        let is_free = |&(state, input): &(StateId, InputId)| {
            !(edits.iter())
                .any(|&edit| matches!(edit, Edit::Transition(s, i, ..) if (s, i) == (state, input)))
        };
        let taken = |place: usize| {
            let visit = &self.visits[place - 1];
            (self.states[visit.parent], visit.input)
        };
        let above = |&place: &usize| {
            Some(self.visits[place - 1].parent).filter(|&above| above > 0 && goes_back_to(above))
        };
        let stretch = std::iter::successors(above(&failure), above)
            .map(taken)
            .filter(is_free);
        let mut repairs = stretch
            .unique()
            .flat_map(|(state, input)| self.transfers(state, input))
            .collect_vec();
        let ((state, input), right) = (taken(failure), self.visits[failure - 1].right);
        if is_free(&(state, input)) {
            let targets = self.faithful.machine.states().ids();
            let targets = targets.filter(|&target| self.look_alike(target, right.target));
            repairs
                .extend(targets.map(|target| Edit::Transition(state, input, target, right.output)));
        }
        repairs
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::compare::shortest_difference;
    use crate::engine::fault::tests::{fails, passes, random_tests};
    use crate::engine::fault::{Coverage, single_faults};
    use crate::engine::minimize::minimal;
    use crate::engine::random::Random;
    use crate::engine::testing::random_machine;

    /// Plants a mutant, and keeps of many random tests those that it passes.
    #[test]
    fn another_initial_state_and_two_faults_that_hide_each_other_are_found() {
        let (random, mut met) = (&mut Random::new(3), [0; 2]);
        for round in 0..400 {
            let machine = minimal(&random_machine(random, 6, 2, 2));
            let (mut mutant, faults) = (machine.clone(), single_faults(&machine).collect_vec());
            match round % 2 {
                0 => mutant.set_initial(StateId::new(random.below(machine.states().len()))),
                _ => (0..2)
                    .filter_map(|_| random.pick(&faults))
                    .for_each(|fault| mutant = fault.apply(&mutant)),
            }
            let mut tests = random_tests(&machine, 60, 14, random);
            tests.retain(|test| passes(&machine, &mutant, &[test].into_iter().collect()));
            let suite = tests.iter().collect();
            if shortest_difference(&machine, &mutant).is_none()
                || !Coverage::of(&machine, &tests).missed_transitions.is_empty()
            {
                continue;
            }
            let reference = Reference::minimal(&machine, None);
            let found = nearby_survivor(&reference, &suite, &mut Budget::new(20_000_000));
            let survivor = found
                .unwrap()
                .unwrap_or_else(|| panic!("{machine:?} {mutant:?}"));
            assert!(passes(&machine, &survivor.machine, &suite));
            assert!(fails(&machine, &survivor.machine, &survivor.word));
            met[round % 2] += 1;
        }
        assert!(met.iter().all(|&count| count > 20), "{met:?}");
    }
}
