//! Why a sequence does not exist, in plain words.

use itertools::Itertools;

use super::listed;
use crate::engine::identify::{Failure, Obstacle, Sequence};
use crate::engine::model::{Mealy, StateId};

/// As in "there is no ...".
pub fn name(sequence: Sequence, machine: &Mealy) -> String {
    match sequence {
        Sequence::Distinguishing => "distinguishing sequence".into(),
        Sequence::Homing => "homing sequence".into(),
        Sequence::Synchronizing => "synchronizing sequence".into(),
        Sequence::Uio(state) => format!("UIO of {}", &machine.states()[state]),
    }
}

/// A clause that can follow "there is none:".
pub fn why_none(obstacle: &Obstacle, machine: &Mealy) -> String {
    const MOST_STATES: usize = 12;
    const MOST_INPUTS: usize = 8;
    let name = |state: StateId| &machine.states()[state];
    let pair = |one, other| format!("{} and {}", name(one), name(other));
    let remedy = match machine.is_complete() {
        true => "they are equivalent, so minimize the machine first",
        false => "they agree wherever both are defined, so complete and minimize the machine first",
    };
    match *obstacle {
        Obstacle::Inseparable(a, b) => format!("no word separates {}; {remedy}", pair(a, b)),
        Obstacle::NeverMeet(a, b) => format!("no word takes {} to one state", pair(a, b)),
        Obstacle::NeitherApartNorTogether(a, b) => {
            let pair = pair(a, b);
            format!("no word separates {pair} or takes them to one state; {remedy}")
        }
        Obstacle::Stuck(ref states, ref failures) => {
            let each = machine.inputs().iter().zip(failures);
            let each = each
                .take(MOST_INPUTS)
                .map(|(input, failure)| match *failure {
                    Failure::Merges(a, b) => format!("{input} merges {}", pair(a, b)),
                    Failure::Undefined(state) => format!("{input} is undefined in {}", name(state)),
                    Failure::OnlyMoves => format!("{input} keeps them in a set that is stuck too"),
                });
            let more = failures.len().saturating_sub(MOST_INPUTS);
            let more = (more > 0).then(|| format!("{more} more inputs fail in these ways"));
            let mut each = each.chain(more);
            let states = listed(states, machine.states(), MOST_STATES);
            format!(
                "no input can start to tell ({states}) apart: {}",
                each.join("; ")
            )
        }
        Obstacle::Closed => "every branch of the successor tree is a dead end or a repeat".into(),
    }
}
