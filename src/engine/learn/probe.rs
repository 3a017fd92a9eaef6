//! The learner's one way to the system. Nothing that is known is sent, and a test goes on from where the system stands if it can.

use super::{Halt, Observed, System};
use crate::engine::budget::Budget;
use crate::engine::fault::{NodeId, TestTree};
use crate::engine::model::{InputId, Word};

const WORK_OF_A_STEP: usize = 20;

pub(super) struct Probe<'a> {
    pub observed: Observed,
    pub system: &'a mut dyn System,
    pub budget: &'a mut Budget,
    /// The inputs and resets that have reached the system.
    pub cost: u64,
    pub most_cost: u64,
    /// Where the system stands, once it has been reset.
    pub at: Option<NodeId>,
}

impl Probe<'_> {
    fn pay(&mut self) -> Result<(), Halt> {
        if self.cost >= self.most_cost {
            return Err(Halt::Cost);
        }
        self.cost += 1;
        self.budget.hold(2 * self.observed.tree().bytes())?;
        Ok(self.budget.spend(WORK_OF_A_STEP)?)
    }

    fn reset(&mut self) -> Result<NodeId, Halt> {
        self.pay()?;
        self.system.reset().ok_or(Halt::System)?;
        Ok(TestTree::ROOT)
    }

    fn send(&mut self, node: NodeId, input: InputId) -> Result<NodeId, Halt> {
        self.pay()?;
        let answer = self.system.step(input).ok_or(Halt::System)?;
        match self.observed.record(node, input, answer) {
            Ok(child) => Ok(child),
            Err(first) => {
                let (answers, word) = (
                    vec![self.observed.outputs[first].to_owned(), answer.to_owned()],
                    [self.observed.tree().word_to(node), vec![input]].concat(),
                );
                Err(self.ask_again(word, answers))
            }
        }
    }

    /// A third answer shows which of two is the rare one.
    fn ask_again(&mut self, word: Word, mut answers: Vec<String>) -> Halt {
        let last = self.system.reset().and_then(|()| {
            word.iter().try_fold(String::new(), |_, &input| {
                self.system.step(input).map(str::to_owned)
            })
        });
        answers.extend(last);
        Halt::TwoAnswers { word, answers }
    }

    /// The node after one more input, which is observed if it is not known.
    pub fn step(&mut self, node: NodeId, input: InputId) -> Result<NodeId, Halt> {
        if let Some(known) = self.observed.tree().child(node, input) {
            self.budget.spend(2)?;
            return Ok(known);
        }
        let (mut way, mut start) = (vec![input], node);
        while let Some((parent, input)) = self
            .observed
            .tree()
            .parent(start)
            .filter(|_| Some(start) != self.at)
        {
            way.push(input);
            start = parent;
        }
        if self.at != Some(start) {
            start = self.reset()?;
        }
        let end = way
            .into_iter()
            .rev()
            .try_fold(start, |node, input| self.send(node, input))?;
        self.at = Some(end);
        Ok(end)
    }

    pub fn run(&mut self, node: NodeId, word: &[InputId]) -> Result<NodeId, Halt> {
        word.iter()
            .try_fold(node, |node, &input| self.step(node, input))
    }
}
