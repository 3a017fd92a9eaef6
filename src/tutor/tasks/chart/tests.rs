use std::sync::Arc;

use crate::engine::budget::Budget;
use crate::format;
use crate::tutor::{Answer, Fail, Instance, Posed};

const PEN: &str = "kind = 'statechart'
transitions = ['off -> on : p', 'on -> off : x', 'A -> B : w', 'B -> A : x', 'C -> D : w', 'D -> C : c']
[states]
on = { parallel = ['L', 'R'] }
L = { children = ['A', 'B'] }
R = { children = ['C', 'D'] }";
const FARE: &str = include_str!("../../../../exercises/9-statecharts/machines/fare.toml");

/// The code of the mistake in one part of an answer, or `right`.
fn finding(task: &str, chart: &str, settings: &str, (part, text): (usize, &str)) -> &'static str {
    let instance = Instance {
        task: task.into(),
        machines: vec![Arc::new(format::read(chart, None).unwrap().machine)],
        settings: settings.parse().unwrap(),
    };
    let (posed, mut answer) = (Posed::new(&instance).unwrap(), Answer::default());
    answer.set(&posed.parts()[part], text.into());
    match posed.check_part(part, &answer, &mut Budget::default()) {
        Ok(_) => "right",
        Err(Fail::Wrong(mistake)) => mistake.code.name(),
        Err(Fail::Undecided(_)) => "undecided",
    }
}

#[test]
fn configurations_are_taken_in_any_order_and_spelling() {
    let listing = |text| finding("list-configurations", PEN, "", (0, text));
    assert_eq!(listing("D+B\n{A, C}\n\non L A R D\nB C\noff"), "right");
    assert_eq!(listing("off\nA C\nA D\nB C"), "configuration-missing");
    assert_eq!(listing("A B"), "exclusive-states");
    assert_eq!(listing("A"), "region-missing");
}

#[test]
fn a_wrong_step_is_told_by_its_rule() {
    let next = |word, text| {
        finding(
            "next-configuration",
            PEN,
            &format!("word = '{word}'"),
            (0, text),
        )
    };
    assert_eq!(next("p w", "D, B"), "right");
    assert_eq!(next("p w", "B, C"), "transition-missed");
    assert_eq!(next("p w c", "A+C"), "left-for-no-reason");
    assert_eq!(next("p", "B, C"), "default-entry");
    let exits = |text| finding("exits-and-entries", PEN, "word = 'p x'", (0, text));
    assert_eq!(exits("C R A L on"), "right");
    assert_eq!(exits("A L C R on"), "wrong-order");
    assert_eq!(exits("C A on"), "state-missing");
}

#[test]
fn the_tree_and_the_papers_rule_are_checked() {
    let rows = "on | L\nL | B A\nA | R\nB | R\nR | C D\nC | -\nD | none\noff | -";
    assert_eq!(finding("rehang-tree", PEN, "", (0, rows)), "right");
    assert_eq!(
        finding("rehang-tree", PEN, "", (0, &rows.replace("B | R", "B | -"))),
        "region-not-hung"
    );
    let offered = "offered = ['B+D -c-> B+C', 'B+D -c-> A+C']";
    assert_eq!(
        finding("paper-rule", PEN, offered, (0, "B+D -c-> A+C")),
        "right"
    );
    assert_eq!(
        finding("paper-rule", PEN, offered, (0, "B+D -c-> B+C")),
        "real-transition"
    );
}

#[test]
fn the_lessons_fare_has_four_pairs_of_which_one_is_infeasible() {
    let pairs = |answer| finding("definition-use-pairs", FARE, "", answer);
    assert_eq!(pairs((0, "t1-t3, t1-t4, t2-t3, t2-t4")), "right");
    assert_eq!(
        pairs((0, "start-t3, t1-t3, t1-t4, t2-t3, t2-t4")),
        "no-pair"
    );
    assert_eq!(pairs((1, "t1-t3")), "right");
    assert_eq!(pairs((1, "none")), "infeasible-pair");
    let covering = |criterion, text| {
        finding(
            "cover-chart",
            FARE,
            &format!("criterion = '{criterion}'"),
            (0, text),
        )
    };
    assert_eq!(covering("all-defs", "a c b go"), "right");
    assert_eq!(covering("all-uses", "a c b go"), "not-covered");
    assert_eq!(covering("all-uses", "a go c b go\nb c"), "right");
}

#[test]
fn a_flat_transition_has_exits_then_its_own_actions_then_entries() {
    let camera = include_str!("../../../../exercises/9-statecharts/machines/camera.toml");
    let row = |cells| {
        finding(
            "flat-transitions",
            camera,
            "words = ['key rec jolt']",
            (0, &format!("film: jolt | {cells}")),
        )
    };
    assert_eq!(row("view | save, shut, open"), "right");
    assert_eq!(row("view | shut save open"), "wrong-order");
    assert_eq!(row("view | save"), "wrong-output");
    assert_eq!(row("film | save shut open roll"), "wrong-target");
}
