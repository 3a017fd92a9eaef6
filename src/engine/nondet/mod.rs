//! Nondeterministic machines and their checking experiments.
