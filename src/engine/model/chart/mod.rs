//! A statechart as a file gives it.

mod tree;

pub use tree::{BadTree, Shape, Tree};

use itertools::Itertools;

use super::efsm::{Action, ChoiceId, EfsmTransitionId, EventId, Expr, Vocabulary};
use super::{Names, StateId, id_type, ids};

id_type!(
    /// A transition of a [`Chart`].
    ChartTransitionId
);

/// `t1`, `t2`, …, as for an extended machine.
impl std::fmt::Display for ChartTransitionId {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        EfsmTransitionId::new(self.index()).fmt(f)
    }
}

/// The event that stands for every event.
pub const ANY_EVENT: &str = "*";
/// `done.state.X` is raised when the state X is complete.
pub const COMPLETION: &str = "done.state";

/// One statement in the actions of a chart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    /// An output or an assignment.
    Do(Action),
    /// Queues an event that is taken within this step.
    Raise(EventId),
    /// Queues an event that is taken after all raised ones.
    Send(EventId),
    /// A choice between two lists of statements.
    If {
        /// What decides.
        condition: Expr,
        /// What runs if it holds.
        then: Vec<Statement>,
        /// What runs if it does not.
        otherwise: Vec<Statement>,
    },
}

/// A transition.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChartTransition {
    /// The state that it leaves.
    pub source: StateId,
    /// In document order, each in a region of its own. With none, no state is left or entered.
    pub targets: Vec<StateId>,
    /// Any of these sets it off, and so does `a.b` for `a`. With none it is eventless.
    pub events: Vec<EventId>,
    /// What must hold for it to fire.
    pub guard: Option<Expr>,
    /// What runs between the exits and the entries.
    pub actions: Vec<Statement>,
    /// An OR state is not left on the way to a state inside it.
    pub internal: bool,
}

/// What a state does by itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Behaviour {
    /// What runs when the state is entered.
    pub entry: Vec<Statement>,
    /// What runs when it is left.
    pub exit: Vec<Statement>,
    /// Where an OR state starts, if not in its first child; where a history state leads before
    /// it has a memory, if not to its parent's default. In document order.
    pub default: Vec<StateId>,
    /// Runs when that default is taken.
    pub on_default: Vec<Statement>,
}

/// A statechart: nested and parallel states, with variables, guards and actions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chart {
    /// The states, and how they nest.
    pub tree: Tree,
    /// One for each state of the tree.
    pub behaviours: Vec<Behaviour>,
    /// Among those of one source, the earlier has priority.
    pub transitions: Vec<ChartTransition>,
    /// The events, outputs and variables.
    pub vocabulary: Vocabulary,
    /// Conditions that only the world outside can decide. Each is asked anew in every step.
    pub choices: Names<ChoiceId>,
    /// The events that are inputs even if the chart raises them.
    pub declared_inputs: Vec<EventId>,
    /// Whether each step answers with the name of the configuration that it ends in.
    pub shows_state: bool,
}

/// Why some states cannot be entered together.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadTargets {
    /// These two are never active together.
    #[error("`{0}` and `{1}` are not in different regions, so they cannot be entered together")]
    Exclusive(String, String),
    /// One does not lie inside the state that is being entered.
    #[error("the default `{target}` is not inside `{holder}`")]
    Outside {
        /// The state that lies outside.
        target: String,
        /// The state that is being entered.
        holder: String,
    },
    /// This state would be entered, and does not say which child comes first.
    #[error("`{0}` is not an OR state or a history state, so it has no default")]
    NoDefault(String),
}

impl Chart {
    /// A chart of these states that does nothing yet.
    pub fn of(tree: Tree) -> Self {
        Self {
            behaviours: vec![Behaviour::default(); tree.names().len()],
            tree,
            transitions: Vec::new(),
            vocabulary: Vocabulary::default(),
            choices: Names::new(),
            declared_inputs: Vec::new(),
            shows_state: false,
        }
    }

    /// One transition.
    #[inline]
    pub fn transition(&self, transition: ChartTransitionId) -> &ChartTransition {
        &self.transitions[transition.index()]
    }

    /// The ids of all transitions, in the order of the file.
    pub fn transition_ids(&self) -> impl Iterator<Item = ChartTransitionId> + Clone + use<> {
        ids(self.transitions.len())
    }

    /// What a state does on entry and exit.
    #[inline]
    pub fn behaviour(&self, state: StateId) -> &Behaviour {
        &self.behaviours[state.index()]
    }

    /// The states as the targets of one transition.
    pub fn targets(&self, mut states: Vec<StateId>) -> Result<Vec<StateId>, BadTargets> {
        let tree = &self.tree;
        states.sort_unstable_by_key(|&state| (tree.stands_for(state), state));
        states.dedup();
        for (&one, &other) in states.iter().tuple_windows() {
            if !tree.are_concurrent(tree.stands_for(one), tree.stands_for(other)) {
                let [one, other] = [one, other].map(|state| tree.name(state).to_owned());
                return Err(BadTargets::Exclusive(one, other));
            }
        }
        Ok(states)
    }

    /// Makes `targets` the default of an OR state or a history state.
    pub fn set_default(&mut self, state: StateId, targets: Vec<StateId>) -> Result<(), BadTargets> {
        let (tree, targets) = (&self.tree, self.targets(targets)?);
        let holder = tree.stands_for(state);
        if holder == state && tree.shape(state) != Shape::Or {
            return Err(BadTargets::NoDefault(tree.name(state).to_owned()));
        }
        // A state may start in its own history, but one history may not lead to another beside it.
        let inside = |target| match holder == state {
            true => target != holder && tree.holds(holder, target),
            false => tree.stands_for(target) != holder && tree.holds(holder, target),
        };
        if let Some(&target) = targets.iter().find(|&&target| !inside(target)) {
            let [target, holder] = [target, holder].map(|state| tree.name(state).to_owned());
            return Err(BadTargets::Outside { target, holder });
        }
        let is_usual = holder == state && targets[..] == tree.children(state)[..1];
        self.behaviours[state.index()].default = if is_usual { Vec::new() } else { targets };
        Ok(())
    }

    /// The child of an OR state that is, or holds, its default.
    pub fn default_child(&self, state: StateId) -> StateId {
        let first = self.behaviour(state).default.first();
        let towards = first.and_then(|&target| self.tree.child_towards(state, target));
        towards.unwrap_or(self.tree.children(state)[0])
    }

    /// Calls `visit` with every statement of the chart, those inside an `if` too.
    pub fn each_statement<'a>(&'a self, mut visit: impl FnMut(&'a Statement)) {
        let of_states = self.behaviours.iter();
        let of_states = of_states
            .flat_map(|behaviour| [&behaviour.entry, &behaviour.exit, &behaviour.on_default]);
        let mut blocks =
            (of_states.chain(self.transitions.iter().map(|a| &a.actions))).collect_vec();
        while let Some(block) = blocks.pop() {
            for statement in block {
                visit(statement);
                if let Statement::If {
                    then, otherwise, ..
                } = statement
                {
                    blocks.extend([then, otherwise]);
                }
            }
        }
    }

    /// For each event, whether a `raise` or a `send` names it.
    pub fn raised(&self) -> Vec<bool> {
        let mut raised = vec![false; self.vocabulary.events.len()];
        self.each_statement(|statement| {
            if let Statement::Raise(event) | Statement::Send(event) = statement {
                raised[event.index()] = true;
            }
        });
        raised
    }

    /// The events that come from outside: those that the chart does not make itself, and those
    /// declared as inputs.
    pub fn inputs(&self) -> Vec<EventId> {
        let mut internal = self.raised();
        let events = &self.vocabulary.events;
        let completions = self.tree.states().filter(|&state| self.can_complete(state));
        let names = completions.flat_map(|state| [self.completion(state), COMPLETION.to_owned()]);
        for event in names.filter_map(|name| events.find(&name)) {
            internal[event.index()] = true;
        }
        for event in &self.declared_inputs {
            internal[event.index()] = false;
        }
        events
            .ids()
            .filter(|event| !internal[event.index()])
            .collect()
    }

    /// The vocabulary with only these events, numbered in this order.
    pub fn vocabulary_of(&self, events: &[EventId]) -> Vocabulary {
        let (inner, mut outer) = (&self.vocabulary, Vocabulary::default());
        for &input in events {
            let event = outer.events.intern(&inner.events[input]);
            for parameter in inner.parameters(input) {
                outer.add_parameter(event, parameter.clone());
            }
        }
        outer.signals = inner.signals.clone();
        outer.variable_names = inner.variable_names.clone();
        outer.variables = inner.variables.clone();
        outer
    }

    /// Whether an OR state has a final child, or every region of an AND state can complete.
    pub fn can_complete(&self, state: StateId) -> bool {
        let mut children = self.tree.children(state).iter();
        match self.tree.shape(state) {
            Shape::Or => children.any(|&child| self.tree.shape(child) == Shape::Final),
            Shape::And => children.all(|&child| self.can_complete(child)),
            Shape::Basic | Shape::Final | Shape::History { .. } => false,
        }
    }

    /// The name of the event that says that `state` is complete.
    pub fn completion(&self, state: StateId) -> String {
        format!("{COMPLETION}.{}", self.tree.name(state))
    }

    /// Each event or completion that also counts as a more general event, with that event.
    pub fn caught_by_others(&self) -> impl Iterator<Item = (String, EventId)> {
        let completing = self.tree.states().filter(|&state| self.can_complete(state));
        let events = self.vocabulary.events.iter().map(str::to_owned);
        let names = events.chain(completing.map(|state| self.completion(state)));
        names.filter_map(|name| self.more_general(&name).map(|event| (name, event)))
    }

    /// The known event that `name` counts as: itself, else the nearest that is more general.
    pub fn event_like(&self, name: &str) -> Option<EventId> {
        let exact = self.vocabulary.events.find(name);
        exact.or_else(|| self.more_general(name))
    }

    /// The longest known dotted prefix of `name`, else [`ANY_EVENT`] if the chart uses it. The
    /// everyday word `done` does not catch completions.
    pub fn more_general(&self, name: &str) -> Option<EventId> {
        let shortest = if name.starts_with(COMPLETION) {
            COMPLETION.len()
        } else {
            1
        };
        let dots = name.rmatch_indices('.').filter(|&(at, _)| at >= shortest);
        let prefixes = dots.map(|(at, _)| &name[..at]);
        let mut general = prefixes.chain((name != ANY_EVENT).then_some(ANY_EVENT));
        general.find_map(|name| self.vocabulary.events.find(name))
    }
}
