//! Tasks on test suites.

use crate::tutor::TaskKind;

pub(super) const TASKS: &[TaskKind] = &[];
