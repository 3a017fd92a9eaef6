//! Lines beside a table such as `Start state: q1` and `F = {q0, q2}`.

use super::cells::members;
use super::keywords::Keyword;
use super::markup::shown;
use crate::engine::model::{ACCEPT, Builder, Kind, StateId};
use crate::format::lines::all_lines;

/// Takes the initial and the accepting states that the table does not mark itself from the nearest
/// line before it, or else after it.
pub(super) fn mark_states(
    [before, after]: [&str; 2],
    builder: &mut Builder,
    notes: &mut Vec<String>,
) {
    let mut lacks_initial = builder.initial.is_empty();
    let mut lacks_accepting = builder.kind == Kind::Acceptor && builder.state_outputs.is_empty();
    if !lacks_initial && !lacks_accepting {
        return;
    }
    for line in candidates(before)
        .into_iter()
        .rev()
        .chain(candidates(after))
    {
        match statement(line, builder) {
            Some((Keyword::Initial, states)) if lacks_initial => {
                builder.initial = states;
                lacks_initial = false;
            }
            Some((Keyword::Accepting, states)) if lacks_accepting => {
                states
                    .into_iter()
                    .for_each(|state| builder.set_state_output(state, ACCEPT));
                lacks_accepting = false;
            }
            _ => continue,
        }
        notes.push(format!("took `{line}` as part of the machine"));
    }
}

fn candidates(text: &str) -> Vec<&str> {
    let has_sign = |text: &&str| memchr::memchr2(b':', b'=', text.as_bytes()).is_some();
    let lines = Some(text).filter(has_sign).into_iter().flat_map(all_lines);
    lines
        .filter(has_sign)
        .filter(|line| !line.contains('|'))
        .collect()
}

fn statement(line: &str, builder: &Builder) -> Option<(Keyword, Vec<StateId>)> {
    let line = shown(line);
    let (key, _) = line
        .trim_start_matches(['-', '*', '#', '>', ' '])
        .split_once([':', '='])?;
    let keyword = Keyword::loosely(key).or((key.trim() == "F").then_some(Keyword::Accepting))?;
    let (_, value) = line.rsplit_once([':', '='])?;
    let names = members(value.trim().trim_end_matches(['.', ',', ';']));
    let states: Vec<_> = names
        .map(|name| builder.states.find(name))
        .collect::<Option<_>>()?;
    (!states.is_empty()).then_some((keyword, states))
}
