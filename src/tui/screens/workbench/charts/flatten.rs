//! Flattening stage by stage, ending with the chart and its flat machine, driven side by side.

use std::sync::Arc;

use ratatui::layout::Rect;

use super::stages::{STAGES, Stage, Stages};
use crate::engine::model::Machine;
use crate::format::chart::fitted;
use crate::tui::canvas::{Canvas, padded, span, split_bottom, split_top};
use crate::tui::keys::{Action, Offer};
use crate::tui::screens::drive::Drive;
use crate::tui::theme::Role;
use crate::tui::view::{Context, View};
use crate::tui::widgets::graph::{GraphPane, fit_in};
use crate::tui::widgets::list::List;
use crate::tui::widgets::prose;
use crate::tutor::wording::counted;
use crate::tutor::{Replay, Witness};

const WHY_ROWS: u16 = 6;
/// The chart is shown above the list wherever that leaves the list so many rows.
const LIST_ROWS: u16 = 10;

pub(super) struct Flatten {
    machine: Arc<Machine>,
    stages: Stages,
    stage: usize,
    list: List,
    boxes: GraphPane,
    /// Where there is no room for both: whether the chart stands in the list's place.
    shows_chart: bool,
    /// After the last stage.
    pair: Option<Drive>,
}

impl Flatten {
    pub fn new(machine: Arc<Machine>, stages: Stages) -> Self {
        let chart = stages.chart().clone();
        Self {
            machine,
            stages,
            stage: 0,
            list: List::default(),
            boxes: GraphPane::drawn_by(move |fit| fitted(&chart, fit)),
            shows_chart: false,
            pair: None,
        }
    }

    fn stage(&self) -> Stage {
        STAGES[self.stage]
    }

    fn go_to(&mut self, stage: usize) {
        if stage < STAGES.len() {
            return (self.stage, self.list) = (stage, List::default());
        }
        let flat = Arc::new(Machine::Efsm(self.stages.flat.efsm.clone()));
        let replays =
            [("chart", self.machine.clone()), ("flat", flat)].map(|(label, machine)| Replay {
                label: label.into(),
                machine,
                start: None,
                outputs: Vec::new(),
            });
        let (word, replays) = (Vec::new(), replays.into());
        self.pair = Some(Drive::watching(
            "Flatten › Chart and flat machine",
            &Witness { word, replays },
        ));
    }
}

impl View for Flatten {
    fn title(&self) -> String {
        self.pair
            .as_ref()
            .map_or_else(|| "Flatten".to_owned(), Drive::title)
    }

    fn status(&self) -> String {
        let states = counted(self.stages.flat.efsm.states.len(), "flat state");
        match self.pair {
            Some(_) => states,
            None => format!("step {} of {} · {states}", self.stage + 1, STAGES.len()),
        }
    }

    fn offers(&self) -> Vec<Offer> {
        if let Some(pair) = &self.pair {
            let steps = (!pair.is_asking()).then(|| Offer::new(Action::Backspace, "steps"));
            return steps.into_iter().chain(pair.offers()).collect();
        }
        let next = if self.stage + 1 < STAGES.len() {
            "next step"
        } else {
            "drive both"
        };
        let mut offers = vec![Offer::new(Action::Right, next)];
        offers.extend((self.stage > 0).then(|| Offer::new(Action::Left, "back")));
        offers.push(Offer::vertical("why?"));
        offers.push(Offer::new(
            Action::Swap,
            if self.shows_chart { "list" } else { "chart" },
        ));
        offers.extend(self.boxes.offers());
        offers.push(Offer::all([Action::Home, Action::End], "first and last step").quiet());
        offers
    }

    fn typing(&self) -> bool {
        self.pair.as_ref().is_some_and(Drive::typing)
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        match (&mut self.pair, action) {
            (Some(pair), Action::Backspace) if !pair.is_asking() => self.pair = None,
            (Some(pair), action) => pair.update(action, context),
            (None, Action::Right | Action::Confirm) => self.go_to(self.stage + 1),
            (None, Action::Left | Action::Backspace) => self.go_to(self.stage.saturating_sub(1)),
            (None, Action::Home) => self.go_to(0),
            (None, Action::End) => self.go_to(STAGES.len() - 1),
            (None, Action::Swap) => self.shows_chart = !self.shows_chart,
            (None, action) if Offer::pan().actions.contains(&action) => self.boxes.update(&action),
            (None, action) => _ = self.list.update(&action, self.stages.len(self.stage())),
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        if let Some(pair) = &self.pair {
            return pair.draw(area, canvas);
        }
        let (stages, stage) = (&self.stages, self.stage());
        let row = Some(self.list.cursor).filter(|&row| row < stages.len(stage));
        let (main, why) = split_bottom(area, WHY_ROWS.min(area.height / 3));
        let room = fit_in(main.as_size(), canvas.charset);
        let (chart, list) = split_top(
            main,
            match self.boxes.size(room).height + 2 {
                _ if self.shows_chart => main.height,
                rows if rows + LIST_ROWS <= main.height => rows,
                _ => 0,
            },
        );
        if !chart.is_empty() {
            let (inside, marks) = (
                canvas.pane(chart, "Chart"),
                row.map(|row| stages.marks(stage, row)),
            );
            self.boxes
                .draw(inside, room, &marks.unwrap_or_default(), canvas);
        }
        if !list.is_empty() {
            let inside = canvas.pane(list, &stages.title(stage));
            self.list.draw(
                inside,
                stages.len(stage),
                |row| stages.line(stage, row),
                canvas,
            );
        }
        let reason = row.map(|row| stages.why(stage, row)).unwrap_or_default();
        let text = [
            span(format!("{}\n", stage.rule()), Role::Dim),
            span(reason, Role::Text),
        ];
        prose::draw(padded(canvas.pane(why, "Why")), &text, canvas);
    }
}
