//! The exact search for a machine that passes a suite and does not conform.
//!
//! The named nodes of the graph are the states of the machine so far. Each node that one of them
//! leads to must be one of them too, or a new state. The search tries the choices in turn, where
//! they are fewest, and backs out as soon as every way to finish the machine would conform.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::graph::{Graph, Mark};
use super::{MutationMachine, NodeId, TestTree};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{InputId, StateId, Step, ids};

/// The machines that are searched.
#[derive(Clone, Copy)]
pub(super) enum Domain<'a> {
    /// All with at most this many states.
    UpTo(usize),
    /// The mutants. The graph's names are their states.
    Mutants(&'a MutationMachine),
}

/// What is still to be chosen: a transition of a named node, or the initial state.
type Slot = Option<(StateId, InputId)>;

#[derive(Clone, Copy)]
enum Choice {
    /// The node is this state.
    Merge(NodeId, StateId),
    /// The node is a new state.
    Name(NodeId),
    /// A transition that no test takes does this.
    Set(StateId, InputId, Step),
}

/// A decision, with the choices that are not tried yet, the first last.
struct Frame {
    mark: Mark,
    ruled_out: usize,
    choices: Vec<Choice>,
}

/// How a machine that is not finished yet could fail to conform.
struct Risk {
    /// The transitions on the way.
    path: Vec<(StateId, InputId)>,
}

pub(super) struct Search<'a, 'g> {
    graph: &'g mut Graph<'a>,
    domain: Domain<'g>,
    /// The most states.
    bound: usize,
    /// By slot and state, whether the slot's node cannot be that state.
    ruled_out: FixedBitSet,
    /// The bits of `ruled_out`, in the order in which they were set.
    trail: Vec<usize>,
}

impl<'a, 'g> Search<'a, 'g> {
    pub fn new(graph: &'g mut Graph<'a>, domain: Domain<'g>) -> Self {
        let bound = match domain {
            // A survivor needs no more states than the suite has nodes, and one to fail in.
            Domain::UpTo(states) => states.min(graph.node_count() + 1),
            Domain::Mutants(_) => graph.named().len(),
        };
        Self {
            graph,
            domain,
            bound,
            ruled_out: FixedBitSet::new(),
            trail: Vec::new(),
        }
    }

    /// Offers `finish` each graph in which every node has a name and a fault may lie, until it
    /// makes something of one.
    pub fn find<T>(
        mut self,
        budget: &mut Budget,
        mut finish: impl FnMut(&Graph, &mut Budget) -> Result<Option<T>, GaveUp>,
    ) -> Result<Option<T>, GaveUp> {
        let mut frames: Vec<Frame> = Vec::new();
        loop {
            match self.next_choices(budget)? {
                Some(choices) => frames.push(Frame {
                    mark: self.graph.mark(),
                    ruled_out: self.trail.len(),
                    choices,
                }),
                None => {
                    if let Some(found) = finish(self.graph, budget)? {
                        return Ok(Some(found));
                    }
                }
            }
            loop {
                while frames.pop_if(|frame| frame.choices.is_empty()).is_some() {}
                let Some(frame) = frames.last_mut() else {
                    return Ok(None);
                };
                self.graph.go_back(frame.mark);
                (self.trail.drain(frame.ruled_out..)).for_each(|bit| self.ruled_out.remove(bit));
                if let Some(choice) = frame.choices.pop()
                    && self.take(choice, budget)?
                {
                    break;
                }
            }
        }
    }

    fn take(&mut self, choice: Choice, budget: &mut Budget) -> Result<bool, GaveUp> {
        match choice {
            Choice::Merge(node, state) => {
                return (self.graph).merge(node, self.graph.named()[state.index()], budget);
            }
            Choice::Name(node) => self.graph.add_name(node),
            Choice::Set(state, input, step) => {
                let named = self.graph.named();
                let (source, target) = (named[state.index()], named[step.target.index()]);
                self.graph.connect(source, input, step.output, target);
            }
        }
        Ok(true)
    }

    fn slots(&self) -> impl Iterator<Item = Slot> + use<> {
        let inputs = self.graph.reference.machine.inputs().ids();
        let transitions = itertools::iproduct!(ids(self.graph.named().len()), inputs);
        std::iter::once(None).chain(transitions.map(Some))
    }

    fn first_bit(&self, slot: Slot) -> usize {
        let width = self.graph.reference.machine.inputs().len();
        self.bound
            * slot.map_or(0, |(state, input)| {
                1 + state.index() * width + input.index()
            })
    }

    /// The node of a slot, if it has no name.
    fn open_node(&self, slot: Slot) -> Option<NodeId> {
        let root = || Some(self.graph.current(TestTree::ROOT));
        let node = slot.map_or_else(root, |(state, input)| self.graph.open_target(state, input));
        node.filter(|&node| self.graph.name(node).is_none())
    }

    /// The states that the node of an open slot is not known to differ from.
    fn candidates(&self, slot: Slot) -> Vec<StateId> {
        let possible = |state: &StateId| {
            !self
                .ruled_out
                .contains(self.first_bit(slot) + state.index())
        };
        let (Domain::Mutants(mutants), Some((state, input))) = (self.domain, slot) else {
            return ids(self.graph.named().len()).filter(possible).collect();
        };
        let seen = self.graph.step(self.graph.named()[state.index()], input);
        let steps = mutants.steps(state, input);
        let fitting = steps.filter(|step| seen.is_some_and(|(output, _)| output == step.output));
        fitting.map(|step| step.target).filter(possible).collect()
    }

    /// The choices for an open slot that do not contradict the suite at once, the likeliest last.
    fn choices(
        &mut self,
        slot: Slot,
        node: NodeId,
        budget: &mut Budget,
    ) -> Result<Vec<Choice>, GaveUp> {
        let first_bit = self.first_bit(slot);
        budget.hold((first_bit + self.bound) / 8 + size_of_val(&self.trail[..]))?;
        budget.spend(self.graph.named().len())?;
        self.ruled_out.grow(first_bit + self.bound);
        let mut choices = Vec::new();
        choices.extend((self.graph.named().len() < self.bound).then_some(Choice::Name(node)));
        let mut likeliest = None;
        for state in self.candidates(slot) {
            let (mark, choice) = (self.graph.mark(), Choice::Merge(node, state));
            let possible = self.take(choice, budget)?;
            self.graph.go_back(mark);
            let colour = self.graph.colour(self.graph.named()[state.index()]);
            if !possible {
                self.ruled_out.insert(first_bit + state.index());
                self.trail.push(first_bit + state.index());
            } else if likeliest.is_none() && colour == self.graph.colour(node) {
                likeliest = Some(choice);
            } else {
                choices.push(choice);
            }
        }
        choices.extend(likeliest);
        Ok(choices)
    }

    /// Takes the forced choices and returns those of the next decision: an empty list at a dead
    /// end, and no list if the machine is finished.
    fn next_choices(&mut self, budget: &mut Budget) -> Result<Option<Vec<Choice>>, GaveUp> {
        let mut decisions = Vec::new();
        let mut forced = true;
        while std::mem::take(&mut forced) {
            decisions.clear();
            for slot in self.slots() {
                budget.spend(2)?;
                let Some(node) = self.open_node(slot) else {
                    continue;
                };
                let choices = self.choices(slot, node, budget)?;
                match choices[..] {
                    [] => return Ok(Some(choices)),
                    [only] => forced |= self.take(only, budget)?,
                    _ => decisions.push((slot, choices)),
                }
            }
        }
        let Some(risk) = self.risk(budget)? else {
            return Ok(Some(Vec::new()));
        };
        let at_risk = |slot: Slot| slot.is_none_or(|transition| risk.path.contains(&transition));
        let decisions = decisions.into_iter();
        let fewest = decisions.min_by_key(|(slot, choices)| (choices.len(), !at_risk(*slot)));
        Ok((fewest.map(|(_, choices)| choices)).or_else(|| self.untested_choices(&risk)))
    }

    /// The choices for the first transition of a mutant on a risky path that no test takes.
    fn untested_choices(&self, risk: &Risk) -> Option<Vec<Choice>> {
        let Domain::Mutants(mutants) = self.domain else {
            return None;
        };
        let untested = |&&(state, input): &&(StateId, InputId)| {
            let node = self.graph.named()[state.index()];
            self.graph.step(node, input).is_none() && mutants.steps(state, input).next().is_some()
        };
        let &(state, input) = risk.path.iter().rev().find(untested)?;
        let steps = mutants.steps(state, input).rev();
        Some(steps.map(|step| Choice::Set(state, input, step)).collect())
    }

    /// What a transition may still do, or nothing if that may be anything.
    fn outcomes(&self, state: StateId, input: InputId) -> Vec<Step> {
        let Some((output, node)) = self.graph.step(self.graph.named()[state.index()], input) else {
            return match self.domain {
                Domain::UpTo(_) => Vec::new(),
                Domain::Mutants(mutants) => mutants.steps(state, input).collect(),
            };
        };
        let targets = match self.graph.name(node) {
            Some(target) => vec![target],
            None if self.graph.named().len() < self.bound => Vec::new(),
            None => self.candidates(Some((state, input))),
        };
        let step = |target| Step { target, output };
        targets.into_iter().map(step).collect()
    }

    /// Runs the reference beside every machine that this one can still become.
    fn risk(&self, budget: &mut Budget) -> Result<Option<Risk>, GaveUp> {
        let machine = &self.graph.reference.machine;
        let Some(initial) = self.graph.name(self.graph.current(TestTree::ROOT)) else {
            return Ok(Some(Risk { path: Vec::new() }));
        };
        let mut visits = vec![((machine.initial(), initial), None)];
        let mut seen = FxHashSet::from_iter([visits[0].0]);
        let mut head = 0;
        while let Some(&((colour, state), _)) = visits.get(head) {
            for (input, right) in machine.moves(colour) {
                let (steps, from) = (self.outcomes(state, input), Some((head, input)));
                budget.spend(8 + 8 * steps.len())?;
                if steps.is_empty() || steps.iter().any(|step| step.output != right.output) {
                    let trail = std::iter::successors(from, |&(visit, _)| visits[visit].1);
                    let path = trail.map(|(visit, input)| (visits[visit].0.1, input));
                    return Ok(Some(Risk {
                        path: path.collect(),
                    }));
                }
                let pairs = steps.iter().map(|step| (right.target, step.target));
                visits.extend(
                    pairs
                        .filter(|&pair| seen.insert(pair))
                        .map(|pair| (pair, from)),
                );
            }
            head += 1;
        }
        Ok(None)
    }
}
