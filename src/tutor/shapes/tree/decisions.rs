//! A student's decision tree: a node is an input to apply, or the state that was the start.

use super::{Edge, Growth, Reason, Sketch};
use crate::engine::identify::{Game, Position};
use crate::engine::model::{InputId, Mealy, Names, OutputId, StateId, Word};
use crate::format::words::quote;
use crate::format::{ReadError, known_state};
use crate::tutor::shapes::unquoted;

#[derive(Clone, Copy)]
pub enum Choice {
    Apply(InputId),
    Started(StateId),
}

/// How a student's decision tree grows.
pub struct Decisions {
    pub machine: Mealy,
    pub edges: Names<Edge>,
}

pub fn edge(output: Option<OutputId>) -> Edge {
    Edge::new(output.unwrap_or_default().index())
}

impl Decisions {
    /// `apply a` or `state A`. The keyword may be left out unless an input has the state's name.
    pub fn read(&self, text: &str) -> Result<Choice, ReadError> {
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

    pub fn write(&self, choice: Choice) -> String {
        match choice {
            Choice::Apply(input) => format!("apply {}", quote(&self.machine.inputs()[input])),
            Choice::Started(state) => format!("state {}", quote(&self.machine.states()[state])),
        }
    }

    pub fn branches_of(&self, position: &Position, input: InputId) -> Vec<(Edge, Position)> {
        let branches = position.branches(&self.machine, Game::NameStart, input);
        let branches = branches.unwrap_or_default().into_iter();
        branches
            .map(|(output, next)| (edge(output), next))
            .collect()
    }

    /// Every node that can be reached, parents first: its path, its inputs and what is known there.
    pub fn walk(&self, sketch: &Sketch) -> Vec<(Vec<Edge>, Word, Position)> {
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
