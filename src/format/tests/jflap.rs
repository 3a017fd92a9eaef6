//! Where JFLAP's own meaning is not the plain one.

use super::{reads, refuses};
use crate::format::{Format, read, to_text};

/// A loop on `p` for each text but the last, which leads to `q`.
fn file(kind: &str, texts: &[&str]) -> String {
    let transition = |(at, text)| {
        let to = usize::from(at + 1 == texts.len());
        format!(
            "\n<transition><from>0</from><to>{to}</to><read>{text}</read><transout>z</transout></transition>"
        )
    };
    format!(
        "<structure><type>{kind}</type><state id='0' name='p'><initial/></state>\
         <state id='1' name='q'><final/><output>y</output></state>{}</structure>",
        texts.iter().enumerate().map(transition).collect::<String>()
    )
}

#[test]
fn several_letters_are_one_input_only_where_that_changes_nothing() {
    reads(
        &file("fa", &["on", "once"]),
        "acceptor >p *q: p on p, p once q",
        &["one input"],
    );
    reads(
        &file("fa", &["a", "b", "aba"]),
        "acceptor >p *q p.1 p.2: p a p, p a p.1, p b p, p.1 b p.2, p.2 a q",
        &["new states"],
    );
    refuses(&file("mealy", &["1", "11"]), 3, "letter by letter");
    refuses(&file("fa", &["[a-zA-Z]"]), 2, "one range");
    reads(
        &file("fa", &["[α-β]"]),
        "acceptor >p *q: p α q, p β q",
        &["range"],
    );
}

#[test]
fn a_transition_sets_the_output_of_its_target_in_a_moore_machine() {
    reads(&file("moore", &["a"]), "moore >p= q=z: p a q", &[]);
}

#[test]
fn there_is_one_initial_state() {
    refuses(
        &file("fa", &["a"]).replace("<final/>", "<initial/>"),
        1,
        "only one",
    );
}

#[test]
fn inputs_that_jflap_would_confuse_are_not_written() {
    let written = |inputs: [&str; 2]| {
        let [one, other] = inputs;
        let text = format!(
            "accepting = ['q']\ntransitions = ['p -> q : \"{one}\"', 'p -> r : \"{other}\"']"
        );
        to_text(&read(&text, None).unwrap().machine, Format::Jff).map_err(|why| why.to_string())
    };
    assert!(
        written(["11", "1"])
            .unwrap_err()
            .contains("letter by letter, and `11`")
    );
    assert!(written(["a[0]", "b"]).unwrap_err().contains("range"));
    assert!(written(["i1", "i10"]).unwrap().contains("<read>i10</read>"));
    assert!(written([" ", "a"]).unwrap().contains("<read> </read>"));
}

#[test]
fn a_file_that_is_read_in_pieces_gives_the_same_machine_and_the_same_lines() {
    let names = (0..3000)
        .map(|number| format!("i{number:04}"))
        .collect::<Vec<_>>();
    let whole = file(
        "mealy",
        &names.iter().map(String::as_str).collect::<Vec<_>>(),
    );
    // A state that comes last is known to the transitions before it.
    let whole = whole
        .replace("<to>1<", "<to>2<")
        .replace("</structure>", "<state id='2' name='r'/></structure>");
    let listed = |text: &str| {
        text.replace("</type>", "</type><automaton>")
            .replace("</structure>", "</automaton></structure>")
    };
    let [one, other] = [&whole, &listed(&whole)]
        .map(|text| to_text(&read(text, None).unwrap().machine, Format::Toml).unwrap());
    assert_eq!(one, other);
    for (wrong, cause) in [
        ("<read>i2500</raed>", "not well-formed"),
        ("<read>i2500<b></read>", "not well-formed"),
        ("<read>[a-я]</read>", "past the limit"),
    ] {
        refuses(
            &listed(&whole).replace("<read>i2500</read>", wrong),
            2502,
            cause,
        );
    }
}
