//! Tasks on paths from the transition matrix.

use crate::tutor::TaskKind;

pub(super) const TASKS: &[TaskKind] = &[];
