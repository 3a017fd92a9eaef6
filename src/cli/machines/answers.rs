//! The set of answers of a nondeterministic machine, for `trace`.

use num_bigint::BigUint;
use serde_json::{Value, json};

use crate::cli::{Output, Result};
use crate::draw::aligned;
use crate::engine::budget::Budget;
use crate::engine::model::{Automaton, InputId};
use crate::engine::nondet::{Answers, undefined_at};
use crate::format::nondet::answer_rows;
use crate::format::wording::write_count;

const MOST_IN_TEXT: usize = 32;
/// JSON lists answers up to this many outputs in all.
const MOST_OUTPUTS: usize = 200_000;

/// `None` if that takes more than a moment.
fn count(machine: &Automaton, word: &[InputId]) -> Option<BigUint> {
    let budget = &mut Budget::new(Budget::DEFAULT_WORK / 20);
    Answers::of(machine, word).count(budget).ok()
}

pub fn first_answers(machine: &Automaton, word: &[InputId]) -> Value {
    let answers = Answers::of(machine, word);
    let answers = answers
        .iter()
        .take(MOST_OUTPUTS.div_ceil(word.len().max(1)));
    answers
        .map(|answer| json!(machine.outputs().spell(&answer.outputs)))
        .collect()
}

pub(super) fn add_to(object: &mut Value, machine: &Automaton, word: &[InputId]) {
    object["answers"] = first_answers(machine, word);
    object["answer_count"] = count(machine, word).map(|count| count.to_string()).into();
}

pub(super) fn print(machine: &Automaton, word: &[InputId], output: &mut Output) -> Result<()> {
    let mut rows = answer_rows(machine, word, MOST_IN_TEXT + 1);
    if rows.is_empty() || word.is_empty() {
        return Ok(());
    }
    if let Some(last) = rows.get_mut(MOST_IN_TEXT) {
        *last = ["...", ""].map(String::from);
    }
    let count = count(machine, word).map(|count| write_count(&count, "answer"));
    let headings = [
        count.unwrap_or("very many answers".into()),
        "ends in".into(),
    ];
    output.line(format_args!(
        "\n{}",
        aligned([headings].into_iter().chain(rows)).trim_end()
    ))?;
    if let Some((done, state)) = undefined_at(machine, word) {
        let (state, input) = (&machine.states()[state], &machine.inputs()[word[done]]);
        output.line(format_args!(
            "some runs stop early: {state} has no transition on {input}"
        ))?;
    }
    Ok(())
}
