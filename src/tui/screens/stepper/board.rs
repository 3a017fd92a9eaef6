//! The layout of a step that has tables in a row, and pictures in the room that is left.
//!
//! The row is as high in every step, and the graph's room depends on nothing else. So the graph
//! is laid out once, and keeps its places.

use itertools::Itertools;
use ratatui::layout::{Rect, Size};

use super::panes::{Pane, Placed};
use crate::analysis::walkthrough::{Panel, Side};
use crate::draw::Charset;
use crate::tui::canvas::{shares, split_left, split_top};

/// A lower pane shows too little to be of use.
const LEAST_ROWS: u16 = 5;
/// From this width on, the graph may stand beside everything else.
const WIDE: u16 = 150;

pub fn lay_out(
    panes: &[Pane],
    panels: &[Panel],
    area: Rect,
    charset: Charset,
) -> Vec<(usize, Placed)> {
    let size = |panel: usize, room: Size| panes[panel].size(&panels[panel], room, charset);
    let on = |side| panels.iter().positions(move |panel| panel.side == side);
    let (graphs, others): (Vec<_>, Vec<_>) =
        on(Side::Aside).partition(|&panel| matches!(panes[panel], Pane::Picture(..)));

    let rows = size(0, area.as_size()).height;
    // Where there is room to spare, a blank line parts the rows.
    let is_airy = !graphs.is_empty() && (2 * rows - 3) * 5 <= area.height * 2;
    let rows = if is_airy { 2 * rows - 3 } else { rows };
    let (mut top, mut rest) = split_top(
        area,
        if rows + LEAST_ROWS > area.height {
            area.height
        } else {
            rows
        },
    );
    let mut places = Vec::new();
    if let Some(&graph) = graphs.first() {
        let below = split_left(rest, rest.width * 3 / 5);
        let beside = split_left(area, area.width * 11 / 20);
        let fits = |room: Rect| {
            let needed = (room.height > LEAST_ROWS + 4).then(|| size(graph, room.as_size()));
            needed.is_some_and(|needed| needed.width <= room.width && needed.height <= room.height)
        };
        if fits(below.0) {
            places.push((graph, below.0.into()));
            rest = below.1;
        } else if area.width >= WIDE && fits(beside.1) {
            places.push((graph, beside.1.into()));
            (top, rest) = split_top(beside.0, top.height);
        }
    }

    let mut room = top.width.saturating_sub(
        on(Side::Before)
            .map(|panel| size(panel, top.as_size()).width)
            .sum(),
    );
    let is_joined = on(Side::Before).next().is_some() && top.height >= rows;
    let width_in_row = |panel: usize, is_joined: bool| {
        panes[panel].join(is_joined && panels[panel].repeats_labels, is_airy);
        size(panel, top.as_size()).width
    };
    let mut row = vec![(0, width_in_row(0, is_joined))];
    if row[0].1 > room {
        row[0].1 = width_in_row(0, false);
    } else {
        room -= row[0].1;
        let earlier = on(Side::Earlier).map(|panel| (panel, width_in_row(panel, is_joined)));
        row.extend(
            earlier.take_while(|&(_, width)| {
                room.checked_sub(width).map(|left| room = left).is_some()
            }),
        );
        row.extend(on(Side::Before).map(|panel| (panel, width_in_row(panel, false))));
    }
    row.reverse();
    let widths = shares(top.width, row.iter().map(|&(_, width)| width));
    for (&(panel, _), width) in row.iter().zip(widths) {
        let place;
        (place, top) = split_left(top, width);
        places.push((panel, place.into()));
    }

    let sizes = others
        .iter()
        .map(|&panel| size(panel, rest.as_size()))
        .collect_vec();
    let (wide, high) = (
        sizes.iter().map(|size| size.width),
        sizes.iter().map(|size| size.height),
    );
    let side_by_side = rest.height < LEAST_ROWS * sizes.len() as u16
        || wide.clone().sum::<u16>() <= rest.width && high.clone().sum::<u16>() > rest.height
        || rest.width == area.width;
    let lengths = if side_by_side {
        shares(rest.width, wide)
    } else {
        shares(rest.height, high)
    };
    for (&panel, length) in others
        .iter()
        .zip(lengths)
        .filter(|_| rest.height >= LEAST_ROWS)
        .collect_vec()
    {
        let place;
        (place, rest) = if side_by_side {
            split_left(rest, length)
        } else {
            split_top(rest, length)
        };
        places.push((panel, place.into()));
    }
    places
}
