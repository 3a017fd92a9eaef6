//! Giving an extended machine a transition for every input in every configuration.

use itertools::iproduct;

use super::rows::Rows;
use super::solve::is_impossible;
use crate::engine::model::efsm::{Action, Efsm, EfsmTransition, Expr};
use crate::engine::model::{Completion, TooLarge};

/// Adds, for each state and input, a transition that is enabled when no other is. Its output is
/// the machine's default output, else `output`, else a new symbol.
pub fn completed(machine: &Efsm, how: Completion, output: Option<&str>) -> Result<Efsm, TooLarge> {
    let (rows, events) = (Rows::of(machine), &machine.vocabulary.events);
    TooLarge::check(machine.states.len(), events.len())?;
    let mut gaps = Vec::new();
    for (state, event) in iproduct!(machine.states.ids(), events.ids()) {
        let transitions = rows.on(state, event);
        let denied = (transitions.iter()).map(|&id| machine.transition(id).condition().negated());
        let none = Expr::all(denied);
        if transitions.is_empty() {
            gaps.push((state, event, None));
        } else if !is_impossible(&none, &machine.vocabulary, event) {
            gaps.push((state, event, Some(none)));
        }
    }
    let mut done = machine.clone();
    if gaps.is_empty() {
        return Ok(done);
    }
    done.shows_state = false;
    let signals = &mut done.vocabulary.signals;
    let signal = match machine.default_output.as_deref().or(output) {
        Some("") => None,
        Some(name) => Some(signals.intern(name)),
        None => Some(signals.add_fresh("none")),
    };
    let sink = (how == Completion::Sink).then(|| done.states.add_fresh(Completion::SINK));
    gaps.extend(iproduct!(sink, events.ids(), [None]));
    let filling = gaps
        .into_iter()
        .map(|(source, event, guard)| EfsmTransition {
            source,
            target: sink.unwrap_or(source),
            event,
            guard,
            actions: signal.into_iter().map(Action::bare).collect(),
        });
    done.transitions.extend(filling);
    Ok(done)
}
