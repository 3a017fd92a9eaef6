//! Boxes one under another. A wire leaves a right border, runs along a lane, and comes back.

use super::block::{Block, Join, LEAD, widest};
use itertools::Itertools;

/// The box at which the label stands: the source, unless the target leaves far more room.
fn labelled(join: &Join, children: &[Block]) -> usize {
    join.ends[usize::from(children[join.ends[1]].width + 3 * LEAD < children[join.ends[0]].width)]
}

/// For each wire, the first column past the boxes, labels and shorter wires beside it.
fn lanes(joins: &[Join], children: &[Block], left: usize) -> Vec<usize> {
    let mut reach = children
        .iter()
        .map(|child| left + child.width + 2)
        .collect_vec();
    for join in joins {
        let at = labelled(join, children);
        reach[at] = reach[at].max(left + children[at].width + LEAD + widest(&join.label));
    }
    // For the gap below each box, the first lane that is free.
    let (mut free, mut lanes) = (vec![0; children.len()], vec![0; joins.len()]);
    for (at, join) in joins
        .iter()
        .enumerate()
        .sorted_by_key(|(_, join)| join.last() - join.first())
    {
        let (top, bottom) = (join.first(), join.last());
        lanes[at] = reach[top..=bottom]
            .iter()
            .chain(&free[top..bottom])
            .copied()
            .max()
            .unwrap_or(0);
        free[top..bottom].fill(lanes[at] + 2);
    }
    lanes
}

pub(super) fn place(block: &mut Block, joins: &[Join], children: Vec<Block>, left: usize) {
    let lanes = lanes(joins, &children, left);
    let labelled = joins
        .iter()
        .map(|join| labelled(join, &children))
        .collect_vec();
    let mut ports = vec![[(0, 0); 2]; joins.len()];
    for (at, mut child) in children.into_iter().enumerate() {
        // Wires from above come first. Among either kind the nearer lanes lie inside the others.
        let wires_here = joins.iter().positions(|join| join.ends.contains(&at));
        let wires_here = wires_here.sorted_by_key(|&wire| {
            if joins[wire].last() == at {
                lanes[wire]
            } else {
                usize::MAX - lanes[wire]
            }
        });
        let (top, mut y) = (block.height, block.height + 1);
        for wire in wires_here {
            ports[wire][usize::from(joins[wire].last() == at)] = (left + child.width - 1, y);
            y += if labelled[wire] == at {
                joins[wire].label.len()
            } else {
                1
            };
        }
        child.height = child.height.max(y + 1 - top);
        (block.width, block.height) = (block.width.max(left + child.width), top + child.height);
        block.children.push(((left, top), child));
    }
    for (join, lane, [upper, lower], labelled) in itertools::izip!(joins, lanes, ports, labelled) {
        let (x, y) = if labelled == join.first() {
            upper
        } else {
            lower
        };
        block.wires.push(join.wire(
            vec![upper, (lane, upper.1), (lane, lower.1), lower],
            (x + LEAD, y),
        ));
        block.width = block.width.max(lane + 1);
    }
}
