//! The characterization set with the fewest symbols and words together.

use itertools::Itertools;

use crate::engine::budget::{Budget, Outcome};
use crate::engine::identify::{End, Rule, Tree, Vector};
use crate::engine::model::{InputId, Mealy, StateId, Word};

/// A tree with one more input, which ends a word and starts the next. A block lists each state's
/// start and where it is now, by turns.
struct WithRestarts<'a>(&'a Mealy);

impl Rule for WithRestarts<'_> {
    fn input_count(&self) -> usize {
        self.0.inputs().len() + 1
    }

    fn root(&self) -> Vector {
        Vector::of_blocks([self.0.states().ids().flat_map(|state| [state, state])])
    }

    fn follow(&self, vector: &Vector, input: InputId, next: &mut Vector) -> bool {
        for block in vector.blocks() {
            let members = block.iter().copied().tuples::<(StateId, StateId)>();
            if input.index() == self.0.inputs().len() {
                next.push(None, members.flat_map(|(start, _)| [start, start]));
                continue;
            }
            let moved = members.map(|(start, now)| Some((self.0.step(now, input)?, start)));
            let Some(mut moved) = moved.collect::<Option<Vec<_>>>() else {
                return false;
            };
            moved.sort_by_key(|(step, _)| step.output);
            for alike in moved.chunk_by(|a, b| a.0.output == b.0.output) {
                next.push(None, alike.iter().flat_map(|&(step, s)| [s, step.target]));
            }
        }
        true
    }

    fn end(&self, vector: &Vector) -> Option<End> {
        vector.blocks().all(|b| b.len() == 2).then_some(End::Goal)
    }

    fn open_part(&self, vector: &Vector, open: &mut Vector) {
        let blocks = vector.blocks().filter(|block| block.len() > 2).sorted();
        blocks.for_each(|block| open.push(None, block.iter().copied()));
    }
}

/// The machine must be complete. It has no such set if two states are equivalent.
pub fn cheapest_characterization_set(machine: &Mealy, budget: &mut Budget) -> Outcome<Vec<Word>> {
    let is_restart = |input: &InputId| input.index() == machine.inputs().len();
    let found = Outcome::from(Tree::first_word(&WithRestarts(machine), budget));
    found.map(|joined| joined.split(is_restart).map(<[_]>::to_vec).collect())
}
