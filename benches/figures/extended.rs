//! Figures for extended.

pub fn run() -> anyhow::Result<()> {
    Ok(())
}
