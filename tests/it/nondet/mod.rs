//! Tests of the nondet commands.
