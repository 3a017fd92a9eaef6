//! Build a decision tree that tells the starting state.

use std::sync::Arc;

use itertools::Itertools;

use super::{both, complete_mealy, deal_with, exhibits, runs};
use crate::engine::budget::Budget;
use crate::engine::generate::Wanted;
use crate::engine::identify::{DecisionTree, Game, Position, Sequence, adaptive, shortest};
use crate::engine::model::InputId;
use crate::format::words::write_word;
use crate::tutor::shapes::Shape;
use crate::tutor::shapes::game::BlackBox;
use crate::tutor::shapes::tree::decisions::{Choice, Decisions, edge};
use crate::tutor::shapes::tree::{Edge, Node, Sketch};
use crate::tutor::wording::counted;
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Method, Mistake, Pass, Question,
    Setting, Task, TaskKind, Turn, Unfit, Worked,
};

const NO_PRESET: Setting<bool> = Setting::new(
    "no-preset",
    "whether a drawn machine has no distinguishing sequence",
);

pub const KIND: TaskKind = TaskKind {
    name: "adaptive-tree",
    disclosure: Disclosure::Shown,
    settings: &[NO_PRESET.private()],
    aids: &[
        Aid::Par,
        Aid::DriveFromAll,
        Aid::Solution(Method::AdaptiveTree),
    ],
    deal,
    pose: |instance| Ok(Box::new(AdaptiveTree::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let machine = deal_with(Wanted::Adaptive, Some(true), deal)?;
    if deal.instance.optional(NO_PRESET)? != Some(true) {
        return Ok(());
    }
    let preset = shortest(&machine, Sequence::Distinguishing, deal.budget).found();
    Unfit::unless(preset.is_none(), "the machine has a preset sequence")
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
                Mistake::new(Code::MergesTwoStates, reason).shown_by(runs(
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
                        Code::ConfusesTwoStates,
                        format!("{other} fits as well as {name}."),
                    ),
                    false => Mistake::new(
                        Code::RuledOut,
                        format!("{name} does not fit; {other} does."),
                    ),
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
                    the machine started in. Keep its paths short.";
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
                "No mistake so far. {}, a node is still empty.",
                self.place(path)
            );
            return Mistake::new(Code::EmptyCell, reason)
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
            hidden: None,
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
