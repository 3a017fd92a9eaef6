//! The chapters, the progress, and what to do next.

mod asking;

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use ratatui::layout::Rect;

use super::hand_in::HandIn;
use super::mistakes::Mistakes;
use super::{solved_so_far, workbench};
use crate::draw::Role;
use crate::store::practice::{Purpose, Seat};
use crate::store::{Mastery, Progress, Record, archive, mistakes};
use crate::tui::canvas::{Canvas, Line, cells, padded, span, split_left, split_top};
use crate::tui::keys::{Action, Offer};
use crate::tui::view::{Context, Request, View};
use crate::tui::widgets::bar;
use crate::tui::widgets::list::{self, List};
use crate::tui::widgets::menu::Reply;
use crate::tutor::course::Course;
use asking::{Asking, Choice};

const CONTINUE: char = 'c';
const PRACTISE: char = 'x';
const MISTAKES: char = 'y';
const EXAM: char = 'e';
const MACHINES: char = 'm';
const HAND_IN: char = 'i';
const OTHER_COURSE: char = 'a';

pub struct Home {
    course: Arc<Course>,
    progress: Progress,
    solved: String,
    chapters: List,
    /// Within the chapter.
    items: List,
    /// What else there is to do, each with its key.
    suggestions: Vec<(char, String)>,
    asking: Option<Asking>,
    was_reset: bool,
    /// What this course and this kind of start allow, besides opening items.
    further: Vec<Offer>,
}

impl Home {
    pub fn new(context: &Context) -> Self {
        let is_lab = context.shown_lab().is_some();
        let further = [
            (is_lab, HAND_IN, "hand in"),
            (
                is_lab && context.course.rules.practice,
                OTHER_COURSE,
                "the course",
            ),
            (!is_lab && context.lab.is_some(), OTHER_COURSE, "assignment"),
            (!is_lab, PRACTISE, "practise"),
            (!is_lab, MISTAKES, "my mistakes"),
            (!is_lab, EXAM, "mock exam"),
            (!context.locked, MACHINES, "machines"),
        ];
        let allowed = further.into_iter().filter(|&(applies, ..)| applies);
        Self {
            further: allowed
                .map(|(_, key, label)| Offer {
                    in_bar: ![PRACTISE, MISTAKES, EXAM].contains(&key),
                    ..Offer::letter(key, label)
                })
                .collect(),
            course: context.course.clone(),
            progress: Progress::default(),
            solved: String::new(),
            chapters: List::default(),
            items: List::default(),
            suggestions: Vec::new(),
            asking: None,
            was_reset: false,
        }
    }

    /// The positions of a chapter's items.
    fn span_of(&self, chapter: usize) -> Range<usize> {
        let before = |chapter| {
            self.course
                .items
                .partition_point(|item| item.chapter < chapter)
        };
        before(chapter)..before(chapter + 1)
    }

    fn selected(&self) -> usize {
        self.span_of(self.chapters.cursor).start + self.items.cursor
    }

    fn select(&mut self, position: usize) {
        if let Some(item) = self.course.items.get(position) {
            self.chapters.cursor = item.chapter;
            self.items.cursor = position - self.span_of(item.chapter).start;
        }
    }

    fn record(&self, position: usize) -> Record {
        self.progress.record(&self.course.items[position].id)
    }

    fn last_place(&self) -> Option<usize> {
        self.course.position(self.progress.place.value.as_deref()?)
    }

    /// The first item that is not finished, from where the student was last.
    fn next_to_do(&self) -> Option<usize> {
        let (from, count) = (self.last_place().unwrap_or(0), self.course.items.len());
        let mut positions = (from..count).chain(0..from);
        positions.find(|&position| {
            self.record(position).best.is_none()
                && self.course.skipping_extras(position) == position
        })
    }

    fn reset(&mut self, back: bool, context: &mut Context) {
        let change = if back {
            archive::undo_reset
        } else {
            archive::reset
        };
        match context.student.rearrange(change) {
            Ok(_) if back => context.say("Your progress is back."),
            Ok(_) => context.say("Your progress is cleared. u takes that back."),
            Err(error) => return context.say(error),
        }
        self.was_reset = !back;
        self.shown(context);
    }

    fn suggestions(&self, context: &Context) -> Vec<(char, String)> {
        let tally = self.progress.tally(&self.course, None);
        let practice = format!(
            "Practise: {} due, {} solved and not yet mastered",
            tally.due,
            tally.done().saturating_sub(tally.mastered)
        );
        let met = mistakes::met(&self.course, &self.progress);
        let mistakes = match met.iter().filter(|met| !met.is_mended).collect_vec()[..] {
            [] => "none to mend".to_owned(),
            [only] => only.name.clone(),
            [first, ref others @ ..] => format!("{}, and {} more", first.name, others.len()),
        };
        let is_running = context
            .student
            .sitting(Purpose::Exam)
            .is_some_and(|exam| exam.ends.is_some());
        vec![
            (
                PRACTISE,
                if tally.done() > 0 {
                    practice
                } else {
                    "Practise".to_owned()
                },
            ),
            (MISTAKES, format!("My mistakes: {mistakes}")),
            (
                EXAM,
                format!(
                    "Mock exam{}",
                    if is_running {
                        ": yours is not handed in yet"
                    } else {
                        ""
                    }
                ),
            ),
        ]
    }

    fn take(&mut self, choice: Choice, context: &mut Context) {
        match choice {
            Choice::Nothing => {}
            Choice::Reset => self.reset(false, context),
            Choice::Topic(topic) => self.asking = Some(Asking::length(topic)),
            Choice::Practise(topic, length) => asking::begin_practice(topic, length, context),
            Choice::BeginExam => asking::begin_exam(context),
            Choice::Return(Purpose::Exam) => context.request(Request::Sitting(Purpose::Exam)),
            Choice::Return(purpose) => {
                let index = context
                    .student
                    .sitting(purpose)
                    .and_then(|sitting| sitting.first_open())
                    .unwrap_or(0);
                context.request(Request::Question(Seat { purpose, index }));
            }
        }
    }

    fn chapter_row(&self, chapter: usize, width: usize) -> Line {
        const BAR: usize = 6;
        let tally = self.progress.tally(&self.course, Some(chapter));
        let (solved, all) = (tally.done(), tally.total);
        let mut line = bar(
            solved as f64 / all.max(1) as f64,
            if width > 30 { BAR } else { 0 },
        );
        line.push(span(
            if all > 0 {
                format!(" {solved:>2}/{all:<2} ")
            } else {
                " extra ".to_owned()
            },
            Role::Dim,
        ));
        line.push(span(&self.course.chapters[chapter].title, Role::Text));
        line
    }

    fn item_row(&self, position: usize) -> Line {
        let (item, record) = (&self.course.items[position], self.record(position));
        let is_lesson = item.exercise().is_none();
        let (state, role) = match record.best {
            _ if is_lesson && record.best.is_some() => ("read", Role::Good),
            _ if is_lesson => ("lesson", Role::Dim),
            _ if record.is_due() => ("due", Role::Marked),
            _ if record.is_mastered() => ("mastered", Role::Good),
            Some(Mastery::Solved) => ("solved", Role::Good),
            Some(Mastery::SolvedWithHints) => ("helped", Role::Good),
            Some(Mastery::Revealed) => ("shown", Role::Marked),
            None if record.last_seen.is_never() => ("", Role::Dim),
            None => ("begun", Role::Dim),
        };
        let indent = if is_lesson { "" } else { " " };
        vec![
            span(format!("{state:8}"), role),
            span(
                format!(
                    "{}{indent}",
                    if self.progress.has_medal(item) {
                        '★'
                    } else {
                        ' '
                    }
                ),
                Role::Key,
            ),
            span(&item.title, Role::Text),
            span(
                if self.course.skipping_extras(position) > position {
                    "  extra"
                } else {
                    ""
                },
                Role::Dim,
            ),
        ]
    }
}

impl View for Home {
    fn title(&self) -> String {
        self.course.title.clone()
    }

    fn status(&self) -> String {
        self.solved.clone()
    }

    fn offers(&self) -> Vec<Offer> {
        if let Some(asking) = &self.asking {
            return asking.menu.offers();
        }
        let mut offers = vec![
            Offer::new(Action::Confirm, "open"),
            Offer::vertical("item").quiet(),
            Offer::all([Action::Next, Action::Previous], "chapter"),
            Offer::letter(CONTINUE, "continue"),
            Offer::new(Action::Reset, "reset all progress").quiet(),
        ];
        offers.extend(self.further.iter().cloned());
        offers.extend((self.was_reset).then(|| Offer::new(Action::Undo, "undo the reset").quiet()));
        offers
    }

    fn shown(&mut self, context: &mut Context) {
        context.student.refresh();
        let place = &context.student.progress().place;
        let has_moved = *place != self.progress.place;
        self.progress = context.student.progress().clone();
        let lab = context
            .lab_work()
            .and_then(|(lab, student)| lab.status(student));
        let (tally, is_lab) = (
            self.progress.tally(&self.course, None),
            context.shown_lab().is_some(),
        );
        let earned = [(tally.mastered, "mastered"), (tally.medals, "★")]
            .into_iter()
            .filter(|&(count, _)| count > 0 && !is_lab);
        let earned = earned.map(|(count, word)| format!("{count} {word}"));
        self.solved = [solved_so_far(context)]
            .into_iter()
            .chain(earned)
            .chain(lab)
            .join(" · ");
        self.suggestions = if is_lab {
            Vec::new()
        } else {
            self.suggestions(context)
        };
        if has_moved {
            self.select(self.last_place().unwrap_or(0));
        }
    }

    fn update(&mut self, action: Action, context: &mut Context) {
        if let Some(mut asking) = self.asking.take() {
            return match asking.menu.update(&action) {
                Some(Reply::Given(option)) => self.take(asking.choices[option], context),
                Some(Reply::Cancelled) => {}
                None => self.asking = Some(asking),
            };
        }
        let chapter = self.span_of(self.chapters.cursor);
        match action {
            Action::Confirm => context.request(Request::Item(self.selected())),
            Action::Text(CONTINUE) => match self.next_to_do() {
                Some(position) => context.request(Request::Item(position)),
                None if context.shown_lab().is_some() => HandIn::open(context),
                None => self.asking = Some(Asking::topic(context)),
            },
            Action::Text(_) if !self.further.iter().any(|offer| offer.actions[0] == action) => {}
            Action::Text(HAND_IN) => HandIn::open(context),
            Action::Text(OTHER_COURSE) => {
                context.swap_courses();
                *self = Self::new(context);
                self.shown(context);
            }
            Action::Text(PRACTISE) => self.asking = Some(Asking::topic(context)),
            Action::Text(MISTAKES) => context.open(Mistakes::default()),
            Action::Text(EXAM) => match Asking::exam(context) {
                None => context.request(Request::Sitting(Purpose::Exam)),
                asking => self.asking = asking,
            },
            Action::Text(MACHINES) => workbench::choose_machine(context),
            Action::Reset => self.asking = Some(Asking::reset()),
            Action::Undo => self.reset(true, context),
            Action::Next => self.select(chapter.end),
            Action::Previous => {
                let before = self.course.items[chapter.start.saturating_sub(1)].chapter;
                self.select(self.span_of(before).start);
            }
            Action::Click(_) if self.chapters.update(&action, self.course.chapters.len()) => {
                self.items.cursor = 0;
            }
            Action::Click(_) if self.items.update(&action, chapter.len()) => {
                context.request(Request::Item(self.selected()));
            }
            _ => {
                let target = list::moved(self.selected(), self.course.items.len(), 10, &action);
                self.select(target.unwrap_or(self.selected()));
            }
        }
    }

    fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let (top, rest) = split_top(
            area,
            (3 + cells(self.suggestions.len()))
                .min(area.height / 3)
                .max(3),
        );
        let next = match self
            .next_to_do()
            .map(|position| &self.course.items[position])
        {
            Some(item) => format!(
                "{} › {}",
                self.course.chapters[item.chapter].title, item.title
            ),
            None => "All is done here.".to_owned(),
        };
        let inside = padded(canvas.pane(top, "Next"));
        for (row, (key, text)) in [&(CONTINUE, next)]
            .into_iter()
            .chain(&self.suggestions)
            .enumerate()
        {
            canvas.line(
                inside,
                row,
                &[span(format!("{key}  "), Role::Key), span(text, Role::Text)],
            );
        }

        let (left, right) = split_left(rest, (rest.width * 19 / 40).min(44));
        let left = canvas.pane(left, "Chapters");
        let row = |chapter| self.chapter_row(chapter, left.width.into());
        self.chapters
            .draw(left, self.course.chapters.len(), row, canvas);
        let items = self.span_of(self.chapters.cursor);
        let right = canvas.pane(right, &self.course.chapters[self.chapters.cursor].title);
        self.items.draw(
            right,
            items.len(),
            |row| self.item_row(items.start + row),
            canvas,
        );
        if let Some(asking) = &self.asking {
            asking.menu.draw(area, canvas);
        }
    }
}
