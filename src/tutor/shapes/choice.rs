//! Options picked from a list: their texts with commas between them, or `none`.

use itertools::Itertools;

use super::{pieces, quoted, unquoted};
use crate::format::{ReadError, did_you_mean};

const NOTHING: [&str; 4] = ["none", "-", "∅", "{}"];

/// Options that are sentences, each behind a letter by which it is named.
pub fn lettered(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    ('a'..='z')
        .zip(texts)
        .map(|(letter, text)| format!("{letter}) {}", text.as_ref().split_whitespace().join(" ")))
        .collect()
}

pub fn letter_of(option: &str) -> Option<&str> {
    option.get(..1).filter(|_| option[1..].starts_with(") "))
}

fn position(text: &str, options: &[impl AsRef<str>]) -> Option<usize> {
    let (name, options) = (unquoted(text), options.iter().map(AsRef::as_ref));
    let loosely = options.clone().positions(|o| o.eq_ignore_ascii_case(&name));
    let exactly = options.clone().position(|option| option == name);
    let letter = name.trim_end_matches([')', '.']);
    let by_letter = || {
        options.clone().position(|option| {
            letter_of(option).is_some_and(|own| own.eq_ignore_ascii_case(letter))
        })
    };
    exactly
        .or_else(|| loosely.exactly_one().ok())
        .or_else(by_letter)
}

/// The positions of the options that `text` names, in order.
pub fn read(text: &str, options: &[impl AsRef<str>]) -> Result<Vec<usize>, ReadError> {
    if let Some(only) = position(text, options) {
        return Ok(vec![only]);
    }
    let mut chosen = Vec::new();
    if NOTHING.contains(&text.trim().to_lowercase().as_str()) {
        return Ok(chosen);
    }
    for (start, piece) in pieces(text, &[',', ';', '\n', '\t', '{', '}']) {
        let bare = piece.trim().trim_matches(['(', ')', '[', ']']);
        let each = |name| position(name, options);
        let found = (each(piece).or_else(|| each(bare)).map(|one| vec![one]))
            .or_else(|| bare.split_whitespace().map(each).collect());
        chosen.extend(found.ok_or_else(|| {
            let known = options.iter().map(AsRef::as_ref);
            let suggestion = did_you_mean(bare, known);
            let cause = format!("`{bare}` is not one of the options{suggestion}");
            let start = start + piece.len() - piece.trim_start().len();
            ReadError::at(start..start + piece.trim().len(), cause)
        })?);
    }
    Ok(chosen.into_iter().sorted().dedup().collect())
}

/// As [`read`], where exactly one option is to be named.
pub fn read_one(text: &str, options: &[impl AsRef<str>]) -> Result<usize, ReadError> {
    let chosen = read(text, options)?.into_iter().exactly_one();
    chosen.map_err(|_| ReadError::at(0..text.trim_end().len(), "name exactly one of the options"))
}

pub fn write(chosen: impl IntoIterator<Item = usize>, options: &[impl AsRef<str>]) -> String {
    let spell = |option: &str| match letter_of(option) {
        Some(letter) => letter.to_owned(),
        None if option.contains([',', ';', '"', '{', '}', '\n', '\t']) => quoted(option),
        None => option.to_owned(),
    };
    let chosen = chosen.into_iter().filter_map(|index| options.get(index));
    let text = chosen.map(|option| spell(option.as_ref())).join(", ");
    if !text.is_empty() {
        return text;
    }
    let is_free = |word: &&str| position(word, options).is_none();
    NOTHING.into_iter().find(is_free).unwrap_or("{}").to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_choice_comes_back_and_loose_typing_is_understood() {
        let options = ["A", "a", "strongly connected", "x, y", "none"];
        for chosen in (0..options.len()).powerset() {
            let text = write(chosen.clone(), &options);
            assert_eq!(read(&text, &options), Ok(chosen), "{text}");
        }
        assert_eq!(
            read("{a A}\nStrongly Connected", &options),
            Ok(vec![0, 1, 2])
        );
        assert!(read("strong", &options).is_err());
    }
}
