//! Tasks on telling states apart.

mod adaptive_tree;
mod answer_table;
mod black_box;
mod characterization_set;
mod find_sequence;
mod group_by_words;
mod grow_tree;
mod separate_states;

use itertools::Itertools;

use crate::engine::generate::{Profile, Wanted};
use crate::engine::identify::{Flaw, Sequence};
use crate::engine::model::{InputId, Mealy, StateId, Word};
use crate::format::words::{read_word, write_word};
use crate::tutor::{Code, Deal, Exhibit, Instance, Mistake, Setting, TaskKind, Unfit, Witness};

pub(super) const TASKS: &[TaskKind] = &[
    separate_states::KIND,
    group_by_words::KIND,
    characterization_set::KIND,
    answer_table::KIND,
    grow_tree::KIND,
    find_sequence::KIND,
    adaptive_tree::KIND,
    black_box::KIND,
];

const SEQUENCE: Setting<Wanted> =
    Setting::new("sequence", "distinguishing, homing, synchronizing or uio");
const STATE: Setting<String> =
    Setting::new("state", "whose UIO it is; the initial state unless given");
const EXISTS: Setting<bool> = Setting::new(
    "exists",
    "whether a drawn machine has the sequence; two in three do unless given",
);

/// The exercise's machine, or one drawn so that the sequence exists or not as the settings say.
fn deal_with(wanted: Wanted, exists: Option<bool>, deal: &mut Deal) -> Result<Mealy, Unfit> {
    deal.machine_or(0, |deal| {
        let mut profile: Profile = deal.profile()?;
        let exists = exists.unwrap_or_else(|| !deal.random.one_in(3));
        (profile.sequence, profile.exists) = (Some(wanted), Some(exists));
        profile.length = profile.length.filter(|_| exists);
        Ok((&deal.generate(&profile)?).into())
    })?;
    deal.instance.mealy(0)
}

/// For a task with the settings [`SEQUENCE`], [`STATE`] and [`EXISTS`].
fn deal_sequence(deal: &mut Deal) -> Result<(), Unfit> {
    let (wanted, exists) = (
        deal.instance.setting(SEQUENCE)?,
        deal.instance.optional(EXISTS)?,
    );
    deal_with(wanted, exists, deal).map(drop)
}

fn sequence_of(instance: &Instance, machine: &Mealy) -> Result<Sequence, Unfit> {
    let preset = instance.setting(SEQUENCE)?.preset(machine);
    match preset.ok_or_else(|| Unfit::because("the task `adaptive-tree` is for that sequence"))? {
        Sequence::Uio(_) if instance.has(STATE) => {
            Ok(Sequence::Uio(instance.name(STATE, machine.states())?))
        }
        sequence => Ok(sequence),
    }
}

/// The machine as a table. Moore machines are left out: their states show outputs of their own.
fn mealy(instance: &Instance) -> Result<Mealy, Unfit> {
    let is_mealy = instance.automaton(0)?.kind() == crate::engine::model::Kind::Mealy;
    Unfit::unless(is_mealy, "the task needs a Mealy machine")?;
    instance.mealy(0)
}

fn complete_mealy(instance: &Instance) -> Result<Mealy, Unfit> {
    let machine = mealy(instance)?;
    Unfit::unless(machine.is_complete(), "the task needs a complete machine")?;
    Ok(machine)
}

/// A setting that is a list of words.
fn words_of(
    instance: &Instance,
    key: Setting<Vec<String>>,
    machine: &Mealy,
) -> Result<Vec<Word>, Unfit> {
    let texts: Vec<String> = instance.setting(key)?;
    let words = texts.iter().map(|text| read_word(text, machine.inputs()));
    words
        .try_collect()
        .map_err(|error| Unfit(format!("`{key}`: {error}")))
}

fn spell(machine: &Mealy, word: &[InputId]) -> String {
    write_word(word, machine.inputs())
}

/// `{a, b a}`.
fn spell_set(machine: &Mealy, words: &[Word]) -> String {
    format!(
        "{{{}}}",
        words.iter().map(|w| spell(machine, w)).format(", ")
    )
}

fn answer(machine: &Mealy, state: StateId, word: &[InputId]) -> String {
    write_word(&machine.run(state, word).outputs, machine.outputs())
}

fn both(machine: &Mealy, (one, other): (StateId, StateId)) -> String {
    format!(
        "{} and {}",
        &machine.states()[one],
        &machine.states()[other]
    )
}

fn exhibits(machine: &Mealy) -> Vec<Exhibit> {
    Exhibit::machine(&machine.to_automaton())
}

/// `word` from each of `states`, to be replayed side by side.
fn runs(machine: &Mealy, word: &[InputId], states: &[StateId]) -> Witness {
    Witness::of(machine.inputs().spell(word)).from_states(machine, states)
}

/// The first state in which the runs from two states meet.
fn meeting(machine: &Mealy, word: &[InputId], (one, other): (StateId, StateId)) -> Option<StateId> {
    let [one, other] = [one, other].map(|state| machine.run(state, word).states);
    let mut steps = one.into_iter().zip(other);
    steps.find_map(|(here, there)| (here == there).then_some(here))
}

/// Why `word` is no such sequence, if it is not.
fn flaw_in(machine: &Mealy, sequence: Sequence, word: &[InputId]) -> Option<Mistake> {
    let name = |state| &machine.states()[state];
    Some(match sequence.flaw(machine, word)? {
        Flaw::Undefined(state, defined) => {
            let (number, state_name) = (defined + 1, name(state));
            let reason = format!("From {state_name}, input number {number} is undefined.");
            Mistake::new(Code::UndefinedInput, reason).shown_by(runs(machine, word, &[state]))
        }
        Flaw::Confuses(one, other) => {
            let end = |state| machine.after(state, word).unwrap_or(state);
            let (pair, ends) = (
                both(machine, (one, other)),
                both(machine, (end(one), end(other))),
            );
            let reason = match sequence {
                Sequence::Homing => format!("{pair} answer it alike, but end in {ends}."),
                Sequence::Synchronizing => format!("It takes {pair} to different states: {ends}."),
                _ if let Some(met) = meeting(machine, word, (one, other)) => format!(
                    "{pair} answer it alike and merge in {}, so adding inputs never \
                     separates them.",
                    name(met)
                ),
                _ => format!("{pair} answer it alike."),
            };
            let mut runs = runs(machine, word, &[one, other]);
            runs.shows_states = matches!(sequence, Sequence::Homing | Sequence::Synchronizing);
            Mistake::new(Code::ConfusesTwoStates, reason).shown_by(runs)
        }
    })
}

#[cfg(test)]
mod tests;
