//! Driving the whole program by keys in a test, with no terminal.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};
use tempfile::TempDir;

use super::app::{App, Next};
use super::canvas::lines_of;
use super::keys::{Action, Key};
use super::launch::{Launch, Opened};
use crate::draw::Charset;
use crate::format;
use crate::store::{Documents, Saver, Student};
use crate::tutor::course::{Course, bundled_machines};

pub struct Tutor {
    app: App,
    pub size: Size,
    saver: Saver,
    data: Arc<TempDir>,
    /// Each key comes a long while after the last, unless a test says otherwise.
    pub clock: Instant,
    pub pace: Duration,
}

impl Tutor {
    pub fn start(data: Arc<TempDir>, machine: Option<Opened>, charset: Charset) -> Self {
        let documents = Documents::new(data.path().to_owned());
        let saver = Saver::start(documents.clone(), drop);
        let launch = Launch {
            course: Course::built_in().unwrap(),
            documents,
            charset,
            theme: None,
            no_colour: false,
            machine,
            item: None,
            class: None,
            lab: None,
            locked: false,
        };
        let mut tutor = Self {
            app: App::new(launch, saver.clone()).unwrap(),
            size: Size::new(80, 24),
            saver,
            data,
            clock: Instant::now(),
            pace: Duration::from_secs(10),
        };
        tutor.settle();
        tutor
    }

    /// A new student on the home screen.
    pub fn home(charset: Charset) -> Self {
        Self::start(Arc::new(TempDir::new().unwrap()), None, charset)
    }

    /// A new student who has gone to this lesson or exercise.
    pub fn at(id: &str) -> Self {
        let mut tutor = Self::home(Charset::Unicode);
        tutor.open(id);
        tutor
    }

    /// The workbench on a bundled example, or on the machine that `source` is the text of.
    pub fn workbench(source: &str) -> Self {
        Self::on_machine(Arc::new(TempDir::new().unwrap()), source)
    }

    /// Quits, and opens the workbench on the same data.
    pub fn restarted_on(self, source: &str) -> Self {
        self.saver.flush().unwrap();
        Self::on_machine(self.data.clone(), source)
    }

    fn on_machine(data: Arc<TempDir>, source: &str) -> Self {
        let bundled = bundled_machines().find(|&(name, _)| name == source);
        let text = bundled.as_ref().map_or(source, |(_, file)| &file.text);
        let opened = Opened {
            path: None,
            reader: None,
            loaded: format::read(text, None).unwrap(),
        };
        Self::start(data, Some(opened), Charset::Unicode)
    }

    /// The workbench, turned to the view whose title starts with `name`.
    pub fn view(source: &str, name: &str) -> Self {
        let mut tutor = Self::workbench(source);
        tutor.turn_to(name);
        tutor
    }

    /// Goes back through the views, so that it passes those first that cost least.
    pub fn turn_to(&mut self, name: &str) -> &mut Self {
        self.press("v<end><enter>");
        for _ in 0..30 {
            if self
                .screen()
                .lines()
                .next()
                .unwrap()
                .contains(&format!("› {name}"))
            {
                return self;
            }
            self.press("<shift-tab>");
        }
        panic!("no view {name}");
    }

    /// Opens an item from the home screen.
    pub fn open(&mut self, id: &str) -> &mut Self {
        let position = Course::built_in().unwrap().position(id).unwrap();
        self.press("<home>");
        (0..position).for_each(|_| self.send_key(Key::Special(KeyCode::Down)));
        self.press("<enter>")
    }

    pub fn student(&mut self) -> &mut Student {
        self.app.student()
    }

    /// Quits, and starts again on the same data.
    pub fn restarted(self) -> Self {
        self.saver.flush().unwrap();
        Self::start(self.data.clone(), None, Charset::Unicode)
    }

    /// Presses each character. Other keys go in angle brackets by their names in the key bar:
    /// `<enter>`, `<tab>`, `<esc>`, `<^T>`; the arrows are `←↑↓→`.
    pub fn press(&mut self, mut keys: &str) -> &mut Self {
        use KeyCode::*;
        let special = [
            Enter, Tab, BackTab, Esc, Backspace, Delete, Home, End, PageUp, PageDown,
        ];
        let arrows = [Left, Up, Down, Right];
        let named = (special.into_iter().chain(arrows).map(Key::Special))
            .chain(arrows.map(Key::Shifted))
            .chain(('a'..='z').map(Key::Control));
        while let Some(first) = keys.chars().next() {
            let spelled = named.clone().find_map(|key| {
                let name = key.name();
                let rest = keys.strip_prefix(&format!("<{name}>"));
                let bare = keys
                    .strip_prefix(&name)
                    .filter(|_| name.chars().count() == 1);
                Some((key, rest.or(bare)?))
            });
            let key;
            (key, keys) = spelled.unwrap_or((Key::Char(first), &keys[first.len_utf8()..]));
            self.send_key(key);
            self.settle();
        }
        self
    }

    /// Presses the key that gives each action.
    pub fn perform(&mut self, actions: impl IntoIterator<Item = Action>) -> &mut Self {
        for action in actions {
            self.send_key(action.key(true).or(action.key(false)).unwrap());
        }
        self.settle();
        self
    }

    fn send_key(&mut self, key: Key) {
        self.send(Event::Key(match key {
            Key::Char(c) => KeyEvent::from(KeyCode::Char(c)),
            Key::Control(c) => KeyEvent::new(KeyCode::Char(c), KeyModifiers::CONTROL),
            Key::Special(code) => KeyEvent::from(code),
            Key::Shifted(code) => KeyEvent::new(code, KeyModifiers::SHIFT),
        }));
    }

    pub fn send(&mut self, event: Event) -> Next {
        self.clock += self.pace;
        self.app.handle(event, self.clock)
    }

    /// Waits for running jobs, and draws, as the event loop would.
    pub fn settle(&mut self) {
        while self
            .app
            .poll_every()
            .is_some_and(|wait| wait <= super::job::POLL)
        {
            self.app.tick();
        }
        self.screen();
    }

    /// One round of the event loop, without waiting for jobs.
    pub fn tick(&mut self) {
        self.app.tick();
    }

    pub fn screen(&self) -> String {
        let mut buffer = Buffer::empty(Rect::new(0, 0, self.size.width, self.size.height));
        self.app.draw(&mut buffer);
        lines_of(&buffer)
            .into_iter()
            .map(|line| line + "\n")
            .collect()
    }

    /// Whether the screen has this text, which may be wrapped in a pane as wide as the screen.
    pub fn shows(&self, text: &str) -> bool {
        let screen = self.screen();
        let words = screen.split(|c: char| c.is_whitespace() || c == '│');
        let flowing = itertools::join(words.filter(|word| !word.is_empty()), " ");
        screen.contains(text) || flowing.contains(text)
    }

    #[track_caller]
    pub fn expect(&mut self, text: &str) -> &mut Self {
        assert!(
            self.shows(text),
            "no `{text}` on the screen:\n{}",
            self.screen()
        );
        self
    }
}
