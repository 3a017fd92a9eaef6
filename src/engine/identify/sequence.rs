//! The four preset sequences: what each must do, and why one may not exist.

use itertools::Itertools;

use crate::engine::model::{InputId, Mealy, Partition, StateId, Step, Word};

/// A kind of preset word that identifies or fixes a machine's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sequence {
    /// Every state answers it differently.
    Distinguishing,
    /// The answer tells the final state.
    Homing,
    /// It ends in one state, whatever the start.
    Synchronizing,
    /// No other state answers it as this one does.
    Uio(StateId),
}

/// Why a word is not the sequence that was wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// Started in this state, only so many of its inputs are defined.
    Undefined(StateId, usize),
    /// It fails for these two starting states.
    Confuses(StateId, StateId),
}

/// Why no sequence exists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Obstacle {
    /// No word separates these two states.
    Inseparable(StateId, StateId),
    /// No word takes these two to one state.
    NeverMeet(StateId, StateId),
    /// No word does either.
    NeitherApartNorTogether(StateId, StateId),
    /// Whatever input comes first fails these states. There is one failure for each input.
    Stuck(Vec<StateId>, Vec<Failure>),
    /// Every branch of the successor tree ends, none of them well.
    Closed,
}

/// What keeps an input from helping to tell a set of states apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The two give one output and go to one state.
    Merges(StateId, StateId),
    /// This state does not define the input.
    Undefined(StateId),
    /// All give one output, and go to states that are stuck in the same way.
    OnlyMoves,
}

impl Sequence {
    /// Whether two states that take these steps have done what this sequence asks of a pair.
    pub(super) fn settles(self, one: Step, other: Step) -> bool {
        let (apart, together) = (one.output != other.output, one.target == other.target);
        match self {
            Sequence::Distinguishing | Sequence::Uio(_) => apart,
            Sequence::Homing => apart || together,
            Sequence::Synchronizing => together,
        }
    }

    /// The obstacle that a pair is if no word settles it.
    pub(super) fn unsettled(self, one: StateId, other: StateId) -> Obstacle {
        match self {
            Sequence::Distinguishing | Sequence::Uio(_) => Obstacle::Inseparable(one, other),
            Sequence::Homing => Obstacle::NeitherApartNorTogether(one, other),
            Sequence::Synchronizing => Obstacle::NeverMeet(one, other),
        }
    }

    /// Checks `word` by the definition. It must be defined in every state; a UIO only in its
    /// own, and in each rival until that has answered differently.
    pub fn flaw(self, machine: &Mealy, word: &[InputId]) -> Option<Flaw> {
        let mut states = machine.states().ids();
        let undefined = |state| {
            let defined = machine.walk(state, word).count();
            (defined < word.len()).then_some(Flaw::Undefined(state, defined))
        };
        let by_answer = || Partition::by_key(states.clone().map(|s| machine.answer(s, word)));
        let by_end = || Partition::by_key(states.clone().map(|s| machine.after(s, word)));
        let (alike, wanted) = match self {
            Sequence::Uio(owner) => {
                let is_rival =
                    |&s: &_| s != owner && separated_after(machine, word, owner, s).is_none();
                return undefined(owner).or_else(|| {
                    let rival = states.find(is_rival)?;
                    undefined(rival).or(Some(Flaw::Confuses(owner, rival)))
                });
            }
            Sequence::Distinguishing => (by_answer(), Partition::by_key(states.clone())),
            Sequence::Homing => (by_answer(), by_end()),
            Sequence::Synchronizing => (Partition::single(states.len()), by_end()),
        };
        let confused = alike.pair_split_by(&wanted);
        (states.find_map(undefined)).or(confused.map(|(one, other)| Flaw::Confuses(one, other)))
    }
}

/// The states grouped by their answers to `words`, each applied as far as it is defined.
pub fn classes_by_answers(machine: &Mealy, words: &[Word]) -> Partition {
    let answers = |state| words.iter().map(move |w| machine.run(state, w).outputs);
    Partition::by_key(machine.states().ids().map(|s| answers(s).collect_vec()))
}

/// The length of the shortest prefix of `word` that both states define and answer differently.
pub fn separated_after(
    machine: &Mealy,
    word: &[InputId],
    one: StateId,
    other: StateId,
) -> Option<usize> {
    let mut steps = machine.walk(one, word).zip(machine.walk(other, word));
    Some(steps.position(|(a, b)| a.output != b.output)? + 1)
}
