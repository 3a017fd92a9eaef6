//! A lesson: Markdown under one heading, with a machine to play with named as its image.

use std::sync::Arc;

use pulldown_cmark::{Event, Parser, Tag};

use super::{Course, Fault, File};
use crate::engine::model::Machine;

#[derive(Debug)]
pub struct Lesson {
    file: File,
    body_start: usize,
}

impl Lesson {
    /// The title and the lesson.
    pub(super) fn read(file: &File) -> Result<(String, Self), Fault> {
        let text = file.text.trim_start();
        let (first, body) = text.split_once('\n').unwrap_or((text, ""));
        let title = first.strip_prefix("# ");
        let title =
            title.ok_or_else(|| file.fault_at(0..0, "a lesson starts with `# Its title`"))?;
        let lesson = Self {
            body_start: file.text.len() - body.len(),
            file: file.clone(),
        };
        Ok((title.trim().to_owned(), lesson))
    }

    /// The text below the title.
    pub fn markdown(&self) -> &str {
        &self.file.text[self.body_start..]
    }

    pub fn machine(&self, course: &Course) -> Result<Option<Arc<Machine>>, Fault> {
        let mut events = Parser::new(&self.file.text).into_offset_iter();
        let image = events.find_map(|(event, span)| match event {
            Event::Start(Tag::Image { dest_url, .. }) => Some((dest_url, span)),
            _ => None,
        });
        let read = |(name, span): (pulldown_cmark::CowStr, _)| {
            course.files.machine(&name, &self.file, span)?.machine()
        };
        image.map(read).transpose()
    }
}
