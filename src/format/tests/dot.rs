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
