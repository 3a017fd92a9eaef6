//! Routing one arrow at a time between placed boxes, by A* search.
//!
//! A position in the search is a cell, a heading, and whether the labels have been laid yet. So
//! a route is found together with room for its labels.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;

use super::board::{ACROSS, Board, FLANK, FRAME, SOLID, UPRIGHT};
use crate::draw::plate::Plate;
use crate::draw::sketch::{Bounds, Point, Side};

/// What a reader pays to follow a line. A cell is twice as high as it is wide.
pub const COLUMN_COST: usize = 2;
pub const ROW_COST: usize = 4;
pub const BEND_COST: usize = 14;
const CROSSING_COST: usize = 120;

pub struct Request<'a> {
    pub source: Bounds,
    pub target: Bounds,
    pub plate: &'a Plate<'a>,
    /// Whether an arrow runs the other way too, so that each should keep to one side.
    pub two_way: bool,
    /// Whether to overrate the way that is left, which finds a fair route much sooner.
    pub hurried: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Position {
    pub cell: usize,
    pub heading: Side,
    pub labelled: bool,
}

impl Position {
    fn index(self) -> usize {
        self.cell * 8 + self.heading as usize * 2 + usize::from(self.labelled)
    }

    fn at(index: usize) -> Self {
        Self {
            cell: index / 8,
            heading: Side::ALL[index / 2 % 4],
            labelled: index % 2 == 1,
        }
    }
}

/// The search's memory, kept from one arrow to the next.
#[derive(Default)]
pub struct Router {
    /// For each position, the least cost found and the position before it.
    reached: Vec<(u32, u32)>,
    touched: Vec<u32>,
    /// The estimate of the whole cost, then the estimate of what is left, then the position.
    queue: BinaryHeap<Reverse<u64>>,
    /// The positions expanded so far: a measure of time that is the same on every computer.
    pub work: usize,
}

/// In place of the cost of an expanded position. Every real cost is higher.
const SETTLED: u32 = 0;
const UNREACHED: (u32, u32) = (u32::MAX, u32::MAX);

impl Router {
    /// The cheapest route that costs less than `limit`, from the source's border to the
    /// target's, with its cost.
    pub fn route(
        &mut self,
        board: &Board,
        request: &Request,
        limit: usize,
    ) -> Option<(Vec<Position>, usize)> {
        for index in self.touched.drain(..) {
            self.reached[index as usize] = UNREACHED;
        }
        self.reached
            .resize(self.reached.len().max(board.cells.len() * 8), UNREACHED);
        self.queue.clear();
        let search = Search { board, request };
        for (start, cost) in search.starts() {
            self.reach(&search, start, cost + 1, u32::MAX);
        }
        while let Some(Reverse(key)) = self.queue.pop() {
            let (estimate, index) = ((key >> 44) as usize, key as u32 & 0xfff_ffff);
            let (here, cost) = (
                Position::at(index as usize),
                self.reached[index as usize].0 as usize,
            );
            if estimate >= limit {
                break;
            } else if cost == SETTLED as usize {
                continue;
            } else if here.labelled && board.has(here.cell, FRAME) {
                return Some((self.route_to(index), cost));
            }
            self.work += 1;
            self.reached[index as usize].0 = SETTLED;
            search.moves(here, |next, price| {
                self.reach(&search, next, cost + price, index)
            });
        }
        None
    }

    fn reach(&mut self, search: &Search, position: Position, cost: usize, before: u32) {
        let index = position.index();
        let known = &mut self.reached[index];
        if (cost as u32) < known.0 {
            *known = (cost as u32, before);
            self.touched.push(index as u32);
            let left = search.least_left(position);
            self.queue.push(Reverse(
                ((cost + left) as u64) << 44 | (left as u64) << 28 | index as u64,
            ));
        }
    }

    fn route_to(&self, end: u32) -> Vec<Position> {
        let before = |&index: &u32| Some(self.reached[index as usize].1).filter(|&b| b != u32::MAX);
        let backwards = std::iter::successors(Some(end), before);
        let mut route = backwards
            .map(|index| Position::at(index as usize))
            .collect_vec();
        route.reverse();
        route
    }
}

struct Search<'a> {
    board: &'a Board,
    request: &'a Request<'a>,
}

impl Search<'_> {
    fn starts(&self) -> impl Iterator<Item = (Position, usize)> {
        let from = self.request.source;
        let level = (from.y + 1..from.bottom())
            .flat_map(move |y| [((from.x, y), Side::Left), ((from.right(), y), Side::Right)]);
        let upright = (from.x + 1..from.right())
            .flat_map(move |x| [((x, from.y), Side::Up), ((x, from.bottom()), Side::Down)]);
        level.chain(upright).map(move |(point, heading)| {
            let start = Position {
                cell: self.board.cell(point),
                heading,
                labelled: false,
            };
            (start, self.port_cost(from, point, heading))
        })
    }

    /// A mild liking for the name's row and for the middle column; two-way pairs stand apart.
    fn port_cost(&self, frame: Bounds, (x, y): Point, heading: Side) -> usize {
        match heading {
            Side::Left | Side::Right => y - frame.y - 1,
            Side::Down if self.request.two_way => (x - frame.x - 1).min(2),
            Side::Up if self.request.two_way => (frame.right() - 1 - x).min(2),
            Side::Up | Side::Down => x.abs_diff(frame.x + frame.width / 2),
        }
    }

    /// A lower bound on the cost from a position to the target.
    fn least_left(&self, position: Position) -> usize {
        let ((x, y), to) = (self.board.point(position.cell), self.request.target);
        let away = [
            y.saturating_sub(to.bottom()),
            to.y.saturating_sub(y),
            x.saturating_sub(to.right()),
            to.x.saturating_sub(x),
        ];
        let (rows, columns) = (away[0] + away[1], away[2] + away[3]);
        let heading = position.heading as usize;
        let aside = if position.heading.is_upright() {
            columns
        } else {
            rows
        };
        let bends = if away[heading ^ 1] > 0 {
            2
        } else {
            usize::from(aside > 0)
        };
        let least = rows * ROW_COST + columns * COLUMN_COST + bends * BEND_COST;
        if self.request.hurried {
            least * 3 / 2
        } else {
            least
        }
    }

    /// Calls `offer` with each position one move on, and the price of the move.
    fn moves(&self, here: Position, mut offer: impl FnMut(Position, usize)) {
        let (board, heading) = (self.board, here.heading);
        let next = board.step(here.cell, heading, 1);
        let (is_plain, at_port) = (board.is_free(here.cell), board.has(here.cell, FRAME));
        if board.has(next, FRAME) {
            if here.labelled
                && is_plain
                && let Some(price) = self.arrival(next, heading)
            {
                offer(Position { cell: next, ..here }, price);
            }
            return;
        }
        if let Some(price) = self.line(next, heading, !at_port) {
            offer(Position { cell: next, ..here }, price);
        }
        // A corner's level side is never a crossing, so it is plain which way the corner turns.
        if (is_plain || heading.is_upright()) && !board.has(next, SOLID | FLANK) {
            let turns = if heading.is_upright() {
                [Side::Left, Side::Right]
            } else {
                [Side::Up, Side::Down]
            };
            let corner = BEND_COST + step_cost(heading) + self.crowding(next, Side::Up);
            for turn in turns {
                let cell = board.step(next, turn, 1);
                if let Some(price) = self.line(cell, turn, turn.is_upright()) {
                    offer(
                        Position {
                            cell,
                            heading: turn,
                            ..here
                        },
                        price + corner,
                    );
                }
            }
        }
        if is_plain
            && !here.labelled
            && let Some(length) = plate_length(board, self.request, here.cell, heading)
        {
            let cell = board.step(here.cell, heading, length + 1);
            let price = (length + 1) * step_cost(heading);
            offer(
                Position {
                    cell,
                    heading,
                    labelled: true,
                },
                price + usize::from(heading.is_upright()) * self.request.plate.text_width,
            );
        }
    }

    /// The price of ending on this cell of a box, if it is on a side of the target.
    fn arrival(&self, cell: usize, heading: Side) -> Option<usize> {
        let (to, (x, y)) = (self.request.target, self.board.point(cell));
        let at_corner = [to.x, to.right()].contains(&x) && [to.y, to.bottom()].contains(&y);
        (to.contains(x, y) && !at_corner)
            .then(|| step_cost(heading) + self.port_cost(to, (x, y), heading))
    }

    /// The price of a straight piece of line in a cell, if one may lie there.
    fn line(&self, cell: usize, heading: Side, may_cross: bool) -> Option<usize> {
        let barred = if heading.is_upright() {
            UPRIGHT | FLANK
        } else {
            ACROSS
        };
        let crosses = !self.board.is_free(cell);
        if self.board.has(cell, barred) || crosses && !may_cross {
            return None;
        }
        Some(
            step_cost(heading)
                + usize::from(crosses) * CROSSING_COST
                + self.crowding(cell, heading),
        )
    }

    /// The extra price of running right beside an upright line, or right along a box.
    fn crowding(&self, cell: usize, heading: Side) -> usize {
        let (what, aside, price) = match heading.is_upright() {
            true => (UPRIGHT, 1, 2 * ROW_COST),
            false => (FRAME, self.board.width, COLUMN_COST),
        };
        usize::from(self.board.has(cell - aside, what) || self.board.has(cell + aside, what))
            * price
    }
}

fn step_cost(heading: Side) -> usize {
    if heading.is_upright() {
        ROW_COST
    } else {
        COLUMN_COST
    }
}

/// The top left cell and the size of the room that a plate needs just after `cell`. Across an
/// upright line that includes a blank on each side.
pub fn plate_room(
    board: &Board,
    plate: &Plate,
    cell: usize,
    heading: Side,
) -> (usize, usize, usize) {
    let (width, height) = (plate.width(), plate.height());
    let across = |cell| board.step(cell, Side::Left, plate.text_width / 2 + 1);
    match heading {
        Side::Right => (cell + 1, width, height),
        Side::Left => (board.step(cell, heading, width), width, height),
        Side::Down => (across(cell + board.width), plate.text_width + 2, height),
        Side::Up => (
            across(board.step(cell, heading, height)),
            plate.text_width + 2,
            height,
        ),
    }
}

/// The cells of the line that the plate covers, if it fits after `cell` with some line after it.
pub fn plate_length(board: &Board, request: &Request, cell: usize, heading: Side) -> Option<usize> {
    let upright = heading.is_upright();
    if upright && (request.source == request.target || !request.plate.can_stand_upright()) {
        return None;
    }
    let (corner, width, height) = plate_room(board, request.plate, cell, heading);
    let length = if upright { height } else { width };
    let fits = board.is_clear(corner, width, height) && {
        let after = board.step(cell, heading, length + 1);
        !board.has(after, SOLID | FLANK)
    };
    fits.then_some(length)
}
