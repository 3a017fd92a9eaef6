//! The arguments that name a machine and a suite for it, and reading the suite.

use std::path::{Path, PathBuf};

use anyhow::{anyhow, ensure};

use crate::cli::Result;
use crate::cli::input::{Input, Source};
use crate::engine::model::{InputId, Machine, Mealy, Names, Word};
use crate::format::words::{read_words, write_word};

#[derive(clap::Args)]
pub struct MachineAndSuite {
    #[command(flatten)]
    pub input: Input,
    /// The tests, one a line; `-` is standard input
    #[arg(help_heading = None::<&str>)]
    suite: PathBuf,
}

impl MachineAndSuite {
    pub fn machine(&self) -> Result<Machine> {
        let is_stdin = |path: &Path| path == Path::new("-");
        ensure!(
            !(is_stdin(&self.input.file) && is_stdin(&self.suite)),
            "the machine and the suite cannot both come from standard input"
        );
        self.input.machine()
    }

    pub fn source(&self) -> Result<Source> {
        Source::read(&self.suite, self.input.reading.encoding)
    }

    pub fn tests(&self, inputs: &Names<InputId>) -> Result<Vec<Word>> {
        self.source()?.parse(|text| read_words(text, inputs))
    }

    /// The tests, which may apply only inputs that the machine defines.
    pub fn defined_tests(&self, machine: &Mealy) -> Result<Vec<Word>> {
        let tests = self.tests(machine.inputs())?;
        for (number, test) in (1..).zip(&tests) {
            let steps = machine.walk(machine.initial(), test);
            let (length, state) =
                steps.fold((0, machine.initial()), |(n, _), step| (n + 1, step.target));
            if let Some(&input) = test.get(length) {
                let (input, state) = (&machine.inputs()[input], &machine.states()[state]);
                let before = write_word(&test[..length], machine.inputs());
                return Err(self.undefined(number, input, state, &before));
            }
        }
        Ok(tests)
    }

    /// The error of a test that applies `input` in `state`, which the word `before` leads to.
    pub fn undefined(
        &self,
        number: usize,
        input: &str,
        state: &str,
        before: &str,
    ) -> anyhow::Error {
        anyhow!(
            "{}: test {number} applies {input} in state {state}, where it is undefined (after \
             {before}); shorten the test, or fill the gaps with `--complete loop` or `--complete sink`",
            self.suite.display()
        )
    }
}
