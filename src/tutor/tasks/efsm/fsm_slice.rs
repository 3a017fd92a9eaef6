//! Find the transitions of the FSM-slice, and the guard that one of them gets.

use itertools::Itertools;

use super::subject::{Subject, choose_among};
use crate::analysis::prose;
use crate::engine::budget::Budget;
use crate::engine::efsm::{Configuration, Fate, FsmSlice, holds};
use crate::engine::model::InputId;
use crate::engine::model::efsm::{EfsmTransitionId, Type};
use crate::format::efsm::expression;
use crate::format::notation::Cursor;
use crate::tutor::shapes::{Shape, choice};
use crate::tutor::wording::listed;
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Part, Pass, Question,
    Setting, Task, TaskKind, Turn, Unfit, Worked,
};

const TRANSITION: Setting<String> =
    Setting::new("transition", "the one whose new guard is asked for");

pub const KIND: TaskKind = TaskKind {
    name: "fsm-slice",
    disclosure: Disclosure::Shown,
    settings: &[TRANSITION.stated()],
    aids: &[Aid::DRIVE],
    deal,
    pose: |instance| Ok(Box::new(Sliced::new(instance)?)),
};

fn fates(subject: &Subject) -> Vec<Fate> {
    FsmSlice::of(&subject.machine, &mut Budget::default()).fates
}

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let fates = fates(&Subject::deal(deal)?);
    let narrowed = fates
        .iter()
        .positions(|fate| matches!(fate, Fate::Narrowed(_)));
    choose_among(
        deal,
        TRANSITION,
        &narrowed
            .map(|at| EfsmTransitionId::new(at).to_string())
            .collect_vec(),
    )
}

struct Sliced {
    subject: Subject,
    fates: Vec<Fate>,
    asked: EfsmTransitionId,
    /// Its guard in the slice.
    weakest: String,
}

impl Sliced {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let subject = Subject::of(instance)?;
        subject.require_small_ranges()?;
        let (asked, fates) = (
            instance.name(TRANSITION, &subject.transition_names())?,
            fates(&subject),
        );
        let Fate::Narrowed(condition) = &fates[asked.index()] else {
            return Err(Unfit(format!("{asked} gets no new guard")));
        };
        Ok(Self {
            weakest: subject.scope(asked).expr(condition),
            subject,
            fates,
            asked,
        })
    }

    fn names(&self) -> Vec<String> {
        self.subject
            .transition_names()
            .iter()
            .map(String::from)
            .collect()
    }

    fn inputs(&self, id: EfsmTransitionId) -> impl Iterator<Item = InputId> {
        (self.subject.unfolding.alphabet).of_event(self.subject.machine.transition(id).event)
    }

    /// Values of the variables, within their ranges, for which the guard is false on this input.
    fn against(&self, id: EfsmTransitionId, input: InputId) -> Option<Configuration> {
        let transition = self.subject.machine.transition(id);
        let stimulus = self.subject.unfolding.alphabet.stimulus(input);
        let mut all = self.subject.every_context(transition.source);
        all.find(|at| holds(transition, at, &stimulus) != Ok(true))
    }

    /// What one input does to a guard, over all values of the variables.
    fn on_input(&self, id: EfsmTransitionId, input: InputId) -> String {
        let name = &self.subject.inputs()[input];
        match self.against(id, input) {
            Some(at) => format!(
                "For {name} the guard of {id} can be false: {}.",
                self.subject.guard_here(id, &at, input)
            ),
            None => format!("For {name} the guard of {id} is true whatever the variables hold."),
        }
    }

    fn check_kept(&self, text: &str) -> Checked {
        let chosen = choice::read(text, &self.names())?;
        let is_wrong = |at: &usize| chosen.contains(at) == (self.fates[*at] == Fate::Dropped);
        let Some(id) = (0..self.fates.len())
            .find(is_wrong)
            .map(EfsmTransitionId::new)
        else {
            return Ok(Pass::plain());
        };
        let (fate, machine) = (&self.fates[id.index()], &self.subject.machine);
        let sure = self
            .inputs(id)
            .find(|&input| self.against(id, input).is_none());
        let (code, reason) = match (fate, sure) {
            (Fate::Narrowed(_), Some(input)) => {
                (Code::CanBeKept, self.on_input(id, input) + " So it stays.")
            }
            (Fate::Dropped, _) => (Code::NeedsContext, prose::fate(machine, id, fate) + "."),
            _ => (Code::NeedsNoContext, prose::fate(machine, id, fate) + "."),
        };
        Mistake::new(code, reason)
            .at_cell(&id.to_string(), "guard")
            .fail()
    }

    fn check_guard(&self, text: &str) -> Checked {
        let (id, mut cursor) = (self.asked, Cursor::new(text));
        let bracketed = cursor.eat("[");
        let given = expression(&mut cursor, &self.subject.scope(id), Some(Type::Boolean))?;
        if bracketed != cursor.eat("]") || !cursor.at_end() {
            return Err(cursor.error("the guard should end here").into());
        }
        if given.variables().next().is_some() {
            return Mistake::new(
                Code::ReadsVariable,
                "The slice has no variables, so the guard may read only parameters.",
            )
            .fail();
        }
        let start = Configuration::initial(&self.subject.machine);
        for input in self.inputs(id) {
            let stimulus = self.subject.unfolding.alphabet.stimulus(input);
            let allows = given
                .evaluate(&mut start.lookup(&stimulus))
                .map_err(|error| {
                    let name = &self.subject.inputs()[input];
                    Mistake::new(
                        Code::GuardFails,
                        format!("For {name} your guard fails: {error}."),
                    )
                })?
                != 0;
            let (code, verdict) = match (allows, self.against(id, input)) {
                (true, Some(_)) => (Code::TooWeak, "Your guard lets it through."),
                (false, None) => (Code::TooStrong, "Your guard keeps it out."),
                _ => continue,
            };
            return Mistake::new(code, format!("{} {verdict}", self.on_input(id, input))).fail();
        }
        Ok(Pass::plain())
    }
}

impl Task for Sliced {
    fn question(&self) -> Question {
        let guard = format!(
            "What is the guard of {} in the slice? Let through all that you can.",
            self.asked
        );
        let parts = [
            Part::new(
                "transitions",
                "Which transitions does the FSM-slice keep?",
                Shape::any_of(self.names()),
            ),
            Part::new(
                "guard",
                guard,
                Shape::Line("a condition, such as p > 1".into()),
            ),
        ];
        Question::new(self.subject.setting(), parts)
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.subject.exhibits()
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        match turn.part {
            0 => self.check_kept(turn.text()),
            _ => self.check_guard(turn.text()),
        }
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        let plain = self
            .fates
            .iter()
            .positions(|fate| *fate == Fate::Kept)
            .map(EfsmTransitionId::new);
        let place = match turn.part {
            0 => format!("These need no variable at all: {}.", listed(plain)),
            _ => "Take each value of the parameter in turn, and try every value of the variables."
                .into(),
        };
        [
            "A transition stays for those inputs that make its guard true whatever the variables hold.".into(),
            place,
            self.inputs(self.asked).take(1).map(|input| self.on_input(self.asked, input)).collect(),
        ]
    }

    fn solve(&self, turn: Turn) -> Worked {
        if turn.part > 0 {
            let mut each = self
                .inputs(self.asked)
                .map(|input| self.on_input(self.asked, input));
            return Worked::new(&self.weakest, each.join(" "));
        }
        let kept = choice::write(
            self.fates.iter().positions(|fate| *fate != Fate::Dropped),
            &self.names(),
        );
        let mut reasons = (self.fates.iter().enumerate())
            .map(|(at, fate)| prose::fate(&self.subject.machine, EfsmTransitionId::new(at), fate));
        Worked::new(kept, reasons.join(". ") + ".")
    }
}
