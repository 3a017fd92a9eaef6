//! Where the tests of a suite go as they are made.

use std::io::Write;

use serde_json::Value;

use crate::analysis::{Result, Tests};
use crate::engine::budget::Budget;
use crate::engine::fault::Cost;
use crate::engine::model::{InputId, Names, Word};
use crate::format::words::quote;

/// Takes the tests of a suite one at a time.
pub trait TestSink {
    /// Comes first: the inputs that the tests are over, and about how many tests will follow.
    fn start(&mut self, inputs: &Names<InputId>, estimate: f64) -> Result<()>;

    /// An error stops the suite.
    fn test(&mut self, test: &[InputId]) -> Result<()>;

    /// Takes a whole suite that is made already.
    fn take_all(
        &mut self,
        inputs: &Names<InputId>,
        tests: impl IntoIterator<Item: AsRef<[InputId]>>,
    ) -> Result<()>
    where
        Self: Sized,
    {
        self.start(inputs, 0.0)?;
        tests
            .into_iter()
            .try_for_each(|test| self.test(test.as_ref()))
    }
}

/// Adds up the cost of what it hands on. The empty word is no test, and is left out.
pub(super) struct Counted<'a, S> {
    sink: &'a mut S,
    pub cost: Cost,
}

impl<'a, S> Counted<'a, S> {
    pub fn new(sink: &'a mut S) -> Self {
        Self {
            sink,
            cost: Cost::default(),
        }
    }
}

impl<S: TestSink> TestSink for Counted<'_, S> {
    fn start(&mut self, inputs: &Names<InputId>, estimate: f64) -> Result<()> {
        self.sink.start(inputs, estimate)
    }

    #[inline]
    fn test(&mut self, test: &[InputId]) -> Result<()> {
        if !test.is_empty() {
            self.sink.test(test)?;
            self.cost.tests += 1;
            self.cost.inputs += test.len() as u64;
        }
        Ok(())
    }
}

/// Keeps the tests, up to the limit on memory.
pub(super) struct Held {
    pub tests: Tests,
    bytes: usize,
    limits: Budget,
}

impl Held {
    pub fn within(budget: &Budget) -> Self {
        Self {
            tests: Tests::default(),
            bytes: 0,
            limits: budget.clock(),
        }
    }
}

impl TestSink for Held {
    fn start(&mut self, inputs: &Names<InputId>, _: f64) -> Result<()> {
        self.tests.inputs = inputs.clone();
        Ok(())
    }

    fn test(&mut self, test: &[InputId]) -> Result<()> {
        self.bytes += size_of::<Word>() + size_of_val(test);
        self.limits.hold(self.bytes)?;
        self.tests.words.push(test.to_vec());
        Ok(())
    }
}

/// Writes tests as they come: as lines, or inside one JSON object.
pub struct TestWriter<W> {
    out: W,
    as_json: bool,
    is_first: bool,
    /// Each input as it is written, with its separator.
    symbols: Vec<Box<[u8]>>,
    /// The text of the last test. Neighbours share most of their inputs, so that part is kept.
    line: Vec<u8>,
    /// Each input of the last test, and where its text ends.
    last: Vec<(InputId, usize)>,
}

impl<W: Write> TestWriter<W> {
    /// A test a line, as [`Tests::read`] reads them.
    pub fn lines(out: W) -> Self {
        Self {
            out,
            as_json: false,
            is_first: true,
            symbols: Vec::new(),
            line: Vec::new(),
            last: Vec::new(),
        }
    }

    /// The start of the report's JSON.
    pub(super) fn json(out: W) -> Self {
        Self {
            as_json: true,
            ..Self::lines(out)
        }
    }

    /// What it writes to.
    pub fn into_inner(self) -> W {
        self.out
    }
}

impl<W: Write> TestSink for TestWriter<W> {
    fn start(&mut self, inputs: &Names<InputId>, _: f64) -> Result<()> {
        let symbol = |name| match self.as_json {
            true => format!("{},", Value::from(name)),
            false => format!("{} ", quote(name)),
        };
        self.symbols = inputs
            .iter()
            .map(|name| symbol(name).into_bytes().into())
            .collect();
        Ok(self
            .out
            .write_all(if self.as_json { br#"{"tests":["# } else { b"" })?)
    }

    fn test(&mut self, test: &[InputId]) -> Result<()> {
        let shared = self
            .last
            .iter()
            .zip(test)
            .take_while(|&(&(old, _), &new)| old == new)
            .count();
        self.last.truncate(shared);
        self.line
            .truncate(self.last.last().map_or(0, |&(_, end)| end));
        for &input in &test[shared..] {
            self.line.extend_from_slice(&self.symbols[input.index()]);
            self.last.push((input, self.line.len()));
        }
        let without_separator = &self.line[..self.line.len().saturating_sub(1)];
        if self.as_json {
            self.out.write_all(if std::mem::take(&mut self.is_first) {
                b"["
            } else {
                b",["
            })?;
        }
        self.out.write_all(without_separator)?;
        Ok(self
            .out
            .write_all(if self.as_json { b"]" } else { b"\n" })?)
    }
}
