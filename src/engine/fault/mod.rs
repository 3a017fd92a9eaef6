//! Faulty implementations, and whether a suite catches them.
