use ratatui::layout::Size;

use crate::engine::generate::uniform;
use crate::engine::random::Random;
use crate::format::{Format, to_text};
use crate::tui::testing::Tutor;

const FOUR: &str = include_str!("../../../../../exercises/4-sequences/machines/four.toml");

/// The screen without its header and key bar, which change with the rest of the program.
fn body(tutor: &Tutor) -> String {
    let screen = tutor.screen();
    let rows: Vec<_> = screen.split_inclusive('\n').collect();
    rows[1..rows.len() - 1].concat()
}

#[test]
fn a_tree_steps_forward_and_back_and_folds() {
    let mut tutor = Tutor::view(FOUR, "Distinguishing tree");
    tutor
        .expect("node 1 of 6")
        .press("→→→←")
        .expect("node 3 of 6");
    assert!(tutor.shows("After b ") && !tutor.shows("(C)(B C)(A)"));
    insta::assert_snapshot!(body(tutor.press("<end>")));
    tutor.press("↑↑ ").expect("+ folded");
    assert!(!tutor.shows("every state is alone"));
    tutor.press(" ").expect("every state is alone");
}

#[test]
fn a_tree_of_200_000_nodes_is_browsed_and_still_gets_its_word() {
    let machine = uniform(60, 5, 2, &mut Random::new(1)).unwrap();
    let text = to_text(&(&machine).into(), Format::Toml).unwrap();
    let mut tutor = Tutor::view(&text, "Synchronizing tree");
    tutor.press("<end>").expect("node 200000 of 200000");
    tutor
        .expect("A shortest synchronizing sequence")
        .expect("Only the first 200000");
    tutor.press("<pgup>←").expect("node 199999 of");
}

#[test]
fn each_state_has_its_uio_tree_and_none_comes_with_a_reason() {
    let mut tutor = Tutor::view("mathur", "UIO of");
    tutor.press("<end>").expect("There is no UIO of q1");
    tutor
        .press("/q3<enter><end>")
        .expect("A shortest UIO of q3: a a.");
    tutor.press("/q9<enter>").expect("no state `q9`");
    Tutor::view("mathur", "Adaptive sequence").expect("a merges q1 and q2");
}

#[test]
fn the_adaptive_sequence_is_a_decision_tree() {
    insta::assert_snapshot!(body(Tutor::view(FOUR, "Adaptive sequence").press("↓↓")));
}

#[test]
fn w_is_read_from_the_rounds_and_ends_in_the_table_of_answers() {
    let mut tutor = Tutor::view(FOUR, "Characterization set");
    let reading = body(tutor.press("<end>←←←"));
    insta::assert_snapshot!(reading + &body(tutor.press("<end>")));
}

#[test]
fn a_game_tells_of_a_merge_at_once_and_wants_proof() {
    let mut tutor = Tutor::view(FOUR, "Black box");
    tutor
        .expect("par 2")
        .press("<^T>")
        .expect("It may now be in (A B C D)");
    tutor.press("gA").expect("That is not proved");
    // Only a start in C escapes the merge on `a`.
    tutor.press("m").expect("par 3");
    assert!((0..20).any(|_| tutor.press("ra").shows("have merged")));
    tutor.press("u");
    assert!(!tutor.shows("have merged"));
    tutor
        .press("mmababagC")
        .expect("Won")
        .expect("which is par");
}

#[test]
fn a_tree_is_grown_and_checked_by_keys() {
    let mut tutor = Tutor::at("distinguishing-tree");
    tutor
        .press("(BCC)(A)<enter><enter>")
        .expect("Node a must end");
    tutor
        .press("e<enter>")
        .expect("Right so far. Go on with node b.");
    tutor.press("→<enter>(B)(A C D)↓(C)(B");
    insta::assert_snapshot!(body(&tutor));
    tutor.restarted().expect("(C)(B");
}

#[test]
fn no_view_fails_at_any_size() {
    let names = [
        "Characterization set",
        "Homing tree",
        "UIO of",
        "Adaptive sequence",
        "Black box",
    ];
    let exercises = ["homing-tree", "adaptive-tree", "blindfold"].map(Tutor::at);
    for mut tutor in names
        .map(|name| Tutor::view(FOUR, name))
        .into_iter()
        .chain(exercises)
    {
        for (width, height) in itertools::iproduct!([0, 41, 130], [0, 13]) {
            tutor.size = Size::new(width, height);
            tutor.press("→<end>↑<enter>");
        }
        tutor.size = Size::new(80, 24);
        tutor.expect("help");
    }
}
