//! Tree-shaped machines, and random nondeterministic machines.

use itertools::iproduct;

use crate::engine::generate::{letters, uniform};
use crate::engine::model::{
    Automaton, Builder, InputId, Kind, Names, OutputId, StateId, TooLarge, Transition,
};
use crate::engine::random::Random;

/// A machine whose graph is a tree that grows from its one initial state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TreeShape {
    /// The length of the longest path from the root.
    pub height: usize,
    /// Every inner state defines every input, and all leaves are on one level. With two or more
    /// inputs the height, and so every separating word, is then at most log₂ of the states.
    pub is_full: bool,
}

impl TreeShape {
    /// Its shape, if the machine is a tree.
    pub fn of(machine: &Automaton) -> Option<Self> {
        let is_tree = machine.initial_states().len() == 1
            && machine.transitions().len() + 1 == machine.states().len()
            && machine.is_connected();
        if !is_tree {
            return None;
        }
        let (mut level, mut height, mut is_full) = (vec![machine.initial()], 0, true);
        loop {
            let leaving = level.iter().flat_map(|&state| machine.leaving(state));
            let below: Vec<_> = leaving.map(|t| t.target).collect();
            if below.is_empty() {
                return Some(Self { height, is_full });
            }
            let mut cells = iproduct!(level, machine.inputs().ids());
            is_full =
                is_full && cells.all(|(state, input)| !machine.on(state, Some(input)).is_empty());
            (level, height) = (below, height + 1);
        }
    }
}

/// Why no random tree machine was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoTree {
    /// A tree of this height needs more states.
    #[error(
        "a tree of height {height} in which inner states define all {inputs} inputs needs more than {states} states"
    )]
    TooFewStates {
        /// The states that were asked for.
        states: usize,
        /// The inputs that each inner state defines.
        inputs: usize,
        /// The height that was asked for.
        height: usize,
    },
    /// The inputs, the outputs or the height are 0.
    #[error("a tree needs at least one input, one output and a height of 1")]
    Empty,
    /// It would pass the limit on transitions.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
}

/// The states in a tree of this height whose levels grow by `factor`, or more than `most`.
fn tree_size(factor: f64, height: usize, most: f64) -> f64 {
    let (mut level, mut size) = (1.0, 1.0);
    for _ in 0..height {
        level *= factor;
        size += level;
        if size > most {
            break;
        }
    }
    size
}

/// The size of each level: they grow by one factor, as nearly as whole numbers can.
fn level_sizes(states: usize, inputs: usize, height: usize) -> Vec<usize> {
    let (mut low, mut high) = (inputs as f64, states as f64);
    for _ in 0..64 {
        let factor = (low + high) / 2.0;
        if tree_size(factor, height, states as f64) <= states as f64 {
            low = factor;
        } else {
            high = factor;
        }
    }
    let (mut sizes, mut ideal) = (vec![1], 1.0);
    for above in 0..height - 1 {
        ideal *= low;
        sizes.push((ideal as usize).max(inputs * sizes[above]));
    }
    sizes.push(states.saturating_sub(sizes.iter().sum()));
    sizes
}

/// A full tree (see [`TreeShape`]) of exactly so many states. The lower it is, the more choices
/// it has; unless a height is given it is the highest that has any.
pub fn random_tree(
    (states, inputs, outputs): (usize, usize, usize),
    height: Option<usize>,
    random: &mut Random,
) -> Result<Automaton, NoTree> {
    TooLarge::check(states.max(inputs).max(outputs), 1)?;
    if inputs == 0 || outputs == 0 || height == Some(0) {
        return Err(NoTree::Empty);
    }
    let least = |height| tree_size(inputs as f64, height, states as f64);
    let height = height.unwrap_or_else(|| match inputs {
        1 => states.saturating_sub(2).max(1),
        _ => (2..)
            .take_while(|&height| least(height) < states as f64)
            .last()
            .unwrap_or(1),
    });
    if height >= states || least(height) > states as f64 {
        return Err(NoTree::TooFewStates {
            states,
            inputs,
            height,
        });
    }
    let mut tree = Builder::new(Kind::Mealy);
    tree.states = Names::numbered("s", states);
    tree.inputs = letters(inputs);
    tree.outputs = Names::numbered("", outputs);
    let mut first = 0;
    for levels in level_sizes(states, inputs, height).windows(2) {
        let mut cells: Vec<_> = (0..levels[0] * inputs).collect();
        let choices = (cells.len()..levels[1]).map(|_| random.below(levels[0] * inputs));
        cells.extend(choices);
        cells.sort_unstable();
        for cell in cells {
            tree.transitions.push(Transition {
                source: StateId::new(first + cell / inputs),
                input: Some(InputId::new(cell % inputs)),
                output: OutputId::new(random.below(outputs)),
                target: StateId::new(tree.transitions.len() + 1),
            });
        }
        first += levels[0];
    }
    Ok(tree.build())
}

/// A complete, connected machine with up to `choices` transitions more than a deterministic one.
pub fn random_machine(
    (states, inputs, outputs): (usize, usize, usize),
    choices: usize,
    random: &mut Random,
) -> Result<Automaton, TooLarge> {
    TooLarge::check(TooLarge::check(states, inputs)?.saturating_add(choices), 1)?;
    let mut machine = uniform(states, inputs, outputs, random)?
        .to_automaton()
        .into_builder();
    let cells = machine.transitions.len();
    for _ in (0..choices).take_while(|_| cells > 0) {
        let sibling = machine.transitions[random.below(cells)];
        machine.transitions.push(Transition {
            output: OutputId::new(random.below(outputs)),
            target: StateId::new(random.below(states)),
            ..sibling
        });
    }
    Ok(machine.build())
}
