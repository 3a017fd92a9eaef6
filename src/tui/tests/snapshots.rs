//! What the main screens look like at 80x24.

use insta::assert_snapshot;

use crate::draw::Charset;
use crate::tui::testing::Tutor;

#[test]
fn a_lesson_with_its_machine_driven() {
    assert_snapshot!(without_count(Tutor::at("keys").press("ab")));
}

#[test]
fn driving_the_thesis_example() {
    assert_snapshot!(Tutor::workbench("thesis").press("21").screen());
}

#[test]
fn a_round_of_minimization_and_the_two_machines_side_by_side() {
    let mut tutor = Tutor::workbench("thesis");
    assert_snapshot!("round", tutor.press("vm→→→").screen());
    assert_snapshot!("before_and_after", tutor.press("<end>→12").screen());
}

#[test]
fn wrong_groups_get_a_reason_and_a_run_to_watch() {
    let mut tutor = Tutor::at("split-by-targets");
    assert_snapshot!("wrong_groups", without_count(tutor.press("↓↓↓g<enter>")));
    assert_snapshot!("watching", tutor.press("w<enter><enter>").screen());
}

#[test]
fn a_table_being_filled_in_ascii() {
    let mut tutor = Tutor::home(Charset::Ascii);
    assert_snapshot!(without_count(
        tutor.open("complete-with-loops").press("A/x<enter>B")
    ));
}

/// The header counts the whole course's exercises, which these tests are not about.
fn without_count(tutor: &Tutor) -> String {
    itertools::join(tutor.screen().lines().skip(1), "\n")
}
