use itertools::Itertools;

use super::machines::*;
use crate::engine::budget::Budget;
use crate::engine::efsm::*;
use crate::engine::model::efsm::{Domain, Efsm, EventId, Type};
use crate::engine::model::{Completion, StateId};
use crate::engine::random::Random;
use crate::engine::suite::StateCover;

fn whole(machine: &Efsm) -> Unfolding {
    unfold(machine, None, &mut Budget::default()).unwrap()
}

#[test]
fn the_unfolding_answers_as_the_interpreter_does_or_names_a_word_to_its_error() {
    let (mut sound, mut faulty) = (0, 0);
    for seed in 0..400 {
        let mut machine = wild_machine(seed);
        // Wide ranges are packed into several words, and looked up by hash.
        if seed % 3 == 0 {
            machine.vocabulary.variables[0].domain = Domain::Unbounded;
        }
        let interpreter = Interpreter::of(&machine);
        let unfolding = match unfold(&machine, None, &mut Budget::default()) {
            Ok(unfolding) => unfolding,
            Err(Stopped::Model(error)) => {
                assert_eq!(interpreter.run(&error.word), Err(error));
                faulty += 1;
                continue;
            }
            Err(other) => panic!("{other:?}"),
        };
        let mealy = &unfolding.mealy;
        assert_eq!(
            unfolding.configuration(mealy.initial()),
            Configuration::initial(&machine)
        );
        assert!(
            mealy.states().iter().all_unique() && mealy.reachable_from(mealy.initial()).is_full()
        );
        for (state, input) in mealy.states().ids().cartesian_product(mealy.inputs().ids()) {
            let firing = interpreter.step(
                &unfolding.configuration(state),
                &unfolding.alphabet.stimulus(input),
            );
            let expected = firing.unwrap().map(|firing| {
                (
                    machine.vocabulary.answer_name(&firing.emissions),
                    firing.next,
                )
            });
            let step = mealy.step(state, input);
            let given = step.map(|step| {
                (
                    mealy.outputs()[step.output].to_owned(),
                    unfolding.configuration(step.target),
                )
            });
            assert_eq!(given, expected, "seed {seed}");
        }
        sound += 1;
    }
    assert!(sound > 100 && faulty > 50, "{sound} {faulty}");
}

#[test]
fn a_bound_keeps_the_first_configurations_and_the_transitions_among_them() {
    for machine in sound_machines(50) {
        let (all, part) = (
            whole(&machine).mealy,
            unfold(&machine, Some(3), &mut Budget::default()).unwrap(),
        );
        assert!(part.is_cut);
        let spelled = |mealy: &crate::engine::model::Mealy| {
            let among = mealy
                .transitions()
                .filter(|&(source, _, step)| source.max(step.target) < StateId::new(3));
            among
                .map(|(state, input, step)| {
                    (
                        state,
                        input,
                        step.target,
                        mealy.outputs()[step.output].to_owned(),
                    )
                })
                .collect_vec()
        };
        assert_eq!(spelled(&part.mealy), spelled(&all));
        assert_eq!(part.mealy.states().len(), 3);
    }
}

#[test]
fn reaching_finds_a_shortest_word_for_exactly_the_transitions_that_can_fire() {
    for machine in sound_machines(150) {
        let (unfolding, interpreter) = (whole(&machine), Interpreter::of(&machine));
        let cover = StateCover::of(&unfolding.mealy);
        let lengths = unfolding.mealy.transitions().map(|(state, input, _)| {
            let firing = interpreter.step(
                &unfolding.configuration(state),
                &unfolding.alphabet.stimulus(input),
            );
            (
                firing.unwrap().unwrap().transition,
                cover.depth(state).unwrap() + 1,
            )
        });
        let lengths = lengths.into_grouping_map().min();
        let goals = Goal::every_transition(&machine);
        let words = reach(&machine, &goals, None, &mut Budget::default()).unwrap();
        for ((id, _), word) in machine.numbered_transitions().zip(words) {
            assert_eq!(
                word.as_ref().map(Vec::len).map_err(|why| *why),
                lengths.get(&id).copied().ok_or(Miss::Impossible)
            );
            assert_eq!(word.is_err(), unfolding.unfired.contains(id.index()));
            assert!(
                word.iter()
                    .all(|word| interpreter.run(word).unwrap()[word.len() - 1].transition == id)
            );
        }
        let suite = suites::covering(&machine, &goals, None, &mut Budget::default()).unwrap();
        let runs = suite
            .tests
            .tests()
            .flat_map(|test| interpreter.run(&suite.alphabet.stimuli(&test)).unwrap());
        assert_eq!(
            runs.map(|firing| firing.transition).unique().count(),
            lengths.len()
        );
    }
}

#[test]
fn completion_defines_every_input_and_changes_no_defined_word() {
    for (machine, how) in
        sound_machines(60).zip([Completion::Loop, Completion::Sink].into_iter().cycle())
    {
        let done = completed(&machine, how, None).unwrap();
        assert!(whole(&done).mealy.is_complete());
        assert_eq!(shortest_failure(&machine, &done), None);
    }
}

#[test]
fn the_solver_bounds_and_simplifying_agree_with_trying_every_value() {
    let machine = Efsm {
        vocabulary: shared_names(),
        states: ["s"].into_iter().collect(),
        ..Efsm::default()
    };
    let (event, vocabulary, stimuli) = (
        EventId::new(0),
        &machine.vocabulary,
        every_stimulus(&machine),
    );
    let stimuli = stimuli.iter().filter(|stimulus| stimulus.event == event);
    let points = every_configuration(&machine)
        .into_iter()
        .cartesian_product(stimuli)
        .collect_vec();
    let random = &mut Random::new(1);
    for of_type in [Type::Boolean, Type::Integer]
        .into_iter()
        .cycle()
        .take(1500)
    {
        let expr = random_expr(random, of_type, 3, true);
        let (bounds, simple, mut holds_for) = (
            bounds(&expr, vocabulary, event),
            expr.simplified(),
            Vec::new(),
        );
        for (at, stimulus) in &points {
            let value = expr.evaluate(&mut at.lookup(stimulus));
            assert_eq!(simple.evaluate(&mut at.lookup(stimulus)), value, "{expr:?}");
            assert!(
                value.map_or(bounds.may_fail, |value| (bounds.low..=bounds.high)
                    .contains(&value)),
                "{expr:?}"
            );
            holds_for.extend((value == Ok(1)).then_some(*stimulus));
        }
        if of_type == Type::Boolean {
            let found = witness(&expr, vocabulary, event, &mut Budget::default()).unwrap();
            assert!(
                found.map_or(holds_for.is_empty(), |stimulus| holds_for
                    .contains(&&stimulus)),
                "{expr:?}"
            );
        }
    }
}
