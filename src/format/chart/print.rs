//! The parts of a chart, and what they do, in words.

use itertools::Itertools;

use super::notation::{only_event, scope};
use crate::engine::chart::{Failure, Happening, Move, configuration_name};
use crate::engine::model::StateId;
use crate::engine::model::chart::{Chart, ChartTransition, ChartTransitionId, Statement};
use crate::engine::model::efsm::EventId;
use crate::format::notation::{in_quotes, spell};

/// How much of a label to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// The event and the guard.
    Guard,
    /// The actions too.
    Actions,
}

/// Writes the parts of a chart as text.
#[derive(Clone, Copy)]
pub struct Words<'a>(pub &'a Chart);

impl Words<'_> {
    fn state(self, state: StateId) -> String {
        spell(self.0.tree.name(state)).into_owned()
    }

    /// A name that ends in a dot stays in quotes, where the dot is part of it.
    fn event(self, event: EventId) -> String {
        match &self.0.vocabulary.events[event] {
            name if name.ends_with('.') => in_quotes(name),
            name => spell(name).into_owned(),
        }
    }

    /// Statements as they are typed. `event` gives the names of the parameters.
    pub fn statements(self, statements: &[Statement], event: Option<EventId>) -> String {
        let scope = scope(self.0, event);
        let one = |statement: &Statement| match statement {
            Statement::Do(action) => match scope.action(action) {
                text if text.starts_with("if(") => format!("\"if\"{}", &text[2..]),
                text => text,
            },
            &Statement::Raise(event) => format!("raise {}", self.event(event)),
            &Statement::Send(event) => format!("send {}", self.event(event)),
            Statement::If {
                condition,
                then,
                otherwise,
            } => {
                let (condition, then) = (scope.expr(condition), self.statements(then, event));
                let rest = match (&otherwise[..], self.statements(otherwise, event)) {
                    ([], nothing) => nothing,
                    ([Statement::If { .. }], chained) => format!(" else {chained}"),
                    (_, block) => format!(" else {{ {block} }}"),
                };
                format!("if ({condition}) {{ {then} }}{rest}")
            }
        };
        statements.iter().map(one).join("; ")
    }

    /// `event [guard] / actions`, or as much of it as there is.
    pub fn label(self, transition: &ChartTransition, detail: Detail) -> String {
        let event = only_event(&transition.events);
        let has_parameters = |&event: &EventId| !self.0.vocabulary.parameters(event).is_empty();
        let events = match event.filter(has_parameters) {
            Some(_) => scope(self.0, event).trigger(),
            None => transition
                .events
                .iter()
                .map(|&event| self.event(event))
                .join(", "),
        };
        let guard = transition.guard.as_ref();
        let guard = guard.map(|guard| format!("[{}]", scope(self.0, event).expr(guard)));
        let acts = detail == Detail::Actions && !transition.actions.is_empty();
        let actions = acts.then(|| format!("/ {}", self.statements(&transition.actions, event)));
        let events = Some(events).filter(|events| !events.is_empty());
        [events, guard, actions].into_iter().flatten().join(" ")
    }

    /// `source -> target : label`.
    pub fn transition(self, transition: &ChartTransition, detail: Detail) -> String {
        let mut text = if transition.internal { "internal " } else { "" }.to_owned();
        text += &self.state(transition.source);
        if !transition.targets.is_empty() {
            text += &format!(
                " -> {}",
                transition
                    .targets
                    .iter()
                    .map(|&s| self.state(s))
                    .format(", ")
            );
        }
        match self.label(transition, detail) {
            label if label.is_empty() && !transition.targets.is_empty() => text,
            label => format!("{text} : {label}"),
        }
    }

    /// `t3 (empty -> paid : coin)`.
    pub fn numbered(self, transition: ChartTransitionId) -> String {
        format!(
            "{transition} ({})",
            self.transition(self.0.transition(transition), Detail::Guard)
        )
    }

    /// Every active state but the root, in document order.
    pub fn whole_configuration(self, leaves: &[StateId]) -> String {
        let tree = &self.0.tree;
        let states = leaves.iter().flat_map(|&leaf| tree.lineage(leaf));
        let states = states.sorted_unstable().dedup().skip(1);
        states.map(|state| tree.name(state)).join(", ")
    }

    /// What a step gave out, which ended in the basic states `leaves`.
    pub fn output(self, happenings: &[Happening], leaves: &[StateId]) -> String {
        if self.0.shows_state {
            return configuration_name(&self.0.tree, leaves);
        }
        let emissions = happenings.iter().filter_map(Happening::output);
        self.0
            .vocabulary
            .answer_name(&emissions.cloned().collect_vec())
    }

    /// What happened in a step, a line for each thing.
    pub fn story(self, happenings: &[Happening]) -> Vec<String> {
        let lines = happenings
            .iter()
            .filter_map(|happening| self.happening(happening));
        lines
            .map(|(verb, object)| format!("{verb} {object}"))
            .collect()
    }

    /// A line of a step's story: a verb and what it acts on.
    pub fn happening(self, happening: &Happening) -> Option<(&'static str, String)> {
        let (vocabulary, name) = (&self.0.vocabulary, |state| {
            self.0.tree.name(state).to_owned()
        });
        Some(match *happening {
            Happening::Move(Move::Select(_)) => return None,
            Happening::Move(Move::Take(event)) => ("take", vocabulary.events[event].to_owned()),
            Happening::Move(Move::Exit(state)) => ("exit", name(state)),
            Happening::Move(Move::Fire(transition)) => ("fire", self.numbered(transition)),
            Happening::Move(Move::Enter(state)) => ("enter", name(state)),
            Happening::Move(Move::Default(state)) => ("default", format!("of {}", name(state))),
            Happening::Move(Move::Raise(event)) => ("raise", vocabulary.events[event].to_owned()),
            Happening::Move(Move::Send(event)) => ("send", vocabulary.events[event].to_owned()),
            Happening::Move(Move::Complete(state)) => ("raise", self.0.completion(state)),
            Happening::Move(Move::End(state)) => ("end", format!("in {}", name(state))),
            Happening::Output(ref emission) => (
                "output",
                vocabulary.answer_name(std::slice::from_ref(emission)),
            ),
            Happening::Assigned(variable, value) => {
                let value = vocabulary.domain(variable).of_type().show(value);
                (
                    "set",
                    format!("{} = {value}", &vocabulary.variable_names[variable]),
                )
            }
            Happening::Asked(choice, holds) => (
                "ask",
                format!(
                    "{}: {}",
                    &self.0.choices[choice],
                    if holds { "yes" } else { "no" }
                ),
            ),
        })
    }

    /// An error of the model, in words.
    pub fn failure(self, failure: &Failure) -> String {
        const MOST_SHOWN: usize = 8;
        match failure {
            Failure::Run(error) => error.describe(&self.0.vocabulary),
            Failure::Unsettled(transitions) => format!(
                "the step never settles: with no event from outside, these keep firing: {}",
                transitions
                    .iter()
                    .take(MOST_SHOWN)
                    .map(|&transition| self.numbered(transition))
                    .format(", ")
            ),
        }
    }
}
