//! Separate two machines, or a machine and its mutant, or claim that no word does.

use std::sync::Arc;

use super::fault::{
    AGAINST_MUTANT, BECOMES, FIRST_AND_SECOND, Faulty, TRANSITION, Titles, both_answers,
    check_separates,
};
use super::relations::deal_second;
use super::{exhibits, machine, moment, two_exhibits};
use crate::analysis::prose::nondet::write_transition;
use crate::analysis::prose::sequences::Legend;
use crate::engine::budget::Budget;
use crate::engine::identify::Rule;
use crate::engine::model::{Automaton, InputId, Word};
use crate::engine::nondet::{Answers, MutantSeparator, Pair, Separation, Side, Trace};
use crate::format::words::write_word;
use crate::tutor::shapes::{Shape, word};
use crate::tutor::wording::counted;
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Method, Mistake, Part, Pass, Question,
    Setting, Task, TaskKind, Turn, Unfit, Worked,
};

const SEPARABLE: Setting<bool> = Setting::new(
    "separable",
    "whether a drawn pair is separable; two in three unless given",
);
const AT_LEAST: Setting<usize> =
    Setting::new("at-least", "the least length of a shortest separating word");

pub const MACHINES: TaskKind = TaskKind {
    name: "separate-machines",
    disclosure: Disclosure::Shown,
    settings: &[SEPARABLE.private(), AT_LEAST.private()],
    aids: &[
        Aid::Par,
        Aid::Tree,
        Aid::Drive(&["first", "second"]),
        Aid::Solution(Method::Tree),
    ],
    deal: deal_machines,
    pose: |instance| Ok(Box::new(Separate::of_machines(instance)?)),
};

pub const MUTANT: TaskKind = TaskKind {
    name: "separate-mutant",
    disclosure: Disclosure::Shown,
    settings: &[
        TRANSITION.stated(),
        BECOMES.stated(),
        SEPARABLE.private(),
        AT_LEAST.private(),
    ],
    aids: &[Aid::Par, Aid::Tree, Aid::DRIVE, Aid::Solution(Method::Tree)],
    deal: deal_mutant,
    pose: |instance| Ok(Box::new(Separate::of_mutant(instance)?)),
};

/// Whether the exercise wants this shortest word, or this lack of one.
fn wanted(deal: &mut Deal) -> Result<impl Fn(Option<Word>) -> bool + use<>, Unfit> {
    /// A longer word is too hard to find by hand.
    const SPARE: usize = 1;
    let at_least: usize = deal.instance.optional(AT_LEAST)?.unwrap_or(1);
    let separable = deal.instance.optional(SEPARABLE)?;
    let separable = separable.unwrap_or(!deal.by_lot(3));
    Ok(move |word: Option<Word>| match word {
        Some(word) => {
            separable && (at_least..=at_least.saturating_add(SPARE)).contains(&word.len())
        }
        None => !separable,
    })
}

fn deal_machines(deal: &mut Deal) -> Result<(), Unfit> {
    let wanted = wanted(deal)?;
    deal_second(deal, |pair| {
        let differ = pair
            .difference(&mut moment())
            .found()
            .is_some_and(|trace| trace.word.len() > 1);
        differ
            && Separation::of(pair)
                .shortest(&mut moment())
                .into_result()
                .is_ok_and(&wanted)
    })?;
    Separate::of_machines(&deal.instance).map(drop)
}

fn deal_mutant(deal: &mut Deal) -> Result<(), Unfit> {
    let wanted = wanted(deal)?;
    Faulty::deal(deal, |faulty| {
        faulty
            .rule()
            .shortest(&mut moment())
            .into_result()
            .is_ok_and(&wanted)
    })?;
    Separate::of_mutant(&deal.instance).map(drop)
}

struct Separate {
    pair: Pair,
    rule: Separation<Automaton>,
    shortest: Option<Word>,
    subject: Subject,
}

enum Subject {
    Mutant(Faulty),
    /// With a shortest difference, which is asked for first.
    Machines(Option<Trace>),
}

impl Separate {
    fn new(pair: Pair, subject: Subject) -> Result<Self, Unfit> {
        let rule = Separation::of(pair.clone());
        let shortest = rule.shortest(&mut moment()).into_result()?;
        Ok(Self {
            pair,
            rule,
            shortest,
            subject,
        })
    }

    fn of_machines(instance: &Instance) -> Result<Self, Unfit> {
        let pair = Pair::of(&machine(instance, 0)?, &machine(instance, 1)?)?;
        let difference = pair.difference(&mut moment()).into_result()?;
        Self::new(pair, Subject::Machines(difference))
    }

    fn of_mutant(instance: &Instance) -> Result<Self, Unfit> {
        let faulty = Faulty::of(instance)?;
        let pair = Pair::of(&faulty.machine, &faulty.mutant.apply(&faulty.machine))?;
        Self::new(pair, Subject::Mutant(faulty))
    }

    fn first(&self) -> &Automaton {
        self.pair.machine(Side::Left)
    }

    fn titles(&self) -> Titles {
        match self.subject {
            Subject::Mutant(_) => AGAINST_MUTANT,
            Subject::Machines(_) => FIRST_AND_SECOND,
        }
    }

    /// The shortest difference, if that is what this part asks for.
    fn difference_in(&self, turn: Turn) -> Option<Option<&Trace>> {
        match &self.subject {
            Subject::Machines(difference) if turn.part == 0 => Some(difference.as_ref()),
            _ => None,
        }
    }

    /// The word that answers a part.
    fn solution(&self, turn: Turn) -> Option<&Word> {
        let difference = self.difference_in(turn);
        difference.map_or(self.shortest.as_ref(), |trace| {
            trace.map(|trace| &trace.word)
        })
    }

    fn check_differs(&self, word: &Word, budget: &mut Budget) -> Checked {
        let [left, right] = Side::BOTH.map(|side| Answers::of(self.pair.machine(side), word));
        let (mut left, mut right) = (left.iter(), right.iter());
        loop {
            budget.spend(100 * (1 + word.len()))?;
            match [left.next(), right.next()].map(|answer| answer.map(|answer| answer.outputs)) {
                [None, None] => break,
                [one, other] if one != other => return Ok(Pass::plain()),
                _ => {}
            }
        }
        let reason = format!(
            "The two sets are the same. {}",
            both_answers(&self.rule, word, self.titles())
        );
        Mistake::new(Code::SameAnswers, reason).fail()
    }

    fn why_none(&self) -> String {
        if let Subject::Mutant(Faulty { machine, mutant }) = &self.subject
            && MutantSeparator::of(machine).forcing_word(mutant.original, &mut moment()) == Ok(None)
        {
            let transition = write_transition(machine, mutant.original);
            return format!(
                "No word forces the machine to take {transition}. A run that avoids it is a run of both."
            );
        }
        "Whatever word you give, some pair of states is left that has given a common answer."
            .to_owned()
    }

    /// The node of the separating tree that a word leads to.
    fn pairs_after(&self, word: &[InputId]) -> String {
        let pairs = self
            .rule
            .vector_after(word)
            .map(|vector| self.rule.write(&vector, 16));
        format!(
            "After {} the pairs are {}.",
            write_word(word, self.first().inputs()),
            pairs.unwrap_or_default()
        )
    }
}

impl Task for Separate {
    fn question(&self) -> Question {
        let shape = || Shape::word_or_none(self.first().inputs());
        match &self.subject {
            Subject::Mutant(faulty) => {
                let ask = "Give a word that separates it from the specification. If no word does, write: none";
                Question::single("word", format!("{} {ask}", faulty.sentence()), shape())
            }
            Subject::Machines(_) => Question::new(
                "Compare the sets of answers of the two machines. Where no word will do, write none.",
                [
                    Part::new(
                        "differs",
                        "Give a word for which the two sets are not the same.",
                        shape(),
                    ),
                    Part::new(
                        "separates",
                        "Give a word for which they have nothing in common.",
                        shape(),
                    ),
                ],
            ),
        }
    }

    fn legend(&self, _: usize) -> Option<Arc<dyn Legend + Send + Sync>> {
        Some(Arc::new(self.rule.clone()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        match self.subject {
            Subject::Mutant(_) => exhibits(self.first()),
            Subject::Machines(_) => two_exhibits(Side::BOTH.map(|side| self.pair.machine(side))),
        }
    }

    fn check(&self, turn: Turn, budget: &mut Budget) -> Checked {
        let (solution, asks_difference) = (self.solution(turn), self.difference_in(turn).is_some());
        let Some(given) = word::read(turn.text(), self.first().inputs())? else {
            return match solution {
                Some(_) => Mistake::wrongly_none("will do").fail(),
                None if asks_difference => Ok(Pass::plain()),
                None => Ok(Pass::plain().remarking(self.why_none())),
            };
        };
        if asks_difference {
            self.check_differs(&given, budget)?;
        } else {
            check_separates(&self.rule, &given, self.titles())?;
        }
        let pass = Pass::sized(
            "length",
            given.len(),
            solution.map_or(given.len(), Vec::len),
        );
        Ok(pass.remarking(both_answers(&self.rule, &given, self.titles())))
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        let idea = match (&self.subject, turn.part) {
            (Subject::Mutant(_), _) => {
                "First force the machine to take the faulty transition, whatever it chooses. Then make the fault show."
            }
            (Subject::Machines(_), 0) => {
                "One answer that only one machine can give is enough. Try the short words in turn."
            }
            (Subject::Machines(_), _) => {
                "Keep the pairs of states, one of each machine, that have given a common answer. Look for inputs that leave no pair."
            }
        };
        let Some(word) = self.solution(turn) else {
            let place = "Be ready for the answer none: see whether every branch comes back to pairs that you have met.";
            return [
                idea.to_owned(),
                place.to_owned(),
                self.solve(turn).explanation,
            ];
        };
        let start = &word[..word.len().saturating_sub(1)];
        let step = match self.difference_in(turn) {
            Some(_) => format!(
                "Start with {}, and try each input after it.",
                write_word(start, self.first().inputs())
            ),
            None => self.pairs_after(start) + " One more input parts them all.",
        };
        [
            idea.to_owned(),
            format!("A shortest word has {}.", counted(word.len(), "input")),
            step,
        ]
    }

    fn solve(&self, turn: Turn) -> Worked {
        let solution = self.solution(turn);
        let explanation = match solution {
            Some(word) => both_answers(&self.rule, word, self.titles()),
            None if self.difference_in(turn).is_some() => {
                "They have the same answers to every word.".to_owned()
            }
            None => self.why_none(),
        };
        Worked::new(
            word::write(solution.map(Vec::as_slice), self.first().inputs()),
            explanation,
        )
    }
}
