//! The lines of the formats that have no other structure.

/// The trimmed lines that hold something other than a comment, whatever ends them.
pub(super) fn content_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    all_lines(text).filter(|line| !line.starts_with('#') && !line.starts_with("//"))
}

/// The trimmed lines that are not empty.
pub(super) fn all_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let lines = between(text, memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()));
    lines.map(str::trim).filter(|line| !line.is_empty())
}

/// All lines as they stand, whatever ends them.
pub(super) fn any_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let lines = between(text, memchr::memchr_iter(b'\n', text.as_bytes()));
    lines.flat_map(|line| {
        let line = line.strip_suffix('\r').unwrap_or(line);
        between(line, memchr::memchr_iter(b'\r', line.as_bytes()))
    })
}

/// The parts of `text` between the single bytes at `cuts`.
pub(super) fn between<C: Iterator<Item = usize>>(text: &str, cuts: C) -> Between<'_, C> {
    Between {
        text,
        cuts,
        start: 0,
    }
}

#[derive(Clone)]
pub(super) struct Between<'a, C> {
    text: &'a str,
    cuts: C,
    start: usize,
}

impl<'a, C: Iterator<Item = usize>> Iterator for Between<'a, C> {
    type Item = &'a str;

    #[inline]
    fn next(&mut self) -> Option<&'a str> {
        let end = self.cuts.next().unwrap_or(self.text.len());
        self.text
            .get(std::mem::replace(&mut self.start, end + 1)..end)
    }
}

/// A keyword as it is compared: in lower case, with single spaces between its words.
pub(super) fn folded(word: &str) -> String {
    let words = word.split(|c: char| c.is_whitespace() || "_-:".contains(c));
    itertools::join(words.filter(|word| !word.is_empty()), " ").to_lowercase()
}
