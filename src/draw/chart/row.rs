//! Boxes side by side. Neighbours are joined straight across, and others by a wire underneath.

use super::block::{Block, Join, LEAD, widest};
use itertools::Itertools;

/// More boxes than these make too long a row.
const MOST_BOXES: usize = 8;

pub(super) struct Row {
    lefts: Vec<usize>,
    widths: Vec<usize>,
    /// The wires that run underneath, the shortest first, each with the columns of its ports.
    far: Vec<(usize, [usize; 2])>,
}

/// The columns of a row, unless its wires would cross or have no room for their labels.
pub(super) fn spread(joins: &[Join], children: &[Block], left: usize) -> Option<Row> {
    let far = joins
        .iter()
        .positions(|join| join.last() - join.first() > 1);
    let far = far
        .sorted_by_key(|&wire| joins[wire].last() - joins[wire].first())
        .collect_vec();
    let crosses =
        |a: &Join, b: &Join| a.first() < b.first() && b.first() < a.last() && a.last() < b.last();
    if children.len() > MOST_BOXES
        || far
            .iter()
            .cartesian_product(&far)
            .any(|(&a, &b)| crosses(&joins[a], &joins[b]))
    {
        return None;
    }
    let (mut lefts, mut widths, mut x) = (Vec::new(), Vec::new(), left);
    for (at, child) in children.iter().enumerate() {
        let ports = far
            .iter()
            .filter(|&&wire| joins[wire].ends.contains(&at))
            .count();
        let across = joins
            .iter()
            .filter(|join| (join.first(), join.last()) == (at, at + 1));
        lefts.push(x);
        widths.push(child.width.max(2 * ports + 3));
        x += widths[at]
            + across
                .map(|join| widest(&join.label) + 2 * LEAD - 2)
                .max()
                .unwrap_or(2);
    }
    // Each box's ports are taken from its sides inwards, so that longer wires go round shorter.
    let mut taken = vec![[0; 2]; children.len()];
    let ported = far.into_iter().map(|wire| {
        let (first, last) = (joins[wire].first(), joins[wire].last());
        taken[first][1] += 2;
        taken[last][0] += 2;
        let ends = [
            lefts[first] + widths[first] - 1 - taken[first][1],
            lefts[last] + taken[last][0],
        ];
        (ends[0] + 2 * LEAD + widest(&joins[wire].label) <= ends[1]).then_some((wire, ends))
    });
    let far = ported.collect::<Option<_>>()?;
    Some(Row { lefts, widths, far })
}

impl Row {
    pub fn right(&self) -> usize {
        self.lefts
            .last()
            .zip(self.widths.last())
            .map_or(0, |(left, width)| left + width)
    }

    pub fn place(self, block: &mut Block, joins: &[Join], mut children: Vec<Block>) {
        let top = block.height;
        for at in 1..children.len() {
            let (x, mut y) = (self.lefts[at - 1] + self.widths[at - 1] - 1, top + 1);
            for join in joins
                .iter()
                .filter(|join| (join.first(), join.last()) == (at - 1, at))
            {
                block
                    .wires
                    .push(join.wire(vec![(x, y), (self.lefts[at], y)], (x + LEAD, y)));
                y += join.label.len();
            }
            for child in &mut children[at - 1..=at] {
                child.height = child.height.max(y + 1 - top);
            }
        }
        block.height += children.iter().map(|child| child.height).max().unwrap_or(0);
        // A row for the arrowheads.
        block.height += usize::from(!self.far.is_empty());
        for &(wire, [from, to]) in &self.far {
            let (join, y) = (&joins[wire], block.height);
            let bottom = |at: usize| top + children[at].height - 1;
            let path = vec![
                (from, bottom(join.first())),
                (from, y),
                (to, y),
                (to, bottom(join.last())),
            ];
            block
                .wires
                .push(join.wire(path, ((from + to + 1 - widest(&join.label)) / 2, y)));
            block.height += join.label.len();
        }
        block.width = block.width.max(self.right());
        for (mut child, left, width) in itertools::izip!(children, self.lefts, self.widths) {
            child.width = width;
            block.children.push(((left, top), child));
        }
    }
}
