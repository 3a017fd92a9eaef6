//! `compare` by sets of answers: equivalence and reduction of nondeterministic machines.

use serde_json::json;

use crate::cli::limits::Limits;
use crate::cli::{Output, Result, Status};
use crate::engine::budget::{Budget, Outcome};
use crate::engine::nondet::{Pair, Side, Trace};
use crate::format::words::write_word;

/// With `reduction`, the question is whether the first machine is a reduction of the second.
pub fn compare(
    pair: &Pair,
    names: &[String; 2],
    reduction: bool,
    limits: &Limits,
    output: &mut Output,
) -> Result {
    let (key, outcome, is_lesser) = limits.search(Budget::DEFAULT_WORK, |budget| {
        if reduction {
            return ("reduction", pair.extra_answer(Side::Left, budget), false);
        }
        let outcome = pair.difference(budget);
        let trace = outcome.clone().found();
        (
            "equivalent",
            outcome,
            trace.is_some_and(|trace| pair.is_reduction_without(&trace, budget)),
        )
    });
    let holds = holds(&outcome);
    let machine = pair.machine(Side::Left);
    if output.wants_json() {
        let trace = outcome.found();
        output.json(&json!({
            key: holds,
            "word": trace.as_ref().map(|trace| machine.inputs().spell(&trace.word)),
            "answer": trace.as_ref().map(|trace| machine.outputs().spell(&trace.outputs)),
            "only": trace.as_ref().map(|trace| ["a", "b"][trace.only as usize]),
        }))?;
        return Ok(holds.into());
    }
    let [a, b] = names;
    match outcome {
        Outcome::Absent(()) if reduction => {
            output.line(format_args!(
                "a reduction: every answer of {a} is an answer of {b}"
            ))?;
        }
        Outcome::Absent(()) => output.line("equivalent")?,
        Outcome::GaveUp(why) => output.line(format_args!("undecided: the search {why}"))?,
        Outcome::Found(trace) => {
            let verdict = if reduction {
                "not a reduction"
            } else {
                "not equivalent"
            };
            let word = write_word(&trace.word, machine.inputs());
            let [more, less] = [trace.only, trace.only.other()].map(|side| &names[side as usize]);
            let answer = write_word(&trace.answer(), machine.outputs());
            output.line(format_args!("{verdict}; a shortest difference: {word}"))?;
            output.line(format_args!(
                "  {more} may answer {answer}, and {less} cannot"
            ))?;
            if is_lesser {
                output.line(format_args!("  {less} is a reduction of {more}"))?;
            }
        }
    }
    Ok(Status::from(holds))
}

/// A relation holds if there is no witness against it.
fn holds(witness: &Outcome<Trace>) -> Option<bool> {
    witness
        .clone()
        .into_result()
        .ok()
        .map(|trace| trace.is_none())
}
