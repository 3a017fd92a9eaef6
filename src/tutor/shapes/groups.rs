//! States in groups: `(s7)(s3 s24)`, in any brackets, or a group a line.

use itertools::Itertools;

use super::{pieces, quoted};
use crate::analysis::walkthrough::minimization::Groups;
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
