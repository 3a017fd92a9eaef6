//! The sizes and places of a chart's boxes. Places count from the corner of the block round them.

use itertools::Itertools;

use super::Contents;
use super::block::{Block, Join, Line};
use super::{column, row};
use crate::draw::sketch::ENTRY_WIDTH;
use crate::draw::{Charset, width};
use crate::engine::model::StateId;
use crate::engine::model::chart::{Chart, Shape, Tree};

/// A border and a space.
const MARGIN: usize = 2;
/// A dashed line with a space on each side.
const DIVIDER: usize = 3;
const SHORT_GUARD: usize = 24;

/// Which OR states may have their children in a row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rows {
    Anywhere,
    OutsideRegions,
    Nowhere,
}

pub(super) struct Arranger<'a> {
    pub chart: &'a Chart,
    pub contents: &'a Contents,
    pub charset: Charset,
    pub label_width: usize,
    pub rows: Rows,
    /// The columns that a child leaves free for a neighbour in its row.
    pub slack: usize,
}

impl Arranger<'_> {
    /// Breaks a label between words, and before its actions if it has to be broken at all.
    pub fn wrapped(&self, text: &str) -> Vec<String> {
        let text = self.charset.spell(text.trim());
        let mut lines: Vec<String> = Vec::new();
        // A short guard stays in one piece.
        let guard = text
            .find('[')
            .zip(text.find(']'))
            .filter(|(start, end)| *end < start + SHORT_GUARD);
        let is_gap = |at: &usize| guard.is_none_or(|(start, end)| !(start..end).contains(at));
        let gaps = text
            .match_indices(' ')
            .map(|(at, _)| at)
            .filter(is_gap)
            .chain([text.len()]);
        for word in gaps.scan(0, |start, end| {
            Some(&text[std::mem::replace(start, end + 1)..end])
        }) {
            let is_break = word == "/" && width(&text) > self.label_width && lines.len() == 1;
            match lines.last_mut() {
                Some(line) if !is_break && width(line) + width(word) < self.label_width => {
                    *line += &format!(" {word}")
                }
                _ => lines.push(word.to_owned()),
            }
        }
        lines
    }

    pub fn block(&self, state: StateId, room: usize) -> Block {
        let tree = &self.chart.tree;
        let in_and = tree
            .parent(state)
            .is_some_and(|parent| tree.shape(parent) == Shape::And);
        let is_bare =
            state == Tree::ROOT || in_and && matches!(tree.shape(state), Shape::Or | Shape::Basic);
        let name = self.charset.spell(&tree.names()[state]);
        let mut block = Block {
            state,
            title: match tree.shape(state) {
                Shape::Final => format!("(({name}))"),
                Shape::History { deep } => format!("{name} (H{})", if deep { "*" } else { "" }),
                _ => name.into_owned(),
            },
            has_border: !is_bare,
            height: usize::from(state != Tree::ROOT),
            ..Block::default()
        };
        let margin = if is_bare { 0 } else { MARGIN };
        block.width = margin + width(&block.title);
        for remark in &self.contents.remarks[state.index()] {
            for (row, text) in self.wrapped(&remark.text).into_iter().enumerate() {
                let at = (
                    margin + usize::from(remark.is_loop || row > 0),
                    block.height,
                );
                (block.width, block.height) = (block.width.max(at.0 + width(&text)), at.1 + 1);
                let (edge, is_loop) = (remark.edge, remark.is_loop && row == 0);
                block.lines.push(Line {
                    at,
                    text,
                    edge,
                    is_loop,
                });
            }
        }
        let room = room.saturating_sub(2 * margin);
        match tree.shape(state) {
            Shape::Or => self.alternatives(&mut block, (margin + ENTRY_WIDTH, room), in_and),
            Shape::And => self.tile(&mut block, margin, room),
            _ => {}
        }
        if block.has_border {
            (block.width, block.height) = (block.width + margin, block.height.max(2) + 1);
        }
        block
    }

    fn inside(&self, state: StateId) -> Vec<StateId> {
        let tree = &self.chart.tree;
        tree.children(state)
            .iter()
            .chain(tree.histories(state))
            .copied()
            .collect()
    }

    /// Regions side by side, as many as fit, then on below.
    fn tile(&self, block: &mut Block, left: usize, room: usize) {
        let (mut rows, mut used) = (Vec::<Vec<Block>>::new(), 0);
        for region in self
            .inside(block.state)
            .into_iter()
            .map(|s| self.block(s, room))
        {
            used += DIVIDER + region.width;
            match rows.last_mut().filter(|_| used <= room) {
                Some(row) => row.push(region),
                None => {
                    used = region.width;
                    rows.push(vec![region]);
                }
            }
        }
        let mut levels = Vec::new();
        for (number, row) in rows.into_iter().enumerate() {
            levels.extend((number > 0).then_some(block.height));
            // The names of regions without a border stand on the dashed line.
            let needs_row = number > 0 && row.iter().any(|region| region.has_border);
            let (mut x, top) = (left, block.height + usize::from(needs_row));
            block.height = top + row.iter().map(|region| region.height).max().unwrap_or(1);
            for region in row {
                if x > left {
                    block
                        .dividers
                        .push(((x - 2, top), (x - 2, block.height - 1)));
                }
                let right = x + region.width;
                block.children.push(((x, top), region));
                (block.width, x) = (block.width.max(right), right + DIVIDER);
            }
        }
        let right = block.width - 1;
        block
            .dividers
            .extend(levels.into_iter().map(|y| ((left, y), (right, y))));
    }

    /// The children of an OR state, the default first: in a row if that fits, else in a column.
    fn alternatives(&self, block: &mut Block, (left, room): (usize, usize), is_region: bool) {
        let (links, default) = (
            &self.contents.links[block.state.index()],
            self.chart.default_child(block.state),
        );
        let mut states = self.inside(block.state);
        states.sort_by_key(|&state| state != default);
        let place = |state| {
            states
                .iter()
                .position(|&member| member == state)
                .unwrap_or_default()
        };
        let joins = links.iter().map(|link| Join {
            link,
            ends: [link.source, link.target].map(place),
            label: self.wrapped(&link.label),
        });
        let (joins, room) = (joins.collect_vec(), room.saturating_sub(ENTRY_WIDTH));
        let inner = |at: usize| {
            let lanes = joins
                .iter()
                .filter(|join| (join.first()..=join.last()).contains(&at))
                .count();
            self.block(
                states[at],
                room.saturating_sub(self.slack.max(1 + 2 * lanes)),
            )
        };
        let mut children = (0..states.len()).map(inner).collect_vec();
        children[0].is_default = true;
        let may_be_row =
            self.rows == Rows::Anywhere || self.rows == Rows::OutsideRegions && !is_region;
        match row::spread(&joins, &children, left)
            .filter(|row| may_be_row && row.right() <= left + room)
        {
            Some(row) => row.place(block, &joins, children),
            None => column::place(block, &joins, children, left),
        }
    }
}
