//! A statechart as nested boxes.
//!
//! The children of an OR state stand in a row or a column, with a wire for each transition.
//! Dashed lines part the regions of an AND state. Node `i` is state `i`; edge `j` is transition `j`.

mod arrange;
mod block;
mod column;
mod outline;
mod paint;
mod row;
mod slide;

pub use outline::outline;

use itertools::Itertools;

use super::{Fit, Picture};
use crate::engine::model::StateId;
use crate::engine::model::chart::{Chart, Shape, Tree};
use arrange::{Arranger, Rows};
use block::Block;

const MAX_PARTS: usize = 5000;
/// Labels are wrapped at each of these widths in turn, and the best picture is kept.
const LABEL_WIDTHS: [usize; 6] = [200, 42, 32, 24, 19, 14];

/// The words in a picture.
pub struct Captions {
    /// A label for each transition.
    pub transitions: Vec<String>,
    /// For each state, lines such as its entry actions.
    pub states: Vec<Vec<String>>,
}

/// A line of text inside a box.
struct Remark {
    text: String,
    edge: Option<usize>,
    is_loop: bool,
}

/// A transition between two children of one OR state, or states inside them.
struct Link {
    edge: usize,
    source: StateId,
    target: StateId,
    label: String,
}

/// For each state, what is written in it and what joins its children.
struct Contents {
    remarks: Vec<Vec<Remark>>,
    links: Vec<Vec<Link>>,
}

pub fn boxes(chart: &Chart, captions: &Captions, fit: Fit) -> Picture {
    match arranged(chart, captions, fit) {
        Ok(block) => paint::picture(&block, fit.charset),
        Err(refusal) => Picture::note(&refusal),
    }
}

/// The boxes as a figure.
pub fn boxes_slide(chart: &Chart, captions: &Captions) -> super::Figure {
    let fit = Fit {
        width: super::slide::SLIDE_COLUMNS,
        height: usize::MAX,
        charset: super::Charset::Unicode,
    };
    arranged(chart, captions, fit).map_or_else(
        |refusal| super::Figure::of_text(&refusal, super::Font::PLAIN),
        |block| slide::whole(&block),
    )
}

/// The lowest of several arrangements that are narrow enough, or else the narrowest.
fn arranged(chart: &Chart, captions: &Captions, fit: Fit) -> Result<Block, String> {
    let (states, transitions) = (chart.tree.states().count(), chart.transitions.len());
    let refusal =
        || format!("Too large to draw whole: {states} states and {transitions} transitions.");
    if states + transitions > MAX_PARTS {
        return Err(refusal());
    }
    let contents = Contents::of(chart, captions);
    let styles = itertools::iproduct!(
        [0, 24],
        [Rows::Anywhere, Rows::OutsideRegions, Rows::Nowhere],
        LABEL_WIDTHS
    );
    let tries = (MAX_PARTS / (states + transitions)).pow(2);
    let blocks = styles.take(tries).map(|(slack, rows, label_width)| {
        let arranger = Arranger {
            chart,
            contents: &contents,
            charset: fit.charset,
            label_width,
            rows,
            slack,
        };
        arranger.block(Tree::ROOT, fit.width)
    });
    blocks
        .min_by_key(|block| (block.width.max(fit.width), block.height))
        .ok_or_else(refusal)
}

impl Contents {
    fn of(chart: &Chart, captions: &Captions) -> Self {
        let tree = &chart.tree;
        let remark = |text| Remark {
            text,
            edge: None,
            is_loop: false,
        };
        let named = |states: &[StateId]| tree.names().spell(states).join(", ");
        let of_state = |state: StateId| {
            let default = &chart.behaviour(state).default;
            let is_child = default
                .iter()
                .all(|&target| tree.parent(target) == Some(state));
            let start = (!is_child).then(|| format!("starts in {}", named(default)));
            let lines = captions.states[state.index()].iter().cloned().chain(start);
            lines.map(remark).collect_vec()
        };
        let mut contents = Self {
            remarks: tree.names().ids().map(of_state).collect(),
            links: tree.names().ids().map(|_| Vec::new()).collect(),
        };
        for (edge, (transition, label)) in chart
            .transitions
            .iter()
            .zip(&captions.transitions)
            .enumerate()
        {
            let (source, targets) = (transition.source, &transition.targets[..]);
            let goal = targets
                .iter()
                .copied()
                .reduce(|a, b| tree.around(a, b))
                .unwrap_or(source);
            let around = tree.around(source, goal);
            let ends = tree
                .child_towards(around, source)
                .zip(tree.child_towards(around, goal));
            if let Some((from, to)) = ends.filter(|_| tree.shape(around) == Shape::Or) {
                let inner = [
                    (from != source).then(|| format!("from {}", tree.name(source))),
                    (targets != [to]).then(|| format!("to {}", named(targets))),
                ];
                let label = match inner.iter().flatten().join(" ") {
                    inner if inner.is_empty() => label.clone(),
                    inner => format!("{label} ({inner})"),
                };
                contents.links[around.index()].push(Link {
                    edge,
                    source: from,
                    target: to,
                    label,
                });
                continue;
            }
            let is_loop = targets == [source];
            let text = match targets {
                [] => label.clone(),
                _ if is_loop => label.clone(),
                _ if transition.internal => format!("{label} → {} (internal)", named(targets)),
                _ => format!("{label} → {}", named(targets)),
            };
            contents.remarks[source.index()].push(Remark {
                text,
                edge: Some(edge),
                is_loop,
            });
        }
        contents
    }
}
