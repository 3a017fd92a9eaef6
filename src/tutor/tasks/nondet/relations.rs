//! Say which of reduction and separability hold between two machines.

use std::sync::Arc;

use itertools::Itertools;

use super::fault::{FIRST_AND_SECOND, both_answers};
use super::{deal_machine, lettered, machine, moment, two_exhibits};
use crate::analysis::prose::sequences::Legend;
use crate::engine::budget::Budget;
use crate::engine::model::{Automaton, Machine, Word};
use crate::engine::nondet::{Mutant, Pair, Separation, Side, Trace};
use crate::engine::random::Random;
use crate::format::words::write_word;
use crate::tutor::shapes::{Shape, choice};
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Task,
    TaskKind, Turn, Unfit, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "relations",
    disclosure: Disclosure::Shown,
    settings: &[],
    aids: &[Aid::Drive(&["first", "second"]), Aid::Tree],
    deal,
    pose: |instance| Ok(Box::new(Relations::new(instance)?)),
};

const OPTIONS: [&str; 5] = [
    "equivalent",
    "first is a reduction",
    "second is a reduction",
    "separable",
    "none of these",
];

/// The machine with a transition dropped from a choice, added, or changed.
fn varied(machine: &Automaton, random: &mut Random) -> Automaton {
    let Some(&original) = random.pick(machine.transitions()) else {
        return machine.clone();
    };
    let mutants = Mutant::of(machine, original).collect_vec();
    let mut builder = machine.clone().into_builder();
    let has_sibling = machine.on(original.source, original.input).len() > 1;
    if random.one_in(2) {
        builder.transitions.retain(|&t| t != original);
        if has_sibling {
            return builder.build();
        }
    }
    builder.transitions.push(
        random
            .pick(&mutants)
            .map_or(original, |mutant| mutant.changed),
    );
    builder.build()
}

/// Unless the exercise gives it, makes a second machine that is near the first and `suits`.
pub fn deal_second(deal: &mut Deal, suits: impl Fn(Pair) -> bool) -> Result<(), Unfit> {
    let first = deal_machine(deal)?;
    deal.machine_or(1, |deal| {
        // Trying again here, not by dealing again, keeps the odds of each kind of pair.
        let mut drawn = (0..60).map(|_| {
            let changes = 0..deal.random.between(1, 3);
            changes.fold(first.clone(), |machine, _| varied(&machine, deal.random))
        });
        let second = drawn.find(|second| {
            *second != first && second.is_connected() && Pair::of(&first, second).is_ok_and(&suits)
        });
        let second = second.ok_or_else(|| Unfit::because("no second machine suits"))?;
        Ok(Machine::Plain(lettered(second, 'P')))
    })
}

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    /// A longer witness is too hard to find by hand.
    const LONGEST: usize = 3;
    let wanted = deal.random.below(OPTIONS.len());
    deal_second(deal, |pair| {
        Relations::of(pair).is_ok_and(|found| {
            let words = found.extra.iter().flatten().map(|trace| &trace.word);
            found.relation() == wanted && words.chain(&found.separating).all(|w| w.len() <= LONGEST)
        })
    })?;
    Relations::new(&deal.instance).map(drop)
}

struct Relations {
    rule: Separation<Automaton>,
    /// By side, an answer that only that machine can give.
    extra: [Option<Trace>; 2],
    separating: Option<Word>,
}

impl Relations {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        Self::of(Pair::of(&machine(instance, 0)?, &machine(instance, 1)?)?)
    }

    fn of(pair: Pair) -> Result<Self, Unfit> {
        let [left, right] =
            Side::BOTH.map(|side| pair.extra_answer(side, &mut moment()).into_result());
        let rule = Separation::of(pair);
        Ok(Self {
            extra: [left?, right?],
            separating: rule.shortest(&mut moment()).into_result()?,
            rule,
        })
    }

    /// Whether each of [`OPTIONS`] is true.
    fn holding(&self) -> [bool; 5] {
        let [left, right] = self.extra.each_ref().map(Option::is_none);
        let separable = self.separating.is_some();
        [
            left && right,
            left,
            right,
            separable,
            !(left || right || separable),
        ]
    }

    /// The place in [`OPTIONS`] of the first that holds.
    fn relation(&self) -> usize {
        self.holding()
            .into_iter()
            .take_while(|holds| !holds)
            .count()
    }

    /// Why the option at this place is true, or why it is false.
    fn evidence(&self, option: usize) -> String {
        match (option, &self.extra) {
            (0, [None, None]) => "They have the same answers to every word.".to_owned(),
            (0, [Some(_), _]) | (1, _) => self.about(Side::Left),
            (0 | 2, _) => self.about(Side::Right),
            (3, _) => self.about_separating(),
            _ => self.evidence(self.relation().min(3)),
        }
    }

    fn about(&self, side: Side) -> String {
        let [this, other] = [side, side.other()].map(|side| FIRST_AND_SECOND[side as usize]);
        let machine = self.rule.machine(side);
        match &self.extra[side as usize] {
            Some(trace) => format!(
                "The {this} may answer {} with {}, and the {other} cannot.",
                write_word(&trace.word, machine.inputs()),
                write_word(&trace.outputs, machine.outputs())
            ),
            None => format!("Every answer of the {this} is an answer of the {other}."),
        }
    }

    fn about_separating(&self) -> String {
        match &self.separating {
            Some(word) => format!(
                "The word {} separates them. {}",
                write_word(word, self.rule.machine(Side::Left).inputs()),
                both_answers(&self.rule, word, FIRST_AND_SECOND)
            ),
            None => "They have a common answer to every word.".to_owned(),
        }
    }
}

impl Task for Relations {
    fn question(&self) -> Question {
        let text = "How are the two machines related? Pick the first line that holds. A reduction \
                    has no answer that the other machine lacks.";
        Question::single("relation", text, Shape::one_of(OPTIONS))
    }

    fn legend(&self, _: usize) -> Option<Arc<dyn Legend + Send + Sync>> {
        Some(Arc::new(self.rule.clone()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        two_exhibits(Side::BOTH.map(|side| self.rule.machine(side)))
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let (given, right) = (choice::read_one(turn.text(), &OPTIONS)?, self.relation());
        if given == right {
            return Ok(Pass::plain().remarking(self.solve(turn).explanation));
        }
        if !self.holding()[given] {
            let reason = format!("That does not hold. {}", self.evidence(given));
            return Mistake::new(Code::RelationFails, reason).fail();
        }
        let reason = format!(
            "That holds, but so does the earlier line \"{}\". {}",
            OPTIONS[right],
            self.evidence(right)
        );
        Mistake::new(Code::EarlierRelationHolds, reason).fail()
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        [
            "Ask of each machine: has it an answer that the other lacks? Only if both have, \
             look for a word with no common answer."
                .to_owned(),
            "Find the cells in which the tables differ, and a word that gets there.".to_owned(),
            self.about(Side::Left),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let mut reasons = Side::BOTH.map(|side| self.about(side)).to_vec();
        match self.separating {
            Some(_) => reasons = vec![self.about_separating()],
            None if self.extra.iter().all(Option::is_some) => reasons.push(self.about_separating()),
            None => {}
        }
        Worked::new(OPTIONS[self.relation()], reasons.join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tutor::{Answer, Fail, Posed};

    /// The reason against a pick, for two machines of one state with these outputs.
    fn reason(outputs: [&[u8]; 2], pick: &str) -> String {
        let machine = |outputs: &[u8]| {
            let edges = outputs
                .iter()
                .map(|output| format!("s -> s [label=\"a/{output}\"];"));
            let text = format!("digraph {{ {} }}", edges.format(" "));
            crate::format::read(&text, None).unwrap().machine.into()
        };
        let instance = Instance {
            task: KIND.name.into(),
            machines: outputs.map(machine).into(),
            settings: Default::default(),
        };
        let (posed, mut answer) = (Posed::new(&instance).unwrap(), Answer::default());
        answer.set(&posed.parts()[0], pick.into());
        match posed.check_part(0, &answer, &mut Budget::default()) {
            Err(Fail::Wrong(mistake)) => mistake.reason,
            _ => panic!("{pick} is not refused"),
        }
    }

    #[test]
    fn a_pick_is_refuted_unless_it_holds_too() {
        for (outputs, pick, expected) in [
            (
                [&[0][..], &[0, 1]],
                OPTIONS[2],
                "second machine may answer a with 1",
            ),
            ([&[0], &[0, 1]], OPTIONS[3], "a common answer to every word"),
            ([&[0], &[1]], OPTIONS[4], "The word a separates them"),
            ([&[0], &[0]], OPTIONS[2], "the earlier line \"equivalent\""),
        ] {
            let reason = reason(outputs, pick);
            assert!(reason.contains(expected), "{reason}");
        }
    }
}
