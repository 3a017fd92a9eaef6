//! A splitting tree with a shortest word at every split, in O(m log n) (Smetsers, Moerman and
//! Jansen, 2016). It is Hopcroft's refinement, taken first in, first out, with a record.
//!
//! Taking the splits in order of their words' lengths is what makes each word shortest: a block
//! that a word of k inputs splits is split before any word of k + 1 is tried. Only the smaller half
//! of a split is followed backwards, so a state is handled at most log n times.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use crate::engine::minimize::blocks::{Blocks, Entering, Heaps};
use crate::engine::model::{ClassId, InputId, Mealy, Partition, StateId, Word, id_type, ids};

id_type!(
    /// A word in [`Suffixes`].
    SuffixId
);

/// An input and the rest of its word.
type Link = (InputId, Option<SuffixId>);

/// Words that share their ends, so that a chain of n states costs n links and not n² symbols.
#[derive(Debug, Default)]
struct Suffixes {
    links: Vec<Link>,
    known: FxHashMap<Link, SuffixId>,
}

impl Suffixes {
    fn intern(&mut self, link: Link) -> SuffixId {
        *self.known.entry(link).or_insert_with(|| {
            self.links.push(link);
            SuffixId::new(self.links.len() - 1)
        })
    }

    fn spell(&self, word: SuffixId) -> Word {
        let link = |id: SuffixId| self.links[id.index()];
        let links = std::iter::successors(Some(link(word)), |&(_, rest)| rest.map(link));
        links.map(|(input, _)| input).collect()
    }
}

/// Block i + 1 broke away from `left` in split i, as the smaller half.
#[derive(Clone, Copy, Debug)]
struct Split {
    left: ClassId,
    word: SuffixId,
}

/// The machine must be complete.
#[derive(Debug)]
pub(super) struct SplittingTree {
    block_of: Vec<ClassId>,
    splits: Vec<Split>,
    words: Suffixes,
}

impl SplittingTree {
    pub fn of(machine: &Mealy) -> Self {
        let states = machine.states().len();
        let mut growth = Growth {
            blocks: Blocks::of(&Partition::single(states)),
            alone: FixedBitSet::with_capacity(states),
            splits: Vec::new(),
            halves: Vec::new(),
            words: Suffixes::default(),
        };
        growth.split_by_outputs(machine);
        if growth.blocks.count() < states {
            growth.split_by_targets(machine);
        }
        Self {
            block_of: ids(states).map(|s| growth.blocks.block_of(s)).collect(),
            splits: growth.splits,
            words: growth.words,
        }
    }

    /// The classes of equivalent states.
    pub fn classes(&self) -> Partition {
        let labels = self.block_of.iter().map(|block| block.index());
        Partition::by_label(labels, self.splits.len() + 1)
    }

    /// The split that parted two states. A block is at most half of the one it left, so this
    /// climbs at most log n times.
    fn parting(&self, one: StateId, other: StateId) -> Option<usize> {
        let mut pair = [one, other].map(|state| self.block_of[state.index()]);
        let mut parting = None;
        while pair[0] != pair[1] {
            let younger = usize::from(pair[1] > pair[0]);
            let split = pair[younger].index() - 1;
            pair[younger] = self.splits[split].left;
            parting = Some(split);
        }
        parting
    }

    /// A shortest word that not all of `states` answer alike.
    pub fn word_among(&self, mut states: impl Iterator<Item = StateId>) -> Option<Word> {
        let first = states.next()?;
        let split = states.filter_map(|s| self.parting(first, s)).min()?;
        Some(self.words.spell(self.splits[split].word))
    }

    /// The words of the splits, longest first, less those that another extends by one input.
    pub fn words(&self) -> impl Iterator<Item = Word> {
        let Suffixes { links, known } = &self.words;
        let mut extended = FixedBitSet::with_capacity(links.len());
        // For each word, itself without its last input, if that is empty or in the tree.
        let mut shortened: Vec<Option<Option<SuffixId>>> = Vec::with_capacity(links.len());
        for &(input, rest) in links {
            let prefix = match rest {
                None => Some(None),
                Some(rest) => shortened[rest.index()]
                    .and_then(|rest| known.get(&(input, rest)))
                    .map(|&word| Some(word)),
            };
            extended.extend(prefix.flatten().map(SuffixId::index));
            shortened.push(prefix);
        }
        let kept = ids::<SuffixId>(links.len()).filter(move |word| !extended[word.index()]);
        kept.rev().map(|word| self.words.spell(word))
    }
}

struct Growth {
    blocks: Blocks,
    /// States known to be alone in their block: one bit is far cheaper to fetch than the block.
    alone: FixedBitSet,
    splits: Vec<Split>,
    /// For each split, the places of its smaller half.
    halves: Vec<Range<u32>>,
    words: Suffixes,
}

impl Growth {
    fn split_by_outputs(&mut self, machine: &Mealy) {
        let mut by_output = Heaps::new(machine.outputs().len());
        for input in machine.inputs().ids() {
            for state in self.alone.zeroes().map(StateId::new) {
                if let Some(step) = machine.step(state, input) {
                    by_output.add(step.output.index(), state);
                }
            }
            by_output.drain(|_, states| self.split_off(states, (input, None)));
        }
    }

    fn split_by_targets(&mut self, machine: &Mealy) {
        let entering = Entering::of(machine);
        let mut by_input = Heaps::new(machine.inputs().len());
        let mut next = 0;
        while next < self.splits.len() && self.blocks.count() < machine.states().len() {
            let half = &self.halves[next];
            for &target in self.blocks.at(half.start as usize..half.end as usize) {
                for &(source, input) in entering.at(target) {
                    if !self.alone[source.index()] {
                        by_input.add(input.index(), source);
                    }
                }
            }
            let rest = Some(self.splits[next].word);
            by_input.drain(|input, states| self.split_off(states, (InputId::new(input), rest)));
            next += 1;
        }
    }

    /// Parts `states` from the others in their blocks; `link` is the word that does so.
    fn split_off(&mut self, states: &[StateId], link: Link) {
        for &state in states {
            if !self.blocks.mark(state) {
                self.alone.insert(state.index());
            }
        }
        let mut interned = None;
        self.blocks.split_marked(|left, half| {
            let word = *interned.get_or_insert_with(|| self.words.intern(link));
            self.splits.push(Split { left, word });
            self.halves.push(half.start as u32..half.end as u32);
        });
    }
}
