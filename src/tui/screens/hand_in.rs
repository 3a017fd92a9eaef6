//! Handing an assignment in: which parts can be marked, and then the file.

use ratatui::layout::Rect;

use crate::store::lab;
use crate::tui::canvas::{Canvas, Span, padded, span};
use crate::tui::keys::{Action, Offer};
use crate::tui::theme::Role;
use crate::tui::view::{Context, View};
use crate::tui::widgets::prose::{Pager, wrap};
use crate::tutor::Verdict;
use crate::tutor::course::Fault;

pub struct HandIn {
    title: String,
    /// What has happened, or what Enter will do.
    outcome: Span,
    parts: Vec<Span>,
    pager: Pager,
}

impl HandIn {
    pub fn open(context: &mut Context) {
        match Self::new(context) {
            Ok(screen) => context.open(screen),
            Err(fault) => context.say(fault),
        }
    }

    pub fn new(context: &mut Context) -> Result<Self, Fault> {
        let (course, mut parts) = (context.course.clone(), Vec::new());
        for (item, exercise) in course.exercises() {
            let posed = exercise.pose(&exercise.deal(0)?)?;
            let draft = context.student.draft(&item.id);
            let answer = draft.map(|draft| draft.attempt.answer.clone());
            let verdict = posed.check_form(&answer.unwrap_or_default());
            parts.push(span(format!("\n{}\n", item.title), Role::Title));
            parts.extend(
                posed
                    .parts()
                    .iter()
                    .zip(&verdict.parts)
                    .map(|(part, checked)| match checked {
                        Ok(_) => span(format!("✓ {}: answered\n", part.name), Role::Text),
                        Err(_) => span(
                            format!("✗ {}: {}\n", part.name, Verdict::describe(checked)),
                            Role::Bad,
                        ),
                    }),
            );
        }
        let intent =
            "Enter hands in what is below. You can hand in again later; the last one counts.\n";
        Ok(Self {
            title: format!("{} › Hand in", course.title),
            outcome: span(intent, Role::Text),
            parts,
            pager: Pager::default(),
        })
    }
}

fn deliver(context: &mut Context) -> anyhow::Result<String> {
    let lab = context
        .lab
        .as_ref()
        .ok_or_else(|| anyhow::anyhow!("there is no assignment"))?;
    let answers = lab::answers(&lab.assignment, &mut context.student);
    let text = lab::hand_in_of(&lab.assignment, &answers)?;
    let path = lab::deliver(&lab.assignment, &text, &lab.hand_in_folder)?;
    Ok(format!("Handed in as {}\n", path.display()))
}

impl View for HandIn {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn offers(&self) -> Vec<Offer> {
        let scroll = self.pager.overflows().then(|| Offer::vertical("scroll"));
        [Offer::new(Action::Confirm, "hand in")]
            .into_iter()
            .chain(scroll)
            .collect()
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        if action != Action::Confirm {
            return self.pager.update(&action);
        }
        self.pager = Pager::default();
        self.outcome = match deliver(context) {
            Ok(done) => span(done, Role::Good),
            Err(error) => span(format!("Not handed in: {error}\n"), Role::Bad),
        };
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let inside = padded(canvas.pane(area, "Your answers"));
        let text: Vec<_> = [&self.outcome]
            .into_iter()
            .chain(&self.parts)
            .cloned()
            .collect();
        self.pager.draw(
            inside,
            &wrap(&text, inside.width.into(), canvas.charset),
            canvas,
        );
    }
}
