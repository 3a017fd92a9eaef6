//! Handing in again. No answer is erased: only a whole answer takes the place of another.

use itertools::Itertools;

use super::{HandIn, PartIndex, PosedAssignment, Response};
use crate::tutor::{Answer, Posed};

/// What a new hand-in does to one part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    StillBlank,
    Added,
    Same,
    Replaced,
    /// The earlier answer stays, since the new one is blank, or unfinished where that was whole.
    Kept,
}

/// A text without the spacing that writing and reading an answer file changes.
fn squeezed(text: &str) -> String {
    let lines = text.lines().map(|line| line.split_whitespace().join(" "));
    lines.filter(|line| !line.is_empty()).join("\n")
}

/// The part's text, unless that is just the empty frame of a template.
pub(super) fn written(posed: &Posed, part: usize, answer: &Answer) -> Option<String> {
    let text = squeezed(answer.text(&posed.parts()[part]));
    (!text.is_empty() && text != squeezed(&posed.frame(part))).then_some(text)
}

impl Change {
    pub fn of(posed: &Posed, part: usize, earlier: &Answer, later: &Answer) -> Self {
        let is_whole = |answer| posed.check_form_of(part, answer).is_ok();
        match (written(posed, part, earlier), written(posed, part, later)) {
            (None, None) => Self::StillBlank,
            (None, Some(_)) => Self::Added,
            (Some(_), None) => Self::Kept,
            (Some(old), Some(new)) if old == new => Self::Same,
            _ if !is_whole(later) && is_whole(earlier) => Self::Kept,
            _ => Self::Replaced,
        }
    }

    pub fn is_news(self) -> bool {
        matches!(self, Self::Added | Self::Replaced)
    }
}

/// Puts into `later` what it keeps of `earlier`, and tells what becomes of each part.
pub(super) fn fill_from(posed: &Posed, earlier: &Answer, later: &mut Answer) -> Vec<Change> {
    let changes = (0..posed.parts().len()).map(|part| Change::of(posed, part, earlier, later));
    let changes = changes.collect_vec();
    for (part, _) in posed
        .parts()
        .iter()
        .zip(&changes)
        .filter(|(_, c)| **c == Change::Kept)
    {
        later.set(part, earlier.text(part).to_owned());
    }
    changes
}

impl Response {
    /// `earlier`, with the parts that this adds or replaces.
    pub fn updating(&self, posed: &Posed, earlier: &Answer) -> Answer {
        let mut updated = earlier.clone();
        for (index, part) in posed.parts().iter().enumerate() {
            if Change::of(posed, index, earlier, &self.answer).is_news() {
                updated.set(part, self.answer.text(part).trim().to_owned());
            }
        }
        updated
    }
}

pub struct Resubmission {
    /// By exercise: what is handed in once it is delivered.
    pub responses: Vec<Response>,
    pub changes: Vec<(PartIndex, Change)>,
    /// By exercise: what was handed in before.
    pub earlier: Vec<Response>,
}

impl Resubmission {
    /// `earlier` is the text that is handed in now, which may be empty.
    pub fn of(lab: &PosedAssignment, earlier: &str, mut responses: Vec<Response>) -> Self {
        let (earlier, mut changes) = (lab.read(earlier), Vec::new());
        for ((posed, earlier), later) in lab.posed.iter().zip(&earlier).zip(&mut responses) {
            changes.extend(fill_from(posed, &earlier.answer, &mut later.answer));
            later.saw_solution |= earlier.saw_solution;
        }
        Self {
            changes: lab.parts().zip(changes).collect(),
            responses,
            earlier,
        }
    }

    pub fn parts_that(&self, suits: impl Fn(Change) -> bool) -> impl Iterator<Item = PartIndex> {
        let suiting = self
            .changes
            .iter()
            .filter(move |&&(_, change)| suits(change));
        suiting.map(|&(at, _)| at)
    }

    /// The part in which `sent` seems to break off. Half a suite reads like a whole one, so the
    /// signs are that the text's last answer replaces a longer one, and is only the start of that,
    /// or lacks the end of its line, or has nothing after it where the earlier hand-in went on.
    pub fn cut_off_in(&self, lab: &PosedAssignment, sent: &HandIn) -> Option<PartIndex> {
        let last_id = sent.last_exercise()?;
        let (exercise, (set, posed)) =
            (lab.exercises()).find_position(|(set, _)| set.id.eq_ignore_ascii_case(last_id))?;
        let part = sent.answer(set, posed).ok()?.last_part()?;
        let at = PartIndex { exercise, part };
        let place = self
            .changes
            .iter()
            .position(|&found| found == (at, Change::Replaced))?;
        let [old, new] = [&self.earlier, &self.responses]
            .map(|all| written(posed, part, &all[exercise].answer).unwrap_or_default());
        let went_on = self.changes[place..]
            .iter()
            .any(|&(_, change)| change == Change::Kept);
        let ends_midway = !sent.text().ends_with(['\n', '\r']);
        (new.len() < old.len() && (old.starts_with(&new) || ends_midway || went_on)).then_some(at)
    }
}
