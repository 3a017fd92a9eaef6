//! Tasks on test suites.

mod complete;
mod covers;
mod faulty;
mod faulty_box;
mod find_fault;
mod method;
mod reveal;
mod tour;
mod which_test;

use itertools::Itertools;

use super::machines::follow;
use crate::engine::fault::TestTree;
use crate::engine::model::{InputId, Mealy, StateId, Word};
use crate::format::words::{read_set, read_words, write_word};
use crate::tutor::{Body, Code, Exhibit, Fail, Instance, Mistake, Setting, TaskKind, Unfit};

pub(super) const TASKS: &[TaskKind] = &[
    which_test::KIND,
    reveal::KIND,
    covers::STATE_COVER,
    covers::TRANSITION_COVER,
    tour::KIND,
    method::KIND,
    complete::KIND,
    complete::REPAIR,
    find_fault::KIND,
];

const EXTRA_STATES: Setting<usize> = Setting::new(
    "extra-states",
    "how many hidden states to allow for, up to 3",
);

const SEARCHED: Setting<bool> = Setting::new(
    "searched",
    "true takes par from the cheapest tests that the engine finds, as is usual outside labs",
);

pub(in crate::tutor) fn extra_states(instance: &Instance) -> Result<usize, Unfit> {
    let extra = instance.optional(EXTRA_STATES)?.unwrap_or(0);
    Unfit::unless(extra <= 3, "`extra-states` is at most 3")?;
    Ok(extra)
}

/// A student's set of words, each of which the machine must define.
fn read_tests(text: &str, machine: &Mealy) -> Result<Vec<Word>, Fail> {
    let words = read_set(text, machine.inputs())?;
    words
        .iter()
        .try_for_each(|word| follow(machine, word).map(drop))?;
    Ok(words)
}

fn spelled(machine: &Mealy, word: &[InputId]) -> String {
    write_word(word, machine.inputs())
}

/// A transition, such as `B on a`.
fn named(machine: &Mealy, (state, input): (StateId, InputId)) -> String {
    format!(
        "{} on {}",
        &machine.states()[state],
        &machine.inputs()[input]
    )
}

/// A mistake that marks a transition in the table.
fn mistake_at(machine: &Mealy, cell: (StateId, InputId), code: Code, reason: String) -> Mistake {
    Mistake::new(code, reason).at_cell(&machine.states()[cell.0], &machine.inputs()[cell.1])
}

/// A word a line.
fn lines<W: AsRef<[InputId]>>(machine: &Mealy, words: impl IntoIterator<Item = W>) -> String {
    words
        .into_iter()
        .map(|word| spelled(machine, word.as_ref()))
        .join("\n")
}

/// A setting that is a list of words, each of which the machine defines.
fn words_setting(
    instance: &Instance,
    key: Setting<Vec<String>>,
    machine: &Mealy,
) -> Result<Vec<Word>, Unfit> {
    let text = instance.setting(key)?.join("\n");
    let words = read_words(&text, machine.inputs());
    let words = words.map_err(|error| Unfit(format!("`{key}`: {error}")))?;
    let is_defined = |word: &Word| machine.after(machine.initial(), word).is_some();
    Unfit::unless(
        words.iter().all(is_defined),
        format_args!("`{key}` applies an undefined input"),
    )?;
    Ok(words)
}

/// Words as the value of a setting.
fn as_setting(machine: &Mealy, words: &[Word]) -> Vec<String> {
    words.iter().map(|word| spelled(machine, word)).collect()
}

pub(super) fn cost<W: AsRef<[InputId]>>(tests: impl IntoIterator<Item = W>) -> usize {
    TestTree::from_iter(tests).cost().total() as usize
}

/// The table, a list beside it, then the graph.
fn machine_and_list(machine: &Mealy, title: &str, list: String) -> Vec<Exhibit> {
    let mut exhibits = Exhibit::machine(&machine.to_automaton());
    exhibits.insert(1, Exhibit::new(title, Body::Text(list)));
    exhibits
}

#[cfg(test)]
mod tests;
