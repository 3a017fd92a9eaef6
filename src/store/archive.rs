//! A student's work as a whole: exported, imported, reset and brought back.

use std::collections::BTreeMap;
use std::path::{Component, Path};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::student::{COURSES, drafts_name, progress_name};
use super::versioned::{DecodeError, decode, encode};
use super::{Documents, Draft, Progress, Stamp, Trouble};

/// Where a reset puts what it clears, in a folder for each course and time.
const CLEARED: &str = "cleared";

/// By course id.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Archive(BTreeMap<String, Work>);

#[derive(Debug, Serialize, Deserialize)]
struct Work {
    progress: Progress,
    drafts: BTreeMap<String, Draft>,
}

/// An imported name becomes a folder, and must not lead out of the shelf.
fn is_plain_name(name: &str) -> bool {
    let mut steps = Path::new(name).components();
    matches!((steps.next(), steps.next()), (Some(Component::Normal(step)), None) if step == name)
}

impl Archive {
    pub fn gather(documents: &Documents, troubles: &mut Vec<Trouble>) -> io::Result<Self> {
        let mut archive = Self::default();
        for course in documents.names_in(COURSES)? {
            let progress = documents.load(&progress_name(&course), troubles);
            let folder = drafts_name(&course);
            let load = |id| Some((documents.load(&format!("{folder}/{id}"), troubles)?, id));
            let drafts = documents.names_in(&folder)?.into_iter().filter_map(load);
            let work = Work {
                drafts: drafts.map(|(draft, id)| (id, draft)).collect(),
                progress: progress.unwrap_or_default(),
            };
            archive.0.insert(course, work);
        }
        Ok(archive)
    }

    pub fn write(&self, to: &mut impl io::Write) -> io::Result<()> {
        encode(self, to)
    }

    pub fn read(text: &str) -> Result<Self, DecodeError> {
        let archive: Self = decode(text.as_bytes())?;
        let drafts = archive.0.values().flat_map(|work| work.drafts.keys());
        if let Some(name) = archive.0.keys().chain(drafts).find(|n| !is_plain_name(n)) {
            let cause = format!("`{name}` is no id of a course or an exercise");
            return Err(DecodeError::Damaged(serde::de::Error::custom(cause)));
        }
        Ok(archive)
    }

    /// Adds this work to what the shelf holds; the better and the later win. Returns how many
    /// items it has a record of.
    pub fn merge_into(
        self,
        documents: &Documents,
        troubles: &mut Vec<Trouble>,
    ) -> io::Result<usize> {
        let mut items = 0;
        for (course, work) in self.0 {
            items += work.progress.records.len();
            let saved = documents.save(&progress_name(&course), work.progress, troubles);
            saved.map_err(io::Error::other)?;
            for (id, draft) in work.drafts {
                let name = format!("{}/{id}", drafts_name(&course));
                documents
                    .save(&name, draft, troubles)
                    .map_err(io::Error::other)?;
            }
        }
        Ok(items)
    }
}

/// Moves all work on a course out of the way. Returns whether there was any.
pub fn reset(documents: &Documents, course: &str) -> io::Result<bool> {
    let work = documents.folder().join(COURSES).join(course);
    if !work.try_exists()? {
        return Ok(false);
    }
    let aside = format!("{CLEARED}/{course}/{}/{COURSES}", Stamp::now());
    let aside = documents.folder().join(aside);
    fs::create_dir_all(&aside)?;
    fs::rename(work, aside.join(course))?;
    Ok(true)
}

/// Merges what the last reset cleared with what was done since. Returns whether there was one.
pub fn undo_reset(documents: &Documents, course: &str) -> io::Result<bool> {
    let resets = format!("{CLEARED}/{course}");
    let Some(last) = documents.names_in(&resets)?.pop() else {
        return Ok(false);
    };
    let cleared = documents.folder().join(resets).join(last);
    let mut troubles = Vec::new();
    let archive = Archive::gather(&Documents::new(cleared.clone()), &mut troubles)?;
    let all_was_read = troubles.is_empty();
    archive.merge_into(documents, &mut troubles)?;
    if all_was_read {
        fs::remove_dir_all(cleared)?;
    }
    Ok(true)
}
