//! Seating states on a grid so that arrows are short and straight.

use itertools::Itertools;

use crate::draw::scene::Scene;
use crate::engine::random::Random;

/// Less than a crossing costs, because the router can often go round.
const CROSSING_GUESS: usize = 50;
/// With more arrows, weighing the crossings of every swap takes too long.
pub const MOST_UNTANGLED: usize = 26;
/// The guess is rounded, so swaps could go round in a circle.
const MOST_SWEEPS: usize = 12;

/// A column and a row of the grid.
pub type Seat = (usize, usize);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Seating {
    /// A guess at what the wiring will cost.
    pub cost: usize,
    /// By state.
    pub seats: Vec<Seat>,
}

pub struct Usher<'a> {
    scene: &'a Scene,
    neighbours: Vec<Vec<usize>>,
    /// The ends of each arrow that is no loop.
    links: Vec<[usize; 2]>,
    /// The states in the order of a depth-first walk, which keeps chains and rings together.
    walk: Vec<usize>,
}

impl<'a> Usher<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let neighbours = scene.neighbours();
        let states = (0..scene.states.len()).rev();
        let mut pending = states
            .sorted_by_key(|&state| scene.states[state].initial)
            .collect_vec();
        let (mut walk, mut seen) = (Vec::new(), vec![false; pending.len()]);
        while let Some(state) = pending.pop() {
            if !std::mem::replace(&mut seen[state], true) {
                walk.push(state);
                pending.extend(neighbours[state].iter().rev());
            }
        }
        Self {
            scene,
            neighbours,
            links: scene
                .spans()
                .map(|(source, target, _)| [source, target])
                .collect(),
            walk,
        }
    }

    /// The different seatings that `tries` starts lead to, best first.
    pub fn seatings(&self, columns: usize, rows: usize, tries: usize) -> Vec<Seating> {
        let snake = |row: usize, step: usize| {
            (
                if row.is_multiple_of(2) {
                    step
                } else {
                    columns - 1 - step
                },
                row,
            )
        };
        let seats = (0..rows).flat_map(|row| (0..columns).map(move |step| snake(row, step)));
        let mut seats = seats.collect_vec();
        let mut random = Random::new(0);
        let seatings = (0..tries).map(|_| {
            // Seats past the number of states are the empty ones.
            let mut by_state = seats.clone();
            for (&state, &seat) in self.walk.iter().zip(&seats) {
                by_state[state] = seat;
            }
            random.shuffle(&mut seats);
            self.improved(by_state)
        });
        seatings.sorted().dedup().collect()
    }

    /// Swaps seats until no swap lowers the `cost` that two states have there.
    fn swap_while_it_helps(&self, seats: &mut [Seat], cost: impl Fn([usize; 2], &[Seat]) -> usize) {
        for _ in 0..MOST_SWEEPS {
            let mut improving = false;
            for a in 0..self.walk.len() {
                for b in a + 1..seats.len() {
                    let before = cost([a, b], seats);
                    seats.swap(a, b);
                    if cost([a, b], seats) < before {
                        improving = true;
                    } else {
                        seats.swap(a, b);
                    }
                }
            }
            if !improving {
                break;
            }
        }
    }

    fn improved(&self, mut seats: Vec<Seat>) -> Seating {
        let states = self.walk.len();
        let length = |[a, b]: [usize; 2], seats: &[Seat]| self.cost(a, seats) + self.cost(b, seats);
        self.swap_while_it_helps(&mut seats, length);
        if self.links.len() <= MOST_UNTANGLED {
            self.swap_while_it_helps(&mut seats, |moved, seats| {
                length(moved, seats)
                    + self.tangle(seats, |link| link.iter().any(|end| moved.contains(end)))
            });
        }
        seats.truncate(states);
        // An empty row or column would only lengthen the arrows.
        let used = |axis: fn(&Seat) -> usize| seats.iter().map(axis).sorted().dedup().collect_vec();
        let (columns, rows) = (used(|seat| seat.0), used(|seat| seat.1));
        let rank = |used: &[usize], at| used.partition_point(|&other| other < at);
        let seats = seats
            .iter()
            .map(|&(x, y)| (rank(&columns, x), rank(&rows, y)))
            .collect_vec();
        let both_ends =
            (0..states).map(|state| self.cost(state, &seats) + self.own_cost(state, seats[state]));
        Seating {
            cost: both_ends.sum::<usize>() / 2 + self.tangle(&seats, |_| true),
            seats,
        }
    }

    /// What the pairs of arrows cost that would cross as straight lines, or as arcs beside one row.
    /// One of each pair is `chosen`.
    fn tangle(&self, seats: &[Seat], chosen: impl Fn([usize; 2]) -> bool) -> usize {
        let ends = |[source, target]: [usize; 2]| (seats[source], seats[target]);
        let links = self.links.iter().copied().enumerate();
        let pairs = links
            .clone()
            .filter(|&(_, one)| chosen(one))
            .flat_map(|(place, one)| {
                let chosen = &chosen;
                let others = links
                    .clone()
                    .filter(move |&(at, other)| at > place || !chosen(other));
                others.map(move |(_, other)| [ends(one), ends(other)])
            });
        let halves = pairs.map(|[(a, b), (c, d)]| match [turn(a, b, c), turn(a, b, d)] {
            [0, 0] => {
                let ((a, b), (c, d)) = ((a.min(b), a.max(b)), (c.min(d), c.max(d)));
                usize::from(a < c && c < b && b < d || c < a && a < d && d < b)
            }
            [one, other] => 2 * usize::from(one * other < 0 && turn(c, d, a) * turn(c, d, b) < 0),
        });
        CROSSING_GUESS * halves.sum::<usize>() / 2
    }

    /// The part of a seating's cost that depends on where one state sits.
    fn cost(&self, state: usize, seats: &[Seat]) -> usize {
        let Some(neighbours) = self.neighbours.get(state) else {
            return 0;
        };
        let arrows = neighbours
            .iter()
            .map(|&other| arrow_cost(seats[state], seats[other]));
        arrows.sum::<usize>() + self.own_cost(state, seats[state])
    }

    /// A machine reads from its initial state at the top left, and on in the order of its states.
    fn own_cost(&self, state: usize, (column, row): Seat) -> usize {
        match self.scene.states[state].initial {
            true => 60 * column + 6 * row,
            false => usize::from(2 * state < self.walk.len()) * (column + row),
        }
    }
}

fn arrow_cost(a: Seat, b: Seat) -> usize {
    let (columns, rows) = (a.0.abs_diff(b.0), a.1.abs_diff(b.1));
    let detour = match (columns, rows) {
        (1, 0) | (0, 1) => 0,
        (_, 0) => 36,
        (0, _) => 48,
        _ => 20,
    };
    22 * columns + 24 * rows + detour
}

/// The side of the line from `a` to `b` on which `c` lies: -1, 0 or 1.
fn turn(a: Seat, b: Seat, c: Seat) -> isize {
    let from_a = |(x, y): Seat| (x as isize - a.0 as isize, y as isize - a.1 as isize);
    let (b, c) = (from_a(b), from_a(c));
    (b.0 * c.1 - b.1 * c.0).signum()
}
