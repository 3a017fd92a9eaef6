//! Reading one word against an alphabet.

use std::cell::OnceCell;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::{EMPTY_WORD, quote, split_symbols, write_word};
use crate::engine::model::{Id, Names};
use crate::format::error::span_of;
use crate::format::notation::unquote;
use crate::format::{ReadError, did_you_mean};

const SEPARATORS: [&str; 6] = [",", "::", ".", "·", ";", "/"];

/// Reads words that are slices of one text, in which it places its errors.
pub(super) struct Reader<'a, I> {
    text: &'a str,
    alphabet: &'a Names<I>,
    /// The different lengths of the symbols, in bytes.
    lengths: OnceCell<Vec<usize>>,
}

/// Why a text has not exactly one reading.
enum Unclear<I> {
    /// No reading gets past this offset.
    StuckAt(usize),
    Either(Vec<I>, Vec<I>),
}

/// A symbol, and where it starts.
type Link<I> = Option<(I, usize)>;

impl<'a, I: Id> Reader<'a, I> {
    pub(super) fn new(text: &'a str, alphabet: &'a Names<I>) -> Self {
        let lengths = OnceCell::new();
        Self {
            text,
            alphabet,
            lengths,
        }
    }

    /// Puts the word in `word`, if `part` is symbols with spaces between them.
    pub(super) fn exact(&self, part: &str, word: &mut Vec<I>) -> bool {
        word.clear();
        let mut push = |symbol: &str| self.alphabet.find(symbol).map(|id| word.push(id)).is_some();
        if !part.contains('"') {
            return part.split_ascii_whitespace().all(push);
        }
        split_symbols(part).is_ok_and(|symbols| symbols.iter().all(|symbol| push(symbol)))
    }

    /// The word, if `part` is symbols with a separator between each two.
    pub(super) fn separated(&self, part: &str) -> Option<Vec<I>> {
        self.segment(part, true).ok()
    }

    pub(super) fn word(&self, part: &str) -> Result<Vec<I>, ReadError> {
        let mut word = Vec::new();
        let part = part.trim();
        if self.exact(part, &mut word) {
            return Ok(word);
        }
        if let Some(symbol) = self.alphabet.find(part) {
            return Ok(vec![symbol]);
        }
        let inner = ["()", "[]", "<>", "⟨⟩"]
            .iter()
            .find_map(|brackets| unwrapped(part, brackets));
        match (self.loose(part), inner) {
            (Err(_), Some(inner)) => self.loose(inner.trim()),
            (result, _) => result,
        }
    }

    fn loose(&self, part: &str) -> Result<Vec<I>, ReadError> {
        let is_empty_word = |name: &&str| name.eq_ignore_ascii_case(part);
        if part.is_empty() || part == "\"\"" || EMPTY_WORD.iter().any(is_empty_word) {
            return Ok(Vec::new());
        }
        let composed: String = part.nfc().collect();
        let reading = match self.segment(&composed, true) {
            Err(Unclear::StuckAt(_)) => self.segment(&composed, false),
            settled => settled,
        };
        reading.map_err(|unclear| match unclear {
            Unclear::StuckAt(at) => self.unknown_symbol(part, part.floor_char_boundary(at)),
            Unclear::Either(one, other) => {
                let [one, other] = [one, other].map(|word| write_word(&word, self.alphabet));
                let cause = format!(
                    "this can be read as `{one}` or as `{other}`; put spaces between the symbols"
                );
                ReadError::at(span_of(part, self.text), cause)
            }
        })
    }

    fn unknown_symbol(&self, part: &str, at: usize) -> ReadError {
        const LISTED: usize = 12;
        let between = |c: char| c.is_whitespace() || c == ',';
        let before = part[..at].trim_end_matches(|c| !between(c));
        let rest = &part[before.len()..];
        let (symbol, length) = match rest.starts_with('"').then(|| unquote(rest)) {
            Some(Ok(quoted)) => quoted,
            Some(Err(error)) => return error.shifted(span_of(rest, self.text).start),
            None => {
                let first = rest.split(between).next().filter(|first| !first.is_empty());
                (first.unwrap_or(rest).into(), first.unwrap_or(rest).len())
            }
        };
        let mut hint = did_you_mean(&symbol, self.alphabet.iter());
        if hint.is_empty() && !self.alphabet.is_empty() {
            let some = self
                .alphabet
                .iter()
                .filter(|name| !name.is_empty())
                .take(LISTED)
                .map(quote)
                .join(" ");
            let more = if self.alphabet.len() > LISTED {
                " ..."
            } else {
                ""
            };
            hint = format!("; choose from: {some}{more}");
        }
        let cause = format!("`{symbol}` is not known here{hint}");
        ReadError::at(span_of(&rest[..length], self.text), cause)
    }

    /// Cuts `part` into symbols in every possible way, keeping two ways to each place.
    fn segment(&self, part: &str, needs_separator: bool) -> Result<Vec<I>, Unclear<I>> {
        let mut links: Vec<[Link<I>; 2]> = vec![[None; 2]; part.len() + 1];
        let mut furthest = 0;
        for start in 0..part.len() {
            if start > 0 && links[start][0].is_none() {
                continue;
            }
            furthest = start;
            for (symbol, length) in self.symbols_at(&part[start..]) {
                let after = &part[start + length..];
                let spaced = after.trim_start();
                let marked = SEPARATORS.iter().find_map(|mark| spaced.strip_prefix(mark));
                let touching = needs_separator && !after.is_empty() && spaced.len() == after.len();
                let rests = [(!touching).then_some(spaced), marked.map(str::trim_start)];
                for rest in rests.into_iter().flatten() {
                    let ways = &mut links[part.len() - rest.len()];
                    ways[usize::from(ways[0].is_some())] = Some((symbol, start));
                }
            }
        }
        // Follows the links back from the end, taking the second way at `turn`.
        let links = &links;
        let follow = |turn: Option<usize>| {
            let link = move |end: usize| links[end][usize::from(turn == Some(end))];
            std::iter::successors(link(part.len()), move |&(_, start)| link(start))
        };
        let spell = |turn| {
            let mut word: Vec<I> = follow(turn).map(|(symbol, _)| symbol).collect();
            word.reverse();
            word
        };
        if links[part.len()][0].is_none() {
            return Err(Unclear::StuckAt(furthest));
        }
        let mut places = std::iter::once(part.len()).chain(follow(None).map(|(_, start)| start));
        match places.find(|&end| links[end][1].is_some()) {
            None => Ok(spell(None)),
            turn => Err(Unclear::Either(spell(None), spell(turn))),
        }
    }

    /// The symbols that `rest` starts with, each with its length there.
    fn symbols_at(&self, rest: &str) -> impl Iterator<Item = (I, usize)> {
        let lengths = self.lengths.get_or_init(|| {
            let lengths = self.alphabet.iter().map(str::len);
            lengths.filter(|&length| length > 0).unique().collect()
        });
        let bare = (lengths.iter())
            .filter_map(move |&length| Some((self.alphabet.find(rest.get(..length)?)?, length)));
        let quoted = rest.starts_with('"').then(|| unquote(rest).ok()).flatten();
        bare.chain(quoted.and_then(|(symbol, length)| Some((self.alphabet.find(&symbol)?, length))))
    }
}

/// The inside of `text`, if it stands in the two `brackets`.
pub(super) fn unwrapped<'a>(text: &'a str, brackets: &str) -> Option<&'a str> {
    let mut brackets = brackets.chars();
    text.strip_prefix(brackets.next()?)?
        .strip_suffix(brackets.next()?)
}
