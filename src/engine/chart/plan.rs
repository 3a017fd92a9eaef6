//! What is worked out once about a chart, so that each step is quick.

use std::iter::successors;

use crate::engine::model::StateId;
use crate::engine::model::chart::{Chart, ChartTransition, ChartTransitionId, Shape, Tree};
use crate::engine::model::efsm::{EventId, Value, VariableId};

/// One bit for each event, shared where there are many, and one for "no event".
pub(super) type Mask = u128;
const EVENTLESS: Mask = 1;

/// What one history state remembers of one state: 0 for nothing, else the number of the child.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub history: StateId,
    pub of: StateId,
}

/// A chart, with the tables that make a step quick.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(super) chart: Chart,
    /// For each state, its transitions in order of priority.
    leaving: Vec<Vec<ChartTransitionId>>,
    /// For each state, the events that it or a state inside it may take.
    listens: Vec<Mask>,
    /// For each event, the next more general one.
    general: Vec<Option<EventId>>,
    masks: Vec<Mask>,
    /// For each transition with a target, the state inside which all is left and entered afresh.
    domains: Vec<Option<StateId>>,
    /// For each state, the event that its completion counts as.
    completions: Vec<Option<EventId>>,
    /// Sorted. Their values follow those of the chart's variables.
    slots: Vec<Slot>,
}

fn bit(event: EventId) -> Mask {
    2 << (event.index() % (Mask::BITS as usize - 1))
}

impl Plan {
    /// Works out the tables.
    pub fn new(chart: Chart) -> Self {
        let (tree, events) = (&chart.tree, &chart.vocabulary.events);
        let mut leaving = vec![Vec::new(); tree.names().len()];
        let mut listens = vec![0; leaving.len()];
        for (id, transition) in chart.transition_ids().zip(&chart.transitions) {
            leaving[transition.source.index()].push(id);
            let bits = transition.events.iter().map(|&event| bit(event));
            listens[transition.source.index()] |= bits.reduce(|a, b| a | b).unwrap_or(EVENTLESS);
        }
        for state in tree.states().rev() {
            listens[tree.parent(state).unwrap_or(state).index()] |= listens[state.index()];
        }
        let general: Vec<_> = events.iter().map(|name| chart.more_general(name)).collect();
        let mask = |event| {
            let chain = successors(Some(event), |event: &EventId| general[event.index()]);
            chain.fold(0, |mask, event| mask | bit(event))
        };
        let completion = |state| {
            let name = chart.can_complete(state).then(|| chart.completion(state))?;
            chart.event_like(&name)
        };
        Self {
            masks: events.ids().map(mask).collect(),
            domains: chart.transitions.iter().map(|a| domain(tree, a)).collect(),
            completions: tree.names().ids().map(completion).collect(),
            slots: slots(&chart),
            leaving,
            listens,
            general,
            chart,
        }
    }

    /// The chart.
    pub fn chart(&self) -> &Chart {
        &self.chart
    }

    /// The history states, and what each must remember.
    pub fn slots(&self) -> &[Slot] {
        &self.slots
    }

    /// The values before the start: the variables' initial ones, and no memories.
    pub(super) fn blank_values(&self) -> Vec<Value> {
        let mut values = self.chart.vocabulary.initial_values();
        values.resize(values.len() + self.slots.len(), 0);
        values
    }

    /// The largest value of a slot for `state`.
    pub(super) fn memories(&self, state: StateId) -> usize {
        match self.chart.tree.shape(state) {
            Shape::Or => self.chart.tree.children(state).len(),
            _ => 1,
        }
    }

    /// The slots of a history state, each with the variable that holds it.
    pub(super) fn slots_of(&self, history: StateId) -> impl Iterator<Item = (Slot, VariableId)> {
        let first = self.slots.partition_point(|slot| slot.history < history);
        let slots = self.slots[first..].iter().copied();
        let variables = (self.chart.vocabulary.variables.len() + first..).map(VariableId::new);
        slots
            .take_while(move |slot| slot.history == history)
            .zip(variables)
    }

    /// The variable in which `history` remembers the state `of`, which it must have a slot for.
    pub(super) fn slot(&self, history: StateId, of: StateId) -> VariableId {
        let before = |slot: &Slot| (slot.history, slot.of) < (history, of);
        VariableId::new(self.chart.vocabulary.variables.len() + self.slots.partition_point(before))
    }

    #[inline]
    pub(super) fn mask(&self, event: Option<EventId>) -> Mask {
        event.map_or(EVENTLESS, |event| self.masks[event.index()])
    }

    /// False only if nothing in `state` takes an event of `mask`.
    #[inline]
    pub(super) fn may_take(&self, state: StateId, mask: Mask) -> bool {
        self.listens[state.index()] & mask != 0
    }

    /// The transitions from `state` that `event` sets off, in order of priority.
    #[inline]
    pub fn set_off(
        &self,
        state: StateId,
        event: Option<EventId>,
    ) -> impl Iterator<Item = ChartTransitionId> {
        let leaving = self.leaving[state.index()].iter().copied();
        leaving.filter(move |&transition| {
            let events = &self.chart.transition(transition).events;
            let mut chain = successors(event, |event| self.general[event.index()]);
            match event {
                Some(_) => chain.any(|event| events.contains(&event)),
                None => events.is_empty(),
            }
        })
    }

    #[inline]
    pub(super) fn domain(&self, transition: ChartTransitionId) -> Option<StateId> {
        self.domains[transition.index()]
    }

    pub(super) fn completion(&self, state: StateId) -> Option<EventId> {
        self.completions[state.index()]
    }
}

fn domain(tree: &Tree, transition: &ChartTransition) -> Option<StateId> {
    let ends = [*transition.targets.first()?, *transition.targets.last()?];
    let encloses = |&state: &StateId| {
        let inside = |&target: &StateId| target != state && tree.holds(state, target);
        tree.shape(state) == Shape::Or && ends.iter().all(inside)
    };
    let mut outward = tree
        .lineage(transition.source)
        .skip(usize::from(!transition.internal));
    outward.find(encloses)
}

/// A history state that nothing leads to needs no memory.
fn slots(chart: &Chart) -> Vec<Slot> {
    let tree = &chart.tree;
    let defaults = chart
        .behaviours
        .iter()
        .flat_map(|behaviour| &behaviour.default);
    let targets = chart
        .transitions
        .iter()
        .flat_map(|a| &a.targets)
        .chain(defaults);
    let mut used: Vec<_> = (targets.copied().filter(|&s| tree.shape(s).is_history())).collect();
    used.sort_unstable();
    used.dedup();
    let of_one = |history| {
        let holder = tree.stands_for(history);
        let deep = tree.shape(history) == Shape::History { deep: true };
        let inner = tree.subtree(holder).skip(1).take_while(move |_| deep);
        let inner = inner.filter(|&state| tree.shape(state) == Shape::Or);
        (std::iter::once(holder).chain(inner)).map(move |of| Slot { history, of })
    };
    used.into_iter().flat_map(of_one).collect()
}
