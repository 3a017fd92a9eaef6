//! A chart's picture, with its labels in our notation.

use super::{Detail, Words};
use crate::draw::chart::{Captions, boxes, outline};
use crate::draw::{Charset, Fit, Picture};
use crate::engine::chart::Row;
use crate::engine::model::StateId;
use crate::engine::model::chart::{Chart, Shape};

impl Words<'_> {
    /// A tree of states as an outline, a line for each row.
    pub fn tree(self, rows: &[Row], with_shapes: bool, charset: Charset) -> Vec<String> {
        let tree = &self.0.tree;
        let line = |(branches, row): (String, &Row)| match tree.shape(row.state) {
            shape if with_shapes && shape != Shape::Basic => {
                format!("{branches}{} ({shape})", tree.name(row.state))
            }
            _ => branches + tree.name(row.state),
        };
        outline(rows, charset)
            .into_iter()
            .zip(rows)
            .map(line)
            .collect()
    }

    /// `entry / …`, `exit / …` and `initial / …`, for those that the state has.
    pub fn state_actions(self, state: StateId) -> Vec<String> {
        let behaviour = self.0.behaviour(state);
        let blocks = [
            ("entry", &behaviour.entry),
            ("exit", &behaviour.exit),
            ("initial", &behaviour.on_default),
        ];
        let blocks = blocks.into_iter().filter(|(_, block)| !block.is_empty());
        blocks
            .map(|(word, block)| format!("{word} / {}", self.statements(block, None)))
            .collect()
    }
}

/// With `numbered`, each label starts with its transition's name, as in `t3:`.
pub(super) fn captions(chart: &Chart, detail: Detail, numbered: bool) -> Captions {
    let words = Words(chart);
    let label = |transition| match words.label(chart.transition(transition), detail) {
        label if numbered => format!("{transition}: {label}"),
        label => label,
    };
    let actions = |state| match detail {
        Detail::Actions => words.state_actions(state),
        Detail::Guard => Vec::new(),
    };
    Captions {
        transitions: chart.transition_ids().map(label).collect(),
        states: chart.tree.names().ids().map(actions).collect(),
    }
}

/// The nested boxes, with all that their labels say.
pub fn picture(chart: &Chart, numbered: bool, fit: Fit) -> Picture {
    boxes(chart, &captions(chart, Detail::Actions, numbered), fit)
}

/// The picture with as much of its labels as `fit` has room for, or else with their guards.
pub fn fitted(chart: &Chart, fit: Fit) -> Picture {
    let whole = picture(chart, false, fit);
    if whole.width() <= fit.width && whole.height() <= fit.height {
        return whole;
    }
    let short = boxes(chart, &captions(chart, Detail::Guard, false), fit);
    let is_better = short.height() < whole.height()
        || short.width() < whole.width() && whole.width() > fit.width;
    if is_better { short } else { whole }
}
