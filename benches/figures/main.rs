//! The figures of `docs/performance.md`. `cargo bench -- NAME...` runs the named areas.

mod best;
mod charts;
mod drawing;
mod extended;
mod formats;
mod identify;
mod lab;
mod measure;
mod nondet;
#[cfg(unix)]
#[path = "../../tests/it/terminal/pty.rs"]
#[allow(dead_code, clippy::unwrap_used, reason = "it is the tests' helper")]
mod pty;
mod screens;
mod suites;

type Area = (&'static str, fn() -> anyhow::Result<()>);

const AREAS: &[Area] = &[
    ("screens", screens::run),
    ("formats", formats::run),
    ("drawing", drawing::run),
    ("identify", identify::run),
    ("suites", suites::run),
    ("best", best::run),
    ("charts", charts::run),
    ("extended", extended::run),
    ("nondet", nondet::run),
    ("lab", lab::run),
];

fn main() -> anyhow::Result<()> {
    let arguments = std::env::args().skip(1);
    let wanted: Vec<_> = arguments.filter(|word| !word.starts_with('-')).collect();
    for (name, run) in AREAS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            println!("\n## {name}");
            run()?;
        }
    }
    Ok(())
}
