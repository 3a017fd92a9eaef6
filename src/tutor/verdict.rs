//! What a check finds, as data.

use super::{Code, Mistake, Witness};
use crate::engine::budget::GaveUp;
use crate::format::ReadError;

/// The finding on one part of an answer.
pub type Checked = Result<Pass, Fail>;

#[derive(Clone, Debug, Default)]
pub struct Pass {
    /// Scored apart from validity.
    pub size: Option<Size>,
    /// Something to learn from the right answer.
    pub remark: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub yours: usize,
    pub par: usize,
    /// What is measured, such as "length" or "cost".
    pub measure: &'static str,
    /// If not, the question asks for no small answer, and par only tells work from typing at random.
    pub is_scored: bool,
    /// How much of both sizes the question gives, so that it is no measure of the student's work.
    pub given: usize,
}

#[derive(Clone, Debug)]
pub enum Fail {
    Wrong(Box<Mistake>),
    /// The check ran out of budget, so the answer is neither right nor wrong.
    Undecided(GaveUp),
}

impl Pass {
    pub fn plain() -> Self {
        Self::default()
    }

    pub fn sized(measure: &'static str, yours: usize, par: usize) -> Self {
        let size = Size {
            yours,
            par,
            measure,
            is_scored: true,
            given: 0,
        };
        Self {
            size: Some(size),
            remark: None,
        }
    }

    /// As [`Pass::sized`], where only a size far above par costs anything.
    pub fn bounded(measure: &'static str, yours: usize, par: usize) -> Self {
        let mut pass = Self::sized(measure, yours, par);
        pass.size.iter_mut().for_each(|size| size.is_scored = false);
        pass
    }

    /// See [`Size::given`].
    pub fn of_which_given(mut self, given: usize) -> Self {
        self.size.iter_mut().for_each(|size| size.given = given);
        self
    }

    /// The size, if the question asks for a small answer.
    pub fn scored_size(&self) -> Option<Size> {
        self.size.filter(|size| size.is_scored)
    }

    pub fn remarking(mut self, remark: impl Into<String>) -> Self {
        self.remark = Some(remark.into());
        self
    }
}

impl From<Mistake> for Fail {
    fn from(mistake: Mistake) -> Self {
        Fail::Wrong(Box::new(mistake))
    }
}

impl From<Box<Mistake>> for Fail {
    fn from(mistake: Box<Mistake>) -> Self {
        Fail::Wrong(mistake)
    }
}

impl From<GaveUp> for Fail {
    fn from(why: GaveUp) -> Self {
        Fail::Undecided(why)
    }
}

impl From<ReadError> for Fail {
    fn from(error: ReadError) -> Self {
        let mut mistake = Mistake::new(Code::Unreadable, "This cannot be read.");
        if let Some(first) = error.problems.into_iter().next() {
            mistake.reason = format!("This cannot be read: {}", first.cause);
            mistake.unreadable = Some(first.span);
        }
        mistake.into()
    }
}

impl Size {
    pub fn is_at_par(self) -> bool {
        self.yours <= self.par
    }

    /// How many times larger the student's own share is than it needs to be.
    pub fn times_needed(self) -> f64 {
        let [yours, par] = [self.yours, self.par].map(|size| size.saturating_sub(self.given));
        yours as f64 / par.max(1) as f64
    }
}

/// The findings on all parts of an answer, in the question's order.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub parts: Vec<Checked>,
}

impl Verdict {
    /// `None` if no part is wrong but some are undecided.
    pub fn correct(&self) -> Option<bool> {
        match self.first_failure() {
            None => Some(true),
            Some((_, Fail::Wrong(_))) => Some(false),
            Some((_, Fail::Undecided(_))) => None,
        }
    }

    /// The first wrong part, else the first undecided one.
    pub fn first_failure(&self) -> Option<(usize, &Fail)> {
        let parts = self.parts.iter().enumerate();
        let failures = parts.filter_map(|(part, checked)| Some((part, checked.as_ref().err()?)));
        failures.min_by_key(|(_, fail)| matches!(fail, Fail::Undecided(_)))
    }

    /// The next part after this one that is not right, going round.
    pub fn failure_after(&self, part: usize) -> Option<usize> {
        let mut others = (1..self.parts.len()).map(|step| (part + step) % self.parts.len());
        others.find(|&other| self.parts[other].is_err())
    }

    pub fn mistakes(&self) -> impl Iterator<Item = &Mistake> {
        self.parts.iter().filter_map(|checked| match checked {
            Err(Fail::Wrong(mistake)) => Some(&**mistake),
            _ => None,
        })
    }

    pub fn has_par(&self) -> bool {
        self.parts
            .iter()
            .flatten()
            .any(|pass| pass.scored_size().is_some())
    }

    /// Whether every part is right, and none larger than par.
    pub fn is_at_par(&self) -> bool {
        let at_par = |pass: &Pass| pass.scored_size().is_none_or(Size::is_at_par);
        (self.parts.iter()).all(|checked| checked.as_ref().is_ok_and(at_par))
    }

    /// A finding, with the run that shows a mistake under it.
    pub fn describe_fully(checked: &Checked) -> String {
        let witness = match checked {
            Err(Fail::Wrong(mistake)) => mistake.witness.as_ref(),
            Ok(_) | Err(Fail::Undecided(_)) => None,
        };
        let table = witness.map(Witness::table).unwrap_or_default();
        let rows = table.lines().map(|row| format!("\n    {row}"));
        Self::describe(checked) + &rows.collect::<String>()
    }

    /// A finding in a sentence or two.
    pub fn describe(checked: &Checked) -> String {
        let pass = match checked {
            Ok(pass) => pass,
            Err(Fail::Wrong(mistake)) => return mistake.reason.clone(),
            Err(Fail::Undecided(why)) => {
                return format!("Undecided: the check {why}. That does not mean wrong.");
            }
        };
        let size = pass.scored_size().map(|size| {
            let Size { yours, par, .. } = size;
            let standing = match yours.cmp(&par) {
                std::cmp::Ordering::Less => format!("under the par of {par}"),
                std::cmp::Ordering::Equal => "which is par".to_owned(),
                std::cmp::Ordering::Greater => format!("and par is {par}: it can be smaller"),
            };
            format!("Its {} is {yours}, {standing}.", size.measure)
        });
        let sentences = ["Right.".to_owned()].into_iter().chain(size);
        itertools::join(sentences.chain(pass.remark.clone()), " ")
    }
}

impl Mistake {
    /// Ends a check with this mistake.
    pub fn fail<T>(self) -> Result<T, Fail> {
        Err(self.into())
    }
}
