//! The course: exercises, their variants, and the checking of answers.
