//! How far an obligation is from being met.

/// About what it would take to meet an obligation.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Missing {
    /// The further occurrences, each with an identifier after it.
    pub checks: u16,
    /// The inputs that must follow the obligation's own in them.
    pub inputs: u16,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Standing {
    pub missing: Missing,
    /// No occurrence's word is relied on for more inputs.
    pub reach: u8,
}

/// Costs are in parts of a symbol, so that prices can move by little.
pub(super) type Price = i64;
