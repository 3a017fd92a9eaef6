//! Walks from the transition matrix.
