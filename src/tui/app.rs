//! The stack of screens, and the way from an input event to the one on top.

use std::cell::RefCell;
use std::collections::HashSet;
use std::time::{Duration, Instant};

use crossterm::event::{Event, MouseButton, MouseEvent, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};

use super::canvas::{Canvas, span, split_bottom, split_top};
use super::keys::{Action, Key, Offer, is_offered};
use super::lab::Lab;
use super::launch::Launch;
use super::screens::{self, ClassView, HandIn, Help, Home, Themes, Workbench};
use super::split_keys::{Joined, Joiner};
use super::view::{Context, Request, View};
use super::{bursts, chrome, widgets};
use crate::draw::{Charset, Role};
use crate::store::{News, Saver, Trouble};

const SMALLEST: Size = Size::new(40, 12);

/// What the event loop is to do after an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    GoOn,
    Redraw,
    Suspend,
    Quit,
}

pub struct App {
    bottom: Box<dyn View>,
    above: Vec<Box<dyn View>>,
    /// The view that Esc has just closed, in case that Esc was the start of an arrow key.
    escaped: Option<Box<dyn View>>,
    joiner: Joiner,
    context: Context,
    charset: Charset,
    /// Why work is not being saved. It stays on screen for as long as that lasts.
    unsaved: Option<String>,
    told: HashSet<String>,
    /// The last key was to quit, and brought a reminder to hand in.
    is_reminded: bool,
    buttons: RefCell<Vec<(Rect, Action)>>,
}

impl App {
    #[cfg(test)]
    pub fn student(&mut self) -> &mut crate::store::Student {
        &mut self.context.student
    }

    pub fn new(mut launch: Launch, saver: Saver) -> anyhow::Result<Self> {
        let (machine, class) = (launch.machine.take(), launch.class.take());
        let (charset, item) = (launch.charset, launch.item.take());
        let mut context = launch.into_context(&saver)?;
        let bottom: Box<dyn View> = match (machine, class) {
            (Some(opened), _) => Box::new(Workbench::on_file(opened, &mut context)),
            (None, Some(class)) => Box::new(ClassView::new(class)),
            (None, None) => {
                let (id, variant) = item.unzip();
                let place = id.or(context.student.progress().place.value.clone());
                let place = place.and_then(|id| context.course.position(&id));
                let request = |place| {
                    variant.flatten().map_or(Request::Item(place), |variant| {
                        Request::Variant(place, variant)
                    })
                };
                context.requests.extend(place.map(request));
                Box::new(Home::new(&context))
            }
        };
        let mut app = Self {
            bottom,
            above: Vec::new(),
            escaped: None,
            joiner: Joiner::default(),
            context,
            charset,
            unsaved: None,
            told: HashSet::new(),
            is_reminded: false,
            buttons: RefCell::default(),
        };
        if app.context.requests.is_empty() {
            app.show_top();
        }
        app.serve_requests();
        Ok(app)
    }

    fn top(&self) -> &dyn View {
        &**self.above.last().unwrap_or(&self.bottom)
    }

    fn show_top(&mut self) {
        let top = self.above.last_mut().unwrap_or(&mut self.bottom);
        top.shown(&mut self.context);
    }

    fn update_top(&mut self, action: Action) {
        let top = self.above.last_mut().unwrap_or(&mut self.bottom);
        top.update(action, &mut self.context);
        self.serve_requests();
    }

    fn top_offers(&self, action: &Action) -> bool {
        is_offered(&self.top().offers(), action)
    }

    fn offers(&self) -> Vec<Offer> {
        let mut offers = self.top().offers();
        let back = (!self.above.is_empty()).then(|| Offer::new(Action::Back, "back"));
        let suspend =
            (!self.context.locked).then(|| Offer::new(Action::Suspend, "suspend").quiet());
        let general = [
            Offer::new(Action::Help, "help"),
            Offer::new(Action::Quit, "quit"),
            Offer::new(Action::Theme, "theme").quiet(),
            Offer::new(Action::Redraw, "redraw").quiet(),
        ];
        for offer in back.into_iter().chain(general).chain(suspend) {
            if !offers.iter().any(|known| known.actions == offer.actions) {
                offers.push(offer);
            }
        }
        offers
    }

    pub fn poll_every(&self) -> Option<Duration> {
        let clock = self.context.lab.as_ref().and_then(Lab::next_tick);
        self.top().poll_every().into_iter().chain(clock).min()
    }

    pub fn tick(&mut self) {
        if self.context.lab.as_mut().is_some_and(Lab::closes_now) {
            HandIn::close(&mut self.context);
            self.serve_requests();
        }
        if self.top().poll_every().is_some() {
            self.update_top(Action::Tick);
        }
    }

    pub fn hear(&mut self, news: News) {
        match news {
            News::Recovered => self.unsaved = None,
            News::Trouble(trouble @ Trouble::Unsaved { .. }) => {
                self.unsaved = Some(trouble.to_string())
            }
            News::Trouble(trouble) => {
                if self.told.insert(trouble.to_string()) {
                    self.context.say(trouble);
                }
            }
        }
    }

    pub fn handle(&mut self, event: Event, now: Instant) -> Next {
        let action = match event {
            Event::Key(key) => Key::of(key).and_then(|key| self.action_of_key(key, now)),
            Event::Paste(text) => Some(Action::Paste(
                text.replace("\r\n", "\n").replace('\r', "\n"),
            )),
            Event::Mouse(mouse) => self.action_of_mouse(mouse),
            Event::Resize(..) | Event::FocusGained | Event::FocusLost => None,
        };
        action.map_or(Next::GoOn, |action| self.act(action))
    }

    pub fn handle_burst(&mut self, mut burst: &str, now: Instant) {
        while let Some((event, rest)) = match self.joiner.awaits(burst, now) {
            true => bursts::split_key(burst),
            false => bursts::split_first(burst, self.top().typing()),
        } {
            // No character of a burst quits, suspends or redraws.
            self.handle(event, now);
            burst = rest;
        }
    }

    fn action_of_key(&mut self, key: Key, now: Instant) -> Option<Action> {
        let escaped = self.escaped.take();
        match self.joiner.feed(key, now) {
            Joined::Key(key) => return key.action(&self.offers(), self.top().takes_letters()),
            Joined::NotEscape => self.above.extend(escaped),
            Joined::Nothing => {}
        }
        None
    }

    fn action_of_mouse(&self, mouse: MouseEvent) -> Option<Action> {
        let at = Position::new(mouse.column, mouse.row);
        let buttons = self.buttons.borrow();
        let button = buttons.iter().find(|(area, _)| area.contains(at));
        Some(match (mouse.kind, button) {
            (MouseEventKind::Down(MouseButton::Left), Some((_, action))) => action.clone(),
            (MouseEventKind::Down(MouseButton::Left), None) => Action::Click(at),
            (MouseEventKind::ScrollUp, _) => Action::PanUp,
            (MouseEventKind::ScrollDown, _) => Action::PanDown,
            (MouseEventKind::ScrollLeft, _) => Action::PanLeft,
            (MouseEventKind::ScrollRight, _) => Action::PanRight,
            _ => return None,
        })
    }

    fn act(&mut self, action: Action) -> Next {
        self.context.notice = None;
        let was_reminded = std::mem::take(&mut self.is_reminded);
        match action {
            Action::Quit if !was_reminded && HandIn::remind(&mut self.context) => {
                self.is_reminded = true
            }
            Action::Quit => return Next::Quit,
            Action::Suspend => return Next::Suspend,
            Action::Redraw => return Next::Redraw,
            _ if self.top_offers(&action) => self.update_top(action),
            Action::Help => {
                let help = Help::new(
                    self.offers(),
                    self.top().takes_letters(),
                    &self.context.course,
                );
                self.context.open(help);
            }
            Action::Theme => {
                let themes = Themes::new(&self.context);
                self.context.open(themes);
            }
            Action::Back => {
                self.escaped = self.above.pop();
                self.show_top();
            }
            _ => self.update_top(action),
        }
        self.serve_requests();
        Next::GoOn
    }

    fn serve_requests(&mut self) {
        while !self.context.requests.is_empty() {
            let opened = match self.context.requests.remove(0) {
                Request::Open(view) => {
                    self.above.push(view);
                    None
                }
                Request::Close => {
                    self.above.pop();
                    None
                }
                Request::Item(position) => Some(screens::item(position, &mut self.context)),
                Request::Variant(position, variant) => {
                    Some(screens::variant(position, variant, &mut self.context))
                }
                Request::Sitting(purpose) => Some(Ok(vec![screens::sitting(purpose)])),
                Request::Question(seat) => Some(screens::question(seat, &mut self.context)),
            };
            match opened {
                Some(Ok(views)) => self.above = views,
                Some(Err(fault)) => self.context.say(fault),
                None => {}
            }
            self.show_top();
        }
        for trouble in self.context.student.take_troubles() {
            self.hear(News::Trouble(trouble));
        }
    }

    /// Returns where the cursor is to show.
    pub fn draw(&self, buffer: &mut Buffer) -> Option<Position> {
        let area = buffer.area;
        let mut canvas = Canvas::new(buffer, &self.context.theme, self.charset);
        let canvas = &mut canvas;
        if area.width < SMALLEST.width || area.height < SMALLEST.height {
            let Size { width, height } = SMALLEST;
            let note = format!("The window is too small. It needs {width} by {height}.");
            widgets::prose::draw(area, &[span(note, Role::Text)], canvas);
            return None;
        }
        let (header, rest) = split_top(area, 1);
        let (mut body, bar) = split_bottom(rest, 1);
        let view = self.top();
        if let Some(unsaved) = &self.unsaved {
            body = chrome::banner(body, unsaved, Role::Bad, canvas);
        }
        view.draw(body, canvas);
        if let Some(notice) = &self.context.notice {
            chrome::banner(body, notice, Role::Marked, canvas);
        }
        let clock = self.context.lab.as_ref().and_then(Lab::clock);
        let status = [view.status()]
            .into_iter()
            .chain(clock)
            .filter(|text| !text.is_empty());
        chrome::header(
            header,
            &view.title(),
            &itertools::join(status, " · "),
            canvas,
        );
        let buttons = chrome::key_bar(bar, &self.offers(), view.takes_letters(), canvas);
        self.buttons.replace(buttons);
        canvas.cursor
    }
}
