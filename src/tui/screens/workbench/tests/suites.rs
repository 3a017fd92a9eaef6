//! The views, by their keys.

use crate::tui::testing::Tutor;

const PARTIAL: &str = "digraph { A -> B [label=\"a/0\"]; B -> A [label=\"b/1\"] }";

#[test]
fn the_cover_is_searched_a_transition_at_a_time() {
    let mut tutor = Tutor::view("thesis", "Cover");
    tutor
        .press("→")
        .expect("s7 on t64 leads to s26, which is new");
    tutor.press("→→→").expect("which has the word t64 already");
    insta::assert_snapshot!(tutor.press("z→").screen());
    tutor.press("<end>").expect("transition cover P: 16 words");
    tutor.press("<home>").expect("0 of 15 transitions tried");
}

#[test]
fn the_product_ends_with_the_w_methods_suite() {
    let mut tutor = Tutor::view("trap", "P · Z");
    tutor.expect("it only begins the test a a a a");
    insta::assert_snapshot!(tutor.press("↓↓↓↓→").screen());
    tutor.press("<end>").expect("8 tests · cost 34");
    tutor.press("k<end>").expect("16 tests · cost 84");
    Tutor::view(PARTIAL, "P · Z").expect("this machine is partial");
}

#[test]
fn costs_are_bars_and_a_method_that_cannot_serve_says_why() {
    let mut tutor = Tutor::view("trap", "Costs");
    tutor.press("<home>↓↓").expect(
        "26 inputs and 8 resets. Guarantee: complete: an implementation of at most 3 states",
    );
    tutor.expect("W 34 ██████████████████████████████████████████████████████████");
    tutor.press("k").expect("up to 1 hidden state");
    Tutor::view(PARTIAL, "Costs")
        .press("<home>↓↓")
        .expect("No suite: this method applies the same words");
}

#[test]
fn leaving_tests_out_brings_faults_to_life() {
    let mut tutor = Tutor::view("trap", "Faults");
    tutor
        .press("a→")
        .expect("It takes the faulty transition, but no output shows that");
    tutor.press("m").expect("0 of 18 faults alive");
    insta::assert_snapshot!(tutor.press(" → ↓").screen());
    tutor.press("→ → → → → → ").expect("18 of 18 faults alive");
}

#[test]
fn a_large_model_has_a_map_that_follows_the_state_and_a_key_that_unfolds_it() {
    let cell = |(state, input): (usize, usize)| {
        format!(
            "'s{state} -> s{} : i{input} / {}'",
            if input == 0 { (state + 1) % 40 } else { state },
            if input == 0 { "go" } else { "wait" }
        )
    };
    let mut tutor = Tutor::workbench(&format!(
        "transitions = [{}]",
        itertools::join(itertools::iproduct!(0..40, 0..6).map(cell), ",")
    ));
    tutor
        .press("<tab>")
        .expect("s0: 5 stay")
        .expect("loops that answer wait");
    tutor
        .press("<end>↑")
        .expect(">s38")
        .expect("[s39]")
        .press("f")
        .expect("› Graph");
}

#[test]
fn the_differences_are_browsed_with_both_answers_in_sight() {
    let mut tutor = Tutor::view(
        "transitions = ['a -> b : coin / ok', 'a -> a : push / NO', 'b -> b : coin / no', 'b -> a : push / go']",
        "Compare",
    );
    tutor
        .press("<enter>turnstile<enter>A")
        .expect("2 differences")
        .expect("in a: NO")
        .expect("in locked: no");
    tutor.press("↓").expect("in b: go").expect("in open: ok");
    tutor
        .press("↑<enter>")
        .expect("no NO")
        .press("<enter>")
        .expect("1 difference")
        .expect("in b: go")
        .press("<esc>")
        .expect("2 differences");
}

#[test]
fn a_suite_is_topped_up_and_run_on_a_program_whose_fault_is_named() {
    let mut tutor = Tutor::view("turnstile", "Suite");
    tutor
        .press("coin<enter><^A>")
        .expect("1. coin")
        .expect("┌ Complete");
    tutor
        .press("<^R>while read -r line; do echo ok; done<enter>")
        .expect("┌ Failed")
        .expect("FAILED test");
}

#[test]
fn driving_a_real_model_shows_its_overview_and_one_key_shows_all_arrows_of_the_state() {
    let cell = |(state, input): (usize, usize)| {
        format!(
            "'s{state} -> s{} : LongMessage{input} / {}'",
            if input == state {
                (state + 1) % 3
            } else {
                state
            },
            if input == state { "go" } else { "wait" }
        )
    };
    let mut tutor = Tutor::workbench(&format!(
        "transitions = [{}]",
        itertools::join(itertools::iproduct!(0..3, 0..6).map(cell), ",")
    ));
    tutor.press("1z").expect("LM1/go").expect("5 stay");
    assert!(!tutor.press("o").expect("LongMessage5/wait").shows("5 stay"));
}

#[test]
fn learning_goes_from_new_states_by_counterexamples_to_a_guarantee() {
    let mut tutor = Tutor::view("thesis", "Learn");
    tutor
        .expect("a hypothesis of 1 state")
        .press("→")
        .expect("at most 1 state")
        .press("→")
        .expect("A counterexample");
    insta::assert_snapshot!(tutor.press("→").expect("joins it as q1").screen());
    tutor.press("<end>").expect("at most 6 states");
}
