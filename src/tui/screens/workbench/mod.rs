//! One machine, and the views that can be opened on it.

mod alternatives;
mod black_box;
mod chooser;
mod chosen;
mod compare;
mod costs;
mod edit;
mod export;
mod faults;
mod file_sync;
mod find;
mod legend;
mod mutants;
mod open;
mod open_machine;
mod overlay;
mod paths;
mod preparing;
mod running;
mod slices;
mod suite;
#[cfg(test)]
mod tests;
mod tool;
mod tools;
mod uios;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use ratatui::layout::{Rect, Size};

use crate::analysis::{Model, summary};
use crate::draw::Charset;
use crate::engine::budget::Budget;
use crate::engine::model::Machine;
use crate::format::STATE_IS_OUTPUT;
use crate::store::machine_file::{MachineFile, name_of};
use crate::tui::Opened;
use crate::tui::canvas::Canvas;
use crate::tui::job::{Job, POLL};
use crate::tui::keys::{Action, Offer, is_offered};
use crate::tui::view::{Context, View};
use crate::tui::widgets::menu::{Menu, Reply};
use chosen::Chosen;
use export::Export;
use file_sync::FileSync;
use find::Finder;
use open::Open;
use open_machine::{OpenMachine, Shared};
use tool::Tool;
use tools::tools;

const OPEN: char = 'O';
const SAVE_AS: char = 'S';

/// Opens the list of machines.
pub fn choose_machine(context: &mut Context) {
    context.open(Open::default());
}

/// A box over the view, which takes all keys.
enum Dialog {
    Views(Menu),
    Find(Finder),
    Export(Export),
}

pub struct Workbench {
    open_machine: Shared,
    file_sync: FileSync,
    /// The machine that the tools and the summary were made for.
    machine: Arc<Machine>,
    model: Arc<Model>,
    summary: String,
    summing_up: Option<Job<String>>,
    tools: Vec<Tool>,
    current: usize,
    dialog: Option<Dialog>,
    drawn: Cell<(Size, Charset)>,
}

/// The open machine as a model, its views, and the work on its summary.
fn tools_for(open_machine: &Shared) -> (Arc<Model>, Vec<Tool>, Option<Job<String>>) {
    let model =
        Model::new(open_machine.borrow().machine().clone()).named(&open_machine.borrow().name);
    let model = Arc::new(model.with_short_names());
    (
        model.clone(),
        tools(&model, open_machine),
        Some(Job::start(Budget::unlimited(), move |_| summary(&model))),
    )
}

impl Workbench {
    fn on(open_machine: OpenMachine) -> Self {
        let (machine, open_machine) = (
            open_machine.machine().clone(),
            Rc::new(RefCell::new(open_machine)),
        );
        let (model, tools, summing_up) = tools_for(&open_machine);
        Self {
            file_sync: FileSync::new(&open_machine),
            tools,
            summary: String::new(),
            summing_up,
            open_machine,
            machine,
            model,
            current: 0,
            dialog: None,
            drawn: Cell::default(),
        }
    }

    pub fn on_machine(name: String, machine: Arc<Machine>) -> Self {
        Self::on(OpenMachine::new(name, machine, None))
    }

    pub fn on_file(opened: Opened, context: &mut Context) -> Self {
        let Opened {
            path,
            loaded,
            reader,
        } = opened;
        let name = path.as_deref().map_or("standard input".into(), name_of);
        let file = path.and_then(|path| MachineFile::behind(&path, loaded.format, reader));
        Self::on_chosen(Chosen::loaded(name, loaded, file), context)
    }

    fn on_chosen(chosen: Chosen, context: &mut Context) -> Self {
        chosen.notes.iter().for_each(|note| context.say(note));
        if chosen.machine.lacks_outputs() {
            context.say(STATE_IS_OUTPUT);
        }
        let mut open_machine = OpenMachine::new(chosen.name, chosen.machine, chosen.file);
        open_machine.recover(chosen.unsaved, context);
        let starts_in_editor = open_machine.has_unsaved_work() || chosen.is_new;
        let mut workbench = Self::on(open_machine);
        if starts_in_editor {
            workbench.current = workbench.position(edit::NAME).unwrap_or(0);
        }
        workbench
    }

    fn view(&self) -> &dyn View {
        self.tools[self.current].view()
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.tools.iter().position(|tool| tool.name == name)
    }

    fn switch_to(&mut self, index: usize, context: &mut Context) {
        self.current = index % self.tools.len();
        self.tools[self.current].view_mut().shown(context);
    }

    /// After an edit or a reload, makes the views afresh. The editor keeps its place.
    fn follow_machine(&mut self, context: &mut Context) {
        let machine = self.open_machine.borrow().machine().clone();
        if Arc::ptr_eq(&machine, &self.machine) {
            return;
        }
        let (name, editor) = (self.tools[self.current].name, self.position(edit::NAME));
        let (model, tools, summing_up) = tools_for(&self.open_machine);
        let mut old = std::mem::replace(&mut self.tools, tools);
        if let (Some(from), Some(to)) = (editor, self.position(edit::NAME)) {
            std::mem::swap(&mut old[from], &mut self.tools[to]);
        }
        (self.summing_up, self.machine, self.model, self.dialog) =
            (summing_up, machine, model, None);
        self.switch_to(self.position(name).unwrap_or(0), context);
    }

    /// The keys that work in every view, unless the view has a use of its own for them.
    fn own_offers(&self) -> Vec<Offer> {
        let can_find = self.machine.as_plain().is_some();
        let mut save = Offer::new(Action::Save, "save");
        save.in_bar = self.open_machine.borrow().is_changed();
        let mut offers = vec![
            save,
            Offer::new(Action::Views, "views"),
            Offer::new(Action::Next, "next view"),
        ];
        offers.extend(can_find.then(|| Offer::new(Action::Find, "find")));
        offers.extend([
            Offer::new(Action::Export, "export"),
            Offer::new(Action::Previous, "previous view").quiet(),
        ]);
        if !self.view().typing() {
            offers.push(Offer::letter(SAVE_AS, "save under another name").quiet());
            offers.push(Offer::letter(OPEN, "open another machine").quiet());
        }
        let taken = self
            .view()
            .offers()
            .into_iter()
            .flat_map(|offer| offer.actions);
        let taken: Vec<_> = taken.collect();
        offers.retain(|offer| !taken.contains(&Action::Back) && !taken.contains(&offer.actions[0]));
        offers
    }

    fn answer_dialog(&mut self, mut dialog: Dialog, action: &Action, context: &mut Context) {
        let view = match &mut dialog {
            Dialog::Views(menu) => menu.update(action),
            Dialog::Find(finder) => finder.update(action).map(|reply| match reply {
                Reply::Given(state) => {
                    self.open_machine.borrow_mut().found = Some(state);
                    let stays = self.tools[self.current].name == edit::NAME;
                    let graph = self.position(overlay::NAME).filter(|_| !stays);
                    Reply::Given(graph.unwrap_or(self.current))
                }
                Reply::Cancelled => Reply::Cancelled,
            }),
            Dialog::Export(export) => {
                let is_over = export.update(action, self.tools[self.current].view_mut(), context);
                is_over.then_some(Reply::Cancelled)
            }
        };
        match view {
            Some(Reply::Given(index)) => self.switch_to(index, context),
            Some(Reply::Cancelled) => {}
            None => self.dialog = Some(dialog),
        }
    }

    fn act(&mut self, action: Action, context: &mut Context) {
        let is_ours = is_offered(&self.own_offers(), &action);
        match action {
            _ if !is_ours => self.tools[self.current].view_mut().update(action, context),
            Action::Next => self.switch_to(self.current + 1, context),
            Action::Previous => self.switch_to(self.current + self.tools.len() - 1, context),
            Action::Save => self.file_sync.save(context),
            Action::Text(SAVE_AS) => self.file_sync.ask_for_name(""),
            Action::Text(OPEN) => choose_machine(context),
            Action::Find => {
                let states = self.machine.as_plain().map(|plain| plain.states().clone());
                self.dialog = states.map(|states| Dialog::Find(Finder::new(states)));
            }
            Action::Export => {
                let tool = &mut self.tools[self.current];
                let view = (tool.name, tool.view_mut().stepper().is_some());
                self.dialog = Some(Dialog::Export(Export::new(
                    &self.open_machine.borrow(),
                    view,
                    self.drawn.get(),
                )));
            }
            _ => {
                let names = self.tools.iter().map(|tool| tool.name.to_owned());
                let mut menu = Menu::new("Views", "", names.collect());
                menu.list.cursor = self.current;
                self.dialog = Some(Dialog::Views(menu));
            }
        }
    }
}

impl View for Workbench {
    fn title(&self) -> String {
        let open_machine = self.open_machine.borrow();
        let standing = if open_machine.is_changed() {
            " (unsaved)"
        } else {
            ""
        };
        format!("{}{standing} › {}", open_machine.name, self.view().title())
    }

    fn status(&self) -> String {
        let of_view = Some(self.view().status()).filter(|status| !status.is_empty());
        self.file_sync
            .status()
            .or(of_view)
            .unwrap_or_else(|| self.summary.clone())
    }

    fn offers(&self) -> Vec<Offer> {
        match &self.dialog {
            _ if self.file_sync.is_asking() => self.file_sync.offers(),
            Some(Dialog::Views(menu)) => menu.offers(),
            Some(Dialog::Find(finder)) => finder.offers(),
            Some(Dialog::Export(export)) => export.offers(),
            None => {
                let (mut offers, mut early) = (self.view().offers(), self.own_offers());
                // These two come among the first: one keeps work, and the other finds all the rest.
                let is_late =
                    |offer: &mut Offer| !matches!(offer.actions[0], Action::Save | Action::Views);
                offers.extend(early.extract_if(.., is_late));
                let place = offers.len().min(2);
                offers.splice(place..place, early);
                offers
            }
        }
    }

    fn typing(&self) -> bool {
        match &self.dialog {
            _ if self.file_sync.is_asking() => self.file_sync.typing(),
            Some(Dialog::Views(_)) => false,
            Some(Dialog::Find(_)) => true,
            Some(Dialog::Export(export)) => export.typing(),
            None => self.view().typing(),
        }
    }

    fn poll_every(&self) -> Option<Duration> {
        let waits = [
            self.summing_up.as_ref().map(|_| POLL),
            self.file_sync.poll_every(),
        ];
        waits
            .into_iter()
            .flatten()
            .chain(self.view().poll_every())
            .min()
    }

    fn shown(&mut self, context: &mut Context) {
        self.switch_to(self.current, context);
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        if action == Action::Tick {
            if let Some(summary) = self.summing_up.as_ref().and_then(Job::poll) {
                (self.summary, self.summing_up) = (summary, None);
            }
            self.file_sync.tick(context);
            if self.view().poll_every().is_some() {
                self.tools[self.current].view_mut().update(action, context);
            }
        } else if self.file_sync.is_asking() {
            self.file_sync.answer(&action);
        } else if let Some(dialog) = self.dialog.take() {
            self.answer_dialog(dialog, &action, context);
        } else {
            self.act(action, context);
        }
        self.follow_machine(context);
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        self.drawn.set((area.as_size(), canvas.charset));
        match self.tools[self.current].shows_configurations {
            true => legend::draw_beside(self.view(), &self.model, area, canvas),
            false => self.view().draw(area, canvas),
        }
        match &self.dialog {
            Some(Dialog::Views(menu)) => menu.draw(area, canvas),
            Some(Dialog::Find(finder)) => finder.draw(area, canvas),
            Some(Dialog::Export(export)) => export.draw(area, canvas),
            None => {}
        }
        self.file_sync.draw(area, canvas);
    }
}
