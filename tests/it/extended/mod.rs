//! Tests of the extended commands.
