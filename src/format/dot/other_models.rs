//! Graphs that draw something more than a plain machine, and would be misread as one.

use itertools::Itertools;

use super::labels::{inputs_only, without_entities};
use super::nesting::STATECHART;
use super::read::{Drawing, Label};
use super::value::Value;
use crate::format::ReadError;
use crate::format::error::span_of;
use crate::format::label::has_guard_or_assignment;

const IF_NAMES: &str = "If the labels are plain names, say so in the graph: `kind=mealy`, \
                        `kind=moore` or `kind=acceptor`";

impl Drawing<'_> {
    fn refuse(&self, found: Option<Value<'_>>, cause: impl Into<String>) -> Result<(), ReadError> {
        found.map_or(Ok(()), |value| {
            Err(ReadError::at(span_of(value.raw, self.text), cause))
        })
    }

    fn first_label(&self, test: impl Fn(&str) -> bool) -> Option<Value<'_>> {
        let fits = |label: &&Label<'_>| test(&without_entities(&label.text));
        self.labels().find(fits).map(|label| label.value)
    }

    pub fn refuse_placeholders(&self) -> Result<(), ReadError> {
        let mut values = self.labels().map(|label| label.value);
        self.refuse(
            values.find(|value| value.has_placeholder("ETHG")),
            r"Graphviz puts names in place of `\E`, `\T`, `\H` and `\G`; write this label out",
        )
    }

    /// `title` is the label of the graph itself.
    pub fn refuse_other_models(&self, title: Option<Value<'_>>) -> Result<(), ReadError> {
        self.refuse(
            self.first_label(has_guard_or_assignment),
            format!(
                "this label has a guard or an assignment, so the graph draws an extended machine \
                 (EFSM), which is not read from DOT; write it in TOML with `kind = \"efsm\"`. \
                 {IF_NAMES}"
            ),
        )?;
        self.refuse(
            self.overlapping_formula(),
            format!(
                "the labels are Boolean guards, of which several can hold at once, and not \
                 inputs. {IF_NAMES}"
            ),
        )?;
        let names_acceptance = |title: &Value<'_>| {
            ["Büchi", "Inf(", "Fin("]
                .iter()
                .any(|word| title.raw.contains(word))
        };
        self.refuse(
            title.filter(names_acceptance),
            "this is an automaton on infinite words, which is not read",
        )?;
        let mut labels = self.states.nodes.iter().filter_map(|node| node.label);
        self.refuse(
            labels.find(|&label| has_state_actions(label)),
            format!("this state has entry or exit actions, {STATECHART}. {IF_NAMES}"),
        )?;
        if self.first_label(|text| !rewrites(text)).is_none() {
            self.refuse(
                self.first_label(rewrites),
                format!(
                    "the labels rewrite a stack or a tape: this is a pushdown automaton or a \
                     Turing machine. {IF_NAMES}"
                ),
            )?;
        }
        if self
            .first_label(|text| !has_chance(text) && !text.ends_with(":1"))
            .is_none()
        {
            self.refuse(
                self.first_label(has_chance),
                "the transitions have probabilities: this is a stochastic model",
            )?;
        }
        Ok(())
    }

    /// A label such as `p & !q`, unless each input gives all the signals a value: then no two
    /// overlap, and each is a symbol like any other.
    fn overlapping_formula(&self) -> Option<Value<'_>> {
        const NOT: [char; 3] = ['!', '¬', '~'];
        const AND: [char; 2] = ['&', '∧'];
        const OR: [char; 2] = ['|', '∨'];
        self.first_label(|text| text.contains(NOT) || text.contains(AND))?;
        let entries = self.labels().flat_map(|label| {
            let entries = match label.text.contains('/') {
                true => self.dialect.entries(&label.text),
                false => inputs_only(&label.text),
            };
            (entries.into_iter()).map(|entry| (without_entities(entry.input), label.value))
        });
        let inputs = entries.unique_by(|(input, _)| input.clone()).collect_vec();
        let signals = |input: &str| {
            let parts = input.split(|c| NOT.contains(&c) || AND.contains(&c) || OR.contains(&c));
            let names = parts.map(|part| part.trim_matches([' ', '(', ')']).to_owned());
            names
                .filter(|name| !name.is_empty())
                .sorted()
                .dedup()
                .collect_vec()
        };
        let all = inputs.iter().map(|(input, _)| signals(input)).collect_vec();
        if all.iter().all_equal() && !inputs.iter().any(|(input, _)| input.contains(OR)) {
            return None;
        }
        // Alone, `!a` is an output of a transition system, and `save & quit` is prose.
        let uses = all.iter().flatten().counts();
        let has_true = inputs.iter().any(|(input, _)| input == "1");
        let is_formula = |input: &str, signals: &[String]| {
            let (negates, joins) = (input.contains(NOT), input.contains(AND));
            let is_shared = signals.iter().any(|signal| uses[signal] > 1);
            match signals {
                [] => false,
                [_] => input.starts_with(NOT) && has_true && is_shared,
                _ => negates && (joins || input.contains(OR)) || joins && (has_true || is_shared),
            }
        };
        let mut each = inputs.iter().zip(&all);
        let found = each.find(|((input, _), signals)| is_formula(input, signals));
        found.map(|((_, value), _)| *value)
    }
}

/// As Stateless, pytransitions and UML write them.
fn has_state_actions(label: Value<'_>) -> bool {
    const OPENINGS: [&str; 6] = [
        "entry /", "entry/", "exit /", "exit/", "- enter:", "- exit:",
    ];
    label.raw.bytes().any(|byte| b"/:".contains(&byte)) && {
        let text = label.text();
        let mut below_name = text.split(['\n', '|']).skip(1).map(str::trim);
        below_name.any(|line| OPENINGS.iter().any(|opening| line.starts_with(opening)))
    }
}

/// `a, Z → AZ` or `a → b, R`.
fn rewrites(label: &str) -> bool {
    label.contains(',') && (label.contains('→') || label.contains("->"))
}

fn has_chance(label: &str) -> bool {
    let (_, chance) = label.rsplit_once(':').unwrap_or_default();
    let in_range = |number: f64| (0.0..=1.0).contains(&number);
    chance.contains('.') && chance.trim().parse().is_ok_and(in_range)
}
