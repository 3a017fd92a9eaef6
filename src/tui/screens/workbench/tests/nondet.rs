use ratatui::layout::Size;

use crate::tui::testing::Tutor;

fn without_key_bar(tutor: &Tutor) -> String {
    itertools::join(tutor.screen().lines().take(23), "\n")
}

#[test]
fn the_powers_are_stepped_and_a_cell_shows_what_made_it() {
    let mut tutor = Tutor::view("screens", "Paths");
    insta::assert_snapshot!(without_key_bar(tutor.press(" ↓→")));
    tutor
        .press("↑←c")
        .expect("R^7")
        .expect("6 walks, and takes every transition");
    tutor.press("<backspace>").expect("8 walks, and lacks e5");
    tutor.press("x").expect("(e6 e7)*");
    tutor
        .press("c<enter>")
        .expect("The cell: 6 walks")
        .expect(">  e1 e2 e3 e5 e2 e3 e4");
    tutor.press("<end>").expect("The cheapest cover, by flow");
}

#[test]
fn a_loop_that_would_not_end_is_explained() {
    Tutor::view("tree", "Paths")
        .press("↓c")
        .expect("would never end, for no walk leads from s1 to s0");
}

#[test]
fn each_mutant_has_its_word_or_its_reason() {
    let mut tutor = Tutor::view("tree", "Checking experiment");
    tutor.expect("No word forces this transition");
    insta::assert_snapshot!(without_key_bar(tutor.press("↓↓→↓↓")));
    tutor
        .press("<enter>")
        .expect("(s0 s0)")
        .press("<end>")
        .expect("no common answer is left");
    tutor.press("<esc>w").expect("Specification and mutant");
}

#[test]
fn driving_shows_every_possible_state_and_asks_for_the_output() {
    let mut tutor = Tutor::workbench("lossy");
    tutor.press("1").expect("{sent lost}");
    tutor.press("2").expect("the machine has a choice");
    Tutor::view("lossy", "Observable form")
        .expect("send/ok leaves {sent,lost}")
        .press("<end>→1")
        .expect("Before and after")
        .expect("{sent,lost}");
}

#[test]
fn no_size_is_too_small() {
    for (name, keys) in [
        ("Paths", " x<enter>↓"),
        ("Checking experiment", "↓↓→<enter>→"),
    ] {
        for (width, height) in [(40, 12), (41, 13), (200, 60)] {
            let mut tutor = Tutor::view("tree", name);
            tutor.size = Size::new(width, height);
            assert_eq!(
                tutor.press(keys).screen().lines().count(),
                usize::from(height)
            );
        }
    }
}

#[test]
fn preambles_and_postambles_stand_apart() {
    let mut tutor = Tutor::view("tree", "Preambles");
    insta::assert_snapshot!(tutor.press("↓↓").screen());
    tutor.press("<end>").expect("6 tests separate 27 of 650");
}

#[test]
fn states_are_eliminated_one_at_a_time() {
    let mut tutor = Tutor::view("screens", "State elimination");
    tutor
        .press("→→")
        .expect("[e2 (e6 e7)* e3]")
        .press("<end>")
        .expect("The walks from q1 to q1 are");
    tutor
        .press("<enter>q3 q4<enter><end>")
        .expect("from q3 to q4");
}

#[test]
fn a_long_search_waits_to_be_asked_for() {
    let (count, turned) = (400, |state: usize| if state == 0 { 1 } else { state });
    let rows = (0..count).map(|state| {
        format!(
            "'s{state} -> s{} : a / 0', 's{state} -> s{} : b / 0'",
            (state + 1) % count,
            turned(state)
        )
    });
    Tutor::view(
        &format!("transitions = [{}]", itertools::join(rows, ",")),
        "Synchronizing",
    )
    .expect("Enter starts it");
}
