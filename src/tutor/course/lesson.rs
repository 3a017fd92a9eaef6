//! A lesson: Markdown under one heading, with a machine to play with named as its image.

use std::sync::Arc;

use pulldown_cmark::{CowStr, Event, Parser, Tag};

use super::{Course, Fault, File};
use crate::engine::model::Machine;
use crate::format::Span;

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

    /// The first image's address, title and place.
    fn image(&self) -> Option<(CowStr<'_>, CowStr<'_>, Span)> {
        let mut events = Parser::new(&self.file.text).into_offset_iter();
        events.find_map(|(event, span)| match event {
            Event::Start(Tag::Image {
                dest_url, title, ..
            }) => Some((dest_url, title, span)),
            _ => None,
        })
    }

    pub fn machine(&self, course: &Course) -> Result<Option<Arc<Machine>>, Fault> {
        let file = self
            .image()
            .map(|(name, _, span)| course.files.machine(&name, &self.file, span));
        file.map(|file| file?.machine()).transpose()
    }

    /// Whether the image's title asks for the machine's table, not its graph, to be shown first.
    pub fn opens_on_table(&self) -> bool {
        self.image()
            .is_some_and(|(_, title, _)| title.eq_ignore_ascii_case("table"))
    }
}
