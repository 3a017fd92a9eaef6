//! Wrong answers get the right reason. That the solutions pass is proved for the whole course.

use crate::tutor::tasks::nondet::tests::{code, hints};

#[test]
fn a_cover_must_take_every_event_with_the_fewest_walks() {
    let walks = [
        "e1 e2 e3 e5 e2 e3 e4",
        "e1 e2 e6 e7 e3 e5 e10",
        "e1 e8 e9 e2 e3 e5 e10",
        "e1 e2 e3 e5 e10 e1 e10",
    ];
    let code = |count: usize| code("smallest-cover", &[&walks[..count].join("\n")]);
    assert_eq!(
        [2, 3, 4].map(code),
        ["event-lacking", "right", "not-smallest"]
    );
}

#[test]
fn an_expression_is_held_against_the_walks() {
    assert_eq!(code("write-an-expression", &["0"]), "missing-walk");
    assert_eq!(
        code("write-an-expression", &["(e1+e2+e3+e4+e5)*"]),
        "not-a-walk"
    );
    assert_eq!(code("write-an-expression", &["(e1"]), "unreadable");
}

#[test]
fn powers_cells_and_walks_are_checked() {
    assert_eq!(code("first-covering-power", &["none"]), "wrongly-none");
    assert_eq!(code("first-covering-power", &["R^1"]), "event-lacking");
    assert_eq!(code("first-covering-power", &["60"]), "not-first");
    assert_eq!(code("does-the-loop-end", &["60"]), "event-lacking");
    assert_eq!(code("third-power", &["q1 | 0 | 0 | 0"]), "missing-walk");
    assert_eq!(code("third-power", &["q1 | e1 | 0 | 0"]), "not-a-walk");
    assert_eq!(code("third-power", &["q1 | e1* | 0 | 0"]), "not-a-sum");
    assert_eq!(code("cheapest-cover", &["eps"]), "wrong-end");
    assert_eq!(code("cheapest-cover", &["e7"]), "not-a-walk");
}

#[test]
fn an_endless_list_of_lengths_gets_no_fourth_dot() {
    let [.., last] = hints("does-the-loop-end", "");
    assert!(last.ends_with(", ..."), "{last}");
}
