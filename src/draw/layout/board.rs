//! The cells that wires are routed over, and what already lies on each.

use crate::draw::sketch::{Bounds, ENTRY_WIDTH, Frame, Point, Side, Wire};

/// A level line, which an upright one may cross.
pub const ACROSS: u8 = 1;
/// An upright line, which a level one may cross.
pub const UPRIGHT: u8 = 2;
/// Anything that no line may cross.
pub const SOLID: u8 = ACROSS | UPRIGHT;
/// Part of a box.
pub const FRAME: u8 = 4;
/// Next to a box's left or right side, where an upright line would blur its border.
pub const FLANK: u8 = 8;

/// Cells are numbered row by row. The outermost are solid, so a step from a free cell stays inside.
pub struct Board {
    pub width: usize,
    pub cells: Vec<u8>,
}

impl Board {
    pub fn new(width: usize, height: usize, frames: &[Frame]) -> Self {
        let mut board = Self {
            width,
            cells: vec![SOLID; width * height],
        };
        for row in board.cells.chunks_mut(width).take(height - 1).skip(1) {
            row[1..width - 1].fill(0);
        }
        for frame in frames {
            let Bounds { x, y, width, .. } = frame.bounds;
            board.cover(frame.bounds, SOLID | FRAME);
            for x in [x - 1, x + width] {
                board.cover(
                    Bounds {
                        x,
                        width: 1,
                        ..frame.bounds
                    },
                    FLANK,
                );
            }
            if frame.state.initial {
                // One more cell keeps the entry arrow clear of other lines.
                let (width, height) = (ENTRY_WIDTH + 1, 1);
                board.cover(
                    Bounds {
                        x: x - width,
                        y: y + 1,
                        width,
                        height,
                    },
                    SOLID,
                );
            }
        }
        board
    }

    pub fn cell(&self, (x, y): Point) -> usize {
        y * self.width + x
    }

    pub fn point(&self, cell: usize) -> Point {
        (cell % self.width, cell / self.width)
    }

    /// The cell `count` steps away, which may be off the board.
    pub fn step(&self, cell: usize, side: Side, count: usize) -> usize {
        match side {
            Side::Up => cell.wrapping_sub(count * self.width),
            Side::Down => cell + count * self.width,
            Side::Left => cell.wrapping_sub(count),
            Side::Right => cell + count,
        }
    }

    pub fn has(&self, cell: usize, what: u8) -> bool {
        self.cells.get(cell).is_none_or(|&held| held & what != 0)
    }

    pub fn is_free(&self, cell: usize) -> bool {
        !self.has(cell, SOLID)
    }

    /// Whether a rectangle is empty. One that runs off a side meets the solid rim.
    pub fn is_clear(&self, corner: usize, width: usize, height: usize) -> bool {
        (0..height).all(|row| {
            let start = corner.wrapping_add(row * self.width);
            let cells = self.cells.get(start..start.wrapping_add(width));
            cells.is_some_and(|cells| cells.iter().all(|held| held & SOLID == 0))
        })
    }

    /// Marks a wire's lines, which others may cross, and its corners, ends and labels.
    pub fn cover_wire(&mut self, wire: &Wire) {
        for stretch in wire.path.windows(2) {
            let [from, to] = [stretch[0], stretch[1]];
            let line = if from.1 == to.1 { ACROSS } else { UPRIGHT };
            self.cover(Bounds::between(from, to), line);
            self.cover(
                Bounds::between(from, Side::of(from, to).beside(from)),
                SOLID,
            );
            self.cover(Bounds::between(to, Side::of(to, from).beside(to)), SOLID);
        }
        let plate = wire.plate_bounds();
        self.cover(
            Bounds {
                x: plate.x - 1,
                width: plate.width + 2,
                ..plate
            },
            SOLID,
        );
    }

    pub fn cover(&mut self, bounds: Bounds, what: u8) {
        for y in bounds.y..bounds.y + bounds.height {
            let start = self.cell((bounds.x, y));
            for held in &mut self.cells[start..start + bounds.width] {
                *held |= what;
            }
        }
    }
}
