//! Name the class of each of some faults.

use itertools::Itertools;

use super::subject::Subject;
use crate::engine::budget::Budget;
use crate::engine::efsm::mutation::{FaultClass, Faults, mutant};
use crate::engine::model::Machine;
use crate::engine::model::efsm::{EfsmTransition, EfsmTransitionId};
use crate::format::efsm::{cells, write_transition};
use crate::tutor::shapes::{Shape, choice};
use crate::tutor::{
    Body, Checked, Code, Deal, Disclosure, Exhibit, Instance, Mistake, Part, Pass, Question,
    Setting, Task, TaskKind, Turn, Unfit, Worked,
};

const FAULTS: Setting<u8> = Setting::new(
    "faults",
    "how many mutants to draw, if the exercise gives none",
);

pub const KIND: TaskKind = TaskKind {
    name: "classify-fault",
    disclosure: Disclosure::Shown,
    settings: &[FAULTS.private()],
    aids: &[],
    deal,
    pose: |instance| Ok(Box::new(Classify::new(instance)?)),
};

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let subject = Subject::deal(deal)?;
    let mut classes = FaultClass::OF_MODELS;
    deal.random.shuffle(&mut classes);
    let count = deal.instance.optional(FAULTS)?.unwrap_or(3);
    for (index, &class) in (1..=count.into()).zip(classes.iter().cycle()) {
        deal.machine_or(index, |deal| {
            let all = Faults::of_classes(&[class]).list(&subject.machine, deal.budget)?;
            let one = deal
                .random
                .pick(&all)
                .ok_or(Unfit::because("a class has no fault"))?;
            Ok(Machine::Efsm(mutant(&subject.machine, [one])))
        })?;
    }
    Ok(())
}

struct Classify {
    subject: Subject,
    faults: Vec<(EfsmTransitionId, EfsmTransition)>,
}

const OPTIONS: [&str; 4] = ["output", "transfer", "predicate", "assignment"];
const MEANINGS: [&str; 4] = [
    "An output fault puts one output's name in the place of another.",
    "A transfer fault changes the target state.",
    "A predicate fault changes a comparison in the guard.",
    "An assignment fault changes an operator in an update or in an output's argument.",
];

impl Classify {
    fn new(instance: &Instance) -> Result<Self, Unfit> {
        let subject = Subject::of(instance)?;
        let faults = (1..instance.machines.len()).map(|index| subject.difference(instance, index));
        let faults = faults.try_collect()?;
        let this = Self { subject, faults };
        Unfit::unless(
            (0..this.faults.len()).all(|fault| this.class(fault) < OPTIONS.len()),
            "a fault is of several classes",
        )?;
        Ok(this)
    }

    /// Its place in [`OPTIONS`].
    fn class(&self, part: usize) -> usize {
        let (id, changed) = &self.faults[part];
        FaultClass::between(self.subject.machine.transition(*id), changed) as usize
    }

    /// `A became B`.
    fn what(&self, part: usize) -> String {
        let (machine, (id, changed)) = (&self.subject.machine, &self.faults[part]);
        let pairs = cells(machine, machine.transition(*id))
            .into_iter()
            .zip(cells(machine, changed));
        (pairs
            .filter(|(right, given)| right != given)
            .map(|(old, new)| format!("`{old}` became `{new}`")))
        .join(", ")
    }
}

impl Task for Classify {
    fn question(&self) -> Question {
        let parts = (1..).zip(&self.faults).map(|(number, (id, _))| {
            Part::new(
                format!("mutant-{number}"),
                format!("What is the class of this fault in {id}?"),
                Shape::one_of(OPTIONS),
            )
        });
        Question::new("Each mutant differs from the machine in one place.", parts)
    }

    fn exhibits(&self, _: Turn) -> Vec<Exhibit> {
        let machine = &self.subject.machine;
        let each = (1..).zip(&self.faults).map(|(number, (id, changed))| {
            let [right, wrong] = [machine.transition(*id), changed]
                .map(|transition| write_transition(machine, transition));
            format!("{:<9} {right}\nmutant-{number}  {wrong}", id.to_string())
        });
        vec![Exhibit::new(
            "Faults",
            Body::Text(each.format("\n\n").to_string()),
        )]
    }

    fn check(&self, turn: Turn, _: &mut Budget) -> Checked {
        let chosen = choice::read_one(turn.text(), &OPTIONS)?;
        if chosen == self.class(turn.part) {
            return Ok(Pass::plain());
        }
        Mistake::new(
            Code::WrongClass,
            format!("{} Here {}.", MEANINGS[chosen], self.what(turn.part)),
        )
        .fail()
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        [
            "The class is named after the part that changed: target, guard, output name, or a calculation.".into(),
            format!("Here {}.", self.what(turn.part)),
            MEANINGS[self.class(turn.part)].into(),
        ]
    }

    fn solve(&self, turn: Turn) -> Worked {
        let class = self.class(turn.part);
        Worked::new(
            OPTIONS[class],
            format!("{} Here {}.", MEANINGS[class], self.what(turn.part)),
        )
    }
}
