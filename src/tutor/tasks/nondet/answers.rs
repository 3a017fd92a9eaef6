//! List every answer to a word.

use itertools::Itertools;

use super::{deal_word, exhibits, machine, one_of};
use crate::analysis::prose::nondet::write_answers;
use crate::engine::budget::Budget;
use crate::engine::model::{Automaton, OutputId, Word};
use crate::engine::nondet::{Answers, states_after};
use crate::format::words::{read_set, write_word};
use crate::tutor::shapes::Shape;
use crate::tutor::tasks::{LENGTH, WORD};
use crate::tutor::wording::{counted, listed};
use crate::tutor::{
    Checked, Code, Deal, Disclosure, Exhibit, Fail, Instance, Mistake, Pass, Question, Setting,
    Task, TaskKind, Turn, Unfit, Worked,
};

const ANSWERS: Setting<usize> = Setting::new("answers", "how many answers a drawn word has");

pub const KIND: TaskKind = TaskKind {
    name: "list-answers",
    disclosure: Disclosure::Shown,
    settings: &[WORD.stated(), LENGTH.private(), ANSWERS.private()],
    aids: &[],
    deal,
    pose: |instance| Ok(Box::new(ListAnswers::new(instance)?)),
};

const MOST_ANSWERS: usize = 32;

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    deal_word(deal)?;
    let count = ListAnswers::new(&deal.instance)?.answers.len();
    let wanted = deal.instance.optional(ANSWERS)?;
    Unfit::unless(
        wanted.map_or(count > 1, |wanted: usize| wanted == count),
        "the word has another number of answers",
    )
}

struct ListAnswers {
    machine: Automaton,
    word: Word,
    answers: Vec<Vec<OutputId>>,
}

impl ListAnswers {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let machine = machine(instance, 0)?;
        let word = instance.word(WORD, machine.inputs())?;
        let all = Answers::of(&machine, &word);
        let answers = all
            .iter()
            .take(MOST_ANSWERS + 1)
            .map(|answer| answer.outputs)
            .collect_vec();
        let is_fair = !word.is_empty() && (1..=MOST_ANSWERS).contains(&answers.len());
        Unfit::unless(
            is_fair,
            "the word is empty, or has no answer, or has too many",
        )?;
        Ok(Self {
            machine,
            word,
            answers,
        })
    }

    fn spell(&self, outputs: &[OutputId]) -> String {
        write_word(outputs, self.machine.outputs())
    }

    /// Fails at the first output that the machine cannot give.
    fn follow(&self, given: &[OutputId]) -> Result<(), Fail> {
        let (machine, text) = (&self.machine, self.spell(given));
        if given.len() != self.word.len() {
            let wanted = counted(self.word.len(), "output");
            let reason =
                format!("{text} is no answer: an answer has {wanted}, one for each input.");
            return Mistake::new(Code::WrongLength, reason).fail();
        }
        let mut states = machine.initial_states().to_vec();
        for (step, (&input, &output)) in (1..).zip(self.word.iter().zip(given)) {
            let next = states_after(machine, &states, input, output);
            if next.is_empty() {
                let (input, output) = (&machine.inputs()[input], &machine.outputs()[output]);
                let reason = format!(
                    "{text} cannot be: before step {step} the machine is in {}, where {input} never gives {output}.",
                    one_of(machine, &states)
                );
                let marked = |mistake: Mistake, state| mistake.at_cell(state, input);
                let mistake = Mistake::new(Code::ImpossibleAnswer, reason);
                return machine
                    .states()
                    .spell(&states)
                    .into_iter()
                    .fold(mistake, marked)
                    .fail();
            }
            states = next;
        }
        Ok(())
    }

    /// `After a: 0 (in A or B) and 1 (in C).`
    fn after(&self, inputs: usize) -> String {
        let word = &self.word[..inputs];
        let answers = Answers::of(&self.machine, word);
        let answers = answers.iter().take(MOST_ANSWERS).map(|answer| {
            format!(
                "{} (in {})",
                self.spell(&answer.outputs),
                one_of(&self.machine, &answer.states)
            )
        });
        format!(
            "After {}: {}.",
            write_word(word, self.machine.inputs()),
            listed(answers)
        )
    }
}

impl Task for ListAnswers {
    fn question(&self) -> Question {
        let text = format!(
            "The machine starts in {}. List every answer that it may give to the word {}.",
            one_of(&self.machine, self.machine.initial_states()),
            write_word(&self.word, self.machine.inputs())
        );
        Question::single("answers", text, Shape::words(self.machine.outputs()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        exhibits(&self.machine)
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let given = read_set(turn.text(), self.machine.outputs())?;
        given.iter().try_for_each(|answer| self.follow(answer))?;
        let Some(missing) = self.answers.iter().find(|answer| !given.contains(answer)) else {
            return Ok(Pass::plain());
        };
        let shared = |other: &Vec<_>| {
            other
                .iter()
                .zip(missing)
                .take_while(|(a, b)| a == b)
                .count()
        };
        let start = match given.iter().map(shared).max().unwrap_or(0) {
            0 => "at the very first input".to_owned(),
            shared => format!("after the outputs {}", self.spell(&missing[..shared])),
        };
        let reason = format!("Those are answers, but there are more: you miss a choice {start}.");
        Mistake::new(Code::MissingAnswer, reason).fail()
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        [
            "Go input by input. Keep each output word so far, with the states that it may leave \
             the machine in, and follow every arrow of every such state."
                .to_owned(),
            format!(
                "There are {}. {}",
                counted(self.answers.len(), "answer"),
                self.after(1)
            ),
            self.after(self.word.len().saturating_sub(1).max(1)),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let set = write_answers(&self.machine, &self.word, MOST_ANSWERS);
        Worked::new(
            self.answers
                .iter()
                .map(|answer| self.spell(answer))
                .join("\n"),
            format!(
                "{} So the set is {set}.",
                self.after(self.word.len().saturating_sub(1).max(1))
            ),
        )
    }
}
