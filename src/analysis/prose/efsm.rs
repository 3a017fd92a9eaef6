//! Sentences about extended machines, for the command line and the screens alike.

use itertools::Itertools;

use crate::engine::efsm::mutation::{Edit, Mutation, Tally};
use crate::engine::efsm::{
    Defect, Fate, Firing, Goal, Interpreter, Miss, ModelError, Need, Stopped,
};
use crate::engine::model::TooLarge;
use crate::engine::model::efsm::{Efsm, EfsmTransitionId, Stimulus, VariableId};
use crate::format::efsm::{Scope, cells, write_transition};
use crate::format::words::quote;

/// The inputs with spaces between them; `ε` for the empty word.
pub fn word(machine: &Efsm, word: &[Stimulus]) -> String {
    let name = |input| quote(&machine.vocabulary.stimulus_name(input)).into_owned();
    match word {
        [] => "ε".into(),
        _ => word.iter().map(name).join(" "),
    }
}

/// The first few items, with spaces between them.
pub fn some(items: impl ExactSizeIterator<Item: std::fmt::Display>) -> String {
    const MOST: usize = 16;
    let more = items.len().checked_sub(MOST).filter(|&rest| rest > 0);
    let more = more.map(|rest| format!(" and {rest} more"));
    items.take(MOST).join(" ") + &more.unwrap_or_default()
}

/// How options name a transition: `t3`, or `state:input` in a plain machine, which has no numbers.
pub fn transition_name(machine: &Efsm, id: EfsmTransitionId, is_plain: bool) -> String {
    let transition = machine.transition(id);
    match is_plain {
        true => format!(
            "{}:{}",
            &machine.states[transition.source], &machine.vocabulary.events[transition.event]
        ),
        false => machine.transition_name(id),
    }
}

/// `t3: waiting -> waiting : refuse …`.
pub fn numbered(machine: &Efsm, id: EfsmTransitionId) -> String {
    format!(
        "{}: {}",
        machine.transition_name(id),
        write_transition(machine, machine.transition(id))
    )
}

/// The cause and the word that gets there, then the transitions concerned, a line each.
pub fn model_error(machine: &Efsm, error: &ModelError) -> String {
    const SHOWN: usize = 1000;
    let concerned = match error.defect {
        Defect::Overlap(one, other) => vec![one, other],
        Defect::Run(transition, _) => vec![transition],
    };
    let way = match error.word.len().checked_sub(SHOWN) {
        None | Some(0) => word(machine, &error.word),
        Some(hidden) => format!(
            "({hidden} inputs, which `info --json` lists) {}",
            word(machine, &error.word[hidden..])
        ),
    };
    let lines = concerned.into_iter().map(|id| numbered(machine, id));
    let cause = error.defect.describe(machine);
    format!(
        "{cause}, at the end of the word {way}\n  {}",
        lines.format("\n  ")
    )
}

/// Why a search of an extended machine stopped, in words.
pub fn stopped(machine: &Efsm, why: &Stopped) -> String {
    match why {
        Stopped::Model(error) => model_error(machine, error),
        Stopped::TooLarge => format!("unfolded, {TooLarge}"),
        Stopped::GaveUp(why) => why.to_string(),
    }
}

/// A state or transition that no word was found for.
pub fn missed(machine: &Efsm, goal: Goal, why: Miss) -> String {
    let name = |state| quote(&machine.states[state]);
    match (goal, why) {
        (Goal::Fire(id), Miss::Impossible) => format!("can never fire: {}", numbered(machine, id)),
        (Goal::Fire(id), Miss::NotFound | Miss::GaveUp) => {
            format!("not reached, but may fire: {}", numbered(machine, id))
        }
        (Goal::Enter(state), Miss::Impossible) => format!("can never be entered: {}", name(state)),
        (Goal::Enter(state), Miss::NotFound | Miss::GaveUp) => {
            format!("not reached, but may be entered: {}", name(state))
        }
    }
}

/// What a fault has changed.
pub fn mutation(machine: &Efsm, mutation: &Mutation) -> String {
    let vocabulary = &machine.vocabulary;
    match &mutation.edit {
        Edit::Transition(id, changed) => format!(
            "{} is {}",
            machine.transition_name(*id),
            write_transition(machine, changed)
        ),
        &Edit::Initial(variable, value) => format!(
            "{} starts at {}",
            &vocabulary.variable_names[variable],
            vocabulary.domain(variable).of_type().show(value)
        ),
    }
}

/// Two texts, cut down to the one piece in which they differ, if there is just one.
fn changed_piece<'a>(texts: [&'a str; 2], separators: &[&str]) -> [&'a str; 2] {
    separators.iter().fold(texts, |texts, separator| {
        let [old, new] = texts.map(|text| text.split(separator).collect_vec());
        let only = old
            .iter()
            .zip(&new)
            .filter(|(old, new)| old != new)
            .exactly_one()
            .ok();
        only.filter(|_| old.len() == new.len())
            .map_or(texts, |(old, new)| [old, new])
    })
}

/// Only the part of the label that a fault changes: `cars < 2 → cars <= 2`.
pub fn change(machine: &Efsm, fault: &Mutation) -> String {
    let Edit::Transition(id, changed) = &fault.edit else {
        return mutation(machine, fault);
    };
    let [
        [_, old_target, _, old_guard, old_actions],
        [_, target, _, guard, actions],
    ] = [machine.transition(*id), changed].map(|transition| cells(machine, transition));
    let ([old_guard, guard], [old, new]) = (
        changed_piece([&old_guard, &guard], &[" && ", " || "]),
        changed_piece([&old_actions, &actions], &["; "]),
    );
    let [old, new] =
        [old, new].map(|text| if text.is_empty() { "nothing" } else { text }.to_owned());
    let parts = [
        (format!("to {old_target}"), format!("to {target}")),
        (format!("[{old_guard}]"), format!("[{guard}]")),
        (old, new),
    ];
    parts
        .iter()
        .filter(|(old, new)| old != new)
        .map(|(old, new)| format!("{old} → {new}"))
        .join(", ")
}

/// A mutation score, rounded down so that only a full one looks full.
pub fn score(tally: Tally) -> String {
    tally.score().map_or("-".into(), |score| {
        format!("{}%", (score * 100.0 + 1e-9).floor())
    })
}

/// Where a mutant first answers a word otherwise than its machine, as a clause.
pub fn failure(machine: &Efsm, mutant: &Efsm, word: &[Stimulus]) -> Option<String> {
    let [right, wrong] =
        [machine, mutant].map(|machine| Interpreter::of(machine).run_leniently(word));
    let answer = |firing: &Firing| match machine.vocabulary.answer_name(&firing.emissions) {
        silent if silent.is_empty() => "nothing".to_owned(),
        answer => answer,
    };
    (1..)
        .zip(&right)
        .find_map(|(number, expected)| match wrong.get(number - 1) {
            None => Some(format!("input {number} is refused")),
            Some(seen) => (seen.emissions != expected.emissions).then(|| {
                format!(
                    "output {number} is {}, not {}",
                    answer(seen),
                    answer(expected)
                )
            }),
        })
}

/// Why the R-slice keeps or drops a variable.
pub fn need(machine: &Efsm, variable: VariableId, need: Option<Need>) -> String {
    let names = &machine.vocabulary.variable_names;
    let name = &names[variable];
    match need {
        Some(Need::Guard(id)) => format!(
            "{name} is kept: the guard of {} reads it",
            machine.transition_name(id)
        ),
        Some(Need::Feeds(id, kept)) => {
            format!(
                "{name} is kept: {} works out {} from it",
                machine.transition_name(id),
                &names[kept]
            )
        }
        None => format!("{name} is dropped: no guard depends on it"),
    }
}

/// Why the FSM-slice keeps, narrows or drops a transition.
pub fn fate(machine: &Efsm, id: EfsmTransitionId, fate: &Fate) -> String {
    let transition = machine.transition(id);
    let read = transition.condition().variables().unique();
    let read = (read.map(|variable| &machine.vocabulary.variable_names[variable])).join(" and ");
    let id = machine.transition_name(id);
    match fate {
        Fate::Kept if transition.guard.is_none() => format!("{id} is kept: it has no guard"),
        Fate::Kept => format!("{id} is kept: its guard reads no variable"),
        Fate::Narrowed(condition) => format!(
            "{id} is kept under [{}], which makes its guard true for any value of {read}",
            Scope::of(&machine.vocabulary, transition.event).expr(condition)
        ),
        Fate::Dropped => {
            format!("{id} is dropped: no input makes its guard true for every value of {read}")
        }
    }
}
