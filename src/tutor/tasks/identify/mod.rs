//! Tasks on telling states apart.

use crate::tutor::TaskKind;

pub(super) const TASKS: &[TaskKind] = &[];
