//! Words as text: symbols with spaces between them, and the other ways that people write them.

mod reader;
mod sets;

use std::borrow::Cow;

use itertools::Itertools;

pub(super) use sets::is_one_item;
pub use sets::{for_each_word, read_set, read_words};

use super::ReadError;
use super::notation::{in_quotes, unquote};
use crate::engine::model::{Id, Names};
use reader::Reader;

/// The spellings of the empty word, the one that we write first.
const EMPTY_WORD: [&str; 6] = ["ε", "eps", "-", "λ", "ϵ", "epsilon"];

/// Reads one word over `alphabet`.
pub fn read_word<I: Id>(text: &str, alphabet: &Names<I>) -> Result<Vec<I>, ReadError> {
    Reader::new(text, alphabet).word(text)
}

/// The symbols with spaces between them; `ε` for the empty word.
pub fn write_word<I: Id>(word: &[I], alphabet: &Names<I>) -> String {
    if word.is_empty() {
        // A symbol wins over the empty word that is spelled like it.
        let free = EMPTY_WORD.iter().find(|name| alphabet.find(name).is_none());
        return free.unwrap_or(&"( )").to_string();
    }
    word.iter().map(|&id| quote(&alphabet[id])).join(" ")
}

/// One symbol, in double quotes if it could be misread without them.
pub fn quote(symbol: &str) -> Cow<'_, str> {
    let breaks = |c: char| c.is_whitespace() || c == '"';
    let misleads = symbol.is_empty()
        || symbol.contains(breaks)
        || symbol.starts_with(['#', '{', '['])
        || EMPTY_WORD.contains(&symbol)
        || !is_one_item(symbol)
        || crate::draw::printable(symbol) != symbol;
    if misleads {
        return Cow::Owned(in_quotes(symbol));
    }
    Cow::Borrowed(symbol)
}

/// The symbols between the spaces of `text`, without their quotes.
pub fn split_symbols(text: &str) -> Result<Vec<Cow<'_, str>>, ReadError> {
    let mut symbols = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (symbol, length) = if rest.starts_with('"') {
            unquote(rest).map_err(|error| error.shifted(text.len() - rest.len()))?
        } else {
            let length = rest.find(char::is_whitespace).unwrap_or(rest.len());
            (Cow::Borrowed(&rest[..length]), length)
        };
        symbols.push(symbol);
        rest = rest[length..].trim_start();
    }
    Ok(symbols)
}
