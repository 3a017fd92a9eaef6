//! Writing an unfolding as TOML while it is worked out, so that its transitions are never held.

use std::io::{self, Write};

use crate::engine::efsm::Unfolder;
use crate::engine::model::efsm::{Action, Efsm, EfsmTransition, Type, Value};
use crate::engine::model::{StateId, ids};
use crate::format::notation::in_quotes;
use crate::format::toml::{declare, string};

/// A name in quotes, with gaps for values.
#[derive(Default)]
struct Pattern {
    /// The text before each gap.
    gaps: Vec<(String, Type)>,
    end: String,
}

impl Pattern {
    /// Adds text, escaped for a quoted name inside a TOML string in single quotes.
    fn text(&mut self, text: &str) {
        let quoted = in_quotes(text);
        self.end += &quoted[1..quoted.len() - 1].replace('\'', r"\u{27}");
    }

    /// Adds `name(…)`, with a gap after each label.
    fn call(&mut self, name: &str, labels: impl Iterator<Item = (String, Type)>) {
        self.text(name);
        let before = self.gaps.len();
        for (label, of_type) in labels {
            self.text(if self.gaps.len() == before { "(" } else { "," });
            self.text(&label);
            self.gaps.push((std::mem::take(&mut self.end), of_type));
        }
        self.text(if self.gaps.len() == before { "" } else { ")" });
    }

    fn of_state(machine: &Efsm, state: StateId) -> Self {
        let (mut pattern, vocabulary) = (Self::default(), &machine.vocabulary);
        let variables = vocabulary.variable_names.iter().zip(&vocabulary.variables);
        let labels =
            variables.map(|(name, variable)| (format!("{name}="), variable.domain.of_type()));
        pattern.call(&machine.states[state], labels);
        pattern
    }

    fn of_answer(machine: &Efsm, transition: &EfsmTransition) -> Self {
        let (mut pattern, vocabulary, mut between) = (Self::default(), &machine.vocabulary, "");
        let type_of = |name| vocabulary.type_of(name, Some(transition.event));
        for action in &transition.actions {
            if let Action::Output { signal, arguments } = action {
                pattern.text(std::mem::replace(&mut between, ", "));
                let labels =
                    (arguments.iter()).map(|argument| (String::new(), argument.of_type(&type_of)));
                pattern.call(&vocabulary.signals[*signal], labels);
            }
        }
        pattern
    }

    #[inline]
    fn fill(&self, values: impl Iterator<Item = Value>, out: &mut Vec<u8>) {
        for ((before, of_type), value) in self.gaps.iter().zip(values) {
            out.extend_from_slice(before.as_bytes());
            match (of_type, value) {
                (Type::Boolean, 0) => out.extend_from_slice(b"false"),
                (Type::Boolean, _) => out.extend_from_slice(b"true"),
                (Type::Integer, 0..=9) => out.push(b'0' + value as u8),
                _ => out.extend_from_slice(itoa::Buffer::new().format(value).as_bytes()),
            }
        }
        out.extend_from_slice(self.end.as_bytes());
    }
}

/// `unfolder` has explored `machine` already, and met no error.
pub fn write_unfolded(
    machine: &Efsm,
    unfolder: &mut Unfolder,
    out: &mut impl Write,
) -> io::Result<()> {
    const CHUNK: usize = 1 << 16;
    let states = machine
        .states
        .ids()
        .map(|state| Pattern::of_state(machine, state));
    let answers = machine
        .transitions
        .iter()
        .map(|transition| Pattern::of_answer(machine, transition));
    let inputs = unfolder.alphabet().names().iter().map(|name| {
        let mut pattern = Pattern::default();
        pattern.text(name);
        format!("\" : \"{}\" / \"", pattern.end)
    });
    let (states, answers): (Vec<_>, Vec<_>) = (states.collect(), answers.collect());
    let inputs: Vec<_> = inputs.collect();

    let initial = unfolder.configuration(StateId::new(0));
    writeln!(
        out,
        "kind = \"mealy\"\ninitial = {}",
        string(&initial.name(machine))
    )?;
    if let Some(output) = &machine.default_output {
        writeln!(out, "default_output = {}", string(output))?;
    }
    writeln!(out, "transitions = [")?;
    let (mut values, mut head, mut text) = (initial.values, Vec::new(), Vec::new());
    for source in ids(unfolder.found()) {
        head.clear();
        let expanded = unfolder.replay(source, |input, step| {
            if head.is_empty() {
                head.extend_from_slice(b"  '\"");
                let state = machine.transition(step.transition).source;
                states[state.index()].fill(step.source_values().iter().copied(), &mut head);
                head.extend_from_slice(b"\" -> \"");
            }
            text.extend_from_slice(&head);
            let state = step.target_values(&mut values);
            states[state.index()].fill(values.iter().copied(), &mut text);
            text.extend_from_slice(inputs[input.index()].as_bytes());
            answers[step.transition.index()].fill(step.arguments(), &mut text);
            text.extend_from_slice(b"\"',\n");
        });
        expanded.map_err(|error| io::Error::other(error.defect.describe(machine)))?;
        if text.len() >= CHUNK {
            out.write_all(&text)?;
            text.clear();
        }
    }
    out.write_all(&text)?;
    writeln!(out, "]")?;
    declare("inputs", unfolder.alphabet().names(), out)
}
