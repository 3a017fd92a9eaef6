//! A student's successor tree, for any rule: how it grows, its check, its hints and its solution.

use std::sync::Arc;

use itertools::Itertools;

use super::{Edge, Growth, Node, Reason, Sketch};
use crate::analysis::prose::sequences::Legend;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::identify::{End, NodeId, Tree, Vector};
use crate::engine::model::{InputId, Names, Word, ids};
use crate::format::ReadError;
use crate::format::words::write_word;
use crate::tutor::{Checked, Code, Mistake, Pass, Unfit, Worked};

pub struct SuccessorGrowth {
    legend: Arc<dyn Legend + Send + Sync>,
    edges: Names<Edge>,
    /// Up to its first goal, or whole.
    tree: Tree,
}

/// Where a mistake was made, for a task that can say more about it.
pub struct Slip<'a> {
    pub word: &'a [InputId],
    /// What was typed there, if that is the mistake; otherwise the ending is.
    pub typed: Option<&'a Vector>,
}

const ALL_STATES: usize = usize::MAX;

fn path_of(word: &[InputId]) -> Vec<Edge> {
    word.iter().map(|input| Edge::new(input.index())).collect()
}

fn keyword(end: End) -> &'static str {
    match end {
        End::Goal => "goal",
        End::Dead => "dead",
        End::Repeat(_) => "repeat",
        End::Undefined => "undefined",
    }
}

impl SuccessorGrowth {
    pub fn new(legend: Arc<dyn Legend + Send + Sync>) -> Result<Self, Unfit> {
        const MOST_NODES: usize = 500;
        let mut tree = Tree::new(&*legend);
        tree.grow(&*legend, MOST_NODES, &mut Budget::default())?;
        let ends = tree.goal().is_some() || tree.is_closed();
        Unfit::unless(ends, "the tree is too large to grow by hand")?;
        Unfit::unless(tree.node_count() > 1, "the tree is only its root")?;
        let edges = legend.inputs().iter().collect();
        Ok(Self {
            legend,
            edges,
            tree,
        })
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// The rule, and how far to grow.
    pub fn question(&self) -> String {
        format!(
            "{} Grow it level by level, until a goal or until all branches end.",
            self.legend.rule()
        )
    }

    fn spell(&self, word: &[InputId]) -> String {
        write_word(word, self.legend.inputs())
    }

    fn written(&self, word: &[InputId]) -> String {
        let vector = self.legend.vector_after(word);
        vector.map_or("-".to_owned(), |vector| {
            self.legend.write(&vector, ALL_STATES)
        })
    }

    /// The reason in full, as in "it ends: ...".
    fn why(&self, tree: &Tree, end: End) -> String {
        match end {
            End::Repeat(earlier) if earlier.index() == 0 => "it repeats the root".to_owned(),
            End::Repeat(earlier) => format!("it repeats node {}", self.spell(&tree.word(earlier))),
            End::Undefined => "its input is undefined in some state".to_owned(),
            End::Goal | End::Dead => self.legend.reason(end).unwrap_or_default().to_owned(),
        }
    }

    /// The true tree, with every node down to this level.
    fn grown_to(&self, depth: usize, budget: &mut Budget) -> Result<Tree, GaveUp> {
        let mut tree = Tree::new(&*self.legend);
        for _ in 0..depth {
            for _ in tree.node_count()..tree.promised_count() {
                tree.step(&*self.legend, budget)?;
            }
        }
        Ok(tree)
    }

    /// Every level above the first goal must be whole, and the next needs one goal. `explain` may
    /// add to a mistake.
    pub fn check(
        &self,
        text: &str,
        budget: &mut Budget,
        explain: impl Fn(Mistake, Slip<'_>) -> Mistake,
    ) -> Checked {
        let sketch = Sketch::read(text, self)?;
        let last = NodeId::new(self.tree.node_count() - 1);
        let depth = self.tree.word(last).len();
        let mut tree = self.grown_to(depth, budget)?;
        let mut goal = None;
        let given = sketch.nodes.iter().filter(|(path, _)| !path.is_empty());
        for (path, node) in given.sorted_by_key(|(path, _)| path.len()) {
            let word: Word = path.iter().map(|edge| InputId::new(edge.index())).collect();
            let (name, above) = (self.spell(&word), &path[..path.len() - 1]);
            let parent = sketch.nodes.get(above);
            if !above.is_empty() && parent.is_none_or(|parent| parent.ending.is_some()) {
                let reason = format!("Node {name} hangs under a node that is missing or ended.");
                return Mistake::new(Code::NodeWithoutParent, reason)
                    .at_cell(&name, "")
                    .fail();
            }
            // Its parent has passed as an inner node, so the true tree comes to it.
            while tree.find(&word).is_none() && tree.step(&*self.legend, budget)? {}
            let end = tree.find(&word).and_then(|found| tree.end(found));
            let typed = match end {
                Some(End::Undefined) => None,
                _ if node.text.is_empty() || node.text == "-" => Some(Vector::default()),
                _ => Some(node.parse(|text| self.legend.read(text))?),
            };
            let truth = self.legend.vector_after(&word).unwrap_or_default();
            let typed = typed.filter(|typed| !self.legend.same(typed, &truth));
            let mistake = match typed {
                Some(_) => Some(Mistake::new(
                    Code::WrongVector,
                    format!("Node {name} is not right."),
                )),
                None => self.wrong_ending(&tree, &name, end, node),
            };
            if let Some(mistake) = mistake {
                let (word, typed) = (&word[..], typed.as_ref());
                return explain(mistake.at_cell(&name, ""), Slip { word, typed }).fail();
            }
            goal = goal.or((end == Some(End::Goal) && word.len() == depth).then_some(name));
        }
        let is_needed = |word: &Word| goal.is_none() || word.len() < depth;
        if let Some(word) = self.first_missing(&sketch).filter(is_needed) {
            let name = self.spell(&word);
            let reason = format!("Right so far. Go on with node {name}.");
            return Mistake::new(Code::EmptyCell, reason)
                .at_cell(&name, "")
                .fail();
        }
        Ok(Pass::plain().remarking(match goal {
            Some(word) => format!("The way to the goal, {word}, is a shortest such word."),
            None => "Every branch has ended and none is a goal, so there is none.".to_owned(),
        }))
    }

    fn wrong_ending(
        &self,
        tree: &Tree,
        name: &str,
        end: Option<End>,
        node: &Node,
    ) -> Option<Mistake> {
        let (code, reason) = match (&node.ending, end) {
            (given, end) if given.as_ref().map(|r| r.keyword) == end.map(keyword) => return None,
            (None, Some(end)) => (
                Code::LeafNotEnded,
                format!("Node {name} must end: {}.", self.why(tree, end)),
            ),
            (Some(_), Some(end)) => {
                let why = self.why(tree, end);
                (
                    Code::WrongReason,
                    format!("Node {name} does end, but for another reason: {why}."),
                )
            }
            (given, None) => {
                let claim = &given.as_ref()?.meaning;
                (
                    Code::EndedTooSoon,
                    format!("Node {name} goes on: it is not so that {claim}."),
                )
            }
        };
        Some(Mistake::new(code, reason))
    }

    fn words(&self) -> impl Iterator<Item = Word> {
        ids(self.tree.node_count())
            .skip(1)
            .map(|node| self.tree.word(node))
    }

    fn first_missing(&self, sketch: &Sketch) -> Option<Word> {
        self.words()
            .find(|word| !sketch.nodes.contains_key(&path_of(word)))
    }

    /// `idea` says how one input changes a node.
    pub fn hints(&self, text: &str, idea: &str) -> [String; 3] {
        let sketch = Sketch::salvage(text, self);
        let word = self.first_missing(&sketch).or_else(|| self.words().last());
        let word = word.unwrap_or_default();
        let (above, input) = word.split_at(word.len().saturating_sub(1));
        let (name, input) = (self.spell(&word), self.spell(input));
        let end = self.tree.find(&word).and_then(|node| self.tree.end(node));
        let end = end.map_or("It goes on".to_owned(), |end| {
            format!("It ends: {}", self.why(&self.tree, end))
        });
        [
            idea.to_owned(),
            format!(
                "For node {name}, take {} through column {input}.",
                self.written(above)
            ),
            format!("Node {name} is {}. {end}.", self.written(&word)),
        ]
    }

    pub fn solve(&self) -> Worked {
        let reasons = self.reasons();
        let node = |word: Word| {
            let end = self.tree.find(&word).and_then(|node| self.tree.end(node));
            let ending = reasons.iter().find(|r| Some(r.keyword) == end.map(keyword));
            (
                path_of(&word),
                Node::new(self.written(&word), ending.cloned()),
            )
        };
        let nodes = self.words().map(node).collect();
        let explanation = match self.tree.goal_word() {
            Some(word) => format!("The first goal is node {}.", self.spell(&word)),
            None => "Every branch ends without a goal, so there is no such word.".to_owned(),
        };
        Worked::new(Sketch { nodes }.write(self), explanation)
    }
}

impl Growth for SuccessorGrowth {
    fn edges(&self) -> &Names<Edge> {
        &self.edges
    }

    fn root(&self) -> Option<String> {
        Some(self.written(&[]))
    }

    fn branches(&self, _: &Sketch, _: &[Edge]) -> Vec<Edge> {
        self.edges.ids().collect()
    }

    fn reasons(&self) -> Vec<Reason> {
        let reason = |end, meaning: Option<&str>| {
            Some(Reason {
                keyword: keyword(end),
                meaning: meaning?.to_owned(),
                success: end == End::Goal,
            })
        };
        let undefined = self.legend.has_gaps().then_some("its input is undefined");
        let all = [
            reason(End::Dead, self.legend.reason(End::Dead)),
            reason(
                End::Repeat(NodeId::new(0)),
                Some("it repeats an earlier node"),
            ),
            reason(End::Goal, self.legend.reason(End::Goal)),
            reason(End::Undefined, undefined),
        ];
        all.into_iter().flatten().collect()
    }

    fn tidy(&self, text: &str) -> Result<String, ReadError> {
        if text.trim() != "-" {
            self.legend.read(text)?;
        }
        Ok(text.split_whitespace().join(" "))
    }

    fn how_to_fill(&self) -> String {
        "Write it like the root; no outputs needed.".to_owned()
    }

    fn how_to_write(&self) -> String {
        let keywords = self.reasons().into_iter().map(|r| r.keyword).join(", ");
        format!(
            "A node a line, as word = vector; the root is {}. A leaf ends with ! and one of: {keywords}",
            self.written(&[])
        )
    }
}
