//! Tests of the judge commands.
