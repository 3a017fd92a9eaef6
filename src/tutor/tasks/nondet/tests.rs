//! Wrong answers get the right reason. That the solutions pass is proved for the whole course.

use crate::engine::budget::Budget;
use crate::tutor::course::{Content, Course};
use crate::tutor::{Answer, Fail, Mistake, Posed};

/// An exercise as written, with these texts in its parts.
fn answered(id: &str, texts: &[&str]) -> (Posed, Answer) {
    let course = Course::built_in().unwrap();
    let Content::Exercise(exercise) = &course.items[course.position(id).unwrap()].content else {
        panic!("{id} is a lesson");
    };
    let posed = exercise.pose(&exercise.deal(0).unwrap()).unwrap();
    let mut answer = Answer::default();
    for (part, text) in posed.parts().iter().zip(texts) {
        answer.set(part, text.to_string());
    }
    (posed, answer)
}

fn first_mistake(id: &str, texts: &[&str]) -> Option<Mistake> {
    let (posed, answer) = answered(id, texts);
    match posed
        .check(&answer, &mut Budget::default())
        .first_failure()?
    {
        (_, Fail::Wrong(mistake)) => Some(Mistake::clone(mistake)),
        (_, Fail::Undecided(why)) => panic!("{why}"),
    }
}

/// The code of the first mistake, or `right`.
pub fn code(id: &str, texts: &[&str]) -> &'static str {
    first_mistake(id, texts).map_or("right", |mistake| mistake.code.name())
}

pub fn reason(id: &str, texts: &[&str]) -> String {
    first_mistake(id, texts).unwrap().reason
}

pub fn hints(id: &str, text: &str) -> [String; 3] {
    let (posed, answer) = answered(id, &[text]);
    posed.hints(0, &answer)
}

#[test]
fn a_wrong_node_is_told_its_pair_and_the_output() {
    for (text, pair, output) in [
        (
            "a = (B P)",
            "(B P) does not belong",
            "P goes to Q with output 1",
        ),
        ("b = (B P)", "(B P) does not belong", "The outputs differ"),
        ("b = (B Q)", "It lacks (A P)", "A goes to A with output 1"),
    ] {
        let reason = reason("grow-the-pairs", &[text]);
        assert!(reason.contains(pair) && reason.contains(output), "{reason}");
    }
}

#[test]
fn a_set_of_answers_must_be_exact() {
    let code = |text| code("list-answers", &[text]);
    assert_eq!(code("{011, 000, 110}"), "right");
    assert_eq!(code("0 0 0\n0 1 1"), "missing-answer");
    assert_eq!(code("000, 011, 110, 111"), "impossible-answer");
    assert_eq!(code("0 0"), "wrong-length");
}

#[test]
fn a_fault_behind_a_choice_cannot_be_separated() {
    let code = |text| code("mutant-of-a-tree", &[text]);
    assert_eq!(code("none"), "right");
    assert_eq!(code("i1 i2"), "common-answer");
    assert_eq!(code("i1 i2 i1 i1"), "undefined-input");
}

#[test]
fn the_papers_mutant_falls_to_i2_i2() {
    let code = |preamble, postamble| code("preamble-postamble", &[preamble, postamble]);
    assert_eq!(code("i2", "i2"), "right");
    assert_eq!(code("i2", "i2 i1"), "right");
    assert_eq!(code("i2", "i1"), "common-answer");
    assert_eq!(code("i1", "i2"), "stops-elsewhere");
    assert_eq!(code("i1 i2", "i2"), "fault-not-forced");
}

#[test]
fn false_claims_are_refused() {
    assert_eq!(code("separate-a-mutant", &["none"]), "wrongly-none");
    assert_eq!(
        code("different-or-separable", &["eps", "none"]),
        "same-answers"
    );
    assert_eq!(code("where-may-it-be", &["none"]), "missing-state");
    assert_eq!(code("where-may-it-be", &["A B C D"]), "impossible-state");
    assert_eq!(code("observable-or-not", &["A B C D"]), "visible-choice");
    assert_eq!(code("checking-experiment", &["a"]), "mutant-survives");
    assert_eq!(code("checking-experiment", &["a a a"]), "undefined-input");
    let options = [
        "equivalent",
        "first is a reduction",
        "second is a reduction",
        "separable",
        "none of these",
    ];
    let codes = options.map(|option| code("name-the-relation", &[option]));
    assert_eq!(codes.iter().filter(|&&code| code == "right").count(), 1);
}

#[test]
fn hints_take_a_wrong_node_before_an_empty_one() {
    let last = |text| hints("grow-the-pairs", text)[2].clone();
    assert!(last("a = (B P)").starts_with("Node a is (B Q)"));
    assert!(last("a = (B Q) ! goal").starts_with("Node a is"));
    assert!(last("a = (B Q)").starts_with("Node b is"));
}
