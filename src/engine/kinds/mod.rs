//! Conversions between the kinds of machine.
