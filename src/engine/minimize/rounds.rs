//! Minimization as it is taught (Moore, 1956): round k gives the classes of k-equivalence.

use std::hash::Hasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use rustc_hash::FxHasher;

use crate::engine::model::{InputId, Mealy, Partition, StateId, Step};

/// Splits the classes of `start` by each state's row of outputs.
pub fn first_round(machine: &Mealy, start: &Partition) -> Partition {
    split_by_rows(machine, start, |step| step.output.index())
}

/// Splits the classes of `previous` by the classes of each state's targets, if that splits any.
pub fn next_round(machine: &Mealy, previous: &Partition) -> Option<Partition> {
    if previous.is_discrete() {
        return None;
    }
    let finer = split_by_rows(machine, previous, |step| {
        previous.class_of(step.target).index()
    });
    (finer.class_count() > previous.class_count()).then_some(finer)
}

/// Round 1, then each round that splits something. There may be as many as states, each costing
/// a pass over the table: for the end result alone use [`refine`](super::refine).
pub fn rounds<'a>(
    machine: &'a Mealy,
    start: &Partition,
) -> impl Iterator<Item = Partition> + use<'a> {
    std::iter::successors(Some(first_round(machine, start)), |previous| {
        next_round(machine, previous)
    })
}

fn split_by_rows(machine: &Mealy, coarse: &Partition, cell: impl Fn(Step) -> usize) -> Partition {
    let states = machine.states();
    let row = |state| machine.row(state).iter().map(|step| step.map(&cell));
    let mut shared = vec![false; coarse.class_count()];
    for state in states.ids().filter(|&s| coarse.first_with(s) != s) {
        shared[coarse.class_of(state).index()] = true;
    }
    // The stored hash spares the table from reading rows again when it grows or probes.
    let mut seen: HashTable<(u64, StateId)> = HashTable::new();
    let first_alike = states.ids().map(|state| {
        let class = coarse.class_of(state).index();
        if !shared[class] {
            return state.index();
        }
        let mut hasher = FxHasher::with_seed(0);
        hasher.write_usize(class);
        row(state).for_each(|cell| hasher.write_usize(cell.unwrap_or(usize::MAX)));
        let hash = hasher.finish();
        let alike = |&(other_hash, other): &(u64, StateId)| {
            other_hash == hash && coarse.together(state, other) && row(state).eq(row(other))
        };
        match seen.entry(hash, alike, |&(hash, _)| hash) {
            Entry::Occupied(first) => first.get().1.index(),
            Entry::Vacant(free) => free.insert((hash, state)).get().1.index(),
        }
    });
    Partition::by_label(first_alike, states.len())
}

/// Two states that a round parts, and an input on which their rows differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Split {
    /// One of the two states.
    pub one: StateId,
    /// The other.
    pub other: StateId,
    /// An input that parts them.
    pub input: InputId,
}

impl Split {
    /// The first input on which the two states give different outputs, or else lead to different
    /// classes of `before`.
    pub fn of(machine: &Mealy, before: &Partition, one: StateId, other: StateId) -> Option<Split> {
        let seen = |state, input| {
            let step = machine.step(state, input)?;
            Some((step.output, before.class_of(step.target)))
        };
        let output = |state, input| machine.step(state, input).map(|step| step.output);
        let inputs = || machine.inputs().ids();
        let input = inputs()
            .find(|&input| output(one, input) != output(other, input))
            .or_else(|| inputs().find(|&input| seen(one, input) != seen(other, input)))?;
        Some(Split { one, other, input })
    }
}
