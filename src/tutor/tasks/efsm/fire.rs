//! Find a word that fires a guarded transition, or see that none does.

use itertools::Itertools;

use super::subject::{Subject, choose_among};
use crate::engine::budget::Budget;
use crate::engine::efsm::{Goal, reach};
use crate::engine::model::Word;
use crate::engine::model::efsm::EfsmTransitionId;
use crate::tutor::shapes::word;
use crate::tutor::wording::listed;
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Setting,
    Task, TaskKind, Turn, Unfit, Worked,
};

const TRANSITION: Setting<String> = Setting::new("transition", "the one to fire, such as t3");
const AT_LEAST: Setting<usize> = Setting::new("at-least", "the least length of a shortest answer");
const MAY_BE_DEAD: Setting<bool> =
    Setting::new("may-be-dead", "whether it may be one that never fires");

pub const KIND: TaskKind = TaskKind {
    name: "fire-transition",
    disclosure: Disclosure::Shown,
    settings: &[
        TRANSITION.stated(),
        AT_LEAST.private(),
        MAY_BE_DEAD.stated(),
    ],
    aids: &[Aid::Par, Aid::DRIVE, Aid::Configurations],
    deal,
    pose: |instance| Ok(Box::new(Fire::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let mut subject = Subject::deal(deal)?;
    let at_least = deal.instance.optional(AT_LEAST)?.unwrap_or(2);
    let dead = deal.instance.optional(MAY_BE_DEAD)? == Some(true) && deal.random.one_in(2);
    let mut options = Vec::new();
    for id in subject.transition_names().ids() {
        let length = shortest(&mut subject, id).map(|word| word.len());
        let suits = length.map_or(dead, |length| !dead && length >= at_least);
        options.extend(
            (suits && subject.machine.transition(id).guard.is_some()).then(|| id.to_string()),
        );
    }
    choose_among(deal, TRANSITION, &options)
}

fn shortest(subject: &mut Subject, id: EfsmTransitionId) -> Option<Word> {
    let found = reach(
        &subject.machine,
        &[Goal::Fire(id)],
        None,
        &mut Budget::default(),
    );
    let word = found.ok()?.pop()?.ok()?;
    Some((subject.unfolding.alphabet).intern_word(&subject.machine.vocabulary, &word))
}

struct Fire {
    subject: Subject,
    goal: EfsmTransitionId,
    shortest: Option<Word>,
    may_be_dead: bool,
}

impl Fire {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let mut subject = Subject::of(instance)?;
        let goal = instance.name(TRANSITION, &subject.transition_names())?;
        let shortest = shortest(&mut subject, goal);
        Ok(Self {
            may_be_dead: shortest.is_none() || instance.optional(MAY_BE_DEAD)? == Some(true),
            subject,
            goal,
            shortest,
        })
    }

    /// All that the guard's variables can hold in the transition's source.
    fn possibilities(&self) -> String {
        let (machine, transition) = (
            &self.subject.machine,
            self.subject.machine.transition(self.goal),
        );
        let there = self
            .subject
            .configurations()
            .filter(|configuration| configuration.state == transition.source);
        let (there, vocabulary) = (there.collect_vec(), &machine.vocabulary);
        let each = transition.condition().variables().unique().map(|variable| {
            let values = there
                .iter()
                .map(|configuration| configuration.values[variable.index()])
                .sorted()
                .dedup();
            let values = values.map(|value| vocabulary.domain(variable).of_type().show(value));
            format!(
                "{} can be {}",
                &vocabulary.variable_names[variable],
                values.format(" or ")
            )
        });
        format!(
            "in {}, {}",
            &machine.states[transition.source],
            listed(each)
        )
    }
}

impl Task for Fire {
    fn question(&self) -> Question {
        let request = format!("Give a word whose last input fires {}", self.goal);
        self.subject.ask_for_word(&request, self.may_be_dead)
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.subject.exhibits()
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let (subject, goal) = (&self.subject, self.goal);
        let Some(word) = word::read(turn.text(), subject.inputs())? else {
            if self.shortest.is_none() {
                return Ok(Pass::plain());
            }
            return Mistake::wrongly_none(&format!("does fire {goal}")).fail();
        };
        let firings = subject.follow(&word)?;
        let (Some(last), Some(&input)) = (firings.last(), word.last()) else {
            return Mistake::new(Code::WrongTransition, "The empty word fires nothing.").fail();
        };
        if last.transition == goal {
            let par = self.shortest.as_ref().map_or(word.len(), Vec::len);
            return Ok(Pass::sized("length", word.len(), par));
        }
        let [wanted, taken] = [goal, last.transition].map(|id| subject.machine.transition(id));
        let mistake = if (wanted.source, wanted.event) == (taken.source, taken.event) {
            let guard = subject.guard_here(goal, &subject.after(&firings, word.len() - 1), input);
            let reason = format!(
                "The last input fires {}: the guard of {goal} is false, as {guard}.",
                last.transition
            );
            Mistake::new(Code::GuardFalse, reason).at_cell(&goal.to_string(), "guard")
        } else {
            let reason = format!("That does not end with {goal}: {}.", subject.story(&word));
            Mistake::new(Code::WrongTransition, reason)
        };
        mistake.shown_by(subject.witness(&word, None)).fail()
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let step = match &self.shortest {
            Some(word) => self.subject.opening_of(word),
            None => "Put each of those values into the guard. Is it ever true?".into(),
        };
        [
            "Reaching the source state is not enough. Which values make the guard true, and which transitions set them?".into(),
            format!("Over all words: {}.", self.possibilities()),
            step,
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        let explanation = match &self.shortest {
            Some(word) => format!("A shortest way: {}.", self.subject.story(word)),
            None => format!(
                "Over all words: {}. The guard is never true there.",
                self.possibilities()
            ),
        };
        Worked::new(
            word::write(self.shortest.as_deref(), self.subject.inputs()),
            explanation,
        )
    }
}
