//! A mutant as a Mealy machine, to be shown as a survivor.

use rustc_hash::FxHashMap;

use crate::engine::efsm::{Alphabet, Configuration, Interpreter};
use crate::engine::model::efsm::Efsm;
use crate::engine::model::{Mealy, Names, StateId, Step};

/// The output of a step that a mutant refuses. Generated programs print the same.
pub const REFUSED: &str = "(refused)";

/// Nobody reads a larger survivor.
const MOST_CELLS: usize = 1_000_000;

/// The complete machine over `alphabet` that answers as `mutant` does, if that is not huge.
pub fn unfolded_mutant(mutant: &Efsm, alphabet: &Alphabet) -> Option<Mealy> {
    let (interpreter, inputs) = (Interpreter::of(mutant), alphabet.names());
    let mut found = vec![Configuration::initial(mutant)];
    let mut numbers = FxHashMap::from_iter([(found[0].clone(), StateId::new(0))]);
    let (mut cells, mut outputs, mut next) = (Vec::new(), Names::new(), 0);
    while let Some(at) = found.get(next).cloned() {
        for input in inputs.ids() {
            let (answer, reached) = match interpreter.step_leniently(&at, &alphabet.stimulus(input))
            {
                Some(firing) => (
                    mutant.vocabulary.answer_name(&firing.emissions),
                    firing.next,
                ),
                None => (REFUSED.to_owned(), at.clone()),
            };
            let target = *numbers.entry(reached).or_insert_with_key(|new| {
                found.push(new.clone());
                StateId::new(found.len() - 1)
            });
            let output = outputs.intern(&answer);
            cells.push(Some(Step { target, output }));
        }
        if found.len() * inputs.len() > MOST_CELLS {
            return None;
        }
        next += 1;
    }
    let states = Names::distinct(found.iter().map(|configuration| configuration.name(mutant)));
    Some(Mealy::from_cells(states, inputs.clone(), outputs, cells))
}
