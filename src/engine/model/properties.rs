//! What can be said of a machine from its graph alone.

use fixedbitset::FixedBitSet;

use super::{Automaton, Kind, Mealy, StateId};

/// How many transitions enter and leave a state. A loop does both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Degree {
    /// The transitions that enter it.
    pub incoming: usize,
    /// The transitions that leave it.
    pub outgoing: usize,
}

/// The states that `next` leads to from `start`, as a set of indices.
fn flood<N: Iterator<Item = StateId>>(
    states: usize,
    start: &[StateId],
    next: impl Fn(StateId) -> N,
) -> FixedBitSet {
    let mut seen = FixedBitSet::with_capacity(states);
    let (mut queue, mut head, mut end) = (vec![StateId::default(); states + 1], 0, 0);
    // With no branch to mispredict, the rows of several states are fetched at once.
    let mut meet = |state: StateId, queue: &mut [StateId], end: &mut usize| {
        queue[*end] = state;
        *end += usize::from(!seen.put(state.index()));
    };
    start
        .iter()
        .for_each(|&state| meet(state, &mut queue, &mut end));
    while head < end {
        next(queue[head]).for_each(|target| meet(target, &mut queue, &mut end));
        head += 1;
    }
    seen
}

/// The members of a set of states, and for each state its place among them.
fn numbering(set: &FixedBitSet) -> (Vec<StateId>, Vec<Option<StateId>>) {
    let kept: Vec<_> = set.ones().map(StateId::new).collect();
    let mut image = vec![None; set.len()];
    for (place, state) in kept.iter().enumerate() {
        image[state.index()] = Some(StateId::new(place));
    }
    (kept, image)
}

impl Mealy {
    /// The indices of the states that some word leads to from `start`.
    pub fn reachable_from(&self, start: StateId) -> FixedBitSet {
        let next = |state| self.moves(state).map(|(_, step)| step.target);
        flood(self.states().len(), &[start], next)
    }

    /// The machine without the states that the initial state does not reach.
    pub fn reachable_part(&self) -> Mealy {
        let (kept, image) = numbering(&self.reachable_from(self.initial()));
        self.mapped(&kept, |state| image[state.index()].unwrap_or_default())
    }
}

impl Automaton {
    /// The indices of the states that some word leads to from one of `start`.
    pub fn reachable_from(&self, start: &[StateId]) -> FixedBitSet {
        let next = |state| self.leaving(state).iter().map(|t| t.target);
        flood(self.states.len(), start, next)
    }

    /// The states that some word leads to from an initial state.
    pub fn reachable(&self) -> FixedBitSet {
        self.reachable_from(&self.initial)
    }

    /// The indices of the states from which some word leads to one of `goal`.
    pub fn reaching(&self, goal: &[StateId]) -> FixedBitSet {
        let mut reversed: Vec<_> = (self.transitions.iter())
            .map(|t| (t.target, t.source))
            .collect();
        reversed.sort_unstable();
        flood(self.states.len(), goal, |state| {
            let entering = &reversed[reversed.partition_point(|&(target, _)| target < state)..];
            let entering = entering.iter().take_while(move |edge| edge.0 == state);
            entering.map(|&(_, source)| source)
        })
    }

    /// The machine without the states that no initial state reaches.
    pub fn reachable_part(&self) -> Automaton {
        self.restricted_to(&self.reachable())
    }

    /// The machine with only these states, and the transitions between them.
    pub(in crate::engine) fn restricted_to(&self, states: &FixedBitSet) -> Automaton {
        let (kept, image) = numbering(states);
        self.mapped(&kept, |state| image[state.index()])
    }

    /// The states that a partial acceptor reaches and does not need: they accept no word, and a
    /// missing transition rejects as well. One that is complete needs such a state to stay so.
    pub fn dead_states(&self) -> Vec<StateId> {
        if self.kind != Kind::Acceptor {
            return Vec::new();
        }
        let mut dead = self.reachable();
        if !self.missing().any(|(state, _)| dead[state.index()]) {
            return Vec::new();
        }
        let accepting = self.states.ids().filter(|&state| self.is_accepting(state));
        dead.difference_with(&self.reaching(&accepting.collect::<Vec<_>>()));
        (self.initial.iter()).for_each(|state| dead.remove(state.index()));
        dead.ones().map(StateId::new).collect()
    }

    /// The machine without its unreachable and its [dead](Self::dead_states) states.
    pub fn needed_part(&self) -> Automaton {
        self.restricted_to(&self.reachable_but(&self.dead_states()))
    }

    pub(in crate::engine) fn reachable_but(&self, left_out: &[StateId]) -> FixedBitSet {
        let mut states = self.reachable();
        left_out
            .iter()
            .for_each(|state| states.remove(state.index()));
        states
    }

    /// Whether it has one initial state, no empty move, and never a choice of transitions.
    pub fn is_deterministic(&self) -> bool {
        self.nondeterminism().is_none()
    }

    /// Whether every state has a transition on every input.
    pub fn is_complete(&self) -> bool {
        self.missing().next().is_none()
    }

    /// Whether every state can be reached.
    pub fn is_connected(&self) -> bool {
        self.reachable().is_full()
    }

    /// Two states such that no word leads from the first to the second.
    pub fn one_way_pair(&self) -> Option<(StateId, StateId)> {
        let hub = self.initial();
        let outside = |set: FixedBitSet| set.zeroes().next().map(StateId::new);
        let unreached = outside(self.reachable_from(&[hub])).map(|state| (hub, state));
        unreached.or_else(|| outside(self.reaching(&[hub])).map(|state| (state, hub)))
    }

    /// Whether every state can be reached from every other.
    pub fn is_strongly_connected(&self) -> bool {
        self.one_way_pair().is_none()
    }

    /// By state.
    pub fn degrees(&self) -> Vec<Degree> {
        let mut degrees = vec![Degree::default(); self.states.len()];
        for transition in &self.transitions {
            degrees[transition.source.index()].outgoing += 1;
            degrees[transition.target.index()].incoming += 1;
        }
        degrees
    }

    /// The number of transitions that stay in their state.
    pub fn loop_count(&self) -> usize {
        let loops = self.transitions.iter().filter(|t| t.source == t.target);
        loops.count()
    }

    /// The states of some cycle through two or more states, in order.
    pub fn cycle(&self) -> Option<Vec<StateId>> {
        let mut visited = FixedBitSet::with_capacity(self.states.len());
        let mut on_path = visited.clone();
        for root in self.states.ids() {
            if visited.put(root.index()) {
                continue;
            }
            let mut path = vec![(root, self.leaving(root).iter())];
            on_path.insert(root.index());
            while let Some((state, rest)) = path.last_mut() {
                let state = *state;
                let Some(target) = rest.map(|t| t.target).find(|&t| t != state) else {
                    on_path.remove(state.index());
                    path.pop();
                    continue;
                };
                if on_path[target.index()] {
                    let states = path.iter().map(|&(state, _)| state);
                    return Some(states.skip_while(|&state| state != target).collect());
                }
                if !visited.put(target.index()) {
                    on_path.insert(target.index());
                    path.push((target, self.leaving(target).iter()));
                }
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;

    use crate::engine::testing::{small_partial_machines, words_up_to};

    #[test]
    fn graph_properties_match_their_definitions() {
        for machine in small_partial_machines(300) {
            let words = words_up_to(machine.inputs().len(), machine.states().len() - 1);
            let leads = |from, to| words.iter().any(|w| machine.after(from, w) == Some(to));
            let pairs = || iproduct!(machine.states().ids(), machine.states().ids());
            let automaton = machine.to_automaton();

            for state in machine.states().ids() {
                let reached = leads(machine.initial(), state);
                assert_eq!(automaton.reachable()[state.index()], reached);
            }
            let strongly = pairs().all(|(from, to)| leads(from, to));
            assert_eq!(automaton.is_strongly_connected(), strongly);
            assert_eq!(automaton.is_complete(), machine.is_complete());
            let part = automaton.reachable_part();
            assert_eq!(part, machine.reachable_part().to_automaton());
            assert!(part.is_connected());

            let cyclic = pairs().any(|(a, b)| a != b && leads(a, b) && leads(b, a));
            assert_eq!(automaton.cycle().is_some(), cyclic);
            let cycle = automaton.cycle().unwrap_or_default();
            for (&from, &to) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
                assert!(automaton.leaving(from).iter().any(|t| t.target == to));
            }
        }
    }
}
