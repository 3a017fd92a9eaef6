//! States in groups: `(s7)(s3 s24)`, in any brackets, or a group a line.

use itertools::Itertools;

use super::{pieces, quoted};
use crate::analysis::walkthrough::minimization::{Basis, Groups, Round};
use crate::engine::model::{Names, Partition, StateId};
use crate::format::{ReadError, words};
use crate::tutor::{Code, Fail, Mistake};

/// The groups as written, which need not hold each state once.
pub fn read_lists(text: &str, states: &Names<StateId>) -> Result<Vec<Vec<StateId>>, ReadError> {
    let mut lists = Vec::new();
    for (start, piece) in pieces(text, &['(', ')', '{', '}', '[', ']', '|', ';', '\n']) {
        // A label such as `II:` may stand before a group.
        let (skip, members) = pieces(piece, &[':', '=']).pop().unwrap_or_default();
        let trimmed = members.trim_start_matches([',', ' ', '\t']);
        let start = start + skip + members.len() - trimmed.len();
        let members = trimmed.trim_end().trim_end_matches(',');
        if !members.is_empty() {
            lists.push(words::read_word(members, states).map_err(|error| error.shifted(start))?);
        }
    }
    Ok(lists)
}

pub fn read(text: &str, states: &Names<StateId>) -> Result<Partition, Fail> {
    Ok(Partition::clone(&*read_numbered(text, states)?))
}

/// The groups, numbered in the order in which they are written.
pub fn read_numbered(text: &str, states: &Names<StateId>) -> Result<Groups, Fail> {
    let mut group_of = vec![None; states.len()];
    for (group, members) in read_lists(text, states)?.into_iter().enumerate() {
        for state in members {
            if group_of[state.index()]
                .replace(group)
                .is_some_and(|g| g != group)
            {
                let reason = format!("{} stands in two groups; it needs one.", &states[state]);
                return Mistake::new(Code::StateInTwoGroups, reason).fail();
            }
        }
    }
    if let Some(state) = states.ids().find(|state| group_of[state.index()].is_none()) {
        let reason = format!("{} is in no group; every state needs one.", &states[state]);
        return Mistake::new(Code::StateInNoGroup, reason).fail();
    }
    Ok(Groups::numbered(
        &group_of.into_iter().flatten().collect_vec(),
    ))
}

pub fn write(groups: &Partition, states: &Names<StateId>) -> String {
    write_lists(&groups.classes(), states)
}

pub fn write_lists(groups: &[Vec<StateId>], states: &Names<StateId>) -> String {
    let members = |group: &[StateId]| group.iter().map(|&s| quoted(&states[s])).join(" ");
    groups
        .iter()
        .map(|group| format!("({})", members(group)))
        .join("")
}

/// What is wrong with these groups as the result of a round, and the two states that show it.
pub fn compare_groups(round: &Round, given: &Partition) -> Option<(Mistake, [StateId; 2])> {
    let merged = given
        .pair_split_by(&round.before)
        .or_else(|| given.pair_split_by(&round.after));
    if let Some((one, other)) = merged {
        return Some((kept_together(round, one, other), [one, other]));
    }
    let (one, other) = round.after.pair_split_by(given)?;
    Some((parted(round, one, other), [one, other]))
}

fn kept_together(round: &Round, one: StateId, other: StateId) -> Mistake {
    let states = round.subject.table.states();
    if !round.before.together(one, other) {
        let reason = format!(
            "{} and {} were apart already, in groups {} and {}. Groups never merge again.",
            &states[one],
            &states[other],
            round.before.numeral(one),
            round.before.numeral(other)
        );
        return Mistake::new(Code::GroupsMerged, reason);
    }
    let mut mistake = Mistake::new(Code::NotSplit, round.why(one, other));
    if let Some(column) = round.differing_column(one, other) {
        let column = round.heading(column);
        mistake = mistake.at_cell(&states[one], column);
        mistake = mistake.at_cell(&states[other], column);
    }
    // A run shows the outputs after inputs, which would only distract from the states' own.
    if round.basis != Basis::OwnOutput {
        mistake.witness = round.subject.separating_run(one, other);
    }
    mistake
}

fn parted(round: &Round, one: StateId, other: StateId) -> Mistake {
    let caveat = match round.basis {
        Basis::Targets => "Only the targets' groups count, not the targets' names.",
        Basis::Outputs | Basis::OwnOutput => "Targets do not count until the next round.",
    };
    let states = round.subject.table.states();
    let mistake = Mistake::new(
        Code::SplitTooSoon,
        format!("{} {caveat}", round.why(one, other)),
    );
    let cells = itertools::iproduct!([one, other], 0..round.column_count());
    cells.fold(mistake, |mistake, (state, column)| {
        mistake.at_cell(&states[state], round.heading(column))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_ways_to_write_groups_are_read() {
        let states: Names<StateId> = ["A", "B", "f(x)"].into_iter().collect();
        let expected = Partition::by_key([0, 0, 1]);
        let ours = write(&expected, &states);
        for text in [&ours, "{{B, A}, {\"f(x)\"}}", "I: AB\r\n\r\nII: \"f(x)\""] {
            assert_eq!(read(text, &states).ok(), Some(expected.clone()), "{text}");
        }
        let Err(Fail::Wrong(mistake)) = read("(A B)", &states) else {
            panic!("a state is missing");
        };
        assert_eq!(mistake.code.name(), "state-in-no-group");
    }
}
