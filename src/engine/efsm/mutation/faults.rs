//! The classes of faults, and every fault of a class.

use itertools::Itertools;

use crate::engine::budget::{Budget, GaveUp};
use crate::engine::model::efsm::{
    Action, Efsm, EfsmTransition, EfsmTransitionId, Expr, Operator, Reference, Type, Value,
    VariableId,
};

/// A kind of single fault in an extended machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FaultClass {
    /// One output is another.
    Output,
    /// The target is another state.
    Transfer,
    /// One comparison in the guard is another.
    Predicate,
    /// One operator in an update or in an output's argument is another.
    Assignment,
    /// An assignment is left out.
    DroppedAssignment,
    /// A variable starts one off.
    InitialValue,
    /// A number is one off, or a truth value is the other.
    Constant,
    /// Another variable is read.
    Variable,
    /// Two neighbouring actions change places.
    Order,
    /// `&&` for `||` in the guard, or the other way round.
    Connective,
    /// The transition is never taken.
    MissingBranch,
    /// An alternative in a file that differs in several ways.
    Mixed,
}

use FaultClass::*;

impl FaultClass {
    /// The classes that are used unless others are asked for.
    pub const OF_MODELS: [Self; 4] = [Output, Transfer, Predicate, Assignment];
    /// The slips of a programmer, which the four classes leave out.
    pub const OF_PROGRAMS: [Self; 7] = [
        DroppedAssignment,
        InitialValue,
        Constant,
        Variable,
        Order,
        Connective,
        MissingBranch,
    ];

    /// The name that flags and reports give it.
    pub fn keyword(self) -> &'static str {
        match self {
            Output => "output",
            Transfer => "transfer",
            Predicate => "predicate",
            Assignment => "assignment",
            DroppedAssignment => "dropped-assignment",
            InitialValue => "initial-value",
            Constant => "constant",
            Variable => "variable",
            Order => "order",
            Connective => "connective",
            MissingBranch => "missing-branch",
            Mixed => "mixed",
        }
    }

    /// The model class of whatever differs between two transitions.
    pub fn between(original: &EfsmTransition, changed: &EfsmTransition) -> Self {
        let same_outputs = original.signals().eq(changed.signals());
        let differences = [
            (original.target != changed.target).then_some(Transfer),
            (original.guard != changed.guard).then_some(Predicate),
            (!same_outputs).then_some(Output),
            (same_outputs && original.actions != changed.actions).then_some(Assignment),
        ];
        (differences.into_iter().flatten().exactly_one()).unwrap_or(Mixed)
    }
}

/// The change that makes a mutant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    /// This transition is replaced.
    Transition(EfsmTransitionId, EfsmTransition),
    /// This variable starts with another value.
    Initial(VariableId, Value),
}

/// One fault.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mutation {
    /// The kind of fault.
    pub class: FaultClass,
    /// What is changed.
    pub edit: Edit,
}

impl Mutation {
    /// The transition that is changed, if one is.
    pub fn transition(&self) -> Option<EfsmTransitionId> {
        match self.edit {
            Edit::Transition(id, _) => Some(id),
            Edit::Initial(..) => None,
        }
    }
}

/// The machine with these faults in it.
pub fn mutant<'a>(machine: &Efsm, mutations: impl IntoIterator<Item = &'a Mutation>) -> Efsm {
    let mut mutant = machine.with_transitions(machine.transitions.clone());
    for mutation in mutations {
        match &mutation.edit {
            Edit::Transition(id, changed) => mutant.transitions[id.index()] = changed.clone(),
            Edit::Initial(variable, value) => {
                mutant.vocabulary.variables[variable.index()].initial = *value
            }
        }
    }
    mutant
}

/// Which faults count. With the machine, they make a mutation machine.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Faults {
    /// With none: the machine's own alternatives if it has any, else the four model classes.
    pub classes: Vec<FaultClass>,
    /// The suspect transitions; with none, all.
    pub transitions: Vec<EfsmTransitionId>,
}

impl Faults {
    /// The faults of these classes, on every transition.
    pub fn of_classes(classes: &[FaultClass]) -> Self {
        Self {
            classes: classes.to_vec(),
            transitions: Vec::new(),
        }
    }

    /// In order, each once.
    pub fn suspects(&self, machine: &Efsm) -> Vec<EfsmTransitionId> {
        match &self.transitions[..] {
            [] => machine.numbered_transitions().map(|(id, _)| id).collect(),
            some => some.iter().copied().sorted().dedup().collect(),
        }
    }

    /// By transition, then by class.
    pub fn list(&self, machine: &Efsm, budget: &mut Budget) -> Result<Vec<Mutation>, GaveUp> {
        const BYTES_EACH: usize = 1000;
        let suspects = self.suspects(machine);
        if self.classes.is_empty() && !machine.alternatives.is_empty() {
            let listed = machine.alternatives.iter();
            let listed = listed.filter(|(id, _)| suspects.binary_search(id).is_ok());
            let mutation = |(id, changed): &(EfsmTransitionId, EfsmTransition)| Mutation {
                class: FaultClass::between(machine.transition(*id), changed),
                edit: Edit::Transition(*id, changed.clone()),
            };
            return Ok(listed.map(mutation).collect());
        }
        let classes = match &self.classes[..] {
            [] => FaultClass::OF_MODELS.to_vec(),
            some => some.iter().copied().sorted().dedup().collect(),
        };
        if classes.contains(&Transfer) {
            budget.hold(
                suspects
                    .len()
                    .saturating_mul(machine.states.len() * BYTES_EACH),
            )?;
        }
        let mut all = Vec::new();
        for (id, &class) in suspects.into_iter().cartesian_product(&classes) {
            let edits = variants(machine, machine.transition(id), class).into_iter();
            budget.spend(50 * edits.len())?;
            all.extend(edits.map(|changed| Mutation {
                class,
                edit: Edit::Transition(id, changed),
            }));
            budget.hold(all.len() * BYTES_EACH)?;
        }
        if classes.contains(&InitialValue) {
            all.extend(wrong_starts(machine));
        }
        Ok(all)
    }
}

fn wrong_starts(machine: &Efsm) -> impl Iterator<Item = Mutation> {
    let vocabulary = &machine.vocabulary;
    let variables = vocabulary.variable_names.ids().zip(&vocabulary.variables);
    variables.flat_map(|(id, variable)| {
        let values =
            one_off(variable.initial).filter(|value| variable.domain.values().contains(value));
        values.map(move |value| Mutation {
            class: InitialValue,
            edit: Edit::Initial(id, value),
        })
    })
}

fn one_off(value: Value) -> impl Iterator<Item = Value> {
    [value.checked_add(1), value.checked_sub(1)]
        .into_iter()
        .flatten()
}

/// The transition with each fault of a class.
fn variants(machine: &Efsm, transition: &EfsmTransition, class: FaultClass) -> Vec<EfsmTransition> {
    let vocabulary = &machine.vocabulary;
    let type_of = |name| vocabulary.type_of(name, Some(transition.event));
    let operators = |node: &Expr| other_operators(node, &type_of);
    let only_in = |family: &'static [Operator]| {
        move |node: &Expr| match node {
            Expr::Binary(operator, ..) if family.contains(operator) => operators(node),
            _ => Vec::new(),
        }
    };
    let everywhere = |change: &dyn Fn(&Expr) -> Vec<Expr>| {
        [in_guard(transition, change), in_actions(transition, change)].concat()
    };
    let places = 0..transition.actions.len();
    match class {
        Output => other_outputs(machine, transition),
        Transfer => (machine
            .states
            .ids()
            .filter(|&state| state != transition.target))
        .map(|target| edited(transition, |changed| changed.target = target))
        .collect(),
        Predicate => in_guard(transition, &only_in(&Operator::COMPARISONS)),
        Connective => in_guard(transition, &only_in(&Operator::CONNECTIVES)),
        Assignment => in_actions(transition, &operators),
        DroppedAssignment => (places.filter(|&at| transition.actions[at].assigned().is_some()))
            .map(|at| edited(transition, |changed| _ = changed.actions.remove(at)))
            .collect(),
        Order => (places.skip(1))
            .map(|at| edited(transition, |changed| changed.actions.swap(at - 1, at)))
            .collect(),
        MissingBranch => vec![edited(transition, |changed| {
            changed.guard = Some(Expr::Boolean(false))
        })],
        Constant => everywhere(&|node| match *node {
            Expr::Integer(value) => one_off(value).map(Expr::Integer).collect(),
            Expr::Boolean(value) => vec![Expr::Boolean(!value)],
            _ => Vec::new(),
        }),
        Variable => everywhere(&|node| {
            let Expr::Name(name @ Reference::Variable(_)) = *node else {
                return Vec::new();
            };
            let all = vocabulary.variable_names.ids().map(Reference::Variable);
            let alike = all.filter(|&other| other != name && type_of(other) == type_of(name));
            alike.map(Expr::Name).collect()
        }),
        InitialValue | Mixed => Vec::new(),
    }
}

fn edited(transition: &EfsmTransition, edit: impl FnOnce(&mut EfsmTransition)) -> EfsmTransition {
    let mut changed = transition.clone();
    edit(&mut changed);
    changed
}

fn other_outputs(machine: &Efsm, transition: &EfsmTransition) -> Vec<EfsmTransition> {
    let signals = machine.vocabulary.signals.ids();
    if transition.signals().next().is_none() {
        let speaking = |signal| {
            edited(transition, |changed| {
                changed.actions.insert(0, Action::bare(signal))
            })
        };
        return signals.map(speaking).collect();
    }
    let mut all = Vec::new();
    for (at, action) in transition.actions.iter().enumerate() {
        let Action::Output { signal, arguments } = action else {
            continue;
        };
        all.extend(
            signals
                .clone()
                .filter(|other| other != signal)
                .map(|signal| {
                    let arguments = arguments.clone();
                    edited(transition, |changed| {
                        changed.actions[at] = Action::Output { signal, arguments }
                    })
                }),
        );
        // With one output in the whole machine, silence is the only wrong one.
        if signals.len() == 1 {
            all.push(edited(transition, |changed| _ = changed.actions.remove(at)));
        }
    }
    all
}

/// The node with each other operator that takes and gives the same types.
fn other_operators(node: &Expr, type_of: &impl Fn(Reference) -> Type) -> Vec<Expr> {
    let Expr::Binary(written, left, right) = node else {
        return Vec::new();
    };
    let family: &[Operator] = match (written.takes(), written.gives(), left.of_type(type_of)) {
        (_, Type::Integer, _) => &Operator::ARITHMETIC,
        (_, _, Type::Integer) => &Operator::COMPARISONS,
        (None, ..) => &[Operator::Equal, Operator::Unequal],
        (Some(_), ..) => &Operator::CONNECTIVES,
    };
    let others = family.iter().filter(|other| *other != written);
    (others.map(|&other| Expr::Binary(other, left.clone(), right.clone()))).collect()
}

fn in_guard(
    transition: &EfsmTransition,
    change: &dyn Fn(&Expr) -> Vec<Expr>,
) -> Vec<EfsmTransition> {
    let guards = transition
        .guard
        .iter()
        .flat_map(|guard| once_changed(guard, change));
    (guards.map(|guard| edited(transition, |changed| changed.guard = Some(guard)))).collect()
}

fn in_actions(
    transition: &EfsmTransition,
    change: &dyn Fn(&Expr) -> Vec<Expr>,
) -> Vec<EfsmTransition> {
    let mut all = Vec::new();
    for (at, action) in transition.actions.iter().enumerate() {
        for (place, expr) in action.expressions().iter().enumerate() {
            let with = |new| {
                edited(transition, |changed| {
                    changed.actions[at].expressions_mut()[place] = new
                })
            };
            all.extend(once_changed(expr, change).into_iter().map(with));
        }
    }
    all
}

/// Every expression that differs from `expr` in one node, for which `change` gives the choices.
fn once_changed(expr: &Expr, change: &dyn Fn(&Expr) -> Vec<Expr>) -> Vec<Expr> {
    let mut all = change(expr);
    for part in expr.parts() {
        all.extend(once_changed(part, change).into_iter().map(|new| {
            expr.with_parts(|old| if std::ptr::eq(old, part) { &new } else { old }.clone())
        }));
    }
    all
}
