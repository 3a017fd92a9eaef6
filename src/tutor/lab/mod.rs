//! A lecturer's round trip: assigning exercises to a class, handing in, and marking.

mod assign;
mod assignment;
mod download;
pub mod exports;
mod gradebook;
mod hand_in;
pub mod keys;
mod marking;
mod overrides;
mod paper;
mod posed;
mod received;
mod reports;
mod resubmission;
mod roster;
mod sheet;
mod times;

pub use super::naming::{digest, slug};
pub use assign::{Assigned, Order, assign};
pub use assignment::{Assignment, Lab, Set, Terms};
pub use download::Download;
pub use gradebook::gradebook;
pub use hand_in::{HandIn, Response};
pub use marking::{Marked, Marking, MarkingOptions, mark};
pub use overrides::{Override, Overrides, Ruling};
pub use paper::paper;
pub use posed::{Concern, PartIndex, PosedAssignment};
pub use received::{Arrival, Flag, Receipt, Received, Sorted};
pub use reports::{feedback, summary, to_mark};
pub use resubmission::{Change, Resubmission};
pub use roster::{Columns, Person, Roster, read_roster};
pub use sheet::{Sheets, sheets};
pub use times::{Moment, Times, roughly};

/// Called once for each student who is done, from any thread.
pub type OnProgress<'a> = &'a (dyn Fn() + Sync);
