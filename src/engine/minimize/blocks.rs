//! What refinement in O(m log n) works on.

use std::ops::Range;

use crate::engine::model::{ClassId, InputId, Mealy, Partition, StateId};

/// Groups `items` by a key below `keys`: where each key's items start, and the items.
pub fn grouped<T: Copy + Default>(
    keys: usize,
    items: impl Iterator<Item = (usize, T)> + Clone,
) -> (Vec<u32>, Vec<T>) {
    let mut starts = vec![0u32; keys + 2];
    items.clone().for_each(|(key, _)| starts[key + 2] += 1);
    for key in 2..starts.len() {
        starts[key] += starts[key - 1];
    }
    let mut sorted = vec![T::default(); starts[keys + 1] as usize];
    items.for_each(|(key, item)| {
        sorted[starts[key + 1] as usize] = item;
        starts[key + 1] += 1;
    });
    starts.pop();
    (starts, sorted)
}

/// The transitions by their target.
pub struct Entering {
    starts: Vec<u32>,
    edges: Vec<(StateId, InputId)>,
}

impl Entering {
    pub fn of(machine: &Mealy) -> Self {
        let all = machine.transitions();
        let by_target = all.map(|(source, input, step)| (step.target.index(), (source, input)));
        let (starts, edges) = grouped(machine.states().len(), by_target);
        Self { starts, edges }
    }

    pub fn at(&self, target: StateId) -> &[(StateId, InputId)] {
        let (start, end) = (self.starts[target.index()], self.starts[target.index() + 1]);
        &self.edges[start as usize..end as usize]
    }
}

/// States sorted into numbered heaps, at a cost that does not depend on the heaps left empty.
pub struct Heaps {
    heaps: Vec<Vec<StateId>>,
    used: Vec<usize>,
}

impl Heaps {
    pub fn new(count: usize) -> Self {
        Self {
            heaps: vec![Vec::new(); count],
            used: Vec::new(),
        }
    }

    pub fn add(&mut self, heap: usize, state: StateId) {
        if self.heaps[heap].is_empty() {
            self.used.push(heap);
        }
        self.heaps[heap].push(state);
    }

    pub fn drain(&mut self, mut take: impl FnMut(usize, &[StateId])) {
        self.used.sort_unstable();
        for heap in self.used.drain(..) {
            take(heap, &self.heaps[heap]);
            self.heaps[heap].clear();
        }
    }
}

/// A stretch of [`Blocks::members`], with its marked states first.
#[derive(Clone, Copy)]
struct Block {
    start: u32,
    marked_end: u32,
    end: u32,
}

impl Block {
    fn unmarked(start: u32, end: u32) -> Self {
        Self {
            start,
            marked_end: start,
            end,
        }
    }

    fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

#[derive(Clone, Copy, Default)]
struct Place {
    block: ClassId,
    position: u32,
}

/// A partition that splits in time proportional to the states marked.
pub struct Blocks {
    members: Vec<StateId>,
    places: Vec<Place>,
    blocks: Vec<Block>,
    touched: Vec<ClassId>,
}

impl Blocks {
    pub fn of(partition: &Partition) -> Self {
        let states = (0..partition.state_count()).map(StateId::new);
        let by_class = states.map(|state| (partition.class_of(state).index(), state));
        let (starts, members) = grouped(partition.class_count(), by_class);
        let mut places = vec![Place::default(); members.len()];
        for (position, &state) in (0..).zip(&members) {
            let block = partition.class_of(state);
            places[state.index()] = Place { block, position };
        }
        let blocks = starts.windows(2).map(|w| Block::unmarked(w[0], w[1]));
        Self {
            members,
            places,
            blocks: blocks.collect(),
            touched: Vec::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.blocks.len()
    }

    pub fn block_of(&self, state: StateId) -> ClassId {
        self.places[state.index()].block
    }

    pub fn states_of(&self, block: ClassId) -> &[StateId] {
        self.at(self.blocks[block.index()].range())
    }

    /// The states at these places. Later splits only reorder the stretch of a block.
    pub fn at(&self, places: Range<usize>) -> &[StateId] {
        &self.members[places]
    }

    /// No state is marked twice between splits, because the machine is deterministic. A state
    /// that is alone in its block is not marked, and the answer is false.
    pub fn mark(&mut self, state: StateId) -> bool {
        let place = self.places[state.index()];
        let block = &mut self.blocks[place.block.index()];
        if block.end - block.start == 1 {
            return false;
        }
        if block.marked_end == block.start {
            self.touched.push(place.block);
        }
        let displaced = self.members[block.marked_end as usize];
        self.members
            .swap(place.position as usize, block.marked_end as usize);
        self.places[displaced.index()].position = place.position;
        self.places[state.index()].position = block.marked_end;
        block.marked_end += 1;
        true
    }

    /// The smaller half of each split gets the next id. `note` is told the block that it left.
    pub fn split_marked(&mut self, mut note: impl FnMut(ClassId, Range<usize>)) {
        for id in self.touched.drain(..) {
            let block = self.blocks[id.index()];
            let mut halves = [
                Block::unmarked(block.start, block.marked_end),
                Block::unmarked(block.marked_end, block.end),
            ];
            halves.sort_by_key(|half| half.range().len());
            let [smaller, larger] = halves;
            self.blocks[id.index()] = larger;
            if smaller.range().is_empty() {
                continue;
            }
            for state in &self.members[smaller.range()] {
                self.places[state.index()].block = ClassId::new(self.blocks.len());
            }
            self.blocks.push(smaller);
            note(id, smaller.range());
        }
    }
}
