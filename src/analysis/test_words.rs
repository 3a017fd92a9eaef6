//! The tests of a suite, and following them through a machine.

use std::borrow::Cow;

use itertools::Itertools;

use super::expansion::stopped;
use super::model::require_answers;
use super::{Error, Input, Model, Position, Result, Simulator};
use crate::engine::budget::Budget;
use crate::engine::efsm::{Alphabet, Configuration, Interpreter};
use crate::engine::model::efsm::Efsm;
use crate::engine::model::{Automaton, InputId, Machine, Mealy, Names, Word};
use crate::engine::nondet::undefined_at;
use crate::format::efsm::{read_over, read_stimuli};
use crate::format::words::{quote, read_words, write_word};

/// Tests for a machine of any kind. An input with arguments is one name, such as `req(1)`.
#[derive(Clone, Debug, Default)]
pub struct Tests {
    /// The names of the inputs.
    pub inputs: Names<InputId>,
    /// The tests, over those.
    pub words: Vec<Word>,
}

impl Tests {
    /// Reads a suite file, a test a line. A statechart's inputs are those of its flat machine.
    pub fn read(text: &str, model: &Model, budget: &mut Budget) -> Result<Self> {
        if let Some(plain) = model.machine().as_plain() {
            return Ok(Self {
                words: read_words(text, plain.inputs())?,
                inputs: plain.inputs().clone(),
            });
        }
        let machine = model.extended(budget)?;
        let mut alphabet = Alphabet::for_search(machine);
        let words = read_over(text, &machine.vocabulary, &mut alphabet, read_words)?;
        Ok(Self {
            inputs: alphabet.names().clone(),
            words,
        })
    }

    /// Each test as the names of its inputs.
    pub fn spelled(&self) -> impl Iterator<Item = Vec<&str>> {
        self.words.iter().map(|word| self.inputs.spell(word))
    }

    /// The tests with each input that they use replaced by what `image` makes of its name.
    fn renumbered(&self, mut image: impl FnMut(&str) -> Result<InputId>) -> Result<Vec<Word>> {
        let mut images = vec![None; self.inputs.len()];
        let mut renumber = |&input: &InputId| match images[input.index()] {
            Some(known) => Ok(known),
            None => Ok(*images[input.index()].insert(image(&self.inputs[input])?)),
        };
        self.words
            .iter()
            .map(|word| word.iter().map(&mut renumber).collect())
            .collect()
    }

    fn over(&self, inputs: &Names<InputId>) -> Result<Cow<'_, [Word]>> {
        if self.inputs == *inputs {
            return Ok(Cow::Borrowed(&self.words));
        }
        Ok(Cow::Owned(self.renumbered(|name| {
            inputs.find(name).ok_or_else(|| no_input(name))
        })?))
    }

    /// The tests over a table's inputs. They may apply only those that it defines.
    pub(super) fn for_table(&self, machine: &Mealy) -> Result<Cow<'_, [Word]>> {
        let words = self.over(machine.inputs())?;
        require_defined(&words, machine.inputs(), |test| {
            let steps = machine.walk(machine.initial(), test);
            let (done, state) = steps.fold((0, machine.initial()), |(done, _), step| {
                (done + 1, step.target)
            });
            Ok((done < test.len()).then(|| (done, machine.states()[state].to_owned())))
        })?;
        Ok(words)
    }

    /// As [`Tests::for_table`]. They must be defined whatever the machine answers.
    pub(super) fn for_automaton(&self, machine: &Automaton) -> Result<Cow<'_, [Word]>> {
        let words = self.over(machine.inputs())?;
        require_defined(&words, machine.inputs(), |test| {
            Ok(undefined_at(machine, test)
                .map(|(done, state)| (done, machine.states()[state].to_owned())))
        })?;
        Ok(words)
    }

    /// As [`Tests::for_table`], with an alphabet that holds all their inputs.
    pub(super) fn for_extended(&self, machine: &Efsm) -> Result<(Alphabet, Vec<Word>)> {
        let (mut alphabet, vocabulary) = (Alphabet::for_search(machine), &machine.vocabulary);
        let words = self.renumbered(|name| match alphabet.names().find(name) {
            Some(known) => Ok(known),
            None => match &read_stimuli(&quote(name), vocabulary)?[..] {
                [input] => Ok(alphabet.intern(vocabulary, input)),
                _ => Err(no_input(name)),
            },
        })?;
        let interpreter = Interpreter::of(machine);
        require_defined(&words, alphabet.names(), |test| {
            let mut firings = interpreter
                .run(&alphabet.stimuli(test))
                .map_err(|error| stopped(machine, error))?;
            let done = firings.len();
            let last = || {
                firings
                    .pop()
                    .map_or_else(|| Configuration::initial(machine), |firing| firing.next)
            };
            Ok((done < test.len())
                .then(last)
                .map(|place| (done, place.name(machine))))
        })?;
        Ok((alphabet, words))
    }
}

fn no_input(name: &str) -> Error {
    Error::UndefinedTest(format!(
        "a test applies {name}, which is no input of the machine"
    ))
}

/// `gap` tells after how many inputs a test meets an undefined one, and in which state.
fn require_defined(
    tests: &[Word],
    inputs: &Names<InputId>,
    gap: impl Fn(&[InputId]) -> Result<Option<(usize, String)>>,
) -> Result<()> {
    for (number, test) in (1..).zip(tests) {
        if let Some((done, state)) = gap(test)? {
            return Err(Error::UndefinedTest(format!(
                "test {number} applies {} in state {state}, where it is undefined (after {}); shorten \
                 the test, or fill the gaps with `--complete loop` or `--complete sink`",
                &inputs[test[done]],
                write_word(&test[..done], inputs)
            )));
        }
    }
    Ok(())
}

/// Follows tests through a specification of any kind, and says which outputs it allows.
#[derive(Clone)]
pub struct Oracle<'a> {
    simulator: Simulator<'a>,
    names: Names<InputId>,
    inputs: Vec<Input>,
    start: Position,
    position: Position,
}

impl<'a> Oracle<'a> {
    /// The oracle, and the tests over its [inputs](Self::inputs), which it defines throughout.
    pub fn for_tests(
        model: &'a Model,
        tests: &Tests,
        budget: &mut Budget,
    ) -> Result<(Self, Vec<Word>)> {
        let (simulator, names, inputs, words) = match &**model.machine() {
            Machine::Plain(machine) => {
                require_answers(machine)?;
                model.note_kind(machine);
                let inputs = machine
                    .inputs()
                    .ids()
                    .map(|input| Input::Symbol(Some(input)));
                (
                    Simulator::of_plain(machine),
                    machine.inputs().clone(),
                    inputs.collect_vec(),
                    tests.for_automaton(machine)?.into_owned(),
                )
            }
            Machine::Efsm(_) | Machine::Chart(_) => {
                let machine = model.extended(budget)?;
                let (alphabet, words) = tests.for_extended(machine)?;
                let inputs = alphabet
                    .names()
                    .ids()
                    .map(|input| Input::Stimulus(alphabet.stimulus(input)));
                (
                    Simulator::of_extended(machine),
                    alphabet.names().clone(),
                    inputs.collect(),
                    words,
                )
            }
        };
        let start = simulator.start()?.position;
        Ok((
            Self {
                simulator,
                names,
                inputs,
                position: start.clone(),
                start,
            },
            words,
        ))
    }

    /// The model as a table over the oracle's inputs, if it is deterministic and unfolds within the budget.
    pub fn table(&self, model: &Model, budget: &mut Budget) -> Option<Mealy> {
        let whole = model.automaton(budget).ok()?.to_mealy().ok()?;
        if *whole.inputs() == self.names {
            return Some(whole);
        }
        let columns: Vec<_> = self
            .names
            .iter()
            .map(|name| whole.inputs().find(name))
            .collect::<Option<_>>()?;
        let cells = itertools::iproduct!(whole.states().ids(), &columns)
            .map(|(state, &input)| whole.step(state, input));
        Some(Mealy::from_cells(
            whole.states().clone(),
            self.names.clone(),
            whole.outputs().clone(),
            cells.collect(),
        ))
    }

    /// The lines that the inputs are sent as.
    pub fn inputs(&self) -> &Names<InputId> {
        &self.names
    }

    /// Goes back to the start.
    pub fn reset(&mut self) {
        self.position.clone_from(&self.start);
    }

    /// The lines that may answer `input` now. With none the input is undefined.
    pub fn allowed(&self, input: InputId) -> Vec<String> {
        let step = self
            .simulator
            .step(&self.position, &self.inputs[input.index()], None);
        step.ok()
            .flatten()
            .map(|step| step.outputs)
            .unwrap_or_default()
    }

    /// Moves on after `input` got `output`, one of those allowed.
    pub fn advance(&mut self, input: InputId, output: &str) {
        if let Ok(Some(step)) =
            self.simulator
                .step(&self.position, &self.inputs[input.index()], Some(output))
        {
            self.position = step.position;
        }
    }
}
