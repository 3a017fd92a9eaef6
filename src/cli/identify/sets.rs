//! The kinds of `find` that give a set of words.

use std::io::Write;
use std::iter::once;

use anyhow::{bail, ensure};
use itertools::Itertools;
use serde_json::{Map, Value, json};

use super::{Search, explain, reason, state_named};
use crate::cli::output::{Status, note};
use crate::cli::{Output, Result};
use crate::draw::aligned;
use crate::engine::budget::{Budget, GaveUp, Outcome};
use crate::engine::identify::{
    Obstacle, RoundTables, Separators, Sequence, all_pairs, separating_word,
};
use crate::engine::model::{Mealy, StateId, Word};
use crate::engine::suite::{self, StateCover};
use crate::format::sequences::answer_table;
use crate::format::sequences::reasons::why_none;
use crate::format::words::write_word;

#[derive(clap::Args)]
pub struct Characterizing {
    /// Read a word for every pair back from the rounds of minimization, and drop none
    #[arg(long)]
    rounds: bool,
    /// Print what every state answers to every word
    #[arg(long)]
    table: bool,
    #[command(flatten)]
    search: Search,
}

#[derive(clap::Args)]
pub struct Separating {
    #[command(flatten)]
    search: Search,
    /// The two states; without them, every pair
    #[arg(num_args = 2, value_name = "STATE")]
    pair: Vec<String>,
}

type Pairs = Vec<(StateId, StateId)>;

/// Writes the words as they come: a cover may have millions. `more` are further JSON keys.
fn print_words(
    machine: &Mealy,
    words: impl Iterator<Item = Word>,
    more: &[(&str, Value)],
    output: &mut Output,
) -> Result {
    if !output.wants_json() {
        for word in words {
            writeln!(output, "{}", write_word(&word, machine.inputs()))?;
        }
        return Ok(Status::Yes);
    }
    write!(output, r#"{{"status":"found","words":["#)?;
    for (index, word) in words.enumerate() {
        write!(output, "{}", if index > 0 { "," } else { "" })?;
        serde_json::to_writer(&mut *output, &machine.inputs().spell(&word))
            .map_err(std::io::Error::from)?;
    }
    let more = more
        .iter()
        .map(|(key, value)| format!(r#","{key}":{value}"#));
    writeln!(output, "]{}}}", more.format(""))?;
    Ok(Status::Yes)
}

fn gave_up(why: GaveUp, key: &str, output: &mut Output) -> Result {
    match output.wants_json() {
        true => output.json(&json!({"status": "gave_up", key: null, "reason": why.to_string()}))?,
        false => output.line(why)?,
    }
    Ok(Status::GaveUp)
}

/// Runs `search` on the separating words, and notes the pairs that have none.
fn with_separators<T>(
    search: &Search,
    machine: &Mealy,
    job: impl FnOnce(&Separators<'_>, &mut Budget) -> std::result::Result<T, GaveUp>,
) -> std::result::Result<(T, Value), GaveUp> {
    const MOST_NOTES: usize = 3;
    let (result, pairs): (T, Pairs) = search.run(|budget| {
        let separators = Separators::of(machine, budget)?;
        Ok::<_, GaveUp>((job(&separators, budget)?, separators.inseparable()))
    })?;
    for &(one, other) in pairs.iter().take(MOST_NOTES) {
        note(why_none(&Obstacle::Inseparable(one, other), machine));
    }
    if pairs.len() > MOST_NOTES {
        let more = pairs.len() - MOST_NOTES;
        note(format_args!(
            "the same holds for {more} more pairs, which `--json` lists"
        ));
    }
    let names = pairs.iter().map(|&(a, b)| machine.states().spell(&[a, b]));
    Ok((result, names.collect()))
}

impl Characterizing {
    pub fn run(&self, output: &mut Output) -> Result {
        let subject = self.search.subject()?;
        let machine = &subject.machine;
        let at_sight = subject.needs_no_input(Sequence::Distinguishing);
        ensure!(
            !self.rounds || at_sight || machine.is_complete(),
            "the rounds need a complete machine; add `--complete loop` or `--complete sink`"
        );
        let found = match at_sight {
            true => Ok((vec![Word::new()], json!([]))),
            false => with_separators(&self.search, machine, |all, budget| match self.rounds {
                true => RoundTables::of(machine, budget)?.characterization_set(machine, budget),
                false => all.characterization_set(budget),
            }),
        };
        match found {
            Err(why) => gave_up(why, "words", output),
            Ok((words, _)) if self.table && !output.wants_json() => {
                output.write_all(aligned(answer_table(machine, &words)).as_bytes())?;
                Ok(Status::Yes)
            }
            Ok((words, pairs)) => print_words(
                machine,
                words.into_iter(),
                &[("inseparable", pairs)],
                output,
            ),
        }
    }
}

impl Separating {
    pub fn run(&self, output: &mut Output) -> Result {
        const MOST_STATES_FOR_ALL_PAIRS: usize = 1_000;
        let subject = self.search.subject()?;
        let (machine, names) = (&subject.machine, subject.machine.states());
        let pairs: Pairs = match &self.pair[..] {
            [one, other] => vec![(state_named(machine, one)?, state_named(machine, other)?)],
            _ if names.len() <= MOST_STATES_FOR_ALL_PAIRS => all_pairs(machine).sorted().collect(),
            _ => bail!("all pairs are listed for up to 1,000 states; name two states"),
        };
        ensure!(
            pairs.iter().all(|(a, b)| a != b),
            "name two different states"
        );
        let found = self.search.run(|budget| match pairs[..] {
            _ if subject.needs_no_input(Sequence::Distinguishing) => Ok(vec![None; pairs.len()]),
            [(one, other)] => separating_word(machine, one, other, budget).map(|word| vec![word]),
            _ => Separators::of(machine, budget)
                .map(|all| pairs.iter().map(|&(a, b)| all.word(a, b)).collect()),
        });
        let found = match found {
            Ok(found) => found,
            Err(why) => return gave_up(why, "word", output),
        };
        let at_sight = |((one, other), word)| match subject.apart_at_sight(one, other) {
            true => (one, other, Some(Word::new())),
            false => (one, other, word),
        };
        let words = pairs.into_iter().zip(found).map(at_sight).collect_vec();
        let missing = words.iter().find(|(_, _, word)| word.is_none());
        let outcome = missing.map_or(Outcome::Found(()), |&(a, b, _)| {
            Outcome::Absent(Obstacle::Inseparable(a, b))
        });
        if output.wants_json() {
            let spelled =
                |word: &Option<Word>| json!(word.as_ref().map(|w| machine.inputs().spell(w)));
            let entry =
                |(a, b, word): &_| json!({"states": names.spell(&[*a, *b]), "word": spelled(word)});
            let mut object =
                json!({"status": outcome.status(), "reason": reason(&outcome, machine)});
            match self.pair.is_empty() {
                true => object["pairs"] = words.iter().map(entry).collect(),
                false => object["word"] = spelled(&words[0].2),
            }
            output.json(&object)?;
        } else if self.pair.is_empty() {
            let row = |(one, other, word): &(StateId, StateId, Option<Word>)| {
                let word = word.as_ref().map(|w| write_word(w, machine.inputs()));
                [
                    names[*one].into(),
                    names[*other].into(),
                    word.unwrap_or("none".into()),
                ]
            };
            output.write_all(aligned(words.iter().map(row)).as_bytes())?;
        } else if let Some(word) = &words[0].2 {
            output.line(write_word(word, machine.inputs()))?;
        } else {
            explain(&outcome, "separating word", machine, output)?;
        }
        Ok(Status::from(&outcome))
    }
}

pub fn identifiers(search: &Search, output: &mut Output) -> Result {
    let subject = search.subject()?;
    let machine = &subject.machine;
    let found = match subject.needs_no_input(Sequence::Distinguishing) {
        true => Ok((None, json!([]))),
        false => with_separators(search, machine, |all, budget| {
            all.identifiers(budget).map(Some)
        }),
    };
    let (identifiers, pairs) = match found {
        Ok(found) => found,
        Err(why) => return gave_up(why, "by_state", output),
    };
    let words_of = |state| match &identifiers {
        Some(all) if !subject.needs_no_input(Sequence::Uio(state)) => all.of(state).collect_vec(),
        _ => vec![&[][..]],
    };
    let states = machine.states().ids().zip(machine.states().iter());
    if output.wants_json() {
        let words = |state| {
            words_of(state)
                .into_iter()
                .map(|w| machine.inputs().spell(w))
        };
        let by_state = states.map(|(state, name)| (name.to_owned(), words(state).collect()));
        let by_state: Map<_, _> = by_state.collect();
        output.json(&json!({"status": "found", "by_state": by_state, "inseparable": pairs}))?;
    } else {
        let words = |state| {
            words_of(state)
                .into_iter()
                .map(|w| write_word(w, machine.inputs()))
        };
        let rows = states.map(|(state, name)| once(name.into()).chain([words(state).join(", ")]));
        output.write_all(aligned(rows).as_bytes())?;
    }
    Ok(Status::Yes)
}

/// The machine and its state cover, with a note if that leaves states out.
fn covered(search: &Search) -> Result<(Mealy, StateCover)> {
    let machine = search.input.mealy()?;
    let cover = StateCover::of(&machine);
    let mut missed = machine.states().ids().filter(|&s| cover.depth(s).is_none());
    if let Some(state) = missed.next() {
        let (name, count) = (&machine.states()[state], 1 + missed.count());
        note(format_args!(
            "unreachable states are left out: {count} in all, such as {name}"
        ));
    }
    Ok((machine, cover))
}

pub fn state_cover(search: &Search, output: &mut Output) -> Result {
    let (machine, cover) = covered(search)?;
    let states = output
        .wants_json()
        .then(|| machine.states().spell(cover.states()));
    print_words(
        &machine,
        cover.words(),
        &[("states", json!(states))],
        output,
    )
}

pub fn transition_cover(search: &Search, output: &mut Output) -> Result {
    let (machine, cover) = covered(search)?;
    print_words(
        &machine,
        suite::transition_cover(&machine, &cover),
        &[],
        output,
    )
}

pub fn tour(search: &Search, output: &mut Output) -> Result {
    let (machine, _) = covered(search)?;
    match search.run(|budget| suite::shortest_tour(&machine, budget)) {
        Ok(walks) => print_words(&machine, walks.into_iter(), &[], output),
        Err(why) => gave_up(why, "words", output),
    }
}
