//! Read a new state, and the word that shows it to be new, from a counterexample.

use itertools::Itertools;

use super::hidden::{Mistaken, answers};
use crate::engine::budget::Budget;
use crate::engine::cover::StateCover;
use crate::engine::identify::{separated_after, separating_word};
use crate::engine::model::{InputId, StateId, Word};
use crate::format::words::read_word;
use crate::tutor::shapes::Shape;
use crate::tutor::{
    Body, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Part, Pass, Question, Row,
    Setting, Sheet, Task, TaskKind, Turn, Unfit, Worked,
};

const WORD: Setting<String> = Setting::new("word", "the counterexample; drawn unless given");

pub const KIND: TaskKind = TaskKind {
    name: "use-counterexample",
    disclosure: Disclosure::FirstMachine,
    settings: &[WORD.private()],
    aids: &[],
    deal,
    pose: |instance| Ok(Box::new(UseCounterexample::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    const LENGTH: usize = 6;
    let mistaken = Mistaken::deal(deal)?;
    let inputs = mistaken.system.inputs().len();
    deal.choose(WORD, |random| {
        mistaken.spell(
            &(0..LENGTH)
                .map(|_| InputId::new(random.below(inputs)))
                .collect_vec(),
        )
    });
    UseCounterexample::new(&deal.instance).map(drop)
}

struct UseCounterexample {
    machines: Mistaken,
    cover: StateCover,
    word: Word,
    /// The last cut at which the box ends otherwise than the hypothesis.
    last_wrong: usize,
}

impl UseCounterexample {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let machines = Mistaken::of(instance)?;
        let word = instance.word(WORD, machines.system.inputs())?;
        let mut task = Self {
            cover: StateCover::of(&machines.hypothesis),
            machines,
            word,
            last_wrong: 0,
        };
        let expected = answers(&task.machines.hypothesis, &task.word).last();
        let wrong = (0..task.word.len())
            .filter(|&cut| Some(task.last_output(cut)) != expected)
            .collect_vec();
        let last = wrong
            .last()
            .filter(|&&last| wrong[0] == 0 && last + 1 < task.word.len());
        task.last_wrong = *last.ok_or_else(|| {
            Unfit::because(
                "the word's last output must be wrong because of a target, not of an output",
            )
        })?;
        Ok(task)
    }

    fn state_after(&self, word: &[InputId]) -> StateId {
        let hypothesis = &self.machines.hypothesis;
        hypothesis
            .after(hypothesis.initial(), word)
            .unwrap_or(hypothesis.initial())
    }

    /// The word of the state that the hypothesis is in after `word`.
    fn stand_in(&self, word: &[InputId]) -> Word {
        self.cover.word(self.state_after(word))
    }

    /// With the first `cut` inputs replaced by the word of their state.
    fn last_output(&self, cut: usize) -> &str {
        let (start, rest) = self.word.split_at(cut);
        let system = &self.machines.system;
        let last = system
            .walk(system.initial(), &[&self.stand_in(start), rest].concat())
            .last();
        last.map_or("", |step| &system.outputs()[step.output])
    }

    /// Where the box is after `word`, and after the word that the hypothesis takes for the same.
    fn both_states(&self, word: &[InputId]) -> [StateId; 2] {
        let system = &self.machines.system;
        [word, &self.stand_in(word)].map(|word| {
            system
                .after(system.initial(), word)
                .unwrap_or(system.initial())
        })
    }

    fn check_node(&self, node: &[InputId], budget: &mut Budget) -> Checked {
        let (spelled, [own, other]) = (self.machines.spell(node), self.both_states(node));
        let reason = match node.split_last() {
            Some((_, start)) if self.stand_in(start) == start => {
                match separating_word(&self.machines.system, own, other, budget)? {
                    Some(_) => return Ok(Pass::plain()),
                    None => format!(
                        "The hypothesis is right about {spelled}. Look for the two rows between which the last output changes."
                    ),
                }
            }
            _ => format!(
                "{spelled} is no frontier node. Take the word of a state, and add one input."
            ),
        };
        Mistake::new(Code::WrongCut, reason).fail()
    }
}

impl Task for UseCounterexample {
    fn question(&self) -> Question {
        let text = format!(
            "The box ends {} otherwise than this hypothesis. Each row cuts it, and asks the box the word of the state at the cut, and then the rest.",
            self.machines.spell(&self.word)
        );
        let part = |name, prompt| Part::new(name, prompt, Shape::Line("a word".to_owned()));
        Question::new(
            text,
            [
                part(
                    "node",
                    "Which frontier node has the wrong state? Write its word.",
                ),
                part("witness", "Which word shows it apart from that state?"),
            ],
        )
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        let row = |cut| {
            let (start, rest) = self.word.split_at(cut);
            Row::new(
                &self.machines.hypothesis.states()[self.state_after(start)],
                [
                    self.machines.spell(&self.stand_in(start)),
                    self.machines.spell(rest),
                    self.last_output(cut).to_owned(),
                ],
            )
        };
        let cuts = Sheet {
            corner: "state".to_owned(),
            ..Sheet::new(
                ["its word", "the rest", "box ends"]
                    .map(str::to_owned)
                    .into(),
                (0..self.word.len()).map(row).collect(),
            )
        };
        [Exhibit::new("Cuts", Body::Sheet(cuts))]
            .into_iter()
            .chain(self.machines.exhibits())
            .collect()
    }

    fn check(&self, turn: Turn, budget: &mut Budget) -> Checked {
        let read = |part| read_word(turn.text_of(part), self.machines.system.inputs());
        let given = read(turn.part)?;
        if turn.part == 0 {
            return self.check_node(&given, budget);
        }
        let Some(node) = read(0)
            .ok()
            .filter(|node| self.check_node(node, budget).is_ok())
        else {
            return Mistake::new(
                Code::EarlierPartWrong,
                "The word depends on your node. Put that right first.",
            )
            .fail();
        };
        let [own, other] = self.both_states(&node);
        if separated_after(&self.machines.system, &given, own, other).is_some() {
            return Ok(Pass::bounded(
                "length",
                given.len(),
                self.word.len() - self.last_wrong - 1,
            ));
        }
        let [given, known, node] =
            [&given, &self.stand_in(&node), &node].map(|word| self.machines.spell(word));
        Mistake::new(
            Code::ConfusesTwoStates,
            format!("The box answers {given} alike after {node} and after {known}."),
        )
        .fail()
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        [
            "Find two rows, one under the other, that the box ends differently.".to_owned(),
            "The upper row's word with the first input of its rest is the node. The hypothesis takes it for the lower row's state, and both then get the same inputs.".to_owned(),
            format!("The output changes after row {}.", self.last_wrong + 1),
        ]
    }

    fn solve(&self, turn: Turn) -> Worked {
        let (start, rest) = self.word.split_at(self.last_wrong);
        let node = [&self.stand_in(start), &rest[..1]].concat();
        let [node, witness, known] =
            [&node, &rest[1..], &self.stand_in(&node)].map(|word| self.machines.spell(word));
        let explanation = format!(
            "The hypothesis takes {node} and {known} for one state, but the box ends {witness} differently after them."
        );
        Worked::new(if turn.part == 0 { node } else { witness }, explanation)
    }
}
