//! Random machines, and machines of known shape.

mod inflate;
mod naming;
mod profile;
mod sequence;
mod shapes;

pub use inflate::disguised;
pub use naming::Naming;
pub use profile::{Profile, ProfileError, Wanted};
pub use shapes::{letters, ring, uniform};
