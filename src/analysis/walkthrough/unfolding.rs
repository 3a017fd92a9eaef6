//! The unfolding step by step: each step tries every input in one configuration.

use super::{Panel, Side, Step, Walkthrough, position};
use crate::analysis::error::require;
use crate::analysis::expansion::stopped;
use crate::analysis::model::short_name;
use crate::analysis::{Model, Result};
use crate::draw::{Cells, Role, Row, Sheet, table_of};
use crate::engine::budget::Budget;
use crate::engine::efsm::{self, Alphabet, Interpreter};
use crate::engine::model::StateId;
use crate::engine::model::efsm::Efsm;
use crate::format::wording::counted;

/// It stops at about this many transitions, and shows at most `MOST_ROWS` of one step's.
const MOST_CELLS: usize = 200_000;
const MOST_ROWS: usize = 1000;

/// An extended machine being unfolded, breadth first.
pub struct Unfolding {
    machine: Efsm,
    unfolded: efsm::Unfolding,
    /// How many configurations are known before each step, and last after them all.
    known: Vec<usize>,
    /// The transitions of the configuration in hand.
    moves: Sheet,
}

impl Unfolding {
    /// Unfolds as much as one could step through.
    pub fn of(model: &Model, budget: &mut Budget) -> Result<Self> {
        let machine = model.extended(budget)?;
        let bound = MOST_CELLS / Alphabet::whole_size(&machine.vocabulary).max(1);
        require!(
            bound > 0,
            "its parameters make more than {MOST_CELLS} inputs"
        );
        let unfolded = budget
            .search(|budget| efsm::unfold(machine, Some(bound), budget))
            .map_err(|why| stopped(machine, why))?;
        let mut known = vec![1];
        for state in unfolded.mealy.states().ids() {
            let targets = unfolded
                .mealy
                .moves(state)
                .map(|(_, step)| step.target.index() + 1);
            known.push(targets.fold(known[state.index()], usize::max));
        }
        Ok(Self {
            machine: machine.clone(),
            unfolded,
            known,
            moves: Sheet::default(),
        })
    }

    fn why(&self, index: usize) -> String {
        let new = counted(
            self.known[index + 1] - self.known[index],
            "new configuration",
        );
        let next = match self.known[index + 1] - index - 1 {
            0 if self.unfolded.is_cut => {
                "This view stops here; the whole unfolding is larger.".into()
            }
            0 => format!(
                "That was the last. In all: {} and {}.",
                counted(self.step_count(), "configuration"),
                counted(self.unfolded.mealy.transitions().count(), "transition")
            ),
            waiting => format!("Still to try: {waiting}."),
        };
        format!(
            "Trying every input in {} finds {new}. {next}",
            short_name(index)
        )
    }
}

impl Walkthrough for Unfolding {
    fn title(&self) -> String {
        "Unfold".to_owned()
    }

    fn step_count(&self) -> usize {
        self.known.len() - 1
    }

    fn steps_in_a_row(&self) -> Option<usize> {
        Some(1)
    }

    fn prepare(&mut self, index: usize) {
        let (table, source, mut known) =
            (&self.unfolded.mealy, StateId::new(index), self.known[index]);
        let (interpreter, at) = (
            Interpreter::of(&self.machine),
            self.unfolded.configuration(source),
        );
        let rows = table.moves(source).take(MOST_ROWS).map(|(input, step)| {
            let firing = interpreter.step_leniently(&at, &self.unfolded.alphabet.stimulus(input));
            let is_new = step.target.index() == known;
            known += usize::from(is_new);
            let cells = [
                firing
                    .map(|firing| firing.transition.to_string())
                    .unwrap_or_default(),
                table.outputs()[step.output].to_owned(),
                format!(
                    "{}{}",
                    short_name(step.target.index()),
                    if is_new { " new" } else { "" }
                ),
                table.states()[step.target].to_owned(),
            ];
            Row::new(&table.inputs()[input], cells)
        });
        self.moves = Sheet {
            corner: String::new(),
            rows: rows.collect(),
            columns: ["by", "output", "to", ""].map(String::from).into(),
        };
    }

    fn step(&self, index: usize, _: Option<usize>) -> Step<'_> {
        let name = |at: usize| &self.unfolded.mealy.states()[StateId::new(at)];
        let standing = move |at: usize| match at {
            _ if at < index => ("done", Role::Dim),
            _ if at == index => ("now", Role::Selected),
            _ if at < self.known[index] => ("waits", Role::Text),
            _ => ("new", Role::Marked),
        };
        let found = self.known[index + 1];
        let list = table_of((found, 0), move |at, _| match at {
            Some(at) => format!("{:<4} {:<5} {}", short_name(at), standing(at).0, name(at)),
            None => format!("{} found", counted(found, "configuration")),
        });
        let list = list
            .with_roles(move |(row, _)| row.checked_sub(1).map_or(Role::Text, |at| standing(at).1));
        Step {
            name: position("configuration", index, self.step_count()),
            panels: vec![
                Panel::table(
                    format!("From {} {}", short_name(index), name(index)),
                    &self.moves,
                    None,
                ),
                Panel::table("Configurations", list, Some((index + 1, 0))).on(Side::Below),
            ],
            why: self.why(index),
            ..Step::default()
        }
    }
}
