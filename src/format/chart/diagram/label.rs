//! A label in prose: `event [guard] / action; action`, with every part optional.

use itertools::Itertools;

use crate::format::label::{outside_brackets, split_outside};
use crate::format::mermaid::unescape;

/// The tags that only say how a text looks.
const TAGS: [&str; 17] = [
    "b", "i", "u", "s", "w", "em", "strong", "code", "small", "sub", "sup", "font", "span",
    "center", "color", "size", "back",
];

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Label {
    pub event: String,
    pub guard: String,
    pub actions: Vec<String>,
}

/// The text without quotes round it, tags or bold, and with `\n` for each break of line.
pub(super) fn without_markup(text: &str) -> String {
    let quoted = text
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"'));
    let text = quoted.filter(|inner| !inner.contains('"')).unwrap_or(text);
    let mut pieces = text.split('<');
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (tag, rest) = piece.split_once('>').unwrap_or_default();
        let name = tag.trim_start_matches('/').split([' ', ':', '/']).next();
        match name.unwrap_or_default().to_lowercase().as_str() {
            "br" => plain.extend(["\n", rest]),
            // `a<b && c>d` compares.
            name if TAGS.contains(&name) && (!tag.contains(' ') || name.len() > 1) => plain += rest,
            _ => plain.extend(["<", piece]),
        }
    }
    if plain.matches("**").count().is_multiple_of(2) {
        plain = plain.replace("**", "");
    }
    plain.replace("\\n", "\n")
}

/// Words with single spaces between them, without codes.
fn prose(text: &str) -> String {
    let text = html_escape::decode_html_entities(text);
    unescape(&text).split_whitespace().join(" ")
}

/// What stands before the slash that starts the actions, and after it. The slashes of
/// `POST /pay` and of an address start none.
fn cut_actions(text: &str) -> (&str, &str) {
    let is_path = |at: usize, word: &str| {
        let before = text[..at].trim_end_matches(' ');
        let follows_event = !before.is_empty() && !before.ends_with([']', ')', '\n']);
        let acts = || {
            word.contains(['(', '+'])
                || text[at + word.len()..].trim_start().starts_with(['=', ':'])
        };
        word.contains("://") || word.len() > 1 && word.starts_with('/') && follows_event && !acts()
    };
    let (mut word_start, mut in_path) = (0, None);
    for (at, byte) in outside_brackets(text) {
        if byte.is_ascii_whitespace() {
            (word_start, in_path) = (at + 1, None);
        } else if byte == b'/' {
            let word = || {
                text[word_start..]
                    .split([' ', '\n'])
                    .next()
                    .unwrap_or_default()
            };
            if !*in_path.get_or_insert_with(|| is_path(word_start, word())) {
                return (&text[..at], &text[at + 1..]);
            }
        }
    }
    (text, "")
}

/// Whether a text could be the name of an event in a list, where prose could not.
fn is_one_word(text: &str) -> bool {
    !text.is_empty() && outside_brackets(text).all(|(_, byte)| byte != b' ')
}

impl Label {
    pub fn read(text: &str) -> Self {
        Self::of_plain(&without_markup(text))
    }

    /// Reads a text that is [`without_markup`].
    pub fn of_plain(text: &str) -> Self {
        let (head, actions) = cut_actions(text);
        let (head, actions) = (prose(head), prose(actions));
        let head = head.trim_end_matches(';').trim_end();
        let bracket = outside_brackets(head).find(|&(_, byte)| byte == b'[');
        let guarded = head.strip_suffix(']').zip(bracket);
        let (event, guard) =
            guarded.map_or((head, ""), |(all, (at, _))| (&all[..at], &all[at + 1..]));
        let actions = actions.split(';').map(str::trim).filter(|a| !a.is_empty());
        Self {
            event: event.trim().to_owned(),
            guard: guard.trim().to_owned(),
            actions: actions.map(str::to_owned).collect(),
        }
    }

    /// A label for each transition that one arrow stands for: `0, 1`, `a, b / x`, `0/0, 1/1`,
    /// `a [ready] | b`, or `0/0` and `1/1` on a line each.
    pub fn each(text: &str) -> Vec<Self> {
        let text = without_markup(text);
        if !text.contains([',', '|', '\n']) {
            return vec![Self::of_plain(&text)];
        }
        let parted = [&b"\n"[..], b",\n", b"|"].into_iter().find_map(|marks| {
            let parts =
                split_outside(&text, marks).filter(|part| marks == b"|" || !part.is_empty());
            let labels = parts.map(Self::of_plain).collect_vec();
            let acting = labels
                .iter()
                .filter(|label| !label.actions.is_empty())
                .count();
            let alike = acting == labels.len() || acting == 0 && marks == b"|";
            let named = labels.iter().all(|label| label.events().is_some());
            (labels.len() > 1 && alike && named).then_some(labels)
        });
        let for_each_event = |label: &Self| {
            let events = label
                .events()
                .unwrap_or_else(|| vec![&label.event])
                .into_iter();
            let with = |event: &str| Self {
                event: event.into(),
                guard: label.guard.clone(),
                actions: label.actions.clone(),
            };
            events.map(with).collect_vec()
        };
        let labels = parted.unwrap_or_else(|| vec![Self::of_plain(&text)]);
        labels.iter().flat_map(for_each_event).collect()
    }

    /// The events that it lists, unless it is prose.
    fn events(&self) -> Option<Vec<&str>> {
        let events = split_outside(&self.event, b",|").unique().collect_vec();
        events
            .iter()
            .all(|event| is_one_word(event))
            .then_some(events)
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
