//! Faults as text for people.

use crate::engine::fault::{Change, Fault};
use crate::engine::model::Mealy;

use crate::format::words::quote;

/// Such as `s24 on t86 goes to s3, not s24`.
pub fn describe_fault(machine: &Mealy, fault: Fault) -> String {
    let (states, outputs) = (machine.states(), machine.outputs());
    let right = machine.step(fault.state, fault.input);
    let (verb, wrong, right) = match fault.change {
        Change::Output(output) => (
            "gives",
            &outputs[output],
            right.map(|step| &outputs[step.output]),
        ),
        Change::Target(target) => (
            "goes to",
            &states[target],
            right.map(|step| &states[step.target]),
        ),
    };
    let [state, input, wrong] =
        [&states[fault.state], &machine.inputs()[fault.input], wrong].map(quote);
    let instead = right.map_or(String::new(), |right| format!(", not {}", quote(right)));
    format!("{state} on {input} {verb} {wrong}{instead}")
}
