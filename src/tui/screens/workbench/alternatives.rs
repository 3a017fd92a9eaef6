//! Several forms of one view, with a key that goes round them.

use std::sync::Arc;
use std::time::Duration;

use ratatui::layout::Rect;

use super::open_machine::Shared;
use super::tool::Tool;
use crate::analysis::{Method, Model, SuiteSource};
use crate::tui::canvas::Canvas;
use crate::tui::keys::{Action, Offer};
use crate::tui::view::{Context, Stepped, View};

/// `forms` must not be empty. Each is made when it is first shown.
pub fn alternatives(
    name: &'static str,
    (key, label): (char, &'static str),
    forms: Vec<Tool>,
) -> Tool {
    Tool::new(name, move || {
        Box::new(Alternatives {
            key,
            label,
            forms,
            shown: 0,
            own: None,
        })
    })
}

/// A form for each method's suite, starting at `first`, and one for the user's own if there is one.
pub fn by_suite(
    name: &'static str,
    model: &Arc<Model>,
    open_machine: &Shared,
    first: Method,
    form: fn(&Arc<Model>, SuiteSource) -> Tool,
) -> Tool {
    let (methods, model, open_machine) =
        (Method::suiting(model), model.clone(), open_machine.clone());
    let forms = methods
        .iter()
        .map(|&method| form(&model, SuiteSource::Built(method)))
        .collect();
    let own = OwnSuite {
        open_machine,
        text: String::new(),
        form: Box::new(move |source| form(&model, source)),
    };
    let shown = methods
        .iter()
        .position(|&method| method == first)
        .unwrap_or(0);
    Tool::new(name, move || {
        Box::new(Alternatives {
            key: 'm',
            label: "method",
            forms,
            shown,
            own: Some(own),
        })
    })
}

struct OwnSuite {
    open_machine: Shared,
    /// What the last form was made for, unless it is empty.
    text: String,
    form: Box<dyn Fn(SuiteSource) -> Tool>,
}

struct Alternatives {
    key: char,
    label: &'static str,
    forms: Vec<Tool>,
    shown: usize,
    own: Option<OwnSuite>,
}

impl Alternatives {
    fn shown_form(&self) -> &dyn View {
        self.forms[self.shown].view()
    }

    /// Turns to the user's suite if that has changed.
    fn follow_own_suite(&mut self, context: &mut Context) {
        let Some(own) = &mut self.own else { return };
        let text = own.open_machine.borrow_mut().suite(context).to_owned();
        if text != own.text {
            self.forms.pop_if(|_| !own.text.is_empty());
            self.forms
                .extend((!text.is_empty()).then(|| (own.form)(SuiteSource::Written(text.clone()))));
            (own.text, self.shown) = (text, self.forms.len() - 1);
        }
    }
}

impl View for Alternatives {
    fn title(&self) -> String {
        self.shown_form().title()
    }

    fn status(&self) -> String {
        self.shown_form().status()
    }

    fn offers(&self) -> Vec<Offer> {
        let mut offers = self.shown_form().offers();
        offers.insert(offers.len().min(2), Offer::letter(self.key, self.label));
        offers
    }

    fn poll_every(&self) -> Option<Duration> {
        self.shown_form().poll_every()
    }

    fn shown(&mut self, context: &mut Context) {
        self.follow_own_suite(context);
        self.forms[self.shown].view_mut().shown(context);
    }

    fn stepper(&mut self) -> Option<&mut dyn Stepped> {
        self.forms[self.shown].view_mut().stepper()
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        if action == Action::Text(self.key) {
            self.shown = (self.shown + 1) % self.forms.len();
            return self.shown(context);
        }
        self.forms[self.shown].view_mut().update(action, context);
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        self.shown_form().draw(area, canvas);
    }
}
