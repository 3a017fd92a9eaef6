//! The program under test, as a system to be learned.

use std::fs::File;
use std::io::Write;
use std::sync::atomic::AtomicBool;

use super::process::{Process, Stopped};
use super::results::stderr_lines;
use super::{Program, Reset, RunError};
use crate::engine::learn::System;
use crate::engine::model::{InputId, Names, Word};
use crate::format::words::write_word;

pub struct BlackBox<'a> {
    program: &'a Program,
    inputs: &'a Names<InputId>,
    stop: &'a AtomicBool,
    /// Gets each answer as it comes, in the form of a [`Log`](super::Log).
    journal: File,
    /// Is told of each input and reset.
    tick: &'a dyn Fn(),
    process: Option<Process<'a>>,
    /// The inputs since the last reset.
    word: Word,
    answer: String,
    /// Why it has broken down, if it has.
    pub trouble: Option<anyhow::Error>,
}

impl<'a> BlackBox<'a> {
    pub fn new(
        program: &'a Program,
        inputs: &'a Names<InputId>,
        stop: &'a AtomicBool,
        journal: File,
        tick: &'a dyn Fn(),
    ) -> Result<Self, RunError> {
        program.check_lines(inputs)?;
        Ok(Self {
            program,
            inputs,
            stop,
            journal,
            tick,
            process: None,
            word: Word::new(),
            answer: String::new(),
            trouble: None,
        })
    }

    fn start_afresh(&mut self) -> Result<(), Stopped> {
        match (&mut self.process, &self.program.reset) {
            (Some(process), Reset::Line { line, answer }) => {
                process.send(line);
                answer
                    .iter()
                    .try_for_each(|_| process.receive().map(drop))?;
            }
            _ => {
                self.process = None;
                self.process
                    .insert(Process::start(self.program, self.stop)?)
                    .greet()?;
            }
        }
        Ok(self.journal.write_all(b"\n").map_err(RunError::Io)?)
    }

    fn ask(&mut self, input: &str) -> Result<(), Stopped> {
        let process = self.process.as_mut().ok_or(RunError::Interrupted)?;
        process.send(input);
        process.receive()?.trim().clone_into(&mut self.answer);
        process.require_silence()?;
        // The space keeps an input that begins with # from being a comment.
        Ok(self
            .journal
            .write_all(format!(" {input}\t{}\n", self.answer).as_bytes())
            .map_err(RunError::Io)?)
    }

    fn unless_stopped(
        &mut self,
        result: Result<(), Stopped>,
        doing: impl FnOnce(&Self) -> String,
    ) -> Option<()> {
        (self.tick)();
        self.trouble = match result {
            Ok(()) => return Some(()),
            Err(Stopped::Broke(why)) => Some(why.into()),
            Err(Stopped::Misbehaved(seen)) => {
                let errors = self
                    .process
                    .as_mut()
                    .map(Process::last_errors)
                    .unwrap_or_default();
                Some(anyhow::anyhow!(
                    "{}, {seen}{}",
                    doing(self),
                    stderr_lines(&errors)
                ))
            }
        };
        None
    }
}

impl System for BlackBox<'_> {
    fn reset(&mut self) -> Option<()> {
        self.word.clear();
        let result = self.start_afresh();
        self.unless_stopped(result, |_| "on a reset".to_owned())
    }

    fn step(&mut self, input: InputId) -> Option<&str> {
        self.word.push(input);
        let result = self.ask(&self.inputs[input]);
        self.unless_stopped(result, |system| {
            format!("at the end of {}", write_word(&system.word, system.inputs))
        })?;
        Some(&self.answer)
    }
}
