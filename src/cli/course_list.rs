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
    let with_status = |(item, exercise): (&Item, &Exercise)| {
        let record = progress.record(&item.id);
        let mut entry = entry(course, item, exercise, record.status());
        entry["mastered"] = record.is_mastered().into();
        entry["due"] = record.is_due().into();
        entry["medal"] = progress.has_medal(item).into();
        entry["extra"] = (!exercise.counts()).into();
        entry["fresh_variant"] = progress.tried(&item.id).next_fresh(0).into();
        entry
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
        let rows = in_chapter.map(|(item, exercise)| {
            let record = student.progress().record(&item.id);
            let more = [
                (record.is_mastered(), "mastered"),
                (record.is_due(), "due"),
                (student.progress().has_medal(item), "at par"),
                (!exercise.counts(), "extra"),
            ];
            let more = more
                .into_iter()
                .filter(|&(holds, _)| holds)
                .map(|(_, word)| word);
            let status = itertools::join([record.status()].into_iter().chain(more), ", ");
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
