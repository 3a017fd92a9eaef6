//! Group the equivalent states, with the rounds left to the student.

use super::subject;
use crate::analysis::walkthrough::minimization::{Round, Subject};
use crate::engine::budget::Budget;
use crate::engine::model::Partition;
use crate::tutor::shapes::{Shape, groups};
use crate::tutor::{
    Aid, Checked, Code, Disclosure, Exhibit, Method, Mistake, Pass, Question, Task, TaskKind, Turn,
    Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "equivalent-states",
    disclosure: Disclosure::Shown,
    settings: &[],
    aids: &[Aid::Rounds, Aid::DRIVE, Aid::Solution(Method::Minimizing)],
    deal: crate::tutor::tasks::machines::deal_machine,
    pose: |instance| {
        let subject = subject(instance)?;
        let start = subject.automaton.by_state_output();
        let classes = crate::engine::minimize::refine(&subject.table, &start);
        Ok(Box::new(EquivalentStates { subject, classes }))
    },
};

struct EquivalentStates {
    subject: Subject,
    classes: Partition,
}

impl EquivalentStates {
    fn spelled(&self, partition: &Partition) -> String {
        groups::write(partition, self.subject.table.states())
    }

    /// What the first `count` rounds give.
    fn rounds(&self, count: usize) -> String {
        let rounds = std::iter::successors(Some(self.subject.first_round()), Round::next);
        let tell = |round: Round| match round.splits_something() {
            true => format!(
                "Round {} gives {}.",
                round.number,
                self.spelled(&round.after)
            ),
            false => format!("Round {} splits nothing.", round.number),
        };
        itertools::join(rounds.take(count).map(tell), " ")
    }
}

impl Task for EquivalentStates {
    fn question(&self) -> Question {
        let text = "Put two states in one group if and only if they are equivalent. Only the last round counts.";
        Question::single(
            "groups",
            text,
            Shape::Groups(self.subject.table.states().clone()),
        )
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        Exhibit::machine(&self.subject.automaton)
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let states = self.subject.table.states();
        let given = groups::read(turn.text(), states)?;
        let pair = |(one, other)| format!("{} and {}", &states[one], &states[other]);
        if let Some((one, other)) = given.pair_split_by(&self.classes) {
            let witness = self.subject.separating_run(one, other);
            let cause = match &witness {
                Some(witness) => format!("they answer {} differently", witness.word.join(" ")),
                None => "their own outputs differ".to_owned(),
            };
            let reason = format!("{} are not equivalent: {cause}.", pair((one, other)));
            let mut mistake = Mistake::new(Code::NotSplit, reason);
            mistake.witness = witness;
            return mistake.fail();
        }
        if let Some(parted) = self.classes.pair_split_by(&given) {
            let reason = format!(
                "{} belong together: on every input they give the same output and go to \
                 equivalent states.",
                pair(parted)
            );
            return Mistake::new(Code::EquivalentStatesParted, reason).fail();
        }
        Ok(Pass::plain())
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        [
            "Group by outputs first. Then split by the targets' groups until nothing splits."
                .to_owned(),
            format!(
                "There are {} groups in the end.",
                self.classes.class_count()
            ),
            self.rounds(2),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        Worked::new(self.spelled(&self.classes), self.rounds(10))
    }
}
