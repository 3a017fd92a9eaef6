//! Several tasks on one machine, as a lab sheet has them.

use std::ops::Range;

use itertools::Itertools;
use toml::{Table, Value};

use crate::engine::budget::Budget;
use crate::tutor::{Checked, Deal, Disclosure, Exhibit, Instance, Part, Posed, Question};
use crate::tutor::{Task, TaskKind, Turn, Unfit, Worked};

const NAME: &str = "combined";
const STEPS: &str = "steps";
const TASK: &str = "task";
const PARTS: &str = "parts";

pub const KIND: TaskKind = TaskKind {
    name: NAME,
    disclosure: Disclosure::ByStep,
    settings: &[(
        STEPS,
        "a list of tables: `task`, its settings, and `parts` to name its parts anew",
    )],
    deal,
    pose: |instance| Ok(Box::new(Combined::new(instance)?)),
};

/// One step as an instance of its own task.
fn step_instance(
    whole: &Instance,
    settings: Table,
) -> Result<(&'static TaskKind, Instance), Unfit> {
    let mut instance = Instance {
        task: String::new(),
        machines: whole.machines.clone(),
        settings,
    };
    instance.task = instance.setting(TASK)?;
    Unfit::unless(instance.task != NAME, "a step cannot have steps of its own")?;
    Ok((super::named(&instance.task)?, instance))
}

fn deal(deal: &mut Deal) -> Result<(), Unfit> {
    let mut dealt = Vec::new();
    for settings in deal.instance.setting::<Vec<Table>>(STEPS)? {
        let (kind, instance) = step_instance(&deal.instance, settings)?;
        let own = [TASK, PARTS, Posed::INTRODUCTION];
        let mut given = instance
            .settings
            .keys()
            .filter(|key| !own.contains(&key.as_str()));
        given.try_for_each(|key| kind.check_setting(key))?;
        let whole = std::mem::replace(&mut deal.instance, instance);
        let result = (kind.deal)(deal);
        let step = std::mem::replace(&mut deal.instance, whole);
        result?;
        deal.instance.machines = step.machines;
        dealt.push(Value::Table(step.settings));
    }
    deal.instance
        .settings
        .insert(STEPS.to_owned(), dealt.into());
    Ok(())
}

pub fn step_disclosures(whole: &Instance) -> Result<Vec<Disclosure>, Unfit> {
    let steps = whole.setting::<Vec<Table>>(STEPS)?.into_iter();
    steps
        .map(|settings| Ok(step_instance(whole, settings)?.0.disclosure))
        .collect()
}

/// Drops from each step the settings that its task does not disclose.
pub fn withhold_by_step(whole: &mut Instance) -> Result<(), Unfit> {
    let mut steps = whole.setting::<Vec<Table>>(STEPS)?;
    for (step, disclosure) in steps.iter_mut().zip(step_disclosures(whole)?) {
        step.retain(|key, _| [TASK, PARTS].contains(&key) || disclosure.allows(key));
    }
    whole.settings.insert(STEPS.to_owned(), steps.into());
    Ok(())
}

struct Combined {
    /// Each task, and which of the parts are its own.
    steps: Vec<(Box<dyn Task>, Range<usize>)>,
    parts: Vec<Part>,
}

impl Combined {
    fn new(whole: &Instance) -> Result<Self, Unfit> {
        let (mut steps, mut parts) = (Vec::new(), Vec::new());
        for settings in whole.setting::<Vec<Table>>(STEPS)? {
            let (kind, instance) = step_instance(whole, settings)?;
            let task = (kind.pose)(&instance)?;
            let (question, first) = (Posed::question_of(&*task, &instance)?, parts.len());
            let mut names = instance
                .optional::<Vec<String>>(PARTS)?
                .into_iter()
                .flatten();
            parts.extend(question.parts.into_iter().map(|part| {
                let prompt = format!("{} {}", question.text, part.prompt);
                Part::new(names.next().unwrap_or(part.name), prompt.trim(), part.shape)
            }));
            steps.push((task, first..parts.len()));
        }
        if let Some(name) = parts.iter().map(|part| &part.name).duplicates().next() {
            return Err(Unfit(format!(
                "two parts are called `{name}`; `parts` names them anew"
            )));
        }
        Unfit::unless(!steps.is_empty(), "there are no steps")?;
        Ok(Self { steps, parts })
    }

    /// The task that the part belongs to, and the turn as that task sees it.
    fn step<'a>(&self, turn: Turn<'a>) -> (&dyn Task, Turn<'a>) {
        let index = self
            .steps
            .partition_point(|(_, parts)| parts.end <= turn.part);
        let (task, parts) = &self.steps[index];
        (&**task, turn.within(parts.clone()))
    }
}

impl Task for Combined {
    fn question(&self) -> Question {
        Question::new("", self.parts.clone())
    }

    fn first_parts(&self) -> Vec<usize> {
        self.steps.iter().map(|(_, parts)| parts.start).collect()
    }

    fn exhibits(&self, turn: Turn) -> Vec<Exhibit> {
        let (task, turn) = self.step(turn);
        task.exhibits(turn)
    }

    fn opening(&self, turn: Turn) -> String {
        let (task, turn) = self.step(turn);
        task.opening(turn)
    }

    fn check(&self, turn: Turn, budget: &mut Budget) -> Checked {
        let (task, turn) = self.step(turn);
        task.check(turn, budget)
    }

    fn hints(&self, turn: Turn) -> [String; 3] {
        let (task, turn) = self.step(turn);
        task.hints(turn)
    }

    fn solve(&self, turn: Turn) -> Worked {
        let (task, turn) = self.step(turn);
        task.solve(turn)
    }
}
