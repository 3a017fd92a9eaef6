//! A lesson: Markdown under one heading, with a machine to play with named as its image.

use std::sync::Arc;

use pulldown_cmark::{CowStr, Event, Parser, Tag, TagEnd};

use super::{Course, Fault, File};
use crate::analysis::{Model, Simulator};
use crate::engine::budget::Budget;
use crate::engine::model::Machine;
use crate::format::Span;

#[derive(Debug)]
pub struct Lesson {
    file: File,
    body_start: usize,
}

/// A block quote that ends in a question mark. What follows is held back until the reader has decided.
#[derive(Clone, Debug)]
pub struct Prediction {
    /// Where it ends in [`Lesson::markdown`].
    pub end: usize,
    /// The text of its link to `#run`: the inputs with which the machine answers it.
    pub word: Option<String>,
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

    pub fn predictions(&self) -> Vec<Prediction> {
        let (mut predictions, mut word) = (Vec::new(), None);
        let mut events = Parser::new(self.markdown()).into_offset_iter();
        while let Some((event, span)) = events.next() {
            match event {
                Event::Start(Tag::BlockQuote(_)) => word = None,
                Event::Start(Tag::Link { dest_url, .. }) if &*dest_url == "#run" => {
                    if let Some((Event::Text(text) | Event::Code(text), _)) = events.next() {
                        word = Some(text.into_string());
                    }
                }
                Event::End(TagEnd::BlockQuote(_))
                    if self.markdown()[span.clone()].trim_end().ends_with('?') =>
                {
                    predictions.push(Prediction {
                        end: span.end,
                        word: word.take(),
                    });
                }
                _ => {}
            }
        }
        predictions
    }

    /// Its machine can be read, and knows the inputs that its predictions run.
    pub(super) fn verify(&self, course: &Course) -> Result<(), Fault> {
        let model = self.machine(course)?.map(Model::verbatim);
        for Prediction { end, word } in self.predictions() {
            let fault = |cause: String| {
                self.file
                    .fault_at(self.body_start + end - 1..self.body_start + end, cause)
            };
            match (&model, word) {
                (_, None) => {}
                (None, Some(_)) => {
                    return Err(fault("the lesson has no machine to run this on".to_owned()));
                }
                (Some(model), Some(word)) => drop(
                    Simulator::of(model)
                        .read(&word, &mut Budget::default())
                        .map_err(|why| fault(why.to_string()))?,
                ),
            }
        }
        Ok(())
    }

    /// Whether the image's title asks for the machine's table, not its graph, to be shown first.
    pub fn opens_on_table(&self) -> bool {
        self.image()
            .is_some_and(|(_, title, _)| title.eq_ignore_ascii_case("table"))
    }
}
