//! Laying all the arrows of a scene between placed boxes.

use itertools::Itertools;

use super::board::{ACROSS, Board, SOLID, UPRIGHT};
use super::route::{
    BEND_COST, COLUMN_COST, Position, ROW_COST, Request, Router, plate_length, plate_room,
};
use crate::draw::plate::Plate;
use crate::draw::sketch::{Bounds, Frame, Point, Side, Sketch, Wire};

/// Placed boxes on a board, and the arrows to lay between them.
pub struct Plan<'a> {
    width: usize,
    height: usize,
    frames: Vec<Frame<'a>>,
    arrows: Vec<(usize, usize, Plate<'a>)>,
    /// Wires that lie on the board already, and its columns at the left that stay empty.
    fixed: (Vec<Wire<'a>>, usize),
}

/// With more arrows than this, speed counts for more than the very best route.
const MOST_UNHURRIED: usize = 20;

impl<'a> Plan<'a> {
    /// Short arrows go first and get the straight ways; loops can go anywhere.
    pub fn new(
        width: usize,
        height: usize,
        frames: Vec<Frame<'a>>,
        mut arrows: Vec<(usize, usize, Plate<'a>)>,
    ) -> Self {
        arrows.sort_by_key(|&(source, target, _)| {
            let (from, to) = (frames[source].bounds, frames[target].bounds);
            (source == target, least_cost(from, to), from.x)
        });
        Self {
            width,
            height,
            frames,
            arrows,
            fixed: Default::default(),
        }
    }

    /// The same, with these wires in its way, and nothing in the first `margin` columns.
    pub fn around(self, wires: Vec<Wire<'a>>, margin: usize) -> Self {
        Self {
            fixed: (wires, margin),
            ..self
        }
    }

    /// Equal for plans that would be wired alike.
    pub fn signature(&self) -> (Vec<Bounds>, Vec<usize>) {
        let plates = self.arrows.iter().map(|arrow| arrow.2.width());
        (
            self.frames.iter().map(|frame| frame.bounds).collect(),
            plates.collect(),
        )
    }

    /// The wired sketch and its cost, if that is below `limit`, or else the number of arrows left unwired.
    /// The arrow that fared worst then
    /// moves up the order, so another call may do better.
    pub fn wire(
        &mut self,
        router: &mut Router,
        limit: usize,
    ) -> Result<(Sketch<'a>, usize), usize> {
        let bounds = |state: usize| self.frames[state].bounds;
        let least = |arrow: &(usize, usize, _)| least_cost(bounds(arrow.0), bounds(arrow.1));
        let mut board = Board::new(self.width, self.height, &self.frames);
        board.cover(
            Bounds {
                x: 0,
                y: 0,
                width: self.fixed.1,
                height: self.height,
            },
            SOLID,
        );
        self.fixed.0.iter().for_each(|wire| board.cover_wire(wire));
        let mut cost: usize = self.arrows.iter().map(least).sum();
        let (mut wires, mut worst) = (Vec::new(), (0, 0));
        for (index, arrow @ &(source, target, ref plate)) in self.arrows.iter().enumerate() {
            cost -= least(arrow);
            let request = Request {
                source: bounds(source),
                target: bounds(target),
                plate,
                two_way: self
                    .arrows
                    .iter()
                    .any(|other| (other.1, other.0) == (source, target)),
                hurried: self.arrows.len() > MOST_UNHURRIED,
            };
            let found = router.route(&board, &request, limit.saturating_sub(cost));
            let laid = found.and_then(|(route, price)| {
                Some((lay(&mut board, &request, &route, source)?, price))
            });
            let Some((wire, price)) = laid else {
                if limit == usize::MAX {
                    worst = (usize::MAX, index);
                }
                break;
            };
            wires.push(wire.with(plate.clone()));
            worst = worst.max((price.saturating_sub(least(arrow)), index));
            cost += price;
        }
        // It passes the straight arrows only if they are all that is in its way.
        let straight = wires.iter().take_while(|wire| wire.path.len() == 2).count();
        let first = if straight < worst.1 { straight } else { 0 };
        if let Some(earlier) = self.arrows.get_mut(first..=worst.1) {
            earlier.rotate_right(1);
        }
        if wires.len() < self.arrows.len() {
            return Err(self.arrows.len() - wires.len());
        }
        let frames = self.frames.clone();
        wires.extend(self.fixed.0.iter().cloned());
        Ok((
            Sketch {
                frames,
                wires,
                ..Sketch::default()
            },
            cost,
        ))
    }
}

/// The columns and rows from one box to another; none where they overlap.
fn distance(a: Bounds, b: Bounds) -> (usize, usize) {
    let columns = a.x.max(b.x).saturating_sub(a.right().min(b.right()));
    (
        columns,
        a.y.max(b.y).saturating_sub(a.bottom().min(b.bottom())),
    )
}

fn is_in_line(a: Bounds, b: Bounds) -> bool {
    matches!(distance(a, b), (0, _) | (_, 0))
}

/// A lower bound on the cost of an arrow.
fn least_cost(from: Bounds, to: Bounds) -> usize {
    let (columns, rows) = distance(from, to);
    columns * COLUMN_COST + rows * ROW_COST + usize::from(!is_in_line(from, to)) * BEND_COST
}

/// A wire that lacks only its labels.
struct Laid {
    source: usize,
    path: Vec<Point>,
    plate_at: Point,
    upright: bool,
}

impl Laid {
    fn with(self, plate: Plate<'_>) -> Wire<'_> {
        Wire {
            upright: self.upright,
            ..Wire::level(self.source, self.path, plate, self.plate_at)
        }
    }
}

/// Puts a route on the board. The search does not see its own trail, so a route that runs into
/// itself is refused here.
fn lay(board: &mut Board, request: &Request, route: &[Position], source: usize) -> Option<Laid> {
    let bends = route
        .iter()
        .tuple_windows()
        .filter(|(a, b)| a.heading != b.heading);
    let bends = bends.map(|(before, _)| board.step(before.cell, before.heading, 1));
    let path = [route.first()?.cell]
        .into_iter()
        .chain(bends)
        .chain([route.last()?.cell])
        .collect_vec();
    let headings = route.iter().map(|position| position.heading).dedup();
    let stretches = path
        .iter()
        .tuple_windows()
        .zip(headings)
        .map(|((&from, &to), heading)| {
            let cells = (1..).map(|count| board.step(from, heading, count));
            (cells.take_while(|&cell| cell != to).collect_vec(), heading)
        });
    let stretches = stretches.collect_vec();

    let unlabelled = route.iter().take_while(|position| !position.labelled);
    let labelled_stretch = unlabelled.map(|position| position.heading).dedup().count() - 1;
    let (cells, heading) = &stretches[labelled_stretch];
    let (before, length) = middle_place(board, request, cells, *heading)?;
    let (corner, width, height) = plate_room(board, request.plate, cells[before], *heading);
    let (x, y) = board.point(corner);
    let room = Bounds {
        x,
        y,
        width,
        height,
    };

    let trail = stretches.iter().flat_map(|(cells, _)| cells).chain(&path);
    let trail = trail.copied().sorted_unstable().collect_vec();
    let covered = trail
        .iter()
        .map(|&cell| board.point(cell))
        .filter(|&(x, y)| room.contains(x, y));
    if covered.count() != length || trail.windows(2).any(|pair| pair[0] == pair[1]) {
        return None;
    }

    board.cover(room, SOLID);
    let mut solid = vec![cells[before], cells[before + length + 1]];
    for (index, (cells, heading)) in stretches.iter().enumerate() {
        for &cell in cells {
            board.cells[cell] |= if heading.is_upright() {
                UPRIGHT
            } else {
                ACROSS
            };
        }
        let level = !heading.is_upright();
        solid.extend(cells.first().filter(|_| level || index == 0));
        solid.extend(
            cells
                .last()
                .filter(|_| level || index + 1 == stretches.len()),
        );
    }
    for &cell in solid.iter().chain(&path) {
        board.cells[cell] |= SOLID;
    }
    let upright = heading.is_upright();
    Some(Laid {
        source,
        path: path.iter().map(|&cell| board.point(cell)).collect(),
        plate_at: (x + usize::from(upright), y),
        upright,
    })
}

/// The place nearest to the middle of a stretch where the plate fits: the index of the cell
/// before it, and the number of cells that it covers.
fn middle_place(
    board: &Board,
    request: &Request,
    cells: &[usize],
    heading: Side,
) -> Option<(usize, usize)> {
    let places = cells.iter().enumerate().filter_map(|(before, &cell)| {
        let length = plate_length(board, request, cell, heading)?;
        (board.is_free(cell) && before + length + 1 < cells.len()).then_some((before, length))
    });
    places.min_by_key(|&(before, length)| (2 * before + length + 2).abs_diff(cells.len()))
}
