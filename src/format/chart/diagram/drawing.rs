//! A state diagram as it is drawn, and the states that its forks and joins imply.

use std::borrow::Cow;
use std::iter::successors;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::model::MAX_NESTING;
use crate::engine::model::chart::BadTree;
use crate::format::{ReadError, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum NodeKind {
    State,
    Start,
    End,
    History {
        deep: bool,
    },
    Choice,
    Fork,
    Join,
    /// An entry or exit point, through which arrows pass.
    Point,
}

/// A region of a composite state, or the top of the diagram.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub holder: Option<usize>,
    pub region: usize,
}

pub(super) struct Node<'a> {
    pub id: String,
    pub kind: NodeKind,
    pub place: Place,
    pub span: Span,
    /// 0 unless it is composite.
    pub regions: usize,
    pub descriptions: Vec<Cow<'a, str>>,
}

pub(super) struct Link<'a> {
    pub source: usize,
    pub target: usize,
    pub label: Cow<'a, str>,
    pub span: Span,
}

#[derive(Default)]
pub(super) struct Drawing<'a> {
    pub nodes: Vec<Node<'a>>,
    pub links: Vec<Link<'a>>,
}

impl<'a> Node<'a> {
    pub fn new(id: String, kind: NodeKind, place: Place, span: Span) -> Self {
        Self {
            id,
            kind,
            place,
            span,
            regions: 0,
            descriptions: Vec::new(),
        }
    }

    pub fn describe(&mut self, text: Cow<'a, str>) {
        self.descriptions
            .extend(Some(text).filter(|text| !text.is_empty()));
    }
}

impl<'a> Drawing<'a> {
    pub fn add(&mut self, node: Node<'a>) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// The node, the composite that holds it, and so on.
    fn outward(&self, node: usize) -> impl Iterator<Item = usize> {
        successors(Some(node), |&node| self.nodes[node].place.holder)
    }

    /// A state that a `[*]` starts lies in its region, though an earlier or a later line would
    /// put it elsewhere.
    pub fn gather_starts(&mut self) {
        for at in 0..self.links.len() {
            let Link { source, target, .. } = self.links[at];
            let Node { kind, place, .. } = self.nodes[source];
            let around = |node| self.outward(node).take(MAX_NESTING);
            if kind == NodeKind::Start
                && place.holder.is_some()
                && around(target).all(|node| self.nodes[node].place != place)
                && around(source).all(|node| node != target)
            {
                self.nodes[target].place = place;
            }
        }
    }

    /// Tells by its arrows what a shape is. A fork and a join are drawn alike; a point that
    /// leads nowhere, or an end that leads on, is a state.
    pub fn settle_kinds(&mut self) {
        let entering = self.links.iter().counts_by(|link| link.target);
        let leaving = self.links.iter().counts_by(|link| link.source);
        for (at, node) in self.nodes.iter_mut().enumerate() {
            let [entering, leaving] =
                [&entering, &leaving].map(|all| all.get(&at).copied().unwrap_or(0));
            node.kind = match (node.kind, entering, leaving) {
                (NodeKind::Fork, 2.., 1) => NodeKind::Join,
                (NodeKind::Join, 1, 2..) => NodeKind::Fork,
                (NodeKind::Point, _, 0) | (NodeKind::End, _, 1..) => NodeKind::State,
                (NodeKind::Point, ..) => NodeKind::Choice,
                (kind, ..) => kind,
            };
        }
    }

    pub fn check_nesting(&self) -> Result<(), ReadError> {
        for (index, node) in self.nodes.iter().enumerate() {
            let above = self.outward(index).skip(1).take(MAX_NESTING).collect_vec();
            let cause = if above.contains(&index) {
                format!("`{}` is drawn inside itself", node.id)
            } else if above.len() == MAX_NESTING {
                BadTree::TooDeep.to_string()
            } else if node.regions > 0 && node.kind != NodeKind::State {
                format!(
                    "`{}` is a choice, fork or join, which holds no states",
                    node.id
                )
            } else {
                continue;
            };
            return Err(ReadError::at(node.span.clone(), cause));
        }
        Ok(())
    }

    fn are_concurrent(&self, one: usize, other: usize) -> bool {
        let places = |node| self.outward(node).map(|node| self.nodes[node].place);
        places(one).any(|a| places(other).any(|b| a.holder == b.holder && a.region != b.region))
    }

    fn of_kind(&self, kind: NodeKind) -> Vec<usize> {
        self.nodes
            .iter()
            .positions(|node| node.kind == kind)
            .collect()
    }

    /// A fork whose branches are drawn side by side gets a composite with a region for each.
    pub fn enclose_forks(&mut self) {
        for fork in self.of_kind(NodeKind::Fork) {
            let out = self.links.iter().filter(|link| link.source == fork);
            let heads = out.map(|link| link.target).unique().collect_vec();
            let places = heads.iter().map(|&head| self.nodes[head].place);
            let (Ok(place), 2..) = (places.dedup().exactly_one(), heads.len()) else {
                continue;
            };
            let branches = heads.iter().map(|&head| self.branch(fork, head, &heads));
            let branches = branches.collect_vec();
            let Node { id, span, .. } = &self.nodes[fork];
            let mut whole = Node::new(
                format!("{id}_branches"),
                NodeKind::State,
                place,
                span.clone(),
            );
            whole.regions = heads.len();
            let holder = Some(self.add(whole));
            for (region, members) in branches.into_iter().enumerate() {
                for member in members {
                    self.nodes[member].place = Place { holder, region };
                }
            }
        }
    }

    /// The nodes beside `head` that cannot be reached but through it.
    fn branch(&self, fork: usize, head: usize, heads: &[usize]) -> FxHashSet<usize> {
        let place = self.nodes[head].place;
        let lifted =
            |node| (self.outward(node).find(|&n| self.nodes[n].place == place)).unwrap_or(node);
        let mut onward = FxHashMap::<_, Vec<_>>::default();
        for link in &self.links {
            onward
                .entry(lifted(link.source))
                .or_default()
                .push(lifted(link.target));
        }
        let reached = |mut stack: Vec<usize>, may_enter: &dyn Fn(usize) -> bool| {
            let mut seen = FxHashSet::from_iter(stack.iter().copied());
            while let Some(node) = stack.pop() {
                let next = onward.get(&node).into_iter().flatten().copied();
                stack.extend(next.filter(|&next| may_enter(next) && seen.insert(next)));
            }
            seen
        };
        let is_inner = |node: usize| {
            let candidate = &self.nodes[node];
            candidate.place == place
                && candidate.kind != NodeKind::End
                && node != fork
                && !heads.contains(&node)
        };
        let mut members = reached(vec![head], &is_inner);
        let outsiders = onward
            .keys()
            .copied()
            .filter(|node| !members.contains(node));
        let shared = reached(outsiders.collect(), &is_inner);
        members.retain(|node| !shared.contains(node));
        members
    }

    /// Each branch gets a state in which it waits at a join. Gives each join with those states.
    /// A join of branches that are never active together only merges them, as a choice does.
    pub fn wait_at_joins(&mut self) -> Vec<(usize, Vec<usize>)> {
        let mut joins = Vec::new();
        for join in self.of_kind(NodeKind::Join) {
            let incoming = self.links.iter().positions(|link| link.target == join);
            let incoming = incoming.collect_vec();
            let sources = incoming
                .iter()
                .map(|&link| self.links[link].source)
                .collect_vec();
            if sources
                .iter()
                .all(|&source| !self.are_concurrent(sources[0], source))
            {
                self.nodes[join].kind = NodeKind::Choice;
                continue;
            }
            let mut waiting: Vec<usize> = Vec::new();
            for (link, source) in incoming.into_iter().zip(sources) {
                let shared = waiting
                    .iter()
                    .find(|&&wait| !self.are_concurrent(wait, source));
                let wait = shared.copied().unwrap_or_else(|| {
                    let Node {
                        id, place, span, ..
                    } = &self.nodes[source];
                    let wait =
                        Node::new(format!("{id}_done"), NodeKind::State, *place, span.clone());
                    waiting.push(self.nodes.len());
                    self.add(wait)
                });
                self.links[link].target = wait;
            }
            joins.push((join, waiting));
        }
        joins
    }
}
