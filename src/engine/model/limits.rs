//! The stated limits. Input past one is refused before any large work starts.

/// The largest file that is read.
pub const MAX_FILE_BYTES: u64 = 1 << 30;
/// The most transitions, or cells of a table, that a machine may have.
pub const MAX_TRANSITIONS: usize = 50_000_000;
/// How deep states, expressions and brackets may nest.
pub const MAX_NESTING: usize = 200;

/// A machine would have more than [`MAX_TRANSITIONS`] transitions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the machine is past the limit of 50 million transitions (states times inputs)")]
pub struct TooLarge;

impl TooLarge {
    /// The number of cells in a table of this shape, if that is within the limit.
    pub fn check(states: usize, inputs: usize) -> Result<usize, TooLarge> {
        let cells = states.checked_mul(inputs).ok_or(TooLarge)?;
        if cells.max(states).max(inputs) > MAX_TRANSITIONS {
            return Err(TooLarge);
        }
        Ok(cells)
    }
}
