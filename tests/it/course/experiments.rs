//! The charts in the lessons are those that the experiments print.

use fsmtutor::tutor::course::{Content, Course};

use crate::support::Sandbox;

#[test]
fn each_experiment_has_a_lesson_with_its_own_figures_and_says_whether_the_claim_held() {
    let (course, mut held) = (Course::built_in().unwrap(), Vec::new());
    for item in &course.items {
        let Content::Lesson(lesson) = &item.content else {
            continue;
        };
        let Some((_, block)) = lesson.markdown().split_once("```experiment ") else {
            continue;
        };
        let mut lines = block.lines().take_while(|line| *line != "```");
        let name = lines.next().unwrap();
        let printed = Sandbox::new().run(&["experiment", name, "--json"]).json();
        let mut measure = "";
        for line in lines {
            let Some(row) = line.strip_prefix("  ") else {
                measure = line;
                continue;
            };
            let (subject, mut rows) = (
                row.split("  ").next().unwrap(),
                printed["rows"].as_array().unwrap().iter(),
            );
            let found = rows
                .find(|found| found["measure"] == measure && found["subject"] == subject)
                .unwrap();
            assert!(
                row.ends_with(&format!(" {} of {}", found["hits"], found["out_of"])),
                "{name}: {row}"
            );
        }
        held.push((name.to_owned(), printed["held"].as_bool().unwrap()));
    }
    let failed: Vec<_> = held
        .iter()
        .filter(|(_, held)| !held)
        .map(|(name, _)| name)
        .collect();
    assert_eq!((held.len(), failed), (5, vec![&"partial-model".to_owned()]));
}
