//! Saving the machine, and reloading it when its file changes. The disk is used off this thread.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use ratatui::layout::Rect;

use super::open_machine::Shared;
use crate::engine::budget::Budget;
use crate::engine::model::Machine;
use crate::format::Loaded;
use crate::store::machine_file::{MachineFile, Risks, Version, name_of};
use crate::tui::canvas::Canvas;
use crate::tui::job::{Job, POLL};
use crate::tui::keys::{Action, Offer};
use crate::tui::view::Context;
use crate::tui::widgets::field::{Field, Prompt};
use crate::tui::widgets::menu::{Menu, Reply};
use crate::tutor::wording::listed;

/// Looking works on network disks too, where no notice of a change comes.
const WATCH: Duration = Duration::from_secs(1);

const CONFLICT: &str = "the file has changed too";

const OTHER_NAME: &str = "Save under another name";
const OVERWRITE: &str = "Overwrite it";
const LOAD: &str = "Load the file; undo brings the edits back";

enum Work {
    Saving(
        Job<Result<Result<MachineFile, Risks>>>,
        MachineFile,
        Arc<Machine>,
    ),
    /// With whether it may take the place of unsaved edits.
    Loading(Job<Result<(MachineFile, Loaded)>>, bool),
}

enum Question {
    Name(Prompt),
    Overwrite(Menu, MachineFile),
}

pub struct FileSync {
    open_machine: Shared,
    work: Option<Work>,
    question: Option<Question>,
    /// The version of the file that was last dealt with.
    noticed: Option<Version>,
    /// Why the machine shown is not the one in the file.
    trouble: Option<&'static str>,
}

/// A typed path, in which `~/` stands for the home folder.
pub fn typed_path(text: &str) -> PathBuf {
    match (text.trim().strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => text.trim().into(),
    }
}

/// A machine's name as the start of a file's.
pub fn file_stem(name: &str) -> String {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    stem.replace(|c: char| !c.is_alphanumeric() && !"-_.".contains(c), "-")
}

impl FileSync {
    pub fn new(open_machine: &Shared) -> Self {
        Self {
            noticed: open_machine
                .borrow()
                .file
                .as_ref()
                .and_then(|file| file.version),
            open_machine: open_machine.clone(),
            work: None,
            question: None,
            trouble: None,
        }
    }

    fn file(&self) -> Option<MachineFile> {
        self.open_machine.borrow().file.clone()
    }

    pub fn save(&mut self, context: &mut Context) {
        let is_saved = !self.open_machine.borrow().is_changed() && self.trouble.is_none();
        match self.file() {
            Some(_) if is_saved => context.say("There are no changes to save. S saves a copy."),
            Some(file) if file.can_be_written() => self.save_to(file, false),
            Some(file) => self.ask_for_name(&format!(
                "The format {} is read, but not written.",
                file.format
            )),
            None => self.ask_for_name(""),
        }
    }

    pub fn ask_for_name(&mut self, why: &str) {
        let note = format!("{why} The end of the name picks the format; TOML holds every machine.");
        let mut prompt = Prompt::new("Save as", note.trim_start());
        let name = file_stem(&self.open_machine.borrow().name) + ".toml";
        let path = self
            .file()
            .map_or(name.clone().into(), |file| file.path.with_file_name(&name));
        let here = std::env::current_dir().unwrap_or_default();
        prompt.field = Field::new(&path.strip_prefix(here).unwrap_or(&path).to_string_lossy());
        self.question = Some(Question::Name(prompt));
    }

    fn save_to(&mut self, file: MachineFile, forced: bool) {
        // Two saves at once could end in either order.
        if matches!(self.work, Some(Work::Saving(..))) {
            return;
        }
        let machine = self.open_machine.borrow().machine().clone();
        let (target, saved) = (file.clone(), machine.clone());
        let job = Job::start(Budget::unlimited(), move |_| target.save(&saved, forced));
        self.work = Some(Work::Saving(job, file, machine));
    }

    fn load(&mut self, file: MachineFile, over_edits: bool) {
        let job = Job::start(Budget::unlimited(), move |_| file.reopen());
        self.work = Some(Work::Loading(job, over_edits));
    }

    fn ask_to_overwrite(&mut self, file: MachineFile, risks: &Risks) {
        let name = name_of(&file.path);
        let was_changed = risks.is_other && file.version.is_some();
        let other = match file.version {
            Some(_) => format!("{name} was changed outside since you began to edit."),
            None => format!("{name} exists already."),
        };
        let losses = format!("Saving to {name} loses {}.", listed(&risks.losses));
        let reasons = [
            risks.is_other.then_some(other),
            (!risks.losses.is_empty()).then_some(losses),
        ];
        let options = [OTHER_NAME, OVERWRITE]
            .into_iter()
            .chain(was_changed.then_some(LOAD));
        let question = itertools::join(reasons.into_iter().flatten(), " ");
        let menu = Menu::new("Save", question, options.map(str::to_owned).collect());
        self.question = Some(Question::Overwrite(menu, file));
    }

    pub fn answer(&mut self, action: &Action) {
        match self.question.take() {
            Some(Question::Name(mut prompt)) => match prompt.update(action) {
                Some(Reply::Given(text)) => match MachineFile::to_make(&typed_path(&text)) {
                    Ok(file) => self.save_to(
                        self.file()
                            .filter(|opened| {
                                opened.path == file.path && opened.format == file.format
                            })
                            .unwrap_or(file),
                        false,
                    ),
                    Err(why) => {
                        prompt.note = format!("Not saved: {why}");
                        self.question = Some(Question::Name(prompt));
                    }
                },
                Some(Reply::Cancelled) => {}
                None => self.question = Some(Question::Name(prompt)),
            },
            Some(Question::Overwrite(mut menu, file)) => match menu.update(action) {
                Some(Reply::Given(option)) => match menu.option(option) {
                    OVERWRITE => self.save_to(file, true),
                    LOAD => self.load(file, true),
                    _ => self.ask_for_name(""),
                },
                Some(Reply::Cancelled) => {}
                None => self.question = Some(Question::Overwrite(menu, file)),
            },
            None => {}
        }
    }

    pub fn tick(&mut self, context: &mut Context) {
        match self.work.take() {
            Some(Work::Saving(job, file, machine)) => match job.poll() {
                Some(Ok(Ok(file))) => {
                    context.say(format!("Saved to {}.", file.path.display()));
                    (self.noticed, self.trouble) = (file.version, None);
                    self.open_machine
                        .borrow_mut()
                        .mark_saved(file, machine, context);
                }
                Some(Ok(Err(risks))) => self.ask_to_overwrite(file, &risks),
                Some(Err(why)) => {
                    self.ask_for_name(&format!("Not saved to {}: {why:#}.", name_of(&file.path)))
                }
                None => self.work = Some(Work::Saving(job, file, machine)),
            },
            Some(Work::Loading(job, over_edits)) => match job.poll() {
                Some(read) => self.take_in(read, over_edits, context),
                None => self.work = Some(Work::Loading(job, over_edits)),
            },
            None => self.watch(),
        }
    }

    fn watch(&mut self) {
        let Some(file) = self.file() else { return };
        let now = Version::of(&file.path);
        let is_new = std::mem::replace(&mut self.noticed, now) != now;
        if now == file.version {
            self.trouble = None;
        } else if now.is_none() {
            self.trouble = Some("the file is gone");
        } else if self.open_machine.borrow().has_unsaved_work() {
            self.trouble = Some(CONFLICT);
        } else if is_new || self.trouble == Some(CONFLICT) {
            self.load(file, false);
        }
    }

    fn take_in(
        &mut self,
        read: Result<(MachineFile, Loaded)>,
        over_edits: bool,
        context: &mut Context,
    ) {
        // No key may come between two reloads, and only the last one's news is true.
        context.notice = None;
        let mut open_machine = self.open_machine.borrow_mut();
        match read {
            Ok(_) if open_machine.has_unsaved_work() && !over_edits => {
                self.trouble = Some(CONFLICT)
            }
            Ok((file, loaded)) => {
                context.say(format!(
                    "{} has changed, and was read again.",
                    open_machine.name
                ));
                loaded.notes.iter().for_each(|note| context.say(note));
                self.trouble = None;
                open_machine.reload(file, loaded.machine, context);
            }
            Err(why) => {
                context.say(format!("{why:#}"));
                self.trouble = Some("the file has an error; this is its last good version");
            }
        }
    }

    pub fn poll_every(&self) -> Option<Duration> {
        let watching = self.open_machine.borrow().file.as_ref().map(|_| WATCH);
        self.work.as_ref().map(|_| POLL).or(watching)
    }

    pub fn status(&self) -> Option<String> {
        let doing = self.work.as_ref().map(|work| match work {
            Work::Saving(..) => "saving",
            Work::Loading(..) => "reading the file",
        });
        doing.or(self.trouble).map(str::to_owned)
    }

    pub fn is_asking(&self) -> bool {
        self.question.is_some()
    }

    pub fn typing(&self) -> bool {
        matches!(self.question, Some(Question::Name(_)))
    }

    pub fn offers(&self) -> Vec<Offer> {
        match &self.question {
            Some(Question::Name(prompt)) => prompt.offers("save"),
            Some(Question::Overwrite(menu, _)) => menu.offers(),
            None => Vec::new(),
        }
    }

    pub fn draw(&self, area: Rect, canvas: &mut Canvas) {
        match &self.question {
            Some(Question::Name(prompt)) => prompt.draw(area, canvas),
            Some(Question::Overwrite(menu, _)) => menu.draw(area, canvas),
            None => {}
        }
    }
}
