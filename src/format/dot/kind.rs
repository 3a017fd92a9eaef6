//! Which kind of machine a graph draws.

use super::read::{Drawing, Label};
use crate::engine::model::{ACCEPT, Builder, Kind};
use crate::format::error::span_of;
use crate::format::{ReadError, draft};

impl Drawing<'_> {
    /// Sets the kind, and the outputs or the accepting flags of the states.
    pub fn settle_kind(
        &self,
        builder: &mut Builder,
        declared: Option<Kind>,
        notes: &mut Vec<String>,
    ) -> Result<(), ReadError> {
        let states = &self.states;
        let has_output = |label: &&Label<'_>| {
            self.dialect
                .entries(&label.text)
                .iter()
                .any(|e| e.output.is_some())
        };
        let with_output = self.labels().filter(has_output).count();
        let accepting = || states.double_circles().chain(states.left.iter().copied());
        let written = declared
            .is_none()
            .then(|| states.written_outputs())
            .flatten();
        let marks_states = written.is_some() || accepting().next().is_some();
        // Where the states say something, a slash on a few edges is only part of an input.
        let is_mealy = with_output
            > if marks_states {
                self.labels().count() / 2
            } else {
                0
            };
        let (kind, outputs) = match (declared, written) {
            (Some(Kind::Moore), _) => (Kind::Moore, states.partly_written_outputs()),
            (Some(kind), _) => (kind, Vec::new()),
            (None, Some(_)) if is_mealy => {
                let span = self
                    .labels()
                    .find(has_output)
                    .map(|l| span_of(l.value.raw, self.text));
                return Err(ReadError::at(
                    span.unwrap_or_default(),
                    format!(
                        "{}; if the states' labels are only names, add `kind=mealy` to the graph",
                        draft::TWO_KINDS_OF_OUTPUT
                    ),
                ));
            }
            (None, None) if is_mealy => (Kind::Mealy, Vec::new()),
            (None, Some(outputs)) => (Kind::Moore, outputs),
            (None, None) if marks_states => (Kind::Acceptor, Vec::new()),
            (None, None) => match states.guessed_outputs() {
                Some((outputs, place)) => {
                    notes.push(format!(
                        "the edges have no outputs; took {place} as its output"
                    ));
                    (Kind::Moore, outputs)
                }
                None => {
                    builder.without_outputs = true;
                    (Kind::Acceptor, Vec::new())
                }
            },
        };
        if kind != Kind::Mealy
            && declared.is_none()
            && let Some(label) = self.labels().find(has_output)
        {
            notes.push(format!(
                "took the slash in `{}` as part of an input",
                label.text
            ));
        }
        if kind != Kind::Acceptor && states.double_circles().nth(1).is_some() {
            notes.push(
                "the double circles are not used: only an acceptor has accepting states".into(),
            );
        }
        builder.kind = kind;
        for (state, output) in builder.states.ids().zip(outputs) {
            let output = builder.outputs.intern(&output);
            builder.set_state_output(state, output);
        }
        if kind == Kind::Acceptor {
            accepting().for_each(|state| builder.set_state_output(state, ACCEPT));
        }
        Ok(())
    }
}
