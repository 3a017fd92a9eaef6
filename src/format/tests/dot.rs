use super::{reads, refuses};

fn graph(body: &str) -> String {
    format!("digraph g {{\n{body}\n__start0 -> A\n}}")
}

#[test]
fn the_whole_grammar_is_understood() {
    reads(
        "/* a -> b */ strict DiGraph \"\" { rankdir=LR # B -> A\n edge [label=\"a/0\"]\n\
         subgraph cluster_x { A:n:ne -> B -> {C; \"D\"} } // C -> A\r\n\
         C, D -> A [key=0;\n label=\"b\" + \"/1\"][color=red] A -> D [style=invis] \
         i [shape=point] i -> B [label=\"\"] }",
        "mealy A >B C D: A a~0 B, B a~0 C, B a~0 D, C b~1 A, D b~1 A",
        &[],
    );
}

#[test]
fn labels_are_cut_where_their_authors_meant() {
    let cases: [(&str, &str, &[&str]); 10] = [
        (r#""ACK(V,V,0) / x|y;z""#, "A ACK(V,V,0)~x|y;z A", &[]),
        (r#""a/x / y & 00""#, "A a/x~y & 00 A", &[]),
        (r#""GET(/a)/x/y""#, "A GET(/a)~x/y A", &[]),
        ("<a | b<br />x / y>", "A a~x / y A, A b~x / y A", &[]),
        ("<a/0<BR/>b/&lt;1>", "A a~0 A, A b~<1 A", &[]),
        (
            "<<table><tr><td>a</td><td>/</td><td>0</td></tr></table>>",
            "A a~0 A",
            &[],
        ),
        (
            r#""0/0, 1/1""#,
            "A 0~0 A, A 1~1 A",
            &["several transitions"],
        ),
        (r#""a/0\lb/x,y\l""#, "A a~0 A, A b~x,y A", &[]),
        (r#""a, b / 0""#, "A a~0 A, A b~0 A", &["list of inputs"]),
        (r#""a /\nlong\nanswer""#, "A a~long answer A", &[]),
    ];
    for (label, transitions, notes) in cases {
        reads(
            &graph(&format!("A -> A [label={label}]")),
            &format!("mealy >A: {transitions}"),
            notes,
        );
    }
    reads(
        &graph(r#"A -> A [label="0,1/x"] A -> A [label="1,0/y"]"#),
        "mealy >A: A 0,1~x A, A 1,0~y A",
        &["one input"],
    );
}

#[test]
fn the_initial_state_is_marked_or_the_guess_is_said() {
    let edges = r#"A -> B [label="a/0"] B -> A [label="a/1"]"#;
    let cases: [(&str, &str, &[&str]); 6] = [
        ("A __start0 -> B [label=\"a/0\"]", "A >B", &[]),
        ("A \"\" [shape=none] \"\" -> B", "A >B", &[]),
        ("A anything -> B", "A >B", &[]),
        (
            "A node [shape=doublecircle] B node [shape=circle]",
            "A >B",
            &["double circle"],
        ),
        ("A B [fillcolor=gray]", "A >B", &["grey"]),
        ("B", "B >A", &["first transition"]),
    ];
    for (marks, states, notes) in cases {
        let transitions = if states.starts_with('A') {
            "A a~0 B, B a~1 A"
        } else {
            "B a~1 A, A a~0 B"
        };
        reads(
            &format!("digraph {{ {marks} {edges} }}"),
            &format!("mealy {states}: {transitions}"),
            notes,
        );
    }
}

#[test]
fn moore_outputs_have_many_spellings() {
    for (one, other) in [
        ("A|0", "B|1"),
        ("{ A | 0 }", "{ B | 1 }"),
        ("7 / 0", "7 / 1"),
    ] {
        let body = format!("A [label=\"{one}\"] B [label=\"{other}\"] A -> B [label=a]");
        reads(&graph(&body), "moore >A=0 B=1: A a B", &[]);
    }
    reads(
        &graph("A [label=N] B [label=N] A -> B [label=a]"),
        "moore >A=N B=N: A a B",
        &["label as its output"],
    );
    reads(
        r#"digraph { "A/0" -> "B/1" [label=0] }"#,
        "moore >A/0=0 B/1=1: A/0 0 B/1",
        &["no initial"],
    );
}

#[test]
fn acceptors_have_lists_and_empty_moves() {
    reads(
        &graph(
            r#"B [peripheries=2] A -> B [label="a,b"] B -> A [label="&epsilon;"] B -> B [label="/"]"#,
        ),
        "acceptor *B >A: B ε A, B / B, A a B, A b B",
        &["list of inputs"],
    );
    reads(
        &graph(r#"B [peripheries=2] A -> B [label="a/b"] A -> A [label=c]"#),
        "acceptor *B >A: A a/b B, A c A",
        &["slash"],
    );
    reads(
        &graph("A -> B [label=a] end [shape=point] B -> end"),
        "acceptor >A *B: A a B",
        &[],
    );
    reads(&graph("A -> B [label=a]"), "mealy >A B: A a~ B", &[]);
}

#[test]
fn a_machine_with_variables_is_never_a_mealy_machine() {
    for label in [
        "<<i>vend:0&#91;r<sub>2</sub> &ge; 100&#93;/o<sub>1</sub></i>>",
        "<<i>coin:1/o<sub>1</sub> := r<sub>2</sub></i>>",
        r#""push [isReady] (open)""#,
        r#""coin[n<3]/ok""#,
        r#""coin / n=n+1""#,
        r#""coin / ok; n++""#,
        r#""x > 0 / y""#,
    ] {
        refuses(&graph(&format!("A -> A [label={label}]")), 2, "EFSM");
    }
    reads(
        &graph(r#"A -> A [label="key[1]/code=4"]"#),
        "mealy >A: A key[1]~code=4 A",
        &[],
    );
    reads(
        &graph(r#"kind=mealy A -> A [label="x > 0 / y"]"#),
        "mealy >A: A x > 0~y A",
        &[],
    );
}

#[test]
fn what_is_no_machine_is_refused_with_its_cause() {
    refuses("graph { a -- b }", 1, "no direction");
    refuses(&graph("A -> A [label=\"a/0]"), 2, "never closed");
    refuses(&graph("A -> A [label=a/0]"), 2, "double quotes");
    refuses(&graph("A -> B [label=\"a/0\"]\nB -> A"), 3, "no label");
    refuses(
        &graph("A [label=\"A|0\"] A -> A [label=\"a/0\"]"),
        2,
        "both the states",
    );
    refuses(&graph("A -> A [label=\"a/x:0.5\"]"), 2, "probabilities");
    refuses(
        &(graph("A -> A [label=\"a/0\"]") + "\ndigraph {}"),
        5,
        "one machine",
    );
    refuses("digraph { A -> ", 1, "ends too early");
    refuses(&graph(&"{".repeat(100_000)), 2, "limit of 200");
    let many = (0..8000).map(|n| format!("n{n} ")).collect::<String>();
    refuses(
        &graph(&format!("{{{many}}} -> {{{many}}}")),
        2,
        "50 million",
    );
}

#[test]
fn edges_are_those_that_graphviz_draws() {
    let cases: [(&str, &str, &[&str]); 8] = [
        (r#"A -> B [label="b/1" dir=back]"#, "B b~1 A", &[]),
        (r#"A -> B [label="b/1" dir=both]"#, "A b~1 B, B b~1 A", &[]),
        (
            r#"A -> B [label="b/1" dir=both arrowtail=odot]"#,
            "A b~1 B",
            &[],
        ),
        (
            r#"A -> B [label="b/1" dir=both arrowhead=none]"#,
            "B b~1 A",
            &[],
        ),
        (
            r#"A -> B [xlabel="b/1"] n [shape=note] n -> B [dir=none]"#,
            "A b~1 B",
            &[],
        ),
        (
            r#"A -> B [key=k label="a/0"] A -> B [key=k label="b/1"]"#,
            "A b~1 B",
            &["one `key`"],
        ),
        (
            r#"subgraph s { edge [label="b/1"] } subgraph s { A -> B }"#,
            "A b~1 B",
            &[],
        ),
        (
            r#"A -> B [label="b/1"] {A B} [label="x|y"]"#,
            "A b~1 B",
            &[],
        ),
    ];
    for (body, transitions, notes) in cases {
        reads(&graph(body), &format!("mealy >A B: {transitions}"), notes);
    }
    let strict =
        graph(r#"A -> B [label="a/0"] A -> B [label="b/1"] edge [label="c/2"] A -> B B -> A"#);
    reads(
        &format!("strict {strict}"),
        "mealy >A B: A b~1 B, B c~2 A",
        &["`strict`"],
    );
}

#[test]
fn what_graphviz_takes_otherwise_than_it_looks_is_refused() {
    for (body, cause) in [
        ("A -> B [label=a dir=none]", "no direction"),
        ("A -> B [label=a arrowhead=none]", "no direction"),
        ("A -> B [taillabel=a headlabel=b]", "several texts"),
        ("A -> B [Label=a]", "lower case"),
        (r#"A -> B [label="to \H"]"#, "write this label out"),
        ("A -> 1st [label=a]", "cuts it in two"),
        ("A -> s1.2 [label=a]", "cuts it in two"),
        ("A -> Edge [label=a]", "keyword"),
        ("Node -> A [label=a]", "keyword"),
        ("A -- B", "written `->`"),
        (r#""a\nb" -> "a\lb""#, "spell one name"),
        ("subgraph s { B } A -> subgraph s { C }", "opened before"),
    ] {
        refuses(&graph(body), 2, cause);
    }
}

#[test]
fn a_cluster_may_group_states_but_not_be_one() {
    let inside = r#"A -> B [label="push/vroom"]"#;
    reads(
        &graph(&format!(
            r#"subgraph cluster_0 {{ label=Moving {inside} }} B -> 0 [label="halt/click"]"#
        )),
        "mealy >A B 0: A push~vroom B, B halt~click 0",
        &[],
    );
    for body in [
        format!(r#"subgraph cluster_M {{ {inside} }} M -> P [label="halt/click"]"#),
        format!(r#"subgraph cluster1 {{ label=M {inside} }} M -> P [label="halt/click"]"#),
        format!(r#"subgraph clusterM {{ M [shape=point] {inside} }} P -> M [label="go/hum"]"#),
        format!(r#"compound=true subgraph cluster1 {{ {inside} }} A -> P [ltail=cluster1]"#),
        format!(r#"A [label="A|entry / hum"] {inside}"#),
    ] {
        refuses(&graph(&body), 2, "statechart");
    }
    let two = format!("subgraph cluster1 {{ i [shape=point] i -> B }} {inside}");
    refuses(&graph(&two), 3, "start arrow of its own");
}

/// Its initial state, its inputs and its number of transitions.
fn outline(text: &str) -> String {
    let loaded = crate::format::read(text, None).unwrap();
    let machine = loaded.machine.as_plain().unwrap();
    assert!(
        !machine
            .states()
            .ids()
            .any(|state| machine.is_accepting(state))
    );
    let inputs = itertools::join(machine.inputs().iter(), ", ");
    let initial = &machine.states()[machine.initial()];
    format!("{initial}: {inputs}: {}", machine.transitions().len())
}

#[test]
fn diagrams_without_outputs_are_read_as_their_tools_mean_them() {
    let pytransitions = r#"digraph { node [peripheries=1 fillcolor=white] cold [label="cold\l"]
        warm [label="warm\l" fillcolor=darksalmon peripheries=2] cold -> warm [label=heat]
        warm -> cold [label="cool | vent"] warm -> warm [label="poll [internal]"] }"#;
    assert_eq!(outline(pytransitions), "warm: heat, cool, vent, poll: 4");
    assert_eq!(
        outline("digraph { init -> wait; wait -> run; run -> wait; run -> stop }"),
        "init: to wait, to run, to stop: 4"
    );
    assert_eq!(
        outline(&graph("A -> B [label=go] B -> A")),
        "A: go, to A: 2"
    );
    assert_eq!(
        outline(&graph(
            r#"node [label="s\N"] A -> B [label="save & quit"] B -> A [label="!ack"]"#
        )),
        "A: save & quit, !ack: 2"
    );
}

#[test]
fn formulas_that_overlap_are_no_inputs() {
    let labelled = |labels: [&str; 2]| {
        graph(&format!(
            "B [peripheries=2] A -> B [label=\"{}\"] B -> B [label=\"{}\"]",
            labels[0], labels[1]
        ))
    };
    for labels in [["p & q", "1"], ["!p | !q", "p"], ["p & q/0", "q/1"]] {
        refuses(&labelled(labels), 2, "Boolean guards");
    }
    reads(
        &labelled(["p & !q", "p & q"]),
        "acceptor *B >A: B p & q B, A p & !q B",
        &[],
    );
    refuses(&labelled(["a, Z → AZ", "b, A → ε"]), 2, "pushdown");
    refuses(
        &graph("label=\"[Büchi]\" A -> A [label=p]"),
        2,
        "infinite words",
    );
}

#[test]
fn what_the_first_release_wrote_keeps_its_names() {
    reads(
        &graph(r#"kind=acceptor; A -> "x \"y\"" [label="a | b"]; A -> 0 [label="c&#44; d"];"#),
        "acceptor >A x \"y\" 0: A a | b x \"y\", A c, d 0",
        &[],
    );
}
