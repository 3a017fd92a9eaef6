//! Tasks on nondeterministic machines.

use crate::tutor::TaskKind;

pub(super) const TASKS: &[TaskKind] = &[];
