//! Simpler copies of an extended machine, and the distinguishing machine that is made of them.

use std::borrow::Cow;

use itertools::Itertools;
use serde_json::json;

use super::{Error, MachineReport, Model, Result, Status};
use crate::analysis::prose;
use crate::engine::budget::Budget;
use crate::engine::efsm::{
    Distinguishing, Fate, FsmSlice, NoProduct, ReachabilitySlice, distinguishing,
};
use crate::engine::model::efsm::{Efsm, EfsmTransition, EfsmTransitionId};
use crate::engine::model::{Machine, StateId};
use crate::format::efsm::{ranges, write_transition};
use crate::format::{Format, known_state};

/// What a slice must keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "terminal", derive(clap::ValueEnum))]
pub enum Keep {
    /// The R-slice: every transition, and the variables that guards depend on
    #[cfg_attr(feature = "terminal", value(alias = "r"))]
    Reachability,
    /// The FSM-slice: no variables, and the transitions that fire whatever they hold
    Fsm,
}

/// A slice of a machine. Its notes say what was dropped, and why.
pub fn slice(
    model: &Model,
    keep: Keep,
    format: Format,
    budget: &mut Budget,
) -> Result<MachineReport<'static>> {
    let original = model.as_written().extended(budget)?;
    let (mut dropped, mut reasons, mut status) = (Vec::new(), Vec::new(), Status::Yes);
    let machine = match keep {
        Keep::Reachability => {
            let (slice, names) = (
                ReachabilitySlice::of(original),
                &original.vocabulary.variable_names,
            );
            for variable in names
                .ids()
                .filter(|variable| slice.needs[variable.index()].is_none())
            {
                dropped.push(names[variable].to_owned());
                reasons.push(prose::need(original, variable, None));
            }
            slice.machine
        }
        Keep::Fsm => {
            let slice = budget.search(|budget| FsmSlice::of(original, budget));
            let fates = original
                .numbered_transitions()
                .map(|(id, _)| id)
                .zip(&slice.fates);
            for (id, fate) in fates.filter(|(_, fate)| **fate != Fate::Kept) {
                let name = original.transition_name(id);
                reasons.push(match slice.inexact.contains(&id) {
                    true => format!(
                        "{name} may be kept for fewer inputs than it could: its guard was too hard"
                    ),
                    false => prose::fate(original, id, fate),
                });
                dropped.extend((*fate == Fate::Dropped).then_some(name));
            }
            // The solver leaves some guards at a cap of its own, which no budget changes.
            status = Status::done_unless(!slice.inexact.is_empty() && budget.spend(0).is_err());
            slice.machine
        }
    };
    let keys = json!({
        "status": status.keyword(),
        "variables": machine.vocabulary.variable_names.iter().collect_vec(),
        "dropped": dropped,
        "reasons": reasons,
    });
    Ok(MachineReport {
        keys,
        status,
        notes: reasons,
        ..MachineReport::owning(Machine::Efsm(machine), format, budget)?
    })
}

/// A variable or a transition, and what a slice makes of it.
#[derive(Clone, Debug)]
pub struct SliceEntry {
    /// As it is written.
    pub original: String,
    /// `None` if it is dropped.
    pub sliced: Option<String>,
    /// The reason, as a clause.
    pub why: String,
}

/// The entries of the R-slice and of the FSM-slice, in the same order.
pub fn slice_entries(model: &Model, budget: &mut Budget) -> Result<[Vec<SliceEntry>; 2]> {
    let machine = model.extended(budget)?;
    let (r, fsm) = (
        ReachabilitySlice::of(machine),
        FsmSlice::of(machine, budget),
    );
    let mut both = [Vec::new(), Vec::new()];
    let names = &machine.vocabulary.variable_names;
    for (variable, original) in names.ids().zip(ranges(machine)) {
        let need = r.needs[variable.index()];
        both[0].push(SliceEntry {
            sliced: need.map(|_| original.clone()),
            why: prose::need(machine, variable, need),
            original: original.clone(),
        });
        both[1].push(SliceEntry {
            original,
            sliced: None,
            why: format!(
                "{} is dropped: the FSM-slice has no variables",
                &names[variable]
            ),
        });
    }
    let mut kept = fsm.machine.transitions.iter();
    for ((id, transition), fate) in machine.numbered_transitions().zip(&fsm.fates) {
        let line = |owner, transition: &EfsmTransition| {
            format!("{id} {}", write_transition(owner, transition))
        };
        let (original, sliced) = (
            line(machine, transition),
            line(&r.machine, r.machine.transition(id)),
        );
        both[0].push(SliceEntry {
            why: why_in_r_slice(id, original == sliced),
            original: original.clone(),
            sliced: Some(sliced),
        });
        let narrowed = (*fate != Fate::Dropped).then(|| kept.next()).flatten();
        both[1].push(SliceEntry {
            original,
            sliced: narrowed.map(|transition| line(&fsm.machine, transition)),
            why: prose::fate(machine, id, fate),
        });
    }
    Ok(both)
}

fn why_in_r_slice(id: EfsmTransitionId, is_same: bool) -> String {
    match is_same {
        true => format!("{id} stays as it is: it uses no dropped variable"),
        false => format!(
            "{id} loses its updates of dropped variables; an argument that reads one gets a fixed value"
        ),
    }
}

/// The machine itself if it has no variables, and else its FSM-slice.
fn without_variables<'a>(model: &'a Model, budget: &mut Budget) -> Result<Cow<'a, Efsm>> {
    let machine = model.extended(budget)?;
    if machine.vocabulary.variables.is_empty() {
        return Ok(Cow::Borrowed(machine));
    }
    model.note("the machine has variables, so its FSM-slice is used");
    Ok(Cow::Owned(
        budget.search(|budget| FsmSlice::of(machine, budget).machine),
    ))
}

pub(super) fn product_of(
    one: (&Efsm, StateId),
    other: (&Efsm, StateId),
    budget: &mut Budget,
) -> Result<Distinguishing> {
    budget
        .search(|budget| distinguishing(one, other, budget))
        .map_err(|why| match why {
            NoProduct::GaveUp(why) => why.into(),
            other => Error::Unsuitable(other.to_string()),
        })
}

/// The distinguishing machine of two machines, each from the named state or else from its initial
/// one. The status is no if no word leads to its state `fail`.
pub fn distinguish(
    sides: [(&Model, Option<&str>); 2],
    format: Format,
    budget: &mut Budget,
) -> Result<MachineReport<'static>> {
    let [(left, left_start), (right, right_start)] = sides;
    let (left, right) = (
        without_variables(left, budget)?,
        without_variables(right, budget)?,
    );
    let start = |machine: &Efsm, name: Option<&str>| {
        name.map_or(Ok(machine.initial), |name| {
            known_state(&machine.states, name, 0..0)
        })
    };
    let (one, other) = (
        (&*left, start(&left, left_start)?),
        (&*right, start(&right, right_start)?),
    );
    let product = product_of(one, other, budget)?;
    let status = Status::from(product.word.is_some());
    let note = match &product.word {
        Some(word) => format!("a shortest word to fail: {}", prose::word(&left, word)),
        None => "no word leads to fail: the two agree on every word that both define".into(),
    };
    let name = |input| left.vocabulary.stimulus_name(input);
    let word = product
        .word
        .as_ref()
        .map(|word| word.iter().map(name).collect_vec());
    let keys = json!({ "status": status.keyword(), "word": word });
    Ok(MachineReport {
        keys,
        status,
        notes: vec![note],
        ..MachineReport::owning(Machine::Efsm(product.machine), format, budget)?
    })
}
