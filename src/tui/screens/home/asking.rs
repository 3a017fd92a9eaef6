//! What the home screen asks before it starts practice or a mock exam.

use crate::engine::random::Random;
use crate::store::Stamp;
use crate::store::practice::{EXAM_QUESTIONS, EXAM_TIME, Purpose, Seat, exam_paper, most_needed};
use crate::tui::view::{Context, Request};
use crate::tui::widgets::menu::Menu;

const LENGTHS: [usize; 3] = [5, 10, 20];

/// What an option of a menu does.
#[derive(Clone, Copy)]
pub enum Choice {
    Nothing,
    Reset,
    /// A chapter, or whatever most needs practice.
    Topic(Option<usize>),
    Practise(Option<usize>, usize),
    BeginExam,
    /// Goes back to the last sitting.
    Return(Purpose),
}

pub struct Asking {
    pub menu: Menu,
    pub choices: Vec<Choice>,
}

impl Asking {
    fn new(
        title: &str,
        question: &str,
        options: impl IntoIterator<Item = (String, Choice)>,
    ) -> Self {
        let (options, choices) = options.into_iter().unzip();
        Self {
            menu: Menu::new(title, question, options),
            choices,
        }
    }

    pub fn reset() -> Self {
        let question = "Clear all progress and half-done answers of this course?";
        Self {
            menu: Menu::confirm("Reset", question),
            choices: vec![Choice::Nothing, Choice::Reset],
        }
    }

    pub fn topic(context: &Context) -> Self {
        let unfinished = context
            .student
            .sitting(Purpose::Practice)
            .and_then(|sitting| {
                let text = format!(
                    "Go on at question {} of {}",
                    sitting.first_open()? + 1,
                    sitting.questions.len()
                );
                Some((text, Choice::Return(Purpose::Practice)))
            });
        let chapters = context
            .course
            .chapters
            .iter()
            .zip(0..)
            .filter(|&(_, index)| {
                context
                    .student
                    .progress()
                    .tally(&context.course, Some(index))
                    .total
                    > 0
            });
        let chapters =
            chapters.map(|(chapter, index)| (chapter.title.clone(), Choice::Topic(Some(index))));
        let needed = (
            "What is due, and what went wrong".to_owned(),
            Choice::Topic(None),
        );
        Self::new(
            "Practise",
            "Fresh variants, on which topic?",
            unfinished.into_iter().chain([needed]).chain(chapters),
        )
    }

    pub fn length(topic: Option<usize>) -> Self {
        Self::new(
            "Practise",
            "How long?",
            LENGTHS.map(|length| {
                (
                    format!("{length} questions"),
                    Choice::Practise(topic, length),
                )
            }),
        )
    }

    /// `None` while an exam is going on.
    pub fn exam(context: &Context) -> Option<Self> {
        let last = context.student.sitting(Purpose::Exam);
        let question = format!(
            "Up to {EXAM_QUESTIONS} questions from the chapters that you have begun, in {} minutes. There are no hints, and no feedback until the end.",
            EXAM_TIME.as_secs() / 60
        );
        let report = last.map(|_| {
            (
                "See the report of the last one".to_owned(),
                Choice::Return(Purpose::Exam),
            )
        });
        let options = [("Start the clock".to_owned(), Choice::BeginExam)]
            .into_iter()
            .chain(report);
        last.is_none_or(|last| last.ends.is_none())
            .then(|| Self::new("Mock exam", &question, options))
    }
}

pub fn begin_practice(topic: Option<usize>, length: usize, context: &mut Context) {
    let course = context.course.clone();
    let positions = most_needed(&course, context.student.progress(), topic, length);
    if positions.is_empty() {
        return context.say(
            "This deals from the exercises that you have met. Try one first, or pick a chapter.",
        );
    }
    let title = topic.map_or("Practice".to_owned(), |chapter| {
        format!("Practice: {}", course.chapters[chapter].title)
    });
    context
        .student
        .begin_sitting(&course, Purpose::Practice, title, &positions);
    context.request(Request::Question(Seat {
        purpose: Purpose::Practice,
        index: 0,
    }));
}

pub fn begin_exam(context: &mut Context) {
    let (course, seed) = (
        context.course.clone(),
        Stamp::now().since(Stamp::default()).as_micros() as u64,
    );
    let positions = exam_paper(&course, context.student.progress(), &mut Random::new(seed));
    if positions.is_empty() {
        return context.say("This course has no exercise for an exam.");
    }
    context
        .student
        .begin_sitting(&course, Purpose::Exam, "Mock exam".to_owned(), &positions);
    context.request(Request::Sitting(Purpose::Exam));
}
