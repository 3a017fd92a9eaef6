//! Say where a machine may be, knowing its inputs and its outputs.

use itertools::Itertools;

use super::{deal_word, exhibits, machine, one_of};
use crate::engine::budget::Budget;
use crate::engine::model::{Automaton, OutputId, StateId, Word};
use crate::engine::nondet::{Answers, states_after};
use crate::format::words::write_word;
use crate::tutor::shapes::{Shape, choice};
use crate::tutor::tasks::{LENGTH, WORD};
use crate::tutor::{
    Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Setting, Task,
    TaskKind, Turn, Unfit, Worked,
};

const ANSWER: Setting<String> = Setting::new("answer", "the outputs that they got");

pub const KIND: TaskKind = TaskKind {
    name: "possible-states",
    disclosure: Disclosure::Shown,
    settings: &[WORD.stated(), ANSWER.stated(), LENGTH.private()],
    aids: &[],
    deal,
    pose: |instance| Ok(Box::new(PossibleStates::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let machine = deal_word(deal)?;
    if !deal.instance.has(ANSWER) {
        let word = deal.instance.word(WORD, machine.inputs())?;
        let answers = Answers::of(&machine, &word);
        let answers = answers.iter().take(64).collect_vec();
        // The outputs must leave some doubt, and must rule some state out.
        let all = answers
            .iter()
            .flat_map(|answer| &answer.states)
            .unique()
            .count();
        let telling = answers
            .iter()
            .filter(|answer| (2..all).contains(&answer.states.len()));
        let answer = deal
            .random
            .pick(&telling.collect_vec())
            .map(|answer| &answer.outputs);
        let answer = answer.ok_or_else(|| Unfit::because("no answer leaves the state in doubt"))?;
        deal.choose(ANSWER, |_| write_word(answer, machine.outputs()));
    }
    PossibleStates::new(&deal.instance).map(drop)
}

struct PossibleStates {
    machine: Automaton,
    word: Word,
    answer: Vec<OutputId>,
    /// Before each step, and after the last.
    sets: Vec<Vec<StateId>>,
}

impl PossibleStates {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let machine = machine(instance, 0)?;
        let word = instance.word(WORD, machine.inputs())?;
        let answer = instance.word(ANSWER, machine.outputs())?;
        let mut sets = vec![machine.initial_states().to_vec()];
        for (done, (&input, &output)) in word.iter().zip(&answer).enumerate() {
            sets.push(states_after(&machine, &sets[done], input, output));
        }
        let fits = !word.is_empty() && word.len() == answer.len() && !sets[word.len()].is_empty();
        Unfit::unless(fits, "`answer` is no answer to `word`")?;
        Ok(Self {
            machine,
            word,
            answer,
            sets,
        })
    }

    fn label(&self, step: usize) -> String {
        let (input, output) = (self.word[step], self.answer[step]);
        format!(
            "{}/{}",
            &self.machine.inputs()[input],
            &self.machine.outputs()[output]
        )
    }

    /// The sets on the way through the first `steps`.
    fn course(&self, steps: usize) -> String {
        let set = |done: usize| {
            format!(
                "{{{}}}",
                self.machine.states().spell(&self.sets[done]).join(" ")
            )
        };
        set(0)
            + &(0..steps)
                .map(|step| format!(" ─{}→ {}", self.label(step), set(step + 1)))
                .join("")
    }

    fn options(&self) -> Vec<&str> {
        self.machine.states().iter().collect()
    }
}

impl Task for PossibleStates {
    fn question(&self) -> Question {
        let text = format!(
            "The machine started in {}. It got {} and answered {}. Pick every state that it may be in now.",
            one_of(&self.machine, self.machine.initial_states()),
            write_word(&self.word, self.machine.inputs()),
            write_word(&self.answer, self.machine.outputs()),
        );
        Question::single("states", text, Shape::any_of(self.options()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        exhibits(&self.machine)
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let given = choice::read(turn.text(), &self.options())?;
        let last = self.word.len() - 1;
        let (before, after) = (
            one_of(&self.machine, &self.sets[last]),
            &self.sets[last + 1],
        );
        let label = self.label(last);
        if let Some(&extra) = given
            .iter()
            .find(|&&state| !after.contains(&StateId::new(state)))
        {
            let extra = self.options()[extra];
            let reason = format!(
                "Before the last step it is in {before}, and from there {label} never leads to {extra}."
            );
            return Mistake::new(Code::ImpossibleState, reason).fail();
        }
        if given.len() < after.len() {
            let reason = format!(
                "A state is missing. Before the last step it is in {before}: follow every arrow {label} from there."
            );
            return Mistake::new(Code::MissingState, reason).fail();
        }
        Ok(Pass::plain())
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        [
            "Keep a set of states. At each step follow, from all of them, the arrows that have \
             both the right input and the right output."
                .to_owned(),
            format!("The first step: {}.", self.course(1)),
            format!("Up to the last step: {}.", self.course(self.word.len() - 1)),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let states = self.sets[self.word.len()].iter().map(|state| state.index());
        Worked::new(
            choice::write(states, &self.options()),
            self.course(self.word.len()) + ".",
        )
    }
}
