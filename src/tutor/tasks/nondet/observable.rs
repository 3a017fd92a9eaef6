//! Decide whether a machine is observable, by naming the states in which it is not.

use itertools::Itertools;

use super::{deal_machine, exhibits, machine};
use crate::analysis::prose::nondet::write_hidden_choice;
use crate::engine::budget::Budget;
use crate::engine::model::{Automaton, StateId, Transition};
use crate::engine::nondet::hidden_choices;
use crate::tutor::shapes::{Shape, choice};
use crate::tutor::wording::listed;
use crate::tutor::{
    Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Task, TaskKind,
    Turn, Unfit, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "observable",
    disclosure: Disclosure::Shown,
    settings: &[],
    aids: &[],
    deal,
    pose: |instance| Ok(Box::new(Observable::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    Unfit::unless(
        !deal_machine(deal)?.is_deterministic(),
        "the machine has no choice",
    )
}

struct Observable {
    machine: Automaton,
    /// One for each state that has any.
    hidden: Vec<(Transition, Transition)>,
}

impl Observable {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let machine = machine(instance, 0)?;
        let hidden = hidden_choices(&machine)
            .unique_by(|pair| pair.0.source)
            .collect();
        Ok(Self { machine, hidden })
    }

    fn options(&self) -> Vec<&str> {
        self.machine.states().iter().collect()
    }

    fn reasons(&self) -> String {
        match self
            .hidden
            .iter()
            .map(|&pair| write_hidden_choice(&self.machine, pair))
            .join("; ")
        {
            none if none.is_empty() => {
                "Wherever it has a choice, the outputs differ: it is observable.".into()
            }
            some => format!("It is not observable: {some}."),
        }
    }
}

impl Task for Observable {
    fn question(&self) -> Question {
        let text = "Is the machine observable? Pick each state in which one input with one output \
                    may lead to different states. If it is observable, pick none.";
        Question::single("states", text, Shape::any_of(self.options()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        exhibits(&self.machine)
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let given = choice::read(turn.text(), &self.options())?;
        let hides = |state| {
            self.hidden
                .iter()
                .any(|pair| pair.0.source == StateId::new(state))
        };
        if let Some(&state) = given.iter().find(|&&state| !hides(state)) {
            let name = self.options()[state];
            let reason = format!(
                "In {name}, input and output always fix the target. A choice between different outputs is seen from outside."
            );
            return Mistake::new(Code::VisibleChoice, reason)
                .at_cell(name, "")
                .fail();
        }
        match self
            .hidden
            .iter()
            .find(|pair| !given.contains(&pair.0.source.index()))
        {
            Some((missed, _)) => {
                let input = missed
                    .input
                    .map_or("", |input| &self.machine.inputs()[input]);
                let reason = format!(
                    "You miss one: some state has two arrows on {input} with the same output."
                );
                Mistake::new(Code::MissedHiddenChoice, reason).fail()
            }
            None => Ok(Pass::plain().remarking(self.reasons())),
        }
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let machine = &self.machine;
        let cells = machine
            .transitions()
            .chunk_by(|a, b| (a.source, a.input) == (b.source, b.input));
        let choosing = cells
            .filter(|cell| cell.len() > 1)
            .map(|cell| &machine.states()[cell[0].source]);
        [
            "Only a cell with several entries matters. Do two of its entries have the same output?"
                .to_owned(),
            format!("The rows with such cells: {}.", listed(choosing.dedup())),
            match self.hidden.first() {
                Some(&pair) => format!("For a start, {}.", write_hidden_choice(machine, pair)),
                None => "In each of those cells the outputs differ.".to_owned(),
            },
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let states = self.hidden.iter().map(|pair| pair.0.source.index());
        Worked::new(choice::write(states, &self.options()), self.reasons())
    }
}
