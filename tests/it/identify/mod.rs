//! Tests of the identify commands.
