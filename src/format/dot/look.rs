//! The attributes of nodes and edges that can matter to a machine.

use itertools::Itertools;

use super::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Key {
    Label,
    OuterLabel,
    TailLabel,
    HeadLabel,
    Shape,
    Outlines,
    Style,
    Fill,
    Initial,
    Direction,
    HeadTip,
    TailTip,
    HeadCluster,
    TailCluster,
    /// Tells apart the edges between the same two nodes.
    Identity,
}

impl Key {
    #[inline]
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "label" => Self::Label,
            "xlabel" => Self::OuterLabel,
            "taillabel" => Self::TailLabel,
            "headlabel" => Self::HeadLabel,
            "shape" => Self::Shape,
            "peripheries" => Self::Outlines,
            "style" => Self::Style,
            "fillcolor" => Self::Fill,
            "initial" | "root" => Self::Initial,
            "dir" => Self::Direction,
            "arrowhead" => Self::HeadTip,
            "arrowtail" => Self::TailTip,
            "lhead" => Self::HeadCluster,
            "ltail" => Self::TailCluster,
            "key" => Self::Identity,
            _ => return None,
        })
    }
}

pub(super) type Attribute<'a> = (Key, Value<'a>);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Shape {
    #[default]
    Plain,
    Double,
    /// A point, or no outline.
    Faint,
    Note,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Fill {
    #[default]
    Other,
    Grey,
    /// The colour in which pytransitions shows the state that a machine is in.
    Salmon,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Node<'a> {
    pub label: Option<Value<'a>>,
    pub shape: Shape,
    /// Overrules the shape's own number of outlines.
    outlines: Option<u8>,
    invisible: bool,
    pub fill: Fill,
    pub flagged_initial: bool,
}

impl<'a> Node<'a> {
    #[inline]
    pub fn set(&mut self, (key, value): Attribute<'a>) {
        let is_any = |words: &[&str]| words.iter().any(|word| value.is(word));
        match key {
            Key::Label => self.label = Some(value).filter(|label| label.raw != r"\N"),
            Key::Shape if is_any(&["doublecircle", "doubleoctagon", "tripleoctagon"]) => {
                self.shape = Shape::Double;
            }
            Key::Shape if is_any(&["none", "point", "plain", "plaintext"]) => {
                self.shape = Shape::Faint;
            }
            Key::Shape if value.is("note") => self.shape = Shape::Note,
            Key::Shape => self.shape = Shape::Plain,
            Key::Outlines => self.outlines = value.raw.parse().ok(),
            Key::Style => self.invisible = value.raw.contains("invis"),
            Key::Fill if value.raw.contains("gray") || value.raw.contains("grey") => {
                self.fill = Fill::Grey;
            }
            Key::Fill if value.is("darksalmon") => self.fill = Fill::Salmon,
            Key::Fill => self.fill = Fill::Other,
            Key::Initial => self.flagged_initial = value.is("true"),
            _ => {}
        }
    }

    fn has_two_outlines(&self) -> bool {
        (self.outlines).map_or(self.shape == Shape::Double, |count| count > 1)
    }

    /// Whether it is drawn as pytransitions draws the state that a machine is in.
    pub fn is_current(&self) -> bool {
        self.fill == Fill::Salmon && self.has_two_outlines()
    }

    pub fn is_double(&self) -> bool {
        self.has_two_outlines() && !self.is_current()
    }

    pub fn is_faint(&self) -> bool {
        matches!(self.shape, Shape::Faint | Shape::Note) || self.invisible
    }
}

/// Which ends of an edge have a tip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Direction {
    #[default]
    Forward,
    Back,
    Both,
    Neither,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct EdgeLook<'a> {
    label: Option<Value<'a>>,
    /// Beside the edge, at its tail and at its head.
    side_labels: [Option<Value<'a>>; 3],
    pub invisible: bool,
    direction: Direction,
    blunt_head: bool,
    blunt_tail: bool,
    /// Whether its tail, and its head, stops at a cluster's frame.
    pub at_cluster: [bool; 2],
}

impl<'a> EdgeLook<'a> {
    #[inline]
    pub fn set(&mut self, (key, value): Attribute<'a>) {
        const ORNAMENTS: [&str; 6] = ["none", "dot", "box", "diamond", "tee", "inv"];
        let text = Some(value).filter(|label| !label.raw.trim_start().is_empty());
        match key {
            Key::Label => self.label = text,
            Key::OuterLabel => self.side_labels[0] = text,
            Key::TailLabel => self.side_labels[1] = text,
            Key::HeadLabel => self.side_labels[2] = text,
            Key::Style => self.invisible = value.raw.contains("invis"),
            Key::Direction => {
                self.direction = match value.raw {
                    "back" => Direction::Back,
                    "both" => Direction::Both,
                    "none" => Direction::Neither,
                    _ => Direction::Forward,
                }
            }
            Key::HeadTip => self.blunt_head = value.raw == "none",
            Key::TailTip => self.blunt_tail = ORNAMENTS.iter().any(|tip| value.raw.ends_with(tip)),
            Key::TailCluster => self.at_cluster[0] = text.is_some(),
            Key::HeadCluster => self.at_cluster[1] = text.is_some(),
            _ => {}
        }
    }

    /// The way that the drawn arrow points.
    #[inline]
    pub fn direction(&self) -> Direction {
        use Direction::{Back, Both, Forward, Neither};
        let head = matches!(self.direction, Forward | Both) && !self.blunt_head;
        let tail = matches!(self.direction, Back | Both) && !self.blunt_tail;
        match (head, tail) {
            (true, false) => Forward,
            (false, true) => Back,
            (true, true) => Both,
            (false, false) => Neither,
        }
    }

    /// The text that names the transition.
    #[inline]
    pub fn label(&self) -> Result<Option<Value<'a>>, &'static str> {
        if self.label.is_some() {
            return Ok(self.label);
        }
        let beside = self.side_labels.iter().flatten().copied().at_most_one();
        beside.map_err(|_| "this edge has several texts beside it; put its transition in `label`")
    }
}
