//! The first step of Kolomeets's algorithm 1: splitting the suspect transitions into classes.

use rustc_hash::FxHashSet;

use crate::engine::budget::Budget;
use crate::engine::efsm::{Goal, Interpreter, ModelError, Stopped, reach};
use crate::engine::model::StateId;
use crate::engine::model::efsm::{Efsm, EfsmTransitionId, Expr};

/// Each class is as large as leaves every reachable state reachable without it. A transition that
/// is the only way into a state is a class alone.
pub fn transition_classes(
    machine: &Efsm,
    suspects: &[EfsmTransitionId],
    budget: &mut Budget,
) -> Result<Vec<Vec<EfsmTransitionId>>, ModelError> {
    let mut states = Goal::every_state(machine);
    let mut words = reach(machine, &states, None, budget)?.into_iter();
    states.retain(|_| words.next().is_some_and(|word| word.is_ok()));
    let mut ways_round =
        |removed: &[EfsmTransitionId]| ways_without(machine, &states, removed, budget);
    let Some(all_ways) = ways_round(&[])? else {
        return Ok(suspects.iter().map(|&id| vec![id]).collect());
    };
    let (mut classes, mut left) = (Vec::new(), suspects.to_vec());
    while !left.is_empty() {
        let (mut class, mut ways) = (Vec::new(), all_ways.clone());
        for id in std::mem::take(&mut left) {
            class.push(id);
            // Only a transition on the ways found so far can cut a state off.
            if ways.contains(&id) {
                if let Some(others) = ways_round(&class)? {
                    ways = others;
                    continue;
                }
                class.pop();
                match class.is_empty() {
                    true => classes.push(vec![id]),
                    false => left.push(id),
                }
            }
        }
        classes.extend((!class.is_empty()).then_some(class));
    }
    classes.sort();
    Ok(classes)
}

fn without(machine: &Efsm, removed: &[EfsmTransitionId]) -> Efsm {
    let mut rest = machine.with_transitions(machine.transitions.clone());
    for id in removed {
        rest.transitions[id.index()].guard = Some(Expr::Boolean(false));
    }
    rest
}

/// The first state that some word reaches, but none that avoids these transitions.
pub fn cut_off(
    machine: &Efsm,
    removed: &[EfsmTransitionId],
    budget: &mut Budget,
) -> Result<Option<StateId>, Stopped> {
    let goals = Goal::every_state(machine);
    let before = reach(machine, &goals, None, budget)?;
    let after = reach(&without(machine, removed), &goals, None, budget)?;
    budget.spend(0)?;
    let is_lost = |state: &StateId| before[state.index()].is_ok() && after[state.index()].is_err();
    Ok(machine.states.ids().find(is_lost))
}

/// The transitions on some ways to all of `states` that avoid `removed`, if those are found.
fn ways_without(
    machine: &Efsm,
    states: &[Goal],
    removed: &[EfsmTransitionId],
    budget: &mut Budget,
) -> Result<Option<FxHashSet<EfsmTransitionId>>, ModelError> {
    if budget.spend(100 * machine.transitions.len()).is_err() {
        return Ok(None);
    }
    let rest = without(machine, removed);
    let search = |budget: &mut Budget| reach(&rest, states, None, budget);
    let (interpreter, mut ways) = (Interpreter::of(machine), FxHashSet::default());
    for word in budget.within(budget.remaining() / 4, search)? {
        let Ok(word) = word else { return Ok(None) };
        ways.extend(
            interpreter
                .run(&word)?
                .iter()
                .map(|firing| firing.transition),
        );
    }
    Ok(Some(ways))
}
