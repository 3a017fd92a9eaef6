//! Tables in Markdown, drawn with lines, or aligned with spaces.

use super::{reads, refuses};

const ACCEPTOR: &str = "acceptor >p *q: p x q, p y p, q x q, q y p";
const MEALY: &str = "mealy >p q: p 0~0 q, p 1~1 p, q 0~1 p, q 1~1 q";
const FIRST: &str = "no initial state";

fn markdown(rows: &[&str]) -> String {
    format!(
        "| {} |\n|---|:-:|---|\n| {} |\n",
        rows[0],
        rows[1..].join(" |\n| ")
    )
}

#[test]
fn a_cell_means_what_it_shows() {
    for rows in [
        ["State | x | y", "→ p | q | p", r"\* q | q | p"],
        [
            "**State** | `x` | `y`",
            "**-> p** | *q* | _p_",
            "*q | q | p",
        ],
        [
            r"$\delta$ | $x$ | $ y $",
            r"$\rightarrow p$ | $\{q\}$ | \(p\)",
            r"$^*\mathbf{q}$ | $q$ | $p$",
        ],
        [
            " | Input 'x' | Input 'y'",
            "--&gt; <b>p</b> | [q](#q) | p",
            "* q | q | p",
        ],
        [
            "State | on `x` | on `y`",
            "p (start) | q | p",
            "**q** (accept) | q | p",
        ],
    ] {
        reads(&markdown(&rows), ACCEPTOR, &[]);
    }
    reads(
        &markdown(&[
            r"δ | `\|` | $\epsilon$",
            r"$\to q_{0}$ | $\emptyset$ | q_0<br>q<sub>1</sub>",
            "*q1 | q1 | ",
        ]),
        "acceptor >q_0 *q1: q_0 ε q_0, q_0 ε q1, q1 | q1",
        &[],
    );
    reads(
        &markdown(&[
            "Present state | Next state ($x=0$) | Next state<br>($x=1$) | Output ($x=0$) | Output ($x=1$)",
            "$p$ | $q$ | $p$ | 0 | 1",
            "$q$ | $p$ | $q$ | 1 | 1",
        ]),
        MEALY,
        &[FIRST],
    );
}

#[test]
fn the_table_is_found_in_its_page() {
    let table = markdown(&["State | x | y", "→p | q | p", "*q | q | p"]);
    let legend = markdown(&["State | Meaning", "p | waits, idly", "q | is done"]);
    let truth = markdown(&[
        "a | b | or",
        "0 | 0 | 0",
        "0 | 1 | 1",
        "1 | 0 | 1",
        "1 | 1 | 1",
    ]);
    for page in [
        format!("# Lab 1\n\nFirst, \"the states:\n\n{legend}\n{truth}\nThen, this.\n{table}\nRules\n- a, b"),
        table.lines().map(|line| format!("> {line}\r\n")).collect(),
        table.replace("| *q", "\n| *q"),
format!("<h1>Lab 1</h1>\n\n{table}"),
        "    | x   y\n----+------\n →p | q   p\n *q | q   p".into(),
"Two states.\n\n | x | y\n--|--|--\n→p | q | p\n*q | q | p".into(),
        "```\n+----+---+---+\n|    | x | y |\n+----+---+---+\n| →p | q | p |\n+----+---+---+\n| *q | q | p |\n```".into(),
        "┌──┬─┬─┐\n│  │x│y│\n├──┼─┼─┤\n│→p│q│p│\n│*q│q│p│\n└──┴─┴─┘".into(),
    ] {
        reads(&page, ACCEPTOR, &[]);
    }
    reads(
        &format!("{table}\n{table}"),
        ACCEPTOR,
        &["another starts on line 6"],
    );
    refuses(&format!("{legend}\n{truth}"), 1, "no table here");
    let slip = table.replace("*q | q", "*q | **w**");
    refuses(&format!("# Lab\n\n{slip}\n{table}"), 6, "`w` has no row");
}

#[test]
fn a_list_or_two_tables_may_stand_in_a_page() {
    reads(
        &format!(
            "# Orders\n\nThe steps are these.\n\n{}\nRules\n- Nothing leaves sent.",
            markdown(&[
                "From | To | Trigger",
                "new | paid | pay",
                "`paid` | sent* | ship"
            ])
        ),
        "acceptor >new paid *sent: new pay paid, paid ship sent",
        &[FIRST],
    );
    let next = markdown(&["δ | 0 | 1", "→p | q | p", "q | p | q"]);
    let outputs = markdown(&["λ | 0 | 1", "p | 0 | 1", "q | 1 | 1"]);
    reads(&format!("{next}\nIts outputs:\n\n{outputs}"), MEALY, &[]);
}

#[test]
fn spaces_alone_may_part_the_columns() {
    reads(
        "        x      y\n→p      {p,q}  p\n*q      q      ∅\n",
        "acceptor >p *q: p x p, p x q, p y p, q x q",
        &[],
    );
    for text in [
        "x y\n-> p q p\n* q q p",
        "Present state x y\n>p q p\n*q q p",
        "The machine, as a table:\n\nState   x   y\n-----   -   -\n->  p   q   p\n*   q   q   p\n\nThat is all, I think.",
    ] {
        reads(text, ACCEPTOR, &[]);
    }
    for text in [
        "     0      1\n→p   q / 0  p / 1\n q   p / 1  q / 1",
        "PS   x = 0   x = 1\n→p   q, 0    p, 1\nq    p, 1    q, 1",
        "Present state   Next state    Output\n                x=0   x=1     x=0   x=1\n\
         →p              q     p       0     1\nq               p     q       1     1",
        "from  input  output  to\n>p    0      0       q\n      1      1       p\nq     0      1       p\n      1      1       q",
    ] {
        reads(text, MEALY, &[]);
    }
    reads(
        "           lock      push\n>Door up             Door down\n*Door down  Door up",
        "acceptor >Door up *Door down: Door up push Door down, Door down lock Door up",
        &[],
    );
    reads(
        "    x  y\n→p  q\n*q  q",
        "acceptor >p *q: p x q, q x q",
        &[],
    );
    refuses("     x    y\n→p   q    p\n*q   w    p", 3, "`w` has no row");
}

#[test]
fn lines_beside_the_table_may_mark_its_states() {
    let table = markdown(&["State | x | y", "p | q | p", "q | q | p"]);
    for page in [
        format!("- **Start state:** $p$\n- Accept / Final states (F): `q`\n\n{table}"),
        format!("{table}\nInitial state = p\n\n$F = \\{{q\\}}$\n\nStart: anywhere"),
    ] {
        reads(&page, ACCEPTOR, &["part of the machine"; 2]);
    }
    reads("state,x,y\np,q,p\nq,q,p\nstart,p\nfinal,q", ACCEPTOR, &[]);
}

#[test]
fn a_first_line_that_is_like_toml_does_not_hide_a_table() {
    reads("   x=0  x=1\np  q/0  p/1\nq  p/1  q/1", MEALY, &[FIRST]);
    let table = markdown(&["State | x | y", "→p | q | p", "*q | q | p"]);
    reads(&format!("[toc]\n\n{table}"), ACCEPTOR, &[]);
}

#[test]
fn the_outputs_of_the_states_may_have_a_table_of_their_own() {
    let outputs = markdown(&[
        "State | Meaning | Output (z)",
        "q | done | 1",
        "p | waits | 0",
    ]);
    let matrix = markdown(&["State | x | y", "→p | q | p", "q | q | p"]);
    let list = markdown(&[
        "From | Event | To",
        "→p | x | q",
        "p | y | p",
        "q | x | q",
        "q | y | p",
    ]);
    for page in [
        format!("{matrix}\n{outputs}"),
        format!("{outputs}\n{matrix}"),
        format!("{list}\n{outputs}"),
    ] {
        let moore = "moore >p=0 q=1: p x q, p y p, q x q, q y p";
        reads(&page, moore, &["another table"]);
    }
}
