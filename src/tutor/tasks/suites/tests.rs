//! The reasons that wrong answers get. That the solutions pass is proved with the whole course.

use crate::engine::budget::Budget;
use crate::tutor::course::Course;
use crate::tutor::{AnswerFile, Fail, Verdict};

fn verdict(id: &str, file: &str) -> Verdict {
    let course = Course::built_in().unwrap();
    let (_, exercise) = course.exercises().find(|(item, _)| item.id == id).unwrap();
    let posed = exercise.pose(&exercise.deal(0).unwrap()).unwrap();
    let answer = AnswerFile::read(file, posed.parts()).unwrap().answer;
    posed.check(&answer, &mut Budget::default())
}

#[test]
fn each_mistake_gets_its_own_code_and_other_right_answers_pass() {
    let w = |tests| format!("cover: eps, a, a a\ntests: {tests}");
    let cases = [
        ("which-test", "T1, T2, T4", "fault-not-shown"),
        ("which-test", "T2, T3, T4", "fault-masked"),
        ("which-test", "T2", "revealing-test-left-out"),
        ("which-test", "T2, T4", "right"),
        ("reveal-fault", "a a", "fault-not-reached"),
        ("state-cover", "0, 1, 00, 01, 11, 001", "no-empty-word"),
        ("state-cover", "eps, 0, 1, 00, 01, 10, 001", "state-missed"),
        ("state-cover", "eps, 0, 1, 00, 10, 11, 110", "right"),
        (
            "transition-cover",
            "a, b, aa, ab, aaa, aab",
            "no-empty-word",
        ),
        (
            "transition-cover",
            "eps, a, b, aa, ab, aaa",
            "transition-missed",
        ),
        ("transition-cover", "eps, a, b, ba, bb, bba, bbb", "right"),
        ("tour", "0 0", "transition-missed"),
        (
            "tour",
            "0 0 0, 0 1 0, 1 0 1 0, 1 1 0, 0 1 1 1",
            "needless-reset",
        ),
        ("w-suite", &w("a b a"), "state-not-checked"),
        ("w-suite", "cover: a\ntests: a", "no-empty-word"),
        ("repair-the-trap", "a a a a a a", "target-not-checked"),
        ("repair-the-trap", "ba", "right"),
        ("find-the-fault", "a b; b", "blank"),
        ("find-the-fault", "= A on a", "not-proved"),
        ("find-the-fault", "a = A", "unreadable"),
        ("catch-every-fault", "a", "transition-missed"),
        (
            "catch-every-fault",
            "a a a, a a b, a b, b",
            "target-not-checked",
        ),
    ];
    for (id, file, expected) in cases {
        let verdict = verdict(id, file);
        let code = match verdict.first_failure() {
            Some((_, Fail::Wrong(mistake))) => mistake.code.name(),
            Some((_, Fail::Undecided(_))) => "undecided",
            None => "right",
        };
        assert_eq!(code, expected, "{id}: {file}: {verdict:?}");
    }
}

#[test]
fn a_suite_by_a_method_fails_without_any_one_of_its_tests() {
    let course = Course::built_in().unwrap();
    for id in ["w-suite", "wp-suite", "w-suite-hidden"] {
        let (_, exercise) = course.exercises().find(|(item, _)| item.id == id).unwrap();
        let posed = exercise.pose(&exercise.deal(0).unwrap()).unwrap();
        let (solution, part) = (posed.solution().0, &posed.parts()[1]);
        for dropped in solution.text(part).lines() {
            let mut answer = solution.clone();
            let kept = solution.text(part).lines().filter(|test| *test != dropped);
            answer.set(part, itertools::join(kept, "\n"));
            assert_eq!(
                posed.check(&answer, &mut Budget::default()).correct(),
                Some(false),
                "{id}: {dropped}"
            );
        }
    }
}
