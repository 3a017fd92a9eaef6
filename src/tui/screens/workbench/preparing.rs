//! A view that needs work first: its progress, then the view itself or why there is none.

use std::time::Duration;

use ratatui::layout::Rect;

use crate::analysis::Result;
use crate::draw::Role;
use crate::engine::budget::Budget;
use crate::tui::canvas::{Canvas, padded, span};
use crate::tui::job::{Job, POLL};
use crate::tui::keys::{Action, Offer};
use crate::tui::view::{Context, Stepped, View};
use crate::tui::widgets::{bar, prose};

enum Stage<T, V> {
    Working(Job<Result<T>>, Box<dyn FnOnce(T) -> V>),
    Failed(String),
    Ready(V),
}

pub struct Preparing<T, V> {
    title: String,
    stage: Stage<T, V>,
}

impl<T: Send + 'static, V: View> Preparing<T, V> {
    pub fn new(
        title: &str,
        work: impl FnOnce(&mut Budget) -> Result<T> + Send + 'static,
        open: impl FnOnce(T) -> V + 'static,
    ) -> Self {
        Self {
            title: title.to_owned(),
            stage: Stage::Working(Job::start(Budget::default(), work), Box::new(open)),
        }
    }

    fn ready(&self) -> Option<&V> {
        match &self.stage {
            Stage::Ready(view) => Some(view),
            Stage::Working(..) | Stage::Failed(_) => None,
        }
    }

    fn collect(&mut self) {
        self.stage = match std::mem::replace(&mut self.stage, Stage::Failed(String::new())) {
            Stage::Working(job, open) => match job.poll() {
                Some(Ok(result)) => Stage::Ready(open(result)),
                Some(Err(why)) => Stage::Failed(format!("This cannot be shown: {why}.")),
                None => Stage::Working(job, open),
            },
            settled => settled,
        };
    }
}

impl<T: Send + 'static, V: View> View for Preparing<T, V> {
    fn title(&self) -> String {
        self.ready().map_or_else(|| self.title.clone(), V::title)
    }

    fn status(&self) -> String {
        self.ready().map(V::status).unwrap_or_default()
    }

    fn offers(&self) -> Vec<Offer> {
        match &self.stage {
            Stage::Working(..) => vec![Offer::new(Action::Confirm, "cancel")],
            Stage::Failed(_) => Vec::new(),
            Stage::Ready(view) => view.offers(),
        }
    }

    fn typing(&self) -> bool {
        self.ready().is_some_and(V::typing)
    }

    fn poll_every(&self) -> Option<Duration> {
        match &self.stage {
            Stage::Working(..) => Some(POLL),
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
            Stage::Working(..) | Stage::Failed(_) => None,
        }
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        if self.ready().is_none() {
            self.shown(context);
        }
        match &mut self.stage {
            Stage::Ready(view) => view.update(action, context),
            Stage::Working(job, _) if action == Action::Confirm => job.cancel(),
            Stage::Working(..) | Stage::Failed(_) => {}
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let text = match &self.stage {
            Stage::Ready(view) => return view.draw(area, canvas),
            Stage::Failed(why) => vec![span(why, Role::Text)],
            Stage::Working(job, _) => {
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
