//! The commands on nondeterministic machines and on paths.

mod machines;
mod paths;
mod suites;

use crate::support::{Sandbox, example};

/// A sandbox with the bundled tree as `tree`, and as `mutant` with the paper's transfer fault.
fn with_tree() -> Sandbox {
    let tree = std::fs::read_to_string(example("tree")).unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("mutant", tree.replace("s0 -> s3 :", "s0 -> s1 :"));
    sandbox.write("tree", tree);
    sandbox
}

/// A machine file from transitions between semicolons. It starts in `p`.
fn machine(kind: &str, transitions: &str) -> String {
    let transitions: Vec<_> = transitions.split("; ").collect();
    format!("kind = \"{kind}\"\ninitial = \"p\"\ntransitions = {transitions:?}\n")
}
