//! The screens, and which one opens for what.

mod drive;
mod exercise;
mod hand_in;
mod help;
mod home;
mod lesson;
pub mod stepper;
mod themes;
mod workbench;

pub use hand_in::HandIn;
pub use help::Help;
pub use home::Home;
pub use themes::Themes;
pub use workbench::Workbench;

use super::view::{Context, View};
use crate::store::practice::most_needed;
use crate::tutor::course::{Content, Fault};
use exercise::Exercise;
use lesson::Lesson;

/// A screen to show over the home screen, or none to show that itself.
type Opened = Result<Option<Box<dyn View>>, Fault>;

pub fn item(position: usize, context: &mut Context) -> Opened {
    let course = context.course.clone();
    Ok(match course.items.get(position).map(|item| &item.content) {
        Some(Content::Lesson(lesson)) => Some(Box::new(Lesson::open(position, lesson, context)?)),
        Some(Content::Exercise(_)) => Some(Box::new(Exercise::open(position, context)?)),
        None if context.shown_lab().is_some() => {
            HandIn::open(context);
            None
        }
        None => {
            context.say("That was the last item of the course.");
            None
        }
    })
}

pub fn variant(position: usize, variant: u64, context: &mut Context) -> Opened {
    Ok(Some(Box::new(Exercise::open_variant(
        position, variant, context,
    )?)))
}

pub fn practice(context: &mut Context) -> Opened {
    let Some(position) = most_needed(&context.course, context.student.progress()) else {
        context.say("Practice deals variants of the exercises that you have met. Try one first.");
        return Ok(None);
    };
    Ok(Some(Box::new(Exercise::practise(position, context)?)))
}

/// `3 of 80 solved`.
fn solved_so_far(context: &Context) -> String {
    if !context.course.rules.checking {
        return "marked after handing in".to_owned();
    }
    let progress = context.student.progress();
    let records = context
        .course
        .exercises()
        .map(|(item, _)| progress.record(&item.id));
    let (solved, all) = records.fold((0, 0), |(solved, all), record| {
        (solved + usize::from(record.is_solved()), all + 1)
    });
    format!("{solved} of {all} solved")
}

/// `Chapter › Item`.
fn item_title(position: usize, context: &Context) -> String {
    let item = &context.course.items[position];
    format!(
        "{} › {}",
        context.course.chapters[item.chapter].title, item.title
    )
}
