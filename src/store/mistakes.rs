//! The misconceptions that a student's mistakes point to.

use itertools::Itertools;

use super::Progress;
use crate::tutor::course::Course;

/// One kind of mistake that a student has made. Items are given by their positions.
pub struct Met {
    pub id: String,
    pub name: String,
    /// What holds instead; empty where the course does not say.
    pub truth: String,
    pub count: usize,
    pub lesson: Option<usize>,
    /// The exercise in which it was made last.
    pub drill: usize,
    /// Whether that exercise has been mastered since.
    pub is_mended: bool,
}

/// Those that are not mended come first, and among them the commonest.
pub fn met(course: &Course, progress: &Progress) -> Vec<Met> {
    let all = progress.mistakes.iter().filter_map(|(id, made)| {
        let drill = course.position(&made.exercise.value)?;
        let known = course.misconceptions().find(|known| known.id == *id);
        let lesson = known.and_then(|known| course.position(&known.lesson));
        let title = &course.items[drill].title;
        Some(Met {
            id: id.clone(),
            name: known.map_or_else(|| title.clone(), |known| known.name.clone()),
            truth: known.map(|known| known.truth.clone()).unwrap_or_default(),
            count: made.times.len(),
            lesson: lesson.or(course.lesson_before(drill)),
            drill,
            is_mended: progress.record(&made.exercise.value).last_mastered > *made.times.last()?,
        })
    });
    all.sorted_by_key(|met| (met.is_mended, usize::MAX - met.count, met.drill))
        .collect()
}
