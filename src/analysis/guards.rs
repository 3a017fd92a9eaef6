//! The guards that an input meets in an extended machine, with their values filled in.

use crate::engine::efsm::{Configuration, holds};
use crate::engine::model::efsm::{
    Efsm, EfsmTransition, EfsmTransitionId, EventId, Expr, Reference, RunError, Stimulus,
};
use crate::format::efsm::Scope;

pub struct Guard {
    /// Its transition's name, and the guard as far as it can be worked out.
    pub text: String,
    /// `None` if there is no guard, or it waits for arguments.
    pub holds: Option<Result<bool, RunError>>,
}

impl Guard {
    pub fn verdict(&self) -> &'static str {
        match self.holds {
            None => "",
            Some(Ok(true)) => "true",
            Some(Ok(false)) => "false",
            Some(Err(_)) => "fails",
        }
    }
}

fn each(
    machine: &Efsm,
    at: &Configuration,
    event: EventId,
    tell: impl Fn(EfsmTransitionId, &EfsmTransition, &Expr) -> Guard,
) -> Vec<Guard> {
    let candidates = machine
        .numbered_transitions()
        .filter(|(_, transition)| (transition.source, transition.event) == (at.state, event));
    let guard = |(id, transition): (EfsmTransitionId, &EfsmTransition)| match &transition.guard {
        Some(guard) => tell(id, transition, guard),
        None => Guard {
            text: format!("{id} has no guard"),
            holds: None,
        },
    };
    candidates.map(guard).collect()
}

/// Each guard that `input` meets here, with its verdict.
pub fn guards_on(machine: &Efsm, at: &Configuration, input: &Stimulus) -> Vec<Guard> {
    let scope = Scope::of(&machine.vocabulary, input.event);
    each(machine, at, input.event, |id, transition, guard| Guard {
        text: format!(
            "{id} [{}]: {} ",
            scope.expr(guard),
            scope.filled_in(guard, at.lookup(input))
        ),
        holds: Some(holds(transition, at, input)),
    })
}

/// The guards that an input would meet here, while its arguments are still open.
pub fn coming_guards(machine: &Efsm, at: &Configuration, event: EventId) -> Vec<Guard> {
    let vocabulary = &machine.vocabulary;
    if vocabulary.parameters(event).is_empty() {
        return guards_on(
            machine,
            at,
            &Stimulus {
                event,
                arguments: Vec::new(),
            },
        );
    }
    let known = |name| match name {
        Reference::Variable(variable) => Some(Expr::constant(
            vocabulary.domain(variable).of_type(),
            at.values[variable.index()],
        )),
        _ => None,
    };
    each(machine, at, event, |id, _, guard| Guard {
        text: format!(
            "{id} if {}",
            Scope::of(vocabulary, event).expr(&guard.substituted(&known))
        ),
        holds: None,
    })
}
