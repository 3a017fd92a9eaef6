//! Imports point down only.

use std::fs;
use std::path::Path;

/// Each module may use those before it.
const FLOORS: [&str; 10] = [
    "platform", "engine", "draw", "format", "analysis", "runner", "tutor", "store", "tui", "cli",
];

fn is_test_code(path: &str) -> bool {
    (path.split('/')).any(|step| ["tests", "tests.rs", "testing.rs"].contains(&step))
}

#[test]
fn only_the_platform_knows_the_system() {
    let files =
        fsmtutor::store::files::files_below(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"))
            .unwrap();
    for (name, path) in files
        .iter()
        .filter(|(name, _)| !name.starts_with("platform/") && !is_test_code(name))
    {
        let text = fs::read_to_string(path).unwrap();
        assert!(
            [
                "cfg(unix",
                "cfg(windows",
                "cfg!(unix",
                "cfg!(windows",
                "not(unix",
                "not(windows",
                "std::os::",
                "rustix"
            ]
            .iter()
            .all(|mark| !text.contains(mark)),
            "{name}"
        );
    }
}

#[test]
fn no_module_uses_one_above_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut upward = Vec::new();
    for (floor, module) in FLOORS.iter().enumerate() {
        for (name, path) in fsmtutor::store::files::files_below(&source.join(module)).unwrap() {
            let text = fs::read_to_string(path).unwrap();
            // A test may build its machine from a file's text.
            let code = text
                .split("#[cfg(test)]\nmod tests {")
                .next()
                .filter(|_| !is_test_code(&name));
            let above = FLOORS[floor + 1..].iter();
            let used = above
                .filter(|above| code.is_some_and(|code| code.contains(&format!("crate::{above}"))));
            upward.extend(used.map(|above| format!("{module}/{name} uses {above}")));
        }
    }
    assert_eq!(upward, [""; 0]);
}
