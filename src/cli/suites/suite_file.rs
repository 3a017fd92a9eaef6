//! The arguments that name a machine and a suite for it, and reading the suite.

use std::path::{Path, PathBuf};

use anyhow::{bail, ensure};

use crate::cli::Result;
use crate::cli::machines::input::{Input, Source};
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

    pub fn tests(&self, inputs: &Names<InputId>) -> Result<Vec<Word>> {
        Source::read(&self.suite)?.parse(|text| read_words(text, inputs))
    }

    /// The tests, which may apply only inputs that the machine defines.
    pub fn defined_tests(&self, machine: &Mealy) -> Result<Vec<Word>> {
        let tests = self.tests(machine.inputs())?;
        for (number, test) in (1..).zip(&tests) {
            let steps = machine.walk(machine.initial(), test);
            let (length, state) =
                steps.fold((0, machine.initial()), |(n, _), step| (n + 1, step.target));
            if let Some(&input) = test.get(length) {
                bail!(
                    "{}: test {number} applies {} in state {}, where it is undefined (after {}); \
                     shorten the test, or fill the gaps with `--complete loop` or `--complete sink`",
                    self.suite.display(),
                    &machine.inputs()[input],
                    &machine.states()[state],
                    write_word(&test[..length], machine.inputs()),
                );
            }
        }
        Ok(tests)
    }
}
