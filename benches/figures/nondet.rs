//! Figures for nondet.

pub fn run() -> anyhow::Result<()> {
    Ok(())
}
