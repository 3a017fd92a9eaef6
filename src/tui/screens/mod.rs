//! The screens, and which one opens for what.

mod class;
mod drive;
mod exercise;
mod hand_in;
mod help;
mod home;
mod lesson;
mod mistakes;
mod sitting;
pub mod stepper;
mod themes;
mod workbench;

pub use class::ClassView;
pub use hand_in::HandIn;
pub use help::Help;
pub use home::Home;
pub use themes::Themes;
pub use workbench::Workbench;

use super::view::{Context, View};
use crate::store::practice::{Purpose, Seat};
use crate::tutor::course::{Content, Fault};
use exercise::Exercise;
use lesson::Lesson;
use sitting::Paper;

/// The screens to show over the home screen, the top one last.
type Opened = Result<Vec<Box<dyn View>>, Fault>;

pub fn item(position: usize, context: &mut Context) -> Opened {
    let course = context.course.clone();
    Ok(match course.items.get(position).map(|item| &item.content) {
        Some(Content::Lesson(lesson)) => vec![Box::new(Lesson::open(position, lesson, context)?)],
        Some(Content::Exercise(_)) => vec![Box::new(Exercise::open(position, context)?)],
        None if context.shown_lab().is_some() => {
            HandIn::open(context);
            Vec::new()
        }
        None => {
            context.say("That was the last item of the course.");
            Vec::new()
        }
    })
}

pub fn variant(position: usize, variant: u64, context: &mut Context) -> Opened {
    Ok(vec![Box::new(Exercise::open_variant(
        position, variant, context,
    )?)])
}

pub fn sitting(purpose: Purpose) -> Box<dyn View> {
    Box::new(Paper::new(purpose, 0))
}

pub fn question(seat: Seat, context: &mut Context) -> Opened {
    let count = context
        .student
        .sitting(seat.purpose)
        .map_or(0, |sitting| sitting.questions.len());
    let mut views: Vec<Box<dyn View>> = vec![Box::new(Paper::new(seat.purpose, seat.index))];
    if seat.index < count {
        match Exercise::open_seat(seat, context) {
            Ok(exercise) => views.push(Box::new(exercise)),
            Err(fault) => context.say(fault),
        }
    }
    Ok(views)
}

/// `3 of 80 solved`.
fn solved_so_far(context: &Context) -> String {
    if !context.course.rules.checking {
        return "marked after handing in".to_owned();
    }
    let tally = context.student.progress().tally(&context.course, None);
    format!("{} of {} solved", tally.done(), tally.total)
}

/// `Chapter › Item`.
fn item_title(position: usize, context: &Context) -> String {
    let item = &context.course.items[position];
    format!(
        "{} › {}",
        context.course.chapters[item.chapter].title, item.title
    )
}
