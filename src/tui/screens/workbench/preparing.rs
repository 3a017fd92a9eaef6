//! A view that needs work first: its progress, then the view itself or why there is none. Long work
//! waits to be asked for, and a machine that does not suit can be changed for this view alone.

use std::sync::Arc;
use std::time::Duration;

use ratatui::layout::Rect;

use crate::analysis::{Error, Model, Remedy, Result};
use crate::draw::Role;
use crate::engine::budget::{Budget, GaveUp};
use crate::tui::canvas::{Canvas, padded, span};
use crate::tui::job::{Job, POLL};
use crate::tui::keys::{Action, Offer};
use crate::tui::view::{Context, Stepped, View};
use crate::tui::widgets::{bar, prose};

/// The work that is done unasked: a few tenths of a second.
const PATIENCE: u64 = 100_000_000;
/// What one search may count as held. A host is shared, and a growing table needs room beside that.
const MEMORY: usize = 96 << 20;

/// The budget of work for a view.
pub fn allowance(is_asked_for: bool) -> Budget {
    Budget::default()
        .with_memory(MEMORY)
        .with_patience(if is_asked_for { 0 } else { PATIENCE })
}

/// Each remedy's key, its name on the key bar, what it does, and what the machine then is.
fn words_for(remedy: Remedy) -> (char, &'static str, &'static str, &'static str) {
    match remedy {
        Remedy::Complete => ('c', "complete it", "fills its gaps with loops", "completed"),
        Remedy::Minimize => (
            'm',
            "minimize it",
            "merges its equivalent states",
            "minimized",
        ),
    }
}

type Work<T> = Arc<dyn Fn(&Arc<Model>, &mut Budget) -> Result<T> + Send + Sync>;
/// A failure comes with what may help.
type Prepared<T> = std::result::Result<T, (Error, Vec<Remedy>)>;

enum Stage<T, V> {
    Working(Job<Prepared<T>>),
    Waiting,
    Failed(String, Vec<Remedy>),
    Ready(V),
}

pub struct Preparing<T, V> {
    title: String,
    model: Arc<Model>,
    applied: Vec<Remedy>,
    work: Work<T>,
    open: Box<dyn Fn(T) -> V>,
    stage: Stage<T, V>,
}

impl<T: Send + 'static, V: View> Preparing<T, V> {
    pub fn new(
        title: &str,
        model: Arc<Model>,
        work: impl Fn(&Arc<Model>, &mut Budget) -> Result<T> + Send + Sync + 'static,
        open: impl Fn(T) -> V + 'static,
    ) -> Self {
        let mut view = Self {
            title: title.to_owned(),
            model,
            applied: Vec::new(),
            work: Arc::new(work),
            open: Box::new(open),
            stage: Stage::Waiting,
        };
        view.start(false);
        view
    }

    fn start(&mut self, is_asked_for: bool) {
        let (mut model, applied, work) =
            (self.model.clone(), self.applied.clone(), self.work.clone());
        self.stage = Stage::Working(Job::start(allowance(is_asked_for), move |budget| {
            for remedy in &applied {
                model = Arc::new(
                    remedy
                        .applied_to(&model, budget)
                        .map_err(|why| (why, Vec::new()))?,
                );
            }
            work(&model, budget).map_err(|why| {
                let mut remedies = if matches!(why, Error::Unsuitable(_) | Error::UndefinedTest(_))
                {
                    Remedy::suiting(&model, budget)
                } else {
                    Vec::new()
                };
                remedies.retain(|remedy| !applied.contains(remedy));
                (why, remedies)
            })
        }));
    }

    fn ready(&self) -> Option<&V> {
        match &self.stage {
            Stage::Ready(view) => Some(view),
            _ => None,
        }
    }

    fn collect(&mut self) {
        let Stage::Working(job) = &self.stage else {
            return;
        };
        self.stage = match job.poll() {
            None => return,
            Some(_) if job.is_out_of_patience() => Stage::Waiting,
            Some(Ok(result)) => Stage::Ready((self.open)(result)),
            Some(Err((
                Error::GaveUp {
                    cause: GaveUp::Cancelled,
                    ..
                },
                _,
            ))) => Stage::Waiting,
            // With nothing left to change, the reason is the result, such as that no such tree exists.
            Some(Err((Error::Unsuitable(why), remedies))) if remedies.is_empty() => {
                Stage::Failed(format!("For this machine: {why}."), remedies)
            }
            Some(Err((why, remedies))) if remedies.is_empty() => {
                Stage::Failed(format!("This cannot be shown: {why}."), remedies)
            }
            Some(Err((why, remedies))) => Stage::Failed(
                format!("The machine does not suit this yet: {why}."),
                remedies,
            ),
        };
    }
}

impl<T: Send + 'static, V: View> View for Preparing<T, V> {
    fn title(&self) -> String {
        let title = self.ready().map_or_else(|| self.title.clone(), V::title);
        self.applied.iter().fold(title, |title, &remedy| {
            format!("{title} · {}", words_for(remedy).3)
        })
    }

    fn status(&self) -> String {
        self.ready().map(V::status).unwrap_or_default()
    }

    fn offers(&self) -> Vec<Offer> {
        match &self.stage {
            Stage::Working(_) => vec![Offer::new(Action::Confirm, "cancel")],
            Stage::Waiting => vec![Offer::new(Action::Confirm, "start")],
            Stage::Failed(_, remedies) => remedies
                .iter()
                .map(|&remedy| words_for(remedy))
                .map(|(key, label, ..)| Offer::letter(key, label))
                .collect(),
            Stage::Ready(view) => view.offers(),
        }
    }

    fn typing(&self) -> bool {
        self.ready().is_some_and(V::typing)
    }

    fn poll_every(&self) -> Option<Duration> {
        match &self.stage {
            Stage::Working(_) => Some(POLL),
            _ => self.ready().and_then(V::poll_every),
        }
    }

    fn shown(&mut self, context: &mut Context) {
        self.collect();
        if let Stage::Ready(view) = &mut self.stage {
            view.shown(context);
        }
    }

    fn stepper(&mut self) -> Option<&mut dyn Stepped> {
        match &mut self.stage {
            Stage::Ready(view) => view.stepper(),
            _ => None,
        }
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        match (&mut self.stage, action) {
            (Stage::Ready(view), action) => view.update(action, context),
            (Stage::Working(job), Action::Confirm) => job.cancel(),
            (Stage::Working(_), action) => {
                self.shown(context);
                if let Stage::Ready(view) = &mut self.stage {
                    view.update(action, context);
                }
            }
            (Stage::Waiting, Action::Confirm) => self.start(true),
            (Stage::Failed(_, remedies), Action::Text(key))
                if let Some(&remedy) =
                    remedies.iter().find(|&&remedy| words_for(remedy).0 == key) =>
            {
                self.applied.push(remedy);
                self.start(false);
            }
            _ => {}
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let text = match &self.stage {
            Stage::Ready(view) => return view.draw(area, canvas),
            Stage::Waiting => vec![span(
                "On this machine the search may take some seconds. Enter starts it.",
                Role::Text,
            )],
            Stage::Failed(why, remedies) => {
                let offers = remedies.iter().flat_map(|&remedy| {
                    let (key, _, does, _) = words_for(remedy);
                    [
                        span(format!("\n\n{key}"), Role::Key),
                        span(format!(" {does}, for this view only."), Role::Text),
                    ]
                });
                [span(why, Role::Text)].into_iter().chain(offers).collect()
            }
            Stage::Working(job) => {
                let label = span(
                    "Working. The bar is the share of the budget spent.\n",
                    Role::Text,
                );
                [label].into_iter().chain(bar(job.progress(), 30)).collect()
            }
        };
        prose::draw(padded(canvas.pane(area, &self.title)), &text, canvas);
    }
}
