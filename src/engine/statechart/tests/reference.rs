//! One round of transitions on plain sets, as the SCXML recommendation defines it.

use std::collections::{BTreeMap, BTreeSet};

use crate::engine::model::StateId;
use crate::engine::model::chart::{ArrowId, Chart, Shape, Tree};
use crate::engine::statechart::Move;

type Set = BTreeSet<StateId>;

pub struct Reference<'a> {
    pub chart: &'a Chart,
    pub active: Set,
    pub memory: BTreeMap<StateId, Vec<StateId>>,
}

impl Reference<'_> {
    fn domain(&self, id: ArrowId) -> Option<StateId> {
        let (tree, arrow) = (&self.chart.tree, self.chart.arrow(id));
        let is_inside = |state, target| tree.lineage(target).skip(1).any(|above| above == state);
        let outward = tree
            .lineage(arrow.source)
            .filter(|&s| s != arrow.source || arrow.internal);
        let mut compound =
            outward.filter(|&s| tree.shape(s) == Shape::Or && !arrow.targets.is_empty());
        compound.find(|&state| arrow.targets.iter().all(|&target| is_inside(state, target)))
    }

    fn exits(&self, arrow: ArrowId) -> Set {
        let inside = self
            .domain(arrow)
            .into_iter()
            .flat_map(|domain| self.chart.tree.subtree(domain).skip(1));
        inside.filter(|state| self.active.contains(state)).collect()
    }

    fn select(&self, is_enabled: impl Fn(ArrowId) -> bool) -> Vec<ArrowId> {
        let (tree, source) = (&self.chart.tree, |arrow| self.chart.arrow(arrow).source);
        let mut enabled = Vec::new();
        for &leaf in self
            .active
            .iter()
            .filter(|&&state| tree.shape(state).is_leaf())
        {
            let own = |state| {
                self.chart
                    .arrow_ids()
                    .find(|&arrow| source(arrow) == state && is_enabled(arrow))
            };
            enabled.extend(
                tree.lineage(leaf)
                    .find_map(own)
                    .filter(|arrow| !enabled.contains(arrow)),
            );
        }
        let mut kept: Vec<ArrowId> = Vec::new();
        for arrow in enabled {
            let clashes = |other: &ArrowId| !self.exits(arrow).is_disjoint(&self.exits(*other));
            if kept
                .iter()
                .filter(|other| clashes(other))
                .all(|&other| tree.holds(source(other), source(arrow)))
            {
                kept.retain(|other| !clashes(other));
                kept.push(arrow);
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
    pub fn round(&mut self, is_enabled: impl Fn(ArrowId) -> bool) -> Vec<Move> {
        let (tree, arrows): (&Tree, _) = (&self.chart.tree, self.select(is_enabled));
        let left: Set = arrows.iter().flat_map(|&arrow| self.exits(arrow)).collect();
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
        for &arrow in &arrows {
            if let Some(domain) = self.domain(arrow) {
                self.add(&self.chart.arrow(arrow).targets, domain, &mut entered);
            }
        }
        self.active = &(&self.active - &left) | &entered;
        let exits = left.into_iter().rev().map(Move::Exit);
        (exits
            .chain(arrows.into_iter().map(Move::Fire))
            .chain(entered.into_iter().map(Move::Enter)))
        .collect()
    }
}
