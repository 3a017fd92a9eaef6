//! A word, or the claim that none exists.

use crate::engine::model::{Id, Names};
use crate::format::{ReadError, words};

const CLAIMS: [&str; 5] = ["none", "none exists", "no such word", "equivalent", "∅"];

/// `None` is the claim that no such word exists. A symbol wins over a claim spelled like it.
pub fn read<I: Id>(text: &str, alphabet: &Names<I>) -> Result<Option<Vec<I>>, ReadError> {
    let plain = text.trim().trim_end_matches('.').to_lowercase();
    match words::read_word(text, alphabet) {
        Err(_) if CLAIMS.contains(&plain.as_str()) => Ok(None),
        word => word.map(Some),
    }
}

pub fn write<I: Id>(word: Option<&[I]>, alphabet: &Names<I>) -> String {
    match word {
        Some(word) => words::write_word(word, alphabet),
        None => {
            let is_free = |claim: &&str| words::read_word(claim, alphabet).is_err();
            CLAIMS.into_iter().find(is_free).unwrap_or("∅").to_owned()
        }
    }
}
