//! Sets of words: W, state identifiers, covers and tours.

use std::io::Write;

use itertools::Itertools;
use serde::Serialize;
use serde_json::{Value, json};

use super::subject;
use crate::analysis::error::require;
use crate::analysis::prose::sequences::answer_table;
use crate::analysis::prose::sequences::reasons::why_none;
use crate::analysis::report::{Lines, Streamed, first_few};
use crate::analysis::{Model, Report, Result};
use crate::engine::budget::{Budget, GaveUp};
use crate::engine::cover::{self, StateCover};
use crate::engine::identify::{Identifiers, Obstacle, RoundTables, Separators, Sequence, Subject};
use crate::engine::model::{InputId, Mealy, StateId, Word};
use crate::engine::suite::shortest_tour;
use crate::format::words::write_word;

/// The pairs of states that no word separates.
#[derive(Default)]
struct Inseparable(Vec<(StateId, StateId)>);

impl Inseparable {
    /// Runs `job` on the separating words, unless the states' own outputs tell them all.
    fn beside<T>(
        subject: &Subject,
        budget: &mut Budget,
        job: impl FnOnce(&Separators, &mut Budget) -> std::result::Result<T, GaveUp>,
    ) -> Result<(Option<T>, Self)> {
        if subject.needs_no_input(Sequence::Distinguishing) {
            return Ok((None, Self::default()));
        }
        budget.search(|budget| {
            let separators = Separators::of(&subject.machine, budget)?;
            Ok((
                Some(job(&separators, budget)?),
                Self(separators.inseparable()),
            ))
        })
    }

    fn notes(&self, machine: &Mealy) -> Vec<String> {
        first_few(
            self.0
                .iter()
                .map(|&(one, other)| why_none(&Obstacle::Inseparable(one, other), machine)),
            3,
        )
        .collect()
    }

    fn json(&self, machine: &Mealy) -> Value {
        self.0
            .iter()
            .map(|&(one, other)| machine.states().spell(&[one, other]))
            .collect()
    }
}

/// A set of words.
pub struct WordsReport {
    /// The table that they are for.
    pub machine: Mealy,
    words: WordSet,
}

/// A cover may have millions of words, so those are made as they are asked for.
enum WordSet {
    Characterizing {
        words: Vec<Word>,
        inseparable: Inseparable,
        as_table: bool,
    },
    StateCover(StateCover),
    TransitionCover(StateCover),
    Tour(Vec<Word>),
}

/// The options of [`characterizing`].
#[derive(Clone, Copy, Debug, Default)]
pub struct CharacterizingOptions {
    /// Read a word for every pair back from the rounds of minimization, and drop none.
    pub rounds: bool,
    /// Let the text be a table of what every state answers to every word.
    pub table: bool,
}

/// A set of words that separates every pair of states that any word does.
pub fn characterizing(
    model: &Model,
    options: CharacterizingOptions,
    budget: &mut Budget,
) -> Result<WordsReport> {
    let subject = subject(model, budget)?;
    let machine = &subject.machine;
    require!(
        !options.rounds
            || subject.needs_no_input(Sequence::Distinguishing)
            || machine.is_complete(),
        "the rounds need a complete machine; add `--complete loop` or `--complete sink`"
    );
    let (words, inseparable) = Inseparable::beside(&subject, budget, |separators, budget| {
        match options.rounds {
            true => RoundTables::of(machine, budget)?.characterization_set(machine, budget),
            false => separators.characterization_set(budget),
        }
    })?;
    let words = WordSet::Characterizing {
        words: words.unwrap_or(vec![Word::new()]),
        inseparable,
        as_table: options.table,
    };
    Ok(WordsReport {
        machine: subject.machine,
        words,
    })
}

/// The machine and its state cover, with a note if that leaves states out.
fn covered(model: &Model, budget: &mut Budget) -> Result<(Mealy, StateCover)> {
    let machine = model.table(budget)?;
    let cover = StateCover::of(&machine);
    let mut missed = machine
        .states()
        .ids()
        .filter(|&state| cover.depth(state).is_none());
    if let Some(state) = missed.next() {
        let (name, count) = (&machine.states()[state], 1 + missed.count());
        model.note(format!(
            "unreachable states are left out: {count} in all, such as {name}"
        ));
    }
    Ok((machine, cover))
}

/// A shortest word to each state.
pub fn state_cover(model: &Model, budget: &mut Budget) -> Result<WordsReport> {
    covered(model, budget).map(|(machine, cover)| WordsReport {
        machine,
        words: WordSet::StateCover(cover),
    })
}

/// The state cover, and each of its words followed by each input.
pub fn transition_cover(model: &Model, budget: &mut Budget) -> Result<WordsReport> {
    covered(model, budget).map(|(machine, cover)| WordsReport {
        machine,
        words: WordSet::TransitionCover(cover),
    })
}

/// The shortest walk that takes every transition, or as few walks as will do.
pub fn tour(model: &Model, budget: &mut Budget) -> Result<WordsReport> {
    let (machine, _) = covered(model, budget)?;
    let words = WordSet::Tour(budget.search(|budget| shortest_tour(&machine, budget))?);
    Ok(WordsReport { machine, words })
}

impl WordsReport {
    /// The words, over the inputs of [`machine`](Self::machine).
    pub fn words(&self) -> Box<dyn Iterator<Item = Word> + '_> {
        match &self.words {
            WordSet::Characterizing { words, .. } | WordSet::Tour(words) => {
                Box::new(words.iter().cloned())
            }
            WordSet::StateCover(cover) => Box::new(cover.words()),
            WordSet::TransitionCover(states) => {
                Box::new(cover::transition_cover(&self.machine, states))
            }
        }
    }
}

impl Report for WordsReport {
    const KEYS: &'static [&'static str] = &["words"];

    fn notes(&self) -> Vec<String> {
        match &self.words {
            WordSet::Characterizing { inseparable, .. } => inseparable.notes(&self.machine),
            _ => Vec::new(),
        }
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        Ok(match &self.words {
            WordSet::Characterizing {
                words,
                as_table: true,
                ..
            } => out.table(answer_table(&self.machine, words)),
            _ => self
                .words()
                .try_for_each(|word| writeln!(out, "{}", write_word(&word, self.machine.inputs()))),
        }?)
    }

    fn json(&self) -> Result<impl Serialize> {
        #[derive(Serialize)]
        struct Object<W> {
            status: &'static str,
            words: W,
            #[serde(flatten)]
            more: Value,
        }
        Ok(Object {
            status: self.status().keyword(),
            words: Streamed(|| self.words().map(|word| self.machine.inputs().spell(&word))),
            more: match &self.words {
                WordSet::Characterizing { inseparable, .. } => {
                    json!({ "inseparable": inseparable.json(&self.machine) })
                }
                WordSet::StateCover(cover) => {
                    json!({ "states": self.machine.states().spell(cover.states()) })
                }
                WordSet::TransitionCover(_) | WordSet::Tour(_) => json!({}),
            },
        })
    }
}

/// Harmonized state identifiers.
pub struct IdentifiersReport {
    subject: Subject,
    /// `None` if the states' own outputs tell them all.
    identifiers: Option<Identifiers>,
    inseparable: Inseparable,
}

/// For each state, words that share a separating prefix with those of every other.
pub fn identifiers(model: &Model, budget: &mut Budget) -> Result<IdentifiersReport> {
    let subject = subject(model, budget)?;
    let (identifiers, inseparable) =
        Inseparable::beside(&subject, budget, |separators, budget| {
            separators.identifiers(budget)
        })?;
    Ok(IdentifiersReport {
        subject,
        identifiers,
        inseparable,
    })
}

impl IdentifiersReport {
    /// Each state's name, and its words.
    pub fn by_state(&self) -> impl Iterator<Item = (&str, Vec<&[InputId]>)> {
        let states = self.subject.machine.states();
        states.ids().map(|state| match &self.identifiers {
            Some(all) if !self.subject.needs_no_input(Sequence::Uio(state)) => {
                (&states[state], all.of(state).collect())
            }
            _ => (&states[state], vec![&[][..]]),
        })
    }
}

impl Report for IdentifiersReport {
    const KEYS: &'static [&'static str] = &["by_state"];

    fn notes(&self) -> Vec<String> {
        self.inseparable.notes(&self.subject.machine)
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        let written = |word| write_word(word, self.subject.machine.inputs());
        Ok(out
            .table(self.by_state().map(|(name, words)| {
                [name.to_owned(), words.into_iter().map(written).join(", ")]
            }))?)
    }

    fn json(&self) -> Result<impl Serialize> {
        let machine = &self.subject.machine;
        let spelled = |words: Vec<&[InputId]>| {
            words
                .into_iter()
                .map(|word| machine.inputs().spell(word))
                .collect::<Value>()
        };
        let mut object = json!({ "status": self.status().keyword() });
        object["by_state"] = self
            .by_state()
            .map(|(name, words)| (name, spelled(words)))
            .collect();
        object["inseparable"] = self.inseparable.json(machine);
        Ok(object)
    }
}
