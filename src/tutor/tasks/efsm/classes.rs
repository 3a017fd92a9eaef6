//! Split the transitions of a mutation machine into classes.

use itertools::Itertools;

use super::subject::Subject;
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::efsm::Stopped;
use crate::engine::efsm::mutation::{cut_off, transition_classes};
use crate::engine::model::efsm::EfsmTransitionId;
use crate::engine::model::{Names, StateId};
use crate::tutor::shapes::{Shape, groups};
use crate::tutor::wording::{counted, listed};
use crate::tutor::{
    Aid, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Pass, Question, Task,
    TaskKind, Turn, Unfit, Worked,
};

pub const KIND: TaskKind = TaskKind {
    name: "transition-classes",
    disclosure: Disclosure::Shown,
    settings: &[],
    aids: &[Aid::DRIVE],
    deal,
    pose: |instance| Ok(Box::new(Classes::new(instance)?)),
};

const WORK: u64 = 20_000_000;

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let subject = Subject::deal(deal)?;
    Unfit::unless(
        subject.unfolding.unfired.is_clear(),
        "some transition never fires",
    )?;
    let classes = Classes::new(&deal.instance)?.solution;
    Unfit::unless(
        classes.len() > 2 && classes.iter().any(|class| class.len() > 2),
        "the classes are too plain",
    )
}

struct Classes {
    subject: Subject,
    /// The transitions, as the things that are put into groups.
    members: Names<StateId>,
    solution: Vec<Vec<StateId>>,
}

impl Classes {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let subject = Subject::of(instance)?;
        let (names, budget) = (subject.transition_names(), &mut Budget::new(WORK));
        let classes = transition_classes(&subject.machine, &names.ids().collect_vec(), budget)
            .map_err(|_| Unfit::because("the machine has an error"))?;
        let solution = classes
            .iter()
            .map(|class| class.iter().map(|id| StateId::new(id.index())).collect())
            .collect();
        Ok(Self {
            members: names.iter().collect(),
            solution,
            subject,
        })
    }

    /// A state that no word reaches without this class.
    fn cut_off(&self, class: &[StateId], budget: &mut Budget) -> Result<Option<&str>, GaveUp> {
        let removed = class
            .iter()
            .map(|member| EfsmTransitionId::new(member.index()))
            .collect_vec();
        match cut_off(&self.subject.machine, &removed, budget) {
            Ok(state) => Ok(state.map(|state| &self.subject.machine.states[state])),
            Err(Stopped::GaveUp(why)) => Err(why),
            // The machine has been unfolded whole, so it has no error and is not too large.
            Err(Stopped::Model(_) | Stopped::TooLarge) => Err(GaveUp::Work),
        }
    }

    fn spelled(&self, class: &[StateId]) -> String {
        listed(self.members.spell(class))
    }
}

impl Task for Classes {
    fn question(&self) -> Question {
        let text = format!(
            "{} Split the transitions into classes, as large as can be. Transitions may share a class if every state is reached without them.",
            self.subject.setting()
        );
        Question::single("classes", text, Shape::Groups(self.members.clone()))
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        self.subject.exhibits()
    }

    fn check(&self, turn: Turn, budget: &mut Budget) -> Checked {
        let classes = groups::read(turn.text(), &self.members)?.classes();
        for class in classes.iter().filter(|class| class.len() > 1) {
            if let Some(state) = self.cut_off(class, budget)? {
                return Mistake::new(Code::ClassCutsOff, format!("Without {}, no word reaches {state}. If all of them are faulty, a test cannot get there.", self.spelled(class))).fail();
            }
        }
        for [one, other] in classes.iter().array_combinations() {
            if self.cut_off(&[&one[..], other].concat(), budget)?.is_none() {
                let reason = format!(
                    "The class of {} can join another: every state would still be reached. Faults in both at once would then be caught too.",
                    &self.members[one[0]]
                );
                return Mistake::new(Code::ClassesCanJoin, reason).fail();
            }
        }
        Ok(Pass::plain())
    }

    fn hints(&self, _: Turn) -> [String; 3] {
        let largest = self
            .solution
            .iter()
            .max_by_key(|class| class.len())
            .cloned()
            .unwrap_or_default();
        [
            "First find one way to each state, with true guards. All transitions that are on none of these ways can share a class.".into(),
            format!("A transition that is the only way into a state is a class alone. One answer has {}.", counted(self.solution.len(), "group")),
            format!("Every state is reached without {}.", self.spelled(&largest)),
        ]
    }

    fn solve(&self, _: Turn) -> Worked {
        Worked::new(
            groups::write_lists(&self.solution, &self.members),
            "Each class takes the transitions in turn, and keeps one if every state is still reached. Another order can give other classes, which are right too.",
        )
    }
}
