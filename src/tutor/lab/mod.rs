//! A lecturer's round trip: assigning exercises to a class, handing in, and marking.

mod assign;
mod assignment;
mod hand_in;
mod marking;
mod reports;
mod roster;
mod sheet;

pub use assign::{Assigned, Order, assign};
pub use assignment::{Assignment, Lab, Rubric, Set, Terms};
pub use hand_in::HandIn;
pub use marking::{Marked, Marking, Received, mark};
pub use reports::{feedback, gradebook, summary};
pub use roster::{Columns, Person, read_roster, slug};
pub use sheet::{sheet_as_html, sheet_as_text};
