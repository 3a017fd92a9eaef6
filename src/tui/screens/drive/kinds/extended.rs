//! Driving an extended machine: it asks for parameters, and shows the variables and the guards.

use std::sync::Arc;

use itertools::Itertools;
use ratatui::layout::{Rect, Size};

use crate::draw::{Fit, Marks};
use crate::engine::efsm::{Configuration, Defect, Firing, Interpreter, holds};
use crate::engine::model::StateId;
use crate::engine::model::efsm::{
    Efsm, EventId, Expr, Parameter, Reference, Rule, RuleId, Stimulus, Value,
};
use crate::format::ReadError;
use crate::format::efsm::{Scope, argument, brief_diagram, diagram, label, read_stimuli};
use crate::tui::canvas::{Canvas, Line, cells, padded, span};
use crate::tui::keys::{Action, Offer};
use crate::tui::screens::drive::driver::{Driver, Fired, Pane};
use crate::tui::theme::Role;
use crate::tui::widgets::graph::GraphPane;
use crate::tui::widgets::prose::{self, Pager};

/// A menu offers at most this many values of a parameter. Any other can be typed in a word.
const MOST_OPTIONS: usize = 100;

pub struct ExtendedDriver {
    machine: Arc<Efsm>,
    start: Configuration,
    trail: Vec<(Stimulus, Firing)>,
    /// With whole labels, and with numbers for a pane that those do not fit.
    graphs: [GraphPane; 2],
    pager: Pager,
}

impl ExtendedDriver {
    /// Without `start` it starts in its initial state.
    pub fn new(machine: Arc<Efsm>, start: Option<StateId>) -> Self {
        Self {
            start: Configuration {
                state: start.unwrap_or(machine.initial),
                ..Configuration::initial(&machine)
            },
            trail: Vec::new(),
            graphs: [diagram(&machine), brief_diagram(&machine)].map(GraphPane::new),
            pager: Pager::default(),
            machine,
        }
    }

    /// Where it was after this many steps.
    fn after(&self, steps: usize) -> &Configuration {
        (steps.checked_sub(1)).map_or(&self.start, |last| &self.trail[last].1.next)
    }

    fn here(&self) -> &Configuration {
        self.after(self.trail.len())
    }

    fn graph(&self, fit: Fit) -> &GraphPane {
        let whole = self.graphs[0].size(fit);
        let fits = usize::from(whole.width) <= fit.width && usize::from(whole.height) <= fit.height;
        &self.graphs[usize::from(!fits)]
    }

    fn candidates(&self, state: StateId, event: EventId) -> impl Iterator<Item = (RuleId, &Rule)> {
        let all = self.machine.numbered_rules();
        all.filter(move |(_, rule)| (rule.source, rule.event) == (state, event))
    }

    /// The input with its arguments, from its text or from the replies; else what to do next.
    fn stimulus(&self, input: &str, replies: &[String]) -> Result<Stimulus, Fired> {
        let vocabulary = &self.machine.vocabulary;
        let Some(event) = vocabulary.events.find(input) else {
            let word = read_stimuli(input, vocabulary).ok();
            let only = word.and_then(|word| word.into_iter().exactly_one().ok());
            return only
                .ok_or_else(|| Fired::Refused(format!("The machine has no input {input}.")));
        };
        let parameters = vocabulary.parameters(event);
        if let Some(next) = parameters.get(replies.len()) {
            return Err(ask(input, next));
        }
        let each = parameters.iter().zip(replies);
        let arguments = each.map(|(parameter, reply)| argument(parameter, reply));
        let arguments = arguments.try_collect().map_err(Fired::Refused)?;
        Ok(Stimulus { event, arguments })
    }

    fn refusal(&self, stimulus: &Stimulus) -> String {
        let (at, name) = (self.here(), self.machine.vocabulary.stimulus_name(stimulus));
        let state = &self.machine.states[at.state];
        let guards = self.guards(at, stimulus).into_iter();
        match guards
            .map(|line| line.into_iter().map(|own| own.0).join(""))
            .join("; ")
        {
            none if none.is_empty() => format!("No transition leaves {state} on {name}."),
            guards => format!("No guard of {state} is true for {name}: {guards}."),
        }
    }

    /// Each guard that a stimulus meets, with its values filled in and its verdict.
    fn guards(&self, at: &Configuration, stimulus: &Stimulus) -> Vec<Line> {
        let scope = Scope::of(&self.machine.vocabulary, stimulus.event);
        let line = |(id, rule): (RuleId, &Rule)| {
            let Some(guard) = &rule.guard else {
                return vec![span(format!("{id} has no guard"), Role::Text)];
            };
            let filled = scope.filled_in(guard, at.lookup(stimulus));
            let text = format!("{id} [{}]: {filled} ", scope.expr(guard));
            let verdict = match holds(rule, at, stimulus) {
                Ok(true) => span("true", Role::Good),
                Ok(false) => span("false", Role::Bad),
                Err(_) => span("fails", Role::Bad),
            };
            vec![span(text, Role::Text), verdict]
        };
        self.candidates(at.state, stimulus.event)
            .map(line)
            .collect()
    }

    /// The guards that an input would meet now. Its parameters are still open.
    fn coming_guards(&self, event: EventId) -> Vec<Line> {
        let (at, vocabulary) = (self.here(), &self.machine.vocabulary);
        if vocabulary.parameters(event).is_empty() {
            let arguments = Vec::new();
            return self.guards(at, &Stimulus { event, arguments });
        }
        let known = |name| match name {
            Reference::Variable(own) => Some(Expr::constant(
                vocabulary.domain(own).of_type(),
                at.values[own.index()],
            )),
            _ => None,
        };
        let line = |(id, rule): (RuleId, &Rule)| {
            let open = |own: &Expr| Scope::of(vocabulary, event).expr(&own.substituted(&known));
            let text = rule.guard.as_ref().map(|own| format!("if {}", open(own)));
            vec![span(
                format!("{id} {}", text.unwrap_or("has no guard".into())),
                Role::Text,
            )]
        };
        self.candidates(at.state, event).map(line).collect()
    }

    /// `tries=0→1` for one that the last step changed.
    fn variables(&self) -> Line {
        let (vocabulary, before) = (
            &self.machine.vocabulary,
            self.after(self.trail.len().saturating_sub(1)),
        );
        let each = vocabulary.variable_names.ids().flat_map(|own| {
            let shown = |at: &Configuration| {
                vocabulary
                    .domain(own)
                    .of_type()
                    .show(at.values[own.index()])
                    .to_string()
            };
            let (name, old, new) = (
                &vocabulary.variable_names[own],
                shown(before),
                shown(self.here()),
            );
            let value = match old == new {
                true => span(format!("{name}={new}"), Role::Text),
                false => span(format!("{name}={old}→{new}"), Role::Marked),
            };
            [value, span("  ", Role::Text)]
        });
        each.collect()
    }

    fn details(&self, selected: &str) -> Vec<Line> {
        let (machine, mut lines) = (&*self.machine, vec![self.variables()]);
        if let Some((stimulus, firing)) = self.trail.last() {
            let (before, name) = (
                self.after(self.trail.len() - 1),
                machine.vocabulary.stimulus_name(stimulus),
            );
            lines.push(vec![span(
                format!("{name} fired {}:", firing.rule),
                Role::Dim,
            )]);
            lines.extend(self.guards(before, stimulus));
            if let Err(defect) = Interpreter::of(machine).step(before, stimulus) {
                lines.push(vec![span(
                    format!("Error: {}.", defect.describe(machine)),
                    Role::Bad,
                )]);
            }
        }
        if let Some(event) = machine.vocabulary.events.find(selected) {
            let coming = self.coming_guards(event);
            let end = if coming.is_empty() {
                " no transition"
            } else {
                ""
            };
            lines.push(vec![span(format!("{selected} next:{end}"), Role::Dim)]);
            lines.extend(coming);
        }
        // The graph may have room only for the transitions' numbers.
        let (leaving, others): (Vec<_>, Vec<_>) =
            (machine.numbered_rules()).partition(|own| own.1.source == self.here().state);
        let listed = leaving
            .iter()
            .take(MOST_OPTIONS)
            .chain(others.iter().take(MOST_OPTIONS));
        for (source, rules) in &listed.chunk_by(|own| own.1.source) {
            let heading = format!("From {}:", &machine.states[source]);
            lines.push(vec![span(heading, Role::Dim)]);
            let whole = rules.map(|(id, rule)| format!("{id} {}", label(machine, rule)));
            lines.extend(whole.map(|text| vec![span(text, Role::Text)]));
        }
        lines
    }
}

fn ask(input: &str, Parameter { name, domain }: &Parameter) -> Fired {
    let shown = |value: Value| domain.of_type().show(value).to_string();
    let (low, high) = domain.values().into_inner();
    let is_wide = domain.size() > MOST_OPTIONS;
    let first = if is_wide {
        0.clamp(low, high - MOST_OPTIONS as Value)
    } else {
        low
    };
    let values = [low]
        .into_iter()
        .chain((first..=high).take(MOST_OPTIONS))
        .chain([high]);
    let more = if is_wide {
        " For any other value, type a word."
    } else {
        ""
    };
    Fired::Ask {
        question: format!("{input} needs a value for {name}.{more}"),
        options: values.dedup().map(shown).collect(),
    }
}

impl Driver for ExtendedDriver {
    fn inputs(&self) -> Vec<String> {
        self.machine
            .vocabulary
            .events
            .iter()
            .map(String::from)
            .collect()
    }

    fn read(&self, text: &str) -> Result<Vec<String>, ReadError> {
        let vocabulary = &self.machine.vocabulary;
        let word = read_stimuli(text, vocabulary)?;
        Ok(word
            .iter()
            .map(|own| vocabulary.stimulus_name(own))
            .collect())
    }

    /// Where guards overlap the first wins, as in a mutant, and the details tell of the error.
    fn fire(&mut self, input: &str, replies: &[String]) -> Fired {
        let stimulus = match self.stimulus(input, replies) {
            Ok(stimulus) => stimulus,
            Err(pause) => return pause,
        };
        let (machine, interpreter) = (&*self.machine, Interpreter::of(&self.machine));
        let Some(firing) = interpreter.step_leniently(self.here(), &stimulus) else {
            return Fired::Refused(match interpreter.step(self.here(), &stimulus) {
                Err(defect @ Defect::Run(..)) => format!("{}.", defect.describe(machine)),
                _ => self.refusal(&stimulus),
            });
        };
        let output = machine.vocabulary.answer_name(&firing.emissions);
        self.trail.push((stimulus, firing));
        Fired::Done(output)
    }

    fn last_input(&self) -> Option<String> {
        let (stimulus, _) = self.trail.last()?;
        Some(self.machine.vocabulary.stimulus_name(stimulus))
    }

    fn truncate(&mut self, steps: usize) {
        self.trail.truncate(steps);
    }

    fn place(&self) -> String {
        self.machine.states[self.here().state].to_owned()
    }

    fn title(&self, pane: Pane) -> &'static str {
        match pane {
            Pane::Picture => "Graph",
            Pane::Details => "Variables",
        }
    }

    fn size(&self, pane: Pane, fit: Fit) -> Size {
        match pane {
            Pane::Picture => self.graph(fit).size(fit),
            Pane::Details => Size::new(44, cells(8 + self.machine.vocabulary.variables.len() / 3)),
        }
    }

    fn draw(&self, pane: Pane, area: Rect, fit: Fit, selected: &str, canvas: &mut Canvas) {
        if pane == Pane::Picture {
            let marks = Marks {
                nodes: vec![self.here().state.index()],
                edges: Vec::from_iter(self.trail.last().map(|own| own.1.rule.index())),
            };
            return self.graph(fit).draw(area, fit, &marks, canvas);
        }
        let (area, charset) = (padded(area), canvas.charset);
        let lines = self.details(selected).into_iter();
        let lines = lines.flat_map(|line| prose::wrap(&line, area.width.into(), charset));
        self.pager.draw(area, &lines.collect_vec(), canvas);
    }

    fn offers(&self, pane: Pane) -> Vec<Offer> {
        // Beside a lesson the page keys turn its text, and only the pan keys come here.
        let keys = [
            Action::PageUp,
            Action::PageDown,
            Action::PanUp,
            Action::PanDown,
        ];
        let scroll = || Offer::all(keys, "scroll the guards").quiet();
        match pane {
            Pane::Picture => self.graphs.iter().flat_map(GraphPane::offers).collect(),
            Pane::Details => self.pager.overflows().then(scroll).into_iter().collect(),
        }
    }

    fn update(&mut self, pane: Pane, action: &Action) {
        match pane {
            Pane::Picture => self.graphs.iter_mut().for_each(|own| own.update(action)),
            Pane::Details => self.pager.update(action),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Tutor;

    #[test]
    fn a_lesson_shows_the_labels_of_other_states_too() {
        let mut tutor = Tutor::at("r-slice");
        tutor.press("t").expect("From idle:");
        tutor
            .press(&"<shift-↓>".repeat(30))
            .expect("(sent + size) % 4");
    }
}
