//! Figures for charts.

pub fn run() -> anyhow::Result<()> {
    Ok(())
}
