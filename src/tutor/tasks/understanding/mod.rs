//! Tasks that ask why, in any chapter.

mod choice;
mod slip;

pub(super) use choice::KIND as CHOICE;

use crate::tutor::TaskKind;

pub(super) const TASKS: &[TaskKind] = &[CHOICE, slip::KIND];
