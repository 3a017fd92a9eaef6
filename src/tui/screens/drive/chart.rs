//! The boxes of a statechart, and the story of its last step.

use std::sync::Arc;

use ratatui::layout::Size;

use super::panes::{Pane, Panes, Spot};
use crate::analysis::{Driving, Position, Step};
use crate::draw::{Fit, Marks, Role};
use crate::engine::chart::{Happening, Move, Situation};
use crate::engine::model::chart::{Chart, Tree};
use crate::format::chart::{Words, fitted};
use crate::tui::canvas::{Canvas, Line, padded, span};
use crate::tui::keys::{Action, Offer};
use crate::tui::widgets::graph::GraphPane;
use crate::tui::widgets::prose::{self, Pager};

/// A long loop's story is cut short.
const MOST_HAPPENINGS: usize = 2000;
const STORY: Size = Size::new(40, 5);

pub struct ChartPanes {
    chart: Arc<Chart>,
    boxes: GraphPane,
    story: Pager,
}

/// Where the chart is, and how it got there.
fn here(driving: &Driving) -> Option<(&Situation, &[Happening])> {
    match driving.here()? {
        Step {
            position: Position::Situation(situation),
            happenings,
            ..
        } => Some((situation, happenings)),
        _ => None,
    }
}

impl ChartPanes {
    pub fn new(chart: Arc<Chart>) -> Self {
        let drawn = chart.clone();
        Self {
            boxes: GraphPane::drawn_by(move |fit| fitted(&drawn, fit)),
            story: Pager::default(),
            chart,
        }
    }

    /// The variables, then all that happened, with a new line for each queued event.
    fn told(&self, driving: &Driving) -> Line {
        let (chart, mut spans) = (&*self.chart, Vec::new());
        let Some((situation, happenings)) = here(driving) else {
            return Vec::from_iter(driving.after(0).err().map(|why| span(why, Role::Bad)));
        };
        if !chart.vocabulary.variables.is_empty() {
            spans.push(span(
                format!("{}\n", chart.vocabulary.context_name(&situation.values)),
                Role::Code,
            ));
        }
        let things = happenings
            .iter()
            .take(MOST_HAPPENINGS)
            .filter_map(|happening| Some((happening, Words(chart).happening(happening)?)));
        let before = spans.len();
        // The picture shows what fires, and a transition with a target shows in its exits too.
        let moves_on = |happening: &Happening| matches!(*happening, Happening::Move(Move::Fire(transition)) if !chart.transition(transition).targets.is_empty());
        for (at, (happening, (verb, object))) in things
            .filter(|(happening, _)| !moves_on(happening))
            .enumerate()
        {
            let gap = match happening {
                _ if at == 0 => "",
                Happening::Move(Move::Take(_)) => "\n",
                _ => ", ",
            };
            spans.extend([
                span(format!("{gap}{verb} "), Role::Dim),
                span(object, Role::Text),
            ]);
        }
        let closing = match situation.active.has_ended(&chart.tree) {
            _ if happenings.len() > MOST_HAPPENINGS => ", and more",
            _ if spans.len() > before => "",
            true => "The chart has ended, and drops every event.",
            false => "No active state takes the event, so it is dropped.",
        };
        spans.push(span(closing, Role::Dim));
        spans
    }
}

impl Panes for ChartPanes {
    fn stepped(&mut self) {
        self.story = Pager::default();
    }

    fn title(&self, pane: Pane) -> &'static str {
        match pane {
            Pane::Picture => "Chart",
            Pane::Details => "Last step",
        }
    }

    fn size(&self, pane: Pane, fit: Fit) -> Size {
        match pane {
            Pane::Picture => self.boxes.size(fit),
            Pane::Details => STORY,
        }
    }

    fn draw(
        &self,
        driving: &Driving,
        Spot {
            pane, area, fit, ..
        }: Spot,
        canvas: &mut Canvas,
    ) {
        if pane == Pane::Details {
            let lines = prose::wrap(
                &self.told(driving),
                padded(area).width.into(),
                canvas.charset,
            );
            return self.story.draw(padded(area), &lines, canvas);
        }
        let marks = here(driving).map(|here| marks(&self.chart.tree, here));
        self.boxes
            .draw(area, fit, &marks.unwrap_or_default(), canvas);
    }

    fn offers(&self, pane: Pane) -> Vec<Offer> {
        // Beside a lesson the page keys turn its text, and only the pan keys come here.
        let pan = || Offer::all([Action::PanUp, Action::PanDown], "scroll the step").quiet();
        let page = || Offer::all([Action::PageUp, Action::PageDown], "read on");
        match pane {
            Pane::Picture => self.boxes.offers(),
            Pane::Details if self.story.overflows() => vec![page(), pan()],
            Pane::Details => Vec::new(),
        }
    }

    fn update(&mut self, pane: Pane, action: &Action) {
        match pane {
            Pane::Picture => self.boxes.update(action),
            Pane::Details => self.story.update(action),
        }
    }
}

/// The state that was entered last comes first, so that it is kept in sight.
fn marks(tree: &Tree, (situation, happenings): (&Situation, &[Happening])) -> Marks {
    let mut marks = Marks::default();
    for happening in happenings.iter().rev().take(MOST_HAPPENINGS) {
        match *happening {
            Happening::Move(Move::Fire(transition)) => marks.edges.push(transition.index()),
            Happening::Move(Move::Enter(state)) if marks.nodes.is_empty() => {
                marks.nodes.push(state.index())
            }
            _ => {}
        }
    }
    let active = tree
        .states()
        .rev()
        .filter(|&state| situation.active.contains(state));
    marks.nodes.extend(active.map(|state| state.index()));
    marks
}
