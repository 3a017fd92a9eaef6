//! The long runs of simple lines that make up nearly all of a large file.
//!
//! The TOML parser spends several hundred bytes on each entry of a list or table. The entries that
//! need no parser, one a line and without escapes, are therefore read straight from the text.

use memchr::memmem;

use super::Document;
use crate::format::lines::between;

#[derive(Clone, Copy, Default)]
pub(super) struct Runs<'a> {
    transitions: Run<'a>,
    states: Run<'a>,
}

#[derive(Clone, Copy, Default)]
struct Run<'a> {
    lines: &'a str,
    /// Where its key stands in the text that is left.
    key_place: usize,
}

impl<'a> Runs<'a> {
    /// The simple lines at the top of `transitions` and of `[states]`, and the text without them.
    pub fn taken_from(text: &'a str) -> Option<(Self, String)> {
        let (head, after) = cut_after(text, "\ntransitions = [")?;
        let (lines, after) = leading(after, |line| transition(line).is_some());
        let mut rest = head.to_owned();
        let key_place = head.rfind("transitions")?;
        let mut runs = Self {
            transitions: Run { lines, key_place },
            states: Run::default(),
        };
        let Some((head, after)) = cut_after(after, "\n[states]") else {
            return Some((runs, rest + after));
        };
        rest += head;
        let (lines, after) = leading(after, |line| state(line).is_some());
        let key_place = rest.rfind("states")?;
        runs.states = Run { lines, key_place };
        Some((runs, rest + after))
    }

    /// Whether the keys above the runs are the real ones, and not text in a string or a table.
    pub fn belong_to(&self, rest: &Document<'_>) -> bool {
        let runs = [("transitions", self.transitions), ("states", self.states)];
        (runs.iter())
            .all(|(key, run)| run.lines.is_empty() || rest.place_of(key) == Some(run.key_place))
    }

    pub fn size(&self) -> usize {
        self.transitions.lines.len() + self.states.lines.len()
    }

    pub fn transitions(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let lines = lines(self.transitions.lines).map(str::trim_ascii);
        lines.filter_map(|line| line.get(1..line.len().checked_sub(2)?))
    }

    /// Each state with its output.
    pub fn states(&self) -> impl Iterator<Item = (&'a str, Option<&'a str>)> + use<'a> {
        lines(self.states.lines).filter_map(state)
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    between(text, memchr::memchr_iter(b'\n', text.as_bytes()))
}

/// The text up to the end of the line that is `start`, and the text after it.
fn cut_after<'a>(text: &'a str, start: &str) -> Option<(&'a str, &'a str)> {
    let end = memmem::find(text.as_bytes(), start.as_bytes())? + start.len();
    let after = text[end..].trim_start_matches('\r').strip_prefix('\n')?;
    Some((&text[..text.len() - after.len()], after))
}

/// The first lines that are empty or simple, and the text after them.
fn leading(text: &str, is_simple: impl Fn(&str) -> bool) -> (&str, &str) {
    let run = lines(text).take_while(|line| is_simple(line) || line.trim_ascii().is_empty());
    text.split_at(
        run.map(|line| line.len() + 1)
            .sum::<usize>()
            .min(text.len()),
    )
}

/// The inside of a string that has no escapes.
#[inline]
fn string(text: &str) -> Option<&str> {
    let (quote, inside) = match text.as_bytes() {
        [first @ (b'"' | b'\''), .., last] if first == last => (*first, &text[1..text.len() - 1]),
        _ => return None,
    };
    let needs_parser = |byte: u8| (byte == quote) | (byte == b'\\') | byte.is_ascii_control();
    (!inside
        .bytes()
        .fold(false, |any, byte| any | needs_parser(byte)))
    .then_some(inside)
}

/// `"a -> b : x / y",`
#[inline]
fn transition(line: &str) -> Option<&str> {
    string(line.trim_ascii().strip_suffix(',')?)
}

/// `a = {}` or `a = { output = "x" }`
#[inline]
fn state(line: &str) -> Option<(&str, Option<&str>)> {
    let line = line.trim_ascii();
    let (key, output) = match line.strip_suffix(" = {}") {
        Some(key) => (key, None),
        None => {
            let (key, output) = line.strip_suffix(" }")?.split_once(" = { output = ")?;
            (key, Some(string(output)?))
        }
    };
    let name = if super::write::is_bare_key(key) {
        key
    } else {
        string(key)?
    };
    Some((name, output))
}
