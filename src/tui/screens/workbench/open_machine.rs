//! The machine on the workbench, with its history and its file. The views that need it share it.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use crate::draw::{Diagram, Marks, Remarks};
use crate::engine::model::{Automaton, Machine, StateId};
use crate::store::edits::{EditBackup, HalfTyped, Kept, Unsaved};
use crate::store::machine_file::{MachineFile, name_of};
use crate::store::suites::TypedSuite;
use crate::tui::view::Context;

/// Undo forgets its oldest steps once they hold more transitions than this together.
const MOST_REMEMBERED: usize = 10_000_000;

pub type Shared = Rc<RefCell<OpenMachine>>;

pub struct OpenMachine {
    pub name: String,
    pub file: Option<MachineFile>,
    /// A state that the user has looked up, until a view has gone to it.
    pub found: Option<StateId>,
    /// What the graph view shows, for exporting.
    pub laid: Option<Laid>,
    /// The machine that this one is compared with, and its name.
    pub rival: Option<(String, Arc<Machine>)>,
    machine: Arc<Machine>,
    /// As last opened or saved. `None` if edits are all that is left of it.
    saved: Option<Arc<Machine>>,
    half_typed: Option<HalfTyped>,
    earlier: VecDeque<Arc<Machine>>,
    later: Vec<Arc<Machine>>,
    backup: EditBackup,
    /// Once it has been looked for on disk.
    suite: Option<TypedSuite>,
}

impl OpenMachine {
    pub fn new(name: String, machine: Arc<Machine>, file: Option<MachineFile>) -> Self {
        Self {
            backup: EditBackup::new(file.as_ref().map(|file| &*file.path)),
            saved: Some(machine.clone()),
            name,
            file,
            machine,
            found: None,
            laid: None,
            rival: None,
            half_typed: None,
            earlier: VecDeque::new(),
            later: Vec::new(),
            suite: None,
        }
    }

    pub fn machine(&self) -> &Arc<Machine> {
        &self.machine
    }

    pub fn saved(&self) -> Option<&Arc<Machine>> {
        self.saved.as_ref()
    }

    pub fn is_changed(&self) -> bool {
        !self
            .saved()
            .is_some_and(|saved| Arc::ptr_eq(saved, &self.machine))
    }

    fn suite_document(&self) -> String {
        TypedSuite::name_for(&self.file.as_ref().map_or(self.name.clone(), |file| {
            file.path.to_string_lossy().into_owned()
        }))
    }

    /// The tests that the user has typed or opened for this machine.
    pub fn suite(&mut self, context: &mut Context) -> &str {
        let name = self.suite_document();
        &self
            .suite
            .get_or_insert_with(|| context.student.load(&name).unwrap_or_default())
            .0
            .value
    }

    pub fn set_suite(&mut self, text: String, context: &mut Context) {
        if self.suite(context) != text {
            let suite = TypedSuite(self.suite.take().unwrap_or_default().0.replaced_by(text));
            context
                .student
                .saver()
                .save(self.suite_document(), suite.clone());
            self.suite = Some(suite);
        }
    }

    pub fn half_typed(&self) -> Option<&HalfTyped> {
        self.half_typed.as_ref()
    }

    pub fn set_half_typed(&mut self, half_typed: Option<HalfTyped>, context: &Context) {
        if self.half_typed != half_typed {
            self.half_typed = half_typed;
            self.keep(context);
        }
    }

    /// Whether the user has made anything that the file does not hold.
    pub fn has_unsaved_work(&self) -> bool {
        self.is_changed() || self.half_typed.is_some()
    }

    pub fn can_undo(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.later.is_empty()
    }

    /// Takes up the edits that were picked, or else the latest that were left on this file.
    pub fn recover(&mut self, picked: Option<(EditBackup, Unsaved)>, context: &mut Context) {
        let on_file = || {
            self.backup
                .left_behind(&mut context.student)
                .into_iter()
                .next()
        };
        let Some((backup, unsaved)) = picked.or_else(on_file) else {
            return;
        };
        let machine = match unsaved.machine.machine() {
            Ok(machine) => machine,
            Err(why) => return context.say(format!("Unsaved edits cannot be read: {why}.")),
        };
        (self.backup, self.half_typed) = (backup, unsaved.half_typed);
        let (Some(file), Some((_, version))) = (&mut self.file, unsaved.file) else {
            self.saved = None;
            return context.say("These edits have no file yet. ^S saves them.");
        };
        if self.half_typed.is_some() {
            context.say("The cell that you were typing is back. Enter takes it; Esc drops it.");
        }
        if machine == self.machine {
            return self.keep(context);
        }
        context.say("Your unsaved edits are back. ^S saves them; r returns to the file.");
        if std::mem::replace(&mut file.version, version) != version {
            context.say("The file has changed since you made them.");
        }
        self.earlier
            .push_back(std::mem::replace(&mut self.machine, machine));
    }

    /// Makes a step that undo takes back.
    pub fn change_to(&mut self, machine: Arc<Machine>, context: &Context) {
        let machine = self
            .saved()
            .filter(|&saved| *saved == machine)
            .cloned()
            .unwrap_or(machine);
        let size = machine
            .as_plain()
            .map_or(0, |plain| plain.transitions().len());
        let before = std::mem::replace(&mut self.machine, machine);
        if before != self.machine {
            self.earlier.push_back(before);
            self.later.clear();
            let most_steps = (MOST_REMEMBERED / size.max(1)).max(1);
            self.earlier
                .drain(..self.earlier.len().saturating_sub(most_steps));
        }
        self.keep(context);
    }

    pub fn undo(&mut self, context: &Context) {
        if let Some(machine) = self.earlier.pop_back() {
            self.later
                .push(std::mem::replace(&mut self.machine, machine));
            self.keep(context);
        }
    }

    pub fn redo(&mut self, context: &Context) {
        if let Some(machine) = self.later.pop() {
            self.earlier
                .push_back(std::mem::replace(&mut self.machine, machine));
            self.keep(context);
        }
    }

    /// Notes that `file` now holds `machine`, which later edits may have left behind.
    pub fn mark_saved(&mut self, file: MachineFile, machine: Arc<Machine>, context: &Context) {
        if self.file.as_ref().is_none_or(|old| old.path != file.path) {
            self.backup.keep(None, context.student.saver());
            self.backup = EditBackup::new(Some(&file.path));
        }
        (self.name, self.file, self.saved) = (name_of(&file.path), Some(file), Some(machine));
        self.keep(context);
    }

    /// Takes the machine that the file now holds.
    pub fn reload(&mut self, file: MachineFile, machine: Machine, context: &Context) {
        let machine = if *self.machine == machine {
            self.machine.clone()
        } else {
            Arc::new(machine)
        };
        (self.file, self.saved) = (Some(file), Some(machine.clone()));
        self.change_to(machine, context);
    }

    fn keep(&mut self, context: &Context) {
        let place = |file: &MachineFile| (file.path.to_string_lossy().into_owned(), file.version);
        let unsaved = self.has_unsaved_work().then(|| Unsaved {
            name: self.name.clone(),
            file: self.file.as_ref().map(place),
            machine: Kept::InHand(self.machine.clone()),
            half_typed: self.half_typed.clone(),
        });
        self.backup.keep(unsaved, context.student.saver());
    }
}

/// A machine with what lies over it.
#[derive(Clone)]
pub struct Laid {
    pub machine: Arc<Automaton>,
    pub remarks: Remarks,
    pub marks: Marks,
}

impl Laid {
    pub fn diagram(&self) -> Diagram {
        Diagram::annotated(&self.machine, &*self.remarks)
    }
}
