//! The part of a step that enters states: defaults, history and completion.

use super::step::{Done, Move, Stepper, World};
use crate::engine::model::StateId;
use crate::engine::model::chart::{Shape, Tree};

impl<W: World> Stepper<'_, W> {
    /// Enters what lies inside the active `state`, making for `targets` and else by default.
    pub(super) fn descend(&mut self, state: StateId, targets: &[StateId]) -> Done<W> {
        let tree = self.tree();
        let targets = if targets == [state] { &[] } else { targets };
        if let &[history] = targets
            && tree.stands_for(history) == state
        {
            return self.resume(history, state);
        }
        let children = tree.children(state);
        match (tree.shape(state), targets.first()) {
            (Shape::Or, Some(&target)) => {
                let after = children.partition_point(|&child| child <= target);
                self.enter(children[after - 1], targets)
            }
            (Shape::Or, None) => match self.take_default(state)? {
                true => self.descend(state, &self.plan.chart.behaviour(state).default),
                false => self.enter(children[0], &[]),
            },
            (Shape::And, _) => {
                let mut rest = targets;
                children.iter().try_for_each(|&region| {
                    let in_region;
                    (in_region, rest) =
                        rest.split_at(rest.partition_point(|&t| tree.holds(region, t)));
                    self.enter(region, in_region)
                })
            }
            (Shape::Final, _) => {
                self.complete_around(state);
                Ok(())
            }
            (Shape::Basic | Shape::History { .. }, _) => Ok(()),
        }
    }

    fn enter(&mut self, state: StateId, targets: &[StateId]) -> Done<W> {
        self.active.enter(self.tree(), state);
        self.world.note(Move::Enter(state));
        self.run(&self.plan.chart.behaviour(state).entry)?;
        self.descend(state, targets)
    }

    /// Runs the actions of a default, and tells whether it names its targets.
    fn take_default(&mut self, state: StateId) -> Result<bool, W::Stop> {
        let behaviour = self.plan.chart.behaviour(state);
        if !behaviour.on_default.is_empty() {
            self.world.note(Move::Default(state));
            self.run(&behaviour.on_default)?;
        }
        Ok(!behaviour.default.is_empty())
    }

    fn resume(&mut self, history: StateId, holder: StateId) -> Done<W> {
        let (plan, tree) = (self.plan, self.tree());
        let most = plan.memories(holder);
        let memory = self.world.recall(plan.slot(history, holder), 0..=most);
        if memory == 0 {
            let starts_here = plan.chart.behaviour(holder).default == [history];
            return match self.take_default(history)? {
                true => self.descend(holder, &plan.chart.behaviour(history).default),
                false if starts_here => self.enter(tree.children(holder)[0], &[]),
                false => self.descend(holder, &[]),
            };
        }
        let mut targets = match tree.shape(holder) {
            Shape::Or => vec![tree.children(holder)[memory - 1]],
            _ => tree.children(holder).to_vec(),
        };
        if tree.shape(history) == (Shape::History { deep: true }) {
            for state in std::mem::take(&mut targets) {
                self.recall_leaves(history, state, &mut targets);
            }
        }
        self.descend(holder, &targets)
    }

    fn recall_leaves(&mut self, history: StateId, state: StateId, leaves: &mut Vec<StateId>) {
        let children = self.tree().children(state);
        match self.tree().shape(state) {
            Shape::Or => {
                let slot = self.plan.slot(history, state);
                let memory = self.world.recall(slot, 1..=children.len());
                self.recall_leaves(history, children[memory - 1], leaves);
            }
            Shape::And => (children.iter()).for_each(|&c| self.recall_leaves(history, c, leaves)),
            _ => leaves.push(state),
        }
    }

    /// Notes where each state that is about to be left stands.
    pub(super) fn record_histories(&mut self) {
        let (plan, tree) = (self.plan, self.tree());
        let histories = self.scratch.leaving.iter().flat_map(|&s| tree.histories(s));
        for (slot, variable) in histories.flat_map(|&history| plan.slots_of(history)) {
            let child = self.active.child(slot.of);
            let memory = match tree.shape(slot.of) {
                _ if !self.active.contains(slot.of) => 0,
                Shape::Or => tree.children(slot.of).partition_point(|&c| c <= child),
                _ => 1,
            };
            self.world.remember(variable, memory);
        }
    }

    /// A final state completes its parent, and perhaps the AND states above that.
    fn complete_around(&mut self, last: StateId) {
        let tree = self.tree();
        for (height, state) in tree.lineage(last).enumerate().skip(1) {
            let may_complete = height == 1 || tree.shape(state) == Shape::And;
            if state == Tree::ROOT || !may_complete || !self.is_complete(state) {
                break;
            }
            self.world.note(Move::Complete(state));
            self.scratch.raised.extend(self.plan.completion(state));
        }
    }

    fn is_complete(&self, state: StateId) -> bool {
        let (tree, child) = (self.tree(), self.active.child(state));
        match tree.shape(state) {
            Shape::Or => tree.shape(child) == Shape::Final && self.active.contains(child),
            Shape::And => tree.children(state).iter().all(|&c| self.is_complete(c)),
            _ => false,
        }
    }
}
