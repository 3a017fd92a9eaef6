//! Figures for formats.

pub fn run() -> anyhow::Result<()> {
    Ok(())
}
