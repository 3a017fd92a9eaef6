//! Test a hypothesis against its black box until they differ.

use itertools::Itertools;

use super::hidden::{Mistaken, answers};
use crate::engine::budget::Budget;
use crate::engine::model::Word;
use crate::format::words::read_set;
use crate::tutor::shapes::Shape;
use crate::tutor::tasks::mission::tests_so_far;
use crate::tutor::tasks::suites::cost;
use crate::tutor::wording::counted;
use crate::tutor::{
    Aid, Checked, Code, Disclosure, Exhibit, Mistake, Pass, Question, Standing, Task, TaskKind,
    Turn, Unfit, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "find-counterexample",
    disclosure: Disclosure::FirstMachine,
    settings: &[],
    aids: &[Aid::Ticks, Aid::DRIVE, Aid::Par],
    deal: |deal| {
        let is_deep = deal.instance.machines.len() > 1
            || Mistaken::deal(deal)?.shortest.len() >= LEAST_LENGTH;
        Unfit::unless(is_deep, "a short word is a counterexample")
    },
    pose: |instance| Ok(Box::new(FindCounterexample(Mistaken::of(instance)?))),
};

/// Of a drawn box's shortest counterexample, so that luck seldom finds one.
const LEAST_LENGTH: usize = 4;

struct FindCounterexample(Mistaken);

impl Task for FindCounterexample {
    fn question(&self) -> Question {
        let text = format!(
            "The box has {}, so this hypothesis is wrong. Write tests, one a line, until the box answers one differently.",
            counted(self.0.system.states().len(), "state")
        );
        Question::single("tests", text, Shape::words(self.0.system.inputs()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.0.exhibits()
    }

    fn standing(&self, turn: Turn) -> Option<Standing> {
        let tests = tests_so_far(turn.text(), self.0.system.inputs());
        let row = |(number, test): (usize, &Word)| {
            let differs = self.0.is_counterexample(test);
            let label = format!("{number} {}", if differs { "✓ differs" } else { "agrees" });
            (label, answers(&self.0.system, test).join(" "), differs)
        };
        Some(Standing {
            score: format!("cost {} · par {}", cost(&tests), self.0.shortest.len() + 1),
            title: "The box answers".to_owned(),
            rows: (1..).zip(&tests).map(row).collect(),
        })
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let tests = read_set(turn.text(), self.0.system.inputs())?;
        if !tests.iter().any(|test| self.0.is_counterexample(test)) {
            let reason = "The box answers all of these as the hypothesis does. Take each transition, and then check the state that it leads to.";
            return Mistake::new(Code::NoCounterexample, reason).fail();
        }
        Ok(Pass::sized("cost", cost(&tests), self.0.shortest.len() + 1))
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let word = &self.0.shortest;
        [
            "The outputs in the table are right. Some transition leads to a state that only looks like its target.".to_owned(),
            format!("A shortest counterexample has {}.", counted(word.len(), "input")),
            format!("One starts with {}.", self.0.spell(&word[..word.len().saturating_sub(2)])),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let word = &self.0.shortest;
        let [seen, expected] =
            [&self.0.system, &self.0.hypothesis].map(|machine| answers(machine, word).join(" "));
        Worked::new(
            self.0.spell(word),
            format!("The box answers {seen}, and the hypothesis {expected}."),
        )
    }
}
