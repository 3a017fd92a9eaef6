//! The methods' costs, as bars.

use ratatui::layout::Rect;

use super::{METHODS, explain, hidden_states};
use crate::engine::budget::Budget;
use crate::engine::fault::Cost;
use crate::engine::model::Automaton;
use crate::engine::suite::{Guarantee, Method, NoSuite, Specification};
use crate::format::wording::counted;
use crate::tui::canvas::{Canvas, span};
use crate::tui::keys::{Action, Offer};
use crate::tui::theme::Role;
use crate::tui::view::{Context, View};
use crate::tui::widgets::list::List;

pub struct Measured {
    extra_states: usize,
    /// With those of the minimal machine.
    bound: usize,
    /// One for each of [`METHODS`].
    results: Vec<Result<(Cost, Guarantee), NoSuite>>,
}

/// Each method may take half of what is left, so one that gives up does not starve the others.
pub fn measure(
    automaton: &Automaton,
    extra_states: usize,
    budget: &mut Budget,
) -> anyhow::Result<Measured> {
    let specification = Specification::of_automaton(automaton)?;
    let measure = |method: Method| {
        budget.within(budget.remaining() / 2, |budget| {
            let suite = method.build(&specification, extra_states, budget)?;
            Ok((suite.cost(budget)?, suite.guarantee))
        })
    };
    Ok(Measured {
        extra_states,
        bound: specification.minimal().states().len() + extra_states,
        results: METHODS.map(measure).into(),
    })
}

fn idea(method: Method) -> &'static str {
    match method {
        Method::States => "The words of a state cover.",
        Method::Transitions => "The cheapest walks that take every transition.",
        Method::W => "After each transition, every word of W.",
        Method::Wp => "As W, but a test ends with only the words that its state needs.",
        Method::Hsi => "Each state has check words of its own, often just one.",
        Method::H => "Check words are picked test by test, given the tests that exist.",
        Method::Spy => {
            "Once a transition is verified, later checks go on from tests that end in it."
        }
        Method::Best { .. } => {
            "A search changes a complete suite, and keeps what is cheaper and still complete."
        }
    }
}

pub struct Costs {
    measured: Measured,
    list: List,
}

impl Costs {
    pub fn new(measured: Measured) -> Self {
        Self {
            measured,
            list: List::at(METHODS.len() - 1),
        }
    }

    fn about(&self) -> String {
        let result = match &self.measured.results[self.list.cursor] {
            Err(why) => format!("No suite: {why}."),
            Ok((cost, guarantee)) => {
                let promise = match guarantee {
                    Guarantee::Complete => format!(
                        "It is complete for up to {}.",
                        counted(self.measured.bound, "state")
                    ),
                    Guarantee::SingleFaults => {
                        "It catches every single fault, but is not known to be complete.".into()
                    }
                    Guarantee::Transitions => {
                        "It catches output faults, but a wrong target may go unseen.".into()
                    }
                    Guarantee::States => "It may leave transitions untried.".into(),
                };
                let (inputs, resets) = (
                    counted(cost.inputs as usize, "input"),
                    counted(cost.tests as usize, "reset"),
                );
                format!("{inputs} and {resets}. {promise}")
            }
        };
        format!("{}\n{result}", idea(METHODS[self.list.cursor]))
    }
}

impl View for Costs {
    fn title(&self) -> String {
        format!("Costs › {}", hidden_states(self.measured.extra_states))
    }

    fn offers(&self) -> Vec<Offer> {
        vec![Offer::vertical("method")]
    }

    fn update(&mut self, action: Action, _: &mut Context) {
        self.list.update(&action, METHODS.len());
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        const NAME: usize = 13;
        let above = explain(
            area,
            3,
            METHODS[self.list.cursor].name(),
            &self.about(),
            canvas,
        );
        let inside = canvas.pane(above, "Cost: inputs, plus one reset a test");
        let results = &self.measured.results;
        let most = results
            .iter()
            .flatten()
            .map(|(cost, _)| cost.total())
            .fold(1, u64::max);
        let digits = most.to_string().len();
        let room = usize::from(inside.width).saturating_sub(NAME + digits + 4) as u64;
        let (full, light) = canvas.charset.pick(("█", "░"), ("#", "."));
        let row = |row: usize| {
            let name = span(format!(" {:NAME$}", METHODS[row].name()), Role::Text);
            let Ok((cost, guarantee)) = results[row] else {
                return vec![name, span("no suite", Role::Dim)];
            };
            let length = (cost.total() * room).div_ceil(most) as usize;
            let bar = match guarantee {
                Guarantee::Complete => span(full.repeat(length), Role::Good),
                _ => span(light.repeat(length) + " not complete", Role::Dim),
            };
            vec![
                name,
                span(format!("{:>digits$} ", cost.total()), Role::Text),
                bar,
            ]
        };
        self.list.draw(inside, METHODS.len(), row, canvas);
    }
}
