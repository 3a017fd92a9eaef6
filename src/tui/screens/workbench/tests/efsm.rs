use crate::tui::testing::Tutor;

const CAR_PARK: &str = include_str!("../../../../../exercises/8-extended/machines/car-park.toml");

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
    let mut tutor = Tutor::view("connection", "Unfold ");
    insta::assert_snapshot!(tutor.press("→").screen());
    assert!(
        tutor
            .press("<end>")
            .shows("72 configurations and 240 transitions")
    );
}

#[test]
fn a_slice_stands_beside_its_original_with_the_reasons() {
    let mut tutor = Tutor::view("connection", "Slices");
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
    assert!(Tutor::view(source, "Unfold ").shows("at the end of the word up up"));
}

#[test]
fn every_view_of_the_examples_shows_itself_or_offers_the_key_that_makes_it() {
    for example in ["connection", "kiosk", "lossy", "thesis", "screens"] {
        let mut tutor = Tutor::workbench(example);
        while !tutor
            .press("<tab>")
            .screen()
            .lines()
            .next()
            .unwrap()
            .contains("› Drive")
        {
            for (offer, key) in [("c complete it", "c"), ("m minimize it", "m")] {
                if tutor.shows("does not suit this yet") && tutor.shows(offer) {
                    tutor.press(key);
                }
            }
            assert!(
                !tutor.shows("cannot be shown") && !tutor.shows("does not suit"),
                "{}",
                tutor.screen()
            );
        }
    }
}

#[test]
fn a_mutant_is_a_change_of_a_label_with_a_word_that_both_machines_run() {
    let mut tutor = Tutor::view("connection", "Mutants");
    insta::assert_snapshot!(tutor.press("gg").screen());
    tutor
        .press("w<enter>")
        .expect("wanted=0→1")
        .expect("[unsupported(1)]");
    tutor
        .press("<esc>mmmm")
        .expect("Mutants › mutation")
        .expect("all 95 0 8 0 100%");
}

#[test]
fn costs_set_a_suite_against_mutants_beside_a_complete_one() {
    let mut tutor = Tutor::view(CAR_PARK, "Costs");
    tutor.expect("mutation 12 kills 60 of 60");
    tutor.press("↑↑↑↑↑↑↑").expect("one class");
}

#[test]
fn the_methods_on_slices_and_classes_go_in_steps() {
    let mut tutor = Tutor::view("inres", "Distinguishing machine");
    tutor
        .press("<enter>connecting sending<enter><end>")
        .expect("A shortest way to fail is DR");
    Tutor::view("cash", "Suite from the slices")
        .press("↓↓↓")
        .expect("t4 card pin(2)")
        .expect("Its target menu is checked");
    let mut tutor = Tutor::view("connection", "Mutation machine");
    tutor
        .press("↓")
        .expect("168 mutants")
        .press("g")
        .expect("t2 cannot join: that would cut waiting off");
    tutor.press("g").expect("kill 95 of 95");
}

#[test]
fn configurations_have_short_names_with_their_values_beside_them() {
    Tutor::view("connection", "Cover")
        .press("→")
        .expect("c1 on req(0) leads to c2")
        .expect("c2 waiting 0 0 0");
}

#[test]
fn a_typed_suite_is_judged_measured_by_other_views_kept_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tests.txt").display().to_string();
    let name = format!("<home>{}{path}<enter>", "<delete>".repeat(40));
    let mut tutor = Tutor::view(CAR_PARK, "Suite ›");
    tutor
        .press("car cra<enter><enter>")
        .expect("your suite:1:5");
    tutor
        .press("↑<^D>car car car<enter><enter>")
        .expect("Not complete")
        .press(&format!("<^S>{name}"));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "car car car\n");
    tutor
        .press("<shift-tab>")
        .expect("Faults › your suite")
        .expect("against 1 test");
    tutor
        .press("<tab><^F><enter>")
        .expect("car leave")
        .press("<^U>")
        .expect("car car car");
    std::fs::write(&path, "car leave pay(2)\r\n").unwrap();
    tutor
        .press(&format!("<^O>{name}"))
        .expect("1. car leave pay(2)");
    tutor
        .restarted_on(CAR_PARK)
        .turn_to("Suite ›")
        .expect("1. car leave pay(2)");
}
