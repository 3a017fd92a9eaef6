//! Every shape's reader and every task's check. The first byte picks the exercise.
#![no_main]

use std::sync::LazyLock;

use fsmtutor::engine::budget::Budget;
use fsmtutor::format;
use fsmtutor::tutor::course::Course;
use fsmtutor::tutor::{AnswerFile, Posed};

static QUESTIONS: LazyLock<Vec<Posed>> = LazyLock::new(|| {
    let course = Course::built_in().unwrap();
    let exercises = course.exercises().map(|(_, exercise)| exercise);
    let posed = exercises.map(|exercise| exercise.pose(&exercise.deal(0).unwrap()).unwrap());
    posed.collect()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&which, bytes)) = bytes.split_first() else {
        return;
    };
    let posed = &QUESTIONS[usize::from(which) % QUESTIONS.len()];
    let Ok(text) = format::Encoding::UTF_8.decode(bytes) else {
        return;
    };
    let Ok(file) = AnswerFile::read(&text, posed.parts()) else {
        return;
    };
    let verdict = posed.check(&file.answer, &mut Budget::new(200_000));
    drop(file.unreadable(&verdict).map(|e| e.render("file", &text)));
    drop(posed.check_form(&file.answer));
    // The screen asks for these with any answer in place.
    for part in 0..posed.parts().len() {
        drop(posed.exhibits(part, &file.answer));
        drop(posed.hints(part, &file.answer));
        drop(posed.starting_text(part, &file.answer));
    }
});
