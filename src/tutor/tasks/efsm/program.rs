//! Find the slip in a program that was generated from a machine, and a test that it fails.

use itertools::Itertools;

use super::kill::{AT_LEAST, Kill, deal_mutant};
use crate::analysis::prose;
use crate::engine::budget::Budget;
use crate::engine::efsm::mutation::{Edit, FaultClass, Mutation};
use crate::engine::model::efsm::EfsmTransitionId;
use crate::format::efsm::python_of_transition;
use crate::tutor::shapes::{Shape, choice};
use crate::tutor::{
    Aid, Body, Checked, Code, Disclosure, Exhibit, Instance, Mistake, Part, Pass, Question, Task,
    TaskKind, Turn, Unfit, Worked,
};

/// Each leaves a line to be read that is wrong, or lacks one.
const SLIPS: [FaultClass; 6] = [
    FaultClass::Predicate,
    FaultClass::DroppedAssignment,
    FaultClass::Constant,
    FaultClass::Variable,
    FaultClass::Order,
    FaultClass::Connective,
];
/// Of a larger machine, only so many are shown as code.
const MOST_SHOWN: usize = 5;

pub const KIND: TaskKind = TaskKind {
    name: "catch-the-program",
    disclosure: Disclosure::Shown,
    settings: &[AT_LEAST.private()],
    aids: &[Aid::Par, Aid::DRIVE],
    deal: |deal| deal_mutant(deal, |_| Ok(SLIPS.into())),
    pose: |instance| Ok(Box::new(Program::new(instance)?)),
};

struct Program {
    kill: Kill,
    shown: Vec<EfsmTransitionId>,
}

impl Program {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let kill = Kill::new(instance)?;
        let all = kill.subject.machine.transitions.len();
        let first =
            (kill.faulty.index() / MOST_SHOWN * MOST_SHOWN).min(all.saturating_sub(MOST_SHOWN));
        Ok(Self {
            shown: (first..all)
                .take(MOST_SHOWN)
                .map(EfsmTransitionId::new)
                .collect(),
            kill,
        })
    }

    fn options(&self) -> Vec<String> {
        self.shown.iter().map(ToString::to_string).collect()
    }
}

impl Task for Program {
    fn question(&self) -> Question {
        let parts = [
            Part::new(
                "transition",
                "Which transition's code has the slip?",
                Shape::one_of(self.options()),
            ),
            Part::new(
                "word",
                "Give a test that the program fails. Shorter is better.",
                Shape::word(self.kill.subject.inputs()),
            ),
        ];
        Question::new(
            format!(
                "{} The program was written from the table, with one slip.",
                self.kill.subject.setting()
            ),
            parts,
        )
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        let code = |&id: &EfsmTransitionId| {
            let lines = python_of_transition(&self.kill.mutant, id);
            let (test, actions) = lines
                .split_first()
                .map_or(("", &[][..]), |(test, actions)| (test, actions));
            let actions = actions.iter().map(|action| action.trim()).join("; ");
            let machine = &self.kill.mutant;
            let input = &machine.vocabulary.events[machine.transition(id).event];
            format!("{:4}on {input}: {test}\n      {actions}", id.to_string()).replace("self.", "")
        };
        let mut exhibits = self.kill.subject.exhibits();
        exhibits.insert(
            1,
            Exhibit::new(
                "Program",
                Body::Text(self.shown.iter().map(code).join("\n")),
            ),
        );
        exhibits.truncate(2);
        exhibits
    }

    fn check(&self, turn: Turn, budget: &mut Budget) -> Checked {
        if turn.part == 1 {
            return self.kill.check(turn.within(1..2), budget);
        }
        match self.shown[choice::read_one(turn.text(), &self.options())?] {
            chosen if chosen == self.kill.faulty => Ok(Pass::plain()),
            chosen => Mistake::new(Code::NoSlipThere, format!("The code of {chosen} does what its row says. Compare each guard, each number and each variable, and the order of the actions.")).fail(),
        }
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        if turn.part == 1 {
            let [idea, _, step] = self.kill.hints(turn.within(1..2));
            return [
                idea,
                format!(
                    "For which values does the code of {} do something else than its row?",
                    self.kill.faulty
                ),
                step,
            ];
        }
        let (right, wrong) = (
            self.kill.subject.machine.transition(self.kill.faulty),
            self.kill.mutant.transition(self.kill.faulty),
        );
        [
            "Read a row of the table, and then its code. `within` only checks a variable's range."
                .into(),
            if right.guard == wrong.guard {
                "The guards are right. Look at the actions."
            } else {
                "The actions are right. Look at the guards."
            }
            .into(),
            format!(
                "The slip is in a transition from {}.",
                &self.kill.mutant.states[right.source]
            ),
        ]
    }

    fn solve(&self, turn: Turn) -> Worked {
        if turn.part == 1 {
            return self.kill.solve(turn.within(1..2));
        }
        let slip = Mutation {
            class: FaultClass::Mixed,
            edit: Edit::Transition(
                self.kill.faulty,
                self.kill.mutant.transition(self.kill.faulty).clone(),
            ),
        };
        Worked::new(
            self.kill.faulty.to_string(),
            format!(
                "From the row to the code: {}.",
                prose::change(&self.kill.subject.machine, &slip)
            ),
        )
    }
}
