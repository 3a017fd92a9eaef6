//! Tests of the commands that build and run suites.

mod learn;
mod real_systems;
mod run;
mod suite;
