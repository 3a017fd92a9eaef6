//! Driving a statechart: its boxes, and the story of the last step.

use std::sync::Arc;

use ratatui::layout::{Rect, Size};

use crate::draw::{Fit, Marks};
use crate::engine::model::chart::{Chart, Tree};
use crate::engine::model::efsm::ChoiceId;
use crate::engine::statechart::{Happening, Move, Plan, Situation, Trigger, configuration_name};
use crate::format::ReadError;
use crate::format::chart::{InputReader, Words, fitted, split_call, split_inputs};
use crate::tui::canvas::{Canvas, Line, padded, span};
use crate::tui::keys::{Action, Offer};
use crate::tui::screens::drive::driver::{Driver, Fired, Pane};
use crate::tui::theme::Role;
use crate::tui::widgets::graph::GraphPane;
use crate::tui::widgets::prose::{self, Pager};

const ANSWERS: [&str; 2] = ["yes", "no"];
/// A menu offers at most so many values of a parameter. Others can be typed in a word.
const MOST_VALUES: usize = 1000;
/// A long loop's story is cut short.
const MOST_HAPPENINGS: usize = 2000;
const STORY: Size = Size::new(40, 5);

/// Where the chart is after a step, and how it got there.
struct Stop {
    situation: Situation,
    happenings: Vec<Happening>,
}

pub struct ChartDriver {
    plan: Plan,
    /// The start, then each step; or why the chart cannot start.
    trail: Result<Vec<Stop>, String>,
    reader: InputReader,
    boxes: GraphPane,
    story: Pager,
}

impl ChartDriver {
    pub fn new(chart: &Chart) -> Self {
        let (plan, mut happenings) = (Plan::new(chart.clone()), Vec::new());
        let start = Situation::start(&plan, |happening| happenings.push(happening));
        let start = start.map_err(|why| format!("At the start, {}.", Words(chart).failure(&why)));
        let drawn = Arc::new(chart.clone());
        Self {
            trail: start.map(|situation| {
                vec![Stop {
                    situation,
                    happenings,
                }]
            }),
            reader: InputReader::default(),
            boxes: GraphPane::drawn_by(move |fit| fitted(&drawn, fit)),
            story: Pager::default(),
            plan,
        }
    }

    fn here(&self) -> Option<&Stop> {
        self.trail.as_ref().ok()?.last()
    }

    /// The input with its arguments, which the first replies give; or the question for the next.
    fn with_arguments(&self, input: &str, replies: &mut &[String]) -> Result<String, Fired> {
        let (chart, (name, given)) = (self.plan.chart(), split_call(self.plan.chart(), input));
        let event = chart
            .vocabulary
            .events
            .find(name)
            .filter(|_| given.is_empty());
        let parameters = event.map_or(&[][..], |event| chart.vocabulary.parameters(event));
        if let Some(next) = parameters.get(replies.len()) {
            let values = next.domain.values().take(MOST_VALUES);
            return Err(Fired::Ask {
                question: format!("What is {} in {name}?", next.name),
                options: values
                    .map(|value| next.domain.of_type().show(value).to_string())
                    .collect(),
            });
        }
        Ok(
            match replies.split_off(..parameters.len()).unwrap_or_default() {
                [] => input.to_owned(),
                arguments => format!("{name}({})", arguments.join(",")),
            },
        )
    }

    /// Runs the step again for each reply, to learn which choice it answers.
    fn step(&mut self, input: &str, mut replies: &[String]) -> Result<Stop, Fired> {
        let input = self.with_arguments(input, &mut replies)?;
        let read = self.reader.read(&self.plan, &input);
        let (mut trigger, has_answers): (Trigger, _) =
            read.map_err(|why| Fired::Refused(why.to_string()))?;
        let trail = self
            .trail
            .as_ref()
            .map_err(|why| Fired::Refused(why.clone()))?;
        let (chart, mut answered) = (self.plan.chart(), Vec::<ChoiceId>::new());
        loop {
            let (mut situation, mut happenings) =
                (trail[trail.len() - 1].situation.clone(), Vec::new());
            let stepped =
                situation.step(&self.plan, &trigger, |happening| happenings.push(happening));
            let open = happenings.iter().find_map(|happening| match *happening {
                Happening::Asked(choice, _) if !has_answers && !answered.contains(&choice) => {
                    Some(choice)
                }
                _ => None,
            });
            let Some(choice) = open else {
                stepped.map_err(|why| {
                    Fired::Refused(format!("On {input}, {}.", Words(chart).failure(&why)))
                })?;
                return Ok(Stop {
                    situation,
                    happenings,
                });
            };
            let reply = replies.get(answered.len()).ok_or_else(|| Fired::Ask {
                question: format!(
                    "The chart cannot decide this, so you do. Does it hold?\n{}",
                    &chart.choices[choice]
                ),
                options: ANSWERS.map(String::from).into(),
            })?;
            trigger
                .chosen
                .extend((reply == ANSWERS[0]).then_some(choice));
            answered.push(choice);
        }
    }

    /// The variables, then all that happened, with a new line for each queued event.
    fn told(&self) -> Line {
        let (chart, mut spans) = (self.plan.chart(), Vec::new());
        let Some(Stop {
            situation,
            happenings,
        }) = self.here()
        else {
            return vec![span(
                self.trail.as_ref().err().cloned().unwrap_or_default(),
                Role::Bad,
            )];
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
            .filter_map(|own| Some((own, Words(chart).happening(own)?)));
        let before = spans.len();
        // The picture shows what fires, and a transition with a target shows in its exits too.
        let moves_on = |own: &Happening| matches!(*own, Happening::Move(Move::Fire(arrow)) if !chart.arrow(arrow).targets.is_empty());
        for (at, (happening, (verb, object))) in
            things.filter(|(own, _)| !moves_on(own)).enumerate()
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

impl Driver for ChartDriver {
    fn inputs(&self) -> Vec<String> {
        let chart = self.plan.chart();
        chart
            .inputs()
            .into_iter()
            .map(|event| chart.vocabulary.events[event].to_owned())
            .collect()
    }

    fn read(&self, text: &str) -> Result<Vec<String>, ReadError> {
        let chart = self.plan.chart();
        let word = crate::format::words::read_word(text, &chart.vocabulary.events);
        let spelled = word.map(|word| {
            word.into_iter()
                .map(|event| chart.vocabulary.events[event].to_owned())
                .collect()
        });
        spelled.or_else(|error| {
            let inputs = split_inputs(chart, text.trim());
            let is_known = |input: &String| chart.event_like(split_call(chart, input).0).is_some();
            if inputs.iter().all(is_known) {
                Ok(inputs)
            } else {
                Err(error)
            }
        })
    }

    fn fire(&mut self, input: &str, replies: &[String]) -> Fired {
        match self.step(input, replies) {
            Ok(stop) => {
                let chart = self.plan.chart();
                let leaves = stop.situation.active.leaves(&chart.tree);
                let output = Words(chart).output(&stop.happenings, &leaves);
                if let Ok(trail) = &mut self.trail {
                    trail.push(stop);
                }
                self.story = Pager::default();
                Fired::Done(output)
            }
            Err(pause) => pause,
        }
    }

    fn truncate(&mut self, steps: usize) {
        if let Ok(trail) = &mut self.trail {
            trail.truncate(steps + 1);
        }
    }

    fn place(&self) -> String {
        let tree = &self.plan.chart().tree;
        self.here()
            .map(|here| configuration_name(tree, &here.situation.active.leaves(tree)))
            .unwrap_or_default()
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

    fn draw(&self, pane: Pane, area: Rect, fit: Fit, _: &str, canvas: &mut Canvas) {
        if pane == Pane::Details {
            let lines = prose::wrap(&self.told(), padded(area).width.into(), canvas.charset);
            return self.story.draw(padded(area), &lines, canvas);
        }
        let marks = self.here().map(|here| marks(&self.plan.chart().tree, here));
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
fn marks(
    tree: &Tree,
    Stop {
        situation,
        happenings,
    }: &Stop,
) -> Marks {
    let mut marks = Marks::default();
    for happening in happenings.iter().rev().take(MOST_HAPPENINGS) {
        match *happening {
            Happening::Move(Move::Fire(arrow)) => marks.edges.push(arrow.index()),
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
