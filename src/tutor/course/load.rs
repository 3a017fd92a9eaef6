//! Finding the chapters and items among a course's files.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::Deserialize;
use toml::Spanned;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::{
    Chapter, Content, Course, Exercise, Fault, Faults, File, Files, Item, Lesson, Misconception,
    Rules,
};
use crate::tutor::naming::{digest, slug};

const FORMAT_VERSION: u32 = 1;
const CHAPTER_FILE: &str = "chapter.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CourseFile {
    #[serde(rename = "version")]
    _version: Option<u32>,
    id: Spanned<String>,
    title: String,
}

#[derive(Deserialize)]
struct Version {
    version: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ChapterFile {
    title: String,
    #[serde(default)]
    glossary: BTreeMap<String, String>,
    #[serde(default, rename = "misconception")]
    misconceptions: Vec<Misconception>,
}

/// Ids become names of folders, so they are kept to what every file system takes alike.
pub(super) fn check_id(id: &str) -> Result<(), String> {
    let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '_';
    if (1..=100).contains(&id.len()) && id.chars().all(allowed) {
        return Ok(());
    }
    Err(format!(
        "the id `{id}` should be 1 to 100 of a-z, 0-9, `-` and `_`"
    ))
}

/// A file's name as an id: without its accents and capitals, or in another script a sum of it.
fn id_from(stem: &str) -> String {
    let has_other_script = stem
        .nfkd()
        .any(|c| c.is_alphabetic() && !c.is_ascii() && !is_combining_mark(c));
    match check_id(stem) {
        Ok(()) => stem.to_owned(),
        Err(_) if has_other_script => format!("{}-{}", slug(stem), digest(stem, 6)),
        Err(_) => slug(stem),
    }
}

/// `10-loops` as its place and its name. What has no number comes last.
fn numbered(name: &str) -> (u64, &str) {
    let split = name.split_once(['-', '_']);
    let numbered = split.and_then(|(number, rest)| Some((number.parse().ok()?, rest)));
    numbered.unwrap_or((u64::MAX, name))
}

impl Course {
    /// Reports every file that is at fault. Machines are read only when they are needed.
    pub fn load(files: Files) -> Result<Self, Faults> {
        let front = files.required("course.toml")?;
        let version = front.toml::<Version>()?.version;
        if let Some(newer) = version.filter(|version| *version.get_ref() > FORMAT_VERSION) {
            let cause = "this course needs a newer fsmtutor";
            return Err(front.fault_at(newer.span(), cause).into());
        }
        let CourseFile { id, title, .. } = front.toml()?;
        check_id(id.get_ref()).map_err(|cause| front.fault_at(id.span(), cause))?;
        let mut course = Course {
            id: id.into_inner(),
            title,
            chapters: Vec::new(),
            items: Vec::new(),
            rules: Rules::default(),
            files: Files::default(),
        };

        let in_chapters = files.paths().filter_map(|path| {
            let (folder, name) = path.split('/').collect_tuple()?;
            let is_item = name.ends_with(".toml") || name.ends_with(".md");
            let is_chapter = || files.has(&format!("{folder}/{CHAPTER_FILE}"));
            (is_item && is_chapter()).then_some((folder, name, path))
        });
        let in_order = in_chapters.sorted_by_key(|&(folder, name, _)| {
            (numbered(folder), name != CHAPTER_FILE, numbered(name))
        });
        let added = in_order.map(|(_, name, path)| course.add(name, files.required(path)?, &files));
        let mut faults = added.filter_map(Result::err).collect_vec();
        if faults.is_empty() && course.items.is_empty() {
            let cause = "the course is empty: a chapter is a folder with a chapter.toml, \
                         lessons (.md) and exercises (.toml)";
            faults.push(front.fault_at(0..0, cause));
        }
        let named = course
            .misconceptions()
            .flat_map(|known| known.items().map(move |id| (known, id)));
        let mut unknown =
            named.filter(|(_, id)| faults.is_empty() && course.position(id).is_none());
        if let Some((known, id)) = unknown.next() {
            let cause = format!(
                "{CHAPTER_FILE}: the misconception `{}` names `{id}`, which is no item of the course",
                known.id
            );
            return Err(Fault::new(cause).into());
        }
        drop(unknown);
        if !faults.is_empty() {
            return Err(Faults(faults));
        }
        Ok(Course { files, ..course })
    }

    fn add(&mut self, name: &str, file: &File, files: &Files) -> Result<(), Fault> {
        if name == CHAPTER_FILE {
            let ChapterFile {
                title,
                glossary,
                misconceptions,
            } = file.toml()?;
            self.chapters.push(Chapter {
                title,
                glossary,
                misconceptions,
            });
            return Ok(());
        }
        let named = numbered(name)
            .1
            .rsplit_once('.')
            .map(|(stem, ending)| (id_from(stem), ending));
        let (id, title, content) = match named {
            Some((stem, "md")) => {
                let (title, lesson) = Lesson::read(file)?;
                (stem, title, Content::Lesson(lesson))
            }
            Some((stem, "toml")) => {
                let (title, exercise) = Exercise::read(&stem, file, files)?;
                let id = exercise.id.clone();
                (id, title, Content::Exercise(Box::new(exercise)))
            }
            _ => return Ok(()),
        };
        check_id(&id).map_err(|cause| file.fault_at(0..0, cause))?;
        if self.position(&id).is_some() {
            return Err(file.fault_at(0..0, format!("an earlier item has the id `{id}` too")));
        }
        self.items.push(Item {
            id,
            title,
            chapter: self.chapters.len().saturating_sub(1),
            content,
        });
        Ok(())
    }
}
