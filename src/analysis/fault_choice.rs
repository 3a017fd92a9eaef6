//! Which faults of a machine a job is about.

use itertools::Itertools;

use super::Result;
use super::error::require;
use crate::engine::efsm::mutation::{FaultClass, Faults};
use crate::engine::model::efsm::{Efsm, EfsmTransition, EfsmTransitionId};

/// Some classes of faults, in some transitions. By default it is the file's alternatives, or else
/// [`FaultClass::OF_MODELS`], in every transition.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FaultChoice {
    /// Only faults of these classes.
    pub classes: Vec<FaultClass>,
    /// Only these transitions: `t3` as `show` numbers them, `STATE:INPUT`, `STATE:` or `:INPUT`.
    pub transitions: Vec<String>,
}

impl FaultChoice {
    pub(super) fn is_made(&self) -> bool {
        *self != Self::default()
    }

    pub(super) fn in_machine(&self, machine: &Efsm) -> Result<Faults> {
        let each = self
            .transitions
            .iter()
            .map(|name| named(machine, name.trim()));
        Ok(Faults {
            classes: self.classes.clone(),
            transitions: each.flatten_ok().try_collect()?,
        })
    }
}

fn named(machine: &Efsm, name: &str) -> Result<Vec<EfsmTransitionId>> {
    let count = machine.transitions.len();
    if let Ok(number) = name.trim_start_matches(['t', 'T']).parse::<usize>() {
        if machine.origins.is_empty() {
            require!(
                (1..=count).contains(&number),
                "there is no transition {name}: they are t1 to t{count}"
            );
            return Ok(vec![EfsmTransitionId::new(number - 1)]);
        }
        let fires =
            |fired: &Vec<EfsmTransitionId>| fired.iter().any(|origin| origin.index() + 1 == number);
        let found = machine
            .origins
            .iter()
            .positions(fires)
            .map(EfsmTransitionId::new)
            .collect_vec();
        require!(
            !found.is_empty(),
            "the chart has no transition {name} that can fire"
        );
        return Ok(found);
    }
    let fits = |transition: &EfsmTransition| {
        let (state, input) = (
            &machine.states[transition.source],
            &machine.vocabulary.events[transition.event],
        );
        let rest = [state, ""]
            .into_iter()
            .filter_map(|prefix| name.strip_prefix(prefix));
        (rest.filter_map(|rest| rest.strip_prefix(':'))).any(|rest| [input, ""].contains(&rest))
    };
    let found = machine
        .numbered_transitions()
        .filter(|&(id, transition)| fits(transition) || machine.transition_name(id) == name);
    let found = found.map(|(id, _)| id).collect_vec();
    require!(
        !found.is_empty(),
        "no transition fits `{name}`; write t1 to t{count}, `STATE:INPUT`, `STATE:` or `:INPUT`"
    );
    Ok(found)
}
