//! The student's own misconceptions, each with its lesson and a drill.

use ratatui::layout::Rect;

use super::lesson::Lesson;
use crate::draw::Role;
use crate::store::mistakes::{Met, met};
use crate::store::practice::{Purpose, Seat};
use crate::tui::canvas::{Canvas, padded, span};
use crate::tui::keys::{Action, Offer};
use crate::tui::view::{Context, Request, View};
use crate::tui::widgets::list::List;
use crate::tui::widgets::prose;

const LESSON: char = 'l';
const DRILL_LENGTH: usize = 3;

#[derive(Default)]
pub struct Mistakes {
    /// Each with what is said of it.
    met: Vec<(Met, String)>,
    list: List,
}

impl Mistakes {
    fn selected(&self) -> Option<&Met> {
        self.met.get(self.list.cursor).map(|(met, _)| met)
    }
}

impl View for Mistakes {
    fn title(&self) -> String {
        "My mistakes".to_owned()
    }

    fn status(&self) -> String {
        format!(
            "{} of {} mended",
            self.met.iter().filter(|(met, _)| met.is_mended).count(),
            self.met.len()
        )
    }

    fn offers(&self) -> Vec<Offer> {
        let lesson = self
            .selected()
            .and_then(|met| met.lesson)
            .map(|_| Offer::letter(LESSON, "lesson"));
        let drill = self
            .selected()
            .map(|_| Offer::new(Action::Confirm, "drill"));
        drill
            .into_iter()
            .chain(lesson)
            .chain([Offer::vertical("mistake")])
            .collect()
    }

    fn shown(&mut self, context: &mut Context) {
        let title = |position: usize| &context.course.items[position].title;
        let with_text = |met: Met| {
            let lesson = met
                .lesson
                .map(|lesson| format!("\nLesson: {}", title(lesson)))
                .unwrap_or_default();
            let text = format!(
                "{}{lesson}\nDrill: {}. Master it to mend this.",
                met.truth,
                title(met.drill)
            );
            (met, text.trim_start().to_owned())
        };
        self.met = met(&context.course, context.student.progress())
            .into_iter()
            .map(with_text)
            .collect();
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        let course = context.course.clone();
        match (&action, self.selected()) {
            (Action::Confirm, Some(met)) => {
                let is_one = course
                    .exercise_at(met.drill)
                    .is_ok_and(|exercise| exercise.has_one_answer());
                let positions = vec![met.drill; if is_one { 1 } else { DRILL_LENGTH }];
                context.student.begin_sitting(
                    &course,
                    Purpose::Practice,
                    format!("Drill: {}", met.name),
                    &positions,
                );
                context.request(Request::Question(Seat {
                    purpose: Purpose::Practice,
                    index: 0,
                }));
            }
            (
                Action::Text(LESSON),
                Some(&Met {
                    lesson: Some(lesson),
                    ..
                }),
            ) => Lesson::open_aside(lesson, context),
            _ => drop(self.list.update(&action, self.met.len())),
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let Some((selected, text)) = self.met.get(self.list.cursor) else {
            let text = "None so far. When a check fails, the idea behind the mistake is listed here, with its lesson and a drill.";
            let inside = padded(canvas.pane(area, "What goes wrong"));
            prose::draw(inside, &[span(text, Role::Text)], canvas);
            return;
        };
        let rest = prose::explain(area, 5, &selected.name, text, canvas);
        let row = |index: usize| {
            let met = &self.met[index].0;
            let state = if met.is_mended {
                span("mended ", Role::Good)
            } else {
                span("       ", Role::Dim)
            };
            vec![
                span(format!("{:>3}× ", met.count), Role::Marked),
                state,
                span(&met.name, Role::Text),
            ]
        };
        let inside = canvas.pane(rest, "What goes wrong");
        self.list.draw(inside, self.met.len(), row, canvas);
    }
}
