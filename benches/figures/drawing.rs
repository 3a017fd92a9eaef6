//! Figures for drawing.

pub fn run() -> anyhow::Result<()> {
    Ok(())
}
