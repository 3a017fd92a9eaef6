//! The flat table of a machine without variables, with all its states, reachable or not.

use itertools::iproduct;

use super::{Alphabet, Configuration, Interpreter};
use crate::engine::model::efsm::Efsm;
use crate::engine::model::{InputId, Mealy, Names, Step, TooLarge};

/// Input `i` of the table is `columns[i]`. Where guards overlap, the first transition wins.
pub(super) fn table(
    machine: &Efsm,
    alphabet: &Alphabet,
    columns: &[InputId],
) -> Result<Mealy, TooLarge> {
    let inputs = alphabet.names().select(columns.iter().copied());
    let mut table = Mealy::blank(machine.states.clone(), inputs, Names::new())?;
    table.set_initial(machine.initial);
    let (interpreter, stimuli) = (Interpreter::of(machine), alphabet.stimuli(columns));
    for (state, input) in iproduct!(machine.states.ids(), table.inputs().ids()) {
        let values = Vec::new();
        let at = Configuration { state, values };
        if let Some(firing) = interpreter.step_leniently(&at, &stimuli[input.index()]) {
            let answer = machine.vocabulary.answer_name(&firing.emissions);
            let (target, output) = (firing.next.state, table.outputs_mut().intern(&answer));
            table.set(state, input, Some(Step { target, output }));
        }
    }
    Ok(table)
}
