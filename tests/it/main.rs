//! Tests of the built program, in one binary so that it links once.
#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic)]

mod charts;
mod contract;
mod course;
mod extended;
mod floors;
mod identify;
mod judge;
mod lab;
mod limits;
mod machines;
#[cfg(unix)]
mod manual;
mod nondet;
mod peers;
mod silent;
mod suites;
mod support;
#[cfg(unix)]
mod terminal;
mod version_1;
mod wrong_answers;
