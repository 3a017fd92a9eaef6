//! Tests of the machines commands.
