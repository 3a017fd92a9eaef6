//! A question with answers to choose from, each with the reason why it is right or wrong.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::engine::budget::Budget;
use crate::tutor::shapes::{Shape, choice};
use crate::tutor::tasks::any_machine;
use crate::tutor::{
    Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Setting, Task,
    TaskKind, Turn, Unfit, Worked,
};

const QUESTION: Setting<String> = Setting::new("question", "what is asked");
const ANSWERS: Setting<Vec<Offered>> = Setting::new(
    "answers",
    "a table for each: its `text`, the reason `why`, and `right = true` for one or more",
);
const HINT: Setting<String> = Setting::new("hint", "the first hint");

pub const KIND: TaskKind = TaskKind {
    name: "choice",
    disclosure: Disclosure::QuestionOnly,
    settings: &[QUESTION.stated(), ANSWERS.private(), HINT.private()],
    aids: &[],
    deal,
    pose: |instance| Ok(Box::new(Choice::new(instance)?)),
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Offered {
    text: String,
    why: String,
    #[serde(default)]
    right: bool,
}

/// A variant has the answers in another order.
fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let mut answers = deal.instance.setting(ANSWERS)?;
    deal.random.shuffle(&mut answers);
    deal.instance.settings.remove(ANSWERS.key);
    deal.choose(ANSWERS, |_| answers);
    Ok(())
}

struct Choice {
    question: String,
    answers: Vec<Offered>,
    options: Vec<String>,
    right: Vec<usize>,
    hint: Option<String>,
    exhibits: Vec<Exhibit>,
}

impl Choice {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let answers = instance.setting(ANSWERS)?;
        let right = answers
            .iter()
            .positions(|answer| answer.right)
            .collect_vec();
        Unfit::unless(
            (1..answers.len()).contains(&right.len()),
            "`answers` needs a right one and a wrong one",
        )?;
        Unfit::unless(answers.len() <= 26, "`answers` has at most 26")?;
        Unfit::unless(
            answers.iter().all(|answer| !answer.why.trim().is_empty()),
            "each answer needs its `why`",
        )?;
        Ok(Self {
            question: instance.setting(QUESTION)?.split_whitespace().join(" "),
            options: choice::lettered(answers.iter().map(|answer| &answer.text)),
            hint: instance.optional(HINT)?,
            exhibits: if instance.machines.is_empty() {
                Vec::new()
            } else {
                any_machine(instance)?
            },
            answers,
            right,
        })
    }

    fn why_right(&self) -> String {
        self.right
            .iter()
            .map(|&index| &self.answers[index].why)
            .join(" ")
    }
}

impl Task for Choice {
    fn question(&self) -> Question {
        match self.right.len() {
            1 => Question::single("answer", &self.question, Shape::one_of(&self.options)),
            _ => Question::single(
                "answers",
                format!("{} Pick all that are right.", self.question),
                Shape::any_of(&self.options),
            ),
        }
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.exhibits.clone()
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let chosen = match self.right.len() {
            1 => vec![choice::read_one(turn.text(), &self.options)?],
            _ => choice::read(turn.text(), &self.options)?,
        };
        match chosen.iter().find(|&&index| !self.answers[index].right) {
            Some(&wrong) => Mistake::new(
                Code::WrongOption,
                format!(
                    "Not {}. {}",
                    choice::write([wrong], &self.options),
                    self.answers[wrong].why
                ),
            )
            .fail(),
            None if chosen != self.right => {
                Mistake::new(Code::WrongOption, "More are right than you have picked.").fail()
            }
            None => Ok(Pass::plain().remarking(self.why_right())),
        }
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let wrong = self.answers.iter().positions(|answer| !answer.right);
        let mut ruled_out = wrong
            .map(|index| {
                format!(
                    "It is not {}. {}",
                    choice::write([index], &self.options),
                    self.answers[index].why
                )
            })
            .cycle();
        let idea = self.hint.as_deref().unwrap_or(
            "Try each answer on a small machine, and look for a case in which it fails.",
        );
        [
            idea.to_owned(),
            ruled_out.next().unwrap_or_default(),
            ruled_out.next().unwrap_or_default(),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        Worked::new(
            choice::write(self.right.iter().copied(), &self.options),
            self.why_right(),
        )
    }
}
