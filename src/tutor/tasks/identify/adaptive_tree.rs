//! Build a decision tree that tells the starting state.

use std::sync::Arc;

use itertools::Itertools;

use super::{both, complete_mealy, deal_with, exhibits, runs};
use crate::engine::budget::Budget;
use crate::engine::generate::Wanted;
use crate::engine::identify::{DecisionTree, Game, Position, Sequence, adaptive, shortest};
use crate::engine::model::{InputId, Mealy, Names, OutputId, StateId, Word};
use crate::format::words::{quote, write_word};
use crate::format::{ReadError, known_state};
use crate::tutor::shapes::game::BlackBox;
use crate::tutor::shapes::tree::{Edge, Growth, Node, Reason, Sketch};
use crate::tutor::shapes::{Shape, unquoted};
use crate::tutor::wording::counted;
use crate::tutor::{Checked, Deal, Exhibit, Instance, Mistake, Pass, Question};
use crate::tutor::{Task, TaskKind, Turn, Unfit, Worked};

pub const KIND: TaskKind = TaskKind {
    name: "adaptive-tree",
    settings: &[(
        "no-preset",
        "whether a drawn machine has no distinguishing sequence",
    )],
    deal,
    pose: |instance| Ok(Box::new(AdaptiveTree::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let machine = deal_with(Wanted::Adaptive, Some(true), deal)?;
    let is_asked = deal.instance.optional("no-preset")? == Some(true);
    let has_preset = || {
        shortest(&machine, Sequence::Distinguishing, deal.budget)
            .found()
            .is_some()
    };
    Unfit::unless(
        !is_asked.then(has_preset).unwrap_or(false),
        "the machine has a preset sequence",
    )
}

#[derive(Clone, Copy)]
enum Choice {
    Apply(InputId),
    Started(StateId),
}

/// How a student's decision tree grows.
struct Decisions {
    machine: Mealy,
    edges: Names<Edge>,
}

fn edge(output: Option<OutputId>) -> Edge {
    Edge::new(output.unwrap_or_default().index())
}

impl Decisions {
    /// `apply a` or `state A`. The keyword may be left out unless an input has the state's name.
    fn read(&self, text: &str) -> Result<Choice, ReadError> {
        let after = |keyword: &str| {
            let (first, rest) = text.trim().split_once(' ')?;
            first.eq_ignore_ascii_case(keyword).then(|| unquoted(rest))
        };
        let (inputs, states) = (self.machine.inputs(), self.machine.states());
        let whole = 0..text.len();
        if let Some(name) = after("state") {
            return known_state(states, &name, whole).map(Choice::Started);
        }
        let name = after("apply").unwrap_or_else(|| unquoted(text));
        let state = states.find(&name).filter(|_| after("apply").is_none());
        let choice = inputs
            .find(&name)
            .map(Choice::Apply)
            .or(state.map(Choice::Started));
        choice.ok_or_else(|| ReadError::at(whole, format!("`{name}` is no input and no state")))
    }

    fn write(&self, choice: Choice) -> String {
        match choice {
            Choice::Apply(input) => format!("apply {}", quote(&self.machine.inputs()[input])),
            Choice::Started(state) => format!("state {}", quote(&self.machine.states()[state])),
        }
    }

    fn branches_of(&self, position: &Position, input: InputId) -> Vec<(Edge, Position)> {
        let branches = position.branches(&self.machine, Game::NameStart, input);
        let branches = branches.unwrap_or_default().into_iter();
        branches
            .map(|(output, next)| (edge(output), next))
            .collect()
    }

    /// Every node that can be reached, parents first: its path, its inputs and what is known there.
    fn walk(&self, sketch: &Sketch) -> Vec<(Vec<Edge>, Word, Position)> {
        let mut nodes = vec![(Vec::new(), Word::new(), Position::start(&self.machine))];
        let mut index = 0;
        while let Some((path, word, position)) = nodes.get(index).cloned() {
            let choice = sketch.nodes.get(&path).map(|node| self.read(&node.text));
            if let Some(Ok(Choice::Apply(input))) = choice {
                let child = |(edge, next)| {
                    (
                        [&path[..], &[edge]].concat(),
                        [&word[..], &[input]].concat(),
                        next,
                    )
                };
                nodes.extend(self.branches_of(&position, input).into_iter().map(child));
            }
            index += 1;
        }
        nodes
    }
}

impl Growth for Decisions {
    fn edges(&self) -> &Names<Edge> {
        &self.edges
    }

    fn root(&self) -> Option<String> {
        None
    }

    fn branches(&self, sketch: &Sketch, path: &[Edge]) -> Vec<Edge> {
        let below = self.walk(sketch).into_iter().filter_map(|(other, ..)| {
            other
                .split_last()
                .filter(|(_, above)| *above == path)
                .map(|(&edge, _)| edge)
        });
        below.collect()
    }

    fn reasons(&self) -> Vec<Reason> {
        Vec::new()
    }

    fn tidy(&self, text: &str) -> Result<String, ReadError> {
        Ok(self.write(self.read(text)?))
    }

    fn how_to_fill(&self) -> String {
        "Type an input, or the starting state.".to_owned()
    }

    fn how_to_write(&self) -> String {
        "A node a line, as outputs so far = apply INPUT, or = state START. The root is eps.".into()
    }
}

struct AdaptiveTree {
    decisions: Arc<Decisions>,
    best: DecisionTree,
}

impl AdaptiveTree {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let machine = complete_mealy(instance)?;
        let best = adaptive(&machine, &mut Budget::default()).found();
        let best = best.ok_or_else(|| Unfit::because("the machine has no adaptive sequence"))?;
        let edges = machine.outputs().iter().collect();
        let decisions = Arc::new(Decisions { machine, edges });
        Ok(Self { decisions, best })
    }

    fn place(&self, path: &[Edge]) -> String {
        match path {
            [] => "At the root".to_owned(),
            _ => format!(
                "After the outputs {}",
                write_word(path, &self.decisions.edges)
            ),
        }
    }

    /// What is wrong with a choice, given what is known there.
    fn mistake(&self, choice: Choice, word: &[InputId], position: &Position) -> Option<Mistake> {
        let machine = &self.decisions.machine;
        Some(match choice {
            Choice::Apply(input) => {
                let branches = self.decisions.branches_of(position, input);
                let (one, other) = branches.iter().find_map(|(_, next)| next.merged())?;
                let (symbol, pair) = (&machine.inputs()[input], both(machine, (one, other)));
                let reason =
                    format!("{symbol} merges the starts {pair}, and nothing can part them again.");
                let word = [word, &[input]].concat();
                Mistake::new("merges-two-states", reason).shown_by(runs(
                    machine,
                    &word,
                    &[one, other],
                ))
            }
            Choice::Started(state) => {
                let (rival, _) = position.rival(Game::NameStart, state)?;
                let (name, other) = (&machine.states()[state], &machine.states()[rival]);
                let mistake = match position.candidates().iter().any(|c| c.0 == state) {
                    true => Mistake::new(
                        "confuses-two-states",
                        format!("{other} fits as well as {name}."),
                    ),
                    false => {
                        Mistake::new("ruled-out", format!("{name} does not fit; {other} does."))
                    }
                };
                mistake.shown_by(runs(machine, word, &[state, rival]))
            }
        })
    }
}

impl Task for AdaptiveTree {
    fn question(&self) -> Question {
        let text = "Build a decision tree that tells the starting state. An inner node is an \
                    input, a branch is an output that may be seen, and a leaf is the state that \
                    the machine started in. Keep the tree low.";
        Question::single("tree", text, Shape::Tree(self.decisions.clone()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        exhibits(&self.decisions.machine)
    }

    /// Nodes that no start can reach do no harm, and are passed over.
    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let sketch = Sketch::read(turn.text(), &*self.decisions)?;
        let nodes = self.decisions.walk(&sketch);
        let label = |path: &[Edge]| write_word(path, &self.decisions.edges);
        for (path, word, position) in &nodes {
            let Some(node) = sketch.nodes.get(path) else {
                continue;
            };
            let choice = node.parse(|text| self.decisions.read(text))?;
            if let Some(mut mistake) = self.mistake(choice, word, position) {
                mistake.reason = format!("{}, {}", self.place(path), mistake.reason);
                return mistake.at_cell(&label(path), "").fail();
            }
        }
        if let Some((path, ..)) = nodes
            .iter()
            .find(|node| !sketch.nodes.contains_key(&node.0))
        {
            let reason = format!(
                "No mistake so far. {} a node is still empty.",
                self.place(path)
            );
            return Mistake::new("empty-cell", reason)
                .at_cell(&label(path), "")
                .fail();
        }
        let height = nodes.iter().map(|(path, ..)| path.len()).max().unwrap_or(0);
        Ok(Pass::sized("height", height, self.best.height()))
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        let sketch = Sketch::salvage(turn.text(), &*self.decisions);
        let nodes = self.decisions.walk(&sketch);
        let empty = nodes
            .iter()
            .find(|node| !sketch.nodes.contains_key(&node.0));
        let (path, _, position) = empty.unwrap_or(&nodes[0]);
        let black_box = BlackBox {
            machine: self.decisions.machine.clone(),
            game: Game::NameStart,
            hidden: position.candidates()[0].0,
        };
        [
            "Keep a list of the starts that fit and where each is now. Never apply an input on \
             which two of them give one output and go to one state."
                .to_owned(),
            format!("{}: {}", self.place(path), black_box.uncertainty(position)),
            black_box.advice(position),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let mut paths: Vec<Vec<Edge>> = Vec::new();
        for node in self.best.nodes() {
            let below =
                |(parent, output): (usize, _)| [&paths[parent][..], &[edge(output)]].concat();
            paths.push(node.parent.map(below).unwrap_or_default());
        }
        let choices = self.best.nodes().iter();
        let choices = choices.map(|node| {
            node.input
                .map_or(Choice::Started(node.start), Choice::Apply)
        });
        let nodes = choices
            .map(|choice| Node::new(self.decisions.write(choice), None))
            .collect_vec();
        let sketch = Sketch {
            nodes: paths.into_iter().zip(nodes).collect(),
        };
        let height = counted(self.best.height(), "input");
        let explanation =
            format!("No input merges two starts that still fit. The worst case is {height}.");
        Worked::new(sketch.write(&*self.decisions), explanation)
    }
}
