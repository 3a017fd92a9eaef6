//! Faults, and the words that expose them, as text for people.

use crate::engine::fault::{Change, Fault};
use crate::engine::model::{InputId, Mealy};

use super::words::quote;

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

/// Three rows of cells: `word`, and how each machine answers it. A wrong answer stands in brackets.
pub fn answers_side_by_side(
    specification: &Mealy,
    implementation: &Mealy,
    word: &[InputId],
) -> [Vec<String>; 3] {
    let answer = |machine: &Mealy| {
        let steps = machine.walk(machine.initial(), word);
        let names = steps.map(|step| quote(&machine.outputs()[step.output]).into_owned());
        Vec::from_iter(
            names
                .chain(std::iter::repeat("refused".into()))
                .take(word.len()),
        )
    };
    let inputs = word
        .iter()
        .map(|&input| quote(&specification.inputs()[input]).into_owned());
    let (right, mut seen) = (answer(specification), answer(implementation));
    for (seen, _) in seen
        .iter_mut()
        .zip(&right)
        .filter(|(seen, right)| seen != right)
    {
        *seen = format!("[{seen}]");
    }
    let rows = [
        ("input", inputs.collect()),
        ("specification", right),
        ("implementation", seen),
    ];
    rows.map(|(title, cells)| [vec![title.to_owned()], cells].concat())
}
