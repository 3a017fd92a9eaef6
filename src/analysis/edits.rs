//! The changes that can be made to a table. Each gives a new machine.

use std::borrow::Cow;

use anyhow::{Result, bail, ensure};
use itertools::Itertools;

use crate::draw::{EMPTY_MOVE, printable};
use crate::engine::model::{
    ACCEPT, Automaton, Id, InputId, Kind, Names, OutputId, REJECT, StateId, Transition,
};
use crate::format::notation::{in_quotes, split_outer, unquoted};

/// A name as it is typed in a cell: in quotes if it would be misread without them.
pub fn typed(name: &str) -> Cow<'_, str> {
    let parts = split_outer(&format!("{name},"), b",/").count();
    let is_plain =
        parts == 2 && name.trim() == name && !name.contains('"') && printable(name) == name;
    match is_plain && !["", "-"].contains(&name) {
        true => Cow::Borrowed(name),
        false => Cow::Owned(in_quotes(name)),
    }
}

/// A cell as [`set_cell`] reads it.
pub fn typed_cell(machine: &Automaton, state: StateId, input: Option<InputId>) -> String {
    let steps = machine.on(state, input).iter().map(|step| {
        let target = typed(&machine.states()[step.target]);
        (machine.written_output(step)).map_or(target.to_string(), |output| {
            format!("{target}/{}", typed(output))
        })
    });
    steps.format(", ").to_string()
}

/// Replaces a cell's transitions. A target that is not a state yet becomes one.
pub fn set_cell(
    machine: &Automaton,
    source: StateId,
    input: Option<InputId>,
    text: &str,
) -> Result<Automaton> {
    let mut builder = machine.clone().into_builder();
    builder
        .transitions
        .retain(|t| (t.source, t.input) != (source, input));
    for step in split_outer(text, b",")
        .map(str::trim)
        .filter(|step| !["", "-"].contains(step))
    {
        let (target, output) = match (
            machine.kind(),
            &split_outer(step, b"/").map(str::trim).collect_vec()[..],
        ) {
            (_, ["", ..]) => bail!("{step} names no target state"),
            (Kind::Mealy, &[target, output]) if !output.is_empty() => {
                (target, builder.outputs.intern(&unquoted(output)))
            }
            (Kind::Mealy, &[target]) if machine.lacks_outputs() => (target, OutputId::default()),
            (Kind::Mealy, _) => {
                bail!("write {step} as target/output; a name with , or / in it goes in quotes")
            }
            (_, &[target]) => (target, OutputId::default()),
            (_, _) => bail!("write the target alone: here the states give the outputs"),
        };
        let target = builder.states.intern(&unquoted(target));
        builder.transitions.push(Transition {
            source,
            input,
            output,
            target,
        });
    }
    Ok(builder.build())
}

pub fn set_output(machine: &Automaton, state: StateId, text: &str) -> Automaton {
    let mut builder = machine.clone().into_builder();
    let output = builder.outputs.intern(&unquoted(text.trim()));
    builder.set_state_output(state, output);
    builder.build()
}

pub fn toggle_accepting(machine: &Automaton, state: StateId) -> Automaton {
    let mut builder = machine.clone().into_builder();
    builder.set_state_output(
        state,
        if machine.is_accepting(state) {
            REJECT
        } else {
            ACCEPT
        },
    );
    builder.build()
}

/// Makes a state the initial one, or with `beside_others` adds or removes just its own mark.
pub fn mark_initial(machine: &Automaton, state: StateId, beside_others: bool) -> Result<Automaton> {
    let mut builder = machine.clone().into_builder();
    builder
        .initial
        .retain(|&other| beside_others && other != state);
    if !(beside_others && machine.initial_states().contains(&state)) {
        builder.initial.push(state);
    }
    ensure!(
        !builder.initial.is_empty(),
        "a machine needs an initial state"
    );
    Ok(builder.build())
}

fn renamed<I: Id>(names: &Names<I>, id: I, text: &str) -> Result<Names<I>> {
    let name = unquoted(text.trim());
    ensure!(!name.is_empty(), "a name cannot be empty");
    ensure!(
        names.find(&name).is_none_or(|holder| holder == id),
        "the name {name} is taken"
    );
    Ok(names
        .ids()
        .map(|other| if other == id { &name } else { &names[other] })
        .collect())
}

pub fn rename_state(machine: &Automaton, state: StateId, text: &str) -> Result<Automaton> {
    let mut builder = machine.clone().into_builder();
    builder.states = renamed(&builder.states, state, text)?;
    Ok(builder.build())
}

pub fn rename_input(machine: &Automaton, input: InputId, text: &str) -> Result<Automaton> {
    ensure!(
        text.trim() != EMPTY_MOVE,
        "{EMPTY_MOVE} stands for an empty move; e shows their column"
    );
    let mut builder = machine.clone().into_builder();
    builder.inputs = renamed(&builder.inputs, input, text)?;
    Ok(builder.build())
}

pub fn add_state(machine: &Automaton) -> Automaton {
    let mut builder = machine.clone().into_builder();
    let mut names = (machine.states().len()..).map(|number| format!("s{number}"));
    let name = names.find(|name| machine.states().find(name).is_none());
    builder.states.add_fresh(name.as_deref().unwrap_or("s"));
    builder.build()
}

pub fn add_input(machine: &Automaton) -> Automaton {
    let mut builder = machine.clone().into_builder();
    let letter = ('a'..='z')
        .map(String::from)
        .find(|name| machine.inputs().find(name).is_none());
    builder.inputs.add_fresh(letter.as_deref().unwrap_or("i"));
    builder.build()
}

/// The id that `id` has once `removed` is gone.
fn without<I: Id>(id: I, removed: I) -> Option<I> {
    (id != removed).then(|| I::new(id.index() - usize::from(id > removed)))
}

/// The transitions into the state go with it.
pub fn remove_state(machine: &Automaton, removed: StateId) -> Result<Automaton> {
    let kept = machine
        .states()
        .ids()
        .filter(|&state| state != removed)
        .collect_vec();
    ensure!(!kept.is_empty(), "a machine needs a state");
    Ok(machine.mapped(&kept, |state| without(state, removed)))
}

pub fn remove_input(machine: &Automaton, removed: InputId) -> Automaton {
    let mut builder = machine.clone().into_builder();
    builder.inputs = machine
        .inputs()
        .select(machine.inputs().ids().filter(|&input| input != removed));
    builder
        .transitions
        .retain(|transition| transition.input != Some(removed));
    for transition in &mut builder.transitions {
        transition.input = transition.input.and_then(|input| without(input, removed));
    }
    builder.build()
}

/// Drops the outputs that nothing gives, such as one typed by mistake, unless they are `declared`.
pub fn tidied(machine: Automaton, declared: &Names<OutputId>) -> Automaton {
    let mut kept = machine
        .outputs()
        .iter()
        .map(|name| declared.find(name).is_some())
        .collect_vec();
    let of_states = machine
        .states()
        .ids()
        .filter_map(|state| machine.state_output(state));
    for output in machine
        .transitions()
        .iter()
        .map(|t| t.output)
        .chain(of_states)
    {
        kept[output.index()] = true;
    }
    if machine.kind() == Kind::Acceptor || !kept.contains(&false) {
        return machine;
    }
    let mut builder = machine.into_builder();
    let old = std::mem::take(&mut builder.outputs);
    let mut keep = |id: OutputId| kept[id.index()].then(|| builder.outputs.intern(&old[id]));
    let images = old
        .ids()
        .map(|id| keep(id).unwrap_or_default())
        .collect_vec();
    let of_transitions = builder.transitions.iter_mut().map(|t| &mut t.output);
    for output in of_transitions.chain(builder.state_outputs.iter_mut().flatten()) {
        *output = images[output.index()];
    }
    builder.build()
}
