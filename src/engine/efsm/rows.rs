//! A machine's transitions, found by state and input.

use crate::engine::model::efsm::{Efsm, EfsmTransitionId, EventId};
use crate::engine::model::{StateId, ids};

/// The transitions of one state on one input, in the file's order.
pub(super) type Cell = (EventId, Vec<EfsmTransitionId>);

/// The cells of each state, by input.
#[derive(Clone, Debug)]
pub(super) struct Rows(Vec<Vec<Cell>>);

impl Rows {
    pub fn of(machine: &Efsm) -> Self {
        let mut order: Vec<EfsmTransitionId> = ids(machine.transitions.len()).collect();
        order.sort_by_key(|&id| machine.transition(id).event);
        let mut rows = vec![Vec::<Cell>::new(); machine.states.len()];
        for id in order {
            let transition = machine.transition(id);
            let row = &mut rows[transition.source.index()];
            match row.last_mut() {
                Some((event, transitions)) if *event == transition.event => transitions.push(id),
                _ => row.push((transition.event, vec![id])),
            }
        }
        Self(rows)
    }

    pub fn row(&self, state: StateId) -> &[Cell] {
        &self.0[state.index()]
    }

    pub fn on(&self, state: StateId, event: EventId) -> &[EfsmTransitionId] {
        let row = self.row(state);
        let found = row.binary_search_by_key(&event, |cell| cell.0);
        found.map_or(&[], |at| &row[at].1)
    }
}
