//! A laid-out graph, turned into characters a row at a time.

use std::fmt;
use std::ops::Range;

use super::paint::{Fill, Owner, Painting};
use super::sketch::Sketch;
use super::{Bounds, Charset, clusters};

/// It holds strokes, not cells, so its memory does not grow with its area.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Picture {
    painting: Painting,
    nodes: Vec<(usize, Bounds)>,
    charset: Charset,
    width: usize,
    height: usize,
    crossings: usize,
}

/// The nodes and edges to light up.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    pub nodes: Vec<usize>,
    pub edges: Vec<usize>,
    /// By node, as far as any has a look of its own.
    pub looks: Vec<Look>,
    /// In order, the edges that are drawn faintly.
    pub faded_edges: Vec<usize>,
}

/// How a node looks, whatever the layout.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Look {
    /// The number of its group, which gives it a colour.
    pub group: Option<usize>,
    /// Stands after its name, where the diagram keeps room for that.
    pub tag: String,
    pub is_faded: bool,
}

impl Marks {
    pub fn lit(nodes: Vec<usize>, edges: Vec<usize>) -> Self {
        Self {
            nodes,
            edges,
            ..Self::default()
        }
    }

    pub(super) fn fades(&self, edge: usize) -> bool {
        self.faded_edges.binary_search(&edge).is_ok()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ink {
    /// Arrows, and empty cells.
    Line,
    Label,
    Node,
    LitNode,
    LitEdge,
    Faded,
    /// A node of the group with this number.
    InGroup {
        group: usize,
        is_lit: bool,
    },
}

#[derive(Clone, Copy)]
enum Cell<'a> {
    Character(char),
    /// A wide character is followed by empty texts.
    Text(&'a str),
}

impl Picture {
    pub(super) fn of(sketch: &Sketch, charset: Charset) -> Self {
        let frames = sketch.frames.iter();
        let nodes = frames.filter_map(|frame| Some((frame.state.node?, frame.bounds)));
        let picture = Self::new(Painting::of(sketch), nodes.collect(), charset);
        Self {
            width: picture.width.max(sketch.least_size.0),
            height: picture.height.max(sketch.least_size.1),
            crossings: sketch.crossings(),
            ..picture
        }
    }

    /// Keeps room for a picture.
    pub fn blank(width: usize, height: usize) -> Self {
        Self {
            width,
            height,
            ..Self::default()
        }
    }

    /// A line of ASCII text in place of a graph.
    pub(super) fn note(text: &str) -> Self {
        let mut painting = Painting::default();
        painting.write((0, 0), text, Owner::Nobody);
        Self::new(painting, Vec::new(), Charset::Ascii)
    }

    pub(super) fn new(painting: Painting, nodes: Vec<(usize, Bounds)>, charset: Charset) -> Self {
        let all = || painting.strokes.iter().map(|stroke| stroke.bounds);
        Self {
            width: all().map(|b| b.x + b.width).max().unwrap_or(0),
            height: all().map(|b| b.y + b.height).max().unwrap_or(0),
            crossings: 0,
            painting,
            nodes,
            charset,
        }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    /// The places where one arrow of a graph passes over another.
    pub fn crossings(&self) -> usize {
        self.crossings
    }

    /// Where a node's box is, if the picture shows it.
    pub fn node_bounds(&self, node: usize) -> Option<Bounds> {
        let found = self.nodes.iter().find(|&&(shown, _)| shown == node);
        found.map(|&(_, bounds)| bounds)
    }

    pub fn node_at(&self, x: usize, y: usize) -> Option<usize> {
        let found = self.nodes.iter().find(|(_, bounds)| bounds.contains(x, y));
        found.map(|&(node, _)| node)
    }

    /// The runs of text in those `columns` of row `y` that the picture has. Half of a wide
    /// character becomes a space.
    pub fn row(&self, y: usize, columns: Range<usize>, marks: &Marks) -> Vec<(String, Ink)> {
        let (start, end) = (columns.start, columns.end.min(self.width));
        let mut cells = vec![(Cell::Character(' '), Ink::Line); end.saturating_sub(start)];
        let look = |owner| match owner {
            Owner::Node(Some(node)) => marks.looks.get(node),
            _ => None,
        };
        for stroke in &self.painting.strokes {
            let x = stroke.bounds.x;
            let shown = x.max(start)..(x + stroke.bounds.width).min(end);
            if !stroke.bounds.contains(x, y) || shown.is_empty() {
                continue;
            }
            let ink = self.ink(stroke.owner, look(stroke.owner), marks);
            let covered = &mut cells[shown.start - start..shown.end - start];
            match &stroke.fill {
                Fill::Glyph(glyph) => {
                    let lit = matches!(
                        ink,
                        Ink::LitNode | Ink::LitEdge | Ink::InGroup { is_lit: true, .. }
                    );
                    covered.fill((Cell::Character(glyph.character(self.charset, lit)), ink));
                }
                Fill::Text(text) => write(covered, text, shown.start - x, ink),
                Fill::Tag => {
                    let tag = look(stroke.owner).map_or("", |look| &look.tag);
                    write(covered, tag, shown.start - x, ink);
                }
            }
        }
        let runs = cells.chunk_by(|a, b| a.1 == b.1).map(|run| {
            let mut text = String::with_capacity(run.len());
            for (cell, _) in run {
                match *cell {
                    Cell::Character(character) => text.push(character),
                    Cell::Text(cluster) => text.push_str(cluster),
                }
            }
            (text, run[0].1)
        });
        runs.collect()
    }

    /// The whole picture as lines of text, with the marks showing in its characters.
    pub fn marked_text(&self, marks: &Marks) -> String {
        let mut text = String::new();
        for y in 0..self.height {
            let runs = self.row(y, 0..self.width, marks);
            text.extend(runs.into_iter().map(|(run, _)| run));
            text.truncate(text.trim_end_matches(' ').len());
            text.push('\n');
        }
        text
    }

    fn ink(&self, owner: Owner, look: Option<&Look>, marks: &Marks) -> Ink {
        let marked = |edge: &usize| marks.edges.contains(edge);
        let is_lit = matches!(owner, Owner::Node(Some(node)) if marks.nodes.contains(&node));
        match (owner, look) {
            (_, Some(Look { is_faded: true, .. })) => Ink::Faded,
            (
                _,
                Some(&Look {
                    group: Some(group), ..
                }),
            ) => Ink::InGroup { group, is_lit },
            (Owner::Node(_), _) if is_lit => Ink::LitNode,
            (Owner::Node(_), _) => Ink::Node,
            (Owner::Edge(Some(edge)), _) if marked(&edge) => Ink::LitEdge,
            (Owner::Edge(Some(edge)), _) if marks.fades(edge) => Ink::Faded,
            (Owner::Edge(_), _) => Ink::Label,
            (Owner::Bundle(index), _) => match &self.painting.bundles[index][..] {
                edges if edges.iter().any(marked) => Ink::LitEdge,
                edges @ [_, ..] if edges.iter().all(|&edge| marks.fades(edge)) => Ink::Faded,
                _ => Ink::Line,
            },
            (Owner::Nobody, _) => Ink::Line,
        }
    }
}

/// Fills `cells` with `text`, less its first `skipped` columns.
fn write<'a>(cells: &mut [(Cell<'a>, Ink)], text: &'a str, skipped: usize, ink: Ink) {
    cells.fill((Cell::Character(' '), ink));
    let mut column = 0;
    for (cluster, width) in clusters(text) {
        if let Some(at) = usize::checked_sub(column, skipped) {
            match cells.get_mut(at..at + width) {
                Some([first, rest @ ..]) => {
                    *first = (Cell::Text(cluster), ink);
                    rest.fill((Cell::Text(""), ink));
                }
                Some([]) => {}
                None => break,
            }
        }
        column += width;
    }
}

/// Every line ends in a line break, and none in a space.
impl fmt::Display for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.marked_text(&Marks::default()))
    }
}
