//! Any tree as an outline: one node a row, with lines that show the branches.

use std::io;
use std::ops::Range;

use crate::draw::{Charset, width};

/// What is said at a leaf.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ending {
    /// Whether the leaf ends a word that was sought.
    pub success: bool,
    /// Why the branch ends here.
    pub reason: String,
}

impl Ending {
    /// The reason, after a sign for success or failure.
    pub fn text(&self, charset: Charset) -> String {
        let mark = match self.success {
            true => charset.pick("✓", "ok"),
            false => charset.pick("✗", "x"),
        };
        format!("{mark} {}", charset.spell(&self.reason))
    }
}

/// What is shown of the selected node.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Details {
    /// The inputs that lead to it.
    pub word: String,
    /// A table, its headings first.
    pub rows: Vec<Vec<String>>,
}

/// A tree whose nodes are numbered from the root, 0, each after its parent.
pub trait Outline {
    /// How many nodes there are.
    fn node_count(&self) -> usize;
    /// The node above; `None` for the root.
    fn parent(&self, node: usize) -> Option<usize>;
    /// The nodes below, which are numbered in a row.
    fn children(&self, node: usize) -> Range<usize>;
    /// The label on the way into a node.
    fn edge(&self, node: usize) -> String;
    /// What is written at a node.
    fn text(&self, node: usize) -> String;
    /// What is said at a node, if it ends its branch.
    fn ending(&self, node: usize) -> Option<Ending>;

    /// What is said beside a node that goes on.
    fn remark(&self, _node: usize) -> Option<String> {
        None
    }

    /// The number of the group of states that a node stands for, which gives it a colour.
    fn group(&self, _node: usize) -> Option<usize> {
        None
    }
}

/// An outline that has more to say of each node.
pub trait Detailed: Outline {
    /// What a panel beside the tree says of a node.
    fn details(&self, node: usize) -> Details;
}

/// An outline as it stood when it had only so many nodes.
pub struct FirstNodes<'a, O: ?Sized>(pub &'a O, pub usize);

impl<O: Outline + ?Sized> Outline for FirstNodes<'_, O> {
    fn node_count(&self) -> usize {
        self.1
    }

    fn parent(&self, node: usize) -> Option<usize> {
        self.0.parent(node)
    }

    fn children(&self, node: usize) -> Range<usize> {
        let all = self.0.children(node);
        all.start.min(self.1)..all.end.min(self.1)
    }

    fn edge(&self, node: usize) -> String {
        self.0.edge(node)
    }

    fn text(&self, node: usize) -> String {
        self.0.text(node)
    }

    fn ending(&self, node: usize) -> Option<Ending> {
        self.0.ending(node)
    }

    fn remark(&self, node: usize) -> Option<String> {
        self.0.remark(node)
    }

    fn group(&self, node: usize) -> Option<usize> {
        self.0.group(node)
    }
}

/// The nodes from top to bottom, without those below a folded one.
pub fn rows<O: Outline + ?Sized>(
    outline: &O,
    is_folded: impl Fn(usize) -> bool,
) -> impl Iterator<Item = usize> {
    let mut pending = vec![0];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        if !is_folded(node) {
            pending.extend(outline.children(node).rev());
        }
        Some(node)
    })
}

/// What stands before a node's text, one piece for each level from the top. A child's lines start
/// under its parent's text.
pub fn branch<O: Outline + ?Sized>(outline: &O, node: usize, charset: Charset) -> Vec<String> {
    let mut pieces = Vec::new();
    let mut below = node;
    while let Some(above) = outline.parent(below) {
        let edge = outline.edge(below);
        let edge = charset.spell(&edge);
        let is_last = outline.children(above).end == below + 1;
        let dash = charset.pick('─', '-');
        let indent = width(&edge) + 3;
        pieces.push(match (below == node, is_last) {
            (true, true) => format!("{}{dash}{edge}{dash} ", charset.pick('└', '`')),
            (true, false) => format!("{}{dash}{edge}{dash} ", charset.pick('├', '|')),
            (false, true) => format!(" {:indent$}", ""),
            (false, false) => format!("{}{:indent$}", charset.pick('│', '|'), ""),
        });
        below = above;
    }
    pieces.reverse();
    pieces
}

/// Writes the tree with a line for each node, indented by its depth.
pub fn write_outline(
    outline: &(impl Outline + ?Sized),
    charset: Charset,
    out: &mut impl io::Write,
) -> io::Result<()> {
    /// Reasons line up here, as far as the rows allow.
    const REASON_COLUMN: usize = 44;
    for node in rows(outline, |_| false) {
        let mut row = branch(outline, node, charset).concat();
        row.push_str(&charset.spell(&outline.text(node)));
        if let Some(ending) = outline.ending(node) {
            let gap = REASON_COLUMN.saturating_sub(width(&row)).max(2);
            row.extend(std::iter::repeat_n(' ', gap));
            row.push_str(&ending.text(charset));
        }
        writeln!(out, "{row}")?;
    }
    Ok(())
}
