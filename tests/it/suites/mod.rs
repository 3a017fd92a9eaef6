//! Tests of the commands that build and run suites.

mod run;
mod suite;
