//! Figures for best.

pub fn run() -> anyhow::Result<()> {
    Ok(())
}
