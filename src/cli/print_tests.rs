//! Printing tests as they come, as lines or inside one JSON object.

use std::io::{self, Write};

use serde_json::{Map, Value};

use crate::cli::Output;
use crate::cli::output::note;
use crate::engine::fault::Cost;
use crate::engine::model::{InputId, Names};
use crate::format::wording::counted;
use crate::format::words::quote;

pub struct TestPrinter<'a> {
    output: &'a mut Output,
    /// Each input as it is printed, with its separator.
    symbols: Vec<Box<[u8]>>,
    /// The last test and its text. Neighbours share most of their inputs, so that part is kept.
    line: Vec<u8>,
    /// Each input of the last test, and where its text ends.
    last: Vec<(InputId, usize)>,
    cost: Cost,
}

impl<'a> TestPrinter<'a> {
    pub fn start(inputs: &Names<InputId>, output: &'a mut Output) -> io::Result<Self> {
        let symbol = |name| match output.wants_json() {
            true => format!("{},", Value::from(name)),
            false => format!("{} ", quote(name)),
        };
        let symbols = inputs
            .iter()
            .map(|name| symbol(name).into_bytes().into())
            .collect();
        if output.wants_json() {
            output.write_all(br#"{"tests":["#)?;
        }
        Ok(Self {
            output,
            symbols,
            line: Vec::new(),
            last: Vec::new(),
            cost: Cost::default(),
        })
    }

    /// The empty word is no test, and is left out.
    pub fn test(&mut self, test: &[InputId]) -> io::Result<()> {
        let shared = self
            .last
            .iter()
            .zip(test)
            .take_while(|(old, new)| old.0 == **new)
            .count();
        self.last.truncate(shared);
        self.line
            .truncate(self.last.last().map_or(0, |&(_, end)| end));
        for &input in &test[shared..] {
            self.line.extend_from_slice(&self.symbols[input.index()]);
            self.last.push((input, self.line.len()));
        }
        let Some((_separator, text)) = self.line.split_last() else {
            return Ok(());
        };
        if self.output.wants_json() {
            self.output
                .write_all(if self.cost.tests == 0 { b"[" } else { b",[" })?;
            self.output.write_all(text)?;
            self.output.write_all(b"]")?;
        } else {
            self.output.write_all(text)?;
            self.output.write_all(b"\n")?;
        }
        self.cost.tests += 1;
        self.cost.inputs += test.len() as u64;
        Ok(())
    }

    /// Says what the tests cost and what passing them shows. JSON gets the keys of `more` too.
    pub fn finish(self, guarantee: &str, more: Map<String, Value>) -> io::Result<()> {
        if self.output.wants_json() {
            write!(self.output, r#"],"cost":{}"#, self.cost.total())?;
            let keys = [("guarantee".into(), guarantee.into())]
                .into_iter()
                .chain(more);
            for (key, value) in keys {
                write!(self.output, ",{}:{value}", Value::String(key))?;
            }
            writeln!(self.output, "}}")?;
        }
        self.output.flush()?;
        note(describe_cost(self.cost));
        note(guarantee);
        Ok(())
    }
}

pub fn describe_cost(cost: Cost) -> String {
    let (tests, inputs) = (
        counted(cost.tests as usize, "test"),
        counted(cost.inputs as usize, "input"),
    );
    format!("{tests}, {inputs}, cost {}", cost.total())
}
