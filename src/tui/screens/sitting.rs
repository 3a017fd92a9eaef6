//! The questions of a sitting: the paper of a mock exam, its report, or the summary of practice.

use std::time::Duration;

use itertools::Itertools;
use ratatui::layout::Rect;

use crate::draw::{Charset, Role};
use crate::engine::budget::Budget;
use crate::store::practice::{Purpose, Seat, Sitting};
use crate::store::{Attempt, Ending};
use crate::tui::canvas::{Canvas, Line, cells, padded, span, split_top};
use crate::tui::job::{Job, POLL};
use crate::tui::keys::{Action, Offer};
use crate::tui::view::{Context, Request, View};
use crate::tui::widgets::list::List;
use crate::tui::widgets::menu::{Menu, Reply};
use crate::tui::widgets::{bar, prose};
use crate::tutor::wording::counted;
use crate::tutor::{Posed, Verdict};

const HAND_IN: char = 'i';

/// `12 min left`, and how long that stays true.
pub fn clock(left: Duration) -> (String, Duration) {
    const MINUTE: u128 = 60_000;
    let text = format!("{} min left", left.as_millis().div_ceil(MINUTE));
    (
        text,
        Duration::from_millis((left.as_millis() % MINUTE) as u64) + 2 * POLL,
    )
}

struct Row {
    chapter: String,
    title: String,
    /// What is written for it, unless that is nothing.
    attempt: Option<Attempt>,
}

pub struct Paper {
    purpose: Purpose,
    sitting: Sitting,
    rows: Vec<Row>,
    list: List,
    confirming: Option<Menu>,
    marking: Option<Job<Vec<Option<Verdict>>>>,
}

impl Paper {
    pub fn new(purpose: Purpose, cursor: usize) -> Self {
        Self {
            purpose,
            sitting: Sitting::default(),
            rows: Vec::new(),
            list: List::at(cursor),
            confirming: None,
            marking: None,
        }
    }

    fn is_running(&self) -> bool {
        self.sitting.ends.is_some()
    }

    fn mark(&mut self) {
        let attempts = self
            .rows
            .iter()
            .map(|row| row.attempt.clone())
            .collect_vec();
        self.confirming = None;
        self.marking = Some(Job::start(Budget::unlimited(), move |budget| {
            let check = |attempt: Option<Attempt>| {
                let (answer, posed) =
                    attempt.map(|attempt| (attempt.answer, Posed::new(&attempt.instance)))?;
                let posed = posed.ok()?;
                Some(budget.within(Budget::DEFAULT_WORK, |budget| {
                    posed.advised(posed.check(&answer, budget), &answer)
                }))
            };
            attempts.into_iter().map(check).collect()
        }));
    }

    fn record(&mut self, verdicts: Vec<Option<Verdict>>, context: &mut Context) {
        let (course, mut marked) = (
            context.course.clone(),
            Sitting {
                ends: None,
                ..self.sitting.clone()
            },
        );
        for (asked, row, verdict) in itertools::izip!(&mut marked.questions, &self.rows, verdicts) {
            let exercise = course
                .position(&asked.exercise)
                .and_then(|position| course.items[position].exercise());
            asked.ending = Some(Ending::Blank);
            if let (Some(exercise), Some(attempt), Some(verdict)) =
                (exercise, &row.attempt, verdict)
            {
                asked.ending = Some(
                    context
                        .student
                        .note_verdict(&course, exercise, attempt, &verdict),
                );
                asked.finding = verdict
                    .first_failure()
                    .map(|(part, _)| Verdict::describe(&verdict.parts[part]))
                    .unwrap_or_default();
            }
        }
        context
            .student
            .change_sitting(self.purpose, |sitting| *sitting = marked);
        (self.marking, self.list) = (None, List::default());
        self.shown(context);
    }

    fn is_right(&self, index: usize) -> bool {
        self.sitting.questions[index]
            .ending
            .is_some_and(Ending::is_right)
    }

    /// A line for each chapter, the weakest first.
    fn by_topic(&self) -> Vec<Line> {
        let chapters = (0..self.rows.len()).into_group_map_by(|&index| &self.rows[index].chapter);
        let scores = chapters.into_iter().map(|(chapter, all)| {
            (
                all.iter().filter(|&&index| self.is_right(index)).count(),
                all,
                chapter,
            )
        });
        let scores = scores.sorted_by_key(|(right, all, _)| (100 * right / all.len(), all[0]));
        let line = |(right, all, chapter): (usize, Vec<usize>, &String)| {
            let mut line = bar(right as f64 / all.len() as f64, 6);
            line.extend([
                span(format!(" {right}/{} ", all.len()), Role::Dim),
                span(chapter, Role::Text),
            ]);
            line
        };
        scores.map(line).collect()
    }

    fn lines_of(&self, index: usize, width: u16, charset: Charset) -> Vec<Line> {
        let (asked, row) = (&self.sitting.questions[index], &self.rows[index]);
        let (state, role) = match asked.ending {
            Some(ending) if ending.is_right() => (ending.into(), Role::Good),
            Some(Ending::Wrong) => ("wrong", Role::Bad),
            Some(ending) => (ending.into(), Role::Marked),
            None if row.attempt.is_some() => ("begun", Role::Dim),
            None => ("", Role::Dim),
        };
        let head = vec![
            span(format!("{:>2}. {state:10}", index + 1), role),
            span(&row.title, Role::Text),
            span(format!("  {}", row.chapter), Role::Dim),
        ];
        let finding = prose::wrap_text(&asked.finding, width.saturating_sub(16), charset)
            .into_iter()
            .filter(|_| index == self.list.cursor);
        [head]
            .into_iter()
            .chain(finding.map(|line| [vec![span(" ".repeat(14), Role::Dim)], line].concat()))
            .collect()
    }
}

impl View for Paper {
    fn title(&self) -> String {
        self.sitting.title.clone()
    }

    fn status(&self) -> String {
        match self.sitting.time_left() {
            _ if self.marking.is_some() => "marking".to_owned(),
            Some(left) => clock(left).0,
            None => format!(
                "{} of {} right",
                (0..self.rows.len())
                    .filter(|&index| self.is_right(index))
                    .count(),
                self.rows.len()
            ),
        }
    }

    fn offers(&self) -> Vec<Offer> {
        match &self.confirming {
            Some(menu) => menu.offers(),
            None => [
                Offer::new(Action::Confirm, "open"),
                Offer::vertical("question"),
            ]
            .into_iter()
            .chain(self.is_running().then(|| Offer::letter(HAND_IN, "hand in")))
            .collect(),
        }
    }

    fn poll_every(&self) -> Option<Duration> {
        let wait = |left: Duration| {
            if left.is_zero() || self.marking.is_some() {
                POLL
            } else {
                clock(left).1
            }
        };
        self.sitting.time_left().map(wait)
    }

    fn shown(&mut self, context: &mut Context) {
        self.sitting = context
            .student
            .sitting(self.purpose)
            .cloned()
            .unwrap_or_default();
        let rows = self
            .sitting
            .questions
            .iter()
            .enumerate()
            .map(|(index, asked)| {
                let item = context
                    .course
                    .position(&asked.exercise)
                    .map(|position| &context.course.items[position]);
                let attempt = context.student.attempt_at(Seat {
                    purpose: self.purpose,
                    index,
                });
                Row {
                    chapter: item
                        .map(|item| context.course.chapters[item.chapter].title.clone())
                        .unwrap_or_default(),
                    title: item.map_or(&asked.exercise, |item| &item.title).clone(),
                    attempt: attempt.filter(|attempt| !attempt.answer.is_blank()),
                }
            });
        self.rows = rows.collect();
        self.list.cursor = self.list.cursor.min(self.rows.len().saturating_sub(1));
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        if let Some(marking) = &self.marking {
            return marking
                .poll()
                .into_iter()
                .for_each(|verdicts| self.record(verdicts, context));
        } else if self.sitting.time_left().is_some_and(|left| left.is_zero()) {
            context.say("The time is up.");
            return self.mark();
        }
        match (&mut self.confirming, &action) {
            (Some(menu), _) => match menu.update(&action) {
                Some(Reply::Given(Menu::YES)) => self.mark(),
                Some(_) => self.confirming = None,
                None => {}
            },
            (None, Action::Text(HAND_IN)) if self.sitting.ends.is_some() => {
                let blank = self.rows.iter().filter(|row| row.attempt.is_none()).count();
                let question = format!(
                    "Hand in, and have it marked? There is no answer to {}.",
                    counted(blank, "question")
                );
                self.confirming = Some(Menu::confirm(
                    "Hand in",
                    if blank > 0 {
                        &question
                    } else {
                        "Hand in, and have it marked?"
                    },
                ));
            }
            _ => {
                let has_moved = self.list.update(&action, self.rows.len());
                if action == Action::Confirm || has_moved && matches!(action, Action::Click(_)) {
                    context.request(Request::Question(Seat {
                        purpose: self.purpose,
                        index: self.list.cursor,
                    }));
                }
            }
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let (title, lines) = match self.is_running() {
            true => (
                "Rules",
                prose::wrap_text(
                    "Answer in any order. The clock runs on if you leave. Your answers are marked when you hand in, or when the time is up.",
                    area.width.saturating_sub(4),
                    canvas.charset,
                ),
            ),
            false => ("By topic", self.by_topic()),
        };
        let columns = if self.is_running() {
            1
        } else {
            usize::from(area.width / 39).max(1)
        };
        let rows = lines.len().div_ceil(columns).max(1);
        let (top, rest) = split_top(area, (cells(rows) + 2).min(area.height / 2));
        let inside = padded(canvas.pane(top, title));
        for (index, line) in lines.iter().enumerate() {
            let width = inside.width / cells(columns);
            canvas.line(
                Rect {
                    x: inside.x + width * cells(index / rows),
                    width,
                    ..inside
                },
                index % rows,
                line,
            );
        }
        let (inside, charset) = (canvas.pane(rest, "Questions"), canvas.charset);
        self.list.draw_tall(
            inside,
            self.rows.len(),
            |index| self.lines_of(index, inside.width, charset),
            canvas,
        );
        if let Some(menu) = &self.confirming {
            menu.draw(area, canvas);
        }
    }
}
