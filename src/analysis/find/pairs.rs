//! A shortest word that two states answer differently.

use std::io::Write;

use itertools::Itertools;
use serde_json::json;

use super::{not_found, reason, subject};
use crate::analysis::error::require;
use crate::analysis::report::Lines;
use crate::analysis::{Model, Report, Result, Status};
use crate::engine::budget::{Budget, Outcome};
use crate::engine::identify::{Obstacle, Separators, Sequence, all_pairs, separating_word};
use crate::engine::model::{Mealy, StateId, Word};
use crate::format::known_state;
use crate::format::words::write_word;

/// A separating word for one pair of states, or for each.
pub struct SeparatingReport {
    /// Two states, and their word if they have one.
    pub pairs: Vec<([StateId; 2], Option<Word>)>,
    /// The table that was searched.
    pub machine: Mealy,
    is_for_all: bool,
}

/// A shortest separating word for the two named states, or else for every pair.
pub fn separating(
    model: &Model,
    named: Option<[&str; 2]>,
    budget: &mut Budget,
) -> Result<SeparatingReport> {
    const MOST_STATES_FOR_ALL_PAIRS: usize = 1_000;
    let subject = subject(model, budget)?;
    let (machine, states) = (&subject.machine, subject.machine.states());
    require!(
        named.is_some() || states.len() <= MOST_STATES_FOR_ALL_PAIRS,
        "all pairs are listed for up to 1,000 states; name two states"
    );
    let pairs = match named {
        Some([one, other]) => vec![(
            known_state(states, one, 0..0)?,
            known_state(states, other, 0..0)?,
        )],
        None => all_pairs(machine).sorted().collect(),
    };
    require!(
        pairs.iter().all(|(one, other)| one != other),
        "name two different states"
    );
    let words = budget.search(|budget| match pairs[..] {
        _ if subject.needs_no_input(Sequence::Distinguishing) => Ok(vec![None; pairs.len()]),
        [(one, other)] => separating_word(machine, one, other, budget).map(|word| vec![word]),
        _ => Separators::of(machine, budget).map(|all| {
            pairs
                .iter()
                .map(|&(one, other)| all.word(one, other))
                .collect()
        }),
    })?;
    let pairs = pairs.into_iter().zip(words).map(|((one, other), word)| {
        (
            [one, other],
            subject.apart_at_sight(one, other).then(Word::new).or(word),
        )
    });
    Ok(SeparatingReport {
        pairs: pairs.collect(),
        machine: subject.machine,
        is_for_all: named.is_none(),
    })
}

impl SeparatingReport {
    fn outcome(&self) -> Outcome<(), Obstacle> {
        let missing = self.pairs.iter().find(|(_, word)| word.is_none());
        missing.map_or(Outcome::Found(()), |&([one, other], _)| {
            Outcome::Absent(Obstacle::Inseparable(one, other))
        })
    }
}

impl Report for SeparatingReport {
    const KEYS: &'static [&'static str] = &["word", "pairs"];

    fn status(&self) -> Status {
        Status::from(&self.outcome())
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        let (states, inputs) = (self.machine.states(), self.machine.inputs());
        let written = |word: &Option<Word>| word.as_ref().map(|word| write_word(word, inputs));
        let row = |([one, other], word): &([StateId; 2], _)| {
            [
                states[*one].into(),
                states[*other].into(),
                written(word).unwrap_or("none".into()),
            ]
        };
        if self.is_for_all {
            return Ok(out.table(self.pairs.iter().map(row))?);
        }
        let word = self.pairs.iter().find_map(|(_, word)| written(word));
        Ok(out.line(
            word.or(not_found(&self.outcome(), "separating word", &self.machine))
                .unwrap_or_default(),
        )?)
    }

    fn json(&self) -> Result<impl serde::Serialize> {
        let spelled = |word: &Option<Word>| {
            json!(word.as_ref().map(|word| self.machine.inputs().spell(word)))
        };
        let entry = |(states, word): &([StateId; 2], _)| json!({ "states": self.machine.states().spell(states), "word": spelled(word) });
        let outcome = self.outcome();
        let mut object =
            json!({ "status": outcome.status(), "reason": reason(&outcome, &self.machine) });
        match &self.pairs[..] {
            [(_, word)] if !self.is_for_all => object["word"] = spelled(word),
            all => object["pairs"] = all.iter().map(entry).collect(),
        }
        Ok(object)
    }
}
