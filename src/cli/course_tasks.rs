//! `course tasks`: what an exercise file can ask for.

use itertools::Itertools;
use serde_json::{Map, json};

use super::{Output, Result, Status};
use crate::draw::aligned;
use crate::tutor::course::Course;
use crate::tutor::{TaskKind, tasks};

pub fn run(output: &mut Output) -> Result {
    let course = Course::built_in()?;
    let examples = |kind: &TaskKind| {
        let with_task = course
            .exercises()
            .filter(|(_, exercise)| exercise.task() == kind.name);
        with_task.map(|(item, _)| item.id.as_str()).collect_vec()
    };
    if output.wants_json() {
        let entries = tasks::all().map(|kind| {
            let settings = kind.settings.iter().map(|setting| (setting.key.into(), setting.meaning.into()));
            json!({ "name": kind.name, "settings": Map::from_iter(settings), "exercises": examples(kind) })
        });
        output.json(&json!({ "tasks": entries.collect_vec() }))?;
        return Ok(Status::Yes);
    }
    for kind in tasks::all() {
        let example = examples(kind)
            .first()
            .map(|id| format!("  (see `course show {id}`)"));
        let settings = kind
            .settings
            .iter()
            .map(|setting| ["", setting.key, setting.meaning]);
        output.line(format_args!(
            "{}{}\n{}",
            kind.name,
            example.unwrap_or_default(),
            aligned(settings)
        ))?;
    }
    Ok(Status::Yes)
}
