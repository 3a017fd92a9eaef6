//! The unfolding step by step: each step tries every input in one configuration.

use std::sync::Arc;

use anyhow::{anyhow, ensure};
use ratatui::layout::Rect;

use crate::engine::budget::Budget;
use crate::engine::efsm::{Alphabet, Interpreter, Unfolding, unfold};
use crate::engine::model::StateId;
use crate::engine::model::efsm::Efsm;
use crate::format::efsm::report;
use crate::format::wording::counted;
use crate::tui::canvas::{Canvas, padded, span, split_bottom, split_top};
use crate::tui::keys::{Action, Offer};
use crate::tui::theme::Role;
use crate::tui::view::{Context, View};
use crate::tui::widgets::exhibit::SheetCells;
use crate::tui::widgets::grid::Grid;
use crate::tui::widgets::list::List;
use crate::tui::widgets::prose;
use crate::tutor::{Row, Sheet};

/// The view stops at about this many transitions, and shows at most `MOST_ROWS` of one step's.
const MOST_CELLS: usize = 200_000;
const MOST_ROWS: usize = 1000;

pub struct Unfolded {
    machine: Arc<Efsm>,
    unfolding: Unfolding,
    /// How many configurations are known before each step, and last after them all.
    known: Vec<usize>,
}

impl Unfolded {
    pub fn of(machine: Arc<Efsm>, budget: &mut Budget) -> anyhow::Result<Self> {
        let bound = MOST_CELLS / Alphabet::whole_size(&machine.vocabulary).max(1);
        ensure!(
            bound > 0,
            "its parameters make more than {MOST_CELLS} inputs"
        );
        let unfolding = unfold(&machine, Some(bound), budget);
        let unfolding = unfolding.map_err(|why| anyhow!(report::stopped(&machine, &why)))?;
        let mut known = vec![1];
        for state in unfolding.mealy.states().ids() {
            let targets = unfolding
                .mealy
                .moves(state)
                .map(|(_, step)| step.target.index() + 1);
            known.push(targets.fold(known[state.index()], usize::max));
        }
        Ok(Self {
            machine,
            unfolding,
            known,
        })
    }

    /// The moves of one configuration.
    fn sheet(&self, step: usize) -> Sheet {
        let (
            Unfolding {
                mealy, alphabet, ..
            },
            source,
        ) = (&self.unfolding, StateId::new(step));
        let (interpreter, at) = (
            Interpreter::of(&self.machine),
            self.unfolding.configuration(source),
        );
        let mut known = self.known[step];
        let rows = mealy.moves(source).take(MOST_ROWS).map(|(input, own)| {
            let firing = interpreter.step_leniently(&at, &alphabet.stimulus(input));
            let is_new = own.target.index() == known;
            known += usize::from(is_new);
            let cells = [
                firing.map(|own| own.rule.to_string()).unwrap_or_default(),
                mealy.outputs()[own.output].to_owned(),
                format!(
                    "{}{}",
                    own.target.index() + 1,
                    if is_new { " new" } else { "" }
                ),
                mealy.states()[own.target].to_owned(),
            ];
            Row::new(&mealy.inputs()[input], cells)
        });
        Sheet {
            rows: rows.collect(),
            columns: ["by", "output", "to", ""].map(String::from).into(),
        }
    }
}

pub struct Steps {
    unfolded: Unfolded,
    /// Its cursor is the configuration in hand.
    list: List,
    sheet: Sheet,
    grid: Grid,
}

impl Steps {
    pub fn new(unfolded: Unfolded) -> Self {
        Self {
            sheet: unfolded.sheet(0),
            unfolded,
            list: List::default(),
            grid: Grid::default(),
        }
    }

    fn count(&self) -> usize {
        self.unfolded.known.len() - 1
    }

    fn found(&self) -> usize {
        self.unfolded.known[self.list.cursor + 1]
    }

    fn why(&self) -> String {
        let (step, unfolding) = (self.list.cursor, &self.unfolded.unfolding);
        let new = counted(
            self.found() - self.unfolded.known[step],
            "new configuration",
        );
        let next = match self.found() - step - 1 {
            0 if unfolding.is_cut => "This view stops here; the whole unfolding is larger.".into(),
            0 => format!(
                "That was the last. In all: {} and {}.",
                counted(self.count(), "configuration"),
                counted(unfolding.mealy.transitions().count(), "transition")
            ),
            waiting => format!("Still to try: {waiting}."),
        };
        format!(
            "Trying every input in configuration {} finds {new}. {next}",
            step + 1
        )
    }
}

impl View for Steps {
    fn title(&self) -> String {
        "Unfold".to_owned()
    }

    fn status(&self) -> String {
        format!("{} found", counted(self.found(), "configuration"))
    }

    fn offers(&self) -> Vec<Offer> {
        let step = self.list.cursor;
        let offers = [
            (step + 1 < self.count()).then(|| Offer::new(Action::Right, "next step")),
            (step > 0).then(|| Offer::new(Action::Left, "back")),
            Some(Offer::all([Action::Home, Action::End], "first, last")),
            Some(Offer::vertical("step").quiet()),
            self.grid.overflows().then(Offer::pan),
        ];
        offers.into_iter().flatten().collect()
    }

    fn update(&mut self, action: Action, _: &mut Context) {
        let action = match action {
            Action::Right => Action::Down,
            Action::Left => Action::Up,
            other => other,
        };
        if self.list.update(&action, self.count()) {
            (self.sheet, self.grid) = (self.unfolded.sheet(self.list.cursor), Grid::default());
        } else {
            self.grid.update(&action);
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let (step, names) = (self.list.cursor, self.unfolded.unfolding.mealy.states());
        let (rest, why) = split_bottom(area, 4);
        let (moves, found) = split_top(rest, rest.height / 2);
        let title = format!("From {} {}", step + 1, &names[StateId::new(step)]);
        let inside = canvas.pane(moves, &title);
        self.grid
            .draw(inside, &SheetCells(&self.sheet, &[]), None, canvas);
        let line = |at: usize| {
            let (state, role) = match at {
                _ if at < step => ("done", Role::Dim),
                _ if at == step => ("now", Role::Text),
                _ if at < self.unfolded.known[step] => ("waits", Role::Text),
                _ => ("new", Role::Marked),
            };
            vec![span(
                format!("{:>3} {state:<5} {}", at + 1, &names[StateId::new(at)]),
                role,
            )]
        };
        let inside = canvas.pane(found, "Configurations");
        self.list.draw(inside, self.found(), line, canvas);
        prose::draw(
            padded(canvas.pane(why, "Why")),
            &[span(self.why(), Role::Text)],
            canvas,
        );
    }
}
