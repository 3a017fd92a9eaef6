//! The full-screen tutor.
