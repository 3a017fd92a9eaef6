use itertools::Itertools;

use super::round_trip::odd_names;
use crate::engine::model::{InputId, Names};
use crate::engine::random::Random;
use crate::format::ReadError;
use crate::format::words::{read_set, read_word, read_words, split_symbols, write_word};

fn alphabet(symbols: &str) -> Names<InputId> {
    symbols.split('+').collect()
}

fn word(text: &str, symbols: &str) -> Result<String, ReadError> {
    let names = alphabet(symbols);
    Ok(names.spell(&read_word(text, &names)?).join("+"))
}

#[test]
fn a_word_may_be_written_in_many_ways() {
    for text in [
        "a b a",
        " a,b, a ",
        "a::b::a",
        "a.b.a",
        "aba",
        "ab a",
        "[a, b, a]",
        r#""a" b "a""#,
    ] {
        assert_eq!(word(text, "a+b").unwrap(), "a+b+a", "{text}");
    }
    for text in ["", "ε", "EPS", "-", "()"] {
        assert_eq!(word(text, "a+b").unwrap(), "");
    }
    assert_eq!(word("ab a", "a+b+ab").unwrap(), "ab+a");
    assert_eq!(word("a,ab", "a+b+ab").unwrap(), "a+ab");
    assert_eq!(word("-", "a+-").unwrap(), "-");
    assert_eq!(word("9.2.1", "9.2+1").unwrap(), "9.2+1");
    assert_eq!(word("f(x,y),g h", "f(x,y)+g h").unwrap(), "f(x,y)+g h");
}

#[test]
fn a_doubtful_word_is_refused() {
    let doubt = word("aab", "a+b+ab").unwrap_err().to_string();
    assert!(
        doubt.contains("`a a b`") && doubt.contains("`a ab`"),
        "{doubt}"
    );
    let error = word("open clsoe open", "open+close").unwrap_err();
    assert_eq!(error.problems[0].span, 5..10);
    assert!(error.to_string().contains("did you mean `close`"));
}

#[test]
fn a_set_is_a_word_a_line_or_a_list() {
    let names = alphabet("a+b");
    let shown =
        |words: Vec<Vec<InputId>>| words.iter().map(|word| write_word(word, &names)).join("; ");
    for text in [
        "a b\r\n\r\n# why\nb\nε",
        "a,b\rb\r-",
        "{a b, b, ε}",
        "{\n  ab,\n  b,\n  eps\n}",
        "ab, b, ε",
        r#"[["a","b"], ["b"], []]"#,
    ] {
        assert_eq!(
            shown(read_words(text, &names).unwrap()),
            "a b; b; ε",
            "{text}"
        );
    }
    assert_eq!(shown(read_words("a, b", &names).unwrap()), "a b");
    assert_eq!(shown(read_words("{a, b}", &names).unwrap()), "a; b");
    assert_eq!(shown(read_set("a, b", &names).unwrap()), "a; b");
    assert_eq!(read_words("{}", &names).unwrap().len(), 0);
    let text = "a\nc\nb\nd";
    let problems = read_words(text, &names).unwrap_err().problems;
    assert_eq!(
        problems
            .iter()
            .map(|problem| problem.line(text))
            .collect_vec(),
        [2, 4]
    );
}

#[test]
fn written_words_come_back() {
    for seed in 0..3000 {
        let random = &mut Random::new(seed);
        let names: Names<InputId> = odd_names(random, 5);
        let mut word = |_| {
            (0..random.below(4))
                .map(|_| InputId::new(random.below(names.len())))
                .collect_vec()
        };
        let words = (0..3).map(&mut word).collect_vec();
        let lines = words
            .iter()
            .map(|word| write_word(word, &names))
            .collect_vec();
        assert_eq!(
            read_word(&lines[0], &names).as_ref(),
            Ok(&words[0]),
            "{lines:?} {names:?}"
        );
        if !words[0].is_empty() {
            assert_eq!(split_symbols(&lines[0]).unwrap(), names.spell(&words[0]));
        }
        for text in [lines.join("\n"), format!("{{{}}}", lines.join(", "))] {
            assert_eq!(
                read_words(&text, &names).as_ref(),
                Ok(&words),
                "{text} {names:?}"
            );
        }
    }
}
