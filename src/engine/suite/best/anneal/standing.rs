//! How an obligation stands.

/// About what it would take to finish an obligation.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Missing {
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
