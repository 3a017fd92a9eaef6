//! An answer is one text for each part. An answer file holds them under the parts' names.

use std::collections::BTreeMap;
use std::fmt::Write;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Fail, Part, Verdict};
use crate::format::{ReadError, Span};

/// Starts each line of free text in a file, so that none is read as a comment or a heading.
const QUOTE: char = '>';

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Answer(BTreeMap<String, String>);

impl Answer {
    pub fn text(&self, part: &Part) -> &str {
        self.0.get(&part.name).map_or("", String::as_str)
    }

    pub fn set(&mut self, part: &Part, text: String) {
        if text.trim().is_empty() {
            self.0.remove(&part.name);
        } else {
            self.0.insert(part.name.clone(), text);
        }
    }

    /// Each part's name and text.
    pub fn parts(&self) -> impl Iterator<Item = (&String, &String)> {
        self.0.iter()
    }

    pub fn is_blank(&self) -> bool {
        self.0.is_empty()
    }

    /// The answer as a file. With `guidance`, comments say what each part asks and how to write it.
    pub fn to_file(&self, parts: &[Part], guidance: bool) -> String {
        let mut file = String::new();
        for part in parts {
            if guidance {
                let form = part.shape.how_to_write();
                file.extend(
                    part.prompt
                        .lines()
                        .chain(form.lines())
                        .map(|line| format!("# {line}\n")),
                );
            }
            let text = match part.is_marked_by_hand() {
                true => self
                    .text(part)
                    .trim()
                    .lines()
                    .map(|line| format!("{QUOTE} {line}"))
                    .join("\n"),
                false => self.text(part).trim_end().to_owned(),
            };
            let gap = if text.contains('\n') { "\n" } else { " " };
            let section = format!("{}:{gap}{text}", part.name);
            let _ = writeln!(file, "{}\n", section.trim_end());
        }
        file
    }
}

/// An answer as read from a file, with the place of each part.
#[derive(Clone, Debug)]
pub struct AnswerFile {
    pub answer: Answer,
    starts: Vec<Option<usize>>,
}

/// A name without its letter case, spaces and dashes, so that `Round 1` finds `round-1`.
fn bare(name: &str) -> String {
    let kept = name
        .chars()
        .filter(|&c| !matches!(c, ' ' | '\t' | '-' | '_'));
    kept.flat_map(char::to_lowercase).collect()
}

/// The part that a line names, as `name:`, `name =` or `[name]`, and the length of that heading.
fn heading(line: &str, names: &[String]) -> Option<(usize, usize)> {
    let end = line.find([':', '=', ']'])?;
    let name = match line.as_bytes()[end] {
        b']' => line[..end].trim_start().strip_prefix('[')?,
        _ => &line[..end],
    };
    let name = bare(name);
    let part = names.iter().position(|known| *known == name)?;
    (!line[end..].starts_with("::")).then_some((part, end + 1))
}

impl AnswerFile {
    /// Lines that start with `#` are comments. With one part, its name may be left out.
    pub fn read(text: &str, parts: &[Part]) -> Result<Self, ReadError> {
        // Byte for byte, so that places stay true. An empty line means nothing in any shape.
        let text = &text.replace('\r', "\n");
        let names = parts.iter().map(|part| bare(&part.name)).collect_vec();
        let has_headings = text.lines().any(|line| heading(line, &names).is_some());
        let mut texts = vec![String::new(); parts.len()];
        let mut starts = vec![None; parts.len()];
        let mut current = None;
        if !has_headings && parts.len() == 1 {
            (current, starts[0]) = (Some(0), Some(0));
        }
        let (mut offset, mut stray) = (0, None);
        for line in text.split_inclusive('\n') {
            let place = offset..offset + line.trim_end().len();
            offset += line.len();
            let is_comment = ["#", "```"]
                .iter()
                .any(|mark| line.trim_start().starts_with(mark));
            match (heading(line, &names), current) {
                (Some((part, length)), _) => {
                    if starts[part].replace(place.start + length).is_some() {
                        let cause = format!("`{}` is answered twice", parts[part].name);
                        return Err(ReadError::at(place, cause));
                    }
                    texts[part].push_str(&line[length..]);
                    current = Some(part);
                }
                // Blanks keep the offsets of what follows.
                (None, Some(part)) if is_comment => {
                    texts[part].push_str(&(" ".repeat(line.len() - 1) + "\n"));
                }
                (None, Some(part)) => texts[part].push_str(line),
                (None, None) if is_comment || line.trim().is_empty() => {}
                (None, None) => stray = stray.or(Some(place)),
            }
        }
        // Text above the first heading is a title, unless it may be a part's missing answer.
        if let Some(place) = stray.filter(|_| starts.first().is_some_and(Option::is_none)) {
            let headings = parts.iter().map(|part| format!("`{}:`", part.name));
            let cause = format!(
                "which part does this answer? Start each with its name: {}",
                headings.format(", ")
            );
            return Err(ReadError::at(place, cause));
        }
        let mut answer = Answer::default();
        for (part, text) in parts.iter().zip(texts) {
            let unquoted = |line: &str| {
                line.trim()
                    .strip_prefix(QUOTE)
                    .unwrap_or(line)
                    .trim()
                    .to_owned()
            };
            answer.set(
                part,
                if part.is_marked_by_hand() {
                    text.trim().lines().map(unquoted).join("\n")
                } else {
                    text
                },
            );
        }
        Ok(Self { answer, starts })
    }

    /// As [`AnswerFile::read`], for an answer that is a stretch of a longer text.
    pub fn read_within(text: &str, span: Span, parts: &[Part]) -> Result<Self, ReadError> {
        let read = Self::read(&text[span.clone()], parts);
        let mut file = read.map_err(|error| error.shifted(span.start))?;
        file.starts
            .iter_mut()
            .flatten()
            .for_each(|start| *start += span.start);
        Ok(file)
    }

    /// The part that the file ends with.
    pub fn last_part(&self) -> Option<usize> {
        self.starts.iter().position_max()
    }

    /// The first text that the check could not read, placed in the file.
    pub fn unreadable(&self, verdict: &Verdict) -> Option<ReadError> {
        (verdict.parts.iter().zip(&self.starts)).find_map(|(checked, start)| match checked {
            Err(Fail::Wrong(mistake)) => {
                let error = ReadError::at(mistake.unreadable.clone()?, &mistake.reason);
                Some(error.shifted((*start)?))
            }
            Ok(_) | Err(Fail::Undecided(_)) => None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tutor::shapes::Shape;

    fn parts(names: &[&str]) -> Vec<Part> {
        let part = |name: &&str| Part::new(*name, "Say it.", Shape::Line("a number".into()));
        names.iter().map(part).collect()
    }

    fn read(text: &str, names: &[&str]) -> Result<Vec<String>, String> {
        let parts = parts(names);
        let file = AnswerFile::read(text, &parts).map_err(|error| error.to_string())?;
        let words = |part| file.answer.text(part).split_whitespace().join(" ");
        Ok(parts.iter().map(words).collect())
    }

    #[test]
    fn headings_may_be_typed_in_several_ways() {
        let text = "My homework\r\n\r\nRound 1: a\r\n# why\r\nb\r\n[ROUND_2]\r\nc\r\n";
        assert_eq!(read(text, &["round-1", "round-2"]).unwrap(), ["a b", "c"]);
        assert_eq!(
            read("```\rx: a\ry: b\r```", &["x", "y"]).unwrap(),
            ["a", "b"]
        );
        assert_eq!(read("# note\na::b\n", &["a"]).unwrap(), ["a::b"]);
    }

    #[test]
    fn text_without_a_part_and_a_part_given_twice_are_refused() {
        let stray = read("a b\ntwo: c", &["one", "two"]).unwrap_err();
        assert!(stray.contains("`one:`, `two:`"), "{stray}");
        let twice = read("one: a\none: b", &["one", "two"]).unwrap_err();
        assert!(twice.contains("twice"), "{twice}");
    }
}
