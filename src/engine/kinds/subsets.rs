//! The subset construction (Rabin and Scott, 1959).

use std::rc::Rc;

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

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
    pub fn of(machine: &'a Automaton) -> Self {
        let seen = FixedBitSet::with_capacity(machine.states().len());
        Self { machine, seen }
    }

    pub fn start(&mut self) -> Vec<StateId> {
        self.closure(self.machine.initial_states().iter().copied())
    }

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

#[derive(Clone, Debug)]
pub struct Determinized {
    /// States are named like `{p,q}`, in the order in which a breadth-first search meets them.
    /// The empty set is left out, so the acceptor may be partial.
    pub acceptor: Automaton,
    /// By state of `acceptor`, the original states that it stands for.
    pub subsets: Vec<Vec<StateId>>,
}

/// The deterministic acceptor for the language of `machine`.
pub fn determinize(machine: &Automaton, budget: &mut Budget) -> Result<Determinized, GaveUp> {
    /// What a set costs beside its members: its entries in the tables, and its allocation.
    const SET_BYTES: usize = 128;
    let mut sets = StateSets::of(machine);
    let mut builder = Builder::new(Kind::Acceptor);
    builder.inputs = machine.inputs().clone();
    let mut subsets: Vec<Rc<[StateId]>> = vec![sets.start().into()];
    let mut numbers = FxHashMap::from_iter([(subsets[0].clone(), StateId::new(0))]);
    let (mut held, mut moves) = (0, Vec::new());
    while let Some(set) = subsets.get(builder.states.len()).cloned() {
        let name = format!("{{{}}}", machine.states().spell(&set).join(","));
        let source = builder.states.add_fresh(&name);
        if set.iter().any(|&state| machine.is_accepting(state)) {
            builder.set_state_output(source, ACCEPT);
        }
        let leaving = set.iter().flat_map(|&state| machine.leaving(state));
        moves.clear();
        moves.extend(leaving.filter_map(|t| Some((t.input?, t.target))));
        moves.sort_unstable();
        budget.spend(name.len() + moves.len())?;
        held += 2 * name.len();
        for group in moves.chunk_by(|one, other| one.0 == other.0) {
            let next = sets.closure(group.iter().map(|&(_, target)| target));
            budget.spend(next.iter().map(|&s| 1 + machine.on(s, None).len()).sum())?;
            let target = numbers.get(&next[..]).copied().unwrap_or_else(|| {
                held += SET_BYTES + 2 * size_of_val(&next[..]);
                let (set, number) = (Rc::<[_]>::from(next), StateId::new(subsets.len()));
                numbers.insert(set.clone(), number);
                subsets.push(set);
                number
            });
            builder.transitions.push(Transition {
                source,
                input: Some(group[0].0),
                output: OutputId::default(),
                target,
            });
            held += 3 * size_of::<Transition>();
            budget.hold(held)?;
        }
    }
    drop(numbers);
    Ok(Determinized {
        acceptor: builder.build(),
        subsets: subsets.into_iter().map(|set| set.to_vec()).collect_vec(),
    })
}
