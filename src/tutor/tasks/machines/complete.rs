//! Fill the gaps of a partial machine, with loops or with an error state.

use super::fill_table::{NamedStep, check_table, grid_of, table_of};
use crate::engine::budget::Budget;
use crate::engine::model::{Automaton, Completed, Completion, InputId, StateId};
use crate::tutor::shapes::{Shape, machine};
use crate::tutor::wording::counted;
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Question, Setting, Task,
    TaskKind, Turn, Unfit, Worked,
};

const SINK: Setting<bool> = Setting::new("sink", "true for an error state; loops unless given");
const OUTPUT: Setting<String> = Setting::new(
    "output",
    "the output of the new transitions; x unless given",
);

pub const KIND: TaskKind = TaskKind {
    name: "complete",
    disclosure: Disclosure::Shown,
    settings: &[SINK.stated(), OUTPUT.stated()],
    aids: &[Aid::DRIVE],
    deal,
    pose: |instance| Ok(Box::new(Complete::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    deal.mealy()?;
    Complete::new(&deal.instance).map(drop)
}

struct Complete {
    partial: Automaton,
    done: Completed,
    output: String,
    first_gap: (StateId, InputId),
}

impl Complete {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let partial = instance.mealy(0)?.to_automaton();
        let how = match instance.optional(SINK)? {
            Some(true) => Completion::Sink,
            Some(false) | None => Completion::Loop,
        };
        let output: String = instance.optional(OUTPUT)?.unwrap_or("x".to_owned());
        let done = partial.completed(how, Some(&output))?;
        let first_gap = done.added.first().copied();
        Ok(Self {
            first_gap: first_gap.ok_or_else(|| Unfit::because("the machine is complete"))?,
            partial,
            done,
            output,
        })
    }

    fn sink(&self) -> Option<&str> {
        (self.done.sink).map(|sink| &self.done.automaton.states()[sink])
    }

    fn is_new(&self, state: StateId, input: InputId) -> bool {
        Some(state) == self.done.sink || self.partial.on(state, Some(input)).is_empty()
    }

    fn explain(
        &self,
        state: StateId,
        input: InputId,
        given: NamedStep,
        real: NamedStep,
    ) -> Mistake {
        let machine = &self.done.automaton;
        let cell = format!(
            "{} on {}",
            &machine.states()[state],
            &machine.inputs()[input]
        );
        if !self.is_new(state, input) {
            let reason = format!("{cell} was defined, and completion leaves such cells alone.");
            return Mistake::new(Code::ChangedTransition, reason);
        }
        let Some((target, output)) = given else {
            let reason = format!("{cell} is still undefined; a complete machine has no dash.");
            return Mistake::new(Code::LeftUndefined, reason);
        };
        if real.is_some_and(|real| real.0 == target) {
            let reason = format!("{cell} is new, so it gives {}, not {output}.", self.output);
            return Mistake::new(Code::WrongOutput, reason);
        }
        let rule = match self.sink() {
            None => "a loop stays in the state of its own row".to_owned(),
            Some(sink) if Some(state) == self.done.sink => format!("nothing leaves {sink}"),
            Some(sink) => format!("every missing transition leads to {sink}"),
        };
        Mistake::new(
            Code::WrongTarget,
            format!("{cell} cannot go to {target}: {rule}."),
        )
    }

    fn rule(&self) -> String {
        let output = &self.output;
        match self.sink() {
            None => format!("Make each missing transition a loop with the output {output}."),
            Some(sink) => format!(
                "Send each missing transition to the new state {sink}, which nothing leaves. \
                 Every new transition gives the output {output}."
            ),
        }
    }
}

impl Task for Complete {
    fn question(&self) -> Question {
        let text = format!("Complete this machine. {}", self.rule());
        Question::single("table", text, Shape::Table(grid_of(&self.done.automaton)))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        Exhibit::machine(&self.partial)
    }

    fn opening(&self, _: Turn) -> String {
        grid_of(&self.done.automaton).filled(|row, column| {
            match (StateId::new(row), InputId::new(column)) {
                (state, input) if self.is_new(state, input) => String::new(),
                (state, input) => machine::write_cell(&self.partial, state, input),
            }
        })
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        check_table(
            turn.text(),
            &self.done.automaton,
            |state, input, given, real| self.explain(state, input, given, real),
        )
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let ((state, input), machine) = (self.first_gap, &self.done.automaton);
        let own_row = self
            .sink()
            .map(|sink| format!(" The row of {sink} is new too."));
        [
            "A complete machine has a target and an output for every state and input.".to_owned(),
            format!(
                "The given table lacks {}; only those change.{}",
                counted(self.done.added.len(), "transition"),
                own_row.unwrap_or_default()
            ),
            format!(
                "Row {}, column {} becomes {}.",
                &machine.states()[state],
                &machine.inputs()[input],
                machine::write_cell(machine, state, input)
            ),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let explanation = format!("{} The other cells stay as they are.", self.rule());
        Worked::new(table_of(&self.done.automaton), explanation)
    }
}
