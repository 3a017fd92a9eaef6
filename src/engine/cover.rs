//! A word to every state, and a word through every transition.

use itertools::Itertools;

use crate::engine::model::{InputId, Mealy, StateId, Word, ids, traced_word};

/// The spanning tree of a breadth-first search from the initial state, with the inputs tried in
/// the machine's order. Its words are shortest, and every prefix of one is another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StateCover {
    order: Vec<StateId>,
    entries: Vec<Option<(StateId, InputId)>>,
    depths: Vec<u32>,
}

const UNREACHED: u32 = u32::MAX;

impl StateCover {
    /// A shortest word from the initial state to each reachable state.
    pub fn of(machine: &Mealy) -> Self {
        Self::from_state(machine, machine.initial())
    }

    /// The shortest words from `root` instead of the initial state.
    pub fn from_state(machine: &Mealy, root: StateId) -> Self {
        let mut cover = Self {
            order: vec![root],
            entries: vec![None; machine.states().len()],
            depths: vec![UNREACHED; machine.states().len()],
        };
        cover.depths[root.index()] = 0;
        let mut head = 0;
        while let Some(&state) = cover.order.get(head) {
            for (input, step) in machine.moves(state) {
                let target = step.target.index();
                if cover.depths[target] == UNREACHED {
                    cover.depths[target] = cover.depths[state.index()] + 1;
                    cover.entries[target] = Some((state, input));
                    cover.order.push(step.target);
                }
            }
            head += 1;
        }
        cover
    }

    /// The reachable states, in the order in which the search meets them.
    pub fn states(&self) -> &[StateId] {
        &self.order
    }

    /// The transition by which the search first enters `state`. The root has none.
    #[inline]
    pub fn entry(&self, state: StateId) -> Option<(StateId, InputId)> {
        self.entries[state.index()]
    }

    /// The length of the word to `state`, if it is reachable.
    #[inline]
    pub fn depth(&self, state: StateId) -> Option<usize> {
        let depth = self.depths[state.index()];
        (depth != UNREACHED).then_some(depth as usize)
    }

    /// Whether the transition from `source` on `input` to `target` belongs to the tree.
    #[inline]
    pub fn takes(&self, source: StateId, input: InputId, target: StateId) -> bool {
        self.entry(target) == Some((source, input))
    }

    /// The word to a reachable state. That of an unreachable state is empty.
    pub fn word(&self, state: StateId) -> Word {
        traced_word(self.entry(state), |source| self.entry(source))
    }

    /// A word for each of [`StateCover::states`], so the empty word first.
    pub fn words(&self) -> impl ExactSizeIterator<Item = Word> {
        self.order.iter().map(|&state| self.word(state))
    }

    /// The words that no other word of the cover extends: the tests that visit every state.
    pub fn leaves(&self, machine: &Mealy) -> impl Iterator<Item = Word> {
        let is_leaf = |&&state: &&StateId| {
            let mut moves = machine.moves(state);
            !moves.any(|(input, step)| self.takes(state, input, step.target))
        };
        self.order.iter().filter(is_leaf).map(|&s| self.word(s))
    }
}

/// The empty word, then each word of the state cover followed by each input that is defined
/// there. It holds the state cover, and no word twice.
pub fn transition_cover(machine: &Mealy, cover: &StateCover) -> impl Iterator<Item = Word> {
    let extended = cover.states().iter().flat_map(|&state| {
        let word = cover.word(state);
        let inputs = machine.moves(state).map(|(input, _)| input);
        inputs.map(move |input| [&word[..], &[input]].concat())
    });
    std::iter::once(Word::new()).chain(extended)
}

/// Every word of at most `length` inputs, shortest first.
pub fn words_up_to(inputs: usize, length: usize) -> Vec<Word> {
    let of_length = |n| itertools::repeat_n(ids::<InputId>(inputs), n).multi_cartesian_product();
    (0..=length).flat_map(of_length).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::minimize::minimal;
    use crate::engine::testing::{mathur, small_partial_machines, thesis, word};

    #[test]
    fn each_reachable_state_gets_its_first_shortest_word() {
        for machine in small_partial_machines(300) {
            let cover = StateCover::of(&machine);
            let words = words_up_to(machine.inputs().len(), machine.states().len() - 1);
            for state in machine.states().ids() {
                let leads = |word: &&Word| machine.after(machine.initial(), word) == Some(state);
                let first = words.iter().find(leads);
                assert_eq!(cover.depth(state), first.map(Vec::len));
                assert_eq!(cover.states().contains(&state), first.is_some());
                assert_eq!(cover.word(state), first.cloned().unwrap_or_default());
            }
            let is_leaf = |word: &Word| cover.words().filter(|w| w.starts_with(word)).count() == 1;
            itertools::assert_equal(cover.leaves(&machine), cover.words().filter(is_leaf));
        }
    }

    #[test]
    fn the_transition_cover_ends_in_each_reachable_transition_once() {
        for machine in small_partial_machines(300) {
            let last_step = |word: Word| {
                let (&input, before) = word.split_last()?;
                Some((machine.after(machine.initial(), before)?, input))
            };
            let cover = StateCover::of(&machine);
            let taken = transition_cover(&machine, &cover).map(last_step).sorted();
            let reachable = (machine.transitions()).filter(|&(s, ..)| cover.depth(s).is_some());
            let expected = reachable.map(|(state, input, _)| Some((state, input)));
            itertools::assert_equal(taken, std::iter::once(None).chain(expected));
        }
    }

    #[test]
    fn the_textbook_covers() {
        let machine = minimal(&thesis());
        let cover = StateCover::of(&machine);
        let expected = ["", "t64", "t80", "t64 t80"].map(|text| word(&machine, text));
        itertools::assert_equal(cover.words(), expected);
        assert_eq!(transition_cover(&machine, &cover).count(), 13);
        let machine = mathur();
        assert_eq!(
            transition_cover(&machine, &StateCover::of(&machine)).count(),
            11
        );
    }
}
