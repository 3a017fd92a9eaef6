//! A graph in a pane: whole and panned, or one state with its neighbours.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use ratatui::layout::{Position, Rect, Size};

use super::layouts::Layout;
use super::scroll::Scroll;
use crate::analysis::{Folded, Overview};
use crate::draw::{self, Charset, Diagram, Fit, Ink, Marks, Picture, Remarks, Role};
use crate::engine::model::{Automaton, StateId};
use crate::tui::canvas::{Canvas, cells};
use crate::tui::keys::{Action, Offer};

pub fn fit(room: Size, charset: Charset) -> Fit {
    Fit {
        width: room.width.into(),
        height: room.height.into(),
        charset,
    }
}

/// The layout for the inside of a pane of this size.
pub fn fit_in(pane: Size, charset: Charset) -> Fit {
    let inside = Size::new(pane.width.saturating_sub(2), pane.height.saturating_sub(2));
    fit(inside, charset)
}

enum Source {
    Diagram(Arc<Diagram>),
    /// Too large to be drawn whole.
    Large(Arc<Automaton>, Remarks),
    /// The overview stands for the whole, and one state has all its arrows.
    Folded(Arc<Folded>, Arc<Automaton>),
    /// Laid out by its owner, and always shown whole.
    Own(Arc<dyn Fn(Fit) -> Picture + Send + Sync>),
}

/// What a picture was laid out for: the room, and the node in the middle if it is not the whole.
type Purpose = (Fit, Option<usize>);

pub struct GraphPane {
    source: Source,
    /// The user's choice between one state and the whole. Without it, the room decides.
    wants_one: Option<bool>,
    shows_one: Cell<bool>,
    pictures: RefCell<Vec<(Purpose, Layout)>>,
    across: Scroll,
    down: Scroll,
    drawn: RefCell<Option<(Rect, Rc<Picture>)>>,
}

impl GraphPane {
    pub fn new(diagram: impl Into<Arc<Diagram>>) -> Self {
        Self::on(Source::Diagram(diagram.into()))
    }

    /// Node `i` is state `i`, and edge `j` is transition `j`.
    pub fn of(machine: &Arc<Automaton>) -> Self {
        Self::annotated(machine, Rc::new(|_| None))
    }

    /// As [`GraphPane::of`], but a real model has its noise folded away.
    pub fn folding(machine: &Arc<Automaton>) -> Self {
        let folded = Overview::of(machine)
            .ok()
            .filter(Overview::folds_much)
            .and_then(|overview| overview.with_places());
        folded.map_or_else(
            || Self::of(machine),
            |folded| Self::on(Source::Folded(Arc::new(folded), machine.clone())),
        )
    }

    pub fn annotated(machine: &Arc<Automaton>, remarks: Remarks) -> Self {
        match draw::graph_is_practical(machine.states().len(), machine.transitions().len()) {
            true => Self::new(Diagram::annotated(machine, &*remarks)),
            false => Self::on(Source::Large(machine.clone(), remarks)),
        }
    }

    pub fn drawn_by(draw: impl Fn(Fit) -> Picture + Send + Sync + 'static) -> Self {
        Self::on(Source::Own(Arc::new(draw)))
    }

    /// Keeps the choice between one state and the whole that was made in another pane.
    pub fn shown_like(mut self, other: &Self) -> Self {
        self.wants_one = other.wants_one;
        self
    }

    /// Keeps the places of another pane's graph, where the names allow. This comes before drawing.
    pub fn place_like(&mut self, model: &Self) {
        if let (Source::Diagram(diagram), Source::Diagram(model)) =
            (&mut self.source, &model.source)
        {
            Arc::make_mut(diagram).placed_like = Some(model.clone());
        }
    }

    fn on(source: Source) -> Self {
        Self {
            source,
            wants_one: None,
            shows_one: Cell::new(false),
            pictures: RefCell::default(),
            across: Scroll::default(),
            down: Scroll::default(),
            drawn: RefCell::default(),
        }
    }

    fn can_show_whole(&self) -> bool {
        match &self.source {
            Source::Diagram(d) => draw::graph_is_practical(d.nodes.len(), d.edges.len()),
            Source::Folded(..) => true,
            Source::Large(..) | Source::Own(_) => false,
        }
    }

    /// A blank picture stands in for one that is still being laid out.
    fn laid_out(&self, purpose @ (fit, centre): Purpose) -> Rc<Picture> {
        const KEPT: usize = 8;
        let mut pictures = self.pictures.borrow_mut();
        let known = pictures.iter().position(|(known, _)| *known == purpose);
        let layout = known
            .map(|index| pictures.remove(index).1)
            .unwrap_or_else(|| match (&self.source, centre) {
                (Source::Diagram(diagram), None) => {
                    let diagram = diagram.clone();
                    Layout::start(move || draw::graph(&diagram, fit))
                }
                (Source::Folded(folded, _), None) => {
                    let folded = folded.clone();
                    Layout::start(move || draw::graph(&folded.diagram, fit))
                }
                (Source::Folded(_, machine), Some(state)) => {
                    Layout::ready(draw::neighbourhood(machine, StateId::new(state), fit))
                }
                (Source::Own(draw), _) => {
                    let draw = draw.clone();
                    Layout::start(move || draw(fit))
                }
                (Source::Diagram(diagram), Some(node)) => {
                    Layout::ready(diagram.neighbourhood(node, fit))
                }
                (Source::Large(machine, remarks), _) => {
                    let state = StateId::new(centre.unwrap_or(0));
                    Layout::ready(draw::annotated_neighbourhood(
                        machine, state, &**remarks, fit,
                    ))
                }
            });
        let picture = layout.picture();
        pictures.insert(0, (purpose, layout));
        pictures.truncate(KEPT);
        picture.unwrap_or_else(|| Rc::new(Picture::blank(fit.width, fit.height)))
    }

    /// The whole graph, unless the user asked otherwise or only a small part of it would be seen.
    fn whole(&self, fit: Fit) -> Option<Rc<Picture>> {
        const MOST_PANES: usize = 4;
        if matches!(self.source, Source::Own(_)) {
            return Some(self.laid_out((fit, None)));
        } else if !self.can_show_whole() || self.wants_one == Some(true) {
            return None;
        }
        let picture = self.laid_out((fit, None));
        let is_graspable =
            picture.width() * picture.height() <= MOST_PANES * fit.width * fit.height;
        (is_graspable || self.wants_one == Some(false)).then_some(picture)
    }

    /// Whether the room is so small that one state stands in for the whole.
    pub fn is_cramped(&self, fit: Fit) -> bool {
        self.wants_one.is_none() && self.whole(fit).is_none()
    }

    /// False if the whole graph surely does not fit, which spares laying it out.
    pub fn could_fit(&self, room: Size) -> bool {
        let diagram = match &self.source {
            Source::Diagram(diagram) => diagram,
            Source::Folded(folded, _) => &folded.diagram,
            Source::Large(..) | Source::Own(_) => return false,
        };
        // The least that a box and a labelled arrow take.
        20 * diagram.nodes.len() + 10 * diagram.edges.len() <= room.area() as usize
    }

    /// The room that the picture needs. The view of one state takes what there is, so that the
    /// panes stay put from state to state.
    pub fn size(&self, fit: Fit) -> Size {
        let whole = self
            .whole(fit)
            .map(|picture| (picture.width(), picture.height()));
        let (width, height) = whole.unwrap_or((fit.width, fit.height));
        Size::new(cells(width), cells(height))
    }

    fn more(&self) -> [bool; 4] {
        let ((left, right), (up, down)) = (self.across.more(), self.down.more());
        [left, up, down, right]
    }

    pub fn overflows(&self) -> bool {
        self.more().contains(&true)
    }

    pub fn offers(&self) -> Vec<Offer> {
        let label = if self.shows_one.get() {
            "whole graph"
        } else {
            "one state"
        };
        let mut switch = Offer::new(Action::Neighbours, label);
        switch.in_bar = self.shows_one.get() || self.overflows();
        let switch = self.can_show_whole().then_some(switch);
        switch
            .into_iter()
            .chain(self.overflows().then(Offer::pan))
            .collect()
    }

    pub fn update(&mut self, action: &Action) {
        match action {
            Action::Neighbours => self.wants_one = Some(!self.shows_one.get()),
            Action::PanLeft => self.across.by(-8),
            Action::PanRight => self.across.by(8),
            Action::PanUp => self.down.by(-2),
            Action::PanDown => self.down.by(2),
            _ => {}
        }
    }

    pub fn node_at(&self, position: Position) -> Option<usize> {
        let drawn = self.drawn.borrow();
        let (area, picture) = drawn.as_ref().filter(|(area, _)| area.contains(position))?;
        let x = self.across.offset() + usize::from(position.x - area.x);
        picture.node_at(x, self.down.offset() + usize::from(position.y - area.y))
    }

    /// Draws the picture laid out for `fit` in the inside of a pane. The first marked node is kept
    /// in sight.
    pub fn draw(&self, area: Rect, fit: Fit, marks: &Marks, canvas: &mut Canvas) {
        let whole = self.whole(fit);
        let places = |all: &[Option<usize>], lit: &[usize]| {
            lit.iter().filter_map(|&index| *all.get(index)?).collect()
        };
        let marks = match &self.source {
            Source::Folded(folded, _) if whole.is_some() => &Marks::lit(
                places(&folded.nodes, &marks.nodes),
                places(&folded.edges, &marks.edges),
            ),
            _ => marks,
        };
        let focus = marks.nodes.first().copied();
        self.shows_one.set(whole.is_none());
        let picture = whole.unwrap_or_else(|| self.laid_out((fit, Some(focus.unwrap_or(0)))));
        let bounds = focus.and_then(|node| picture.node_bounds(node));
        // The entry arrow left of a box comes into sight with it.
        let (across, down) = bounds
            .map(|b| (b.x.saturating_sub(2)..b.x + b.width, b.y..b.y + b.height))
            .unzip();
        let columns = self
            .across
            .settle(area.width.into(), picture.width(), across);
        let rows = self.down.settle(area.height.into(), picture.height(), down);
        let (width, height) = (cells(columns.len()), cells(rows.len()));
        // In one state's view that state keeps its place, so that less of the screen changes with each step.
        let spare_rows = if self.shows_one.get() {
            0
        } else {
            area.height - height
        };
        let indent = match bounds.filter(|_| self.shows_one.get()) {
            Some(centre) => (area.width / 3)
                .saturating_sub(cells(centre.x))
                .min(area.width - width),
            None if self.shows_one.get() => 0,
            None => (area.width - width) / 2,
        };
        let x = area.x + indent;
        let placed = Rect::new(x, area.y + spare_rows / 2, width, height);
        for (row, y) in rows.enumerate() {
            let runs = picture.row(y, columns.clone(), marks).into_iter();
            let line: Vec<_> = runs.map(|(text, ink)| (text, role(ink))).collect();
            canvas.line(placed, row, &line);
        }
        canvas.more(area, self.more());
        self.drawn.replace(Some((placed, picture)));
    }
}

fn role(ink: Ink) -> Role {
    match ink {
        Ink::Line | Ink::Label | Ink::Node => Role::Text,
        Ink::LitNode => Role::Good,
        Ink::LitEdge => Role::Marked,
        Ink::Faded => Role::Dim,
        Ink::InGroup { group, .. } => Role::of_group(group),
    }
}
