//! The methods' costs, as bars.

use ratatui::layout::Rect;

use crate::analysis::{Method, Result, SuiteReport};
use crate::draw::Role;
use crate::format::wording::{counted, hidden_states};
use crate::tui::canvas::{Canvas, span};
use crate::tui::keys::{Action, Offer};
use crate::tui::view::{Context, View};
use crate::tui::widgets::list::List;
use crate::tui::widgets::prose::explain;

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
        _ => "A search changes a complete suite, and keeps what is cheaper and still complete.",
    }
}

pub struct Costs {
    /// One for each of [`METHODS`].
    suites: Vec<Result<SuiteReport>>,
    extra_states: usize,
    list: List,
}

impl Costs {
    pub fn new(suites: Vec<Result<SuiteReport>>, extra_states: usize) -> Self {
        Self {
            suites,
            extra_states,
            list: List::at(METHODS.len() - 1),
        }
    }

    fn about(&self) -> String {
        let method = METHODS[self.list.cursor];
        let result = match &self.suites[self.list.cursor] {
            Err(why) => format!("No suite: {why}."),
            Ok(suite) => {
                let promise = match (suite.bound, method) {
                    _ if suite.gave_up => "The budget ran out before it was whole.".into(),
                    (Some(bound), _) => {
                        format!("It is complete for up to {}.", counted(bound, "state"))
                    }
                    (None, Method::States) => "It may leave transitions untried.".into(),
                    (None, Method::Transitions) => {
                        "It catches output faults, but a wrong target may go unseen.".into()
                    }
                    (None, _) => {
                        "It catches every single fault, but is not known to be complete.".into()
                    }
                };
                let (inputs, resets) = (
                    counted(suite.cost.inputs as usize, "input"),
                    counted(suite.cost.tests as usize, "reset"),
                );
                format!("{inputs} and {resets}. {promise}")
            }
        };
        format!("{}\n{result}", idea(method))
    }
}

impl View for Costs {
    fn title(&self) -> String {
        format!("Costs › {}", hidden_states(self.extra_states))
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
            &METHODS[self.list.cursor].name(),
            &self.about(),
            canvas,
        );
        let inside = canvas.pane(above, "Cost: inputs, plus one reset a test");
        let results = &self.suites;
        let most = results
            .iter()
            .flatten()
            .map(|suite| suite.cost.total())
            .fold(1, u64::max);
        let digits = most.to_string().len();
        let room = usize::from(inside.width).saturating_sub(NAME + digits + 4) as u64;
        let (full, light) = canvas.charset.pick(("█", "░"), ("#", "."));
        let row = |row: usize| {
            let name = span(format!(" {:NAME$}", METHODS[row].name()), Role::Text);
            let Ok(SuiteReport {
                cost,
                bound,
                gave_up,
                ..
            }) = results[row]
            else {
                return vec![name, span("no suite", Role::Dim)];
            };
            let length = (cost.total() * room).div_ceil(most) as usize;
            let bar = match bound {
                _ if gave_up => span(light.repeat(length) + " unfinished", Role::Dim),
                Some(_) => span(full.repeat(length), Role::Good),
                None => span(light.repeat(length) + " not complete", Role::Dim),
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

/// From the least thorough to the cheapest that is complete.
pub const METHODS: [Method; 8] = [
    Method::States,
    Method::Transitions,
    Method::W,
    Method::Wp,
    Method::Hsi,
    Method::H,
    Method::Spy,
    Method::Best,
];
