//! The graph alone: for looking round, and for laying groups, a tree or a path over it.

use std::sync::Arc;

use ratatui::layout::Rect;

use super::open_machine::{Laid, Shared};
use super::tool::Tool;
use crate::analysis::Model;
use crate::analysis::layers::{Facts, Layer, Path};
use crate::draw::{Marks, Role, graph_is_practical};
use crate::engine::model::{Automaton, Machine, StateId};
use crate::format::words::read_word;
use crate::tui::canvas::{Canvas, padded, span, split_bottom};
use crate::tui::keys::{Action, Offer};
use crate::tui::screens::drive::Drive;
use crate::tui::view::{Context, View};
use crate::tui::widgets::field::Prompt;
use crate::tui::widgets::graph::{GraphPane, fit};
use crate::tui::widgets::menu::Reply;
use crate::tui::widgets::{list, prose};

pub const NAME: &str = "Graph";
const GROUPS: char = 'g';
const TREE: char = 'a';
const MOST_LIT_NODES: usize = 2000;

/// A machine with variables or nesting has a graph of its own too.
pub fn name(machine: &Machine) -> &'static str {
    machine.as_plain().map_or("Unfolded graph", |_| NAME)
}

pub fn tool(model: &Arc<Model>, open_machine: &Shared) -> Tool {
    let open_machine = open_machine.clone();
    Tool::prepared(
        name(model.machine()),
        model,
        |model, budget| Ok(Facts::of(model.shared_automaton(budget)?.clone())),
        move |facts| Overlay::new(facts, open_machine.clone()),
    )
}

struct Overlay {
    open_machine: Shared,
    facts: Facts,
    layer: Layer,
    laid: Laid,
    graph: GraphPane,
    selected: StateId,
    caption: String,
    prompt: Option<Prompt>,
}

impl Overlay {
    fn new(facts: Facts, open_machine: Shared) -> Self {
        let (machine, remarks) = (facts.machine.clone(), Layer::Bare.remarks(&facts));
        Self {
            graph: GraphPane::of(&machine),
            selected: machine.initial(),
            laid: Laid {
                machine,
                remarks,
                marks: Marks::default(),
            },
            layer: Layer::Bare,
            caption: String::new(),
            prompt: None,
            open_machine,
            facts,
        }
    }

    fn lay(&mut self, layer: Layer) {
        if let Layer::Path(path) = &layer {
            self.selected = path.stops[path.shown][0];
        }
        self.laid.remarks = layer.remarks(&self.facts);
        self.graph = GraphPane::annotated(&self.facts.machine, self.laid.remarks.clone())
            .shown_like(&self.graph);
        self.layer = layer;
    }

    fn mark(&mut self) {
        let machine = &self.facts.machine;
        let is_whole = graph_is_practical(machine.states().len(), machine.transitions().len());
        let others = self
            .layer
            .nodes(&self.facts, self.selected)
            .into_iter()
            .take(MOST_LIT_NODES);
        self.laid.marks = Marks::lit(
            [self.selected]
                .into_iter()
                .chain(others)
                .map(StateId::index)
                .collect(),
            self.layer
                .edges(&self.facts, (!is_whole).then_some(self.selected)),
        );
        self.caption = self.layer.caption(&self.facts, self.selected);
        self.open_machine.borrow_mut().laid = Some(self.laid.clone());
    }

    fn last_groups(&self) -> usize {
        self.facts
            .table
            .as_ref()
            .map_or(0, |table| table.groups.len() - 1)
    }

    /// Goes through the rounds, or along the path.
    fn step(&mut self, by: isize) {
        match &mut self.layer {
            &mut Layer::Groups(index) => self.lay(Layer::Groups(
                index.saturating_add_signed(by).min(self.last_groups()),
            )),
            Layer::Path(path) => {
                path.shown = path
                    .shown
                    .saturating_add_signed(by)
                    .min(path.stops.len() - 1);
                self.selected = path.stops[path.shown][0];
            }
            Layer::Bare | Layer::Tree => {}
        }
    }

    fn answer(&mut self, mut prompt: Prompt, action: &Action) {
        match prompt.update(action) {
            Some(Reply::Given(text)) => match read_word(&text, self.facts.machine.inputs()) {
                Ok(word) => return self.lay(Layer::Path(Path::of(&self.facts.machine, word))),
                Err(error) => prompt.note = error.to_string(),
            },
            Some(Reply::Cancelled) => return,
            None => {}
        }
        self.prompt = Some(prompt);
    }

    fn act(&mut self, action: Action, context: &mut Context) {
        let has_steps = matches!(self.layer, Layer::Groups(_) | Layer::Path(_));
        match (&action, &self.layer) {
            (Action::Text(GROUPS), Layer::Groups(_))
            | (Action::Text(TREE), Layer::Tree)
            | (Action::Reset, _) => self.lay(Layer::Bare),
            (Action::Text(GROUPS | TREE), _) if self.facts.table.is_none() => {
                context.say("That needs a deterministic machine.")
            }
            (Action::Text(GROUPS), _) => self.lay(Layer::Groups(self.last_groups())),
            (Action::Text(TREE), _) => self.lay(Layer::Tree),
            (Action::TypeWord | Action::Paste(_), _) => {
                self.answer(
                    Prompt::new(
                        "The path of a test",
                        "Its inputs, with spaces between them.",
                    ),
                    &action,
                );
            }
            (Action::Left, _) if has_steps => self.step(-1),
            (Action::Right, _) if has_steps => self.step(1),
            (Action::Home, _) if has_steps => self.step(isize::MIN),
            (Action::End, _) if has_steps => self.step(isize::MAX),
            (Action::Confirm, _) => {
                let machine = self.facts.machine.clone();
                let title = format!("Drive from {}", &machine.states()[self.selected]);
                context.open(Drive::from_state(
                    &title,
                    Arc::new(Automaton::clone(&machine).into()),
                    self.selected,
                ));
            }
            (Action::Click(at), _) => {
                self.selected = self.graph.node_at(*at).map_or(self.selected, StateId::new)
            }
            (Action::Up | Action::Down | Action::Home | Action::End, _) => {
                let moved = list::moved(
                    self.selected.index(),
                    self.facts.machine.states().len(),
                    1,
                    &action,
                );
                self.selected = moved.map_or(self.selected, StateId::new);
            }
            // Some terminals cannot send shifted arrows, so these pan too.
            (Action::PageUp, _) => (0..4).for_each(|_| self.graph.update(&Action::PanUp)),
            (Action::PageDown, _) => (0..4).for_each(|_| self.graph.update(&Action::PanDown)),
            _ => self.graph.update(&action.into_pan()),
        }
    }
}

impl View for Overlay {
    fn title(&self) -> String {
        name(self.open_machine.borrow().machine()).to_owned()
    }

    fn offers(&self) -> Vec<Offer> {
        if let Some(prompt) = &self.prompt {
            return prompt.offers("lay it over");
        }
        let mut offers = vec![Offer::vertical("state")];
        match self.layer {
            Layer::Groups(_) if self.last_groups() > 0 => offers.push(Offer::horizontal("round")),
            Layer::Path(_) => offers.push(Offer::horizontal("step")),
            _ => {}
        }
        if self.facts.table.is_some() {
            offers.extend([Offer::letter(GROUPS, "groups"), Offer::letter(TREE, "tree")]);
        }
        offers.push(Offer::new(Action::TypeWord, "test"));
        if !matches!(self.layer, Layer::Bare) {
            offers.push(Offer::new(Action::Reset, "clear"));
        }
        offers.extend(self.graph.offers());
        offers.push(Offer::new(Action::Confirm, "drive from here"));
        offers
    }

    fn typing(&self) -> bool {
        self.prompt.is_some()
    }

    fn shown(&mut self, _: &mut Context) {
        let found = self.open_machine.borrow_mut().found.take();
        let is_state = |state: &StateId| state.index() < self.facts.machine.states().len();
        self.selected = found.filter(is_state).unwrap_or(self.selected);
        self.mark();
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        match self.prompt.take() {
            Some(prompt) => self.answer(prompt, &action),
            None => self.act(action, context),
        }
        self.mark();
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let (pane, foot) = split_bottom(area, 2);
        let inside = canvas.pane(pane, &self.layer.title(&self.facts));
        self.graph.draw(
            inside,
            fit(inside.as_size(), canvas.charset),
            &self.laid.marks,
            canvas,
        );
        prose::draw(padded(foot), &[span(&self.caption, Role::Text)], canvas);
        if let Some(prompt) = &self.prompt {
            prompt.draw(area, canvas);
        }
    }
}
