//! Figures for suites.

pub fn run() -> anyhow::Result<()> {
    Ok(())
}
