//! Several tasks on one machine, as a lab sheet has them.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use toml::{Table, Value};

use crate::analysis::prose::sequences::Legend;
use crate::engine::budget::Budget;
use crate::tutor::{
    Checked, Deal, Disclosure, Exhibit, Instance, Part, Question, Setting, Task, TaskKind, Turn,
    Unfit, Worked,
};

const NAME: &str = "combined";
const STEPS: Setting<Vec<Table>> = Setting::new(
    "steps",
    "a list of tables: `task`, its settings, and `parts` to name its parts anew",
);
const TASK: Setting<String> = Setting::new("task", "a step's task");
const PARTS: Setting<Vec<String>> = Setting::new("parts", "new names for a step's parts");

pub const KIND: TaskKind = TaskKind {
    name: NAME,
    disclosure: Disclosure::ByStep,
    settings: &[STEPS.private()],
    aids: &[],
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
    for settings in deal.instance.setting(STEPS)? {
        let (kind, instance) = step_instance(&deal.instance, settings)?;
        let mut given = instance
            .settings
            .iter()
            .filter(|(key, _)| ![TASK.key, PARTS.key].contains(&key.as_str()));
        given.try_for_each(|(key, value)| kind.check_setting(key, value))?;
        dealt.push(Value::Table(deal.part(instance)?));
    }
    deal.instance
        .settings
        .insert(STEPS.key.to_owned(), dealt.into());
    Ok(())
}

pub fn step_kinds(whole: &Instance) -> Result<Vec<&'static TaskKind>, Unfit> {
    let steps = whole.setting(STEPS)?.into_iter();
    steps
        .map(|settings| Ok(step_instance(whole, settings)?.0))
        .collect()
}

/// Drops from each step the settings that its task does not state.
pub fn withhold_by_step(whole: &mut Instance) -> Result<(), Unfit> {
    let mut steps = whole.setting(STEPS)?;
    for (step, kind) in steps.iter_mut().zip(step_kinds(whole)?) {
        step.retain(|key, _| [TASK.key, PARTS.key].contains(&key) || kind.states(key));
    }
    whole.settings.insert(STEPS.key.to_owned(), steps.into());
    Ok(())
}

struct Combined {
    /// Each task, and which of the parts are its own.
    steps: Vec<(Box<dyn Task>, Range<usize>)>,
    instances: Vec<Instance>,
    parts: Vec<Part>,
}

impl Combined {
    fn new(whole: &Instance) -> Result<Self, Unfit> {
        let (mut steps, mut instances, mut parts) = (Vec::new(), Vec::new(), Vec::new());
        for settings in whole.setting(STEPS)? {
            let (kind, instance) = step_instance(whole, settings)?;
            let task = (kind.pose)(&instance)?;
            let (question, first) = (Question::of(&*task, &instance)?, parts.len());
            let mut names = instance.optional(PARTS)?.into_iter().flatten();
            parts.extend(question.parts.into_iter().map(|part| {
                let prompt = format!("{} {}", question.text, part.prompt);
                Part::new(names.next().unwrap_or(part.name), prompt.trim(), part.shape)
            }));
            steps.push((task, first..parts.len()));
            instances.push(instance);
        }
        if let Some(name) = parts.iter().map(|part| &part.name).duplicates().next() {
            return Err(Unfit(format!(
                "two parts are called `{name}`; `parts` names them anew"
            )));
        }
        Unfit::unless(!steps.is_empty(), "there are no steps")?;
        Ok(Self {
            steps,
            instances,
            parts,
        })
    }

    fn step_of(&self, part: usize) -> usize {
        self.steps.partition_point(|(_, parts)| parts.end <= part)
    }

    /// The task that the part belongs to, and the turn as that task sees it.
    fn step<'a>(&self, turn: Turn<'a>) -> (&dyn Task, Turn<'a>) {
        let (task, parts) = &self.steps[self.step_of(turn.part)];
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

    fn tallies(&self, turn: Turn) -> Vec<Exhibit> {
        let (task, turn) = self.step(turn);
        task.tallies(turn)
    }

    fn legend(&self, part: usize) -> Option<Arc<dyn Legend + Send + Sync>> {
        let (task, parts) = &self.steps[self.step_of(part)];
        task.legend(part - parts.start)
    }

    fn step_instance(&self, part: usize) -> Option<&Instance> {
        self.instances.get(self.step_of(part))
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
