//! The figures of `docs/performance.md`. `cargo bench -- NAME...` runs the named areas.

mod best;
mod charts;
mod commands;
mod drawing;
mod extended;
mod formats;
mod identify;
mod lab;
mod learning;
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
    ("commands", commands::run),
    ("runner", commands::runner),
    ("formats", formats::run),
    ("drawing", drawing::run),
    ("overview", drawing::overview),
    ("identify", identify::run),
    ("suites", suites::run),
    ("best", best::run),
    ("charts", charts::run),
    ("extended", extended::run),
    ("nondet", nondet::run),
    ("learning", learning::run),
    ("lab", lab::run),
];

fn main() -> anyhow::Result<()> {
    let arguments = std::env::args().skip(1);
    let wanted: Vec<_> = arguments.filter(|word| !word.starts_with('-')).collect();
    let chosen = AREAS
        .iter()
        .filter(|area| wanted.is_empty() || wanted.iter().any(|word| word == area.0));
    match chosen.collect::<Vec<_>>()[..] {
        [(name, run)] => {
            println!("\n## {name}");
            run()
        }
        // A child's peak memory starts at its parent's, so each area gets a fresh process.
        ref several => several.iter().try_for_each(|(name, _)| {
            let ended = std::process::Command::new(std::env::current_exe()?)
                .arg(name)
                .status()?;
            anyhow::ensure!(ended.success(), "the figures of {name} failed");
            Ok(())
        }),
    }
}
