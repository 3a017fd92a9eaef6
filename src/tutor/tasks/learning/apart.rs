//! Show two nodes of an observation tree apart, or say that nothing seen does.

use itertools::Itertools;

use super::observations::{self, AT_MOST, BASIS, Knowledge, Observations};
use crate::engine::budget::Budget;
use crate::engine::identify::separated_after;
use crate::engine::model::StateId;
use crate::tutor::shapes::{Shape, word};
use crate::tutor::{
    Checked, Code, Deal, Disclosure, Exhibit, Mistake, Pass, Question, Setting, Task, TaskKind,
    Turn, Unfit, Worked,
};

const ONE: Setting<String> = Setting::new("one", "a node; drawn with the other unless given");
const OTHER: Setting<String> = Setting::new("other", "the node to tell it from");

pub const KIND: TaskKind = TaskKind {
    name: "apart",
    disclosure: Disclosure::Shown,
    settings: &[
        ONE.stated(),
        OTHER.stated(),
        BASIS.stated(),
        AT_MOST.private(),
    ],
    aids: &[],
    deal,
    pose: |instance| {
        let seen = Observations::of(instance)?;
        let [one, other] = [ONE, OTHER].map(|setting| instance.name(setting, seen.tree.states()));
        Ok(Box::new(Apart {
            pair: [one?, other?],
            seen,
        }))
    },
};

/// The two nodes share some word, and one input does not part them.
fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    observations::deal(deal, Knowledge::Partial)?;
    if deal.instance.has(ONE) {
        return Ok(());
    }
    let (seen, are_apart) = (
        Observations::of(&deal.instance)?,
        deal.is_for_marks || !deal.by_lot(3),
    );
    let suits = |&[one, other]: &[StateId; 2]| match seen.witness(one, other) {
        Some(word) => are_apart && word.len() > 1,
        None => {
            !are_apart
                && seen
                    .tree
                    .moves(one)
                    .any(|(input, _)| seen.tree.step(other, input).is_some())
        }
    };
    let pairs = seen
        .tree
        .states()
        .ids()
        .array_combinations()
        .filter(suits)
        .collect_vec();
    let &[one, other] = (deal.random.pick(&pairs))
        .ok_or_else(|| Unfit::because("no two nodes need a second look"))?;
    deal.choose(ONE, |_| seen.name(one).to_owned());
    deal.choose(OTHER, |_| seen.name(other).to_owned());
    Ok(())
}

struct Apart {
    seen: Observations,
    pair: [StateId; 2],
}

impl Task for Apart {
    fn question(&self) -> Question {
        let text = format!(
            "Give a word that shows {} apart, or write: none",
            self.seen.names(&self.pair)
        );
        Question::single("word", text, Shape::word_or_none(self.seen.tree.inputs()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.seen.exhibits()
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let (seen, [one, other]) = (&self.seen, self.pair);
        let Some(word) = word::read(turn.text(), seen.tree.inputs())? else {
            return match seen.witness(one, other) {
                Some(_) => Mistake::wrongly_none("in the tree shows them apart").fail(),
                None => Ok(Pass::plain().remarking(
                    "They may still be different states: a later question could show it.",
                )),
            };
        };
        let spelled = seen.spell(&word);
        if let Some(node) = self
            .pair
            .into_iter()
            .find(|&node| seen.tree.after(node, &word).is_none())
        {
            let reason = format!(
                "Nobody has seen what {} answers to {spelled}. Only a word below both nodes counts.",
                seen.name(node)
            );
            return Mistake::new(Code::NotObserved, reason).fail();
        }
        match separated_after(&seen.tree, &word, one, other) {
            Some(_) => Ok(Pass::plain()),
            None => Mistake::new(
                Code::ConfusesTwoStates,
                format!("{} answer {spelled} alike.", seen.names(&self.pair)),
            )
            .fail(),
        }
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let [one, other] = self.pair;
        let step = match self.seen.witness(one, other).and_then(|word| word.first()) {
            Some(&first) => format!(
                "Start with {}, and compare the two nodes that it leads to.",
                self.seen.spell(&[first])
            ),
            None => "Wherever both have an arrow for an input, the outputs agree.".to_owned(),
        };
        [
            "Walk down from both nodes at once, on the same inputs, and compare the outputs."
                .to_owned(),
            "Where one of the two has no arrow, nothing is known, and that way is no use."
                .to_owned(),
            step,
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let [one, other] = self.pair;
        let explanation = match self.seen.why_apart(one, other) {
            Some((why, _)) => format!("{why}."),
            None => "They agree on every word that both have been asked.".to_owned(),
        };
        Worked::new(
            word::write(
                self.seen.witness(one, other).map(Vec::as_slice),
                self.seen.tree.inputs(),
            ),
            explanation,
        )
    }
}
