//! Changing a machine file in place, so that its comments and its order stay.

use std::borrow::Cow;
use std::collections::BTreeSet;

use itertools::Itertools;
use toml_edit::{Array, Decor, DocumentMut, Item, RawString, Table, Value};

use super::Document;
use super::plain::{Label, label};
use super::write::Notation;
use crate::engine::model::{Automaton, Id, Kind, Names, StateId, Transition};
use crate::format::notation::Cursor;

/// `original` changed to hold `machine`, whose plain text is `fresh`. `None` if it is no TOML.
pub(in crate::format) fn update(
    original: &str,
    fresh: &str,
    machine: &Automaton,
) -> Option<String> {
    let (old, fresh): (DocumentMut, DocumentMut) = (original.parse().ok()?, fresh.parse().ok()?);
    let mut new = old.clone();
    for key in ["kind", "initial", "accepting", "default_output"] {
        set(&mut new, key, fresh.get(key).and_then(Item::as_value));
    }
    let transitions = old.get("transitions").and_then(Item::as_array);
    let transitions = transitions.filter(|lines| !lines.is_empty());
    let transitions = transitions.map(|lines| Value::Array(updated(lines, machine)));
    set(
        &mut new,
        "transitions",
        transitions.as_ref().or(fresh["transitions"].as_value()),
    );

    // A table that the file lacked is added only if the names would come up differently without it.
    let tables = ["states", "inputs", "outputs"];
    tables
        .iter()
        .for_each(|table| declare(&mut new, table, machine));
    for table in tables.into_iter().filter(|table| !old.contains_key(table)) {
        let mut without = new.clone();
        without.remove(table);
        let mut guesses = Vec::new();
        let text = without.to_string();
        let read = Document::parse(&text).and_then(|document| super::read(document, &mut guesses));
        if read.is_ok_and(|read| read.as_plain() == Some(machine)) && guesses.is_empty() {
            new = without;
        }
    }
    let mut text = new.to_string();
    let mut kept = comments(&new).into_iter().counts();
    for comment in comments(&old) {
        match kept.get_mut(comment).filter(|count| **count > 0) {
            Some(count) => *count -= 1,
            // Its line is gone, but what somebody wrote is not ours to delete.
            None => text = format!("{}\n{comment}\n", text.trim_end_matches('\n')),
        }
    }
    Some(if original.contains("\r\n") {
        text.lines().map(|line| [line, "\r\n"].concat()).collect()
    } else {
        text
    })
}

/// Sets or removes a key, and keeps the comments round it.
fn set(table: &mut Table, key: &str, value: Option<&Value>) {
    let Some(mut value) = value.cloned() else {
        table.remove(key);
        return;
    };
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, Item::Value(value))),
    }
}

/// What a machine has in the cells that a line speaks of.
#[derive(Default)]
struct Cells {
    /// The transitions that the line states, if the machine has them all.
    stated: Option<Vec<Transition>>,
    all: Vec<Transition>,
}

impl Cells {
    fn of(line: &str, machine: &Automaton) -> Option<Self> {
        let mut cursor = Cursor::new(line);
        let (source, target) = cursor.ends().ok()?;
        let Label { inputs, output } = label(cursor, machine.kind()).ok()?;
        let (source, target) = (
            machine.states().find(&source.text)?,
            machine.states().find(&target.text),
        );
        let cell = |input: &Option<Cow<'_, str>>| match input
            .as_ref()
            .map(|name| machine.inputs().find(name))
        {
            Some(None) => &[],
            input => machine.on(source, input.flatten()),
        };
        let is_stated = |t: &&Transition| {
            Some(t.target) == target
                && (machine.kind() != Kind::Mealy
                    || Some(t.output) == machine.outputs().find(&output))
        };
        Some(Self {
            stated: inputs
                .iter()
                .map(|input| cell(input).iter().find(is_stated).copied())
                .collect(),
            all: inputs.iter().flat_map(cell).copied().collect(),
        })
    }
}

/// Lines that still hold stay as they are, changed cells keep their place, and new ones come last.
fn updated(old: &Array, machine: &Automaton) -> Array {
    let notation = Notation::of(machine);
    let line = |transition: &Transition| {
        let text = notation.pieces(transition).concat();
        super::string(&text)
            .parse()
            .unwrap_or_else(|_| Value::from(text))
    };
    let cells = old.iter().map(|line| Cells::of(line.as_str()?, machine));
    let cells = cells.map(Option::unwrap_or_default).collect_vec();
    let mut open: BTreeSet<_> = machine.transitions().iter().copied().collect();
    for transition in cells.iter().flat_map(|cells| cells.stated.iter().flatten()) {
        open.remove(transition);
    }
    let mut new = old.clone();
    new.clear();
    // What stands before a line, the comment at the end of the line above included.
    let mut before = String::new();
    let mut push = |value: Value, before: &mut String| {
        let prefix = std::mem::take(before);
        new.push_formatted(value.decorated(if prefix.is_empty() { "\n  " } else { &prefix }, ""));
    };
    let append = |before: &mut String, more: &str| {
        if before.contains('#') {
            let mut joined = before.trim_end().to_owned();
            joined += if more.trim_start_matches([' ', '\r']).starts_with('\n') {
                ""
            } else {
                "\n "
            };
            *before = joined + more;
        } else {
            *before = more.to_owned();
        }
    };
    for (value, cells) in old.iter().zip(cells) {
        append(&mut before, raw(value.decor().prefix()));
        match cells.stated {
            Some(_) => push(value.clone(), &mut before),
            None => {
                let successors = cells.all.into_iter().filter(|t| open.remove(t));
                successors.for_each(|transition| push(line(&transition), &mut before));
            }
        }
        let after = raw(value.decor().suffix());
        if after.contains('#') {
            append(&mut before, after);
        }
    }
    append(&mut before, raw(Some(old.trailing())));
    let mut end = before.trim_end().to_owned();
    for transition in &open {
        push(line(transition), &mut (std::mem::take(&mut end) + "\n  "));
    }
    new.set_trailing(end + "\n");
    new.set_trailing_comma(true);
    new
}

/// Makes the table list all of the machine's names, in their order.
fn declare(document: &mut DocumentMut, name: &str, machine: &Automaton) {
    fn listed<I: Id>(names: &Names<I>) -> Vec<&str> {
        names.iter().collect()
    }
    let names = match name {
        "states" => listed(machine.states()),
        "inputs" => listed(machine.inputs()),
        _ => listed(machine.outputs()),
    };
    let old = document
        .get(name)
        .and_then(Item::as_table)
        .cloned()
        .unwrap_or_default();
    let mut new = old.clone();
    new.clear();
    new.set_implicit(false);
    for (place, key) in names.into_iter().enumerate() {
        let mut value = toml_edit::InlineTable::new();
        if name == "states" && machine.kind() == Kind::Moore {
            let shown = machine.state_output(StateId::new(place));
            value.extend(shown.map(|output| ("output", &machine.outputs()[output])));
        }
        if let Some((key, item)) = old.get_key_value(key) {
            new.insert_formatted(key, item.clone());
        }
        set(&mut new, key, Some(&Value::InlineTable(value)));
    }
    match document.get_mut(name).and_then(Item::as_table_mut) {
        Some(table) => *table = new,
        None => {
            document.remove(name);
            document.insert(name, Item::Table(new));
        }
    }
}

fn raw(text: Option<&RawString>) -> &str {
    text.and_then(RawString::as_str).unwrap_or_default()
}

/// Every comment of a document.
fn comments(document: &DocumentMut) -> Vec<&str> {
    fn around(decor: &Decor) -> [&str; 2] {
        [raw(decor.prefix()), raw(decor.suffix())]
    }
    fn in_value<'a>(value: &'a Value, found: &mut Vec<&'a str>) {
        found.extend(around(value.decor()));
        match value {
            Value::Array(array) => {
                array.iter().for_each(|value| in_value(value, found));
                found.push(raw(Some(array.trailing())));
            }
            Value::InlineTable(table) => {
                in_table(table, found);
                found.push(raw(Some(table.trailing())));
            }
            _ => {}
        }
    }
    fn in_table<'a>(table: &'a dyn toml_edit::TableLike, found: &mut Vec<&'a str>) {
        for (key, item) in table.iter() {
            found.extend(
                table
                    .key(key)
                    .into_iter()
                    .flat_map(|key| around(key.leaf_decor())),
            );
            if let Some(inner) = item.as_table() {
                found.extend(around(inner.decor()));
                in_table(inner, found);
            }
            item.as_value()
                .into_iter()
                .for_each(|value| in_value(value, found));
        }
    }
    let mut found = Vec::new();
    in_table(document.as_table(), &mut found);
    found.push(raw(Some(document.trailing())));
    let lines = found.into_iter().flat_map(str::lines);
    lines
        .map(str::trim)
        .filter(|line| line.starts_with('#'))
        .collect()
}
