//! Whether a source's claim held. Where the source gives no figure, the sentence names the bar.

use itertools::Itertools;

use super::bars::Block;
use super::{ALL, DEEP};
use crate::engine::efsm::experiments::IN_HALF;

pub struct Conclusion {
    pub held: bool,
    pub because: String,
}

impl std::fmt::Display for Conclusion {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "The claim {}: {}.",
            if self.held { "held" } else { "did not hold" },
            self.because
        )
    }
}

/// Rounded down, as in the bars.
fn percent(block: &Block, subject: &str) -> Option<usize> {
    let row = block.rows.iter().find(|row| row.subject == subject)?;
    (100 * row.hits).checked_div(row.out_of)
}

/// Of the first measure that has these words in it.
fn percent_of(blocks: &[Block], measure: &str, subject: &str) -> Option<usize> {
    percent(
        blocks
            .iter()
            .find(|block| block.measure.contains(measure))?,
        subject,
    )
}

pub fn on_double_faults(blocks: &[Block]) -> Option<Conclusion> {
    let caught = percent_of(blocks, "slices", ALL)?;
    Some(Conclusion {
        held: caught >= 95,
        because: format!(
            "the suites from the slices catch {caught}% of the double faults, and we take nearly all to be 95% or more"
        ),
    })
}

pub fn on_slice_faults(blocks: &[Block]) -> Option<Conclusion> {
    let (predicate, assignment) = (
        percent_of(blocks, "predicate", ALL)?,
        percent_of(blocks, "assignment", ALL)?,
    );
    Some(Conclusion {
        held: predicate.min(assignment) >= 75,
        because: format!(
            "the suites catch {predicate}% of the predicate faults and {assignment}% of the assignment faults, and we take well to be 75% or more"
        ),
    })
}

pub fn on_partial_model(blocks: &[Block]) -> Option<Conclusion> {
    let of = |subject| {
        percent_of(blocks, "model of half", subject).zip(percent_of(blocks, IN_HALF, subject))
    };
    let (caught, fired) = of(ALL)?;
    let deep = of(DEEP).map(|(caught, fired)| format!(" Where transitions lie deep, as in {DEEP}, that half fires {fired}% and catches {caught}%. So the share depends on the machine"));
    Some(Conclusion {
        held: (70..=90).contains(&caught),
        because: format!(
            "half of the configurations catch {caught}% of the faults, and we take about 80% to be 70 to 90%. A fault lies in a transition, and {fired}% of those fire in that half{}",
            deep.map(|deep| format!(".{deep}")).unwrap_or_default()
        ),
    })
}

pub fn on_program_faults(blocks: &[Block]) -> Option<Conclusion> {
    let of_slices = blocks
        .iter()
        .filter(|block| block.measure.starts_with("slices"));
    let (least, most) = of_slices
        .filter_map(|block| percent(block, ALL))
        .minmax()
        .into_option()?;
    Some(Conclusion {
        held: most >= 80,
        because: format!(
            "by the kind of fault, the suites from the slices catch from {least}% to {most}%"
        ),
    })
}
