use super::{reads, refuses};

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
        ",a\nA,A/x\nTotal",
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
