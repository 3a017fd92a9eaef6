//! Find a test that reveals a given fault.

use super::faulty::{FAULT, Faulty};
use super::spelled;
use crate::engine::budget::Budget;
use crate::format::wording::counted;
use crate::format::words::read_word;
use crate::tutor::shapes::Shape;
use crate::tutor::tasks::machines::{follow, path};
use crate::tutor::{
    Aid, Checked, Deal, Disclosure, Exhibit, Method, Mistake, Pass, Question, Setting, Task,
    TaskKind, Turn, Unfit, Worked,
};

const AT_LEAST: Setting<usize> = Setting::new("at-least", "the least length of a shortest answer");

pub const KIND: TaskKind = TaskKind {
    name: "reveal-fault",
    disclosure: Disclosure::Shown,
    settings: &[FAULT.private(), AT_LEAST.private()],
    aids: &[
        Aid::Par,
        Aid::Drive(&["specified", "faulty"]),
        Aid::Pairs,
        Aid::Solution(Method::Pairs),
    ],
    deal,
    pose: |instance| Ok(Box::new(Reveal(Faulty::of(instance)?))),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let length = Faulty::deal(deal)?.shortest.len();
    let at_least = deal.instance.optional(AT_LEAST)?.unwrap_or(1);
    Unfit::unless(length >= at_least, "the fault shows too soon")
}

struct Reveal(Faulty);

impl Reveal {
    fn has_more_states(&self) -> bool {
        self.0.implementation.states().len() > self.0.specification.states().len()
    }

    /// The start of the shortest answer, up to the first faulty transition.
    fn approach(&self) -> String {
        let (machine, shortest) = (&self.0.specification, &self.0.shortest);
        let length = self
            .0
            .reached_after(shortest)
            .map_or(0, |length| length - 1);
        path(machine, machine.initial(), &shortest[..length])
    }
}

impl Task for Reveal {
    fn question(&self) -> Question {
        let fault = match self.has_more_states() {
            true => "The implementation has more states than its specification.".to_owned(),
            false => format!("An implementation has a fault: {}.", self.0.changes()),
        };
        let text = format!(
            "{fault} Give a test that reveals the fault by a wrong output. Shorter is better."
        );
        Question::single("test", text, Shape::word(self.0.specification.inputs()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        let [right, wrong] =
            [&self.0.specification, &self.0.implementation].map(|m| m.to_automaton());
        let mut exhibits = Exhibit::machine(&right);
        exhibits[0].title = "Specification".into();
        exhibits.insert(1, Exhibit::table("Implementation", &wrong));
        exhibits
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let word = read_word(turn.text(), self.0.specification.inputs())?;
        follow(&self.0.specification, &word)?;
        if self.0.revealed_after(&word).is_some() {
            return Ok(Pass::sized("length", word.len(), self.0.shortest.len()));
        }
        let (code, why) = self.0.why_missed(&word);
        let mistake = Mistake::new(
            code,
            format!("Both machines answer alike. Your test {why}."),
        );
        mistake.shown_by(self.0.witness(&word)).fail()
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        [
            "Reach the faulty transition, take it, then follow both machines until an output differs.".into(),
            format!("In the implementation {}. A shortest test has {}.", self.0.changes(), counted(self.0.shortest.len(), "input")),
            format!("It gets to the fault like this: {}.", self.approach()),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let (machine, word) = (&self.0.specification, &self.0.shortest);
        let run = path(machine, machine.initial(), word);
        Worked::new(
            spelled(machine, word),
            format!(
                "The specification runs {run}. The implementation leaves that path, and its last output differs."
            ),
        )
    }
}
