//! Adding what minimization removes: copies of states, and states that nothing reaches.

use fixedbitset::FixedBitSet;

use super::naming::shuffled;
use crate::engine::model::{InputId, Mealy, Names, OutputId, StateId, Step, TooLarge, ids};
use crate::engine::random::Random;

type Cell = (StateId, InputId);

/// The transitions outside a spanning tree. They can change and leave every state reachable.
fn spare_cells(machine: &Mealy) -> Vec<Cell> {
    let mut seen = FixedBitSet::with_capacity(machine.states().len());
    seen.insert(machine.initial().index());
    let (mut pending, mut spare) = (vec![machine.initial()], Vec::new());
    while let Some(state) = pending.pop() {
        for (input, step) in machine.moves(state) {
            if seen.put(step.target.index()) {
                spare.push((state, input));
            } else {
                pending.push(step.target);
            }
        }
    }
    spare
}

pub(super) fn remove_spare_transitions(machine: &mut Mealy, count: usize, random: &mut Random) {
    if count == 0 {
        return;
    }
    let mut spare = spare_cells(machine);
    random.shuffle(&mut spare);
    for (state, input) in spare.into_iter().take(count) {
        machine.set(state, input, None);
    }
}

fn redirect(machine: &mut Mealy, (state, input): Cell, target: StateId) {
    let step = machine.step(state, input);
    machine.set(state, input, step.map(|step| Step { target, ..step }));
}

/// An equivalent machine with `copies` more states, named `p0`, `p1`, … in another order, or
/// `None` if there is no room for them.
pub fn disguised(
    machine: &Mealy,
    copies: usize,
    random: &mut Random,
) -> Result<Option<Mealy>, TooLarge> {
    let larger = inflate(machine.clone(), copies, 0, random)?;
    let rename = |larger: Mealy| {
        let states = Names::numbered("p", larger.states().len());
        shuffled(&larger, states, machine.inputs().clone(), random)
    };
    larger.map(rename).transpose()
}

/// An equivalent machine with more states and no more gaps, or `None` if this core has no room.
pub(super) fn inflate(
    core: Mealy,
    copies: usize,
    unreachable: usize,
    random: &mut Random,
) -> Result<Option<Mealy>, TooLarge> {
    if copies + unreachable == 0 {
        return Ok(Some(core));
    }
    let originals = core.states().len();
    let states = Names::numbered("s", originals + copies + unreachable);
    let mut machine = Mealy::blank(states, core.inputs().clone(), core.outputs().clone())?;
    machine.set_initial(core.initial());
    for (state, input, step) in core.transitions() {
        machine.set(state, input, Some(step));
    }

    // Until the last step, spare cells lead to originals only.
    let mut spare = spare_cells(&core);
    let mut twins: Vec<Vec<StateId>> = core.states().ids().map(|state| vec![state]).collect();
    let mut copy = originals;
    while copy < originals + copies {
        if spare.is_empty() {
            return Ok(None);
        }
        let (source, input) = spare.swap_remove(random.below(spare.len()));
        let original = machine.step(source, input).map(|step| step.target);
        let has_no_gap = |&state: &StateId| core.row(state).iter().all(Option::is_some);
        let Some(original) = original.filter(has_no_gap) else {
            continue;
        };
        let twin = StateId::new(copy);
        redirect(&mut machine, (source, input), twin);
        for (input, step) in core.moves(original) {
            machine.set(twin, input, Some(step));
            spare.push((twin, input));
        }
        twins[original.index()].push(twin);
        copy += 1;
    }
    // Equivalent states with identical rows would give themselves away.
    for (state, input) in spare {
        let step = machine.step(state, input);
        if let Some(&twin) = step.and_then(|step| random.pick(&twins[step.target.index()])) {
            redirect(&mut machine, (state, input), twin);
        }
    }
    wire_unreachable(&mut machine, originals + copies, random);
    Ok(Some(machine))
}

/// Each of these states but the first is entered from the one before, so that "nothing leads to
/// it" is not enough to find them.
fn wire_unreachable(machine: &mut Mealy, first: usize, random: &mut Random) {
    let (states, inputs) = (machine.states().len(), machine.inputs().len());
    for state in ids::<StateId>(states).skip(first) {
        for input in ids(inputs) {
            let target = StateId::new(random.below(state.index() + 1));
            let output = OutputId::new(random.below(machine.outputs().len()));
            machine.set(state, input, Some(Step { target, output }));
        }
        if state.index() + 1 < states {
            let cell = (state, InputId::new(random.below(inputs)));
            redirect(machine, cell, StateId::new(state.index() + 1));
        }
    }
}
