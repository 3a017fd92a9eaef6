//! An entry in the workbench's list of views.

use std::cell::LazyCell;
use std::sync::Arc;

use super::preparing::Preparing;
use crate::analysis::walkthrough::Walkthrough;
use crate::analysis::{Model, Result};
use crate::engine::budget::Budget;
use crate::tui::screens::stepper::Stepper;
use crate::tui::view::View;

type Open = Box<dyn FnOnce() -> Box<dyn View>>;

/// The view is made when it is first shown, and then keeps its state.
pub struct Tool {
    pub name: &'static str,
    /// Whether it calls configurations by their short names, and so needs their legend.
    pub shows_configurations: bool,
    view: LazyCell<Box<dyn View>, Open>,
}

impl Tool {
    pub fn new(name: &'static str, open: impl FnOnce() -> Box<dyn View> + 'static) -> Self {
        let view = LazyCell::new(Box::new(open) as Open);
        Self {
            name,
            view,
            shows_configurations: false,
        }
    }

    pub fn on_the_unfolding(self) -> Self {
        Self {
            shows_configurations: true,
            ..self
        }
    }

    /// A view that needs some work first, which is done off the thread that draws. An error of
    /// `prepare` is shown in the view's place.
    pub fn prepared<T: Send + 'static, V: View + 'static>(
        name: &'static str,
        model: &Arc<Model>,
        prepare: impl Fn(&Arc<Model>, &mut Budget) -> Result<T> + Send + Sync + 'static,
        open: impl Fn(T) -> V + 'static,
    ) -> Self {
        let model = model.clone();
        Self::new(name, move || {
            Box::new(Preparing::new(name, model, prepare, open))
        })
    }

    pub fn stepped<W: Walkthrough + 'static>(
        name: &'static str,
        model: &Arc<Model>,
        prepare: impl Fn(&Arc<Model>, &mut Budget) -> Result<W> + Send + Sync + 'static,
    ) -> Self {
        Self::prepared(name, model, prepare, Stepper::new)
    }

    pub fn view(&self) -> &dyn View {
        &**self.view
    }

    pub fn view_mut(&mut self) -> &mut dyn View {
        &mut **self.view
    }
}
