//! One round of transitions on plain sets, as the SCXML recommendation defines it.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::chart::Move;
use crate::engine::model::StateId;
use crate::engine::model::chart::{Chart, ChartTransitionId, Shape, Tree};

type Set = BTreeSet<StateId>;

pub struct Reference<'a> {
    pub chart: &'a Chart,
    pub active: Set,
    pub memory: BTreeMap<StateId, Vec<StateId>>,
}

impl Reference<'_> {
    fn domain(&self, id: ChartTransitionId) -> Option<StateId> {
        let (tree, transition) = (&self.chart.tree, self.chart.transition(id));
        let is_inside = |state, target| tree.lineage(target).skip(1).any(|above| above == state);
        let outward = tree
            .lineage(transition.source)
            .filter(|&s| s != transition.source || transition.internal);
        let mut compound =
            outward.filter(|&s| tree.shape(s) == Shape::Or && !transition.targets.is_empty());
        compound.find(|&state| {
            transition
                .targets
                .iter()
                .all(|&target| is_inside(state, target))
        })
    }

    fn exits(&self, transition: ChartTransitionId) -> Set {
        let inside = self
            .domain(transition)
            .into_iter()
            .flat_map(|domain| self.chart.tree.subtree(domain).skip(1));
        inside.filter(|state| self.active.contains(state)).collect()
    }

    fn select(&self, is_enabled: impl Fn(ChartTransitionId) -> bool) -> Vec<ChartTransitionId> {
        let (tree, source) = (&self.chart.tree, |transition| {
            self.chart.transition(transition).source
        });
        let mut enabled = Vec::new();
        for &leaf in self
            .active
            .iter()
            .filter(|&&state| tree.shape(state).is_leaf())
        {
            let first_leaving = |state| {
                self.chart
                    .transition_ids()
                    .find(|&transition| source(transition) == state && is_enabled(transition))
            };
            enabled.extend(
                tree.lineage(leaf)
                    .find_map(first_leaving)
                    .filter(|transition| !enabled.contains(transition)),
            );
        }
        let mut kept: Vec<ChartTransitionId> = Vec::new();
        for transition in enabled {
            let clashes = |other: &ChartTransitionId| {
                !self.exits(transition).is_disjoint(&self.exits(*other))
            };
            if kept
                .iter()
                .filter(|other| clashes(other))
                .all(|&other| tree.holds(source(other), source(transition)))
            {
                kept.retain(|other| !clashes(other));
                kept.push(transition);
            }
        }
        kept
    }

    /// Adds `targets`, and all that entering them from `domain` brings with it.
    pub fn add(&self, targets: &[StateId], domain: StateId, entered: &mut Set) {
        let tree = &self.chart.tree;
        let between = |target| {
            tree.lineage(target)
                .skip(1)
                .take_while(move |&state| state != domain)
        };
        entered.extend(targets.iter().flat_map(|&target| between(target)));
        targets
            .iter()
            .for_each(|&target| self.add_inside(target, entered));
        for holder in targets.iter().flat_map(|&target| between(target)) {
            self.add_missing_regions(holder, entered);
        }
    }

    fn add_missing_regions(&self, state: StateId, entered: &mut Set) {
        for &region in self.chart.tree.children(state) {
            if self.chart.tree.shape(state) == Shape::And && !entered.contains(&region) {
                self.add_inside(region, entered);
            }
        }
    }

    fn add_inside(&self, state: StateId, entered: &mut Set) {
        let (tree, default) = (&self.chart.tree, &self.chart.behaviour(state).default);
        let holder = tree.stands_for(state);
        entered.extend((holder == state).then_some(state));
        let first = tree.children(holder).get(..1).unwrap_or_default();
        let of_holder = &self.chart.behaviour(holder).default;
        let targets = match (self.memory.get(&state), tree.shape(holder)) {
            (Some(memory), _) => memory,
            _ if !default.is_empty() => default,
            (_, Shape::Or) if of_holder.is_empty() || *of_holder == [state] => first,
            (_, Shape::Or) => of_holder,
            _ => &[],
        };
        self.add(targets, holder, entered);
        self.add_missing_regions(holder, entered);
    }

    /// The exits, transitions and entries of a round, in order.
    pub fn round(&mut self, is_enabled: impl Fn(ChartTransitionId) -> bool) -> Vec<Move> {
        let (tree, transitions): (&Tree, _) = (&self.chart.tree, self.select(is_enabled));
        let left: Set = transitions
            .iter()
            .flat_map(|&transition| self.exits(transition))
            .collect();
        for &history in left.iter().flat_map(|&state| tree.histories(state)) {
            let holder = tree.stands_for(history);
            let is_kept = |&state: &StateId| match tree.shape(history) {
                Shape::History { deep: true } => {
                    tree.shape(state).is_leaf() && tree.holds(holder, state)
                }
                _ => tree.parent(state) == Some(holder),
            };
            self.memory.insert(
                history,
                self.active.iter().copied().filter(is_kept).collect(),
            );
        }
        let mut entered = Set::new();
        for &transition in &transitions {
            if let Some(domain) = self.domain(transition) {
                self.add(
                    &self.chart.transition(transition).targets,
                    domain,
                    &mut entered,
                );
            }
        }
        self.active = &(&self.active - &left) | &entered;
        let exits = left.into_iter().rev().map(Move::Exit);
        (exits
            .chain(transitions.into_iter().map(Move::Fire))
            .chain(entered.into_iter().map(Move::Enter)))
        .collect()
    }
}
