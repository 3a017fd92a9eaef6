//! Our TOML, JFLAP, the `.fsm` formats and the arrow formats.

use super::{reads, refuses};
use crate::format::read;

#[test]
fn toml_holds_every_kind() {
    reads(
        r#"initial = 1
           transitions = ['1->"a b":x,y/"0/1"', "1 -> 1 : z", "1 -> 1 : w / p; q"]
           [states]
           "a b" = {}"#,
        "mealy a b >1: 1 x~0/1 a b, 1 y~0/1 a b, 1 z~ 1, 1 w~p, q 1",
        &[],
    );
    reads(
        "kind = 'Moore'\ntransitions = ['A -> B : a']\n[states]\nB = { output = 1 }",
        "moore B=1 >A=: A a B",
        &["no initial", "silent"],
    );
    reads(
        "initial = ['p', 'q']\naccepting = 'q'\ntransitions = ['p -> q', 'q -> p : ε']",
        "acceptor >p >*q: p ε q, q ε p",
        &[],
    );
}

#[test]
fn only_the_real_list_of_transitions_is_read() {
    reads(
        "kind = 'mealy'\ninitial = 'A'\ndefault_output = '''\ntransitions = [\n\"X -> X : a\",\n'''\n\
         transitions = [\n  'A -> B : a / 0',\n]",
        "mealy >A B: A a~0 B",
        &[],
    );
    reads(
        "kind = 'moore'\r\ninitial = 'A'\r\ntransitions = [\r\n  'A -> B : a',\r\n\r\n  'B -> A : a' # back\n]\n\
         [states]\nB = { output = 'x' }\nA.output = 'y'",
        "moore B=x >A=y: B a A, A a B",
        &[],
    );
    refuses(
        "kind = 'mealy'\ntransitions = [\n'A -> A : a',\n'A A',\n]",
        4,
        "expected `->`",
    );
    refuses(
        "kind = 'mealy'\ntransitions = [\n]\n[states]\nA = {}\nA = {}\n",
        6,
        "duplicate",
    );
}

#[test]
fn toml_errors_point_at_their_cause() {
    refuses("kind = 'mealy'\nintial = 'A'", 2, "did you mean `initial`");
    refuses("kind = 'meely'", 1, "did you mean `mealy`");
    refuses("version = 2", 1, "version 1");
    refuses(
        "initial = 'idel'\ntransitions = ['idle -> idle : a / 0']",
        1,
        "did you mean `idle`",
    );
    refuses(
        "kind = 'moore'\ntransitions = ['A -> A : a / 0']",
        2,
        "belong to its states",
    );
    refuses("transitions = [\n'A -> A : a [x] / 0']", 2, "efsm");
    refuses("kind = 'mealy'", 1, "no states");
    let text = "transitions = [\n  'A -> A : a / 0',\n  'A => B : b / 0',\n  'A -> : c',\n]";
    let error = read(text, None).unwrap_err();
    let places: Vec<_> = error
        .problems
        .iter()
        .map(|problem| &text[problem.span.clone()])
        .collect();
    assert_eq!(places, ["=", ":"]);
}

#[test]
fn what_is_no_machine_is_refused() {
    refuses("PK\x03\x04\x00\x00", 1, "saved as CSV");
    refuses("hello world", 1, "no known format");
}

fn jflap(kind: &str, body: &str) -> String {
    format!(
        "<?xml version='1.0'?><!--x--><structure>&#13;\n<type>{kind}</type><automaton>\n{body}</automaton></structure>"
    )
}

#[test]
fn jflap_files_are_read_as_their_authors_meant() {
    let states = "<state id='3' name='A'><output>x</output></state>\
                  <state id='5'><initial/><final/><output>y</output></state>";
    let with = |kind, read: &str| {
        let transition = format!(
            "<transition><from>5</from><to>3</to>{read}<transout>x</transout></transition>"
        );
        jflap(kind, &format!("{states}{transition}"))
    };
    reads(&with("fa", "<read/>"), "acceptor A >*q5: q5 ε A", &[]);
    reads(
        &with("fa", "<read>a,b</read>"),
        "acceptor A >*q5: q5 a A, q5 b A",
        &["list"],
    );
    reads(
        &with("fa", "<read>[0-1]</read>"),
        "acceptor A >*q5: q5 0 A, q5 1 A",
        &["range"],
    );
    reads(
        &with("mealy", "<read>!go</read>"),
        "mealy A >q5: q5 !go~x A",
        &["one input"],
    );
    reads(
        &with("moore", "<read>,</read>"),
        "moore A=x >q5=y: q5 , A",
        &[],
    );
    reads(
        "<structure type='editor_panel'><structure type='fsa'>\
         <structure type='state_set'><state><name>p</name><id>0</id></state></structure>\
         <structure type='final_states'><state><id>0</id></state></structure>\
         <structure type='start_state'><state><id>0</id></state></structure>\
         <structure type='transition_set'><fsa_trans><input>1</input><from><id>0</id></from>\
         <to><id>0</id></to></fsa_trans></structure></structure></structure>",
        "acceptor >*p: p 1 p",
        &[],
    );
    reads(
        "<structure type='mealy_machine'>\
         <structure type='state_set'><state><id>0</id></state></structure>\
         <structure type='output_set'><output_func><output>x</output><input>0..1</input>\
         <state><id>0</id></state></output_func></structure>\
         <structure type='transition_set'><fsa_trans><input>0..1</input><from><id>0</id></from>\
         <to><id>0</id></to></fsa_trans></structure></structure>",
        "mealy >q0: q0 0~x q0, q0 1~x q0",
        &["range", "no initial"],
    );
    refuses(&jflap("pda", states), 2, "pushdown");
    refuses(
        &jflap("fa", "<transition><from>9</from></transition>"),
        3,
        "no state has the id `9`",
    );
    refuses(&jflap("fa", "<state>"), 3, "well-formed");
    refuses(
        &jflap("fa", &"<a b='/>'>".repeat(100_000)),
        3,
        "limit of 200",
    );
}

#[test]
fn fsmlib_files_may_have_gaps() {
    reads(
        "2 0\n2 2 3\n4\n0\t1 2\n3 4294967295 0\n0 3 -1\n3\t0 3\n",
        "mealy >0 3: 0 0~1 3, 3 0~ 0, 3 1~0 3",
        &[],
    );
    reads(
        "3 1\n2 1 2\n2\n0 1\n1 0\n0 1\n1 1\n2 state labels\n0 x\n1 x",
        "moore >0=1 1=0: 0 0 1, 1 0 1",
        &["labels"],
    );
    reads(
        "4 1\n2 1 2\n2\n0 1\n1 0\n0 1\n1 1",
        "acceptor >*0 1: 0 0 1, 1 0 1",
        &[],
    );
    refuses("1 0\n1 1 1\n1\n0 0\n0 0\n0 0", 1, "both the states");
    refuses(
        "2 0\n2 1 1\n2\n0 0 0\n1 0\n0 1\n1 1",
        4,
        "too long or too short",
    );
    refuses("2 0\n1 1 1\n1\n0 0\n0 7", 5, "no row");
    refuses("2 0\n9000 5000 1\n1", 2, "too short");
    refuses("2 0\n90000000 5 1\n1", 2, "50 million");
}

#[test]
fn tomsk_rows_have_the_target_before_the_output() {
    reads(
        "F 0\ns 3\ni 1\no 2\nn0 1\np 2\n1 0 0 1\n0 0 1 0",
        "mealy 0 >1 2: 0 0~0 1, 1 0~1 0",
        &[],
    );
    reads(
        "F 0\ns 2 s p\ni 1 a\no 1 x\nn0 p\np 2\np a s x",
        "mealy s >p: p a~x s",
        &["promises 2"],
    );
    refuses(
        "F 0\ns 1 on\ni 1\no 1\nn0 on\np 1\non 0 off 0",
        7,
        "does not list `off`",
    );
    reads(
        "F 0\ns 2\ni 1\no 1\nn0 2\np 1\n2 a 1 x",
        "mealy >2 1: 2 a~x 1",
        &[],
    );
    refuses("F 1\ns 1", 1, "timeouts");
}

#[test]
fn arrow_lines_are_cut_at_their_first_slash() {
    reads(
        "6 -- a / x (y) / z -> 1\r\n\r\n1--b/0->6",
        "mealy >6 1: 6 a~x (y) / z 1, 1 b~0 6",
        &["no initial"],
    );
    reads(
        "entry node: s2\nexit  node: s1\ndefault output: o0\ntransition: s1 -> e8/o1 -> s2",
        "mealy s1 >s2: s1 e8~o1 s2, s2 e8~o0 s2",
        &["default output"],
    );
    refuses("1 -- a / 0 -> 2\n2 -- b / 0", 2, "expected a transition");
}

#[test]
fn formats_that_are_not_read_are_named() {
    for (text, line, cause) in [
        (
            ".start_kiss\n.i 1\n.o 1\n0 p q 0\n.end_kiss",
            1,
            "KISS2 is not read",
        ),
        (
            "# a counter\n\n.o 1\n.i 2\n0- p q 0",
            4,
            "KISS2 is not read",
        ),
        (
            "\\documentclass{article}\n\\begin{tikzpicture}[auto, thick]\n\\node[state, initial] (p) {p};",
            2,
            "TikZ is not read",
        ),
        (
            "flowchart LR\n  s((start)) --> p((p))\n  p -->|x| q(((q)))",
            1,
            "flowchart is not read",
        ),
        ("graph TD;\n  p -- a/0 --> q", 1, "flowchart is not read"),
        (
            "# Page\n\n```mermaid\nsequenceDiagram\n  a->>b: hello\n```",
            4,
            "`sequenceDiagram` is not read",
        ),
        (
            "{\n  \"states\": { \"a\": { \"on\": { \"x\": \"a\" } } }\n}",
            1,
            "XState",
        ),
        (
            "[\n  {\"from\": \"a\", \"to\": \"b\"}\n]",
            1,
            "JSON is not read",
        ),
        ("des (0, 1, 2)\n(0, \"a\", 1)", 1, "Aldebaran"),
        ("HOA: v1\nStates: 1", 1, "HOA is not read"),
        ("<nta><template/></nta>", 1, "UPPAAL"),
        ("@startmindmap\n* a, b\n@endmindmap", 1, "PlantUML"),
        ("[*] --> a\na --> b : x, y", 1, "stateDiagram-v2"),
    ] {
        refuses(text, line, cause);
    }
}

#[test]
fn diagrams_survive_damage() {
    super::survives_damage(
        "@startuml\n!$c = 1\nstate \"é\" as A.b <<start>> #red {\n[*] -l[#f]-> c[H] : x, y [g] /p\\\nq\n--\n}\n\
         note as N\nend note\n/' x '/ d <-- ==e==\nstate f <<end>>\nstate g <<history>>\n@enduml",
    );
    super::survives_damage(
        "%%{\n}%%\nstateDiagram\naccDescr {\n}\nstate c <<fork>>\nstate A { [*] --> b:::x } \
         A --> c : GET /é <b>#lt;; c --> A[H] # x",
    );
}

#[test]
fn a_table_without_outputs_is_written_as_it_was() {
    let text = "state,pull,push\n>shut,ajar,\najar,,shut\n";
    let machine = crate::format::read(text, None).unwrap().machine;
    let written = crate::format::to_text(&machine, crate::format::Format::Csv);
    assert_eq!(written.unwrap(), text);
}
