//! Reads the characters of a picture back into a table, as a person would: by following lines.
//!
//! It knows nothing of the layouts. Names must hold no character of the ASCII line art, and each
//! label must end in a slash and a digit.

use itertools::Itertools;

use crate::draw::{clusters, width};

type At = (isize, isize);

const UP: At = (0, -1);
const DOWN: At = (0, 1);
const LEFT: At = (-1, 0);
const RIGHT: At = (1, 0);

fn step(at: At, way: At) -> At {
    (at.0 + way.0, at.1 + way.1)
}

fn back(way: At) -> At {
    (-way.0, -way.1)
}

/// What a picture says. Labels have lost their spaces, because a row may break at one.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Reading {
    /// The lines of each box's title, and whether an entry arrow points at it.
    pub states: Vec<(Vec<String>, bool)>,
    /// The source's name, the label and the target's name.
    pub transitions: Vec<(String, String, String)>,
}

struct Page {
    cells: Vec<Vec<String>>,
    /// Every character must be used exactly once.
    used: Vec<Vec<bool>>,
    /// Top left and bottom right corners.
    boxes: Vec<(At, At)>,
}

pub fn read(text: &str) -> Reading {
    let cells = text.lines().map(|line| {
        let cells = clusters(line).flat_map(|(cluster, cells)| {
            std::iter::once(cluster.to_owned()).chain(vec![String::new(); cells - 1])
        });
        cells.collect_vec()
    });
    let cells = cells.collect_vec();
    let used = cells
        .iter()
        .map(|row| row.iter().map(|cell| cell == " ").collect())
        .collect();
    let mut page = Page {
        cells,
        used,
        boxes: Vec::new(),
    };
    let places = page
        .cells
        .iter()
        .zip(0..)
        .flat_map(|(row, y)| (0..row.len() as isize).map(move |x| (x, y)));
    page.boxes = places.filter_map(|at| page.box_at(at)).collect();

    let mut reading = Reading::default();
    let mut transitions = Vec::new();
    for state in 0..page.boxes.len() {
        let (title, loops) = page.inside(state);
        transitions.push((state, loops, state));
        for (port, way) in page.ports(state) {
            let (labels, target) = page.follow(port, way);
            assert!(!labels.is_empty(), "an arrow has no label");
            transitions.push((state, labels, target));
        }
        reading.states.push((title, false));
    }
    for (state, (corner, _)) in page.boxes.clone().into_iter().enumerate() {
        let (tail, head) = (step(corner, (-2, 1)), step(corner, (-1, 1)));
        if page.is(head, "►>") && !page.used[head.1 as usize][head.0 as usize] {
            assert!(page.is(tail, "─-") && page.is(step(tail, LEFT), " "));
            page.take(tail);
            page.take(head);
            reading.states[state].1 = true;
        }
    }
    assert!(
        page.used.iter().flatten().all(|&used| used),
        "stray characters"
    );
    let name = |state: usize| reading.states[state].0[0].clone();
    for (source, labels, target) in transitions {
        let mut label = String::new();
        for character in labels.chars().filter(|&c| c != ' ') {
            label.push(character);
            if is_whole(&label) {
                reading
                    .transitions
                    .push((name(source), std::mem::take(&mut label), name(target)));
            }
        }
        assert_eq!(label, "", "a part of a label");
    }
    reading.states.sort();
    reading.transitions.sort();
    reading
}

fn is_whole(label: &str) -> bool {
    matches!(label.as_bytes(), [.., b'/', digit] if digit.is_ascii_digit())
}

impl Page {
    fn cell(&self, (x, y): At) -> &str {
        let row = self.cells.get(y as usize);
        row.and_then(|row| row.get(x as usize))
            .map_or(" ", String::as_str)
    }

    fn is(&self, at: At, any_of: &str) -> bool {
        !self.cell(at).is_empty() && any_of.contains(self.cell(at))
    }

    fn is_text(&self, at: At) -> bool {
        !self.is(at, " ─│╭╮╰╯┬┴├┤┌┐└┘▲▼◄►↺-|.'+^v<>@")
    }

    fn take(&mut self, at: At) -> String {
        if !self.is(at, " ") {
            let used = std::mem::replace(&mut self.used[at.1 as usize][at.0 as usize], true);
            assert!(!used, "two things share {at:?}");
        }
        self.cell(at).to_owned()
    }

    /// The first cell from `at` on that is none of `over`.
    fn past(&self, mut at: At, way: At, over: &str) -> At {
        at = step(at, way);
        while self.is(at, over) {
            at = step(at, way);
        }
        at
    }

    fn box_at(&self, at: At) -> Option<(At, At)> {
        self.is(at, "┌+").then_some(())?;
        let (right, below) = (self.past(at, RIGHT, "─┴-"), self.past(at, DOWN, "│┤|"));
        let far = self.past(below, RIGHT, "─┬-");
        let is_closed = self.is(right, "┐+") && self.is(below, "└+") && self.is(far, "┘+");
        (is_closed && far == self.past(right, DOWN, "│├|") && far.1 > at.1 + 1).then_some((at, far))
    }

    /// The title of a box, and the labels of the loops in it.
    fn inside(&mut self, state: usize) -> (Vec<String>, String) {
        let (near, far) = self.boxes[state];
        let (mut title, mut loops) = (Vec::new(), String::new());
        for y in near.1..=far.1 {
            let row = (near.0..=far.0).map(|x| self.take((x, y))).collect_vec();
            let line = row[1..row.len() - 1].concat();
            match line.trim() {
                line if line.is_empty() || y == near.1 || y == far.1 => {}
                line if line.starts_with(['↺', '@']) || !loops.is_empty() => {
                    loops += line.trim_start_matches(['↺', '@'])
                }
                line => title.push(line.to_owned()),
            }
        }
        (title, loops)
    }

    /// The sides on which the piece of line in a cell goes on.
    fn arms(&self, at: At) -> Vec<At> {
        // An ASCII corner turns to the one side that has a level line or a head.
        let level = |(way, line): &(At, &str)| self.is(step(at, *way), line);
        let turn = || {
            [(LEFT, "-<"), (RIGHT, "->")]
                .into_iter()
                .filter(level)
                .exactly_one()
                .unwrap()
                .0
        };
        match self.cell(at) {
            "─" | "-" => vec![LEFT, RIGHT],
            "│" | "|" => vec![UP, DOWN],
            "╭" => vec![DOWN, RIGHT],
            "╮" => vec![DOWN, LEFT],
            "╰" => vec![UP, RIGHT],
            "╯" => vec![UP, LEFT],
            "." => vec![DOWN, turn()],
            "'" => vec![UP, turn()],
            _ => Vec::new(),
        }
    }

    /// The cells of a box's border that a line leaves, each with its way out.
    fn ports(&self, state: usize) -> Vec<(At, At)> {
        let (near, far) = self.boxes[state];
        let level =
            (near.1 + 1..far.1).flat_map(|y| [((near.0, y), LEFT, "┤"), ((far.0, y), RIGHT, "├")]);
        let upright =
            (near.0 + 1..far.0).flat_map(|x| [((x, near.1), UP, "┴"), ((x, far.1), DOWN, "┬")]);
        let ports = level.chain(upright).filter(|&(at, way, port)| {
            let outside = step(at, way);
            let leaves =
                self.box_holding(outside).is_none() && self.arms(outside).contains(&back(way));
            assert!(
                self.is(at, "-|") || leaves == self.is(at, port),
                "a false port at {at:?}"
            );
            leaves
        });
        ports.map(|(at, way, _)| (at, way)).collect()
    }

    fn box_holding(&self, (x, y): At) -> Option<usize> {
        self.boxes
            .iter()
            .position(|(near, far)| (near.0..=far.0).contains(&x) && (near.1..=far.1).contains(&y))
    }

    /// Follows a line to its head. Gives the labels met, and the box that it points at.
    fn follow(&mut self, mut at: At, mut way: At) -> (String, usize) {
        let mut labels = String::new();
        loop {
            at = step(at, way);
            let (head, is_level) = match way {
                UP => ("▲^", false),
                DOWN => ("▼v", false),
                LEFT => ("◄<", true),
                _ => ("►>", true),
            };
            let arms = self.arms(at);
            if self.is(at, head) {
                self.take(at);
                return (
                    labels,
                    self.box_holding(step(at, way))
                        .expect("a head points at nothing"),
                );
            } else if arms.contains(&back(way)) {
                self.take(at);
                way = arms.into_iter().find(|&arm| arm != back(way)).unwrap();
            } else if is_level && arms == [UP, DOWN] {
                // It passes behind an upright line.
            } else {
                assert_eq!(labels, "", "a line breaks off at {at:?}");
                (labels, at) = match is_level {
                    true if self.is(at, "┬+") => self.fork(at, way),
                    true => self.level_label(at, way),
                    false => self.upright_labels(at, way),
                };
            }
        }
    }

    /// The words of a row that start at `at` or reach over it, with single spaces between them.
    fn words(&mut self, at: At) -> String {
        let end = |way: At| {
            let mut end = at;
            loop {
                let next = step(end, way);
                match (
                    self.is_text(next),
                    self.is_text(end) && self.is(next, " ") && self.is_text(step(next, way)),
                ) {
                    (false, false) => return end.0,
                    _ => end = next,
                }
            }
        };
        let words: String = (end(LEFT)..=end(RIGHT))
            .map(|x| self.take((x, at.1)))
            .collect();
        assert_ne!(words.trim(), "", "no label at {at:?}");
        words
    }

    /// A row of labels on a level line, with the rows that go on with it, and its last cell.
    fn level_label(&mut self, first: At, way: At) -> (String, At) {
        let mut last = first;
        while !self.is(step(last, way), "─-◄<►>") {
            assert!(
                (last.0 - first.0).abs() < 500,
                "a line breaks off at {first:?}"
            );
            last = step(last, way);
        }
        let mut start = self.past(step(first.min(last), LEFT), RIGHT, " ");
        let mut labels = self.words(start);
        let padding = start.0 - first.0.min(last.0);
        let span = width(&labels) as isize + 2 * padding;
        assert!(
            padding <= 1 && span == (last.0 - first.0).abs() + 1,
            "a gap beside {start:?}"
        );
        start.0 += 2;
        while !is_whole(&labels) {
            start.1 += 1;
            labels += &self.words(start);
        }
        (labels, last)
    }

    fn upright_labels(&mut self, mut at: At, way: At) -> (String, At) {
        let mut rows = vec![self.words(at)];
        while !self.is(step(at, way), "│|▲^▼v") {
            at = step(at, way);
            rows.push(self.words(at));
        }
        if way == UP {
            rows.reverse();
        }
        (rows.concat(), at)
    }

    /// The labels on the branches of a fork, and the cell where they join.
    fn fork(&mut self, top: At, way: At) -> (String, At) {
        let (mut labels, mut join) = (String::new(), None);
        for y in top.1.. {
            let opening = (top.0, y);
            if let (true, Some(x)) = (self.is(opening, "│|"), join) {
                self.take(opening);
                assert!("│|".contains(&self.take((x, y))));
                continue;
            }
            let mut at = step(opening, way);
            while self.is(at, "─-") {
                self.take(at);
                at = step(at, way);
            }
            let (row, last) = self.level_label(at, way);
            labels += &row;
            let closing = self.past(last, way, "─-");
            for x in closing.0.min(last.0) + 1..closing.0.max(last.0) {
                self.take((x, y));
            }
            assert_eq!(closing.0, *join.get_or_insert(closing.0));
            let ends = self.take(opening.min(closing)) + &self.take(opening.max(closing));
            match &*ends {
                "╰╯" | "''" => break,
                ends => assert!(["┬┬", "├┤", "++"].contains(&ends)),
            }
        }
        (labels, (join.unwrap(), top.1))
    }
}

#[test]
fn a_picture_that_lacks_any_one_character_reads_differently() {
    let lines = [
        "  ┌───┐        ┌────┐",
        "─►│ A ├─ a/0 ─►│ B  │",
        "  └─┬─┘        │↺b/1│",
        "    ╰─ b/0 ───►│    │",
        "               └────┘",
    ];
    let text = lines.join("\n");
    let whole = read(&text);
    assert_eq!(whole.transitions.len(), 3);
    for (at, character) in text.match_indices(|c: char| !c.is_whitespace()) {
        let damaged = format!("{} {}", &text[..at], &text[at + character.len()..]);
        let reading = std::panic::catch_unwind(|| read(&damaged));
        assert_ne!(reading.as_ref().ok(), Some(&whole), "\n{damaged}");
    }
}
