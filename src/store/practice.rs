//! Which exercise to practise next.

use super::Progress;
use crate::tutor::course::Course;

/// The position of an exercise that the student has met. Those got wrong, and not solved cleanly
/// since, come first; then the one not seen for longest. The one just seen waits its turn.
pub fn most_needed(course: &Course, progress: &Progress) -> Option<usize> {
    let items = course.items.iter().enumerate();
    let exercises = items.filter(|(_, item)| item.exercise().is_some());
    let records = exercises.map(|(position, item)| (position, progress.record(&item.id)));
    let met = records.filter(|(_, record)| !record.last_seen.is_never());
    let just_seen = met.clone().map(|(_, record)| record.last_seen).max();
    let urgent = met.min_by_key(|(_, record)| {
        let is_shaky = record.last_wrong > record.last_clean || !record.is_solved();
        (
            Some(record.last_seen) == just_seen,
            !is_shaky,
            record.last_seen,
        )
    });
    urgent.map(|(position, _)| position)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::{Mastery, Record, Stamp};

    #[test]
    fn mistakes_come_first_then_what_is_oldest() {
        let course = Course::built_in().unwrap();
        let ids: Vec<_> = course
            .exercises()
            .map(|(item, _)| &item.id)
            .take(3)
            .collect();
        let mut progress = Progress::default();
        assert_eq!(most_needed(&course, &progress), None);

        let solve = |progress: &mut Progress, id: &str| {
            let (best, last_clean) = (Some(Mastery::Solved), Stamp::now());
            progress.add(
                id,
                Record {
                    best,
                    last_clean,
                    ..Record::seen_now()
                },
            );
        };
        ids.iter().for_each(|id| solve(&mut progress, id));
        assert_eq!(most_needed(&course, &progress), course.position(ids[0]));

        let last_wrong = Stamp::now();
        progress.add(
            ids[1],
            Record {
                last_wrong,
                ..Record::seen_now()
            },
        );
        solve(&mut progress, ids[2]);
        assert_eq!(most_needed(&course, &progress), course.position(ids[1]));
    }
}
