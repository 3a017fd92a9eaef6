//! Figures for identify.

pub fn run() -> anyhow::Result<()> {
    Ok(())
}
