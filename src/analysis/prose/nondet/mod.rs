//! Answers, mutants and the separating tree of nondeterministic machines, as text.

mod legend;

use itertools::Itertools;

use super::sequences::listed;
use crate::draw::transition_label;
use crate::engine::model::{Automaton, InputId, Transition};
use crate::engine::nondet::{Answers, Mutant, TreeShape};
use crate::format::words::{quote, write_word};

/// `s0 -a/1-> s3`.
pub fn write_transition(machine: &Automaton, transition: Transition) -> String {
    let [source, target] = [transition.source, transition.target].map(|s| &machine.states()[s]);
    format!(
        "{source} -{}-> {target}",
        transition_label(machine, &transition)
    )
}

/// Why a machine is not observable.
pub fn write_hidden_choice(machine: &Automaton, (one, other): (Transition, Transition)) -> String {
    let [source, first, second] =
        [one.source, one.target, other.target].map(|s| &machine.states()[s]);
    let input = one
        .input
        .map_or("no input", |input| &machine.inputs()[input]);
    let output = &machine.outputs()[one.output];
    format!("{source} on {input}/{output} may go to {first} or to {second}")
}

/// The shape of a tree machine, in words.
pub fn write_tree_shape(tree: TreeShape) -> String {
    match tree.is_full {
        true => format!(
            "height {}, with all inputs in each inner state and level leaves",
            tree.height
        ),
        false => format!("height {}", tree.height),
    }
}

/// What a mutant changes: `outputs 0` or `goes to s1`.
pub fn write_change(machine: &Automaton, mutant: Mutant) -> String {
    match mutant.is_output_fault() {
        true => format!(
            "outputs {}",
            quote(&machine.outputs()[mutant.changed.output])
        ),
        false => format!("goes to {}", &machine.states()[mutant.changed.target]),
    }
}

/// `s0 -a/1-> s3 goes to s1 instead`.
pub fn write_mutant(machine: &Automaton, mutant: Mutant) -> String {
    let original = write_transition(machine, mutant.original);
    format!("{original} {} instead", write_change(machine, mutant))
}

/// `{0 1, 1 1}`, cut short past `most` answers.
pub fn write_answers(machine: &Automaton, word: &[InputId], most: usize) -> String {
    let answers = Answers::of(machine, word);
    let written = answers
        .iter()
        .map(|answer| write_word(&answer.outputs, machine.outputs()));
    let mut written = written.take(most + 1).collect_vec();
    if let Some(last) = written.get_mut(most) {
        *last = "...".into();
    }
    format!("{{{}}}", written.join(", "))
}

/// The first answers to a word, each with the states that it may leave the machine in.
pub fn answer_rows(machine: &Automaton, word: &[InputId], most: usize) -> Vec<[String; 2]> {
    const MOST_STATES: usize = 12;
    let answers = Answers::of(machine, word);
    let rows = answers.iter().take(most).map(|answer| {
        [
            write_word(&answer.outputs, machine.outputs()),
            listed(&answer.states, machine.states(), MOST_STATES),
        ]
    });
    rows.collect()
}
