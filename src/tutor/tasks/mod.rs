//! The kinds of task: a folder for each chapter, a file for each task.

mod chart;
pub(super) mod combined;
mod efsm;
mod identify;
pub mod kinds;
mod learning;
mod machines;
mod minimize;
mod mission;
mod nondet;
mod paths;
pub(super) mod sealed;
mod suites;
mod understanding;

use super::{Exhibit, Instance, Setting, TaskKind, Unfit};
use crate::engine::model::Machine;
use crate::format::did_you_mean;

pub(super) use minimize::check_minimal;
pub(super) use suites::extra_states;

pub(super) const WORD: Setting<String> = Setting::new("word", "the inputs; drawn unless given");
const LENGTH: Setting<u8> = Setting::new("length", "how many inputs or steps to draw");

/// The tasks whose answer is written into the exercise's files, unless it has a profile.
pub(super) const WITH_ONE_ANSWER: [&str; 3] = [
    mission::KIND.name,
    understanding::CHOICE.name,
    learning::BLACK_BOX.name,
];

pub(super) const MARKED_BY_HAND: &str = understanding::FREE_TEXT.name;

/// What shows the instance's first machine, of whatever kind.
fn any_machine(instance: &Instance) -> Result<Vec<Exhibit>, Unfit> {
    Ok(match &**instance.machine(0)? {
        Machine::Plain(machine) => Exhibit::machine(machine),
        Machine::Efsm(_) => efsm::Subject::of(instance)?.exhibits(),
        Machine::Chart(_) => vec![chart::Study::of(instance)?.exhibit(false)],
    })
}

pub fn all() -> impl Iterator<Item = &'static TaskKind> + Clone {
    let chapters = [
        machines::TASKS,
        minimize::TASKS,
        kinds::TASKS,
        identify::TASKS,
        suites::TASKS,
        nondet::TASKS,
        paths::TASKS,
        efsm::TASKS,
        chart::TASKS,
        learning::TASKS,
        understanding::TASKS,
        &[mission::KIND, combined::KIND],
    ];
    chapters.into_iter().flatten()
}

pub fn named(name: &str) -> Result<&'static TaskKind, Unfit> {
    all().find(|kind| kind.name == name).ok_or_else(|| {
        let suggestion = did_you_mean(name, all().map(|kind| kind.name));
        Unfit(format!("there is no task `{name}`{suggestion}"))
    })
}
