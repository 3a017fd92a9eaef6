//! What is kept on disk between runs.

pub mod archive;
pub mod courses;
mod documents;
mod draft;
pub mod edits;
pub mod files;
pub mod lab;
mod location;
pub mod machine_file;
mod mastery;
pub mod mistakes;
pub mod practice;
mod progress;
mod saver;
mod stamp;
mod student;
pub mod suites;
mod versioned;

pub use documents::{Document, Documents, Trouble};
pub use draft::{Attempt, Draft};
pub use location::{data_folder, profile_folder};
pub use mastery::Ending;
pub use progress::{Mastery, Progress, Record, Tally};
pub use saver::{News, Saver};
pub use stamp::{Latest, Stamp};
pub use student::Student;
