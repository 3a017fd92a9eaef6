//! Tables of what states answer.

use std::iter::once;

use crate::engine::model::{InputId, Mealy, StateId, Word};
use crate::format::words::write_word;

fn answer(machine: &Mealy, start: StateId, word: &[InputId]) -> String {
    write_word(&machine.run(start, word).outputs, machine.outputs())
}

/// Headings, then for each of `starts` what it answers to `word` and where it ends.
pub fn answer_rows(
    machine: &Mealy,
    starts: impl Iterator<Item = StateId>,
    word: &[InputId],
) -> Vec<Vec<String>> {
    let row = |start| {
        let answer = answer(machine, start, word);
        let end = machine.after(start, word);
        let end = end.map_or("undefined", |end| &machine.states()[end]);
        vec![machine.states()[start].to_owned(), answer, end.to_owned()]
    };
    let headings = ["from", "answer", "now in"].map(String::from).to_vec();
    once(headings).chain(starts.map(row)).collect()
}

/// A row of the words, then a row for each state with its answer to each word.
pub fn answer_table(machine: &Mealy, words: &[Word]) -> impl Iterator<Item = Vec<String>> {
    let headings = words.iter().map(|word| write_word(word, machine.inputs()));
    let row = move |state| {
        let answers = words.iter().map(|word| answer(machine, state, word));
        once(machine.states()[state].to_owned())
            .chain(answers)
            .collect()
    };
    once(once(String::new()).chain(headings).collect()).chain(machine.states().ids().map(row))
}
