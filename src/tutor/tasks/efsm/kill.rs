//! Kill a mutant, or see that it is equivalent.

use super::subject::Subject;
use crate::engine::budget::Budget;
use crate::engine::efsm::Firing;
use crate::engine::efsm::mutation::{
    Edit, FaultClass, Faults, Mutants, Mutation, Standing, Trial, mutant,
};
use crate::engine::model::efsm::{Efsm, EfsmTransitionId};
use crate::engine::model::{InputId, Machine, Word};
use crate::format::efsm::write_transition;
use crate::tutor::shapes::word;
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Setting,
    Task, TaskKind, Turn, Unfit, Worked,
};

const CLASS: Setting<String> = Setting::new("class", "output, transfer, predicate or assignment");
pub(super) const AT_LEAST: Setting<usize> =
    Setting::new("at-least", "the least length of a shortest answer");
const MAY_BE_EQUIVALENT: Setting<bool> =
    Setting::new("may-be-equivalent", "whether the mutant may be equivalent");

pub const KIND: TaskKind = TaskKind {
    name: "kill-extended-mutant",
    disclosure: Disclosure::Shown,
    settings: &[
        CLASS.private(),
        AT_LEAST.private(),
        MAY_BE_EQUIVALENT.stated(),
    ],
    aids: &[Aid::Par, Aid::Drive(&["specified", "mutant"])],
    deal,
    pose: |instance| Ok(Box::new(Kill::new(instance)?)),
};

/// Longer words are a chore to find by hand.
const LONGEST: usize = 6;

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    deal_mutant(deal, |instance| {
        let name: String = instance.setting(CLASS)?;
        let class = FaultClass::OF_MODELS
            .into_iter()
            .find(|class| class.keyword() == name);
        Ok(vec![class.ok_or_else(|| {
            Unfit(format!("`class`: there is no class `{name}`"))
        })?])
    })
}

/// Deals a machine, and a mutant of it with a fault of one of some classes.
pub(super) fn deal_mutant(
    deal: &mut Deal,
    classes: impl FnOnce(&Instance) -> Result<Vec<FaultClass>, Unfit>,
) -> Result<(), Unfit> {
    let subject = Subject::deal(deal)?;
    deal.machine_or(1, |deal| {
        let at_least = deal.instance.optional(AT_LEAST)?.unwrap_or(2);
        let equivalent =
            deal.instance.optional(MAY_BE_EQUIVALENT)? == Some(true) && deal.random.one_in(2);
        let faults = Faults {
            classes: classes(&deal.instance)?,
            transitions: subject.live_transitions().map(|(id, _)| id).collect(),
        };
        let mut all = faults.list(&subject.machine, deal.budget)?;
        deal.random.shuffle(&mut all);
        let suits = |mutation: &&Mutation| match standing(&subject, mutation) {
            Standing::Live(word) => !equivalent && (at_least..=LONGEST).contains(&word.len()),
            other => equivalent && other == Standing::Equivalent,
        };
        let one = all
            .iter()
            .find(suits)
            .ok_or(Unfit::because("no mutant suits"))?;
        Ok(Machine::Efsm(mutant(&subject.machine, [one])))
    })
}

fn standing(subject: &Subject, mutation: &Mutation) -> Standing {
    let alphabet = subject.unfolding.alphabet.clone();
    let mut one = Mutants::new(&subject.machine, vec![mutation.clone()], alphabet);
    let found = one.standing(&[0], &Trial::default(), &mut Budget::new(20_000_000));
    found.unwrap_or(Standing::Undecided)
}

pub(super) struct Kill {
    pub subject: Subject,
    pub mutant: Efsm,
    pub faulty: EfsmTransitionId,
    shortest: Option<Word>,
    may_be_equivalent: bool,
}

impl Kill {
    pub fn new(instance: &Instance) -> Result<Self, Unfit> {
        let subject = Subject::of(instance)?;
        let (faulty, changed) = subject.difference(instance, 1)?;
        let mutation = Mutation {
            class: FaultClass::between(subject.machine.transition(faulty), &changed),
            edit: Edit::Transition(faulty, changed),
        };
        let standing = standing(&subject, &mutation);
        Unfit::unless(standing != Standing::Undecided, "the mutant is too large")?;
        let shortest = standing.word().cloned();
        Ok(Self {
            may_be_equivalent: shortest.is_none()
                || instance.optional(MAY_BE_EQUIVALENT)? == Some(true),
            mutant: mutant(&subject.machine, [&mutation]),
            subject,
            faulty,
            shortest,
        })
    }

    /// The first step at which the two runs differ in what `view` sees, or the mutant refuses.
    fn first_step<T: PartialEq>(
        &self,
        word: &[InputId],
        view: impl Fn(&Firing) -> T,
    ) -> Option<usize> {
        let (right, wrong) = (
            self.subject.run(word),
            self.subject.run_on(&self.mutant, word),
        );
        (0..right.len()).find(|&step| wrong.get(step).map(&view) != Some(view(&right[step])))
    }

    /// Where the two are after a step.
    fn parting(&self, word: &[InputId], step: usize) -> String {
        let [right, wrong] = [&self.subject.machine, &self.mutant].map(|machine| {
            let firing = self.subject.run_on(machine, word).into_iter().nth(step);
            firing.map_or("refuses it".to_owned(), |firing| {
                let answer = machine.vocabulary.answer_name(&firing.emissions);
                format!(
                    "gives {answer} and is in {}",
                    self.subject.place(&firing.next)
                )
            })
        });
        format!(
            "On input {}, the machine {right}; the mutant {wrong}.",
            step + 1
        )
    }
}

impl Task for Kill {
    fn question(&self) -> Question {
        let request = format!(
            "A mutant has {0}' in the place of {0}. Give a word that kills it",
            self.faulty
        );
        self.subject.ask_for_word(&request, self.may_be_equivalent)
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.subject
            .exhibits_with(Some((self.faulty, self.mutant.transition(self.faulty))))
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let subject = &self.subject;
        let Some(word) = word::read(turn.text(), subject.inputs())? else {
            return match self.shortest {
                None => Ok(Pass::plain()),
                Some(_) => Mistake::wrongly_none("kills the mutant").fail(),
            };
        };
        let firings = subject.follow(&word)?;
        if self
            .first_step(&word, |firing| firing.emissions.clone())
            .is_some()
        {
            let par = self.shortest.as_ref().map_or(word.len(), Vec::len);
            return Ok(Pass::sized("length", word.len(), par));
        }
        let cell = |id| {
            (
                subject.machine.transition(id).source,
                subject.machine.transition(id).event,
            )
        };
        let (code, reason) = match self.first_step(&word, |firing| firing.next.clone()) {
            Some(step) => (
                Code::NotShown,
                format!(
                    "{} But no output shows that yet.",
                    self.parting(&word, step)
                ),
            ),
            None if firings
                .iter()
                .any(|firing| cell(firing.transition) == cell(self.faulty)) =>
            {
                (
                    Code::SameValues,
                    format!(
                        "Your word gives {}'s input in the right state, but only with values for which the fault changes nothing.",
                        self.faulty
                    ),
                )
            }
            None if word.is_empty() => (
                Code::NotReached,
                format!(
                    "The empty word fires nothing, so it misses {}.",
                    self.faulty
                ),
            ),
            None => (
                Code::NotReached,
                format!(
                    "Your word never gives {}'s input in the state where that transition begins: {}.",
                    self.faulty,
                    subject.story(&word)
                ),
            ),
        };
        Mistake::new(code, reason)
            .shown_by(subject.witness(&word, Some(&self.mutant)))
            .fail()
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let transition = self.subject.machine.transition(self.faulty);
        let source = &self.subject.machine.states[transition.source];
        let step = match &self.shortest {
            Some(word) => self.subject.opening_of(word),
            None => format!(
                "Can the machine be in {source} with such values? If so, does any output depend on the result?"
            ),
        };
        [
            "Three things must happen: reach the fault, with values for which it matters, and then get an output that shows it.".into(),
            format!("For which values in {source} do {0} and {0}' act differently?", self.faulty),
            step,
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let explanation = match &self.shortest {
            Some(word) => format!(
                "In the machine, {}. {}",
                self.subject.story(word),
                self.parting(word, word.len() - 1)
            ),
            None => format!(
                "With {} the mutant gives the same outputs in every configuration that a word reaches. It is equivalent.",
                write_transition(&self.mutant, self.mutant.transition(self.faulty))
            ),
        };
        Worked::new(
            word::write(self.shortest.as_deref(), self.subject.inputs()),
            explanation,
        )
    }
}
