//! One machine, and the views that can be opened on it.

mod charts;
mod extended;
mod identify;
mod kinds;
mod minimize;
mod nondet;
mod preparing;
mod suites;
mod tool;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use ratatui::layout::Rect;

use super::drive::Drive;
use crate::engine::budget::Budget;
use crate::engine::minimize::Minimization;
use crate::engine::model::Machine;
use crate::format::Loaded;
use crate::tui::canvas::Canvas;
use crate::tui::job::{Job, POLL};
use crate::tui::keys::{Action, Offer};
use crate::tui::view::{Context, View};
use crate::tui::widgets::menu::{Menu, Reply};
use crate::tutor::course::bundled_machines;
use crate::tutor::wording::counted;
use tool::Tool;

/// The views that suit this machine, with driving first.
fn tools(machine: &Arc<Machine>) -> Vec<Tool> {
    let driven = machine.clone();
    let drive = Tool::new("Drive", move || Box::new(Drive::single(&driven)));
    let areas = [
        charts::tools,
        extended::tools,
        minimize::tools,
        kinds::tools,
        identify::tools,
        suites::tools,
        nondet::tools,
    ];
    let others = areas.iter().flat_map(|tools| tools(machine));
    [drive].into_iter().chain(others).collect()
}

/// `Mealy · 5 states · not minimal`.
fn summary(machine: &Machine) -> String {
    let Some(machine) = machine.as_plain() else {
        return String::new();
    };
    let states = machine.states().len();
    let standing = match Minimization::of(machine) {
        Ok(found) if found.classes.class_count() == states => "minimal",
        Ok(_) => "not minimal",
        Err(_) if machine.is_deterministic() => "very large",
        Err(_) => "nondeterministic",
    };
    let partial = if machine.is_complete() {
        ""
    } else {
        " · partial"
    };
    format!(
        "{} · {}{partial} · {standing}",
        machine.kind(),
        counted(states, "state")
    )
}

/// Opens the first bundled example.
pub fn choose_machine(context: &mut Context) {
    let mut examples =
        bundled_machines().filter_map(|(name, file)| Some((name, file.machine().ok()?)));
    if let Some((name, machine)) = examples.next() {
        context.open(Workbench::on_machine(name.to_owned(), machine));
    }
}

pub struct Workbench {
    name: String,
    summary: String,
    summing_up: Option<Job<String>>,
    tools: Vec<Tool>,
    current: usize,
    menu: Option<Menu>,
}

impl Workbench {
    pub fn on_machine(name: String, machine: Arc<Machine>) -> Self {
        Self {
            name,
            summary: String::new(),
            tools: tools(&machine),
            summing_up: Some(Job::start(Budget::unlimited(), move |_| summary(&machine))),
            current: 0,
            menu: None,
        }
    }

    /// Without a path, the machine came from standard input.
    pub fn on_file(path: Option<PathBuf>, loaded: Loaded, context: &mut Context) -> Self {
        let name = path.as_deref().and_then(|path| path.file_name());
        let name = name.map_or("standard input".into(), |name| name.to_string_lossy());
        loaded.notes.iter().for_each(|note| context.say(note));
        Self::on_machine(name.into_owned(), Arc::new(loaded.machine))
    }

    fn view(&self) -> &dyn View {
        self.tools[self.current].view()
    }

    fn switch_to(&mut self, index: usize, context: &mut Context) {
        self.current = index % self.tools.len();
        self.tools[self.current].view_mut().shown(context);
    }

    fn view_offers(&self, action: &Action) -> bool {
        let offers = self.view().offers();
        offers.iter().any(|offer| offer.actions.contains(action))
    }
}

impl View for Workbench {
    fn title(&self) -> String {
        format!("{} › {}", self.name, self.view().title())
    }

    fn status(&self) -> String {
        let own = Some(self.view().status()).filter(|status| !status.is_empty());
        own.unwrap_or_else(|| self.summary.clone())
    }

    fn offers(&self) -> Vec<Offer> {
        if let Some(menu) = &self.menu {
            return menu.offers();
        }
        let mut offers = self.view().offers();
        if !self.view_offers(&Action::Back) && self.tools.len() > 1 {
            // Among the first, because it is how everything else here is found.
            let place = offers.len().min(2);
            offers.insert(place, Offer::new(Action::Views, "views"));
            offers.push(Offer::new(Action::Next, "next view"));
            offers.push(Offer::new(Action::Previous, "previous view").quiet());
        }
        offers
    }

    fn typing(&self) -> bool {
        self.menu.is_none() && self.view().typing()
    }

    fn poll_every(&self) -> Option<Duration> {
        self.summing_up
            .as_ref()
            .map(|_| POLL)
            .or(self.view().poll_every())
    }

    fn shown(&mut self, context: &mut Context) {
        self.switch_to(self.current, context);
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        if let Some(summary) = self.summing_up.as_ref().and_then(Job::poll) {
            (self.summary, self.summing_up) = (summary, None);
        }
        if let Some(menu) = self.menu.as_mut().filter(|_| action != Action::Tick) {
            if let Some(reply) = menu.update(&action) {
                self.menu = None;
                if let Reply::Given(index) = reply {
                    self.switch_to(index, context);
                }
            }
            return;
        }
        let is_ours = !self.view_offers(&action) && !self.view_offers(&Action::Back);
        match action {
            Action::Next if is_ours => self.switch_to(self.current + 1, context),
            Action::Previous if is_ours => {
                self.switch_to(self.current + self.tools.len() - 1, context)
            }
            Action::Views => {
                let names = self.tools.iter().map(|tool| tool.name.to_owned());
                let mut menu = Menu::new("Views", "", names.collect());
                menu.list.cursor = self.current;
                self.menu = Some(menu);
            }
            _ => self.tools[self.current].view_mut().update(action, context),
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        self.view().draw(area, canvas);
        if let Some(menu) = &self.menu {
            menu.draw(area, canvas);
        }
    }
}
