//! Group the states that a set of words cannot tell apart.

use itertools::Itertools;

use super::{answer, both, complete_mealy, exhibits, runs, spell, spell_set, words_of};
use crate::engine::budget::Budget;
use crate::engine::identify::{classes_by_answers, separated_after};
use crate::engine::model::{InputId, Mealy, Partition, StateId, Word};
use crate::tutor::shapes::{Shape, groups};
use crate::tutor::wording::listed;
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Mistake, Pass, Question, Setting, Task,
    TaskKind, Turn, Unfit, Worked,
};

const WORDS: Setting<Vec<String>> = Setting::new("words", "the list of words; drawn unless given");
const LENGTHS: Setting<Vec<u8>> = Setting::new(
    "lengths",
    "the lengths of the words to draw; [1, 2] unless given",
);

pub const KIND: TaskKind = TaskKind {
    name: "group-by-words",
    disclosure: Disclosure::Shown,
    settings: &[WORDS.stated(), LENGTHS.private()],
    aids: &[Aid::DriveFromAll],
    deal,
    pose: |instance| {
        let machine = complete_mealy(instance)?;
        let words = words_of(instance, WORDS, &machine)?;
        let classes = classes_by_answers(&machine, &words);
        Ok(Box::new(GroupByWords {
            machine,
            words,
            classes,
        }))
    },
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let machine = deal.mealy()?;
    if deal.instance.has(WORDS) {
        return Ok(());
    }
    let lengths: Vec<u8> = deal.instance.optional(LENGTHS)?.unwrap_or(vec![1, 2]);
    let mut input = || InputId::new(deal.random.below(machine.inputs().len()));
    let words: Vec<Word> = (lengths.iter().map(|&n| (0..n).map(|_| input()).collect())).collect();
    let count = |words: &[Word]| classes_by_answers(&machine, words).class_count();
    let each_helps = (0..words.len()).all(|left_out| {
        count(&[&words[..left_out], &words[left_out + 1..]].concat()) < count(&words)
    });
    let leaves_a_pair = count(&words) < machine.states().len();
    Unfit::unless(
        each_helps && leaves_a_pair,
        "no such words split only some of the states",
    )?;
    deal.choose(WORDS, |_| {
        words.iter().map(|w| spell(&machine, w)).collect_vec()
    });
    Ok(())
}

struct GroupByWords {
    machine: Mealy,
    words: Vec<Word>,
    classes: Partition,
}

impl GroupByWords {
    fn answers(&self, state: StateId) -> String {
        (self
            .words
            .iter()
            .map(|word| answer(&self.machine, state, word)))
        .join(", ")
    }

    fn answers_of(&self, states: impl Iterator<Item = StateId>) -> String {
        let each = |s| {
            format!(
                "{} answers ({})",
                &self.machine.states()[s],
                self.answers(s)
            )
        };
        format!("{}.", listed(states.map(each)))
    }
}

impl Task for GroupByWords {
    fn question(&self) -> Question {
        let text = format!(
            "V = {}. Put two states in one group if and only if no word of V separates them.",
            spell_set(&self.machine, &self.words)
        );
        Question::single("groups", text, Shape::Groups(self.machine.states().clone()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        exhibits(&self.machine)
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let machine = &self.machine;
        let given = groups::read(turn.text(), machine.states())?;
        if let Some((one, other)) = given.pair_split_by(&self.classes) {
            let parts = |word: &&Word| separated_after(machine, word, one, other).is_some();
            let word = self.words.iter().find(parts).map_or(&[][..], |word| word);
            let (spelled, pair) = (spell(machine, word), both(machine, (one, other)));
            let mistake = Mistake::new(
                Code::NotSplit,
                format!("The word {spelled} separates {pair}."),
            );
            return mistake.shown_by(runs(machine, word, &[one, other])).fail();
        }
        if let Some((one, other)) = self.classes.pair_split_by(&given) {
            let (pair, answers) = (both(machine, (one, other)), self.answers(one));
            let reason = format!("{pair} belong together: both answer ({answers}). Only V counts.");
            let longest = self.words.iter().max_by_key(|word| word.len());
            let mut mistake = Mistake::new(Code::SplitTooFar, reason);
            mistake.witness = longest.map(|word| runs(machine, word, &[one, other]));
            return mistake.fail();
        }
        Ok(Pass::plain())
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        [
            "Run each word from each state, and write down the outputs. States with the same \
             answers to all the words share a group."
                .to_owned(),
            format!("There are {} groups.", self.classes.class_count()),
            self.answers_of(self.machine.states().ids().take(2)),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let text = groups::write(&self.classes, self.machine.states());
        Worked::new(text, self.answers_of(self.machine.states().ids()))
    }
}
