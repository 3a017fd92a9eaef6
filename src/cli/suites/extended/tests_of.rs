//! A suite file for an extended machine, read and followed without unfolding it.

use crate::cli::Result;
use crate::cli::suites::suite_file::MachineAndSuite;
use crate::cli::unfolding::failure;
use crate::engine::efsm::{Alphabet, Configuration, Firing, Interpreter};
use crate::engine::model::efsm::Efsm;
use crate::engine::model::{InputId, Names, Word};
use crate::format::efsm::read_over;
use crate::format::words::{read_words, write_word};
use crate::runner::Oracle;

/// The tests, which may apply only inputs that the machine defines, and an alphabet for them.
pub fn read_tests(machine: &Efsm, files: &MachineAndSuite) -> Result<(Alphabet, Vec<Word>)> {
    let mut alphabet = Alphabet::for_search(machine);
    let read = |text: &str| read_over(text, &machine.vocabulary, &mut alphabet, read_words);
    let (tests, interpreter) = (files.source()?.parse(read)?, Interpreter::of(machine));
    for (number, test) in (1..).zip(&tests) {
        let firings = interpreter.run(&alphabet.stimuli(test));
        let firings = firings.map_err(|error| failure(machine, error))?;
        if let Some(&input) = test.get(firings.len()) {
            let last = firings.last().map(|own| own.next.clone());
            let place = last.unwrap_or_else(|| Configuration::initial(machine));
            let before = write_word(&test[..firings.len()], alphabet.names());
            return Err(files.undefined(
                number,
                &alphabet.names()[input],
                &place.name(machine),
                &before,
            ));
        }
    }
    Ok((alphabet, tests))
}

pub struct InterpreterOracle<'a> {
    machine: &'a Efsm,
    alphabet: &'a Alphabet,
    interpreter: Interpreter<'a>,
    at: Configuration,
}

impl<'a> InterpreterOracle<'a> {
    pub fn new(machine: &'a Efsm, alphabet: &'a Alphabet) -> Self {
        Self {
            machine,
            alphabet,
            interpreter: Interpreter::of(machine),
            at: Configuration::initial(machine),
        }
    }

    fn step(&self, input: InputId) -> Option<Firing> {
        (self.interpreter).step_leniently(&self.at, &self.alphabet.stimulus(input))
    }
}

impl Oracle for InterpreterOracle<'_> {
    fn inputs(&self) -> &Names<InputId> {
        self.alphabet.names()
    }

    fn reset(&mut self) {
        self.at = Configuration::initial(self.machine);
    }

    fn allowed(&self, input: InputId) -> Vec<String> {
        let answer = |own: Firing| self.machine.vocabulary.answer_name(&own.emissions);
        Vec::from_iter(self.step(input).map(answer))
    }

    fn advance(&mut self, input: InputId, _output: &str) {
        if let Some(firing) = self.step(input) {
            self.at = firing.next;
        }
    }
}
