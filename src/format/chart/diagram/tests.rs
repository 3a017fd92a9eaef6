use itertools::Itertools;

use crate::format::chart::tests::{assert_refused, chart, mermaid, run};
use crate::format::chart::{Detail, Words};
use crate::format::{Format, read, read_diagram, to_text};

fn plantuml(lines: &str) -> String {
    format!("@startuml\n{}\n@enduml\n", lines.split(" | ").join("\n"))
}

/// The transitions, as the machine file has them.
fn arrows(text: &str) -> String {
    let chart = chart(text).0;
    let spell = |arrow| Words(&chart).transition(arrow, Detail::Actions);
    chart.transitions.iter().map(spell).join(" | ")
}

/// Every state, after those that hold it.
fn states(text: &str) -> String {
    let tree = chart(text).0.tree;
    let path = |state| {
        let outward = tree
            .lineage(state)
            .map(|state| tree.name(state))
            .collect_vec();
        outward.iter().rev().skip(1).join("/")
    };
    tree.proper_states().map(path).sorted().join(" ")
}

#[test]
fn a_label_means_the_same_in_both_languages() {
    for (label, expected) in [
        ("0, 1", "a -> b : 0 | a -> b : 1"),
        ("x,y/out", "a -> b : x / out | a -> b : y / out"),
        ("0/0, 1/1", "a -> b : 0 / 0 | a -> b : 1 / 1"),
        ("x/p<br/>y/q", "a -> b : x / p | a -> b : y / q"),
        ("x [g]|y", "a -> b : x [g] | a -> b : y"),
        ("x, y [g]", "a -> b : x [g] | a -> b : y [g]"),
        ("add(1, 2)", r#"a -> b : "add(1, 2)""#),
        ("paid, but late", r#"a -> b : "paid, but late""#),
        ("x / p, q", r#"a -> b : x / "p, q""#),
        ("x / p; q", "a -> b : x / p; q"),
        ("POST /pay", r#"a -> b : "POST /pay""#),
        ("GET /a/b / ok", r#"a -> b : "GET /a/b" / ok"#),
        ("open http://x/y", r#"a -> b : "open http://x/y""#),
        ("x [g] /beep", "a -> b : x [g] / beep"),
        ("x /beep()", r#"a -> b : x / "beep()""#),
        (r"x\n/beep", "a -> b : x / beep"),
        ("<b>go</b> **now**", r#"a -> b : "go now""#),
        ("x #lt; 3#59;", r#"a -> b : "x < 3""#),
    ] {
        let lines = format!("[*] --> a | a --> b : {label}");
        assert_eq!(arrows(&mermaid(&lines)), expected);
        assert_eq!(arrows(&plantuml(&lines)), expected);
    }
    let dfa = mermaid("[*] --> q0 | q0 --> q1: 0, 1 | q1 --> q0: 0 | q1 --> q1: 1 | q1 --> [*]");
    assert_eq!(run(&dfa, &["0", "1", "0", "1"]), "q0 q1 q1 q0 q1");
    let shop = mermaid("[*] --> Cart | Cart --> Paid: POST /pay | Cart --> Empty: POST /clear");
    assert_eq!(run(&shop, &["POST /clear"]), "Cart Empty");
    assert!(chart(&shop).0.choices.is_empty());
}

#[test]
fn a_description_may_hold_an_action_a_line() {
    let text = plantuml(r"[*] --> a | a --> b : go | b --> a : back | b : entry / on\nexit / off");
    assert_eq!(run(&text, &["go", "back"]), "a b/on a/off");
}

#[test]
fn mermaid_statements_share_lines_with_each_other_and_with_comments() {
    for lines in [
        "A --> B : go; B --> C : next",
        "A --> B : go;; B --> C : next; | #C --> D : old",
        "A # first | A --> B : go %% then | %%{ | init: {} | }%% B --> C : next",
        "accDescr { | C --> D | } | accTitle: x { | A --> B : go | B:::x --> C : next",
    ] {
        let text = mermaid(lines);
        assert_eq!(arrows(&text), "A -> B : go | B -> C : next", "{text}");
        assert_eq!(states(&text), "A B C", "{text}");
    }
    let directed =
        "%%{\n  init: {\"theme\":\"dark\"}\n}%%\nstateDiagram-v2\n[*] --> A\nA --> B : go";
    assert_eq!(states(directed), "A B");
    let braces = mermaid("state A { a --> b } A --> B : {x} | state B | { | c | }");
    assert_eq!(states(&braces), "A A/a A/b B B/c");
    assert_eq!(
        arrows(&mermaid("a --> b : x / p; q; b --> a : y")),
        "a -> b : x / p; q | b -> a : y"
    );
}

#[test]
fn a_state_lies_where_its_own_tool_draws_it() {
    let lines = "state A { | [*] --> x | x --> y | } | state B { | z --> y | } | y --> A";
    assert_eq!(states(&mermaid(lines)), "A A/x B B/y B/z");
    assert_eq!(states(&plantuml(lines)), "A A/x A/y B B/z");
    let declared = plantuml("state A { | [*] --> x | x --> B | x --> y | } | state B | y : text");
    assert_eq!(states(&declared), "A A/x A/y B");
    let twice = "state A { | [*] --> i | j | } | state B { | [*] --> i | }";
    assert_refused(&mermaid(twice), 3, "one state in the whole diagram");
}

#[test]
fn a_deep_default_is_drawn_to_its_own_state() {
    let file = "kind = 'statechart'\ninitial = 'on'\ntransitions = ['a -> b : go']\n[states]\n\
                on = { children = ['a', 'm'], initial = 'c' }\nm = { children = ['b', 'c'] }";
    let text = to_text(&chart(file).0.into(), Format::Mermaid).unwrap();
    let picture = text.lines().filter(|line| !line.contains("%%")).join("\n");
    let c = text
        .lines()
        .find_map(|line| line.trim().strip_prefix("state \"c\" as "));
    assert_eq!(run(&picture, &[]), c.unwrap());
    assert_eq!(
        states(&picture)
            .split(' ')
            .map(|path| path.matches('/').count())
            .sum::<usize>(),
        6
    );
    assert_eq!(run(&text, &[]), "c");
}

#[test]
fn plantuml_arrows_have_many_shapes() {
    let text = plantuml(
        "[*] --> Dry | Dry --> Wet : rain | Wet --> Drying : sun, wind | Drying --> [*] : done",
    );
    assert_eq!(read(&text, None).unwrap().format, Format::Plantuml);
    assert_eq!(states(&text), "Dry Drying Wet end");
    assert_eq!(run(&text, &["rain", "wind", "done"]), "Dry Wet Drying end");
    for arrow in [
        "a->b",
        "a ---> b",
        "a -up-> b",
        "a-LE->b",
        "a -r> b",
        "a -[#red,bold]-> b",
        "a -d[dotted]-> b",
        "a -[#red]down-> b",
        "a x-->o b",
        "b <-- a",
        "b <-left- a",
        "a --> b <<slow>>",
    ] {
        let text = plantuml(&format!("[*] -> a | {arrow} : go | a -[hidden]-> b"));
        assert_eq!(arrows(&text), "a -> b : go", "{arrow}");
    }
    assert_eq!(
        arrows(&plantuml("[*] -> u | l <- u : x | u <-- l : y-z")),
        r#"u -> l : x | l -> u : "y-z""#
    );
    assert_eq!(
        arrows(&plantuml("[*] -> a | a -> b : go \\ | on")),
        r#"a -> b : "go on""#
    );
}

#[test]
fn plantuml_draws_much_that_is_no_state() {
    let text = plantuml(
        "' x --> y | /' x --> y | x --> y '/ | !theme plain | !define HOT #red | title | x --> y | end title \
         | center footer x --> y | legend right | x --> y | endlegend | left to right direction | hide empty description \
         | skinparam state { | Arrow { | Color red | } | } | <style> | x { | } | </style> | note \"x: y\" as N | N --> a \
         | note left of a #back:red | x --> y | end note | note on link : x | state \"The first\" as a <<big>> #red;line:blue : text \
         | frame F { | state title as \"Second\" [[link]] | } | [*] --> a | a --> title : go /' x '/ | title --> a : back",
    );
    assert_eq!(states(&text), "a title");
    assert_eq!(arrows(&text), "a -> title : go | title -> a : back");
}

#[test]
fn plantuml_has_history_points_bars_and_dotted_names() {
    let history = plantuml(
        "[*] --> On | state On begin | [*] --> a | a --> b : x | end state | On --> Off : stop | Off --> On[H] : resume",
    );
    assert_eq!(run(&history, &["x", "stop", "resume"]), "a b Off b");
    let points = plantuml(
        "state s <<start>> | state e <<end>> | state On { | state in <<entryPoint>> | state out <<exitPoint>> \
         | [*] --> a | in --> b | b --> out : y | } | s --> Off | Off --> in : x | out --> e",
    );
    assert_eq!(run(&points, &["x", "y"]), "Off b e");
    let bars = plantuml(
        "[*] --> ==f== | ==f== --> a | ==f== --> b | a --> ==j== : x | b --> ==j== : y | ==j== --> c",
    );
    assert_eq!(run(&bars, &["x", "y"]), "a+b a_done+b c");
    let dotted =
        plantuml("state A.x | state B.x | [*] --> A.x | A.x --> B.y : go | y --> B.x : on");
    assert_eq!(states(&dotted), "A A/A.x B B/B.x B/B.y");
    let regions = plantuml("[*] --> P | state P { | [*] --> a | || | [*] --> b | }");
    assert_eq!(run(&regions, &[]), "a+b");
}

#[test]
fn plantuml_that_is_not_modelled_is_refused_with_the_cause() {
    for (lines, line, cause) in [
        ("a -> b : hello | b -> a : bye", 1, "sequence"),
        (
            "a -> b : hello | note left of a | state is lost | end note",
            1,
            "sequence",
        ),
        ("!include states.puml | [*] --> a", 2, "`!include`"),
        ("[*] --> a | !if X | a --> b | !endif", 3, "`!if`"),
        (
            "!$next = \"b\" | [*] --> a | a --> $next",
            4,
            "the macro `$next`",
        ),
        ("[*] --> a | remove a", 3, "`remove`"),
        ("[*] --> a-b", 2, "only letters"),
        ("[*] --> a | a <--> b", 3, "expected"),
        ("[*] --> a | note left of a | text", 3, "no `end note`"),
        ("state a { | [*] --> b", 2, "never closed"),
    ] {
        assert_refused(&plantuml(lines), line, cause);
    }
}

#[test]
fn a_named_format_reads_bare_arrows_as_states() {
    let expected = chart(&plantuml("[*] --> a | a -> b : go")).0.into();
    for text in ["a -> b : go".to_owned(), plantuml("a -> b : go")] {
        assert_eq!(
            read(&text, Some(Format::Plantuml)).unwrap().machine,
            expected
        );
    }
    assert!(read("' nothing", Some(Format::Plantuml)).is_err());
}

#[test]
fn a_page_may_hold_several_plantuml_diagrams() {
    let page = format!(
        "# Two\n\n{}\n```plantuml\n[*] --> a\n```\n\n```\n{}```\n",
        plantuml("x -> y : hello"),
        plantuml("[*] --> b")
    );
    assert_eq!(run(&page, &[]), "a");
    let second = read_diagram(&page, 2).unwrap().machine;
    assert_eq!(second, chart(&plantuml("[*] --> b")).0.into());
}
