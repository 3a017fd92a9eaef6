//! What a page says beside its table: lines such as `Start state: q1` and `F = {q0, q2}`, and a
//! table of the states' outputs.

use itertools::Itertools;

use super::cells::{RowHead, members};
use super::grid::{Row, cell_at};
use super::keywords::Keyword;
use super::markup::shown;
use super::ruled;
use super::sheet::Sheet;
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

/// Makes a machine without outputs a Moore machine, if another table gives its states theirs.
pub(super) fn add_outputs(beside: [&str; 2], builder: &mut Builder, notes: &mut Vec<String>) {
    let mut sheets = beside.into_iter().flat_map(|text| {
        let blocks = ruled::blocks(text).into_iter();
        blocks.map(move |block| Sheet::of(&ruled::cells(&block), text))
    });
    let Some(outputs) = sheets.find_map(|sheet| outputs_in(&sheet.grid().rows(), builder)) else {
        return;
    };
    (builder.kind, builder.without_outputs) = (Kind::Moore, false);
    for (state, output) in outputs {
        let output = builder.outputs.intern(&output);
        builder.set_state_output(state, output);
    }
    notes.push("took the states' outputs from another table of the page".into());
}

fn outputs_in(rows: &[Row<'_, '_>], builder: &Builder) -> Option<Vec<(StateId, String)>> {
    let (header, body) = rows.split_first()?;
    let names_outputs = |column: &usize| {
        let heading = header[*column].value();
        Keyword::of(heading.split('(').next().unwrap_or_default().trim()) == Some(Keyword::Output)
    };
    let column = (1..header.len()).filter(names_outputs).exactly_one().ok()?;
    let entry = |row: &Row<'_, '_>| {
        let head = row.first()?.value();
        let state = builder.states.find(RowHead::of(&head).with_words().name)?;
        Some((state, cell_at(row, column).value().into_owned()))
    };
    let outputs: Vec<_> = body.iter().map(entry).collect::<Option<_>>()?;
    let is_one_each = outputs.iter().map(|&(state, _)| state).all_unique();
    is_one_each.then_some(outputs)
}
