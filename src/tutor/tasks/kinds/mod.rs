//! Tasks on Moore machines and acceptors.

use crate::tutor::TaskKind;

pub(super) const TASKS: &[TaskKind] = &[];
