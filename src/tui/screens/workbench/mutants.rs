//! The checking experiment: each transition's mutants, and the word that separates each.

use std::sync::Arc;

use ratatui::layout::Rect;

use super::compare::separating_tree;
use crate::analysis::Model;
use crate::analysis::prose::nondet::{write_answers, write_change, write_mutant, write_transition};
use crate::draw::Role;
use crate::engine::model::{Automaton, Word};
use crate::engine::nondet::{Experiment, Fate, Mutant, Tally};
use crate::format::wording::counted;
use crate::format::words::write_word;
use crate::tui::canvas::{Canvas, padded, span, split_bottom, split_left};
use crate::tui::keys::{Action, Offer};
use crate::tui::screens::drive::Drive;
use crate::tui::view::{Context, View};
use crate::tui::widgets::list::List;
use crate::tui::widgets::prose;

pub struct Mutants {
    experiment: Experiment,
    tally: Tally,
    tests: usize,
    transitions: List,
    /// The mutants of the selected transition.
    shown: Vec<(Mutant, Fate)>,
    mutants: List,
    /// Whether the vertical keys move among the mutants, and not the transitions.
    in_mutants: bool,
}

impl Mutants {
    pub fn new(experiment: Experiment) -> Self {
        Self {
            tally: experiment.tally(),
            tests: experiment.tests().count(),
            transitions: List::default(),
            shown: experiment.fates_at(0).collect(),
            mutants: List::default(),
            in_mutants: false,
            experiment,
        }
    }

    fn machine(&self) -> &Automaton {
        self.experiment.machine()
    }

    fn word(&self, fate: Fate) -> Option<Word> {
        match fate {
            Fate::Separated(node) => Some(self.experiment.word(node)),
            Fate::Inseparable | Fate::Undecided => None,
        }
    }

    fn both(&self, mutant: Mutant) -> [Arc<Model>; 2] {
        [self.machine().clone(), mutant.apply(self.machine())]
            .map(|machine| Arc::new(machine.into()))
    }

    fn selected(&self) -> Option<(Mutant, Fate)> {
        self.shown.get(self.mutants.cursor).copied()
    }

    fn explain(&self, (mutant, fate): (Mutant, Fate)) -> String {
        const MOST_ANSWERS: usize = 4;
        let machine = self.machine();
        let finding = match self.word(fate) {
            Some(word) => {
                let [right, wrong] = [machine, &mutant.apply(machine)].map(|m| write_answers(m, &word, MOST_ANSWERS));
                format!("To {} the specification answers {right}, the mutant {wrong}.", write_word(&word, machine.inputs()))
            }
            None if fate == Fate::Undecided => "The search gave up: there may still be a separating word.".to_owned(),
            None if self.experiment.is_avoidable(self.transitions.cursor) => {
                "No word forces this transition. A run that avoids it is a run of the mutant too, so nothing separates them.".to_owned()
            }
            None => "The transition can be forced, but a common answer always remains.".to_owned(),
        };
        format!("{}.\n{finding}", write_mutant(machine, mutant))
    }
}

impl View for Mutants {
    fn title(&self) -> String {
        "Checking experiment".to_owned()
    }

    fn status(&self) -> String {
        format!(
            "{} separate {} of {}",
            counted(self.tests, "test"),
            self.tally.separated,
            self.tally.total()
        )
    }

    fn offers(&self) -> Vec<Offer> {
        let mut offers = match self.in_mutants {
            true => vec![
                Offer::vertical("mutant"),
                Offer::new(Action::Left, "transitions"),
            ],
            false => vec![
                Offer::vertical("transition"),
                Offer::new(Action::Right, "its mutants"),
            ],
        };
        if self.selected().is_some() {
            offers.push(Offer::new(Action::Confirm, "search tree"));
            offers.push(Offer::new(Action::Watch, "drive both"));
        }
        offers
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        let transitions = self.machine().transitions().len();
        let is_click = matches!(action, Action::Click(_));
        match (&action, self.selected()) {
            (Action::Left | Action::Right, _) => self.in_mutants = action == Action::Right,
            (Action::Confirm, Some((mutant, _))) => {
                context.open(separating_tree(self.both(mutant)))
            }
            (Action::Watch, Some((mutant, fate))) => {
                let word = self
                    .machine()
                    .inputs()
                    .spell_owned(&self.word(fate).unwrap_or_default());
                let labelled = ["specification", "mutant"]
                    .into_iter()
                    .zip(self.both(mutant));
                context
                    .open(Drive::side_by_side("Specification and mutant", labelled).scripted(word));
            }
            _ if (self.in_mutants || is_click)
                && self.mutants.update(&action, self.shown.len()) =>
            {
                self.in_mutants = true
            }
            _ if self.transitions.update(&action, transitions) => {
                self.shown = self.experiment.fates_at(self.transitions.cursor).collect();
                (self.mutants, self.in_mutants) = (List::default(), false);
            }
            _ => {}
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let machine = self.machine();
        let (lists, why) = split_bottom(area, 5.min(area.height / 2));
        let (left, right) = split_left(lists, lists.width / 2);
        let role = |has_keys| if has_keys { Role::Title } else { Role::Dim };
        let transition = |place: usize| {
            let tally = self.experiment.tally_at(place);
            vec![
                span(
                    format!(
                        "{:<22} ",
                        write_transition(machine, machine.transitions()[place])
                    ),
                    Role::Text,
                ),
                span(
                    format!("{} of {}", tally.separated, tally.total()),
                    if tally.separated > 0 {
                        Role::Good
                    } else {
                        Role::Dim
                    },
                ),
            ]
        };
        let inside = canvas.pane_as(
            left,
            "Transitions, and mutants separated",
            role(!self.in_mutants),
        );
        self.transitions
            .draw(inside, machine.transitions().len(), transition, canvas);
        let mutant = |place: usize| {
            let (mutant, fate) = self.shown[place];
            let word = match self.word(fate) {
                Some(word) => span(write_word(&word, machine.inputs()), Role::Good),
                None if fate == Fate::Undecided => span("undecided", Role::Bad),
                None => span("none", Role::Dim),
            };
            vec![
                span(
                    format!("{:<16} ", write_change(machine, mutant)),
                    Role::Text,
                ),
                word,
            ]
        };
        let inside = canvas.pane_as(right, "Faults, and separating words", role(self.in_mutants));
        self.mutants.draw(inside, self.shown.len(), mutant, canvas);
        let text = self
            .selected()
            .map(|selected| span(self.explain(selected), Role::Text));
        prose::draw(padded(canvas.pane(why, "Why")), text.as_slice(), canvas);
    }
}
