//! Tasks on statecharts.

mod configurations;
mod cover;
mod flat_table;
mod flat_transitions;
mod generate;
mod next;
mod order;
mod pairs;
mod paper_rule;
mod rehang;
mod shapes;
mod study;
#[cfg(test)]
mod tests;

pub(super) use study::Study;

use crate::tutor::TaskKind;

pub(super) const TASKS: &[TaskKind] = &[
    shapes::KIND,
    configurations::KIND,
    next::KIND,
    order::KIND,
    rehang::KIND,
    flat_table::KIND,
    flat_transitions::KIND,
    paper_rule::KIND,
    pairs::KIND,
    cover::KIND,
];
