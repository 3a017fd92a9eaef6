//! What the tutor is started with, and the context that comes of it.

use std::path::PathBuf;
use std::sync::Arc;

use super::lab::Lab;
use super::screens::Themes;
use super::theme::{self, Picked, Theme};
use super::view::Context;
use crate::draw::Charset;
use crate::format::Loaded;
use crate::store::lab::Class;
use crate::store::machine_file::Reader;
use crate::store::{Documents, Saver, Student};
use crate::tutor::course::Course;

pub struct Launch {
    pub course: Course,
    pub documents: Documents,
    pub charset: Charset,
    /// A theme to use and to remember, in place of the one remembered.
    pub theme: Option<String>,
    pub no_colour: bool,
    /// A machine to open in the workbench, in place of the course.
    pub machine: Option<Opened>,
    /// A class to watch, in place of the course.
    pub class: Option<Class>,
    /// The id of an item to open in place of the last one, and the variant if one is asked for.
    pub item: Option<(String, Option<u64>)>,
    /// An assignment to open first, with the course one key away if it allows practice.
    pub lab: Option<Lab>,
    /// Allows the course and handing in, and nothing that reaches a file or the shell.
    pub locked: bool,
}

pub struct Opened {
    /// `None` if it came from standard input.
    pub path: Option<PathBuf>,
    pub loaded: Loaded,
    /// How to read the file again when it changes, if not as it stands.
    pub reader: Option<Reader>,
}

impl Launch {
    pub(super) fn into_context(self, saver: &Saver) -> anyhow::Result<Context> {
        let studying = |course: Course| {
            let student = Student::open(self.documents.clone(), saver.clone(), &course.id);
            (Arc::new(course), student)
        };
        let mut taught = self.course;
        let (shown, other) = match &self.lab {
            None => (studying(taught), None),
            Some(lab) => {
                let mut assigned = lab.assignment.course()?;
                assigned.rules.solutions &= !self.locked;
                if !assigned.rules.solutions {
                    taught.withhold(
                        lab.assignment
                            .exercises
                            .iter()
                            .map(|set| set.instance.clone()),
                    );
                }
                let practice = assigned.rules.practice.then(|| studying(taught));
                let mut assigned = studying(assigned);
                lab.beacon
                    .iter()
                    .for_each(|beacon| assigned.1.be_watched(beacon.clone()));
                (assigned, practice)
            }
        };
        let mut context = Context {
            course: shown.0,
            student: shown.1,
            other,
            lab: self.lab,
            locked: self.locked,
            wants_lesson: None,
            theme: Theme::default(),
            requests: Vec::new(),
            notice: None,
        };
        if let Some(terms) = context.lab.as_ref().and_then(Lab::greeting) {
            context.say(terms);
        }
        choose_theme(&mut context, self.theme, self.no_colour)?;
        Ok(context)
    }
}

/// A theme asked for by name must work. One that was remembered and is now broken is reported.
fn choose_theme(
    context: &mut Context,
    asked: Option<String>,
    no_colour: bool,
) -> anyhow::Result<()> {
    let data = context.student.documents().folder().to_owned();
    if let Some(name) = asked {
        context.theme = Theme::named(&name, &data)?;
        Themes::remember(context);
        return Ok(());
    }
    let picked = context.student.load::<Picked>(Picked::DOCUMENT);
    let name = match picked.and_then(|picked| picked.0.value) {
        _ if no_colour => theme::COLOURLESS.to_owned(),
        picked => picked.unwrap_or_else(|| theme::DEFAULT.to_owned()),
    };
    match Theme::named(&name, &data) {
        Ok(theme) => context.theme = theme,
        Err(error) => context.say(error),
    }
    Ok(())
}
