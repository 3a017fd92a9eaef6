mod random;
mod reference;

use std::collections::{BTreeSet, VecDeque};

use itertools::Itertools;

pub use random::random_chart;

use super::*;
use crate::engine::budget::Budget;
use crate::engine::efsm::{Alphabet, Configuration, Interpreter};
use crate::engine::model::chart::{Chart, ChartTransition, Shape, Statement, Tree};
use crate::engine::model::efsm::{Action, Domain, Emission, Expr, Operator, Variable};
use crate::engine::model::{StateId, ids};
use crate::engine::random::Random;
use reference::Reference;

fn outputs(
    plan: &Plan,
    situation: &mut Situation,
    trigger: &Trigger,
) -> Result<Vec<Emission>, Failure> {
    let mut outputs = Vec::new();
    situation.step(plan, trigger, |happening| {
        outputs.extend(happening.output().cloned())
    })?;
    Ok(outputs)
}

/// Only states and transitions, so that a step is one round.
fn bare(mut chart: Chart) -> Chart {
    let events = &chart.vocabulary.events;
    chart.transitions.retain(|transition| {
        !transition.events.is_empty() && !events.spell(&transition.events).contains(&"done.state")
    });
    for transition in &mut chart.transitions {
        (transition.guard, transition.actions) = (None, Vec::new());
    }
    for behaviour in &mut chart.behaviours {
        (behaviour.entry, behaviour.exit, behaviour.on_default) = Default::default();
    }
    chart
}

#[test]
fn a_round_exits_fires_and_enters_as_the_recommendation_says() {
    let mut together = 0;
    for seed in 0..400 {
        let (plan, mut random) = (Plan::new(bare(random_chart(seed))), Random::new(seed));
        let (chart, mut situation) = (plan.chart(), Situation::start(&plan, drop).unwrap());
        let mut reference = Reference {
            chart,
            active: BTreeSet::new(),
            memory: Default::default(),
        };
        let mut first = BTreeSet::new();
        reference.add(
            &chart.tree.children(Tree::ROOT)[..1],
            Tree::ROOT,
            &mut first,
        );
        reference.active = first;
        for _ in 0..30 {
            let active = chart
                .tree
                .states()
                .filter(|&state| situation.active.contains(state));
            assert_eq!(
                active.collect::<BTreeSet<_>>(),
                reference.active,
                "seed {seed}"
            );
            if situation.active.has_ended(&chart.tree) {
                break;
            }
            let events = &chart.vocabulary.events;
            let event = events.ids().nth(random.below(5)).unwrap();
            let catches =
                |name: &&str| format!("{}.", &events[event]).starts_with(&format!("{name}."));
            let expected = reference.round(|transition| {
                events
                    .spell(&chart.transition(transition).events)
                    .iter()
                    .any(catches)
            });
            let mut moves = Vec::new();
            let watch = |happening| {
                if let Happening::Move(made @ (Move::Exit(_) | Move::Fire(_) | Move::Enter(_))) =
                    happening
                {
                    moves.push(made);
                }
            };
            situation.step(&plan, &event.into(), watch).unwrap();
            assert_eq!(moves, expected, "seed {seed}");
            together += usize::from(
                moves
                    .iter()
                    .filter(|made| matches!(made, Move::Fire(_)))
                    .count()
                    > 1,
            );
        }
    }
    assert!(together > 50, "{together}");
}

/// Walks both side by side, breadth first, and counts the steps.
fn assert_flat_agrees(plan: &Plan, flat: &Flat, context: &str) -> usize {
    let (tree, efsm) = (&plan.chart().tree, &flat.efsm);
    let (alphabet, interpreter) = (
        Alphabet::whole(&efsm.vocabulary).unwrap(),
        Interpreter::of(efsm),
    );
    let mut pending = VecDeque::from([(
        Situation::start(plan, drop).unwrap(),
        Configuration::initial(efsm),
    )]);
    let (mut seen, mut steps) = (std::collections::HashSet::new(), 0);
    // A step that never settles can take long to show it.
    let mut failures = 0;
    while let Some((situation, at)) = pending.pop_front().filter(|_| failures < 1 && steps < 600) {
        assert_eq!(
            situation.active.leaves(tree),
            flat.configuration(at.state),
            "{context}"
        );
        assert_eq!(situation.values, at.values, "{context}");
        if !seen.insert(at.clone()) {
            continue;
        }
        for stimulus in alphabet.names().ids().map(|input| alphabet.stimulus(input)) {
            let (mut next, firing) = (situation.clone(), interpreter.step(&at, &stimulus).unwrap());
            let answer = outputs(plan, &mut next, &flat.trigger(&stimulus)).ok();
            assert_eq!(
                answer,
                firing.as_ref().map(|firing| firing.emissions.clone()),
                "{context}"
            );
            assert!(answer.is_some() || flat.has_gaps, "{context}");
            pending.extend(firing.map(|firing| (next, firing.next)));
            failures += usize::from(answer.is_none());
            steps += 1;
        }
    }
    steps
}

#[test]
fn the_flat_machine_answers_every_word_as_the_chart_does() {
    let (mut steps, mut with_gaps, mut with_history) = (0, 0, 0);
    for seed in 0..150 {
        let plan = Plan::new(random_chart(seed));
        match flatten(&plan, &mut Budget::new(100_000)) {
            Ok(flat) => {
                steps += assert_flat_agrees(&plan, &flat, &format!("seed {seed}"));
                with_gaps += usize::from(flat.has_gaps);
                with_history += usize::from(!plan.slots().is_empty());
            }
            Err(why) => assert!(
                matches!(why, NotFlattened::Start(_) | NotFlattened::GaveUp(_)),
                "seed {seed}: {why}"
            ),
        }
    }
    assert!(
        steps > 5000 && with_gaps > 2 && with_history > 15,
        "{steps} {with_gaps} {with_history}"
    );
}

/// `go` starts counting `n` down to 0 without an event; `up` adds to it.
fn countdown(domain: Domain) -> Plan {
    let mut tree = Tree::default();
    let [idle, busy] =
        ["idle", "busy"].map(|name| tree.add(name, Shape::Basic, Tree::ROOT).unwrap());
    let mut chart = Chart::of(tree);
    let variable = chart
        .vocabulary
        .add_variable("n", Variable { domain, initial: 0 });
    let with =
        |operator, value| Expr::binary(operator, Expr::variable(variable), Expr::Integer(value));
    let set = |value| vec![Statement::Do(Action::Assign { variable, value })];
    let [go, up] = ["go", "up"].map(|name| vec![chart.vocabulary.events.intern(name)]);
    let transition = |source, target, events, guard, actions| ChartTransition {
        source,
        targets: vec![target],
        events,
        guard,
        actions,
        internal: false,
    };
    chart.transitions = vec![
        transition(idle, busy, go, None, vec![]),
        transition(
            idle,
            idle,
            up,
            Some(with(Operator::Less, 20)),
            set(with(Operator::Add, 1)),
        ),
        transition(
            busy,
            busy,
            vec![],
            Some(with(Operator::Greater, 0)),
            set(with(Operator::Subtract, 1)),
        ),
        transition(busy, idle, vec![], None, vec![]),
    ];
    Plan::new(chart)
}

#[test]
fn a_loop_that_depends_on_data_is_enumerated_or_refused() {
    let plan = countdown(Domain::Range { low: 0, high: 20 });
    let flat = flatten(&plan, &mut Budget::default()).unwrap();
    assert_eq!(assert_flat_agrees(&plan, &flat, "countdown"), 42);
    let refusal = flatten(&countdown(Domain::Unbounded), &mut Budget::default()).unwrap_err();
    assert!(matches!(refusal, NotFlattened::Loop { name, .. } if name == "n"));
}

#[test]
fn the_paths_of_the_rehung_tree_are_the_largest_sets_of_states_that_go_together() {
    for tree in (0..300).map(|seed| random_chart(seed).tree) {
        let leaves = tree
            .states()
            .filter(|&state| tree.shape(state).is_leaf())
            .collect_vec();
        if leaves.len() > 10 {
            continue;
        }
        let fits =
            |set: &[StateId], leaf| set.iter().all(|&other| tree.are_concurrent(leaf, other));
        let is_largest = |set: &Vec<StateId>| {
            ids::<StateId>(set.len()).all(|at| fits(&set[..at.index()], set[at.index()]))
                && !leaves.iter().any(|&leaf| fits(set, leaf))
        };
        let expected = leaves
            .iter()
            .copied()
            .powerset()
            .filter(is_largest)
            .sorted()
            .collect_vec();
        assert_eq!(all_configurations(&tree).collect_vec(), expected);
        assert_eq!(count_configurations(&tree), Some(expected.len() as u128));
        let (mut path, mut paths) = (Vec::new(), Vec::new());
        for row in rehung_tree(&tree) {
            path.truncate(row.depth);
            path.push(row.state);
            if rehung_children(&tree, row.state).is_empty() {
                paths.push(
                    path.iter()
                        .copied()
                        .filter(|state| leaves.contains(state))
                        .collect_vec(),
                );
            }
        }
        assert_eq!(paths, expected);
    }
}
