//! The words that W, Wp and HSI apply to see which state a test has reached.

use crate::engine::budget::{Budget, GaveUp};
use crate::engine::identify::Identifiers;
use crate::engine::model::{InputId, Mealy, Partition, StateId, Word};

/// Where in a test a state is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    /// After a state's word and at most k more inputs.
    Inside,
    /// After all k + 1.
    End,
}

#[derive(Debug)]
pub(super) enum Checks {
    /// W: the whole characterization set everywhere.
    Whole(Vec<Word>),
    /// Wp: the whole set inside, and at the end only what tells that state from the others.
    Partial {
        whole: Vec<Word>,
        needed: Vec<Vec<Prefix>>,
    },
    /// HSI: the state's own words everywhere.
    Harmonized(Identifiers),
}

/// The first `length` inputs of a word of the characterization set.
#[derive(Clone, Copy, Debug)]
pub(super) struct Prefix {
    word: u32,
    length: u32,
}

impl Checks {
    pub fn whole(mut set: Vec<Word>) -> Self {
        set.sort_unstable();
        Self::Whole(set)
    }

    /// A state that one word tells from all others needs just that. For the rest the words are applied
    /// in turn, and a state needs each as far as the last input at which it loses a rival.
    pub fn partial(machine: &Mealy, whole: Vec<Word>, budget: &mut Budget) -> Result<Self, GaveUp> {
        let mut needed = vec![Vec::<Prefix>::new(); machine.states().len()];
        let mut alone = vec![None::<Prefix>; needed.len()];
        let mut rivals = Rivals::all(machine);
        for (word, inputs) in (0..).zip(&whole) {
            rivals.apply(inputs, budget, |state, length, _| {
                let needed = &mut needed[state.index()];
                needed.pop_if(|shorter| shorter.word == word);
                needed.push(Prefix { word, length });
            })?;
            Rivals::all(machine).apply(inputs, budget, |state, length, left| {
                let alone = &mut alone[state.index()];
                if left == 0 && alone.is_none_or(|known| length < known.length) {
                    *alone = Some(Prefix { word, length });
                }
            })?;
        }
        for (needed, alone) in needed.iter_mut().zip(alone) {
            if let Some(prefix) = alone {
                *needed = vec![prefix];
            }
        }
        Ok(Self::Partial { whole, needed })
    }

    /// Adds the words for a state of the minimal machine to `words`, but never the empty word.
    #[inline]
    pub fn push<'a>(&'a self, state: StateId, place: Place, words: &mut Vec<&'a [InputId]>) {
        let has_inputs = |word: &&[InputId]| !word.is_empty();
        match (self, place) {
            (Self::Whole(whole), _) | (Self::Partial { whole, .. }, Place::Inside) => {
                words.extend(whole.iter().map(Vec::as_slice).filter(has_inputs));
            }
            (Self::Partial { whole, needed }, Place::End) => {
                let cut = |prefix: &Prefix| &whole[prefix.word as usize][..prefix.length as usize];
                words.extend(needed[state.index()].iter().map(cut));
            }
            (Self::Harmonized(identifiers), _) => {
                words.extend(identifiers.of(state).filter(has_inputs))
            }
        }
    }

    /// How many words check a state at the end of a test.
    pub fn count(&self, state: StateId) -> usize {
        match self {
            Self::Whole(whole) => whole.len(),
            Self::Partial { needed, .. } => needed[state.index()].len().max(1),
            Self::Harmonized(identifiers) => identifiers.of(state).len(),
        }
    }
}

/// The states that share their answers so far with others.
struct Rivals<'a> {
    machine: &'a Mealy,
    open: Vec<Open>,
}

/// One of those, in a group of `size` states.
struct Open {
    start: StateId,
    current: StateId,
    group: usize,
    size: usize,
}

impl<'a> Rivals<'a> {
    fn all(machine: &'a Mealy) -> Self {
        let size = machine.states().len();
        let open = machine.states().ids().map(|start| Open {
            start,
            current: start,
            group: 0,
            size,
        });
        Self {
            machine,
            open: open.collect(),
        }
    }

    /// Tells `lost` of each state that loses rivals: after how many inputs, and how many it has left.
    fn apply(
        &mut self,
        word: &[InputId],
        budget: &mut Budget,
        mut lost: impl FnMut(StateId, u32, usize),
    ) -> Result<(), GaveUp> {
        self.open
            .iter_mut()
            .for_each(|open| open.current = open.start);
        for (length, &input) in (1..).zip(word) {
            budget.spend(self.open.len())?;
            let groups = Partition::by_key(self.open.iter_mut().map(|open| {
                let step = self.machine.step(open.current, input)?;
                open.current = step.target;
                Some((open.group, step.output))
            }));
            let group_at = |at| groups.class_of(StateId::new(at)).index();
            let mut sizes = vec![0; groups.class_count()];
            (0..self.open.len()).for_each(|at| sizes[group_at(at)] += 1);
            for (at, open) in self.open.iter_mut().enumerate() {
                open.group = group_at(at);
                if sizes[open.group] < open.size {
                    open.size = sizes[open.group];
                    lost(open.start, length, open.size - 1);
                }
            }
            self.open.retain(|open| open.size > 1);
        }
        Ok(())
    }
}
