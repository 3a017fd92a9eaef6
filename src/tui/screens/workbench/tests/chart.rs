use crate::tui::testing::Tutor;

#[test]
fn driving_lights_the_active_states_and_tells_the_step() {
    let mut tutor = Tutor::workbench("kiosk");
    insta::assert_snapshot!(tutor.press("123").screen());
    tutor.press("u").expect("credit=1");
    tutor.press("4").expect("dropped");
}

#[test]
fn an_outside_guard_is_asked_while_driving() {
    let mut tutor =
        Tutor::workbench("stateDiagram\n[*] --> Idle\nIdle --> Busy : start [has power] / whirr");
    tutor
        .press("1")
        .expect("Does it hold?")
        .press("↓<enter>")
        .expect("ask has power: no");
    tutor.press("1<enter>").expect("output whirr");
}

#[test]
fn flattening_steps_from_the_tree_to_the_transitions() {
    let mut tutor = Tutor::workbench("kiosk");
    tutor.press("<tab>↓").expect("on is an AND state");
    insta::assert_snapshot!(tutor.press("→↓↓↓↓↓").screen());
    tutor
        .press("→↓↓")
        .expect("A shortest word to it: power coin buy.");
    tutor.press("→").expect("The chart fires t1");
    tutor.press("→1").expect("Before and after").expect("hello");
}

#[test]
fn the_graph_is_the_flat_machine_and_coverage_and_data_flow_lie_on_the_chart() {
    Tutor::view("kiosk", "Graph").expect("5 states and");
    Tutor::view("kiosk", "Coverage")
        .press("<end>")
        .expect("fires all 8 transitions");
    let mut tutor = Tutor::view("kiosk", "Data flow");
    insta::assert_snapshot!(tutor.screen());
    assert!(!tutor.press("mm").expect("all-uses").shows("none"));
}
