//! The trees of the preset sequences, of each state's UIO, and of the adaptive sequence.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{bail, ensure};
use ratatui::layout::Rect;

use super::super::preparing::Preparing;
use super::tree::{MOST_STATES, Shown, TreeView};
use crate::engine::budget::{Budget, Outcome};
use crate::engine::identify::{Sequence, Subject, Successors, Tree, quick, shortest};
use crate::engine::model::StateId;
use crate::format::known_state;
use crate::format::sequences::DecisionOutline;
use crate::format::sequences::reasons::{name, why_none};
use crate::format::words::write_word;
use crate::tui::canvas::Canvas;
use crate::tui::keys::{Action, Offer};
use crate::tui::view::{Context, View};
use crate::tui::widgets::field::Prompt;
use crate::tui::widgets::menu::Reply;
use crate::tutor::wording::counted;

pub fn preset(subject: &Subject, sequence: Sequence, budget: &mut Budget) -> anyhow::Result<Shown> {
    /// Every row that comes into sight costs a pass over the states.
    const MOST_STATES_TO_DRAW: usize = 100_000;
    let machine = &subject.machine;
    let name = name(sequence, machine);
    ensure!(
        machine.states().len() <= MOST_STATES_TO_DRAW,
        "trees are drawn for up to 100,000 states; `fsmtutor find` looks for a {name} of any machine"
    );
    ensure!(
        !subject.needs_no_input(sequence),
        "there is no tree to grow, because the empty word is a {name}"
    );
    let legend = Arc::new(Successors::new(machine.clone(), sequence));
    let tree = Tree::to_show(&*legend, budget);
    let outcome = match tree.goal_word() {
        Some(word) => Outcome::Found(word),
        None => budget.within(budget.remaining() / 4 * 3, |b| {
            shortest(machine, sequence, b)
        }),
    };
    let spell = |word: &[_]| write_word(word, machine.inputs());
    let result = match outcome {
        Outcome::Found(word) => format!("A shortest {name}: {}.", spell(&word)),
        Outcome::Absent(why) => format!("There is no {name}: {}.", why_none(&why, machine)),
        Outcome::GaveUp(why) => {
            let has_quick = matches!(sequence, Sequence::Homing | Sequence::Synchronizing);
            match has_quick
                .then(|| quick(machine, sequence, budget).found())
                .flatten()
            {
                Some(word) => format!("A {name}, perhaps not the shortest: {}.", spell(&word)),
                None => format!("The search stopped ({why}); there may still be a {name}."),
            }
        }
    };
    Ok(Shown::of_search(legend, tree, result))
}

pub fn decisions(subject: Arc<Subject>, budget: &mut Budget) -> anyhow::Result<Shown> {
    let machine = &subject.machine;
    let tree = match subject.adaptive(budget) {
        Outcome::Found(tree) => tree,
        Outcome::Absent(why) => {
            bail!(
                "there is no adaptive distinguishing sequence: {}",
                why_none(&why, machine)
            )
        }
        Outcome::GaveUp(why) => bail!("the search stopped ({why}); there may still be one"),
    };
    let rule = "Apply a node's input, and follow the branch of the output that you see. A node \
                lists the states that the machine may have started in.";
    Ok(Shown {
        rule: rule.to_owned(),
        result: format!(
            "{rule} The worst case is {}.",
            counted(tree.height(), "input")
        ),
        outline: Box::new(DecisionOutline::new(machine.clone(), tree, MOST_STATES)),
    })
}

/// The UIO tree of one state at a time.
pub struct Uios {
    subject: Arc<Subject>,
    state: StateId,
    tree: Preparing<Shown, TreeView>,
    prompt: Option<Prompt>,
}

impl Uios {
    pub fn new(subject: Arc<Subject>) -> Self {
        Self::of(subject.machine.initial(), subject)
    }

    fn of(state: StateId, subject: Arc<Subject>) -> Self {
        let title = name(Sequence::Uio(state), &subject.machine);
        let shared = subject.clone();
        let work = move |budget: &mut _| preset(&shared, Sequence::Uio(state), budget);
        let open = {
            let title = title.clone();
            |shown| TreeView::new(title, shown)
        };
        Self {
            tree: Preparing::new(&title, Budget::default(), work, open),
            prompt: None,
            subject,
            state,
        }
    }

    fn go_to(&mut self, index: usize) {
        let state = StateId::new(index % self.subject.machine.states().len());
        *self = Self::of(state, self.subject.clone());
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

    fn update(&mut self, action: Action, context: &mut Context) {
        let (states, index) = (self.subject.machine.states(), self.state.index());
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
