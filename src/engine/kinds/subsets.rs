//! The subset construction (Rabin and Scott, 1959).

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use crate::engine::arena::Arena;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{
    ACCEPT, Automaton, Builder, InputId, Kind, OutputId, StateId, Transition,
};

/// Follows the set of states that a machine may be in. Sets are sorted, and closed under empty moves.
pub struct StateSets<'a> {
    machine: &'a Automaton,
    /// All clear between calls, so that a step costs what it touches and not the whole machine.
    seen: FixedBitSet,
}

impl<'a> StateSets<'a> {
    /// Follows sets of this machine's states.
    pub fn of(machine: &'a Automaton) -> Self {
        let seen = FixedBitSet::with_capacity(machine.states().len());
        Self { machine, seen }
    }

    /// The states that the machine may be in before any input.
    pub fn start(&mut self) -> Vec<StateId> {
        self.closure(self.machine.initial_states().iter().copied())
    }

    /// The states that it may be in after one more input.
    pub fn after(&mut self, set: &[StateId], input: InputId) -> Vec<StateId> {
        let machine = self.machine;
        let moves = set.iter().flat_map(|&state| machine.on(state, Some(input)));
        self.closure(moves.map(|transition| transition.target))
    }

    /// The set at the start, and after each input of `word`.
    pub fn along(&mut self, word: &[InputId]) -> Vec<Vec<StateId>> {
        let mut sets = vec![self.start()];
        for (done, &input) in word.iter().enumerate() {
            sets.push(self.after(&sets[done], input));
        }
        sets
    }

    /// These states, and all that empty moves lead to from them.
    pub fn closure(&mut self, states: impl IntoIterator<Item = StateId>) -> Vec<StateId> {
        let mut is_new = |state: &StateId| !self.seen.put(state.index());
        let mut set: Vec<_> = states.into_iter().filter(&mut is_new).collect();
        let mut head = 0;
        while let Some(&state) = set.get(head) {
            let targets = self.machine.on(state, None).iter().map(|t| t.target);
            set.extend(targets.filter(&mut is_new));
            head += 1;
        }
        set.iter().for_each(|state| self.seen.remove(state.index()));
        set.sort_unstable();
        set
    }
}

/// A deterministic acceptor from the subset construction.
#[derive(Clone, Debug)]
pub struct Determinized {
    /// States are named like `{p,q}`, in the order in which a breadth-first search meets them.
    /// The empty set is left out, so the acceptor may be partial.
    pub acceptor: Automaton,
    /// By state of `acceptor`, the original states that it stands for.
    pub subsets: Vec<Vec<StateId>>,
}

/// The deterministic acceptor for the language of `machine`. There may be 2ⁿ sets, so they get
/// their names only once all are found.
pub fn determinize(machine: &Automaton, budget: &mut Budget) -> Result<Determinized, GaveUp> {
    /// What a set will cost beside its members: its entries in the tables, and its allocation.
    const SET_BYTES: usize = 128;
    /// Finding a set among millions misses the cache.
    const LOOKUP_WORK: usize = 150;
    let (mut sets, mut found) = (StateSets::of(machine), Arena::default());
    let mut builder = Builder::new(Kind::Acceptor);
    builder.inputs = machine.inputs().clone();
    let name_bytes = machine
        .states()
        .iter()
        .map(|name| name.len() + 1)
        .collect_vec();
    let (mut held, mut moves, mut packed) = (0, Vec::new(), Vec::new());
    let mut number = |set: &[StateId], found: &mut Arena| {
        packed.clear();
        packed.extend(set.iter().map(|state| state.index() as u32));
        StateId::new(found.intern(&packed).0)
    };
    let has_empty_moves = machine.transitions().iter().any(|t| t.input.is_none());
    let mut next = Vec::new();
    let mut source = number(&sets.start(), &mut found);
    while source.index() < found.len() {
        let set = members(&found, source.index());
        let name: usize = set.clone().map(|state| name_bytes[state.index()]).sum();
        held += SET_BYTES + 2 * (name + set.len() * size_of::<StateId>());
        let leaving = set.flat_map(|state| machine.leaving(state));
        moves.clear();
        moves.extend(leaving.filter_map(|t| Some((t.input?, t.target))));
        moves.sort_unstable();
        budget.spend(name + moves.len())?;
        for group in moves.chunk_by(|one, other| one.0 == other.0) {
            next.clear();
            next.extend(group.iter().map(|&(_, target)| target).dedup());
            if has_empty_moves {
                next = sets.closure(next);
                budget.spend(next.iter().map(|&s| machine.on(s, None).len()).sum())?;
            }
            budget.spend(LOOKUP_WORK + next.len())?;
            builder.transitions.push(Transition {
                source,
                input: Some(group[0].0),
                output: OutputId::default(),
                target: number(&next, &mut found),
            });
            held += 3 * size_of::<Transition>();
            budget.hold(held + found.bytes() + (found.len() - source.index()) * SET_BYTES)?;
        }
        source = StateId::new(source.index() + 1);
    }
    let subsets = (0..found.len())
        .map(|set| members(&found, set).collect_vec())
        .collect_vec();
    drop(found);
    let mut clock = budget.clock();
    for set in &subsets {
        clock.spend(set.len())?;
        let name = format!("{{{}}}", machine.states().spell(set).join(","));
        let state = builder.states.add_fresh(&name);
        if set.iter().any(|&state| machine.is_accepting(state)) {
            builder.set_state_output(state, ACCEPT);
        }
    }
    Ok(Determinized {
        acceptor: builder.build(),
        subsets,
    })
}

fn members(sets: &Arena, set: usize) -> impl ExactSizeIterator<Item = StateId> + Clone {
    sets.get(set)
        .iter()
        .map(|&state| StateId::new(state as usize))
}
