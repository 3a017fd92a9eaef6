//! `suite`.
