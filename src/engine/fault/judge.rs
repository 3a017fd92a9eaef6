//! Whether a suite is complete, and if not, the plainest machine that shows it.
//!
//! Deciding this is exponential at worst, so cheap stages come first: single faults, the certifier,
//! copies of states and nearby machines, and only then the exact search. Each stage can prove one
//! answer, and says nothing when it fails. If none succeeds, the judge has given up.
//! `docs/reference/completeness.md` has each stage with its cost.

use std::cmp::Reverse;

use itertools::Itertools;

use super::certify::certify;
use super::graph::Graph;
use super::hidden::hidden_fault;
use super::killing::plainest_fault;
use super::nearby::nearby_survivor;
use super::reference::Reference;
use super::search::{Domain, Search};
use super::{Change, Fault, NodeId, Survivor, TestTree, survivor};
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::model::{Mealy, OutputId, StateId, Step};

/// The certifier needs less than this for each node of a suite that a classic method has built.
const USUAL_WORK_A_NODE: u64 = 100;

/// The implementations that a verdict speaks of: all with up to [`Bound::states`] states, and the
/// single faults of the machine as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bound {
    /// The states of the specification, once it is minimized.
    pub minimal_states: usize,
    /// How many more an implementation may have.
    pub extra_states: usize,
    /// The states of the machine as written. A fault may lead to an unreachable one.
    pub written_states: usize,
}

impl Bound {
    /// The most states that an implementation may have.
    pub fn states(self) -> usize {
        self.minimal_states.saturating_add(self.extra_states)
    }
}

/// How a suite was shown to be complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Proof {
    /// The tests meet a condition that is enough for completeness.
    Certificate,
    /// A search of all implementations within the bound found none that passes wrongly.
    Search,
}

/// Whether a suite is complete, and for which implementations.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Judgement {
    /// The implementations that were considered.
    pub bound: Bound,
    /// The suite is complete if a survivor is absent.
    pub outcome: Outcome<Survivor, Proof>,
}

/// Judges `suite` for `machine`, which may be partial and need not be minimal. A test counts up
/// to its first undefined input.
pub fn judge(
    machine: &Mealy,
    suite: &TestTree,
    extra_states: usize,
    budget: &mut Budget,
) -> Judgement {
    Trial::new(machine, None, suite).judge(extra_states, budget)
}

/// As [`judge`], for a Moore machine or an acceptor and implementations of that kind. Each step
/// of `table` gives the own output of its target.
pub fn judge_moore(
    table: &Mealy,
    own_outputs: &[OutputId],
    suite: &TestTree,
    extra_states: usize,
    budget: &mut Budget,
) -> Judgement {
    Trial::new(table, Some(own_outputs), suite).judge(extra_states, budget)
}

struct Trial<'a> {
    written: &'a Mealy,
    own_outputs: Option<&'a [OutputId]>,
    reference: Reference,
    suite: &'a TestTree,
}

/// Runs a stage on one of `parts` equal parts of the budget. If only that runs out, the result
/// is `None`.
fn stage<T>(
    budget: &mut Budget,
    parts: u64,
    run: impl FnOnce(&mut Budget) -> Result<T, GaveUp>,
) -> Result<Option<T>, GaveUp> {
    match budget.within(budget.remaining() / parts, run) {
        Err(GaveUp::Work) => budget.spend(1).map(|()| None),
        result => result.map(Some),
    }
}

impl<'a> Trial<'a> {
    fn new(written: &'a Mealy, own_outputs: Option<&'a [OutputId]>, suite: &'a TestTree) -> Self {
        Self {
            reference: Reference::minimal(written, own_outputs),
            written,
            own_outputs,
            suite,
        }
    }

    fn judge(&self, extra_states: usize, budget: &mut Budget) -> Judgement {
        let bound = Bound {
            minimal_states: self.reference.state_count(),
            extra_states,
            written_states: self.written.states().len(),
        };
        let outcome = self.decide(bound, budget).unwrap_or_else(Outcome::GaveUp);
        Judgement { bound, outcome }
    }

    fn decide(
        &self,
        bound: Bound,
        budget: &mut Budget,
    ) -> Result<Outcome<Survivor, Proof>, GaveUp> {
        let (reference, suite) = (&self.reference, self.suite);
        let certified = |extra, parts, budget: &mut Budget| {
            let certified = stage(budget, parts, |b| certify(reference, suite, extra, b))?;
            Ok(certified == Some(true))
        };
        // A certificate covers the single faults within the bound, and one of a usual suite is far
        // quicker than trying those. Faults outside the bound must be tried.
        let faults_are_within = bound.written_states <= bound.states();
        let usual = (USUAL_WORK_A_NODE * suite.node_count() as u64).min(budget.remaining() / 2);
        let at_once = match faults_are_within && self.written.is_complete() {
            true => stage(budget, 1, |b| {
                b.within(usual, |b| certify(reference, suite, bound.extra_states, b))
            })?,
            false => None,
        };
        if at_once == Some(true) {
            return Ok(Outcome::Absent(Proof::Certificate));
        }
        let single = match faults_are_within {
            true => stage(budget, 3, |budget| self.single_fault(budget))?.flatten(),
            false => self.single_fault(budget)?,
        };
        if let Some(survivor) = single {
            return Ok(Outcome::Found(survivor));
        }
        if at_once.is_none() && certified(bound.extra_states, 2, budget)? {
            return Ok(Outcome::Absent(Proof::Certificate));
        }
        // Fewer extra states first, since those survivors are plainer and quicker to find.
        for extra in 0..=bound.extra_states.min(suite.node_count() + 1) {
            let is_last = extra == bound.extra_states;
            if !is_last && certified(extra, 4, budget)? {
                continue;
            }
            let mut found = None;
            let copies = extra.saturating_sub(reference.states_for_wrong_output());
            if copies > 0 {
                found = stage(budget, 4, |b| hidden_fault(reference, suite, copies, b))?.flatten();
            }
            if found.is_none() && !is_last {
                found = stage(budget, 16, |b| self.search(extra, b))?.flatten();
            }
            if let Some(survivor) = found {
                return Ok(Outcome::Found(survivor));
            }
        }
        // The exact search settles most suites at once, and is lost in the others.
        let exact = |budget: &mut Budget| self.search(bound.extra_states, budget);
        let found = match stage(budget, 256, exact)? {
            Some(settled) => settled,
            None => match stage(budget, 8, |b| nearby_survivor(reference, suite, b))?.flatten() {
                None => exact(budget)?,
                nearby => nearby,
            },
        };
        Ok(found.map_or(Outcome::Absent(Proof::Search), Outcome::Found))
    }

    fn single_fault(&self, budget: &mut Budget) -> Result<Option<Survivor>, GaveUp> {
        let written = self.written;
        // In a Moore machine an output changes only with the target, and the other way round.
        let counts = |fault: Fault| match (self.own_outputs, fault.change) {
            (None, _) => true,
            (Some(_), Change::Output(output)) => self.state_showing(output).is_some(),
            (Some(shown), Change::Target(target)) => (written.step(fault.state, fault.input))
                .is_some_and(|step| step.output == shown[target.index()]),
        };
        let Some((mut fault, word)) = plainest_fault(written, self.suite, counts, budget)? else {
            return Ok(None);
        };
        let mut machine = fault.apply(written);
        if let Change::Output(output) = fault.change
            && let Some(target) = self.state_showing(output)
        {
            machine.set(fault.state, fault.input, Some(Step { target, output }));
            fault.change = Change::Target(target);
        }
        Ok(Some(Survivor {
            own_outputs: self.own_outputs.map(<[_]>::to_vec),
            fault: Some(fault),
            machine,
            word,
        }))
    }

    /// A state of a Moore machine with this own output, a reachable one if there is any.
    fn state_showing(&self, output: OutputId) -> Option<StateId> {
        let (reference, shown) = (&self.reference, self.own_outputs?);
        let mut states = reference.machine.states().ids();
        match states.find(|&state| reference.own_output(state) == Some(output)) {
            Some(state) => (self.written.states()).find(&reference.machine.states()[state]),
            None => shown
                .iter()
                .position(|&shown| shown == output)
                .map(StateId::new),
        }
    }

    fn search(&self, extra_states: usize, budget: &mut Budget) -> Result<Option<Survivor>, GaveUp> {
        let states = self.reference.state_count().saturating_add(extra_states)
            - self.reference.states_for_wrong_output();
        if states == 0 {
            return Ok(None);
        }
        let mut graph = Graph::of(&self.reference, self.suite, budget)?;
        for node in self.distinct_nodes(&mut graph, budget)? {
            graph.add_name(node);
        }
        Search::new(&mut graph, Domain::UpTo(states)).find(budget, |graph, budget| {
            survivor::of_graph(graph, self.suite, budget)
        })
    }

    /// Many nodes that are all apart from each other, for the search to start from.
    fn distinct_nodes(
        &self,
        graph: &mut Graph,
        budget: &mut Budget,
    ) -> Result<Vec<NodeId>, GaveUp> {
        const CANDIDATES: usize = 64;
        const STARTS: usize = 8;
        let (sizes, states) = (
            self.suite.sizes(),
            self.suite.states(&self.reference.machine),
        );
        let nodes = self
            .suite
            .nodes()
            .filter(|node| states[node.index()].is_some());
        let count = CANDIDATES * self.reference.state_count();
        let nodes = nodes.k_smallest_by_key(count, |&node| (Reverse(sizes[node.index()]), node));
        let nodes = nodes.collect_vec();
        let mut best = Vec::new();
        for start in 0..STARTS.min(nodes.len()) {
            let mut chosen = vec![nodes[start]];
            let mut taken = vec![false; self.reference.state_count()];
            taken[graph.colour(nodes[start]).index()] = true;
            'nodes: for &node in &nodes {
                if taken[graph.colour(node).index()] {
                    continue;
                }
                for &other in chosen.iter().rev() {
                    if !graph.apart(node, other, budget)? {
                        continue 'nodes;
                    }
                }
                taken[graph.colour(node).index()] = true;
                chosen.push(node);
            }
            if chosen.len() > best.len() {
                best = chosen;
            }
            if best.len() == self.reference.state_count() {
                break;
            }
        }
        Ok(best)
    }
}
