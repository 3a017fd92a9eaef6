//! Say what a machine answers to a word, and where it ends.

use itertools::Itertools;

use super::{graph_then_table, path};
use crate::engine::budget::Budget;
use crate::engine::model::{Mealy, Run, Word};
use crate::format::words::{read_word, write_word};
use crate::tutor::shapes::{Shape, choice};
use crate::tutor::tasks::{LENGTH, WORD};
use crate::tutor::{
    Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Part, Pass, Question, Task,
    TaskKind, Turn, Unfit, Witness, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "predict-outputs",
    disclosure: Disclosure::Shown,
    settings: &[WORD.stated(), LENGTH.private()],
    aids: &[],
    deal,
    pose: |instance| Ok(Box::new(Predict::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let machine = deal.mealy()?;
    let length = deal.instance.optional(LENGTH)?.unwrap_or(4);
    let is_drawn = !deal.instance.has(WORD);
    deal.choose(WORD, |random| {
        let inputs = machine.inputs().ids().collect_vec();
        let word = (0..length).filter_map(|_| random.pick(&inputs).copied());
        write_word(&word.collect_vec(), machine.inputs())
    });
    let run = Predict::new(&deal.instance)?.run;
    let is_varied = !run.outputs.iter().all_equal() && !run.states.iter().all_equal();
    Unfit::unless(
        is_varied || !is_drawn,
        "no word was found that moves the machine and gives two outputs",
    )
}

struct Predict {
    machine: Mealy,
    word: Word,
    run: Run,
}

impl Predict {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let machine = instance.mealy(0)?;
        let word = instance.word(WORD, machine.inputs())?;
        let run = machine.run(machine.initial(), &word);
        let is_defined = !word.is_empty() && run.outputs.len() == word.len();
        Unfit::unless(is_defined, "the word is empty or not defined to its end")?;
        Ok(Self { machine, word, run })
    }

    fn path(&self, steps: usize) -> String {
        path(&self.machine, self.machine.initial(), &self.word[..steps])
    }

    fn state_names(&self) -> Vec<&str> {
        self.machine.states().iter().collect()
    }

    fn check_outputs(&self, text: &str) -> Checked {
        let (machine, run) = (&self.machine, &self.run);
        let given = read_word(text, machine.outputs())?;
        if let Some(step) = (given.iter().zip(&run.outputs)).position(|(yours, real)| yours != real)
        {
            let state = &machine.states()[run.states[step]];
            let input = &machine.inputs()[self.word[step]];
            let reason = format!(
                "Output {} is not {}. By then the machine is in {state}: follow {input} from there.",
                step + 1,
                &machine.outputs()[given[step]],
            );
            let so_far = Witness::of(machine.inputs().spell(&self.word[..=step]));
            let mistake = Mistake::new(Code::WrongOutput, reason).at_cell(state, input);
            return mistake
                .shown_by(so_far.on("output", machine).up_to_the_question())
                .fail();
        }
        if given.len() != self.word.len() {
            return Mistake::wrong_length(given.len(), self.word.len()).fail();
        }
        Ok(Pass::plain())
    }

    fn check_end(&self, text: &str) -> Checked {
        let given = choice::read_one(text, &self.state_names())?;
        let last = self.word.len() - 1;
        if given == self.run.states[last + 1].index() {
            return Ok(Pass::plain());
        }
        let state = &self.machine.states()[self.run.states[last]];
        let input = &self.machine.inputs()[self.word[last]];
        let reason = format!(
            "It does not end in {}. Before the last input it is in {state}: follow {input} from \
             there.",
            self.state_names()[given]
        );
        Mistake::new(Code::WrongState, reason)
            .at_cell(state, input)
            .fail()
    }
}

impl Task for Predict {
    fn question(&self) -> Question {
        let machine = &self.machine;
        let text = format!(
            "The machine starts in {} and gets the inputs {}.",
            &machine.states()[machine.initial()],
            write_word(&self.word, machine.inputs())
        );
        let outputs = Shape::word(machine.outputs());
        let end = Shape::one_of(machine.states().iter());
        let parts = [
            Part::new("outputs", "Which outputs does it give?", outputs),
            Part::new("last-state", "In which state does it end?", end),
        ];
        Question::new(text, parts)
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        graph_then_table(&self.machine)
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        match turn.part {
            0 => self.check_outputs(turn.text()),
            _ => self.check_end(turn.text()),
        }
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let start = &self.machine.states()[self.machine.initial()];
        let first = &self.machine.inputs()[self.word[0]];
        [
            "Take one input at a time. Each gives one output and leads to the state in which \
             the next input is read."
                .to_owned(),
            format!("Begin with the arrow that leaves {start} on {first}."),
            format!("The run begins {}.", self.path(self.word.len().div_ceil(2))),
        ]
    }

    fn solve(&self, turn: Turn) -> Worked {
        let end = self.run.states[self.word.len()].index();
        let text = match turn.part {
            0 => write_word(&self.run.outputs, self.machine.outputs()),
            _ => choice::write([end], &self.state_names()),
        };
        Worked::new(text, format!("The run is {}.", self.path(self.word.len())))
    }
}
