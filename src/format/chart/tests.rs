use itertools::Itertools;

use super::Words;
use crate::draw::{Charset, Fit};
use crate::engine::chart::tests::random_chart;
use crate::engine::chart::{Plan, Situation, Trigger, configuration_name};
use crate::engine::model::Machine;
use crate::engine::model::chart::Chart;
use crate::format::{Format, read, to_text};

pub(super) fn chart(text: &str) -> (Chart, String) {
    let loaded = read(text, None).unwrap_or_else(|error| panic!("{}", error.render("test", text)));
    let Machine::Chart(chart) = loaded.machine else {
        panic!("no chart")
    };
    (*chart, loaded.notes.join("\n"))
}

/// The configurations and outputs on a word. `event?choice` answers yes to a choice.
pub(super) fn run(text: &str, word: &[&str]) -> String {
    let plan = Plan::new(chart(text).0);
    let (chart, mut situation) = (plan.chart(), Situation::start(&plan, drop).unwrap());
    let mut told = configuration_name(&chart.tree, &situation.active.leaves(&chart.tree));
    for input in word {
        let (mut parts, mut outputs) = (input.split('?'), Vec::new());
        let trigger = Trigger {
            event: chart.event_like(parts.next().unwrap()),
            chosen: parts
                .map(|choice| chart.choices.find(choice).unwrap())
                .collect(),
            arguments: Vec::new(),
        };
        if let Err(why) = situation.step(&plan, &trigger, |happening| {
            outputs.extend(happening.output().cloned())
        }) {
            return Words(chart).failure(&why);
        }
        told += &format!(
            " {}",
            configuration_name(&chart.tree, &situation.active.leaves(&chart.tree))
        );
        if !outputs.is_empty() {
            told += &format!("/{}", chart.vocabulary.answer_name(&outputs));
        }
    }
    told
}

#[track_caller]
pub(super) fn assert_refused(text: &str, line: usize, cause: &str) {
    let error = read(text, None).unwrap_err();
    assert!(error.to_string().contains(cause), "{error}");
    assert_eq!(error.problems[0].line(text), line, "{error}");
}

fn scxml(body: &str) -> String {
    format!("<scxml xmlns='http://www.w3.org/2005/07/scxml' xmlns:x='urn:x'>\n{body}</scxml>")
}

pub(super) fn mermaid(lines: &str) -> String {
    format!("stateDiagram-v2\n{}", lines.split(" | ").join("\n"))
}

#[test]
fn what_is_written_reads_back_as_the_same_chart() {
    for (seed, format) in (0..50).cartesian_product([Format::Toml, Format::Mermaid]) {
        let original = random_chart(seed);
        let text = to_text(&original.clone().into(), format).unwrap();
        let again = chart(&text).0;
        assert_eq!(again.tree, original.tree, "{text}");
        assert_eq!(to_text(&again.clone().into(), format).unwrap(), text);
        let ends = |chart: &Chart| {
            chart
                .transitions
                .iter()
                .map(|a| (a.source, a.targets.clone(), a.internal))
                .collect_vec()
        };
        assert_eq!(ends(&again), ends(&original), "{text}");
    }
}

#[test]
fn an_edited_picture_is_not_overruled_by_its_comments() {
    let text = to_text(
        &chart(&mermaid("[*] --> a | a --> b : go")).0.into(),
        Format::Mermaid,
    )
    .unwrap();
    assert_refused(
        &text.replace("n1 --> n2", "n2 --> n1"),
        5,
        "no longer agrees",
    );
}

const PLAYER: &str = r#"kind = "statechart"
initial = "on"
transitions = [
  "a -> b : next / moved",
  "b -> fin : next",
  "on -> off : stop / stopping",
  "off -> h : resume",
  "on -> off : done.state.on / finished",
  "on -> a : done",
  "internal on -> a : top",
  "on : ping / if (In(a)) { first } else { other }",
  "off -> off : spin / raise spin",
]
[states]
on = { children = ["a", "b", "fin", "h"], entry = "hello", exit = "bye" }
b = { exit = "left" }
fin = { final = true }
h = { history = "shallow" }
"#;

#[test]
fn our_file_has_history_completion_and_every_kind_of_transition() {
    assert_eq!(
        run(PLAYER, &["next", "stop", "resume"]),
        "a b/moved off/left, bye, stopping b/hello"
    );
    assert_eq!(
        run(PLAYER, &["ping", "next.x", "ping", "top"]),
        "a a/first b/moved b/other a/left"
    );
    assert_eq!(
        run(PLAYER, &["next", "next"]),
        "a b/moved off/left, bye, finished"
    );
    assert!(run(PLAYER, &["stop", "spin"]).contains("these keep firing: t9 (off -> off : spin)"));
}

#[test]
fn a_faulty_file_is_refused_at_its_line() {
    assert_refused(
        &PLAYER.replace("off -> h", "off -> a, b"),
        7,
        "not in different regions",
    );
    assert_refused(
        &PLAYER.replace("b = { exit", "b = { exti"),
        16,
        "did you mean `exit`",
    );
    assert_refused(
        &PLAYER.replace("exit = \"left\"", "children = [\"a\"]"),
        16,
        "inside `on` already",
    );
    assert_refused(
        &PLAYER.replace("exit = \"left\"", "children = [\"on\"]"),
        15,
        "circle",
    );
    assert_refused(
        &PLAYER.replace("\"shallow\"", "\"deep\", initial = \"off\""),
        18,
        "not inside `on`",
    );
    assert_refused(&PLAYER.replace("In(a)", "In(aa)"), 11, "aa");
}

#[test]
fn scxml_has_data_conditions_and_two_queues() {
    let text = scxml(
        "<datamodel><data id='n' expr='2'/><data id='late'/></datamodel>
        <state id='a'><transition event='go.* other' target='b'>
          <send event='second'/><raise event='first'/><log expr='[n, late, _sessionid]'/>
          <if cond='n gt 2'><assign location='n' expr='0'/>
          <elseif cond=\"typeof late === 'undefined'\"/><assign location='n' expr='Math.pow(n, 3)'/>
          <else/><assign location='n' expr='1'/></if>
        </transition></state>
        <state id='b'><transition event='first' cond='n === 8' target='c'/></state>
        <state id='c'><transition event='*' cond='n &amp;&amp; !door.isOpen()' target='d'><x:beep/></transition></state>
        <final id='d'/>",
    );
    assert_eq!(run(&text, &["go.now"]), "a d/beep");
    assert_eq!(
        run(&text, &["other?door.isOpen()", "unknown"]),
        "a c d/beep"
    );
    let notes = chart(&text).1;
    assert!(
        notes.contains("choice that you make while driving: `door.isOpen()`")
            && notes.contains("line 10: <beep>"),
        "{notes}"
    );
}

#[test]
fn scxml_without_a_meaning_here_is_refused_with_its_construct() {
    let in_entry = |content: &str| {
        scxml(&format!(
            "<datamodel><data id='n' expr='1'/></datamodel><state id='a'><onentry>\n{content}</onentry><transition cond='n'/></state>"
        ))
    };
    assert_refused(
        &in_entry("<script>n = 2</script>"),
        3,
        "<script> is not read",
    );
    assert_refused(
        &in_entry("<assign location='n' expr='n / 2'/>"),
        3,
        "fractions",
    );
    assert_refused(
        &in_entry("<assign location='n' expr='[1]'/>"),
        3,
        "integers and booleans",
    );
    assert_refused(
        &in_entry("<assign location='m' expr='1'/>"),
        3,
        "no <data> declares `m`",
    );
    assert_refused(&in_entry("<if cond='++n == 2'/>"), 3, "changes data");
    assert_refused(
        &in_entry(&format!("<if cond='{}1'/>", "(".repeat(9000))),
        3,
        "limit",
    );
    assert_refused(
        &scxml("<state id='a'>\n<transition evnt='e' target='a'/></state>"),
        3,
        "did you mean `event`",
    );
    assert_refused(&scxml("<state id='a'><invoke/></state>"), 2, "<invoke>");
}

#[test]
fn mermaid_prose_becomes_events_outputs_and_choices() {
    let text = mermaid(
        "state check <<choice>> | [*] --> Idle:::calm | Idle: Waits for a card | Idle --> check : card goes in / read<br/>chip \
         | check --> Idle : [else] / eject | check --> Menu : [PIN is right] | Menu --> Idle | note left of Menu | A --> B | end note \
         | Menu --> [*] : quit | Menu --> Idle : quit",
    );
    assert_eq!(
        run(
            &text,
            &["card goes in", "card goes in?PIN is right", "to Idle"]
        ),
        "Idle Idle/read chip, eject Menu/read chip Idle"
    );
    assert_eq!(
        run(
            &text,
            &[
                "card goes in?PIN is right",
                "quit?quit: to end",
                "card goes in"
            ]
        ),
        "Idle Menu/read chip end end"
    );
    assert_eq!(chart(&text).0.tree.states().count(), 3);
}

#[test]
fn mermaid_regions_forks_and_joins_run_side_by_side() {
    let regions = mermaid(
        "[*] --> On | state On { | [*] --> a | a --> [*] : x | -- | [*] --> b | b --> [*] : y | } | On --> Off",
    );
    assert_eq!(run(&regions, &["x", "y"]), "a+b On_1_end+b Off");
    let forked = mermaid(
        "state f <<fork>> | state j <<join>> | [*] --> Idle | Idle --> f : go | f --> A | f --> B | A --> A2 : on \
         | A2 --> j : a | B --> j : b | B --> Idle : abort | j --> Done",
    );
    assert_eq!(
        run(&forked, &["go", "b", "on", "a"]),
        "Idle A+B A+B_done A2+B_done Done"
    );
    assert_eq!(run(&forked, &["go", "abort"]), "Idle A+B Idle");
    assert_eq!(run(&mermaid("[*] --> A | [*] --> B"), &["to B"]), "start B");
}

#[test]
fn a_page_gives_its_first_state_diagram_and_errors_keep_their_lines() {
    let page = "# Title\n\n```mermaid\ngraph TD\n```\n\n```mermaid\n---\ntitle: x\n---\nstateDiagram\n[*] --> a\n```\n\n~~~mermaid\nstateDiagram-v2\n[*] --> b\n~~~\n";
    assert_eq!(run(page, &[]), "a");
    assert!(chart(page).1.contains("2 state diagrams"));
    assert_refused(&page.replace("--> a", "-> a"), 12, "expected `-->`");
    assert_refused(&mermaid("state a <<sdlreceive>>"), 2, "<<sdlreceive>>");
    assert_refused(&mermaid("a --> b | state a { | c"), 3, "never closed");
    assert_refused(
        &mermaid("state c <<choice>> | a --> c | c --> c"),
        2,
        "circle",
    );
}

#[test]
fn a_picture_covers_no_state_or_label_with_another() {
    for (seed, width) in (0..25).cartesian_product([60, 200]) {
        let (chart, charset) = (random_chart(seed), Charset::Unicode);
        let text = super::picture(
            &chart,
            true,
            Fit {
                width,
                height: 24,
                charset,
            },
        )
        .to_string();
        let words = text
            .split(|c: char| !c.is_alphanumeric() && c != ':')
            .counts();
        for transition in chart.transition_ids() {
            assert_eq!(
                words.get(&*format!("{transition}:")),
                Some(&1),
                "{transition} in\n{text}"
            );
        }
        assert!(
            chart
                .tree
                .states()
                .all(|state| words.contains_key(chart.tree.name(state))),
            "{text}"
        );
        let corners = ['┌', '┐', '└', '┘'].map(|corner| text.matches(corner).count());
        assert!(corners.iter().all_equal(), "{text}");
    }
}
