//! Over every task: a student's copy asks the same question, and holds nothing else.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::engine::budget::Budget;
use crate::format::{Format, to_text};
use crate::tutor::course::Course;
use crate::tutor::{Answer, Instance, Posed, tasks};

/// Each exercise's id, with a few variants as a lab deals them.
fn dealt() -> Vec<(String, Vec<Instance>)> {
    let course = Course::built_in().unwrap();
    let each = course.exercises().map(|(item, exercise)| {
        let deal = |student| {
            exercise
                .deal_for_marks(|attempt| student + 10 * attempt)
                .unwrap()
        };
        (
            item.id.clone(),
            (1..=4).map(|student| deal(student).instance).collect(),
        )
    });
    each.collect()
}

/// All that a student is shown, given the right answers to the parts before.
fn seen(instance: &Instance, solution: &Answer) -> Option<String> {
    let posed = Posed::new(instance).ok()?;
    let exhibits = (0..posed.parts().len()).map(|part| posed.exhibits(part, solution));
    let verdict = posed.check(solution, &mut Budget::default());
    let sizes = verdict
        .parts
        .iter()
        .map(|part| part.as_ref().ok().map(|pass| pass.size));
    Some(format!(
        "{} {} {:?} {:?}",
        posed.text(),
        posed.template(),
        exhibits.collect_vec(),
        sizes.collect_vec()
    ))
}

#[test]
fn a_students_copy_holds_only_what_the_question_depends_on() {
    // Their usual values need no stating, so leaving them out changes nothing.
    const DEFAULTS: [&str; 1] = ["method = \"w\""];
    let mut tasks_met = BTreeSet::from(["combined", tasks::MARKED_BY_HAND].map(str::to_owned));
    for (id, instances) in dealt() {
        let mut idle = Vec::new();
        for whole in &instances {
            tasks_met.insert(whole.task.clone());
            let (public, (solution, _)) = (
                whole.for_student().unwrap(),
                Posed::new(whole).unwrap().solution(),
            );
            if public.is_sealed() {
                assert_eq!(
                    public.machines.len(),
                    usize::from(whole.task == "mission" || whole.task.ends_with("-counterexample")),
                    "{id}"
                );
                let verdict = Posed::new(&public)
                    .unwrap()
                    .check(&solution, &mut Budget::default());
                assert_eq!(verdict.correct(), None, "{id}");
                continue;
            }
            let question = seen(&public, &solution);
            assert_eq!(question, seen(whole, &solution), "{id}");
            idle.extend(public.settings.iter().filter_map(|(key, value)| {
                let mut without = public.clone();
                without.settings.remove(key);
                (seen(&without, &solution) == question).then(|| format!("{key} = {value}"))
            }));
        }
        let mut always_idle = idle
            .iter()
            .counts()
            .into_iter()
            .filter(|&(_, n)| n == instances.len());
        assert!(
            always_idle.all(|(setting, _)| DEFAULTS.contains(&&**setting)),
            "{id}: {idle:?}"
        );
    }
    assert_eq!(
        tasks_met,
        tasks::all().map(|kind| kind.name.to_owned()).collect()
    );
}

#[test]
fn no_machine_or_setting_of_a_students_copy_is_an_answer() {
    for (id, instances) in dealt() {
        for whole in instances {
            let (public, posed) = (whole.for_student().unwrap(), Posed::new(&whole).unwrap());
            for secret in [
                "solution",
                "hidden",
                "exists",
                "equivalent",
                "separable",
                "idea",
            ] {
                assert!(!public.settings.contains_key(secret), "{id}: {secret}");
            }
            let is_game = matches!(&*whole.task, "black-box" | "find-the-fault");
            assert!(!is_game || public.machines.len() == 1, "{id}");

            let machines = public
                .machines
                .iter()
                .map(|m| to_text(m, Format::Toml).unwrap());
            let settings = public
                .settings
                .values()
                .map(|value| match value.as_array() {
                    Some(lines) => lines.iter().filter_map(toml::Value::as_str).join("\n"),
                    None => value.as_str().unwrap_or_default().to_owned(),
                });
            let held = machines.chain(settings).collect_vec();
            let labels = held
                .iter()
                .flat_map(|text| text.lines())
                .filter_map(|line| {
                    Some(
                        line.split_once(" : ")?
                            .1
                            .trim_end_matches([',', '"'])
                            .to_owned(),
                    )
                });
            let labels = labels.filter(|label| label.contains(['[', '/']));
            for text in labels.collect_vec().into_iter().chain(held) {
                let mut answer = Answer::default();
                posed
                    .parts()
                    .iter()
                    .for_each(|part| answer.set(part, text.clone()));
                let verdict = posed.check(&answer, &mut Budget::default());
                assert_ne!(verdict.correct(), Some(true), "{id}: {text}");
            }
        }
    }
}

#[test]
fn each_step_of_a_combined_task_keeps_its_own_secrets() {
    let course = Course::built_in().unwrap();
    let (_, exercise) = course
        .exercises()
        .find(|(item, _)| item.id == "catch-every-fault")
        .unwrap();
    let mut step = exercise.deal(1).unwrap();
    step.settings.insert("task".into(), step.task.into());
    let whole = Instance {
        task: "combined".into(),
        machines: step.machines,
        settings: [("steps".to_owned(), vec![step.settings].into())]
            .into_iter()
            .collect(),
    };
    let holds_solution = |instance: &Instance| instance.settings.to_string().contains("solution");
    let public = whole.for_student().unwrap();
    assert!(holds_solution(&whole) && !holds_solution(&public));
    let (solution, _) = Posed::new(&whole).unwrap().solution();
    assert_eq!(seen(&public, &solution), seen(&whole, &solution));
}
