//! Tests of the suites commands.
