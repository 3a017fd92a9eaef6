//! Picking a machine: unsaved edits, an example, a new or random one, or a file.

use std::path::{Path, PathBuf, is_separator};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context as _, Result};
use itertools::Itertools;
use ratatui::layout::Rect;

use super::chosen::Chosen;
use super::file_sync::typed_path;
use super::find::holds;
use crate::draw::Role;
use crate::engine::budget::Budget;
use crate::engine::model::{Kind, Machine};
use crate::store::edits::{EditBackup, Unsaved};
use crate::store::machine_file::name_of;
use crate::tui::canvas::{Canvas, cells, padded, span, split_bottom, split_top};
use crate::tui::job::{Job, POLL};
use crate::tui::keys::{Action, Offer};
use crate::tui::view::Context;
use crate::tui::widgets::field::{Field, Prompt};
use crate::tui::widgets::list::List;
use crate::tui::widgets::menu::{Menu, Reply};
use crate::tui::widgets::prose;
use crate::tutor::course::bundled_machines;

#[derive(Clone)]
enum Source {
    InHand(Arc<Machine>),
    Edits(Box<(EditBackup, Unsaved)>),
    Example,
    Blank(Kind),
    Random,
    Folder,
    File(PathBuf),
}

#[derive(Clone)]
struct Entry {
    name: String,
    about: String,
    source: Source,
}

impl Entry {
    fn new(name: impl Into<String>, about: impl Into<String>, source: Source) -> Self {
        Self {
            name: name.into(),
            about: about.into(),
            source,
        }
    }
}

enum Question {
    Sizes(Prompt),
    Discard(Menu, EditBackup),
}

/// What is typed is both a filter and, with a slash in it, a path.
#[derive(Default)]
pub struct Chooser {
    entries: Vec<Entry>,
    /// A folder as it was typed, and what it holds.
    listing: (String, Vec<Entry>),
    shown: Vec<Entry>,
    field: Field,
    list: List,
    question: Option<Question>,
    opening: Option<Job<Result<Chosen>>>,
    error: String,
}

fn listing(folder: &str) -> Vec<Entry> {
    let files = std::fs::read_dir(Path::new(".").join(typed_path(folder)));
    let entries = files.into_iter().flatten().flatten().map(|file| {
        let (path, name) = (file.path(), name_of(&file.path()));
        match file.file_type().is_ok_and(|kind| kind.is_file()) || !path.is_dir() {
            true => Entry::new(name, "file", Source::File(path)),
            false => Entry::new(name + "/", "folder", Source::Folder),
        }
    });
    let mut entries = entries.collect_vec();
    entries.sort_by_cached_key(|entry| (entry.name.ends_with('/'), entry.name.to_lowercase()));
    entries.push(Entry::new("../", "the folder above", Source::Folder));
    entries
}

impl Chooser {
    /// `in_hand` are machines to list first, each with its name and a few words about it.
    pub fn new(in_hand: Vec<(String, &str, Arc<Machine>)>, context: &mut Context) -> Self {
        let in_hand = in_hand
            .into_iter()
            .map(|(name, about, machine)| Entry::new(name, about, Source::InHand(machine)));
        let mut chooser = Self {
            entries: in_hand.collect(),
            ..Self::default()
        };
        chooser.refresh(context);
        chooser
    }

    /// Lists again what may have changed, and keeps the folder that was typed.
    pub fn refresh(&mut self, context: &mut Context) {
        // Edits that were just made are on their way to the disk. If they fail, the saver says so.
        let _ = context.student.saver().flush();
        let edits = EditBackup::all_left_behind(&mut context.student)
            .into_iter()
            .map(|left| {
                let about = left
                    .1
                    .path()
                    .map_or(String::new(), |path| format!(" to {}", path.display()));
                Entry::new(
                    left.1.name.clone(),
                    format!("unsaved edits{about}"),
                    Source::Edits(Box::new(left)),
                )
            });
        let examples = bundled_machines()
            .sorted_by_key(|&(name, _)| name)
            .map(|(name, file)| {
                let comment = file
                    .text
                    .lines()
                    .next()
                    .and_then(|line| line.strip_prefix('#'));
                Entry::new(
                    name,
                    comment.unwrap_or("an example").trim(),
                    Source::Example,
                )
            });
        let made = [
            Entry::new(
                "random machine",
                "of the size that you give",
                Source::Random,
            ),
            Entry::new(
                "new Mealy machine",
                "an empty table to fill in",
                Source::Blank(Kind::Mealy),
            ),
            Entry::new(
                "new Moore machine",
                "an empty table to fill in",
                Source::Blank(Kind::Moore),
            ),
            Entry::new(
                "new acceptor",
                "an empty table to fill in",
                Source::Blank(Kind::Acceptor),
            ),
        ];
        self.entries
            .retain(|entry| matches!(entry.source, Source::InHand(_)));
        self.entries.extend(edits.chain(made).chain(examples));
        self.listing.1 = listing(&self.listing.0);
        self.field = Field::new(&self.listing.0);
        self.filter();
    }

    fn filter(&mut self) {
        let text = self.field.text();
        let (folder, part) = text.split_at(text.rfind(is_separator).map_or(0, |at| at + 1));
        if self.listing.0 != folder {
            self.listing = (folder.to_owned(), listing(folder));
        }
        let listed = self.entries.iter().filter(|_| folder.is_empty());
        let is_hidden = |entry: &Entry| {
            entry.name.starts_with('.') && entry.name != "../" && !part.starts_with('.')
        };
        let lower = part.trim().to_lowercase();
        let matching = listed
            .chain(&self.listing.1)
            .filter(|entry| holds(&entry.name, &lower) && !is_hidden(entry));
        self.shown = matching
            .sorted_by_key(|entry| entry.name != part)
            .cloned()
            .collect();
        self.list.cursor = 0;
    }

    fn selected(&self) -> Option<&Entry> {
        self.shown.get(self.list.cursor)
    }

    fn start(&mut self, open: impl FnOnce() -> Result<Chosen> + Send + 'static) {
        self.opening = Some(Job::start(Budget::unlimited(), |_| open()));
    }

    fn confirm(&mut self) {
        let typed = Entry::new("", "", Source::File(typed_path(self.field.text())));
        let Entry { name, source, .. } = self.selected().cloned().unwrap_or(typed);
        match source {
            Source::InHand(machine) => self.start(|| Ok(Chosen::new(name, machine))),
            Source::Edits(left) => self.start(|| Chosen::edits(left.0, left.1)),
            Source::Blank(kind) => self.start(move || Ok(Chosen::blank(kind))),
            Source::File(path) => self.start(move || Chosen::file(&path)),
            Source::Example => self.start(|| {
                let (_, file) = bundled_machines()
                    .find(|example| example.0 == name)
                    .context("no such example")?;
                Ok(Chosen::new(name, file.machine()?))
            }),
            Source::Random => {
                let note = "The numbers of states, inputs and outputs. A fourth number, the seed, gives the same machine again.";
                let mut prompt = Prompt::new("Random machine", note);
                prompt.field = Field::new("5 2 2");
                self.question = Some(Question::Sizes(prompt));
            }
            Source::Folder => {
                self.field = Field::new(&format!("{}{name}", self.listing.0));
                self.filter();
            }
        }
    }

    fn answer(&mut self, mut question: Question, action: &Action, context: &mut Context) {
        let is_over = match &mut question {
            Question::Sizes(prompt) => prompt.update(action).map(|reply| {
                if let Reply::Given(sizes) = reply {
                    self.start(move || Chosen::random(&sizes));
                }
            }),
            Question::Discard(menu, backup) => menu.update(action).map(|reply| {
                if reply == Reply::Given(Menu::YES) {
                    backup.keep(None, context.student.saver());
                    self.refresh(context);
                }
            }),
        };
        self.question = is_over.is_none().then_some(question);
    }

    pub fn update(&mut self, action: &Action, context: &mut Context) -> Option<Chosen> {
        if *action != Action::Tick {
            self.error.clear();
        }
        match (action, self.selected().map(|entry| entry.source.clone())) {
            (Action::Tick, _) => {}
            (Action::Back, _) if self.opening.is_some() => self.opening = None,
            _ if self.opening.is_some() => {}
            _ if self.question.is_some() => {
                let question = self.question.take()?;
                self.answer(question, action, context);
            }
            (Action::Confirm, _) => self.confirm(),
            (Action::Remove, Some(Source::Edits(left))) => {
                let menu = Menu::confirm("Discard", "Throw these unsaved edits away for good?");
                self.question = Some(Question::Discard(menu, left.0));
            }
            _ if self.field.update(action) => self.filter(),
            _ => {
                if self.list.update(action, self.shown.len()) && matches!(action, Action::Click(_))
                {
                    self.confirm();
                }
            }
        }
        let opened = self.opening.as_ref()?.poll()?;
        self.opening = None;
        opened.map_err(|why| self.error = format!("{why:#}")).ok()
    }

    pub fn offers(&self) -> Vec<Offer> {
        match &self.question {
            Some(Question::Sizes(prompt)) => prompt.offers("make it"),
            Some(Question::Discard(menu, _)) => menu.offers(),
            None if self.opening.is_some() => vec![Offer::new(Action::Back, "cancel")],
            None => {
                let is_edits = self
                    .selected()
                    .is_some_and(|entry| matches!(entry.source, Source::Edits(_)));
                let discard = is_edits.then(|| Offer::new(Action::Remove, "discard"));
                [
                    Offer::vertical("choose"),
                    Offer::new(Action::Confirm, "open"),
                ]
                .into_iter()
                .chain(discard)
                .collect()
            }
        }
    }

    pub fn typing(&self) -> bool {
        !matches!(self.question, Some(Question::Discard(..)))
    }

    pub fn poll_every(&self) -> Option<Duration> {
        self.opening.as_ref().map(|_| POLL)
    }

    pub fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let (top, mut rest) = split_top(area, 3);
        let title = if self.opening.is_some() {
            "Opening…"
        } else {
            "Type a part of a name, or a path"
        };
        let inside = padded(canvas.pane(top, title));
        self.field.draw(inside, Role::Code, canvas);
        if !self.error.is_empty() {
            let lines = prose::wrap_text(&self.error, rest.width.saturating_sub(4), canvas.charset);
            let foot;
            (rest, foot) = split_bottom(rest, cells(lines.len() + 2).min(rest.height * 2 / 3));
            let inside = padded(canvas.pane_as(foot, "It does not open", Role::Bad));
            prose::draw(inside, &[span(&self.error, Role::Text)], canvas);
        }
        let inside = canvas.pane(rest, "Machines");
        let charset = canvas.charset;
        let row = |index: usize| {
            let Entry { name, about, .. } = &self.shown[index];
            let gap = 20usize
                .saturating_sub(crate::draw::width(&charset.spell(name)))
                .max(2);
            vec![
                span(name, Role::Text),
                span(" ".repeat(gap) + about, Role::Dim),
            ]
        };
        self.list.draw(inside, self.shown.len(), row, canvas);
        match &self.question {
            Some(Question::Sizes(prompt)) => prompt.draw(area, canvas),
            Some(Question::Discard(menu, _)) => menu.draw(area, canvas),
            None => {}
        }
    }
}
