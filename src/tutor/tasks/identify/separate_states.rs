//! Give a word that two states answer differently, or say that there is none.

use itertools::Itertools;

use super::{answer, both, exhibits, mealy, runs, spell};
use crate::engine::budget::Budget;
use crate::engine::identify::{Separators, all_pairs, separated_after};
use crate::engine::model::{InputId, Mealy, StateId, Word};
use crate::tutor::shapes::{Shape, word};
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Setting,
    Task, TaskKind, Turn, Unfit, Worked,
};

const ONE: Setting<String> = Setting::new("one", "a state; drawn with the other unless given");
const OTHER: Setting<String> = Setting::new("other", "the state to tell it from");
const AT_LEAST: Setting<usize> = Setting::new(
    "at-least",
    "the least length of a drawn pair's shortest word, if it has one",
);

pub const KIND: TaskKind = TaskKind {
    name: "separate-states",
    disclosure: Disclosure::Shown,
    settings: &[ONE.stated(), OTHER.stated(), AT_LEAST.private()],
    aids: &[Aid::Par, Aid::Pairs, Aid::DriveFromAll],
    deal,
    pose: |instance| Ok(Box::new(SeparateStates::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let machine = deal.mealy()?;
    if deal.instance.has(ONE) {
        return Ok(());
    }
    let at_least = deal.instance.optional(AT_LEAST)?.unwrap_or(1);
    let separators = Separators::of(&machine, deal.budget)?;
    let is_hard = |&(a, b): &_| separators.word(a, b).is_none_or(|w| w.len() >= at_least);
    let pairs = all_pairs(&machine).filter(is_hard).collect_vec();
    let pair = deal.random.pick(&pairs);
    let &(one, other) = pair.ok_or_else(|| Unfit::because("no pair needs so long a word"))?;
    deal.choose(ONE, |_| machine.states()[one].to_owned());
    deal.choose(OTHER, |_| machine.states()[other].to_owned());
    Ok(())
}

/// What is wrong with a word for a pair, or with the claim that there is none.
pub(super) fn mistake_in(
    machine: &Mealy,
    (one, other): (StateId, StateId),
    given: Option<&[InputId]>,
    shortest: Option<&[InputId]>,
) -> Option<Mistake> {
    let pair = both(machine, (one, other));
    let Some(word) = given else {
        return shortest.map(|_| Mistake::wrongly_none(&format!("separates {pair}")));
    };
    let [one_end, other_end] = [one, other].map(|state| machine.after(state, word));
    let spelled = spell(machine, word);
    let (code, reason) = match one_end.zip(other_end) {
        None => (
            Code::UndefinedInput,
            format!("The word {spelled} must be defined in both {pair}."),
        ),
        _ if separated_after(machine, word, one, other).is_some() => return None,
        _ if let Some(met) = super::meeting(machine, word, (one, other)) => {
            let met = &machine.states()[met];
            let reason =
                format!("{pair} answer {spelled} alike and merge in {met}: begin differently.");
            (Code::ConfusesTwoStates, reason)
        }
        Some(ends) => {
            let ends = both(machine, ends);
            (
                Code::ConfusesTwoStates,
                format!("{pair} answer {spelled} alike, and end in {ends}."),
            )
        }
    };
    Some(Mistake::new(code, reason).shown_by(runs(machine, word, &[one, other])))
}

struct SeparateStates {
    machine: Mealy,
    pair: (StateId, StateId),
    shortest: Option<Word>,
}

impl SeparateStates {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let machine = mealy(instance)?;
        let states = machine.states();
        let pair = (instance.name(ONE, states)?, instance.name(OTHER, states)?);
        Unfit::unless(pair.0 != pair.1, "the two states are the same")?;
        let shortest = Separators::of(&machine, &mut Budget::default())?.word(pair.0, pair.1);
        Ok(Self {
            machine,
            pair,
            shortest,
        })
    }
}

impl Task for SeparateStates {
    fn question(&self) -> Question {
        let pair = both(&self.machine, self.pair);
        let text = format!("Give a word that {pair} answer differently, or write: none");
        Question::single("word", text, Shape::word_or_none(self.machine.inputs()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        exhibits(&self.machine)
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let given = word::read(turn.text(), self.machine.inputs())?;
        let (word, shortest) = (given.as_deref(), self.shortest.as_deref());
        mistake_in(&self.machine, self.pair, word, shortest).map_or(Ok(()), Err)?;
        Ok(match given.zip(self.shortest.as_ref()) {
            Some((given, shortest)) => Pass::sized("length", given.len(), shortest.len()),
            None => Pass::plain(),
        })
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let idea = "Compare the two rows. If the outputs agree, follow each input to a new pair \
                    and compare that. A pair that has merged, or that you met before, is no use.";
        let (machine, (one, other)) = (&self.machine, self.pair);
        let (place, step) = match self.shortest.as_deref().and_then(<[_]>::split_last) {
            Some((_, approach)) => {
                let end = |state| machine.after(state, approach).unwrap_or(state);
                let ends = both(machine, (end(one), end(other)));
                let word = spell(machine, approach);
                (
                    format!("The rows of {ends} differ in an output."),
                    format!("The word {word} leads there. Add the input on which they differ."),
                )
            }
            None => (
                "List every pair that they can come to. The list soon stops growing.".to_owned(),
                "No pair on that list differs in an output.".to_owned(),
            ),
        };
        [idea.to_owned(), place, step]
    }

    fn solve(&self, _: Turn) -> Worked {
        let (machine, (one, other)) = (&self.machine, self.pair);
        let explanation = match &self.shortest {
            Some(word) => {
                let [first, second] = [one, other].map(|state| answer(machine, state, word));
                format!("{} answer {first} and {second}.", both(machine, self.pair))
            }
            None => {
                "They are equivalent: every pair that they can come to agrees in all its outputs."
                    .to_owned()
            }
        };
        Worked::new(
            word::write(self.shortest.as_deref(), machine.inputs()),
            explanation,
        )
    }
}
