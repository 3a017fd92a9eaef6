//! Give a distinguishing, homing or synchronizing sequence or a UIO, or say that there is none.

use std::sync::Arc;

use super::{EXISTS, SEQUENCE, STATE, answer, deal_sequence, exhibits, flaw_in, mealy};
use super::{sequence_of, spell};
use crate::analysis::prose::sequences::{Legend, reasons};
use crate::engine::budget::{Budget, Outcome};
use crate::engine::identify::{Obstacle, Rule, Sequence, Successors, shortest};
use crate::engine::model::{InputId, Mealy, Word};
use crate::tutor::shapes::{Shape, word};
use crate::tutor::wording::{counted, listed};
use crate::tutor::{
    Aid, Checked, Disclosure, Exhibit, Instance, Method, Mistake, Pass, Question, Task, TaskKind,
    Turn, Unfit, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "find-sequence",
    disclosure: Disclosure::Shown,
    settings: &[SEQUENCE.stated(), STATE.stated(), EXISTS.private()],
    aids: &[
        Aid::Par,
        Aid::Tree,
        Aid::DriveFromAll,
        Aid::Solution(Method::Tree),
    ],
    deal: deal_sequence,
    pose: |instance| Ok(Box::new(FindSequence::new(instance)?)),
};

struct FindSequence {
    rule: Successors<Mealy>,
    shortest: Result<Word, Obstacle>,
}

impl FindSequence {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        const WORK: u64 = 50_000_000;
        let machine = mealy(instance)?;
        let sequence = sequence_of(instance, &machine)?;
        let shortest = match shortest(&machine, sequence, &mut Budget::new(WORK)) {
            Outcome::Found(word) => Ok(word),
            Outcome::Absent(obstacle) => Err(obstacle),
            Outcome::GaveUp(_) => {
                return Err(Unfit::because("the search is too long for an exercise"));
            }
        };
        let rule = Successors::new(machine, sequence);
        Ok(Self { rule, shortest })
    }

    fn name(&self) -> String {
        reasons::name(self.rule.sequence(), self.rule.machine())
    }

    fn why_none(&self, obstacle: &Obstacle) -> String {
        format!(
            "There is none: {}.",
            reasons::why_none(obstacle, self.rule.machine())
        )
    }

    fn node(&self, word: &[InputId]) -> String {
        let vector = self.rule.vector_after(word).unwrap_or_default();
        self.rule.write(&vector, usize::MAX)
    }
}

impl Task for FindSequence {
    fn question(&self) -> Question {
        let meaning = match self.rule.sequence() {
            Sequence::Distinguishing => "that every state answers differently",
            Sequence::Homing => "whose answer always tells the state that it ends in",
            Sequence::Synchronizing => "that ends in one and the same state, whatever the start",
            Sequence::Uio(_) => "that no other state answers as that one does",
        };
        let text = format!(
            "Give a {}: a word {meaning}. If there is none, write: none",
            self.name()
        );
        Question::single("word", text, Shape::word_or_none(self.rule.inputs()))
    }

    fn legend(&self, _: usize) -> Option<Arc<dyn Legend + Send + Sync>> {
        Some(Arc::new(Successors::new(
            self.rule.machine().clone(),
            self.rule.sequence(),
        )))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        exhibits(self.rule.machine())
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        match (word::read(turn.text(), self.rule.inputs())?, &self.shortest) {
            (None, Err(obstacle)) => Ok(Pass::plain().remarking(self.why_none(obstacle))),
            (None, Ok(_)) => Mistake::wrongly_none("will do").fail(),
            (Some(given), shortest) => {
                flaw_in(self.rule.machine(), self.rule.sequence(), &given).map_or(Ok(()), Err)?;
                let par = shortest.as_ref().map_or(given.len(), Vec::len);
                Ok(Pass::sized("length", given.len(), par))
            }
        }
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let idea = format!(
            "Grow the successor tree from {}. {}",
            self.node(&[]),
            self.rule.rule()
        );
        match &self.shortest {
            Ok(word) => {
                let half = &word[..word.len().div_ceil(2).min(word.len().saturating_sub(1))];
                let (start, node) = (spell(self.rule.machine(), half), self.node(half));
                [
                    idea,
                    format!("A shortest one has {}.", counted(word.len(), "input")),
                    format!("One starts with {start}, which gives {node}."),
                ]
            }
            Err(obstacle) => {
                let place =
                    "Watch for merges and repeats: if every branch ends in one, there is none.";
                [idea, place.to_owned(), self.why_none(obstacle)]
            }
        }
    }

    fn solve(&self, _: Turn) -> Worked {
        let machine = self.rule.machine();
        let explanation = match &self.shortest {
            Ok(word) => {
                let run = |state| {
                    let end = &machine.states()[machine.after(state, word).unwrap_or(state)];
                    format!(
                        "{} answers {} (now {end})",
                        &machine.states()[state],
                        answer(machine, state, word)
                    )
                };
                format!("{}.", listed(machine.states().ids().map(run)))
            }
            Err(obstacle) => self.why_none(obstacle),
        };
        Worked::new(
            word::write(self.shortest.as_deref().ok(), machine.inputs()),
            explanation,
        )
    }
}
