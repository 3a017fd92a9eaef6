//! `course list`: the exercises, and how far the student is with each.

use serde_json::{Value, json};

use super::study::Study;
use super::{Output, Result, Status};
use crate::draw::aligned;
use crate::store::Progress;
use crate::tutor::course::{Course, Exercise, Item};

/// An exercise as JSON gives it.
pub fn entry(course: &Course, item: &Item, exercise: &Exercise, status: &str) -> Value {
    json!({
        "id": item.id,
        "task": exercise.task(),
        "status": status,
        "title": item.title,
        "chapter": course.chapters[item.chapter].title,
    })
}

pub fn entries(course: &Course, progress: &Progress) -> Vec<Value> {
    let with_status = |(item, exercise): (&Item, _)| {
        entry(course, item, exercise, progress.record(&item.id).status())
    };
    course.exercises().map(with_status).collect()
}

pub fn run(study: &Study, output: &mut Output) -> Result {
    let course = study.course()?;
    let student = study.student(&course)?;
    if output.wants_json() {
        output.json(&json!({ "exercises": entries(&course, student.progress()) }))?;
        return Ok(Status::Yes);
    }
    for (index, chapter) in course.chapters.iter().enumerate() {
        let in_chapter = course.exercises().filter(|(item, _)| item.chapter == index);
        let rows = in_chapter.map(|(item, _)| {
            let status = student.progress().record(&item.id).status();
            [
                format!("  {}", item.id),
                item.title.clone(),
                status.replace('_', " "),
            ]
        });
        output.line(format_args!("{}\n{}", chapter.title, aligned(rows)))?;
    }
    Ok(Status::Yes)
}
