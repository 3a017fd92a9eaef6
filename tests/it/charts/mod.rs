//! Tests of the charts commands.
