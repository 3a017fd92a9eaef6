//! What is on screen for the open part: its exhibits, its editor, its working sheets and the
//! tutor's last word.

use std::cell::Cell;

use itertools::Itertools;
use ratatui::layout::{Position, Rect, Size};

use super::feedback::Feedback;
use super::layout::{Plan, Wishes, plan};
use super::sheets::Sheets;
use super::work::Work;
use crate::draw::Role;
use crate::tui::canvas::{Canvas, cells, framed};
use crate::tui::editors::{Editor, editor};
use crate::tui::keys::{Action, Offer};
use crate::tui::widgets::exhibit::{ExhibitPane, Marked};
use crate::tui::widgets::graph::fit_in;
use crate::tutor::Exhibit;

/// With fewer rows to spare, a sheet takes the place of the answer while it is used.
const LEAST_SHEET_ROWS: u16 = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pane {
    Exhibit,
    Editor,
    Feedback,
}

pub struct PartView {
    pub answer: Box<dyn Editor>,
    pub sheets: Sheets,
    pub feedback: Option<Feedback>,
    /// A running cost, for the header.
    pub status: String,
    answer_title: String,
    /// In the order in which they get room.
    panes: Vec<ExhibitPane>,
    /// What the sheet holds, for where it has no room beside the answer.
    sheet_pane: Option<ExhibitPane>,
    /// How many panes were last drawn.
    in_sight: Cell<usize>,
    /// How far the user has turned the list of panes.
    turned: usize,
    /// Where the answer and the sheet were last drawn.
    areas: Cell<[Rect; 2]>,
    maximized: Option<Pane>,
}

impl PartView {
    pub fn new(work: &Work, is_helped: bool) -> Self {
        let (part, count) = (work.part(), work.posed.parts().len());
        let name = part.name.replace('-', " ");
        let mut view = Self {
            answer: editor(&part.shape, &work.text()),
            sheets: Sheets::new(work, is_helped),
            feedback: None,
            status: String::new(),
            // How many rounds there are is for the student to find.
            answer_title: match count == 1 || name.starts_with("round ") {
                true => format!("Your {name}"),
                false => format!("{}/{count} {name}", work.attempt.part + 1),
            },
            panes: Vec::new(),
            sheet_pane: None,
            in_sight: Cell::new(1),
            turned: 0,
            areas: Cell::default(),
            maximized: None,
        };
        view.refresh(work);
        view
    }

    /// The editor that has the keys.
    pub fn editor(&self) -> &dyn Editor {
        if self.sheets.has_focus {
            self.sheets.editor()
        } else {
            &*self.answer
        }
    }

    pub fn editor_mut(&mut self) -> &mut dyn Editor {
        if self.sheets.has_focus {
            self.sheets.editor_mut()
        } else {
            &mut *self.answer
        }
    }

    /// Brings all that depends on the draft up to date.
    pub fn refresh(&mut self, work: &Work) {
        let (part, answer) = (work.attempt.part, &work.attempt.answer);
        let mut exhibits = work.posed.exhibits(part, answer);
        let mut live = self.sheets.working.on_answer(&work.posed, part, answer);
        for changed in self
            .sheets
            .exhibits(work)
            .cloned()
            .chain(live.exhibits.drain(..))
        {
            match exhibits
                .iter()
                .position(|exhibit| exhibit.title == changed.title)
            {
                Some(place) => exhibits[place] = changed,
                None => exhibits.insert(exhibits.len().min(1), changed),
            }
        }
        self.status = std::mem::take(&mut live.status);
        if let Some(standing) = live.standing.take() {
            self.status.clone_from(&standing.score);
            let shown = self
                .feedback
                .as_ref()
                .and_then(|feedback| feedback.standing.as_ref());
            if shown != Some(&standing) {
                let mut feedback = Feedback::new(&standing.title, Role::Title, "");
                feedback.standing = Some(standing);
                self.feedback = Some(feedback);
            }
        }
        self.answer.annotate(live);
        let mut old = std::mem::take(&mut self.panes)
            .into_iter()
            .map(Some)
            .collect_vec();
        let mut renewed = |exhibit: Exhibit| {
            let namesake = old.iter_mut().find(|pane| {
                pane.as_ref()
                    .is_some_and(|pane| pane.title() == exhibit.title)
            });
            ExhibitPane::in_place_of(namesake.and_then(Option::take), exhibit)
        };
        self.panes = exhibits.into_iter().map(&mut renewed).collect();
        self.sheet_pane = self
            .sheets
            .as_exhibit(work)
            .map(|exhibit| ExhibitPane::in_place_of(self.sheet_pane.take(), exhibit));
    }

    /// The panes in the order in which they get room now.
    fn ordered(&self, with_sheet: bool) -> Vec<&ExhibitPane> {
        let mut panes = self.panes.iter().collect_vec();
        let sheet = self.sheet_pane.as_ref().filter(|_| with_sheet);
        panes.splice(panes.len().min(1)..panes.len().min(1), sheet);
        let turned = self.turned % panes.len().max(1);
        panes.rotate_left(turned);
        panes
    }

    fn shows_sheet_as_exhibit(&self) -> bool {
        self.areas.get()[1].is_empty()
    }

    pub fn feedback_overflows(&self) -> bool {
        self.feedback
            .as_ref()
            .is_some_and(|feedback| feedback.pager.overflows())
    }

    pub fn is_zoomed(&self) -> bool {
        self.maximized.is_some()
    }

    pub fn offers(&self) -> Vec<Offer> {
        let page = Offer::all([Action::PageUp, Action::PageDown], "read on");
        let mut offers = Vec::from_iter(self.feedback_overflows().then_some(page));
        let (panes, in_sight) = (
            self.ordered(self.shows_sheet_as_exhibit()),
            self.in_sight.get(),
        );
        if let Some(hidden) = panes.get(in_sight) {
            let title = hidden.title().to_lowercase();
            let short = ["graph", "table"]
                .into_iter()
                .find(|word| title.contains(word));
            offers.push(Offer::new(
                Action::Swap,
                short
                    .or(title.split(',').next())
                    .unwrap_or_default()
                    .to_owned(),
            ));
        }
        let of_panes = panes.iter().take(in_sight).flat_map(|pane| pane.offers());
        offers.extend(of_panes.unique_by(|offer| offer.label.clone()));
        offers.push(Offer::new(Action::Maximize, "zoom"));
        offers
    }

    /// Takes the keys that change only what is seen. Returns whether this was one.
    pub fn update(&mut self, action: &Action) -> bool {
        use Action::{Neighbours, PageDown, PageUp, PanDown, PanLeft, PanRight, PanUp};
        let reads = self.maximized == Some(Pane::Feedback)
            || matches!(action, PageUp | PageDown) && self.feedback_overflows();
        match (action, &self.feedback) {
            (Action::Swap, _) => self.turned += self.in_sight.get(),
            (Action::Sheet, _) => {
                self.sheets.go_on();
                self.maximized = self.maximized.filter(|&pane| pane == Pane::Editor);
            }
            (Action::Back, _) if self.maximized.is_some() => self.maximized = None,
            (Action::Back, _) if self.sheets.has_focus => self.sheets.has_focus = false,
            (&Action::Click(at), _) => {
                self.focus_at(at);
                return false;
            }
            (Action::Maximize, _) => {
                self.maximized = match self.maximized {
                    None if self.panes.is_empty() => Some(Pane::Editor),
                    None => Some(Pane::Exhibit),
                    Some(Pane::Exhibit) => Some(Pane::Editor),
                    Some(Pane::Editor) if self.feedback.is_some() => Some(Pane::Feedback),
                    Some(Pane::Editor | Pane::Feedback) => None,
                };
            }
            (PageUp | PageDown | Action::Up | Action::Down, Some(feedback)) if reads => {
                feedback.pager.update(action)
            }
            (PanUp | PanDown | PanLeft | PanRight | Neighbours, _) => self.pan(action),
            (Action::Up | Action::Down | Action::Left | Action::Right | PageUp | PageDown, _)
                if self.maximized == Some(Pane::Exhibit) =>
            {
                self.pan(&action.clone().into_pan());
            }
            _ => return false,
        }
        true
    }

    fn focus_at(&mut self, at: Position) {
        if let Some(pane) = self.areas.get().iter().position(|area| area.contains(at)) {
            self.sheets.has_focus = pane == 1;
        }
    }

    fn pan(&mut self, action: &Action) {
        self.panes
            .iter_mut()
            .chain(&mut self.sheet_pane)
            .for_each(|pane| pane.update(action));
    }

    /// Shows what the tutor says, over any maximized pane.
    pub fn tell(&mut self, mut feedback: Feedback) {
        feedback.standing = self.feedback.take().and_then(|earlier| earlier.standing);
        (self.feedback, self.maximized) = (Some(feedback), None);
    }

    fn marked(&self) -> &Marked {
        self.feedback
            .as_ref()
            .map_or(&[], |feedback| &feedback.cells)
    }

    fn editor_and_title(&self, is_sheet: bool) -> (&dyn Editor, String) {
        match is_sheet {
            true if self.sheets.has_focus => (self.sheets.editor(), self.sheets.title()),
            true => (
                self.sheets.editor(),
                format!(
                    "{} · {}",
                    self.sheets.title(),
                    Offer::new(Action::Sheet, "").keys(true, true)
                ),
            ),
            false => (&*self.answer, self.answer_title.clone()),
        }
    }

    fn editor_size(&self, is_sheet: bool, canvas: &Canvas) -> Size {
        let (editor, title) = self.editor_and_title(is_sheet);
        let size = editor.size(canvas.charset);
        framed(Size::new(
            size.width.max(cells(canvas.width(&title) + 2)),
            size.height,
        ))
    }

    fn draw_editor(&self, is_sheet: bool, area: Rect, canvas: &mut Canvas) {
        let (editor, title) = self.editor_and_title(is_sheet);
        let (mut areas, has_keys) = (self.areas.get(), is_sheet == self.sheets.has_focus);
        areas[usize::from(is_sheet)] = area;
        self.areas.set(areas);
        let inside = canvas.pane_as(area, &title, if has_keys { Role::Title } else { Role::Dim });
        // The cells that feedback marks are those of the sheet that it blames, or else of the answer.
        let is_blamed = self
            .feedback
            .as_ref()
            .is_some_and(|feedback| feedback.sheet == is_sheet.then_some(self.sheets.current));
        canvas.with_keys(has_keys, |canvas| {
            editor.draw(inside, if is_blamed { self.marked() } else { &[] }, canvas)
        });
    }

    fn draw_exhibits(&self, panes: &[&ExhibitPane], plan: &Plan, canvas: &mut Canvas) {
        self.in_sight.set(plan.exhibits.len());
        for (pane, &(place, fit)) in panes.iter().zip(&plan.exhibits) {
            pane.draw(place, fit, self.marked(), canvas);
        }
    }

    pub fn draw(&self, area: Rect, canvas: &mut Canvas) {
        let (charset, on_sheet) = (canvas.charset, self.sheets.has_focus);
        match (
            self.maximized,
            self.ordered(self.shows_sheet_as_exhibit()).first(),
            &self.feedback,
        ) {
            (Some(Pane::Exhibit), Some(first), _) => {
                self.in_sight.set(1);
                return first.draw(area, fit_in(area.as_size(), charset), self.marked(), canvas);
            }
            (Some(Pane::Editor), ..) => return self.draw_editor(on_sheet, area, canvas),
            (Some(Pane::Feedback), _, Some(feedback)) => return feedback.draw(area, canvas),
            _ => self.areas.take(),
        };

        let panes = self.ordered(false);
        let (answer, sheet) = (
            self.editor_size(false, canvas),
            self.editor_size(true, canvas),
        );
        let rows = if on_sheet {
            sheet.height.min(area.height / 2)
        } else {
            LEAST_SHEET_ROWS
        };
        let wishes = Wishes {
            area,
            exhibits: &panes,
            answer,
            sheet,
            least_sheet_rows: rows,
            feedback: self.feedback.as_ref(),
            charset,
        };
        if let Some((plan, for_sheet)) = wishes.plan() {
            self.draw_exhibits(&panes, &plan, canvas);
            self.feedback
                .iter()
                .for_each(|feedback| feedback.draw(plan.feedback, canvas));
            self.draw_editor(false, plan.editor, canvas);
            return self.draw_editor(true, for_sheet, canvas);
        }

        let panes = self.ordered(!on_sheet);
        let plan = plan(
            area,
            &panes,
            self.editor_size(on_sheet, canvas),
            self.feedback.as_ref(),
            charset,
        );
        let plan = plan.filling(area, self.feedback.is_some());
        self.draw_exhibits(&panes, &plan, canvas);
        self.feedback
            .iter()
            .for_each(|feedback| feedback.draw(plan.feedback, canvas));
        self.draw_editor(on_sheet, plan.editor, canvas);
    }
}
