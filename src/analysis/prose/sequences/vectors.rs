//! Uncertainty vectors as text: `0:(s3 s24) 1:(s40)`.

use itertools::Itertools;

use crate::engine::identify::Vector;
use crate::engine::model::{Names, OutputId, StateId};
use crate::format::notation::{Cursor, Name, spell};
use crate::format::{ReadError, known_state};

/// At most `most` of the states, with spaces between them, and then how many more there are.
pub fn listed(states: &[StateId], names: &Names<StateId>, most: usize) -> String {
    let shown = states.iter().take(most).map(|&state| spell(&names[state]));
    let more = (states.len() > most).then(|| format!("+{} more", states.len() - most).into());
    shown.chain(more).join(" ")
}

/// `between` stands between the blocks. Past `most` states the rest is only counted.
pub fn write_vector(
    vector: &Vector,
    (states, outputs): (&Names<StateId>, &Names<OutputId>),
    between: &str,
    mut most: usize,
) -> String {
    let mut text = String::new();
    for (index, (block, output)) in vector.blocks().zip(vector.outputs()).enumerate() {
        if most == 0 && !block.is_empty() {
            return format!("{text} +{} more blocks", vector.blocks().len() - index);
        }
        if index > 0 {
            text.push_str(if output.is_some() { " " } else { between });
        }
        text.extend(output.map(|output| format!("{}:", spell(&outputs[output]))));
        text.extend(["(", &listed(block, states, most), ")"]);
        most = most.saturating_sub(block.len());
    }
    text
}

/// Reads blocks in round or square brackets. The outputs before them are optional and not kept.
/// Commas may part states or blocks, and a state outside brackets is a block of its own.
pub fn read_vector(text: &str, states: &Names<StateId>) -> Result<Vector, ReadError> {
    let mut cursor = Cursor::new(text);
    let mut vector = Vector::default();
    while !cursor.at_end() {
        if cursor.eat(",") {
            continue;
        }
        let brackets = [("(", ")"), ("[", "]")];
        let Some((_, close)) = brackets.into_iter().find(|(open, _)| cursor.eat(open)) else {
            let name = cursor.name("a block of states in brackets, like (A B)")?;
            let is_filler = name.text == "vs" && states.find("vs").is_none();
            if !cursor.eat(":") && !is_filler {
                vector.push(None, states_named(&name, states)?);
            }
            continue;
        };
        let mut block = Vec::new();
        while !cursor.eat(close) {
            if !cursor.eat(",") {
                let name = cursor.name(&format!("a state or `{close}`"))?;
                block.extend(states_named(&name, states)?);
            }
        }
        vector.push(None, block);
    }
    Ok(vector)
}

/// One state, or several of one letter each written together, as in `ABD`.
fn states_named(name: &Name<'_>, states: &Names<StateId>) -> Result<Vec<StateId>, ReadError> {
    let whole = known_state(states, &name.text, name.span.clone());
    whole.map(|state| vec![state]).or_else(|error| {
        let letters = name.text.chars().map(|c| states.find(&c.to_string()));
        letters.collect::<Option<_>>().ok_or(error)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::testing::trees;

    #[test]
    fn vectors_are_read_as_people_type_them() {
        let machine = trees();
        let names = (machine.states(), machine.outputs());
        for text in [
            "(A B)(C)",
            "0:(A B) 1:(C)",
            "(AB)(C)",
            "[A, B], [C]",
            "AB C",
            "(A B) vs (C)",
        ] {
            let vector = read_vector(text, machine.states()).unwrap();
            assert_eq!(write_vector(&vector, names, "", 9), "(A B)(C)", "{text}");
            assert_eq!(
                write_vector(&vector, names, "", 1),
                "(A +1 more) +1 more blocks"
            );
        }
        for (text, cause) in [("(A E)", "no state `E`"), ("(A", "a state or `)`")] {
            let error = read_vector(text, machine.states()).unwrap_err();
            assert!(error.problems[0].cause.contains(cause), "{error:?}");
        }
    }
}
