//! Say what a Moore machine shows along a word.

use itertools::Itertools;

use super::{dealing, graph_first};
use crate::engine::budget::Budget;
use crate::engine::model::{Automaton, Kind, OutputId, StateId, Word};
use crate::format::words::{read_word, write_word};
use crate::tutor::shapes::Shape;
use crate::tutor::tasks::WORD;
use crate::tutor::wording::counted;
use crate::tutor::{
    Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Task, TaskKind,
    Turn, Unfit, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "moore-outputs",
    disclosure: Disclosure::Shown,
    settings: &[WORD.stated()],
    aids: &[],
    deal,
    pose: |instance| Ok(Box::new(MooreOutputs::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let machine = dealing::machine(deal, Kind::Moore)?;
    let is_drawn = dealing::word(deal, &machine, 5);
    let task = MooreOutputs::new(&deal.instance)?;
    let is_varied = task.states.iter().unique().count() >= 3 && !task.outputs.iter().all_equal();
    Unfit::unless(
        is_varied || !is_drawn,
        "no word was found that visits three states",
    )
}

struct MooreOutputs {
    machine: Automaton,
    word: Word,
    /// The initial state first.
    states: Vec<StateId>,
    outputs: Vec<OutputId>,
}

impl MooreOutputs {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let machine = instance.automaton(0)?.clone();
        Unfit::unless(
            machine.kind() == Kind::Moore,
            "the task needs a Moore machine",
        )?;
        let word = instance.word(WORD, machine.inputs())?;
        let states = machine.to_mealy()?.run(machine.initial(), &word).states;
        Unfit::unless(
            states.len() > word.len(),
            "the word is not defined to its end",
        )?;
        let outputs = states
            .iter()
            .filter_map(|&state| machine.state_output(state))
            .collect();
        Ok(Self {
            machine,
            word,
            states,
            outputs,
        })
    }

    /// `A (0) ─a→ B (1)`, for so many inputs.
    fn path(&self, inputs: usize) -> String {
        let machine = &self.machine;
        let place = |at: usize| {
            format!(
                "{} ({})",
                &machine.states()[self.states[at]],
                &machine.outputs()[self.outputs[at]]
            )
        };
        let steps = (0..inputs)
            .map(|at| format!(" ─{}→ {}", &machine.inputs()[self.word[at]], place(at + 1)));
        format!("{}{}", place(0), steps.format(""))
    }
}

impl Task for MooreOutputs {
    fn question(&self) -> Question {
        let text = format!(
            "This Moore machine gets the inputs {}. Which outputs does it show, beginning with that of its initial state?",
            write_word(&self.word, self.machine.inputs())
        );
        Question::single("outputs", text, Shape::word(self.machine.outputs()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        graph_first(&self.machine)
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let machine = &self.machine;
        let given = read_word(turn.text(), machine.outputs())?;
        if given == self.outputs[1..] {
            let reason = format!(
                "One is missing at the front: {} shows its output before any input.",
                &machine.states()[machine.initial()]
            );
            return Mistake::new(Code::FirstOutputMissing, reason).fail();
        }
        if let Some(at) = given
            .iter()
            .zip(&self.outputs)
            .position(|(yours, real)| yours != real)
        {
            let state = &machine.states()[self.states[at]];
            let reason = format!(
                "Output {} is not {}. By then the machine is in {state}: see what that state shows.",
                at + 1,
                &machine.outputs()[given[at]]
            );
            return Mistake::new(Code::WrongOutput, reason)
                .at_cell(state, "output")
                .fail();
        }
        if given.len() != self.outputs.len() {
            let reason = format!(
                "You gave {}. There is one at the start and one after each input, so {}.",
                counted(given.len(), "output"),
                self.outputs.len()
            );
            return Mistake::new(Code::WrongLength, reason).fail();
        }
        Ok(Pass::plain())
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        [
            "First list the states that the word passes. Then read each one's output.".to_owned(),
            format!(
                "The first output is that of {}, before any input.",
                self.path(0)
            ),
            format!("The run begins {}.", self.path(self.word.len().div_ceil(2))),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let explanation = format!("The run is {}.", self.path(self.word.len()));
        Worked::new(
            write_word(&self.outputs, self.machine.outputs()),
            explanation,
        )
    }
}
