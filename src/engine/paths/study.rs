//! All that is worth knowing of one cell, each part as far as it can be had quickly.

use itertools::Itertools;
use num_bigint::BigUint;

use super::{Column, Cover, Route, TransitionId, Walk, drop_redundant, smallest_cover, trim_loops};
use crate::engine::budget::{Budget, GaveUp};

/// What one power of the connection matrix says of the walks from a start to a goal.
#[derive(Clone, Debug)]
pub struct Study<'a> {
    /// The length of the walks.
    pub power: usize,
    /// The walks of that length, from every state.
    pub column: Column<'a>,
    /// `None` if counting took too much.
    pub count: Option<BigUint>,
    /// The transitions that no walk of the cell takes.
    pub lacking: Vec<TransitionId>,
    /// Where nothing is lacking.
    pub covers: Option<Covers>,
}

/// Ways to take every transition with the walks of one cell.
#[derive(Clone, Debug)]
pub struct Covers {
    /// What is left if, in order, each walk that adds nothing is dropped. Only for a small cell.
    pub kept: Option<Vec<Walk>>,
    /// As few walks as could be found.
    pub smallest: Cover,
    /// The smallest cover without the loops that add nothing.
    pub trimmed: Vec<Walk>,
}

impl<'a> Study<'a> {
    /// Counts the route's walks of length `power`, and covers the transitions with them.
    pub fn of(route: &mut Route<'a>, power: usize, budget: &mut Budget) -> Result<Self, GaveUp> {
        const SMALL_CELL_STEPS: usize = 1 << 16;
        let (graph, start) = (route.graph, route.start);
        let column = route.column(power, budget)?;
        let lacking = route.lacking(power, budget)?;
        let smallest = match lacking[..] {
            [] => smallest_cover(route, power, budget)?,
            _ => None,
        };
        let covers = smallest.map(|smallest| {
            let most = SMALL_CELL_STEPS / power.max(1);
            let cell = column.walks(start).take(most + 1).collect_vec();
            Covers {
                kept: (cell.len() <= most).then(|| drop_redundant(graph, cell)),
                trimmed: trim_loops(graph, &smallest.walks),
                smallest,
            }
        });
        let count = column.counts(budget).ok();
        Ok(Self {
            power,
            column,
            count: count.map(|mut counts| counts.swap_remove(start.index())),
            lacking,
            covers,
        })
    }
}
