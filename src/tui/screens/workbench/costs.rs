//! The methods' costs, as bars. They are worked out one after another.

use std::sync::Arc;
use std::time::Duration;

use ratatui::layout::Rect;

use super::preparing::allowance;
use crate::analysis::{Costed, Method, Model, Remedy, Result, cost_of};
use crate::draw::Role;
use crate::engine::budget::Budget;
use crate::format::wording::{counted, hidden_states};
use crate::tui::canvas::{Canvas, span};
use crate::tui::job::{Job, POLL};
use crate::tui::keys::{Action, Offer};
use crate::tui::view::{Context, View};
use crate::tui::widgets::list::List;
use crate::tui::widgets::prose::explain;

const COMPLETE: char = 'c';

/// The bars come one by one, so a method gets more than other work. The default one searches for
/// some seconds on any real model.
fn patience(method: Method) -> u64 {
    match method {
        Method::Best => 2_400_000_000,
        _ => 400_000_000,
    }
}

fn idea(method: Method) -> &'static str {
    match method {
        Method::States => "The words of a state cover.",
        Method::Transitions => "The cheapest walks that take every transition.",
        Method::AllDefs => "Each value that is set is read somewhere.",
        Method::AllUses => "Each value that is set is read wherever it can be.",
        Method::Slices => {
            "Each transition is reached in a slice, and its target is checked in the FSM-slice."
        }
        Method::Mutation => "A word is added for each mutant that still passes.",
        Method::Partial => "As best, on the first 100 configurations.",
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

enum Standing {
    Queued {
        is_asked_for: bool,
    },
    /// It takes long, and so waits to be asked for.
    Waiting,
    Done(Box<Result<Costed>>),
}

pub struct Costs {
    model: Arc<Model>,
    is_completed: bool,
    extra_states: usize,
    rows: Vec<(Method, Standing)>,
    /// With its row.
    job: Option<(usize, Job<Result<Costed>>)>,
    list: List,
}

impl Costs {
    pub fn new(model: Arc<Model>, extra_states: usize) -> Self {
        let rows: Vec<_> = Method::suiting(&model)
            .iter()
            .map(|&method| {
                (
                    method,
                    Standing::Queued {
                        is_asked_for: false,
                    },
                )
            })
            .collect();
        Self {
            list: List::at(rows.len() - 1),
            job: None,
            is_completed: false,
            rows,
            model,
            extra_states,
        }
    }

    fn work_on(&mut self) {
        if let Some((row, job)) = &self.job {
            let Some(result) = job.poll() else { return };
            self.rows[*row].1 = if job.is_out_of_patience() {
                Standing::Waiting
            } else {
                Standing::Done(Box::new(result))
            };
        }
        self.job = self
            .rows
            .iter()
            .enumerate()
            .find_map(|(row, &(method, ref standing))| {
                let &Standing::Queued { is_asked_for } = standing else {
                    return None;
                };
                let (model, extra_states) = (self.model.clone(), self.extra_states);
                let budget = allowance(is_asked_for).with_patience(if is_asked_for {
                    0
                } else {
                    patience(method)
                });
                Some((
                    row,
                    Job::start(budget, move |budget| {
                        cost_of(&model, method, extra_states, budget)
                    }),
                ))
            });
    }

    fn costed(&self, row: usize) -> Option<&Costed> {
        match &self.rows[row].1 {
            Standing::Done(result) => result.as_ref().as_ref().ok(),
            _ => None,
        }
    }

    fn has_failures(&self) -> bool {
        (0..self.rows.len())
            .any(|row| matches!(self.rows[row].1, Standing::Done(_)) && self.costed(row).is_none())
    }

    fn about(&self) -> String {
        let (method, standing) = &self.rows[self.list.cursor];
        let result = match standing {
            Standing::Queued { .. } => "It is being worked out.".to_owned(),
            Standing::Waiting => {
                "On this machine it may take some seconds. Enter starts it.".to_owned()
            }
            Standing::Done(result) => match &**result {
                Err(why) => format!("No suite: {why}."),
                Ok(Costed { report, .. }) => {
                    let (inputs, resets) = (
                        counted(report.cost.inputs as usize, "input"),
                        counted(report.cost.tests as usize, "reset"),
                    );
                    format!("{inputs} and {resets}. Guarantee: {}.", report.guarantee)
                }
            },
        };
        format!("{}\n{result}", idea(*method))
    }
}

impl View for Costs {
    fn title(&self) -> String {
        format!(
            "Costs › {}{}",
            hidden_states(self.extra_states),
            if self.is_completed {
                " · completed"
            } else {
                ""
            }
        )
    }

    fn offers(&self) -> Vec<Offer> {
        let start = matches!(self.rows[self.list.cursor].1, Standing::Waiting)
            .then(|| Offer::new(Action::Confirm, "start"));
        let complete = (self.has_failures() && !self.is_completed)
            .then(|| Offer::letter(COMPLETE, "complete it"));
        [Some(Offer::vertical("method")), start, complete]
            .into_iter()
            .flatten()
            .collect()
    }

    fn poll_every(&self) -> Option<Duration> {
        self.job.as_ref().map(|_| POLL)
    }

    fn shown(&mut self, _: &mut Context) {
        self.work_on();
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        match (&action, &mut self.rows[self.list.cursor].1) {
            (Action::Confirm, standing @ Standing::Waiting) => {
                *standing = Standing::Queued { is_asked_for: true }
            }
            (Action::Text(COMPLETE), _) => {
                match Remedy::Complete.applied_to(&self.model, &mut Budget::default()) {
                    Ok(model) => {
                        *self = Self {
                            is_completed: true,
                            ..Self::new(Arc::new(model), self.extra_states)
                        }
                    }
                    Err(why) => context.say(why),
                }
            }
            _ => drop(self.list.update(&action, self.rows.len())),
        }
        self.work_on();
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        const NAME: usize = 12;
        const REMARK: usize = " not complete".len();
        let spare = usize::from(area.height)
            .saturating_sub(self.rows.len() + 4)
            .clamp(3, 7);
        let above = explain(
            area,
            spare as u16,
            &self.rows[self.list.cursor].0.name(),
            &self.about(),
            canvas,
        );
        let all = (0..self.rows.len()).filter_map(|row| self.costed(row));
        let most = all
            .clone()
            .map(|costed| costed.report.cost.total())
            .fold(1, u64::max);
        let kills = |costed: &Costed| {
            costed
                .mutants
                .map(|tally| format!("kills {} of {} ", tally.killed, tally.at_stake()))
                .unwrap_or_default()
        };
        let (digits, kills_width) = (
            most.to_string().len(),
            all.map(|costed| kills(costed).len()).max().unwrap_or(0),
        );
        let inside = canvas.pane(above, "Cost: inputs, plus one reset a test");
        let room = usize::from(inside.width).saturating_sub(NAME + digits + kills_width + 4);
        let (full, light) = canvas.charset.pick(("█", "░"), ("#", "."));
        let row = |row: usize| {
            let name = span(format!(" {:NAME$}", self.rows[row].0.name()), Role::Text);
            let Some(costed @ Costed { report, mutants }) = self.costed(row) else {
                let state = match self.rows[row].1 {
                    Standing::Queued { .. } => "…",
                    Standing::Waiting => "when asked for",
                    Standing::Done(_) => "no suite",
                };
                return vec![name, span(state, Role::Dim)];
            };
            let length = (report.cost.total() * room as u64).div_ceil(most) as usize;
            let faint = |remark: &str| {
                span(
                    light.repeat(length.min(room.saturating_sub(REMARK))) + remark,
                    Role::Dim,
                )
            };
            let bar = match report.bound {
                _ if report.gave_up => faint(" unfinished"),
                Some(_) => span(full.repeat(length), Role::Good),
                None => faint(" not complete"),
            };
            let kills_all = mutants.is_some_and(|tally| tally.killed == tally.at_stake());
            vec![
                name,
                span(format!("{:>digits$} ", report.cost.total()), Role::Text),
                span(
                    format!("{:kills_width$}", kills(costed)),
                    if kills_all { Role::Good } else { Role::Dim },
                ),
                bar,
            ]
        };
        self.list.draw(inside, self.rows.len(), row, canvas);
    }
}
