//! The working sheets of the open part, and which of them has the keys.

use itertools::Itertools;

use super::work::Work;
use crate::tui::editors::{Editor, editor};
use crate::tutor::{Body, Exhibit, Live, Working};

pub struct Sheets {
    pub working: Working,
    editors: Vec<Box<dyn Editor>>,
    /// By sheet, what it adds to the question's exhibits.
    exhibits: Vec<Vec<Exhibit>>,
    /// The one in sight, or that was last used.
    pub current: usize,
    pub has_focus: bool,
}

impl Sheets {
    pub fn new(work: &Work, is_helped: bool) -> Self {
        let working = Working::new(&work.posed, work.attempt.part, is_helped);
        let editors = working
            .sheets
            .iter()
            .map(|sheet| editor(&sheet.shape, &work.sheet_text(sheet)))
            .collect_vec();
        let current = working
            .sheets
            .iter()
            .position(|sheet| work.attempt.sheets.contains_key(sheet.name));
        let mut sheets = Self {
            exhibits: vec![Vec::new(); editors.len()],
            working,
            editors,
            current: current.unwrap_or(0),
            has_focus: false,
        };
        (0..sheets.editors.len()).for_each(|sheet| sheets.annotate(sheet));
        sheets
    }

    pub fn name(&self) -> &'static str {
        self.working.sheets[self.current].name
    }

    pub fn editor(&self) -> &dyn Editor {
        &*self.editors[self.current]
    }

    pub fn editor_mut(&mut self) -> &mut dyn Editor {
        &mut *self.editors[self.current]
    }

    /// The sheet that [`Sheets::go_on`] goes to.
    fn next(&self) -> usize {
        (self.current + usize::from(self.has_focus)) % self.editors.len()
    }

    /// Its name, unless that sheet has the keys already.
    pub fn next_name(&self) -> Option<&'static str> {
        Some(self.working.sheets[self.next()].name)
            .filter(|_| !self.has_focus || self.editors.len() > 1)
    }

    /// Gives the keys to the sheet in sight, or else to the next.
    pub fn go_on(&mut self) {
        (self.current, self.has_focus) = (self.next(), true);
    }

    /// All their names, with brackets round the one in sight.
    pub fn title(&self) -> String {
        let name = |(index, sheet): (usize, &crate::tutor::Worksheet)| match index == self.current
            && self.editors.len() > 1
        {
            true => format!("[{}]", sheet.name),
            false => sheet.name.to_owned(),
        };
        self.working.sheets.iter().enumerate().map(name).join(" ")
    }

    /// After the draft has changed under the editors.
    pub fn reload(&mut self, work: &Work) {
        for sheet in 0..self.editors.len() {
            let text = work.sheet_text(&self.working.sheets[sheet]);
            if self.editors[sheet].text() != text {
                self.editors[sheet].set_text(&text);
                self.annotate(sheet);
            }
        }
    }

    pub fn annotate(&mut self, sheet: usize) {
        let editor = &mut self.editors[sheet];
        let mut live: Live = self.working.on_sheet(sheet, &editor.text(), editor.line());
        self.exhibits[sheet] = std::mem::take(&mut live.exhibits);
        editor.annotate(live);
    }

    /// The question's exhibits as the sheets that are written on have changed them.
    pub fn exhibits<'a>(&'a self, work: &'a Work) -> impl Iterator<Item = &'a Exhibit> {
        let used = self
            .working
            .sheets
            .iter()
            .zip(&self.exhibits)
            .filter(|(sheet, _)| work.attempt.sheets.contains_key(sheet.name));
        used.flat_map(|(_, exhibits)| exhibits)
    }

    /// What the sheet in sight holds, to be read while the answer is written.
    pub fn as_exhibit(&self, work: &Work) -> Option<Exhibit> {
        let text = work
            .attempt
            .sheets
            .get(self.name())
            .filter(|_| self.exhibits[self.current].is_empty())?;
        Some(Exhibit::new(self.name(), Body::Text(text.clone())))
    }
}
