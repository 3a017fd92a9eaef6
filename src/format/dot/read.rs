//! From a graph to the machine that its author meant.

use std::borrow::Cow;

use itertools::Itertools;

use super::graph::{Edge, Graph, LabelId};
use super::labels::{Dialect, Entry, decoded, inputs_only, without_entities};
use super::nesting::refuse_nesting;
use super::nodes::{NAMES, States, marks};
use super::parser::parse;
use super::value::{Style, Value};
use crate::engine::model::{Automaton, Builder, InputId, Kind, Names, OutputId, Transition};
use crate::format::error::span_of;
use crate::format::label::{is_acceptors_empty_move, is_empty_move, listed};
use crate::format::{ReadError, draft};

const INTERNAL: &str = " [internal]";

/// The inputs and outputs that a label stands for.
type Meaning = Vec<(Option<InputId>, OutputId)>;

pub(super) struct Label<'a> {
    pub value: Value<'a>,
    pub text: Cow<'a, str>,
}

pub(super) struct Drawing<'a> {
    pub text: &'a str,
    pub states: States<'a>,
    /// By id; `None` for those that only a start arrow carries.
    labels: Vec<Option<Label<'a>>>,
    pub dialect: Dialect,
    /// Whether the graph says what kind of machine it draws, so that its labels are plain names.
    is_declared: bool,
    declared_inputs: Names<InputId>,
}

pub(in crate::format) fn read(text: &str, notes: &mut Vec<String>) -> Result<Automaton, ReadError> {
    let mut graph = parse(text)?;
    let mut builder = Builder::new(Kind::Mealy);
    let mut declared = None;
    for key in draft::DECLARATIONS {
        if let Some(value) = graph.attributes.get(key) {
            let plain = without_entities(&value.text()).into_owned();
            draft::declare(&mut builder, key, &plain, span_of(value.raw, text))?;
            declared = declared.or((key == "kind").then_some(builder.kind));
        }
    }
    if let Some(edge) = graph.replaced {
        let [source, target] = [edge.source, edge.target].map(|end| &graph.names.names[end]);
        let why = if graph.is_strict {
            "the graph is `strict`"
        } else {
            "they have one `key`"
        };
        notes.push(format!(
            "as in Graphviz, a later edge from {source} to {target} replaces an earlier one, since {why}"
        ));
    }
    let labels_name = graph.attributes.get(NAMES).is_some_and(|by| by.is("shown"));
    let title = graph.attributes.get("label").copied();
    let mut drawing = Drawing::of(&mut graph, declared, builder.inputs.clone())?;
    drop(graph);
    drawing.refuse_placeholders()?;
    if declared.is_none() {
        drawing.refuse_other_models(title)?;
    }
    builder.states = match labels_name {
        true => drawing
            .states
            .names_in_labels(declared == Some(Kind::Moore))?,
        false => drawing.states.names()?,
    };
    drawing.settle_kind(&mut builder, declared, notes)?;
    builder.initial = (drawing.states).initial(builder.kind == Kind::Acceptor, notes);

    let edges = std::mem::take(&mut drawing.states.edges);
    let Some(list) = drawing.first_list(builder.kind) else {
        drawing.add_transitions(edges, &mut builder, false, notes)?;
        drop(drawing);
        return draft::finish(builder, notes);
    };
    // `a, b` is mostly two inputs, but may be one that is made of two signals.
    let build = |commas_list| {
        let (mut builder, mut notes) = (builder.clone(), Vec::new());
        drawing.add_transitions(edges.clone(), &mut builder, commas_list, &mut notes)?;
        Ok::<_, ReadError>((draft::finish(builder, &mut notes)?, notes))
    };
    let (mut reading, mut taken) = (build(true)?, "a list of inputs");
    if builder.kind != Kind::Acceptor && !reading.0.is_deterministic() {
        let whole = build(false)?;
        if whole.0.is_deterministic() {
            (reading, taken) = (whole, "one input, since a list would be nondeterministic");
        }
    }
    notes.push(format!("took `{list}` and its like as {taken}"));
    notes.extend(reading.1);
    Ok(reading.0)
}

impl<'a> Drawing<'a> {
    fn of(
        graph: &mut Graph<'a>,
        declared: Option<Kind>,
        declared_inputs: Names<InputId>,
    ) -> Result<Self, ReadError> {
        let has_output = |label: &Value<'_>| label.raw.contains('/');
        let slashed = declared.is_none() && graph.labels.iter().all(has_output);
        let marks = marks(graph, slashed && !graph.labels.is_empty());
        refuse_nesting(graph, &marks, declared.is_some())?;
        let states = States::of(graph, &marks);
        let mut labels: Vec<_> = graph.labels.iter().map(|_| None).collect();
        for id in states.edges.iter().filter_map(|edge| edge.label) {
            labels[id.index()].get_or_insert_with(|| {
                let value = graph.labels[id.index()];
                let mut text = value.text();
                // So pytransitions marks a loop on which the state is not left.
                if declared.is_none() && text.contains(INTERNAL) {
                    text = text.replace(INTERNAL, "").into();
                }
                Label { value, text }
            });
        }
        let all = || labels.iter().flatten();
        let two_lines = |label: &Label<'_>| {
            label.value.style == Style::Html && label.text.trim().lines().count() == 2
        };
        let slash_above = |label: &Label<'_>| label.text.lines().take(1).any(|l| l.contains('/'));
        let dialect = Dialect {
            spaced_slash: all().all(|label| label.text.contains(" / ")),
            output_below: all().all(two_lines) && !all().all(slash_above),
        };
        Ok(Self {
            text: graph.text,
            states,
            labels,
            dialect,
            is_declared: declared.is_some(),
            declared_inputs,
        })
    }

    pub fn labels(&self) -> impl Iterator<Item = &Label<'a>> {
        self.labels.iter().flatten()
    }

    fn entries<'l>(&self, label: &'l Label<'_>, kind: Kind) -> Vec<Entry<'l>> {
        match kind {
            Kind::Mealy => self.dialect.entries(&label.text),
            Kind::Moore | Kind::Acceptor if self.is_declared => inputs_only(&label.text),
            Kind::Moore | Kind::Acceptor => {
                let entries = inputs_only(&label.text).into_iter();
                entries.flat_map(Entry::alternatives).collect()
            }
        }
    }

    /// The first input that could be a list of inputs.
    fn first_list(&self, kind: Kind) -> Option<&str> {
        let labels = self.labels().filter(|label| label.text.contains(','));
        let entries = labels.flat_map(|label| self.entries(label, kind));
        (entries.map(|entry| entry.input))
            .find(|input| inputs_in(input, &self.declared_inputs).len() > 1)
    }

    fn meaning(
        &self,
        label: &Label<'_>,
        commas_list: bool,
        builder: &mut Builder,
        doubts: &mut [Option<String>; 3],
    ) -> Meaning {
        let [silent, several, empty] = doubts;
        let (entries, text) = (self.entries(label, builder.kind), &label.text);
        if entries.len() > 1 && !text.contains('\n') {
            several.get_or_insert_with(|| {
                format!("took `{text}` and its like as several transitions")
            });
        }
        let mut pairs = Vec::new();
        for Entry { input, output } in entries {
            let mut output_id = OutputId::default();
            if builder.kind == Kind::Mealy {
                output_id = builder.outputs.intern(&decoded(output.unwrap_or_default()));
                if output.is_none() {
                    silent.get_or_insert_with(|| {
                        format!("labels with no output, such as `{text}`, are silent")
                    });
                }
            }
            for input in if commas_list {
                inputs_in(input, &self.declared_inputs)
            } else {
                vec![input]
            } {
                // A number, as in `&#949;`, makes the letter an ordinary symbol.
                let spelled = if input.starts_with("&#") {
                    input.into()
                } else {
                    decoded(input)
                };
                let mut takes_none = is_empty_move(&spelled);
                if !takes_none
                    && builder.kind == Kind::Acceptor
                    && is_acceptors_empty_move(&spelled)
                {
                    empty.get_or_insert_with(|| format!("took `{spelled}` as an empty move"));
                    takes_none = true;
                }
                let input = (!takes_none).then(|| builder.inputs.intern(&decoded(input)));
                pairs.push((input, output_id));
            }
        }
        pairs
    }

    fn add_transitions(
        &self,
        mut edges: Vec<Edge>,
        builder: &mut Builder,
        commas_list: bool,
        notes: &mut Vec<String>,
    ) -> Result<(), ReadError> {
        let mut doubts = Default::default();
        let meanings = self.labels.iter().map(|label| {
            let meaning = |label| self.meaning(label, commas_list, builder, &mut doubts);
            label.as_ref().map(meaning).unwrap_or_default()
        });
        let mut meanings = meanings.collect_vec();
        notes.extend(doubts.into_iter().flatten());

        if let Some(bare) = edges.iter().find(|edge| edge.label.is_none()) {
            let has_labels = self.labels().next().is_some();
            let accepts = self.is_declared || !builder.state_outputs.is_empty();
            match builder.kind {
                Kind::Acceptor if accepts && has_labels => {
                    notes.push("took the edges that have no label as empty moves".into());
                }
                _ if has_labels && builder.kind != Kind::Acceptor => {
                    return Err(bare.error(
                        "this edge has no label, so it is no transition; add \
                         `[label=\"input / output\"]`",
                    ));
                }
                _ => {
                    let to = &builder.states[bare.target];
                    notes.push(format!(
                        "an edge without a label is an input named after its target, as in `to {to}`"
                    ));
                    name_after_targets(&mut edges, &mut meanings, builder);
                }
            }
        }
        let empty_move = [(None, OutputId::default())];
        let pairs =
            |label: Option<LabelId>| label.map_or(&empty_move[..], |id| &meanings[id.index()]);
        let count = edges.iter().map(|edge| pairs(edge.label).len()).sum();
        draft::check_size(count, 0..0)?;
        let transition = |edge: Edge, (input, output)| Transition {
            source: edge.source,
            input,
            output,
            target: edge.target,
        };
        builder.transitions = if edges.iter().all(|edge| pairs(edge.label).len() == 1) {
            // An edge is as large as a transition, so this reuses the edges' memory.
            edges
                .into_iter()
                .map(|edge| transition(edge, pairs(edge.label)[0]))
                .collect()
        } else {
            let each = |edge: Edge| {
                pairs(edge.label)
                    .iter()
                    .map(move |&pair| transition(edge, pair))
            };
            edges.into_iter().flat_map(each).collect()
        };
        Ok(())
    }
}

/// The inputs of `a, b`, unless the graph has declared that as one.
fn inputs_in<'t>(text: &'t str, declared: &Names<InputId>) -> Vec<&'t str> {
    match listed(text) {
        several if several.len() > 1 && declared.find(&decoded(text)).is_some() => vec![text],
        inputs => inputs,
    }
}

/// Gives each edge that has no label a new one, which means the input `to Target`.
fn name_after_targets(edges: &mut [Edge], meanings: &mut Vec<Meaning>, builder: &mut Builder) {
    let mut by_target = vec![None; builder.states.len()];
    for edge in edges.iter_mut().filter(|edge| edge.label.is_none()) {
        edge.label = Some(*by_target[edge.target.index()].get_or_insert_with(|| {
            let input = builder
                .inputs
                .intern(&format!("to {}", &builder.states[edge.target]));
            let output = match builder.kind {
                Kind::Mealy => builder.outputs.intern(""),
                Kind::Moore | Kind::Acceptor => OutputId::default(),
            };
            meanings.push(vec![(Some(input), output)]);
            LabelId::new(meanings.len() - 1)
        }));
    }
}
