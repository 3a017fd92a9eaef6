//! Tasks that ask why, in any chapter.

mod choice;
mod free_text;
mod slip;

pub(super) use choice::KIND as CHOICE;
pub(super) use free_text::KIND as FREE_TEXT;

use crate::tutor::TaskKind;

pub(super) const TASKS: &[TaskKind] = &[CHOICE, FREE_TEXT, slip::KIND];
