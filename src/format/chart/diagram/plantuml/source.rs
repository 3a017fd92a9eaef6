//! The lines of a PlantUML diagram that draw states and arrows, without all that stands round them.

use rustc_hash::FxHashSet;

use super::super::sketch::{after, first_word};
use crate::format::error::span_of;
use crate::format::lines::all_lines;
use crate::format::{ReadError, Span};

const PREPROCESS: &str = "`plantuml -preproc FILE` writes the diagram out without it";

/// Commands of one line that only say how the picture looks.
const STYLING: [&str; 12] = [
    "hide",
    "show",
    "scale",
    "skin",
    "skinparam",
    "skinparamlocked",
    "caption",
    "mainframe",
    "url",
    "set",
    "sprite",
    "allowmixing",
];
/// Those that take the lines up to their `end`, if they have no text on their own.
const CAPTIONS: [&str; 5] = ["title", "header", "footer", "legend", "caption"];
const ALIGNMENTS: [&str; 5] = ["left", "right", "center", "top", "bottom"];
/// Directives that add no statement and drop none.
const HARMLESS: [&str; 9] = [
    "theme",
    "pragma",
    "option",
    "log",
    "assert",
    "startsub",
    "endsub",
    "undef",
    "dump_memory",
];

/// What stands between each `@startuml` and its `@enduml`.
pub(in super::super) fn blocks(text: &str) -> Vec<Span> {
    let (mut blocks, mut start) = (Vec::new(), None);
    for at in memchr::memchr_iter(b'@', text.as_bytes()) {
        let is = |mark: &str| {
            let word = text.get(at..at + mark.len());
            let before = || text[..at].trim_end_matches([' ', '\t']);
            word.is_some_and(|word| word.eq_ignore_ascii_case(mark))
                && (before().is_empty() || before().ends_with(['\n', '\r']))
        };
        if is("@startuml") {
            start = text[at..].find(['\n', '\r']).map(|end| at + end);
        } else if is("@enduml") {
            blocks.extend(start.take().map(|start| start..at));
        }
    }
    blocks.extend(start.map(|start| start..text.len()));
    blocks
}

/// The lines without comments. One that ends in `\` goes on through the next.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut all = all_lines(text);
    std::iter::from_fn(move || {
        let mut line = all.next()?;
        while line.starts_with("/'") {
            let mut rest = std::iter::once(&line[2..]).chain(&mut all);
            line = rest.find_map(|line| line.split_once("'/"))?.1.trim_start();
        }
        if line.starts_with('\'') {
            return Some("");
        }
        while line.ends_with('\\')
            && !line.ends_with("\\\\")
            && let Some(next) = all.next()
        {
            line = &text[span_of(line, text).start..span_of(next, text).end];
        }
        let comment = line.rfind("/'").filter(|_| line.ends_with("'/"));
        Some(line[..comment.unwrap_or(line.len())].trim_end())
    })
    .filter(|line| !line.is_empty())
}

#[derive(Default)]
pub(super) struct Source<'a> {
    pub statements: Vec<&'a str>,
    /// The names of floating notes, from which arrows may point.
    pub notes: FxHashSet<&'a str>,
    /// What the preprocessor would replace.
    macros: FxHashSet<&'a str>,
    text: &'a str,
}

impl<'a> Source<'a> {
    pub fn of(text: &'a str) -> Result<Self, ReadError> {
        let (mut source, mut lines) = (
            Self {
                text,
                ..Self::default()
            },
            lines(text),
        );
        while let Some(line) = lines.next() {
            if !source.skip(line, &mut lines)? {
                source.statements.push(line);
            }
        }
        Ok(source)
    }

    fn error(&self, part: &str, cause: String) -> ReadError {
        ReadError::at(span_of(part, self.text), cause)
    }

    /// Refuses a name or a label that the preprocessor would change.
    pub fn check_plain(&self, part: &str) -> Result<(), ReadError> {
        let mut words = part.split(|c: char| !c.is_alphanumeric() && !"_$".contains(c));
        match words.find(|word| self.macros.contains(word)) {
            Some(word) => Err(self.error(
                word,
                format!("the macro `{word}` is not expanded; {PREPROCESS}"),
            )),
            None => Ok(()),
        }
    }

    /// Whether `line` draws no state or arrow. If it starts a block, that is taken from `later`.
    fn skip(
        &mut self,
        line: &'a str,
        later: &mut impl Iterator<Item = &'a str>,
    ) -> Result<bool, ReadError> {
        if let Some(directive) = line.strip_prefix('!') {
            return self.directive(line, directive.trim_start()).map(|()| true);
        }
        let is = |word: &str, all: &[&str]| all.iter().any(|one| one.eq_ignore_ascii_case(word));
        let (mut word, mut rest) = first_word(line);
        if is(word, &ALIGNMENTS) && is(first_word(rest).0, &CAPTIONS) {
            (word, rest) = first_word(rest);
        }
        let keyword = word.trim_end_matches(':').to_lowercase();
        let is_caption = CAPTIONS.contains(&keyword.as_str());
        if super::arrow(rest).is_some()
            || !is_caption && (rest.starts_with(':') || word.ends_with(':'))
        {
            return Ok(false);
        }
        let end = match keyword.as_str() {
            _ if keyword.starts_with("<style>") && !line.ends_with("</style>") => "</style>".into(),
            _ if keyword.starts_with("<style>") => return Ok(true),
            "legend" if rest.split_whitespace().all(|word| is(word, &ALIGNMENTS)) => {
                "end legend".into()
            }
            _ if is_caption && rest.is_empty() => format!("end {keyword}"),
            "note" => {
                let named = rest
                    .rsplit_once("\" ")
                    .map_or(rest, |(_, rest)| rest.trim_start());
                self.notes
                    .extend(after("as", named).map(|rest| first_word(rest).0));
                // A colour may hold a colon, as in `#back:red`.
                let mut words = rest.split_whitespace();
                let has_text = words.any(|word| {
                    word.contains(':') && (!word.starts_with('#') || word.ends_with(':'))
                });
                match has_text || rest.starts_with('"') {
                    true => return Ok(true),
                    false if rest.ends_with('{') => "}".into(),
                    false => "end note".into(),
                }
            }
            "skinparam" | "sprite" | "json" if line.ends_with('{') => "}".into(),
            _ => {
                let turns = is(word, &ALIGNMENTS) && line.to_lowercase().ends_with(" direction");
                return Ok(is_caption || turns || STYLING.contains(&keyword.as_str()));
            }
        };
        let (bare, mut depth) = (end.replace(' ', ""), 1usize);
        let ends = |line: &str| match keyword.as_str() {
            "skinparam" | "json" => {
                depth =
                    (depth + line.matches('{').count()).saturating_sub(line.matches('}').count());
                depth == 0
            }
            _ => line.replace([' ', '\t'], "").eq_ignore_ascii_case(&bare),
        };
        match later.any(ends) {
            true => Ok(true),
            false => Err(self.error(word, format!("no `{end}` follows this"))),
        }
    }

    fn directive(&mut self, line: &'a str, directive: &'a str) -> Result<(), ReadError> {
        let name = |text: &'a str| {
            text.split([' ', '\t', '(', '=', '?'])
                .next()
                .unwrap_or_default()
        };
        let word = name(directive);
        let rest = directive[word.len()..].trim_start();
        match word {
            _ if HARMLESS.contains(&word) => {}
            "define" | "global" | "local" => drop(self.macros.insert(name(rest))),
            _ if rest.starts_with('=') || rest.starts_with("?=") => drop(self.macros.insert(word)),
            // The standard library holds styles, icons and macros, but no states.
            "include" if rest.starts_with('<') => {}
            _ => {
                let cause =
                    format!("`!{word}` may add or drop states, and is not followed; {PREPROCESS}");
                return Err(self.error(line, cause));
            }
        }
        Ok(())
    }
}
