//! A lecturer's round trip: assigning exercises to a class, handing in, and marking.

mod assign;
mod assignment;
mod gradebook;
mod hand_in;
mod marking;
mod overrides;
mod posed;
mod received;
mod reports;
mod resubmission;
mod roster;
mod sheet;

pub use assign::{Assigned, Order, assign};
pub use assignment::{Assignment, Lab, Set, Terms};
pub use gradebook::gradebook;
pub use hand_in::{HandIn, Response};
pub use marking::{Marked, Marking, MarkingOptions, mark};
pub use overrides::{Override, Overrides, Ruling};
pub use posed::{Concern, PartIndex, PosedAssignment};
pub use received::{Flag, Receipt, Received};
pub use reports::{feedback, summary};
pub use resubmission::{Change, Resubmission};
pub use roster::{Columns, Person, Roster, read_roster, slug};
pub use sheet::{Sheets, sheets};

use sha2::{Digest, Sha256};

/// Called once for each student who is done, from any thread.
pub type OnProgress<'a> = &'a (dyn Fn() + Sync);

/// The first `digits` of the SHA-256 sum, as `sha256sum` prints it.
pub fn digest(content: impl AsRef<[u8]>, digits: usize) -> String {
    let sum = Sha256::digest(content);
    let all = sum.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    (all.take(digits)
        .filter_map(|digit| char::from_digit(digit.into(), 16)))
    .collect()
}
