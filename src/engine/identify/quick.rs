//! Homing and synchronizing words in polynomial time: settle some pair of states that may still
//! be confused, and repeat (Ginsburg, 1958; Eppstein, 1990). They need not be shortest.
//!
//! The measure of progress is how many states are still too many. No input raises it and each piece
//! of the word lowers it, so there are fewer than n pieces. A piece is an input that helps, else a
//! short word that does, and only then a word for one pair, from a table that takes O(pn²) for p
//! inputs.

use itertools::Itertools;

use super::pairs::{PairTable, pair_count};
use super::splitting::SplittingTree;
use super::{End, Obstacle, Rule, Sequence, Successors, Tree, Vector, shortest};
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::model::{InputId, Mealy, Word};

/// Any word of this kind. Only homing and synchronizing words of complete machines are sure to
/// take polynomial time; for the rest it may come to the search for a shortest one.
pub fn quick(machine: &Mealy, sequence: Sequence, budget: &mut Budget) -> Outcome<Word, Obstacle> {
    if let Sequence::Homing | Sequence::Synchronizing = sequence
        && let Some(made) = construct(machine, sequence, budget).transpose()
    {
        return super::settle(made);
    }
    shortest(machine, sequence, budget)
}

/// The word or why there is none; nothing if gaps in the machine got in the way.
pub(super) fn construct(
    machine: &Mealy,
    sequence: Sequence,
    budget: &mut Budget,
) -> Result<Option<Result<Word, Obstacle>>, GaveUp> {
    let rule = Successors::new(machine, sequence);
    let mut construction = Construction {
        machine,
        vector: rule.root(),
        rule,
        nodes_before_table: match pair_count(machine) {
            pairs @ ..=MOST_PAIRS_IN_TABLE => pairs * machine.inputs().len() / NODE_IN_TABLE_CELLS,
            _ => usize::MAX,
        },
        table: None,
        tree: None,
    };
    let mut word = Word::new();
    while construction.rule.end(&construction.vector).is_none() {
        let more = match construction.short_step(budget)? {
            Some(more) => more,
            None => match construction.pair_step(budget)? {
                Ok(more) => more,
                Err(obstacle) => return Ok(Some(Err(obstacle))),
            },
        };
        for &input in &more {
            let Some(next) = construction.after(input, budget)? else {
                return Ok(None);
            };
            construction.vector = next;
        }
        word.extend(more);
        budget.hold(size_of_val(&word[..]))?;
    }
    Ok(Some(Ok(word)))
}

/// How many states are still too many: it is 0 at the goal, and no input raises it.
fn surplus(vector: &Vector) -> usize {
    let distinct = vector.blocks().map(|block| block.iter().dedup().count());
    distinct.map(|count| count - 1).sum()
}

/// The rule of a tree that starts from any vector and ends as soon as its surplus falls.
struct Progress<'a> {
    rule: &'a Successors<&'a Mealy>,
    root: &'a Vector,
    surplus: usize,
}

impl Rule for Progress<'_> {
    fn input_count(&self) -> usize {
        self.rule.input_count()
    }

    fn root(&self) -> Vector {
        self.root.clone()
    }

    fn follow(&self, vector: &Vector, input: InputId, next: &mut Vector) -> bool {
        self.rule.follow(vector, input, next)
    }

    fn end(&self, vector: &Vector) -> Option<End> {
        (surplus(vector) < self.surplus).then_some(End::Goal)
    }

    fn open_part(&self, vector: &Vector, open: &mut Vector) {
        self.rule.open_part(vector, open);
    }
}

struct Construction<'a> {
    machine: &'a Mealy,
    rule: Successors<&'a Mealy>,
    vector: Vector,
    /// Pairs are searched one by one until that has cost a good part of what their table would.
    nodes_before_table: usize,
    /// These are built only if short words do not do.
    table: Option<PairTable<'a>>,
    tree: Option<SplittingTree>,
}

const MOST_PAIRS_IN_TABLE: usize = 1 << 23;
const NODE_IN_TABLE_CELLS: usize = 128;

impl Construction<'_> {
    fn after(&self, input: InputId, budget: &mut Budget) -> Result<Option<Vector>, GaveUp> {
        budget.spend(4 * self.vector.states().len())?;
        let (mut next, mut open) = (Vector::default(), Vector::default());
        Ok(self.rule.follow(&self.vector, input, &mut next).then(|| {
            self.rule.open_part(&next, &mut open);
            open
        }))
    }

    fn progress(&self, root: &Vector, nodes: usize, budget: &mut Budget) -> Result<Tree, GaveUp> {
        let (rule, surplus) = (&self.rule, surplus(root));
        let rule = Progress {
            rule,
            root,
            surplus,
        };
        let mut tree = Tree::new(&rule);
        tree.grow(&rule, nodes, budget)?;
        Ok(tree)
    }

    /// The input that helps most, else the first short word that helps at all.
    fn short_step(&self, budget: &mut Budget) -> Result<Option<Word>, GaveUp> {
        let machine = self.rule.machine();
        let mut best = (surplus(&self.vector), None);
        for input in machine.inputs().ids() {
            if let Some(next) = self.after(input, budget)? {
                best = best.min((surplus(&next), Some(input)));
            }
        }
        if let (_, Some(input)) = best {
            return Ok(Some(vec![input]));
        }
        // In a random machine two of m states meet under about one word in n / m².
        let size = self.vector.states().len();
        let nodes = 64 + (16 * machine.states().len()).div_ceil(size * size);
        Ok(self.progress(&self.vector, nodes, budget)?.goal_word())
    }

    /// A word that settles some pair within a block.
    fn pair_step(&mut self, budget: &mut Budget) -> Result<Result<Word, Obstacle>, GaveUp> {
        let (machine, sequence) = (self.machine, self.rule.sequence());
        let largest = self.vector.blocks().max_by_key(|block| block.len());
        let block = largest.unwrap_or_default();
        if sequence == Sequence::Homing && machine.is_complete() {
            let tree = self.tree.get_or_insert_with(|| SplittingTree::of(machine));
            if let Some(word) = tree.word_among(block.iter().copied()) {
                return Ok(Ok(word));
            }
        }
        let (mut one, mut other) = (block[0], block[block.len() - 1]);
        if self.table.is_none() {
            let pair = Vector::of_blocks([[one, other]]);
            let tree = self.progress(&pair, self.nodes_before_table, budget)?;
            if tree.goal().is_some() || tree.is_closed() {
                self.nodes_before_table -= tree.node_count().min(self.nodes_before_table);
                return Ok(tree.goal_word().ok_or(sequence.unsettled(one, other)));
            }
            self.table = Some(PairTable::of(machine, sequence, budget)?);
        }
        let word = self.table.as_ref().and_then(|table| {
            // A pair with no distance comes first, and ends the construction.
            let pairs = block.iter().copied().array_combinations();
            [one, other] = pairs.min_by_key(|&[a, b]| table.distance(a, b))?;
            table.word(one, other)
        });
        budget.spend(block.len() * block.len() / 2)?;
        Ok(word.ok_or(sequence.unsettled(one, other)))
    }
}
