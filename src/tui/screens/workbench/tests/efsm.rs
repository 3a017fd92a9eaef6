use crate::tui::testing::Tutor;

/// The workbench on `source`, at the view of this name.
fn view(source: &str, name: &str) -> Tutor {
    let mut tutor = Tutor::workbench(source);
    let is_there = |_: &u8| {
        let screen = tutor.press("<tab>").screen();
        screen.lines().take(1).any(|header| header.contains(name))
    };
    assert!((0..20).find(is_there).is_some(), "no view {name}");
    tutor
}

#[test]
fn driving_asks_for_a_parameter_and_shows_variables_and_guards() {
    let mut tutor = Tutor::workbench("connection");
    assert!(tutor.press("<enter>").shows("req needs a value for qos"));
    let screen = tutor.press("↓<enter>").screen();
    for text in [
        "wanted=0→1",
        "req(1) fired t2",
        "1 > 1 false",
        "1 <= 1 true",
        "connect(1)",
    ] {
        assert!(screen.contains(text), "{text}\n{screen}");
    }
}

#[test]
fn the_unfolding_steps_to_its_end() {
    let mut tutor = view("connection", "Unfold");
    insta::assert_snapshot!(tutor.press("→").screen());
    assert!(
        tutor
            .press("<end>")
            .shows("72 configurations and 240 transitions")
    );
}

#[test]
fn a_slice_stands_beside_its_original_with_the_reasons() {
    let mut tutor = view("connection", "Slices");
    assert!(
        tutor
            .press("↓↓")
            .shows("sent is dropped: no guard depends on it")
    );
    insta::assert_snapshot!(tutor.press("t↓↓↓↓↓").screen());
}

#[test]
fn a_model_error_is_shown_with_its_word() {
    let source = "kind = 'efsm'\ninitial = 's'\ntransitions = ['s -> s : up / n = n + 1']\n\
                  [variables]\nn = { range = [0, 1] }";
    assert!(view(source, "Unfold").shows("at the end of the word up up"));
}
