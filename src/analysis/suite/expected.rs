//! The outputs that a suite's tests should get, and the formats that hold them.

use std::io::{self, Seek, Write};

use itertools::Itertools;
use serde_json::Value;
use tempfile::SpooledTempFile;

use super::{SuiteReport, TestSink, TestWriter};
use crate::analysis::error::require;
use crate::analysis::{Input, Model, Position, Result, Simulator};
use crate::engine::budget::Budget;
use crate::engine::model::{InputId, Names};
use crate::format::efsm::read_stimuli;
use crate::format::words::quote;

/// Runs tests on a deterministic model. Neighbours share most of their inputs, so that part is kept.
struct Answering<'a> {
    simulator: Simulator<'a>,
    inputs: Vec<Input>,
    start: Position,
    /// Of the last test: each input, its output as JSON, and where it led.
    steps: Vec<(InputId, String, Position)>,
}

impl<'a> Answering<'a> {
    /// A suite is being written, so the model has been flattened if it needs that.
    fn of(model: &'a Model, names: &Names<InputId>) -> Result<Self> {
        let (simulator, inputs) = match model.machine().as_plain() {
            Some(plain) => (
                Simulator::of_plain(plain),
                names
                    .iter()
                    .map(|name| Input::Symbol(plain.inputs().find(name)))
                    .collect(),
            ),
            None => {
                let machine = model.extended(&mut Budget::default())?;
                let each = names
                    .iter()
                    .map(|name| read_stimuli(&quote(name), &machine.vocabulary));
                (
                    Simulator::of_extended(machine),
                    each.flatten_ok().map_ok(Input::Stimulus).try_collect()?,
                )
            }
        };
        Ok(Self {
            start: simulator.start()?.position,
            steps: Vec::new(),
            simulator,
            inputs,
        })
    }

    /// As a JSON array, which Python reads too.
    fn outputs(&mut self, test: &[InputId]) -> String {
        self.steps.truncate(
            self.steps
                .iter()
                .zip(test)
                .take_while(|(step, input)| step.0 == **input)
                .count(),
        );
        for &input in &test[self.steps.len()..] {
            let at = self.steps.last().map_or(&self.start, |step| &step.2);
            let Ok(Some(step)) = self.simulator.step(at, &self.inputs[input.index()], None) else {
                break;
            };
            self.steps.push((
                input,
                Value::from(step.outputs.concat()).to_string(),
                step.position,
            ));
        }
        format!("[{}]", self.steps.iter().map(|step| &step.1).format(", "))
    }
}

/// Writes a suite's JSON as the tests come. Their outputs follow them, so those wait in a temporary file.
pub struct JsonWriter<'a, W> {
    model: &'a Model,
    tests: TestWriter<W>,
    /// There is none for a machine that may choose.
    answering: Option<Answering<'a>>,
    expected: io::BufWriter<SpooledTempFile>,
    separator: &'static str,
}

impl<'a, W: Write> JsonWriter<'a, W> {
    /// [`finish`](Self::finish) must close it.
    pub fn new(model: &'a Model, out: W) -> Self {
        const BYTES_HELD: usize = 16 << 20;
        Self {
            model,
            tests: TestWriter::json(out),
            answering: None,
            expected: io::BufWriter::new(SpooledTempFile::new(BYTES_HELD)),
            separator: "",
        }
    }

    /// Ends the text, once the suite has its report.
    pub fn finish(self, report: &SuiteReport) -> Result<()> {
        let (mut out, mut expected) = (
            self.tests.into_inner(),
            self.expected.into_inner().map_err(io::Error::from)?,
        );
        let [open, close] = if self.answering.is_some() {
            ["[", "]"]
        } else {
            ["null", ""]
        };
        write!(out, "],\"expected\":{open}")?;
        expected.rewind()?;
        io::copy(&mut expected, &mut out)?;
        writeln!(
            out,
            "{close},{}",
            report.summary().to_string().trim_start_matches('{')
        )?;
        Ok(out.flush()?)
    }
}

impl<W: Write> TestSink for JsonWriter<'_, W> {
    fn start(&mut self, inputs: &Names<InputId>, estimate: f64) -> Result<()> {
        self.answering = (!self.model.is_nondeterministic())
            .then(|| Answering::of(self.model, inputs))
            .transpose()?;
        self.tests.start(inputs, estimate)
    }

    fn test(&mut self, test: &[InputId]) -> Result<()> {
        if let Some(answering) = &mut self.answering {
            write!(
                self.expected,
                "{}{}",
                std::mem::replace(&mut self.separator, ","),
                answering.outputs(test)
            )?;
        }
        self.tests.test(test)
    }
}

const PYTEST_HEAD: &str = r#""""Tests of a state machine, written by fsmtutor.

They need a fixture `system`, as in conftest.py. It resets the system under test, and
returns a function that applies one input and returns the output.
"""

import pytest

TESTS = [
"#;
const PYTEST_FOOT: &str = r#"]


@pytest.mark.parametrize("inputs, expected", TESTS, ids=[" ".join(test[0]) for test in TESTS])
def test_word(system, inputs, expected):
    for done, (symbol, output) in enumerate(zip(inputs, expected), 1):
        assert system(symbol) == output, f"at the end of {inputs[:done]}"
"#;

/// Writes a suite as a file for pytest.
pub struct PytestWriter<'a, W> {
    model: &'a Model,
    out: W,
    started: Option<(Answering<'a>, Names<InputId>)>,
}

impl<'a, W: Write> PytestWriter<'a, W> {
    /// [`finish`](Self::finish) must close it.
    pub fn new(model: &'a Model, out: W) -> Result<Self> {
        require!(
            !model.is_nondeterministic(),
            "`--to pytest` needs a deterministic machine, whose tests have one answer each"
        );
        Ok(Self {
            model,
            out,
            started: None,
        })
    }

    /// Ends the text.
    pub fn finish(mut self) -> Result<()> {
        self.out.write_all(PYTEST_FOOT.as_bytes())?;
        Ok(self.out.flush()?)
    }
}

impl<W: Write> TestSink for PytestWriter<'_, W> {
    fn start(&mut self, inputs: &Names<InputId>, _: f64) -> Result<()> {
        self.started = Some((Answering::of(self.model, inputs)?, inputs.clone()));
        Ok(self.out.write_all(PYTEST_HEAD.as_bytes())?)
    }

    fn test(&mut self, test: &[InputId]) -> Result<()> {
        if let Some((answering, inputs)) = &mut self.started {
            writeln!(
                self.out,
                "    ([{}], {}),",
                inputs.spell(test).into_iter().map(Value::from).format(", "),
                answering.outputs(test)
            )?;
        }
        Ok(())
    }
}
