//! A specification beside a faulty implementation of it, which several tasks deal and explain.

use itertools::Itertools;
use serde::Deserialize;

use crate::engine::compare::shortest_difference;
use crate::engine::fault::{Change, Fault, single_faults};
use crate::engine::model::{InputId, Mealy, StateId, Step, Word};
use crate::engine::random::Random;
use crate::engine::suite::{Method, Specification};
use crate::format::wording::listed;
use crate::tutor::{Code, Deal, Instance, Setting, Unfit, Witness};

pub const FAULT: Setting<FaultKind> =
    Setting::new("fault", "what to put in: output, transfer or hidden-state");

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum FaultKind {
    Output,
    Transfer,
    /// One more state, which the W suite for no extra states does not notice.
    HiddenState,
}

impl FaultKind {
    pub fn of(instance: &Instance) -> Result<Self, Unfit> {
        Ok(instance.optional(FAULT)?.unwrap_or(Self::Transfer))
    }

    pub fn includes(self, fault: &Fault) -> bool {
        matches!(fault.change, Change::Output(_)) == (self == Self::Output)
    }
}

/// The machines are matched by their names, since a lecturer may have written both.
pub struct Faulty {
    pub specification: Mealy,
    pub implementation: Mealy,
    /// A shortest word that the implementation answers wrongly.
    pub shortest: Word,
}

impl Faulty {
    /// Deals the two machines, unless the exercise gives them.
    pub fn deal(deal: &mut Deal) -> Result<Self, Unfit> {
        let machine = deal.mealy()?;
        deal.machine_or(1, |deal| {
            let kind = FaultKind::of(&deal.instance)?;
            let implementation = match kind {
                FaultKind::HiddenState => with_hidden_state(&machine, deal)?,
                _ => with_single_fault(&machine, kind, deal.random),
            };
            let none = || Unfit::because("the machine has no such fault");
            Ok((&implementation.ok_or_else(none)?).into())
        })?;
        Self::of(&deal.instance)
    }

    pub fn of(instance: &Instance) -> Result<Self, Unfit> {
        let (specification, implementation) = (instance.mealy(0)?, instance.mealy(1)?);
        let difference = shortest_difference(&specification, &implementation);
        let difference =
            difference.ok_or_else(|| Unfit::because("the fault changes no behaviour"))?;
        let is_defined = difference.inputs == *specification.inputs()
            && specification
                .after(specification.initial(), &difference.word)
                .is_some();
        Unfit::unless(is_defined, "the machines differ in what they define")?;
        Ok(Self {
            specification,
            implementation,
            shortest: difference.word,
        })
    }

    pub fn witness(&self, word: &[InputId]) -> Witness {
        let witness = Witness::of(self.specification.inputs().spell(word));
        (witness.on("specification", &self.specification))
            .on("implementation", &self.implementation)
    }

    /// How many inputs of `word` it takes until an output is wrong.
    pub fn revealed_after(&self, word: &[InputId]) -> Option<usize> {
        let right = self.specification.walk(self.specification.initial(), word);
        let (names, mut seen) = (self.specification.outputs(), self.steps(word));
        let seen_names = self.implementation.outputs();
        let mut agreements = right.map(|right| {
            seen.next()
                .is_some_and(|seen| seen_names[seen.output] == names[right.output])
        });
        Some(agreements.position(|agree| !agree)? + 1)
    }

    /// The implementation's steps for a word of the specification.
    fn steps(&self, word: &[InputId]) -> impl Iterator<Item = Step> {
        word.iter()
            .scan(self.implementation.initial(), |state, &input| {
                let input = self
                    .implementation
                    .inputs()
                    .find(&self.specification.inputs()[input])?;
                let step = self.implementation.step(*state, input)?;
                *state = step.target;
                Some(step)
            })
    }

    /// The transitions of the specification that the implementation has otherwise.
    pub fn changed(&self) -> Vec<(StateId, InputId)> {
        let cells = self
            .specification
            .transitions()
            .map(|(state, input, _)| (state, input));
        cells
            .filter(|&cell| self.right_and_wrong(cell).is_some())
            .collect()
    }

    /// The cell in both tables, if they have it and it differs.
    fn right_and_wrong(&self, (state, input): (StateId, InputId)) -> Option<[String; 2]> {
        let (state, input) = (
            &self.specification.states()[state],
            &self.specification.inputs()[input],
        );
        let cell = |machine: &Mealy| {
            let step =
                machine.step(machine.states().find(state)?, machine.inputs().find(input)?)?;
            Some(format!(
                "{}/{}",
                &machine.states()[step.target],
                &machine.outputs()[step.output]
            ))
        };
        let (right, wrong) = (cell(&self.specification)?, cell(&self.implementation)?);
        (right != wrong).then_some([right, wrong])
    }

    /// Such as `B on a is C/1, not B/1`, for each changed transition.
    pub fn changes(&self) -> String {
        let described = self.changed().into_iter().filter_map(|cell| {
            let [right, wrong] = self.right_and_wrong(cell)?;
            Some(format!(
                "{} is {wrong} instead of {right}",
                super::named(&self.specification, cell)
            ))
        });
        listed(described)
    }

    /// How many inputs of `word` it takes until a changed transition has been taken.
    pub fn reached_after(&self, word: &[InputId]) -> Option<usize> {
        let (changed, run) = (
            self.changed(),
            self.specification.run(self.specification.initial(), word),
        );
        let mut taken = run.states.into_iter().zip(word.iter().copied());
        Some(taken.position(|cell| changed.contains(&cell))? + 1)
    }

    /// Why a word that does not reveal the fault fails to: a code, and the words for it.
    pub fn why_missed(&self, word: &[InputId]) -> (Code, &'static str) {
        let specification = &self.specification;
        let right = specification
            .after(specification.initial(), word)
            .map(|state| &specification.states()[state]);
        let wrong = self
            .steps(word)
            .last()
            .map(|step| &self.implementation.states()[step.target]);
        match self.reached_after(word) {
            None => (Code::FaultNotReached, "never takes the faulty transition"),
            Some(_) if right == wrong => (
                Code::FaultMasked,
                "takes the faulty transition, but the two machines meet again before an output differs",
            ),
            Some(_) => (
                Code::FaultNotShown,
                "takes the faulty transition, but stops before the wrong state gives a wrong output",
            ),
        }
    }
}

fn with_single_fault(machine: &Mealy, kind: FaultKind, random: &mut Random) -> Option<Mealy> {
    let faults = single_faults(machine).filter(|fault| kind.includes(fault));
    Some(random.pick(&faults.collect_vec())?.apply(machine))
}

/// One transition enters a copy of its target, and one transition of the copy leads astray.
fn with_hidden_state(machine: &Mealy, deal: &mut Deal) -> Result<Option<Mealy>, Unfit> {
    const TRIES: usize = 60;
    let suite = Method::W
        .build(&Specification::of(machine), 0, deal.budget)?
        .to_words(deal.budget)?;
    let transitions = machine.transitions().collect_vec();
    let mut states = machine.states().clone();
    let hidden = states.add_fresh("X");
    let mut larger = Mealy::blank(states, machine.inputs().clone(), machine.outputs().clone())?;
    larger.set_initial(machine.initial());
    for &(state, input, step) in &transitions {
        larger.set(state, input, Some(step));
    }
    let draw = |random: &mut Random| {
        let (mut faulty, &(source, input, entry)) = (larger.clone(), random.pick(&transitions)?);
        faulty.set(
            source,
            input,
            Some(Step {
                target: hidden,
                ..entry
            }),
        );
        let astray = random.below(machine.inputs().len());
        for (input, mut step) in machine.moves(entry.target) {
            if input.index() == astray {
                step.target = StateId::new(random.below(machine.states().len()));
            }
            faulty.set(hidden, input, Some(step));
        }
        let passes = |test: &Word| {
            faulty.answer(faulty.initial(), test) == machine.answer(machine.initial(), test)
        };
        (suite.iter().all(passes) && shortest_difference(machine, &faulty).is_some())
            .then_some(faulty)
    };
    Ok((0..TRIES).find_map(|_| draw(deal.random)))
}
