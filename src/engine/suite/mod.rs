//! Building test suites.
