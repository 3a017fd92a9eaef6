//! Tasks on statecharts.

use crate::tutor::TaskKind;

pub(super) const TASKS: &[TaskKind] = &[];
