use super::{reads, refuses};
use crate::format::{Format, read, table};

const MEALY: &str = "mealy >A B: A 0~x B, A 1~y A, B 0~y A";
const FIRST: &str = "no initial state";

#[test]
fn every_layout_gives_the_same_machine() {
    for text in [
        "state,0,1\nA,B/x,A/y\nB,A/y,\n",
        ";0;1\r\nA;B,x;A,y\r\n\r\nB;A,y;-",
        "PS\tx=0\tx=1\nA\t(B, x)\t(A, y)\nB\t(A, y)\t-,-",
        " , 0, 1\n\"A\" , \"B , x\" , \"A,y\"\nB, \"A,y\"",
        ",0,1\nA,B,x,A,y\nB,A,y,-,-",
        ",0,,1,\n,next,out,next,out\nA,B,x,A,y\nB,A,y,,",
        ",Next State,,Output,\nstate,0,1,0,1\nA,B,A,x,y\nB,A,,y,",
        ",output,,next state,\nstate,0,1,0,1\nA,x,y,B,A\nB,y,,A,",
        "state,next_0,next_1,out_0,out_1\nA,B,A,x,y\nB,A,,y,",
        "next,0,1\nA,B,A\nB,A,-\n\nOutputs\noutput,0,1\nA,x,y\nB,y,-",
        "| | 0 | 1 |\n|---|---|---|\n| A | B/x | A/y |\n| B | A/y | |",
        "# made by hand\n,,0,1\n,A,B/x,A/y\n,B,A/y",
        "From,Input,Output,To\nA,0,x,B\nA,1,y,A\nB,0,y,A",
        "event;next state;current_state;action\n0;B;A;x\n1;A;A;y\n0;A;B;y",
    ] {
        reads(text, MEALY, &[FIRST]);
    }
    reads(
        "My machine\nstate,0,1\n->A,B/x,A/y\nB,A/y",
        MEALY,
        &["title"],
    );
    reads(
        "state,0,1\n>A,x/B,y/A\nB,y/A",
        MEALY,
        &["output comes first"],
    );
    reads(
        ",A,B\n0,B/x,A/y\n1,A/y,",
        MEALY,
        &["columns as the states", FIRST],
    );
    reads("Initial,A\n,0,1\nA,B/x,A/y\nB,A/y", MEALY, &[]);
}

#[test]
fn what_people_add_to_a_table_is_understood_or_said() {
    reads("0,1,state\nB/x,A/y,A\nA/y,,B\n```", MEALY, &[FIRST]);
    reads(
        ",0,1,Notes\n>A,B/x,A/y,checked\nB,A/y",
        MEALY,
        &["`Notes` is not used"],
    );
    reads(
        ",a,note\n>A,A/x,A/",
        "mealy >A: A a~x A, A note~ A",
        &["blank"],
    );
    reads(
        ",0,1\n>A,B/x,A/y\nB,A/y\nChecked twice",
        MEALY,
        &["remark under"],
    );
    reads(
        ",a\nA,A/x\nTotal,",
        "mealy >A Total: A a~x A",
        &["`Total` as a state", FIRST],
    );
    reads(
        "from,in,out,to\non,a,x,On",
        "mealy >on On: on a~x On",
        &["letter case", FIRST],
    );
}

#[test]
fn tables_hold_every_kind() {
    for text in [
        "state,a,output\n→A,B,0\nB,B,1",
        ",a\n→A/0,B\nB/1,B",
        ",next state,output\n,a,\n→A,B,0\nB,B,1",
    ] {
        reads(text, "moore >A=0 B=1: A a B, B a B", &[]);
    }
    for text in [
        ";a;ε\n->p;{p,q};q\n*q;∅;∅",
        ";;a;eps\n->;p;p,q;q\n*;q",
        "state,a,λ,initial,final\np,p|q,q,yes,no\nq,,,,x",
        "accepting,q\nfrom,input,to\n>p,a,p\np,a,q\np,,q",
    ] {
        reads(text, "acceptor >p *q: p ε q, p a p, p a q", &[]);
    }
    reads(
        ",0,1\n0,1,0\n*1,1,1",
        "acceptor >0 *1: 0 0 1, 0 1 0, 1 0 1, 1 1 1",
        &[FIRST],
    );
    reads(";a\n>A;A/0, A/1", "mealy >A: A a~0 A, A a~1 A", &[]);
    reads(
        ";a\n>007;007/ACK(1,2)/x",
        "mealy >007: 007 a~ACK(1,2)/x 007",
        &[],
    );
}

#[test]
fn the_prague_table_fills_its_gaps_with_loops() {
    reads(
        "   entry state, s2\n    exit state, s1\ndefault output, o0\n\n , next state, ,, output\n\
         current state, e1, e2, , e1, e2\ns01 , s02, , ,a/b, \ns02 , s01, s02, ,o1, o0",
        "mealy s01 >s02: s01 e1~a/b s02, s01 e2~o0 s01, s02 e1~o1 s01, s02 e2~o0 s02",
        &["default output"],
    );
}

#[test]
fn a_doubtful_table_is_refused() {
    refuses("from,in,out,to\nA,a,#REF!,A", 2, "spreadsheet's error");
    refuses(";a\nA;A/{0,1}", 2, "as a set");
    refuses(
        ",a,b\nidle,idle/0,idle/1\nbusy,idel/0,idle/1",
        3,
        "did you mean `idle`",
    );
    refuses(",a,b\nA,A/0,A/1\nB,A/0,B", 3, "target/output");
    refuses(",a,b\nA,A/0,A/1\nB,A/0,A/0,B/1\nC,A/0,A/1", 3, "no input");
    refuses("A,a,0,B\nA,b,0,B\nA,c,1,A", 3, "needs a header");
    refuses("state,a,output\nA,A/0,1", 2, "both the states");
    refuses("from,input,guard,to\nA,a,n<3,A", 2, "efsm");
    refuses("0 0 1 1\n1 0 0 0", 1, "tools differ");
    refuses(",a\nA,\"A/0", 2, "never closed");
}

#[test]
fn headings_are_read_as_textbooks_word_them() {
    for header in [
        "PS;Next state (x=0);Output;Next state (x = 1);Output",
        "Q;0;out;1;out",
        "Present state;NS (x=0);Z (x=0);NS (x=1);Z (x=1)",
        "State;x=0 next;x=0 output;x=1 next;x=1 output",
        "State;Input '0';O/P;Input '1';O/P",
        ";a=0;;a=1\n;State;Output;State;Output",
        "Present state;Next state\n;a = 0;;a = 1\n;State;O/P;State;O/P",
    ] {
        reads(&format!("{header}\n→A;B;x;A;y\nB;A;y;-;-"), MEALY, &[]);
    }
    for header in [
        "State;on 0;on 1",
        "δ;δ(q, 0);δ(q, 1)",
        "PS;NS, z (x=0);NS, z (x=1)",
    ] {
        reads(&format!("{header}\nA (start);B/x;A/y\nB;A/y;φ"), MEALY, &[]);
    }
    reads(
        "State,Next state (x=0),Next state (x=1),Output (z)\n→A,B,A,0\nB,B,A,1",
        "moore >A=0 B=1: A 0 B, A 1 A, B 0 B, B 1 A",
        &[],
    );
    reads(
        "Q,0,1,Z\n→0,1,0,0\n1,1,0,1",
        "moore >0=0 1=1: 0 0 1, 0 1 0, 1 0 1, 1 1 0",
        &[],
    );
    reads(
        "State,a,Accept?\n→p,q,❌\nq,none,✅",
        "acceptor >p *q: p a q",
        &[],
    );
}

#[test]
fn a_heading_is_an_input_where_its_cells_are_steps() {
    for [a, b] in [
        ["start", "final"],
        ["initial", "output"],
        ["read", "next"],
        ["in", "out"],
    ] {
        reads(
            &format!("state,{a},{b}\nidle,run/0,idle/1\nrun,run/1,idle/0"),
            &format!(
                "mealy >idle run: idle {a}~0 run, idle {b}~1 idle, run {a}~1 run, run {b}~0 idle"
            ),
            &[FIRST],
        );
    }
    reads(
        "final,b,state\nA/x,A/y,A\nA/y,,B",
        "mealy >A B: A final~x A, A b~y A, B final~y A",
        &[FIRST],
    );
    reads(
        ",next,out\n>p,q,p\n*q,q,p",
        "acceptor >p *q: p next q, p out p, q next q, q out p",
        &[],
    );
    reads(
        "state,a,output\n>p,q,p\nq,q,q",
        "moore >p=p q=q: p a q, q a q",
        &[],
    );
}

#[test]
fn the_states_may_stand_across_the_top() {
    let inputs = "x;Q;R;P\ny;P;P;Q";
    for text in [
        format!(";lo;hi;lo\n;P;Q;R\n{inputs}"),
        format!("My machine\noutput;lo;hi;lo\nstate;P;Q;R\n{inputs}"),
        format!(";P;Q;R\n;lo;hi;lo\n{inputs}"),
        format!("state;P;Q;R\n{inputs}\noutput;lo;hi;lo"),
        format!(";P/lo;Q/hi;R/lo\n{inputs}"),
    ] {
        let notes = ["title", "columns as the states", FIRST];
        reads(
            &text,
            "moore >P=lo Q=hi R=lo: P x Q, P y P, Q x R, Q y P, R x P, R y Q",
            &notes[usize::from(!text.starts_with("My"))..],
        );
    }
    reads(
        ";;F;\n;p;q;r\na;p,q;r;",
        "acceptor >p *q r: p a p, p a q, q a r",
        &["columns as the states", FIRST],
    );
    reads(
        ";lo;Notes\n;P;ok\nx;P;ok",
        "moore >P=lo: P x P",
        &["not used", "columns", FIRST],
    );
    refuses(";lo;hi\n;P;Q\nx;Q;P\ny;P;W", 4, "`W` has no row");
}

#[test]
fn a_set_that_heads_a_row_is_one_state() {
    reads(
        ";a;b\n→p;{q,p};∅\n*{p, q};*{p,q};p\nq;q;q\n∅;∅;∅",
        "acceptor >p *{p, q} q ∅: p a {p, q}, p b ∅, {p, q} a {p, q}, {p, q} b p, q a q, q b q, ∅ a ∅, ∅ b ∅",
        &[],
    );
}

#[test]
fn a_list_is_read_as_people_shorten_it() {
    reads(
        "from,input,output,to\nA,a,0,B\n,b,1,A\nB,a,1,A\n,b,0,B",
        "mealy >A B: A a~0 B, A b~1 A, B a~1 A, B b~0 B",
        &[FIRST],
    );
    reads(
        "Current status;Event / Trigger;Next status;Guard;Effects\n[*];made;B\nB;go;A;—;x\n\
         A / B;stop;C;;y\nC;go;(same);;z\nC;stop;—",
        "mealy >B A C: B go~x A, B stop~y C, A stop~y C, C go~z C",
        &[],
    );
    reads(
        "from;on;to\np (start);0, 1;{p, q}\nq (final);eps;p",
        "acceptor >p *q: p 0 p, p 0 q, p 1 p, p 1 q, q ε p",
        &[],
    );
    reads(
        "Present state,Next state\n>00,01\n*01,00",
        "acceptor >00 *01: 00 to 01 01, 01 to 00 00",
        &["named after its target"],
    );
    refuses(
        "from,input,to\nA,a,B\nAny state,reset,A",
        3,
        "several states",
    );
    reads("PS,Input X,NS,z\n>A,0,B,x\nA,1,A,y\nB,0,A,y", MEALY, &[]);
    refuses("from,in,to\nA,0,B\nA,1,A\nB,X,A", 4, "several inputs");
    refuses("from,input,to\n,a,B", 2, "expected a state");
    refuses("from,input,to\nA,a,B\n,,A", 3, "expected an input");
    refuses("from,event,to,Key conditions\nA,a,B,paid", 2, "efsm");
}

#[test]
fn what_a_spreadsheet_made_a_date_is_refused() {
    reads(";a\n>1.2;1.2/10", "mealy >1.2: 1.2 a~10 1.2", &[]);
    for date in [
        "2/1/2027",
        "2/1/27",
        "02.01.2027",
        "2027-02-01",
        "1-Feb",
        "Feb-01",
    ] {
        refuses(
            &format!("state,a,b\n1,1/0,{date}\n2,1/0,2/0"),
            2,
            "into a date",
        );
    }
}

#[test]
fn text_with_commas_is_not_yet_a_table() {
    for text in [
        "@startfoo\n[*] --> Dry\nDry --> Wet : rain\nWet --> Drying : sun, wind\nDrying --> [*]\n@endfoo",
        "Dear all,\nthe lab is on Monday, as before.\nRegards\nEva",
        "void step(int a, int b) {\n  next();\n}",
        "def step(state, event):\n    return table[state][event]\n\nprint(step)",
        "name,age\nAda,36\nAlan,41",
        "mov  ax, bx\nadd  ax, cx\nret",
    ] {
        assert!(read(text, Some(Format::Csv)).is_err(), "{text}");
        assert_eq!(table::separator(text), None, "{text}");
    }
    refuses(",a\nA,A/0\nsee below\nB,A/0", 3, "no row of the table");
    refuses("A,B/0,C/1\nB,B/0,C/0\nC,C/1,B/1", 1, "needs a header");
    refuses(";a;b\nq;(q, a, R);(q, a, L)", 1, "Turing");
}

#[test]
fn in_our_own_layout_a_name_is_only_a_name() {
    reads(
        "state,meaning\n\">\"\"#/\"\"\",\"\"\"#/\"\"/x\"",
        "mealy >#/: #/ meaning~x #/",
        &[],
    );
    reads(
        "state,on 1,on 2,accepting\n>A (start),φ,,no\nφ,,A (start),yes",
        "acceptor >A (start) *φ: A (start) on 1 φ, φ on 2 A (start)",
        &[],
    );
}
