//! Tasks on extended machines.

use crate::tutor::TaskKind;

pub(super) const TASKS: &[TaskKind] = &[];
