//! From the boxes of a diagram to the state tree.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::drawing::{Drawing, NodeKind, Place};
use crate::engine::model::StateId;
use crate::engine::model::chart::{Shape, Tree};
use crate::format::ReadError;

pub(super) struct States {
    pub tree: Tree,
    /// For each node, the state that it is, if any.
    pub of_node: Vec<Option<StateId>>,
    /// For each place, the OR state that its `[*]` starts.
    pub of_place: FxHashMap<Place, StateId>,
}

struct Builder<'a> {
    drawing: &'a Drawing<'a>,
    members: FxHashMap<Place, Vec<usize>>,
    /// The ids that the diagram uses, which no made-up name may take.
    taken: FxHashSet<&'a str>,
    states: States,
}

impl States {
    pub fn of(drawing: &Drawing) -> Result<Self, ReadError> {
        let is_state = |kind| {
            matches!(
                kind,
                NodeKind::State | NodeKind::End | NodeKind::History { .. }
            )
        };
        let mut members = FxHashMap::<_, Vec<_>>::default();
        for (index, node) in drawing.nodes.iter().enumerate() {
            if is_state(node.kind) {
                members.entry(node.place).or_default().push(index);
            }
        }
        let mut builder = Builder {
            drawing,
            members,
            taken: drawing.nodes.iter().map(|node| node.id.as_str()).collect(),
            states: States {
                tree: Tree::default(),
                of_node: vec![None; drawing.nodes.len()],
                of_place: FxHashMap::default(),
            },
        };
        builder.fill(Place::default(), Tree::ROOT)?;
        let States { tree, of_node, .. } = &builder.states;
        tree.check().map_err(|(state, why)| {
            let node = of_node
                .iter()
                .position(|&drawn_state| drawn_state == Some(state));
            let span = node.map(|node| drawing.nodes[node].span.clone());
            ReadError::at(span.unwrap_or_default(), why.to_string())
        })?;
        Ok(builder.states)
    }
}

impl Builder<'_> {
    fn members(&self, place: Place) -> Vec<usize> {
        self.members.get(&place).cloned().unwrap_or_default()
    }

    /// No dot joins the parts, as the completion of `A.1` would count as that of `A`.
    fn made_up(&self, parent: StateId, part: &str) -> String {
        let tree = &self.states.tree;
        let mut name = match parent {
            Tree::ROOT => part.to_owned(),
            _ => format!("{}_{part}", tree.name(parent)),
        };
        while self.taken.contains(name.as_str()) || tree.find(&name).is_some() {
            name.push('_');
        }
        name
    }

    fn add(
        &mut self,
        name: &str,
        shape: Shape,
        parent: StateId,
        node: usize,
    ) -> Result<StateId, ReadError> {
        let added = self.states.tree.add(name, shape, parent);
        added.map_err(|why| ReadError::at(self.drawing.nodes[node].span.clone(), why.to_string()))
    }

    fn fill(&mut self, place: Place, parent: StateId) -> Result<(), ReadError> {
        self.states.of_place.insert(place, parent);
        // An end is no default, unless it is all there is.
        let is_end = |&node: &usize| self.drawing.nodes[node].kind == NodeKind::End;
        let members = self.members(place).into_iter().sorted_by_key(is_end);
        members
            .into_iter()
            .try_for_each(|node| self.state(node, parent))
    }

    fn state(&mut self, index: usize, parent: StateId) -> Result<(), ReadError> {
        let (node, holder) = (&self.drawing.nodes[index], Some(index));
        let places = (0..node.regions).map(|region| Place { holder, region });
        let places = places
            .filter(|place| self.members.contains_key(place))
            .collect_vec();
        let (name, shape) = match node.kind {
            NodeKind::End if node.id != "[*]" => (node.id.clone(), Shape::Final),
            NodeKind::End => (self.made_up(parent, "end"), Shape::Final),
            NodeKind::History { deep } if !node.id.starts_with('[') => {
                (node.id.clone(), Shape::History { deep })
            }
            NodeKind::History { deep } => {
                let name = self.made_up(parent, node.id.trim_matches(['[', ']']));
                (name, Shape::History { deep })
            }
            _ if node.id == "[*]" => (self.made_up(parent, "start"), Shape::Basic),
            _ if places.is_empty() => (node.id.clone(), Shape::Basic),
            _ if places.len() == 1 => (node.id.clone(), Shape::Or),
            _ => (node.id.clone(), Shape::And),
        };
        let state = self.add(&name, shape, parent, index)?;
        self.states.of_node[index] = Some(state);
        for (number, &place) in (1..).zip(&places) {
            match self.members(place)[..] {
                _ if shape == Shape::Or => self.fill(place, state)?,
                // A region that is one composite state needs no name besides that state's.
                [only] if self.is_whole_region(only) => self.state(only, state)?,
                _ => {
                    let name = self.made_up(state, &number.to_string());
                    let region = self.add(&name, Shape::Or, state, index)?;
                    self.fill(place, region)?;
                }
            }
        }
        Ok(())
    }

    /// An arrow from the state to itself would leave all the regions, were it one of them.
    fn is_whole_region(&self, node: usize) -> bool {
        let mut links = self.drawing.links.iter();
        self.drawing.nodes[node].regions > 0 && !links.any(|l| l.source == node && l.target == node)
    }
}
