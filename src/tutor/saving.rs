//! What a student is told beyond "right": above all, where an answer can be made smaller. Each cut
//! is tried by the task's own check.

use itertools::Itertools;

use super::shapes::{Shape, machine, word};
use super::{Answer, Fail, Posed, Verdict, tasks};
use crate::engine::budget::Budget;
use crate::engine::model::{InputId, Names, Word};
use crate::format::words::{read_set, read_word, write_word};

/// A student waits for this, so it stops soon.
const MOST_TRIES: usize = 500;
const WORK: u64 = 20_000_000;
const LONGEST_CUT: usize = 4;

/// Each way to cut words by a little, and how to tell of it.
fn cuts(words: &[Word], is_one: bool) -> impl Iterator<Item = (Vec<Word>, String)> {
    let lines = 0..if is_one { 0 } else { words.len() };
    let without = move |line: usize| [&words[..line], &words[line + 1..]].concat();
    let dropped = lines
        .clone()
        .map(move |line| (without(line), format!("Line {} can go.", line + 1)));
    let stretches = (1..=LONGEST_CUT).flat_map(move |length| {
        let starts = move |line: usize| {
            (length..=words[line].len())
                .rev()
                .map(move |end| (line, end - length..end))
        };
        (0..words.len()).flat_map(starts)
    });
    let shortened = stretches.map(move |(line, cut)| {
        let inputs = match cut.len() {
            1 => format!("Input {}", cut.end),
            _ => format!("Inputs {} to {}", cut.start + 1, cut.end),
        };
        let place = if is_one {
            String::new()
        } else {
            format!(" of line {}", line + 1)
        };
        let mut words = words.to_vec();
        words[line].drain(cut);
        (words, format!("{inputs}{place} can go."))
    });
    let pairs = lines
        .clone()
        .cartesian_product(lines)
        .filter(|(first, next)| first != next);
    let joined = pairs.map(move |(first, next)| {
        let mut joined = words.to_vec();
        joined[first].extend(&words[next]);
        joined.remove(next);
        (
            joined,
            format!(
                "Line {} can follow line {} with no reset between.",
                next + 1,
                first + 1
            ),
        )
    });
    dropped.chain(shortened).chain(joined)
}

/// Cuts tests for as long as they stay right and get cheaper.
pub fn trimmed(
    mut tests: Vec<Word>,
    cost: impl Fn(&[Word]) -> usize,
    mut is_right: impl FnMut(&[Word]) -> bool,
) -> Vec<Word> {
    // A cut that has failed seldom works after another, so the search goes on where it was.
    let mut tried = 0;
    loop {
        let least = cost(&tests);
        let found = cuts(&tests, false)
            .enumerate()
            .skip(tried)
            .find(|(_, (cut, _))| cost(cut) < least && is_right(cut));
        match found {
            Some((place, (cut, _))) => (tests, tried) = (cut, place),
            None if tried > 0 => tried = 0,
            None => return tests,
        }
    }
}

impl Posed {
    /// The size of the part if it holds `text`, and is right with it.
    pub(super) fn size_with(
        &self,
        part: usize,
        answer: &Answer,
        text: String,
        budget: &mut Budget,
    ) -> Option<usize> {
        let mut changed = answer.clone();
        changed.set(&self.parts()[part], text);
        Some(self.check_part(part, &changed, budget).ok()?.size?.yours)
    }

    /// A cut that leaves a right part right, and below this size: the new text, and the cut in words.
    pub(super) fn saving(
        &self,
        part: usize,
        answer: &Answer,
        size: usize,
    ) -> Option<(String, String)> {
        let (shape, text) = (&self.parts()[part].shape, answer.text(&self.parts()[part]));
        let (Shape::Word { symbols, .. } | Shape::Words { symbols }) = shape else {
            return None;
        };
        let (names, is_one): (Names<InputId>, _) = (
            symbols.iter().collect(),
            matches!(shape, Shape::Word { .. }),
        );
        let words = if is_one {
            vec![read_word(text, &names).ok()?]
        } else {
            read_set(text, &names).ok()?
        };
        let budget = &mut Budget::new(WORK);
        cuts(&words, is_one)
            .take(MOST_TRIES)
            .find_map(|(words, told)| {
                budget.spend(words.iter().map(Vec::len).sum()).ok()?;
                let text = words.iter().map(|word| write_word(word, &names)).join("\n");
                (self.size_with(part, answer, text.clone(), budget)? < size).then_some((text, told))
            })
    }

    fn where_smaller(&self, part: usize, answer: &Answer, size: usize) -> Option<String> {
        match &self.parts()[part].shape {
            Shape::Machine { kind, inputs } => {
                let theirs = machine::read(answer.text(&self.parts()[part]), *kind, inputs).ok()?;
                match tasks::check_minimal(&theirs) {
                    Err(Fail::Wrong(spare)) => Some(spare.reason),
                    _ => None,
                }
            }
            Shape::Word { .. } | Shape::Words { .. } => {
                Some(self.saving(part, answer, size).map_or_else(
                    || {
                        "No small cut was found that keeps it right, so look for another way."
                            .to_owned()
                    },
                    |(_, told)| told,
                ))
            }
            _ => None,
        }
    }

    /// Adds to each right part that is above par where it can be smaller, and to a right `none` why.
    pub fn advised(&self, mut verdict: Verdict, answer: &Answer) -> Verdict {
        for (part, checked) in verdict.parts.iter_mut().enumerate() {
            let Ok(pass) = checked else { continue };
            if let Shape::Word {
                symbols,
                may_be_none: true,
            } = &self.parts()[part].shape
                && word::read(
                    answer.text(&self.parts()[part]),
                    &symbols.iter().collect::<Names<InputId>>(),
                ) == Ok(None)
            {
                pass.remark
                    .get_or_insert_with(|| self.solve_part(part, answer).explanation);
            } else if let Some(size) = pass.scored_size().filter(|size| !size.is_at_par())
                && let Some(advice) = self.where_smaller(part, answer, size.yours)
            {
                pass.remark = Some([advice].into_iter().chain(pass.remark.take()).join(" "));
            }
        }
        verdict
    }
}
