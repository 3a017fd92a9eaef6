//! A label in prose: `event [guard] / action; action`, with every part optional.

use itertools::Itertools;

use crate::format::mermaid::unescape;

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Label {
    pub event: String,
    pub guard: String,
    pub actions: Vec<String>,
}

/// Words with single spaces between them, without line breaks or codes.
fn prose(text: &str) -> String {
    let breaks = ["<br/>", "<br />", "<br>", "\\n"];
    let text = breaks
        .iter()
        .fold(text.to_owned(), |text, mark| text.replace(mark, " "));
    let text = unescape(&html_escape::decode_html_entities(&text)).into_owned();
    text.split_whitespace().join(" ")
}

/// The first `wanted` that is in no brackets and no tag such as `<br/>`.
fn outermost(text: &str, wanted: char) -> Option<usize> {
    let mut depth = 0usize;
    let mut marks = text.char_indices().filter(|&(at, c)| {
        let is_free = depth == 0 && c == wanted && !text[at..].starts_with("/>");
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_free
    });
    marks.next().map(|(at, _)| at)
}

impl Label {
    pub fn read(text: &str) -> Self {
        let quoted = text
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'));
        let text = quoted.filter(|inner| !inner.contains('"')).unwrap_or(text);
        let (head, actions) = match outermost(text, '/') {
            Some(slash) => (&text[..slash], prose(&text[slash + 1..])),
            None => (text, String::new()),
        };
        let head = prose(head);
        let head = head.trim_end_matches(';').trim_end();
        let guarded = head.strip_suffix(']').zip(outermost(head, '['));
        let (event, guard) = guarded.map_or((head, ""), |(all, at)| (&all[..at], &all[at + 1..]));
        let actions = actions.split(';').map(str::trim).filter(|a| !a.is_empty());
        Self {
            event: event.trim().to_owned(),
            guard: guard.trim().to_owned(),
            actions: actions.map(str::to_owned).collect(),
        }
    }

    /// Whether this is the branch for when no other holds.
    pub fn is_else(&self) -> bool {
        let condition = if self.guard.is_empty() {
            &self.event
        } else {
            &self.guard
        };
        ["else", "otherwise"].contains(&condition.to_lowercase().as_str())
    }
}
