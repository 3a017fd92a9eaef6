//! Rounds that build on the student's own earlier ones.

use itertools::Itertools;

use crate::engine::budget::Budget;
use crate::engine::model::Partition;
use crate::tutor::blind::BlindAnswer;
use crate::tutor::course::Course;
use crate::tutor::shapes::{Shape, groups};
use crate::tutor::{Answer, Posed};

fn variants() -> impl Iterator<Item = Posed> {
    let course = Course::built_in().unwrap();
    let ids = [
        "all-rounds",
        "rounds-unaided",
        "split-by-targets",
        "moore-rounds",
    ];
    let exercises = course
        .exercises()
        .filter(|(item, _)| ids.contains(&&*item.id));
    let all = exercises.flat_map(|(_, exercise)| {
        (0..25).map(|variant| exercise.pose(&exercise.deal(variant).unwrap()).unwrap())
    });
    all.collect_vec().into_iter()
}

fn passed(posed: &Posed, answer: &Answer) -> Vec<bool> {
    let verdict = posed.check(answer, &mut Budget::default());
    verdict.parts.iter().map(Result::is_ok).collect()
}

#[test]
fn no_blind_answer_earns_any_round_of_any_variant() {
    for posed in variants() {
        assert_eq!(BlindAnswer::first_that_pays(&posed), None);
    }
}

#[test]
fn one_state_in_the_wrong_group_costs_one_round() {
    let mut slips = 0;
    for posed in variants() {
        let (first, (right, _)) = (&posed.parts()[0], posed.solution());
        let Shape::Groups(states) = &first.shape else {
            panic!("a round is a division into groups");
        };
        let right = groups::read(right.text(first), states).unwrap();
        let (moved, host) = (
            states.ids().next().unwrap(),
            *right.first_states().last().unwrap(),
        );
        let slipped = Partition::by_key(
            states
                .ids()
                .map(|s| right.class_of(if s == moved { host } else { s })),
        );
        if slipped == right || slipped.class_count() == 1 {
            continue;
        }
        let mut answer = Answer::default();
        answer.set(first, groups::write(&slipped, states));
        for (index, part) in posed.parts().iter().enumerate().skip(1) {
            answer.set(part, posed.solve_part(index, &answer).text);
        }
        let passed = passed(&posed, &answer);
        assert!(!passed[0] && passed[1..].iter().all(|&is| is), "{answer:?}");
        slips += 1;
    }
    assert!(slips > 50);
}

#[test]
fn a_later_round_does_not_show_the_answer_to_a_blank_earlier_one() {
    for posed in variants() {
        let (blank, last) = (Answer::default(), posed.parts().len() - 1);
        assert_eq!(posed.starting_text(last, &blank).matches('(').count(), 1);
        let exhibits = posed.exhibits(last, &blank);
        assert!(
            exhibits
                .iter()
                .all(|exhibit| !exhibit.title.contains("round"))
        );
    }
}
