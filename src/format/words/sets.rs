//! Several words: a word a line, or a list in braces.

use super::reader::Reader;
use crate::engine::model::{Id, Names};
use crate::format::ReadError;
use crate::format::notation::{outer_characters, split_outer};

/// What `a, b` on a line without braces is, when both are symbols.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Commas {
    JoinSymbols,
    PartWords,
}

/// Reads a suite: a word a line, or words in braces. Empty lines and `#` comments are skipped.
pub fn read_words<I: Id>(text: &str, alphabet: &Names<I>) -> Result<Vec<Vec<I>>, ReadError> {
    let mut words = Vec::new();
    for_each_word(text, alphabet, |word| words.push(word.to_vec()))?;
    Ok(words)
}

/// As [`read_words`], but hands over each word as it is read and keeps none.
pub fn for_each_word<I: Id>(
    text: &str,
    alphabet: &Names<I>,
    visit: impl FnMut(&[I]),
) -> Result<(), ReadError> {
    visit_words(text, alphabet, Commas::JoinSymbols, visit)
}

/// As [`read_words`], for a set that somebody typed: there `a, b` is two words, not one.
pub fn read_set<I: Id>(text: &str, alphabet: &Names<I>) -> Result<Vec<Vec<I>>, ReadError> {
    let mut words = Vec::new();
    let keep = |word: &[I]| words.push(word.to_vec());
    visit_words(text, alphabet, Commas::PartWords, keep)?;
    Ok(words)
}

fn visit_words<I: Id>(
    text: &str,
    alphabet: &Names<I>,
    commas: Commas,
    mut visit: impl FnMut(&[I]),
) -> Result<(), ReadError> {
    let reader = Reader::new(text, alphabet);
    let mut word = Vec::new();
    let mut rest = text.trim();
    ReadError::gather(std::iter::from_fn(|| {
        if rest.is_empty() {
            return None;
        }
        let start = rest;
        let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes());
        let line = rest[..end.unwrap_or(rest.len())].trim_end();
        rest = rest[line.len()..].trim_start();
        if reader.exact(line, &mut word) {
            visit(&word);
            return Some(Ok(()));
        }
        if line.starts_with('#') || line == "∅" {
            return Some(Ok(()));
        }
        let set = braced(start)
            .filter(|(_, after)| after.lines().take(1).all(|end| end.trim().is_empty()));
        let words = match set {
            Some((inside, after)) => {
                rest = after.trim_start();
                inside
            }
            None => line,
        };
        let may_be_one = commas == Commas::JoinSymbols && !words.contains('\n');
        let one = (may_be_one && set.is_none_or(|_| line.starts_with('[')))
            .then(|| reader.separated(words.trim()))
            .flatten()
            .filter(|word| items(words).count() >= word.len() || is_one_item(words));
        if let Some(word) = one {
            visit(&word);
            return Some(Ok(()));
        }
        let mut filled = items(words).filter(|item| !item.trim().is_empty());
        Some(filled.try_for_each(|item| reader.word(item).map(|word| visit(&word))))
    }))
}

/// The inside of the braces or brackets that `text` starts with, and what follows them.
fn braced(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix(['{', '['])?;
    let (end, _) = outer_characters(inside).find(|(_, c)| matches!(c, b'}' | b']'))?;
    Some((&inside[..end], &inside[end + 1..]))
}

/// The parts of `text` between its outer commas and line breaks.
fn items(text: &str) -> impl Iterator<Item = &str> {
    split_outer(text, b",\n\r")
}

/// Whether `text` stays in one piece among the items of a set.
pub(in crate::format) fn is_one_item(text: &str) -> bool {
    if !text.contains([',', '(', ')', '[', ']', '{', '}']) {
        return true;
    }
    let followed = format!("{text},");
    let end = outer_characters(&followed).find(|(_, byte)| b",)]}".contains(byte));
    end.is_some_and(|(at, _)| at == text.len())
}
