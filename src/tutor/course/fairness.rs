//! Two ways in which an exercise can be unfair: a guess that is safe, and a par that is lax.

use itertools::Itertools;

use super::{Exercise, Fault};
use crate::engine::budget::Budget;
use crate::tutor::{Answer, Instance, Posed, Verdict};

/// Fewer variants say too little about the odds.
const LEAST_VARIANTS: usize = 20;
/// The share of the variants in which one answer may be right.
const MOST_BY_ONE_ANSWER: f64 = 0.75;

/// A variant whose solution passes.
pub struct Proved {
    pub instance: Instance,
    pub posed: Posed,
    pub solution: Answer,
}

impl Exercise {
    /// Where the variants have machines of their own, the commonest solution is not nearly always right.
    pub(super) fn verify_guesses(&self, variants: &[Proved]) -> Result<(), Fault> {
        let differ = variants
            .iter()
            .skip(1)
            .map(|variant| variant.instance.machines.first())
            .dedup()
            .count()
            > 1;
        let file = |variant: &Proved| variant.solution.to_file(variant.posed.parts(), false);
        let counts = variants.iter().map(file).counts();
        let commonest = variants.iter().max_by_key(|variant| counts[&file(variant)]);
        let Some(guess) = commonest.filter(|_| differ && variants.len() >= LEAST_VARIANTS) else {
            return Ok(());
        };
        let is_won = |variant: &&Proved| {
            variant
                .posed
                .check(&guess.solution, &mut Budget::default())
                .correct()
                == Some(true)
        };
        let won = variants.iter().filter(is_won).count();
        if won as f64 <= MOST_BY_ONE_ANSWER * variants.len() as f64 {
            return Ok(());
        }
        let (guess, all) = (file(guess).split_whitespace().join(" "), variants.len());
        Err(self.fault(format_args!("the answer `{guess}` is right in {won} of {all} variants, so it is a safe guess; change the profile")))
    }
}

/// Neither a cut of the solution nor the engine's own answer is under par.
pub fn verify_par(posed: &Posed, solution: &Answer, verdict: &Verdict) -> Result<(), String> {
    for (part, checked) in verdict.parts.iter().enumerate() {
        let Some(size) = checked.as_ref().ok().and_then(|pass| pass.scored_size()) else {
            continue;
        };
        let cut = posed
            .saving(part, solution, size.yours)
            .map(|(text, _)| text);
        let own = solution.text(&posed.parts()[part]).to_owned();
        for text in [posed.rival(part, solution), cut, Some(own)]
            .into_iter()
            .flatten()
        {
            let smaller = posed.size_with(part, solution, text.clone(), &mut Budget::default());
            if let Some(smaller) = smaller.filter(|&smaller| smaller < size.par) {
                return Err(format!(
                    "par is {}, but an answer that begins `{}` is right with a {} of {smaller}",
                    size.par,
                    text.lines().take(8).join(", "),
                    size.measure
                ));
            }
        }
    }
    Ok(())
}
