//! The UIO tree of one state at a time.

use std::sync::Arc;
use std::time::Duration;

use ratatui::layout::Rect;

use super::preparing::Preparing;
use crate::analysis::Model;
use crate::analysis::walkthrough::SearchTree;
use crate::engine::budget::Budget;
use crate::engine::identify::Sequence;
use crate::engine::model::{Automaton, StateId};
use crate::format::known_state;
use crate::tui::canvas::Canvas;
use crate::tui::keys::{Action, Offer};
use crate::tui::screens::stepper::Stepper;
use crate::tui::view::{Context, Stepped, View};
use crate::tui::widgets::field::Prompt;
use crate::tui::widgets::menu::Reply;

pub struct Uios {
    model: Arc<Model>,
    /// The model without variables or nesting.
    machine: Arc<Automaton>,
    state: StateId,
    tree: Preparing<SearchTree, Stepper>,
    prompt: Option<Prompt>,
}

impl Uios {
    pub fn new(model: Arc<Model>, machine: Arc<Automaton>) -> Self {
        Self::of(machine.initial(), model, machine)
    }

    fn of(state: StateId, model: Arc<Model>, machine: Arc<Automaton>) -> Self {
        let name = machine.states()[state].to_owned();
        let title = format!("UIO of {name}");
        // By name, since the machine may be changed to suit.
        let search = move |model: &Arc<Model>, budget: &mut Budget| {
            let state = known_state(model.automaton(budget)?.states(), &name, 0..0)?;
            SearchTree::of_sequence(model, Sequence::Uio(state), budget)
        };
        let tree = Preparing::new(&title, model.clone(), search, Stepper::new);
        Self {
            model,
            machine,
            state,
            tree,
            prompt: None,
        }
    }

    fn go_to(&mut self, index: usize) {
        let state = StateId::new(index % self.machine.states().len());
        *self = Self::of(state, self.model.clone(), self.machine.clone());
    }
}

impl View for Uios {
    fn title(&self) -> String {
        self.tree.title()
    }

    fn status(&self) -> String {
        self.tree.status()
    }

    fn offers(&self) -> Vec<Offer> {
        if let Some(prompt) = &self.prompt {
            return prompt.offers("show its tree");
        }
        let mut offers = self.tree.offers();
        let state = Offer::all([Action::NextItem, Action::PreviousItem], "state");
        offers.insert(offers.len().min(2), state);
        offers.push(Offer::new(Action::Find, "state by name").quiet());
        offers
    }

    fn typing(&self) -> bool {
        self.prompt.is_some()
    }

    fn poll_every(&self) -> Option<Duration> {
        self.tree.poll_every()
    }

    fn stepper(&mut self) -> Option<&mut dyn Stepped> {
        self.tree.stepper()
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        let (states, index) = (self.machine.states(), self.state.index());
        match (&mut self.prompt, action) {
            (_, Action::Tick) => self.tree.update(Action::Tick, context),
            (Some(prompt), action) => match prompt.update(&action) {
                Some(Reply::Given(name)) => match known_state(states, name.trim(), 0..0) {
                    Ok(state) => self.go_to(state.index()),
                    Err(error) => prompt.note = error.to_string(),
                },
                Some(Reply::Cancelled) => self.prompt = None,
                None => {}
            },
            (None, Action::NextItem) => self.go_to(index + 1),
            (None, Action::PreviousItem) => self.go_to(index + states.len() - 1),
            (None, Action::Find) => self.prompt = Some(Prompt::new("State", "Type its name.")),
            (None, action) => self.tree.update(action, context),
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        self.tree.draw(area, canvas);
        if let Some(prompt) = &self.prompt {
            prompt.draw(area, canvas);
        }
    }
}
