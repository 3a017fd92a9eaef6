//! The names that Moodle, Canvas and Gradescope give to hand-ins when they are downloaded.

use itertools::Itertools;

use super::{Lab, Person, slug};

/// What a platform says of a file by its path.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Download<'a> {
    /// The uploader's name, with its words in any order and perhaps run together.
    name: Option<&'a str>,
    canvas_id: Option<&'a str>,
    pub is_late: bool,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|c| c.is_ascii_digit())
}

/// Without accents where the name has Latin letters, as the platforms write it.
fn words(name: &str) -> Vec<String> {
    let words = name
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    words
        .map(|word| {
            if slug(word) == slug("") {
                word.to_lowercase()
            } else {
                slug(word)
            }
        })
        .collect()
}

impl<'a> Download<'a> {
    /// `None` if no platform has named it.
    pub fn at(path: &'a str) -> Option<Self> {
        path.split(['/', '\\']).find_map(|step| {
            if let Some((start, _)) = step.split_once("_assignsubmission_") {
                let name = start.rsplit_once('_').map(|(name, _)| name);
                return Some(Self {
                    name,
                    ..Self::default()
                });
            }
            let (is_late, name, id) = match step.split('_').collect_vec()[..] {
                ["submission", number] if is_number(number) => return Some(Self::default()),
                [name, "LATE" | "late", id, file, _, ..] if is_number(file) => (true, name, id),
                [name, id, file, _, ..] if is_number(file) && file.len() > 2 => (false, name, id),
                _ => return None,
            };
            is_number(id).then_some(Self {
                name: Some(name),
                canvas_id: Some(id),
                is_late,
            })
        })
    }

    /// The place on the roster of the one student who can have uploaded it.
    pub fn uploader(&self, lab: &Lab) -> Option<usize> {
        let only = |suits: &dyn Fn(&Person) -> bool| {
            lab.assignments
                .iter()
                .positions(|assignment| suits(&assignment.student))
                .exactly_one()
                .ok()
        };
        let written = words(self.name?).concat();
        let has_name = |person: &Person| {
            let words = words(&person.name);
            (0..words.len())
                .any(|turn| [&words[turn..], &words[..turn]].concat().concat() == written)
        };
        only(&|person| self.canvas_id.is_some() && person.canvas_id() == self.canvas_id)
            .or_else(|| only(&has_name))
    }
}
