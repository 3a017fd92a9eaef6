//! The last steps that every reader shares.

use itertools::Itertools;

use super::words::{quote, split_symbols};
use super::{ReadError, Span, did_you_mean};
use crate::engine::model::{
    Automaton, Builder, Id, Kind, MAX_TRANSITIONS, Names, StateId, TooLarge,
};

/// How the note on a guessed initial state begins.
pub(super) const UNMARKED_INITIAL: &str = "no initial state is marked";

pub(super) const TWO_KINDS_OF_OUTPUT: &str = "both the states and the transitions give outputs; a \
    machine has one kind of output: on its transitions (Mealy) or on its states (Moore)";

/// Builds the machine that was read, and notes each gap that has to be filled by a guess.
pub(super) fn finish(
    mut builder: Builder,
    notes: &mut Vec<String>,
) -> Result<Automaton, ReadError> {
    if builder.states.is_empty() {
        return Err(ReadError::at(0..0, "the file has no states"));
    }
    check_size(builder.transitions.len().max(builder.states.len()), 0..0)?;
    if builder.initial.is_empty() {
        let (state, which) = match builder.transitions.first() {
            Some(first) => (first.source, "the source of the first transition"),
            None => (StateId::new(0), "the first state"),
        };
        let name = &builder.states[state];
        notes.push(format!("{UNMARKED_INITIAL}; took {name}, {which}"));
        builder.initial.push(state);
    }
    if builder.kind == Kind::Moore {
        let given = |state: &StateId| builder.state_outputs.get(state.index()).copied().flatten();
        if let Some(state) = builder.states.ids().find(|state| given(state).is_none()) {
            let name = &builder.states[state];
            notes.push(format!("states with no output, such as {name}, are silent"));
        }
    }
    Ok(builder.build())
}

/// Refuses a number of states or transitions that is past the stated limit.
pub(super) fn check_size(count: usize, span: Span) -> Result<(), ReadError> {
    if count > MAX_TRANSITIONS {
        return Err(ReadError::at(span, TooLarge.to_string()));
    }
    Ok(())
}

/// The state that the file names at `span`, which must exist already.
pub fn known_state(states: &Names<StateId>, name: &str, span: Span) -> Result<StateId, ReadError> {
    states.find(name).ok_or_else(|| {
        let hint = did_you_mean(name, states.iter());
        ReadError::at(span, format!("there is no state `{name}`{hint}"))
    })
}

/// The kind that a file calls `word`.
pub fn kind_named(word: &str) -> Option<Kind> {
    match word.trim().to_lowercase().as_str() {
        "mealy" => Some(Kind::Mealy),
        "moore" => Some(Kind::Moore),
        "acceptor" | "dfa" | "nfa" | "fa" | "fsa" => Some(Kind::Acceptor),
        _ => None,
    }
}

/// The keys under which a foreign format carries what it has no place of its own for.
pub(super) const DECLARATIONS: [&str; 4] = ["kind", "inputs", "outputs", "default_output"];

/// What a reader of the states and transitions, in their order, would not learn from them.
pub(super) fn declarations(machine: &Automaton) -> Vec<(&'static str, String)> {
    fn listing<I: Id>(names: &Names<I>) -> String {
        names.iter().map(quote).join(" ")
    }
    let inputs = inputs_need_declaring(machine).then(|| listing(machine.inputs()));
    let outputs = outputs_need_declaring(machine).then(|| listing(machine.outputs()));
    let default = machine
        .default_output()
        .map(|name| quote(name).into_owned());
    let all = [
        ("inputs", inputs),
        ("outputs", outputs),
        ("default_output", default),
    ];
    all.into_iter()
        .filter_map(|(key, value)| Some((key, value?)))
        .collect()
}

pub(super) fn inputs_need_declaring(machine: &Automaton) -> bool {
    let uses = machine.transitions().iter().filter_map(|t| t.input);
    !come_up_in_order(machine.inputs(), uses)
}

pub(super) fn outputs_need_declaring(machine: &Automaton) -> bool {
    let shown = (machine.states().ids()).filter_map(|state| machine.state_output(state));
    let given = machine.transitions().iter().map(|t| t.output);
    match machine.kind() {
        Kind::Mealy => !come_up_in_order(machine.outputs(), given),
        Kind::Moore => !come_up_in_order(machine.outputs(), shown),
        Kind::Acceptor => false,
    }
}

/// Whether the first uses are those of all the names, in their order.
pub(super) fn come_up_in_order<I: Id>(names: &Names<I>, mut uses: impl Iterator<Item = I>) -> bool {
    let next_new = |seen: usize, id: I| (id.index() <= seen).then(|| seen.max(id.index() + 1));
    uses.try_fold(0, next_new) == Some(names.len())
}

/// Takes in one of the [`DECLARATIONS`], found at `span`, before any transition.
pub(super) fn declare(
    builder: &mut Builder,
    key: &str,
    value: &str,
    span: Span,
) -> Result<(), ReadError> {
    let error = |cause: String| ReadError::at(span.clone(), cause);
    let symbols = split_symbols(value).map_err(|problem| error(problem.to_string()))?;
    match key {
        "kind" => {
            let unknown = || {
                error(format!(
                    "the kind `{value}` is not mealy, moore or acceptor"
                ))
            };
            builder.kind = kind_named(value).ok_or_else(unknown)?;
        }
        "inputs" => builder.inputs = symbols.iter().collect(),
        "outputs" => builder.outputs = symbols.iter().collect(),
        _ => builder.default_output = Some(symbols.join(" ")),
    }
    Ok(())
}

/// Notes the signs of a slip in a file that is typed by hand: a last row that takes no part in
/// the machine, or a state that is spelled in two letter cases.
pub(super) fn note_strays(builder: &Builder, notes: &mut Vec<String>) {
    const MOST_STATES: usize = 1000;
    let states = &builder.states;
    if !(2..=MOST_STATES).contains(&states.len()) {
        return;
    }
    let last = StateId::new(states.len() - 1);
    if builder
        .transitions
        .iter()
        .all(|t| t.source != last && t.target != last)
    {
        notes.push(format!(
            "took `{}` as a state, though no transition enters or leaves it",
            &states[last]
        ));
    }
    if let Some(name) = states
        .iter()
        .duplicates_by(|name| name.to_lowercase())
        .next()
    {
        notes.push(format!(
            "took `{name}` and its spelling in another letter case as two states"
        ));
    }
}
