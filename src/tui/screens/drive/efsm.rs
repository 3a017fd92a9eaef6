//! The graph of an extended machine, and its variables and guards.

use itertools::Itertools;
use ratatui::layout::Size;

use super::panes::{Pane, Panes, Spot};
use crate::analysis::guards::{Guard, coming_guards, guards_on};
use crate::analysis::{Driving, Input, Position, Simulator, Step};
use crate::draw::{Fit, Marks, Role};
use crate::engine::efsm::Configuration;
use crate::engine::model::efsm::{Efsm, EfsmTransitionId};
use crate::format::efsm::{brief_diagram, diagram, label};
use crate::tui::canvas::{Canvas, Line, cells, padded, span};
use crate::tui::keys::{Action, Offer};
use crate::tui::widgets::graph::GraphPane;
use crate::tui::widgets::prose::{self, Pager};

/// So many transitions of this state are listed, and as many of the others.
const MOST_LISTED: usize = 100;

pub struct ExtendedPanes {
    machine: Efsm,
    /// With whole labels, and with numbers for a pane that those do not fit.
    graphs: [GraphPane; 2],
    pager: Pager,
}

fn configuration(step: &Step) -> Option<&Configuration> {
    match &step.position {
        Position::Configuration(at) => Some(at),
        _ => None,
    }
}

fn guard_line(guard: Guard) -> Line {
    let verdict = span(
        guard.verdict(),
        if guard.holds == Some(Ok(true)) {
            Role::Good
        } else {
            Role::Bad
        },
    );
    vec![span(guard.text, Role::Text), verdict]
}

impl ExtendedPanes {
    pub fn new(machine: Efsm) -> Self {
        Self {
            graphs: [diagram(&machine), brief_diagram(&machine)].map(GraphPane::new),
            pager: Pager::default(),
            machine,
        }
    }

    fn graph(&self, fit: Fit) -> &GraphPane {
        let whole = self.graphs[0].size(fit);
        let fits = usize::from(whole.width) <= fit.width && usize::from(whole.height) <= fit.height;
        &self.graphs[usize::from(!fits)]
    }

    /// `tries=0→1` for one that the last step changed.
    fn variables(&self, before: &Configuration, now: &Configuration) -> Line {
        let vocabulary = &self.machine.vocabulary;
        let each = vocabulary.variable_names.ids().flat_map(|variable| {
            let [old, new] = [before, now].map(|at| {
                vocabulary
                    .domain(variable)
                    .of_type()
                    .show(at.values[variable.index()])
                    .to_string()
            });
            let name = &vocabulary.variable_names[variable];
            let value = match old == new {
                true => span(format!("{name}={new}"), Role::Text),
                false => span(format!("{name}={old}→{new}"), Role::Marked),
            };
            [value, span("  ", Role::Text)]
        });
        each.collect()
    }

    fn details(&self, driving: &Driving, selected: &str) -> Option<Vec<Line>> {
        let (machine, earlier) = (
            &self.machine,
            driving
                .after(driving.trail().len().saturating_sub(1))
                .ok()?,
        );
        let (before, now) = (configuration(earlier)?, configuration(driving.here()?)?);
        let mut lines = vec![self.variables(before, now)];
        if let Some((input @ Input::Stimulus(given), step)) = driving.trail().last() {
            let (simulator, transition) = (
                Simulator::of_extended(machine),
                EfsmTransitionId::new(*step.taken.first()?),
            );
            lines.push(vec![span(
                format!("{} fired {transition}:", simulator.name(input)),
                Role::Dim,
            )]);
            lines.extend(
                guards_on(machine, before, given)
                    .into_iter()
                    .map(guard_line),
            );
            // By hand the first of two guards that overlap has won.
            let failure = simulator.step(&earlier.position, input, None).err();
            lines.extend(failure.map(|why| {
                vec![span(
                    format!("Error: {}.", simulator.describe(&why)),
                    Role::Bad,
                )]
            }));
        }
        if let Some(event) = machine.vocabulary.events.find(selected) {
            let coming = coming_guards(machine, now, event);
            let end = if coming.is_empty() {
                " no transition"
            } else {
                ""
            };
            lines.push(vec![span(format!("{selected} next:{end}"), Role::Dim)]);
            lines.extend(coming.into_iter().map(guard_line));
        }
        // The graph may have room only for the transitions' numbers.
        let (leaving, others): (Vec<_>, Vec<_>) = (machine.numbered_transitions())
            .partition(|(_, transition)| transition.source == now.state);
        let listed = leaving
            .iter()
            .take(MOST_LISTED)
            .chain(others.iter().take(MOST_LISTED));
        for (source, transitions) in &listed.chunk_by(|(_, transition)| transition.source) {
            lines.push(vec![span(
                format!("From {}:", &machine.states[source]),
                Role::Dim,
            )]);
            lines.extend(transitions.map(|(id, transition)| {
                vec![span(
                    format!("{id} {}", label(machine, transition)),
                    Role::Text,
                )]
            }));
        }
        Some(lines)
    }
}

impl Panes for ExtendedPanes {
    fn title(&self, pane: Pane) -> &'static str {
        match pane {
            Pane::Picture => "Graph",
            Pane::Details => "Variables",
        }
    }

    fn graphs(&self) -> &[GraphPane] {
        &self.graphs
    }

    fn place_like(&mut self, other: &dyn Panes) {
        self.graphs
            .iter_mut()
            .zip(other.graphs())
            .for_each(|(graph, model)| graph.place_like(model));
    }

    fn size(&self, pane: Pane, fit: Fit) -> Size {
        match pane {
            Pane::Picture => self.graph(fit).size(fit),
            Pane::Details => Size::new(44, cells(8 + self.machine.vocabulary.variables.len() / 3)),
        }
    }

    fn draw(
        &self,
        driving: &Driving,
        Spot {
            pane,
            area,
            fit,
            selected,
        }: Spot,
        canvas: &mut Canvas,
    ) {
        if let (Pane::Picture, Some(here)) = (pane, driving.here()) {
            let marks = Marks::lit(
                here.position
                    .states()
                    .iter()
                    .map(|state| state.index())
                    .collect(),
                here.taken.clone(),
            );
            return self.graph(fit).draw(area, fit, &marks, canvas);
        }
        let (area, charset) = (padded(area), canvas.charset);
        let lines = self.details(driving, selected).into_iter().flatten();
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
            Pane::Picture => self
                .graphs
                .iter_mut()
                .for_each(|graph| graph.update(action)),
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
