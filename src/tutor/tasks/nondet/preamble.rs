//! Build a separating word from a preamble and a postamble.

use std::sync::Arc;

use super::fault::{AGAINST_MUTANT, BECOMES, Faulty, TRANSITION, both_answers, check_separates};
use super::{exhibits, moment, one_of};
use crate::analysis::prose::nondet::write_transition;
use crate::analysis::prose::sequences::Legend;
use crate::engine::budget::Budget;
use crate::engine::model::{Automaton, InputId, Word};
use crate::engine::nondet::{
    Answers, Guess, MutantSeparator, Pair, Separation, by_preamble, undefined_at,
};
use crate::format::words::{read_word, write_word};
use crate::tutor::shapes::Shape;
use crate::tutor::wording::counted;
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Part, Pass, Question,
    Setting, Task, TaskKind, Turn, Unfit, Worked,
};

const AT_LEAST: Setting<usize> = Setting::new("at-least", "the least length of the whole word");

pub const KIND: TaskKind = TaskKind {
    name: "preamble-postamble",
    disclosure: Disclosure::Shown,
    settings: &[TRANSITION.stated(), BECOMES.stated(), AT_LEAST.private()],
    aids: &[Aid::Par, Aid::DRIVE, Aid::Tree],
    deal,
    pose: |instance| Ok(Box::new(Preamble::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let at_least = deal.instance.optional(AT_LEAST)?.unwrap_or(2);
    Faulty::deal(deal, |faulty| {
        words(faulty).is_ok_and(|words| words.concat().len() >= at_least)
    })?;
    Preamble::new(&deal.instance).map(drop)
}

/// The preamble and the postamble of a transfer fault.
fn words(faulty: &Faulty) -> Result<[Word; 2], Unfit> {
    Unfit::unless(
        !faulty.mutant.is_output_fault(),
        "an output fault needs no postamble",
    )?;
    let preamble = MutantSeparator::of(&faulty.machine).preamble(faulty.mutant.original);
    let preamble =
        preamble.ok_or_else(|| Unfit::because("the faulty transition is unreachable"))?;
    match by_preamble(&faulty.rule(), faulty.mutant, &preamble, &mut moment())? {
        Guess::Postamble(postamble) => Ok([preamble, postamble]),
        Guess::Fails | Guess::Hopeless => Err(Unfit::because("no postamble separates the mutant")),
    }
}

struct Preamble {
    faulty: Faulty,
    rule: Separation<Automaton>,
    /// By part.
    words: [Word; 2],
}

impl Preamble {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let faulty = Faulty::of(instance)?;
        let pair = Pair::of(&faulty.machine, &faulty.mutant.apply(&faulty.machine))?;
        Ok(Self {
            words: words(&faulty)?,
            rule: Separation::of(pair),
            faulty,
        })
    }

    fn text(&self, word: &[InputId]) -> String {
        write_word(word, self.faulty.machine.inputs())
    }

    fn check_preamble(&self, word: &[InputId]) -> Checked {
        let Faulty { machine, mutant } = &self.faulty;
        let (source, transition) = (
            mutant.original.source,
            write_transition(machine, mutant.original),
        );
        let ending = word
            .split_last()
            .filter(|(last, _)| Some(**last) == mutant.original.input);
        let Some((_, approach)) = ending else {
            let reason = format!("A preamble ends with the input of {transition}.");
            return Mistake::new(Code::StopsElsewhere, reason).fail();
        };
        let states = Answers::of(machine, approach).final_states().to_vec();
        if states != [source] || undefined_at(machine, word).is_some() {
            let place = match &states[..] {
                [] => "has stopped".to_owned(),
                _ => format!("may be in {}", one_of(machine, &states)),
            };
            let source = &machine.states()[source];
            let reason = format!(
                "Before the last input, after {}, the machine {place}. It must surely be in {source} then.",
                self.text(approach)
            );
            return Mistake::new(Code::FaultNotForced, reason).fail();
        }
        Ok(Pass::sized("length", word.len(), self.words[0].len()))
    }

    /// The right target and the wrong one.
    fn targets(&self) -> [&str; 2] {
        let Faulty { machine, mutant } = &self.faulty;
        [mutant.original, mutant.changed].map(|t| &machine.states()[t.target])
    }
}

impl Task for Preamble {
    fn question(&self) -> Question {
        let shape = || Shape::word(self.faulty.machine.inputs());
        let preamble = "Give the preamble: a word that surely ends by taking that transition.";
        let postamble = "Give the postamble: the inputs after it that separate the two machines.";
        Question::new(
            self.faulty.sentence(),
            [
                Part::new("preamble", preamble, shape()),
                Part::new("postamble", postamble, shape()),
            ],
        )
    }

    fn legend(&self, _: usize) -> Option<Arc<dyn Legend + Send + Sync>> {
        Some(Arc::new(self.rule.clone()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        exhibits(&self.faulty.machine)
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let inputs = self.faulty.machine.inputs();
        let given = read_word(turn.text(), inputs)?;
        if turn.part == 0 {
            return self.check_preamble(&given);
        }
        // A postamble is not marked down for a wrong preamble.
        let preamble = read_word(turn.text_of(0), inputs)
            .ok()
            .filter(|word| self.check_preamble(word).is_ok());
        let whole = [preamble.as_ref().unwrap_or(&self.words[0]), &given]
            .map(Vec::as_slice)
            .concat();
        check_separates(&self.rule, &whole, AGAINST_MUTANT)?;
        let pass = Pass::sized("length", given.len(), self.words[1].len());
        Ok(pass.remarking(both_answers(&self.rule, &whole, AGAINST_MUTANT)))
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        let ([right, wrong], word) = (self.targets(), &self.words[turn.part.min(1)]);
        let idea = match turn.part {
            0 => "Go from the faulty transition back to the initial state, and read the inputs the other way.".to_owned(),
            _ => format!("The specification is now in {right} and the mutant in {wrong}. Find inputs to which those two have no common answer."),
        };
        let step = format!(
            "It starts with {}.",
            self.text(&word[..word.len().div_ceil(2)])
        );
        [
            idea,
            format!("It needs {}.", counted(word.len(), "input")),
            step,
        ]
    }

    fn solve(&self, turn: Turn) -> Worked {
        let [right, wrong] = self.targets();
        let explanation = match turn.part {
            0 => format!("It leaves the specification in {right}, and the mutant in {wrong}."),
            _ => both_answers(&self.rule, &self.words.concat(), AGAINST_MUTANT),
        };
        Worked::new(self.text(&self.words[turn.part.min(1)]), explanation)
    }
}
