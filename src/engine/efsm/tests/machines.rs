//! Random extended machines, and slow but plain ways to run them.

use std::collections::{HashSet, VecDeque};

use itertools::Itertools;

use crate::engine::budget::Budget;
use crate::engine::efsm::{Alphabet, Configuration, Interpreter, Size};
use crate::engine::model::efsm::{
    Action, Domain, Efsm, EfsmTransition, Emission, EventId, Expr, Operator, Parameter, Reference,
    SignalId, Stimulus, Type, Variable, VariableId, Vocabulary,
};
use crate::engine::model::{Names, StateId};
use crate::engine::random::Random;

const TRIPLE: Domain = Domain::Range { low: 0, high: 2 };
const SIGNED: Domain = Domain::Range { low: -2, high: 1 };

/// The variables x, y and flag, and the inputs `a(p, on)` and `b`.
pub fn shared_names() -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    vocabulary.events = ["a", "b"].into_iter().collect();
    vocabulary.signals = ["u", "v"].into_iter().collect();
    for (name, domain) in [("x", TRIPLE), ("y", SIGNED), ("flag", Domain::Boolean)] {
        vocabulary.add_variable(name, Variable { domain, initial: 0 });
    }
    for (name, domain) in [("p", TRIPLE), ("on", Domain::Boolean)] {
        let name = name.to_owned();
        vocabulary.add_parameter(EventId::new(0), Parameter { name, domain });
    }
    vocabulary
}

/// Any expression of a type, over the variables and perhaps the parameters of `a`.
pub fn random_expr(random: &mut Random, of_type: Type, depth: usize, parameters: bool) -> Expr {
    use Type::{Boolean, Integer};
    let choice = if depth == 0 { 10 } else { random.below(10) };
    let arithmetic = *random.pick(&Operator::ARITHMETIC).unwrap();
    let comparison = *random.pick(&Operator::COMPARISONS).unwrap();
    let logic = *random
        .pick(&[Operator::And, Operator::Or, Operator::Or, Operator::Equal])
        .unwrap();
    let (leaf, number) = (random.below(4), random.below(5) as i64 - 1);
    let mut part = |of_type| random_expr(random, of_type, depth - 1, parameters);
    match (of_type, choice) {
        (_, 0) => Expr::conditional(part(Boolean), part(of_type), part(of_type)),
        (Integer, 1) => Expr::Negate(Box::new(part(Integer))),
        (Integer, 2..=5) => Expr::binary(arithmetic, part(Integer), part(Integer)),
        (Boolean, 1) => Expr::Not(Box::new(part(Boolean))),
        (Boolean, 2..=4) => Expr::binary(logic, part(Boolean), part(Boolean)),
        (Boolean, 5..=9) => Expr::binary(comparison, part(Integer), part(Integer)),
        _ if leaf == 0 && parameters => {
            Expr::Name(Reference::Parameter((of_type == Boolean).into()))
        }
        (Integer, _) if leaf == 1 => Expr::Integer(number),
        (Integer, _) => Expr::variable(VariableId::new(leaf % 2)),
        (Boolean, _) if leaf == 1 => Expr::Boolean(number > 0),
        (Boolean, _) => Expr::variable(VariableId::new(2)),
    }
}

fn random_action(random: &mut Random, parameters: bool) -> Action {
    let (choice, signal) = (random.below(7), SignalId::new(random.below(2)));
    let mut expr = |of_type| random_expr(random, of_type, 1, parameters);
    let with = |operator, left, right| Expr::binary(operator, left, Expr::Integer(right));
    let wrapped = |value, size| with(Operator::Remainder, with(Operator::Add, value, 13), size);
    let (variable, value) = match choice {
        0 | 1 => (0, wrapped(expr(Type::Integer), 3)),
        2 => (
            1,
            with(Operator::Subtract, wrapped(expr(Type::Integer), 4), 2),
        ),
        3 => (2, expr(Type::Boolean)),
        4 => return Action::bare(signal),
        _ => {
            let types = [Type::Integer, Type::Boolean].into_iter().take(choice - 4);
            let arguments = types.map(expr).collect();
            return Action::Output { signal, arguments };
        }
    };
    let variable = VariableId::new(variable);
    Action::Assign { variable, value }
}

/// It may have overlapping guards, divide by zero, or leave a range.
pub fn wild_machine(seed: u64) -> Efsm {
    let random = &mut Random::new(seed);
    let states = random.between(1, 3);
    let mut machine = Efsm {
        vocabulary: shared_names(),
        states: Names::numbered("s", states),
        ..Efsm::default()
    };
    for (source, event) in machine
        .states
        .ids()
        .cartesian_product(machine.vocabulary.events.ids())
    {
        let parameters = event.index() == 0;
        let [one, other] = [(); 2].map(|()| random_expr(random, Type::Boolean, 2, parameters));
        let guards = match random.below(12) {
            0 => vec![],
            1..=3 => vec![None],
            4 | 5 => vec![Some(one)],
            6 => vec![Some(one), Some(other)],
            _ => vec![Some(one.negated()), Some(one)],
        };
        for guard in guards {
            let mut actions = (0..random.between(1, 2))
                .map(|_| random_action(random, parameters))
                .collect_vec();
            if random.one_in(30) {
                let (variable, value) = (VariableId::new(0), Expr::variable(VariableId::new(1)));
                actions.push(Action::Assign { variable, value });
            }
            machine.transitions.push(EfsmTransition {
                source,
                target: StateId::new(random.below(states)),
                event,
                guard,
                actions,
            });
        }
    }
    machine
}

/// Machines without errors, and with more than a few configurations.
pub fn sound_machines(count: usize) -> impl Iterator<Item = Efsm> {
    let is_sound = |machine: &Efsm| {
        Size::of(machine, &mut Budget::default()).is_ok_and(|size| size.configurations > 3)
    };
    (0..).map(wild_machine).filter(is_sound).take(count)
}

pub fn every_stimulus(machine: &Efsm) -> Vec<Stimulus> {
    let alphabet = Alphabet::whole(&machine.vocabulary).unwrap();
    alphabet.stimuli(&alphabet.names().ids().collect_vec())
}

/// Every configuration that the ranges allow.
pub fn every_configuration(machine: &Efsm) -> Vec<Configuration> {
    let ranges = machine
        .vocabulary
        .variables
        .iter()
        .map(|variable| variable.domain.values());
    let all = machine
        .states
        .ids()
        .cartesian_product(ranges.multi_cartesian_product());
    all.map(|(state, values)| Configuration { state, values })
        .collect()
}

/// The outputs of a mutant, up to the first input that it refuses.
pub fn answers(machine: &Efsm, word: &[Stimulus]) -> Vec<Vec<Emission>> {
    let interpreter = Interpreter::of(machine);
    let steps = word
        .iter()
        .scan(Configuration::initial(machine), |at, stimulus| {
            let firing = interpreter.step_leniently(at, stimulus)?;
            *at = firing.next;
            Some(firing.emissions)
        });
    steps.collect()
}

pub fn passes(machine: &Efsm, mutant: &Efsm, tests: &[Vec<Stimulus>]) -> bool {
    tests
        .iter()
        .all(|test| answers(machine, test) == answers(mutant, test))
}

/// The length of a shortest word that `machine` defines and `mutant` fails.
pub fn shortest_failure(machine: &Efsm, mutant: &Efsm) -> Option<usize> {
    let ([ours, theirs], stimuli) = (
        [machine, mutant].map(Interpreter::of),
        every_stimulus(machine),
    );
    let start = [machine, mutant].map(Configuration::initial);
    let (mut seen, mut waiting) = (HashSet::from([start.clone()]), VecDeque::from([(start, 1)]));
    while let Some((at, length)) = waiting.pop_front() {
        for stimulus in &stimuli {
            let Some(right) = ours.step(&at[0], stimulus).unwrap() else {
                continue;
            };
            let given = theirs.step_leniently(&at[1], stimulus);
            let Some(given) = given.filter(|firing| firing.emissions == right.emissions) else {
                return Some(length);
            };
            let next = [right.next, given.next];
            if seen.insert(next.clone()) {
                waiting.push_back((next, length + 1));
            }
        }
    }
    None
}
