//! What must hold of every item of the built-in course.

use rayon::prelude::*;

use crate::draw::Charset;
use crate::engine::budget::Budget;
use crate::tui::editors::editor;
use crate::tui::keys::Action;
use crate::tui::testing::Tutor;
use crate::tutor::Answer;
use crate::tutor::course::{Course, Exercise};

#[test]
fn every_exercise_is_solved_through_the_screens_own_keys() {
    let course = Course::built_in().unwrap();
    let exercises: Vec<_> = course.exercises().collect();
    exercises.par_iter().for_each(|(item, exercise)| {
        let posed = exercise.pose(&exercise.deal(0).unwrap()).unwrap();
        let (solution, mut so_far) = (posed.solution().0, Answer::default());
        let mut tutor = Tutor::at(&item.id);
        for (index, part) in posed.parts().iter().enumerate() {
            let mut twin = editor(&part.shape, &posed.starting_text(index, &so_far));
            let keys = twin.keys_for(solution.text(part));
            for key in &keys {
                twin.update(key);
            }
            so_far.set(part, twin.text());
            tutor.perform(keys.into_iter().chain([Action::Confirm]));
        }
        let title = if exercise.has_one_answer() {
            "┌ Mastered "
        } else {
            "┌ Solved "
        };
        assert!(tutor.shows(title), "{}:\n{}", item.id, tutor.screen());
        tutor.press("<esc>").expect(if exercise.counts() {
            " 1 of "
        } else {
            " 0 of "
        });
    });
}

#[test]
fn every_item_fits_80_by_24_and_is_plain_ascii_in_ascii_mode() {
    let course = Course::built_in().unwrap();
    course.items.par_iter().for_each(|item| {
        let screen = Tutor::at(&item.id).screen();
        let is_cut =
            |line: &str| line.trim_end_matches([' ', '│']).ends_with('…') || line.contains("… ─");
        assert!(
            !screen.lines().any(is_cut),
            "{} is cut off:\n{screen}",
            item.id
        );

        let screen = Tutor::home(Charset::Ascii)
            .open(&item.id)
            .press("z")
            .screen();
        assert!(
            screen.is_ascii() && !screen.contains("\\u{"),
            "{}:\n{screen}",
            item.id
        );
    });
}

#[test]
fn every_exercise_has_variants_that_differ_or_is_known_to_have_one_answer() {
    let course = Course::built_in().unwrap();
    for (item, exercise) in course.exercises() {
        let first = exercise.deal(1).unwrap();
        let differs = (2..6).any(|variant| exercise.deal(variant).unwrap() != first);
        assert!(differs || exercise.has_one_answer(), "{}", item.id);
    }
}

#[test]
fn an_exercise_that_scores_size_can_earn_a_medal() {
    let course = Course::built_in().unwrap();
    let is_wrong = |exercise: &&Exercise| {
        let posed = exercise.pose(&exercise.deal(0).unwrap()).unwrap();
        posed
            .check(&posed.solution().0, &mut Budget::default())
            .has_par()
            && !exercise.may_have_par()
    };
    let without: Vec<_> = course
        .exercises()
        .map(|(_, exercise)| exercise)
        .filter(is_wrong)
        .map(Exercise::id)
        .collect();
    assert_eq!(without, [""; 0]);
}
