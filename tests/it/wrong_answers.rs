//! Each mistake code is met by some wrong answer.

use std::collections::BTreeMap;

use fsmtutor::engine::budget::Budget;
use fsmtutor::tutor::course::Course;
use fsmtutor::tutor::{Code, Fail, Instance, Posed};
use itertools::Itertools;
use serde::Deserialize;
use strum::IntoEnumIterator;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    exercise: Option<String>,
    #[serde(default)]
    variant: u64,
    /// In place of an exercise of the course.
    instance: Option<Instance>,
    answer: BTreeMap<String, String>,
    told: String,
}

/// A machine whose table would pass the limit, which is too long to write out.
fn too_large() -> Case {
    let lines = (0..7200)
        .map(|n| format!("'q{n} -> q{} : i{n}'", n + 1))
        .join(",");
    Case {
        exercise: Some("build-acceptor".into()),
        instance: None,
        variant: 0,
        answer: [(
            "table".into(),
            format!("kind = 'acceptor'\ntransitions = [{lines}]"),
        )]
        .into(),
        told: "In your answer the machine is past the limit of 50 million transitions (states times inputs).".into(),
    }
}

#[test]
fn every_mistake_has_a_wrong_answer_that_is_told_why() {
    let course = Course::built_in().unwrap();
    let mut cases: BTreeMap<String, Case> =
        toml::from_str(include_str!("../wrong_answers.toml")).unwrap();
    cases.insert(Code::TooLarge.name().into(), too_large());
    assert!(cases.keys().eq(Code::iter().map(Code::name).sorted()));
    let mut differences = Vec::new();
    for (code, case) in &cases {
        let posed = match (&case.instance, &case.exercise) {
            (Some(instance), _) => Posed::new(instance).unwrap(),
            (_, id) => {
                let position = course.position(id.as_ref().unwrap()).unwrap();
                let exercise = course.exercise_at(position).unwrap();
                exercise
                    .pose(&exercise.deal(case.variant).unwrap())
                    .unwrap()
            }
        };
        let mut answer = posed.solution().0;
        for (name, text) in &case.answer {
            let part = posed.parts().iter().find(|part| part.name == *name);
            answer.set(part.unwrap(), text.clone());
        }
        let verdict = posed.check(&answer, &mut Budget::default());
        let told = verdict.parts.iter().find_map(|checked| match checked {
            Err(Fail::Wrong(mistake)) if mistake.code.name() == code => Some(&mistake.reason),
            _ => None,
        });
        if let Some(id) = &case.exercise {
            let known = Code::iter().find(|known| known.name() == code).unwrap();
            let is_of_form = [
                Code::Blank,
                Code::EmptyCell,
                Code::Unreadable,
                Code::TooLarge,
            ]
            .contains(&known);
            if !is_of_form && course.misconception_behind(id, known).is_none() {
                differences.push(format!("{code} points to no misconception"));
            }
        }
        if told != Some(&case.told) {
            differences.push(format!("{code}: {told:?}"));
        }
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
