//! The path expression, by state elimination (Brzozowski and McCluskey, 1963).
//!
//! The order decides how long it gets. The next state to go is the one whose going adds the
//! fewest symbols (Delgado and Morais, 2004).

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use super::{Expression, Route};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::{ACCEPT, Automaton, Builder, Kind, MAX_NESTING, StateId};

/// The most symbols in an expression: more are of no use to a reader.
const MAX_SYMBOLS: usize = 1_000_000;

/// All walks between two states as one expression, found by eliminating the other states.
#[derive(Clone, Debug)]
pub struct Eliminated {
    /// The walks.
    pub expression: Expression,
    /// The states in the order in which they went, each with its loop at that time.
    pub order: Vec<(StateId, Option<Expression>)>,
}

/// An expression for all walks from the start to the goal. One that would be too long or too
/// deep to read ends in [`GaveUp::Memory`].
pub fn path_expression(route: &Route, budget: &mut Budget) -> Result<Eliminated, GaveUp> {
    eliminate_all(route, budget, |_| {})
}

/// An arrow between two states. Without a source it is the way in, and without a target the way out.
pub type Arrow = (Option<StateId>, Option<StateId>, Expression);

/// As [`path_expression`], with all arrows at first and after each state has gone.
pub fn path_expression_in_steps(
    route: &Route,
    budget: &mut Budget,
) -> Result<(Eliminated, Vec<Vec<Arrow>>), GaveUp> {
    let (mut steps, states) = (Vec::new(), route.graph.state_count());
    let state = |node: usize| (node < states).then(|| StateId::new(node));
    let eliminated = eliminate_all(route, budget, |net| {
        let nodes = [states].into_iter().chain(0..states);
        let arrows = nodes.flat_map(|from| {
            let node = &net.nodes[from];
            let all = node
                .own_loop
                .iter()
                .map(move |label| (from, label))
                .chain(node.targets.iter().map(|(&to, label)| (to, label)));
            all.map(move |(to, label)| (state(from), state(to), label.clone()))
        });
        steps.push(arrows.collect());
    })?;
    Ok((eliminated, steps))
}

fn eliminate_all(
    route: &Route,
    budget: &mut Budget,
    mut watch: impl FnMut(&Net),
) -> Result<Eliminated, GaveUp> {
    let states = route.graph.state_count();
    let (entry, exit) = (states, states + 1);
    let mut net = Net {
        nodes: vec![Node::default(); states + 2],
        symbols: 0,
    };
    net.add(entry, route.start.index(), Expression::empty(), budget)?;
    net.add(route.goal.index(), exit, Expression::empty(), budget)?;
    for id in route.graph.ids().filter(|&id| route.takes(id)) {
        let step = route.graph.transition(id);
        let label = step.input.map_or_else(Expression::empty, Expression::event);
        net.add(step.source.index(), step.target.index(), label, budget)?;
    }
    let passed = (0..states).filter(|&state| route.passes(StateId::new(state)));
    let mut queue: BinaryHeap<_> = passed.map(|state| net.turn(state)).collect();
    let mut order = Vec::new();
    watch(&net);
    while let Some(turn @ Reverse((.., state))) = queue.pop() {
        if net.nodes[state].sources.is_empty() || turn != net.turn(state) {
            continue;
        }
        order.push((StateId::new(state), net.nodes[state].own_loop.clone()));
        let neighbours = net.eliminate(state, budget)?.into_iter();
        watch(&net);
        queue.extend(
            neighbours
                .filter(|&node| node < states)
                .map(|node| net.turn(node)),
        );
    }
    let expression = net.nodes[entry].targets.remove(&exit);
    Ok(Eliminated {
        expression: expression.unwrap_or_else(Expression::nothing),
        order,
    })
}

impl Route<'_> {
    /// An acceptor for the words of the walks from the start to the goal.
    pub fn acceptor(&self) -> Automaton {
        let machine = self.graph.machine();
        let mut builder = Builder::new(Kind::Acceptor);
        builder.states = machine.states().clone();
        builder.inputs = machine.inputs().clone();
        builder.transitions = machine.transitions().to_vec();
        builder.initial = vec![self.start];
        builder.set_state_output(self.goal, ACCEPT);
        builder.build()
    }
}

#[derive(Clone, Default)]
struct Node {
    own_loop: Option<Expression>,
    targets: BTreeMap<usize, Expression>,
    sources: BTreeSet<usize>,
    symbols_in: usize,
    symbols_out: usize,
}

/// A graph with at most one arrow from a node to another, labelled with an expression.
struct Net {
    nodes: Vec<Node>,
    /// On all arrows between different nodes.
    symbols: usize,
}

impl Net {
    /// A state's place in the queue. Of two that add as much the smaller goes first, which keeps
    /// a long chain from being copied at every step.
    fn turn(&self, state: usize) -> Reverse<(usize, usize, usize)> {
        let node = &self.nodes[state];
        let (ins, outs) = (node.sources.len(), node.targets.len());
        let looping = node.own_loop.as_ref().map_or(0, Expression::size);
        let added = node.symbols_in * outs.saturating_sub(1)
            + node.symbols_out * ins.saturating_sub(1)
            + looping * (ins * outs).saturating_sub(1);
        Reverse((added, node.symbols_in + node.symbols_out, state))
    }

    fn remove(&mut self, from: usize, to: usize) -> Option<Expression> {
        if from == to {
            return self.nodes[from].own_loop.take();
        }
        let label = self.nodes[from].targets.remove(&to)?;
        self.nodes[to].sources.remove(&from);
        self.nodes[from].symbols_out -= label.size();
        self.nodes[to].symbols_in -= label.size();
        self.symbols -= label.size();
        Some(label)
    }

    fn add(
        &mut self,
        from: usize,
        to: usize,
        label: Expression,
        budget: &mut Budget,
    ) -> Result<(), GaveUp> {
        let label = match self.remove(from, to) {
            Some(known) => known.or(&label),
            None => label,
        };
        budget.spend(16 + label.size())?;
        if self.symbols + label.size() > MAX_SYMBOLS || label.depth() > MAX_NESTING {
            return Err(GaveUp::Memory);
        }
        if from == to {
            self.nodes[from].own_loop = Some(label);
            return Ok(());
        }
        self.nodes[to].sources.insert(from);
        self.nodes[from].symbols_out += label.size();
        self.nodes[to].symbols_in += label.size();
        self.symbols += label.size();
        self.nodes[from].targets.insert(to, label);
        Ok(())
    }

    /// Joins each way into the state with each way out. Returns its neighbours.
    fn eliminate(&mut self, state: usize, budget: &mut Budget) -> Result<Vec<usize>, GaveUp> {
        let Node {
            targets, sources, ..
        } = self.nodes[state].clone();
        let star = self
            .remove(state, state)
            .map_or_else(Expression::empty, |label| label.star());
        for &to in targets.keys() {
            self.remove(state, to);
        }
        for &from in &sources {
            let into = self.remove(from, state).unwrap_or_else(Expression::nothing);
            for (&to, out) in &targets {
                self.add(from, to, Expression::product([&into, &star, out]), budget)?;
            }
        }
        Ok(sources.into_iter().chain(targets.into_keys()).collect())
    }
}
