//! Which nodes are states, which states are initial, and what their labels say.

use std::borrow::Cow;

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::graph::{Edge, Graph, TWO_IDS_ONE_NAME};
use super::labels::{EMPTY_NAME, decoded, without_entities};
use super::look::{Fill, Node};
use crate::engine::model::{Names, StateId};
use crate::format::ReadError;
use crate::format::draft::UNMARKED_INITIAL;
use crate::format::label::cut_outside;

/// How the ids of the nodes that start arrows come from begin.
pub(super) const START: &str = "__start";

/// The graph's attribute which, as `names=shown`, says that the labels name the states.
pub(super) const NAMES: &str = "names";

/// A graph without the nodes and edges that are only marks.
pub(super) struct States<'a> {
    /// The ids as in the file, with their entities.
    ids: Names<StateId>,
    pub nodes: Vec<Node<'a>>,
    pub edges: Vec<Edge>,
    /// The targets of the arrows from nowhere.
    entered: Vec<StateId>,
    /// The sources of the arrows to nowhere.
    pub left: Vec<StateId>,
}

/// The nodes that are not states: the loose ends of start and end arrows.
pub(super) fn marks(graph: &Graph<'_>, edges_have_outputs: bool) -> FixedBitSet {
    let mut entered = FixedBitSet::with_capacity(graph.nodes.len());
    let (mut left, mut labelled) = (entered.clone(), entered.clone());
    let is_caption: Vec<_> = graph.labels.iter().map(|l| l.is("start")).collect();
    let (mut captioned, mut marks) = (entered.clone(), entered.clone());
    for edge in &graph.edges {
        left.insert(edge.source.index());
        entered.insert(edge.target.index());
        match edge.label {
            Some(label) if is_caption[label.index()] => captioned.insert(edge.source.index()),
            Some(_) => labelled.extend([edge.source.index(), edge.target.index()]),
            None => {}
        }
    }
    let is_blank = |node: &Node<'_>| node.label.is_some_and(|label| label.raw.trim().is_empty());
    // A look that the states share marks nothing.
    let states = || {
        labelled
            .ones()
            .filter(|&at| entered[at])
            .map(|at| &graph.nodes[at])
    };
    let (faint_marks, blank_marks) = (!states().any(Node::is_faint), !states().any(is_blank));
    // Where no edge has a label, the lack of one sets no arrow apart.
    let names_mark = !graph.attributes.contains_key("kind") && !graph.labels.is_empty();
    for (at, (name, node)) in graph.names.names.iter().zip(&graph.nodes).enumerate() {
        let looks_it = faint_marks && node.is_faint();
        let is_mark = if name.starts_with(START) {
            !entered[at]
        } else if labelled[at] || entered[at] && left[at] {
            false
        } else if entered[at] || captioned[at] {
            looks_it
        } else {
            let names = ["", "start", "init", "initial", "begin", "entry"];
            let is_called_it = names_mark && names.contains(&&*name.to_lowercase());
            looks_it
                || blank_marks && is_blank(node)
                || left[at] && (edges_have_outputs || is_called_it)
        };
        marks.set(at, is_mark);
    }
    marks
}

impl<'a> States<'a> {
    pub fn of(graph: &mut Graph<'a>, marks: &FixedBitSet) -> Self {
        let mut image = vec![None; graph.nodes.len()];
        for (place, at) in marks.zeroes().enumerate() {
            image[at] = Some(StateId::new(place));
        }
        let (mut entered, mut left) = (Vec::new(), Vec::new());
        let mut edges = std::mem::take(&mut graph.edges);
        edges.retain_mut(|edge| {
            match (image[edge.source.index()], image[edge.target.index()]) {
                (Some(source), Some(target)) => {
                    (edge.source, edge.target) = (source, target);
                    return true;
                }
                (None, target) => entered.extend(target),
                (source, None) => left.extend(source),
            }
            false
        });
        let mut nodes = std::mem::take(&mut graph.nodes);
        let mut kept = image.iter();
        nodes.retain(|_| kept.next().is_some_and(Option::is_some));
        Self {
            ids: graph.names.names.select(marks.zeroes().map(StateId::new)),
            nodes,
            edges,
            entered,
            left,
        }
    }

    pub fn names(&self) -> Result<Names<StateId>, ReadError> {
        if !self.ids.iter().any(|id| id.contains('&')) {
            return Ok(self.ids.clone());
        }
        let name = |id| match id {
            EMPTY_NAME => Cow::Borrowed(""),
            _ => without_entities(id),
        };
        let names: Names<StateId> = self.ids.iter().map(name).collect();
        if names.len() < self.ids.len() {
            return Err(ReadError::at(0..0, TWO_IDS_ONE_NAME));
        }
        Ok(names)
    }

    /// The names in a graph that says that its labels give them, with Moore outputs or without.
    pub fn names_in_labels(&self, have_outputs: bool) -> Result<Names<StateId>, ReadError> {
        let names = self.in_every_label(|label| {
            let before_output = name_and_output(label).filter(|_| have_outputs);
            Some(before_output.map_or(label, |(name, _)| name))
        });
        let names: Names<StateId> = names.iter().flatten().collect();
        if names.len() < self.ids.len() {
            let cause = "the graph says `names=shown`, but two states have the same label";
            return Err(ReadError::at(0..0, cause));
        }
        Ok(names)
    }

    fn having(&self, look: impl Fn(&Node<'_>) -> bool) -> impl Iterator<Item = StateId> {
        (self.ids.ids()).filter(move |state| look(&self.nodes[state.index()]))
    }

    pub fn double_circles(&self) -> impl Iterator<Item = StateId> {
        self.having(|node| node.is_double())
    }

    /// The initial states, if anything marks them.
    pub fn initial(&self, circles_accept: bool, notes: &mut Vec<String>) -> Vec<StateId> {
        let flagged = self.having(|node| node.flagged_initial);
        let marked: Vec<_> = self.entered.iter().copied().chain(flagged).collect();
        if !marked.is_empty() {
            return marked;
        }
        let current = self.having(|node| node.is_current()).exactly_one().ok();
        let current = current.zip(Some("state marked as the current one"));
        let circled = self.double_circles().exactly_one().ok();
        let circled = circled
            .filter(|_| !circles_accept)
            .zip(Some("double circle"));
        let grey = self
            .having(|node| node.fill == Fill::Grey)
            .exactly_one()
            .ok();
        let Some((state, look)) = current.or(circled).or(grey.zip(Some("grey node"))) else {
            return Vec::new();
        };
        let name = &self.ids[state];
        notes.push(format!(
            "{UNMARKED_INITIAL} by an arrow; took {name}, the only {look}"
        ));
        vec![state]
    }

    fn label(&self, state: StateId) -> Cow<'_, str> {
        let id = &self.ids[state];
        match self.nodes[state.index()].label {
            Some(label) if label.has_placeholder("N") => label.text().replace(r"\N", id).into(),
            Some(label) => label.text(),
            None => Cow::Borrowed(id),
        }
    }

    /// What `pick` finds in each state's label, if it finds something in all.
    fn in_every_label(&self, pick: impl Fn(&str) -> Option<&str>) -> Option<Vec<String>> {
        let found = |state| Some(decoded(pick(self.label(state).trim())?.trim()).into_owned());
        self.ids.ids().map(found).collect()
    }

    /// The outputs of `name | output`, `{ name | output }` or `name / output` on every state.
    pub fn written_outputs(&self) -> Option<Vec<String>> {
        self.in_every_label(own_output)
    }

    /// As [`States::written_outputs`], where states without one are silent.
    pub fn partly_written_outputs(&self) -> Vec<String> {
        let all = self.in_every_label(|label| own_output(label).or(Some("")));
        all.unwrap_or_default()
    }

    /// Outputs that nothing marks as such, and where they were found.
    pub fn guessed_outputs(&self) -> Option<(Vec<String>, &'static str)> {
        let below = self.in_every_label(|label| Some(label.split_once('\n')?.1));
        let repeated = || {
            let labels = self.in_every_label(|label| Some(label).filter(|l| !l.is_empty()));
            labels.filter(|labels| !labels.iter().all_unique())
        };
        let partly =
            || Some(self.partly_written_outputs()).filter(|all| all.iter().any(|o| !o.is_empty()));
        (below.zip(Some("the second line of each state's label")))
            .or_else(|| partly().zip(Some("what follows `/` or `|` in a state's label")))
            .or_else(|| repeated().zip(Some("each state's label")))
    }
}

fn name_and_output(label: &str) -> Option<(&str, &str)> {
    let record = label
        .strip_prefix('{')
        .and_then(|rest| rest.strip_suffix('}'));
    let fields = cut_outside(record.unwrap_or(label), b'|');
    fields.or_else(|| cut_outside(label, b'/'))
}

fn own_output(label: &str) -> Option<&str> {
    Some(name_and_output(label)?.1)
}
