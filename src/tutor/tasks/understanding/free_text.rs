//! A question in the lecturer's own words, which the lecturer marks.

use itertools::Itertools;

use crate::engine::budget::{Budget, GaveUp};
use crate::tutor::shapes::Shape;
use crate::tutor::tasks::any_machine;
use crate::tutor::{Checked, Disclosure, Exhibit, Question, Setting, Task, TaskKind, Turn, Worked};

const QUESTION: Setting<String> = Setting::new("question", "what is asked");
const ANSWER: Setting<String> = Setting::new(
    "answer",
    "a model answer, for the key and the worked solution",
);

pub const KIND: TaskKind = TaskKind {
    name: "free-text",
    disclosure: Disclosure::Shown,
    settings: &[QUESTION.stated(), ANSWER.private()],
    aids: &[],
    deal: |deal| match deal.has_profile() {
        true => deal.mealy().map(drop),
        false => Ok(()),
    },
    pose: |instance| {
        Ok(Box::new(FreeText {
            question: instance.setting(QUESTION)?.split_whitespace().join(" "),
            answer: instance.optional(ANSWER)?,
            exhibits: if instance.machines.is_empty() {
                Vec::new()
            } else {
                any_machine(instance)?
            },
        }))
    },
};

struct FreeText {
    question: String,
    answer: Option<String>,
    exhibits: Vec<Exhibit>,
}

impl Task for FreeText {
    fn question(&self) -> Question {
        Question::single(
            "answer",
            &self.question,
            Shape::Notes("Your own words, on as many lines as you need.".to_owned()),
        )
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.exhibits.clone()
    }

    fn check(&self, _: Turn, _: &mut Budget) -> Checked {
        Err(GaveUp::Cancelled.into())
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        [
            "Say what holds, and then why.",
            "Try your claim on a small machine.",
            "An example or a counterexample makes it clear.",
        ]
        .map(str::to_owned)
    }

    fn solve(&self, _: Turn) -> Worked {
        Worked::new(
            self.answer
                .as_deref()
                .unwrap_or("There is no model answer."),
            "Your lecturer marks this by hand.",
        )
    }
}
