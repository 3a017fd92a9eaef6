//! The lecturer's view of a class, and of one student's answer.

use std::time::{Duration, Instant};

use itertools::Itertools;
use ratatui::layout::Rect;

use crate::draw::{Charset, Fit, Role, aligned};
use crate::store::lab::{Class, Seat, State};
use crate::tui::canvas::{Canvas, Line, padded, span, split_left, split_top};
use crate::tui::keys::{Action, Offer};
use crate::tui::view::{Context, View};
use crate::tui::widgets::list::List;
use crate::tui::widgets::prose::{self, Pager};

const REFRESH: Duration = Duration::from_secs(1);

pub struct ClassView {
    class: Class,
    seats: Vec<Seat>,
    /// The headings, and then a line for each seat.
    lines: Vec<String>,
    commonest: Option<String>,
    refreshed: Instant,
    list: List,
    /// While a student's work is open: its question, and how far that is scrolled.
    opened: Option<(String, Pager)>,
}

impl ClassView {
    pub fn new(class: Class) -> Self {
        Self {
            class,
            seats: Vec::new(),
            lines: Vec::new(),
            commonest: None,
            refreshed: Instant::now(),
            list: List::default(),
            opened: None,
        }
    }

    fn selected(&self) -> Option<&Seat> {
        self.seats.get(self.list.cursor)
    }

    /// The cursor stays on its student as the order changes.
    fn refresh(&mut self, context: &mut Context) {
        let student = self
            .selected()
            .filter(|_| self.list.cursor > 0 || self.opened.is_some())
            .map(|seat| seat.student);
        match self.class.seats() {
            Ok(seats) => self.seats = seats,
            Err(why) => context.say(why),
        }
        self.list.cursor = self
            .seats
            .iter()
            .position(|seat| Some(seat.student) == student)
            .unwrap_or(0);
        let rows = [Class::HEADINGS.map(str::to_owned)]
            .into_iter()
            .chain(self.seats.iter().map(|seat| self.class.row(seat)));
        self.lines = aligned(rows).lines().map(str::to_owned).collect();
        (self.commonest, self.refreshed) =
            (self.class.commonest_mistake(&self.seats), Instant::now());
        let question = self.opened.as_ref().map(|_| self.question());
        self.opened
            .iter_mut()
            .zip(question)
            .for_each(|(opened, question)| opened.0 = question);
    }

    fn question(&self) -> String {
        let set = self.selected().and_then(|seat| {
            let mut sets = self.class.lab.assignments[seat.student].exercises.iter();
            sets.find(|set| Some(&set.id) == seat.presence.exercise.as_ref())
        });
        let fit = Fit {
            width: 36,
            height: 60,
            charset: Charset::Unicode,
        };
        let posed = set.and_then(|set| set.pose().ok());
        posed.map_or("No exercise has been opened.".to_owned(), |posed| {
            posed.in_brief(fit)
        })
    }

    fn work(seat: &Seat, width: u16, charset: Charset) -> Vec<Line> {
        let presence = &seat.presence;
        let damage = seat
            .damage
            .iter()
            .map(|why| span(format!("{why}\n\n"), Role::Bad));
        let standing = match (&presence.mistake, presence.is_solved) {
            (_, true) => Some(span("Solved.\n\n", Role::Good)),
            (slip, false) => slip
                .as_ref()
                .map(|slip| span(format!("Last told: {}\n\n", slip.reason), Role::Bad)),
        };
        let parts = presence.answer.parts().flat_map(|(name, text)| {
            [
                span(format!("{name}\n"), Role::Title),
                span(format!("{}\n\n", text.trim_end()), Role::Code),
            ]
        });
        let blank = presence
            .answer
            .is_blank()
            .then(|| span("Nothing is written yet.", Role::Dim));
        prose::wrap(
            &damage
                .chain(standing)
                .chain(parts)
                .chain(blank)
                .collect_vec(),
            width.into(),
            charset,
        )
    }
}

impl View for ClassView {
    fn title(&self) -> String {
        let assignment = |seat: &Seat| &self.class.lab.assignments[seat.student];
        match (self.selected().map(assignment), &self.opened) {
            (Some(shown), Some(_)) => format!(
                "{} › {} ({})",
                shown.terms.title, shown.student.name, shown.student.key
            ),
            (shown, _) => shown
                .map(|shown| shown.terms.title.clone())
                .unwrap_or_default(),
        }
    }

    fn status(&self) -> String {
        Class::counts(&self.seats)
    }

    fn offers(&self) -> Vec<Offer> {
        match self.opened {
            Some(_) => vec![Offer::vertical("scroll"), Offer::new(Action::Back, "class")],
            None => vec![
                Offer::new(Action::Confirm, "see the answer"),
                Offer::vertical("student"),
            ],
        }
    }

    fn poll_every(&self) -> Option<Duration> {
        Some(REFRESH)
    }

    fn shown(&mut self, context: &mut Context) {
        self.refresh(context);
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        match (action, &self.opened) {
            (Action::Tick, _) if self.refreshed.elapsed() >= REFRESH => self.refresh(context),
            (Action::Back, Some(_)) => self.opened = None,
            (Action::Confirm, None) => self.opened = Some((self.question(), Pager::default())),
            (action, Some((_, pager))) => pager.update(&action),
            (action, None) => drop(self.list.update(&action, self.seats.len())),
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        if let Some(((question, pager), seat)) = self.opened.as_ref().zip(self.selected()) {
            let (left, right) = split_left(area, area.width / 2);
            let (left, right) = (
                padded(canvas.pane(
                    left,
                    seat.presence.exercise.as_deref().unwrap_or("Question"),
                )),
                padded(canvas.pane(right, "The answer, as it is typed")),
            );
            let mut sides = [
                prose::verbatim(question),
                Self::work(seat, right.width, canvas.charset),
            ];
            let length = sides.iter().map(Vec::len).max().unwrap_or(0);
            for (lines, area) in sides.iter_mut().zip([left, right]) {
                lines.resize(length, Line::new());
                pager.draw(area, lines, canvas);
            }
            return;
        }
        let commonest = self
            .commonest
            .as_deref()
            .unwrap_or("Nobody who is here has a mistake open.");
        let rest = prose::explain(area, 4, "The commonest mistake now", commonest, canvas);
        let (head, rows) = split_top(canvas.pane(rest, "Students"), 1);
        canvas.put(
            head,
            (1, 0),
            self.lines.first().map_or("", String::as_str),
            Role::Title,
        );
        let row = |index: usize| {
            let role = match self.seats[index].state {
                State::Stuck | State::Damaged => Role::Bad,
                State::Working => Role::Text,
                State::Away | State::NotStarted => Role::Dim,
                State::HandedIn => Role::Good,
            };
            vec![span(&self.lines[index + 1], role)]
        };
        self.list.draw(rows, self.seats.len(), row, canvas);
    }
}
