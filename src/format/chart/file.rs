//! Reading the machine file of a statechart.

use itertools::Itertools;
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use super::notation;
use crate::engine::model::chart::{Chart, Shape, Statement, Tree};
use crate::engine::model::{Names, StateId};
use crate::format::efsm::{self, Inputs, Variables};
use crate::format::notation::Cursor;
use crate::format::toml::{Declared, Document, Nothing, OneOrMany, Text};
use crate::format::{ReadError, Span, draft};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(rename = "kind")]
    _kind: IgnoredAny,
    initial: Option<Spanned<OneOrMany>>,
    on_initial: Option<Spanned<String>>,
    transitions: Vec<Spanned<String>>,
    states: Declared<Entry>,
    inputs: Inputs,
    outputs: Declared<Nothing>,
    variables: Variables,
    choices: Declared<Nothing>,
}

#[derive(Default, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "`{}`, or `{ children = [...] }` and the like"
)]
struct Entry {
    children: Vec<Spanned<Text>>,
    parallel: Vec<Spanned<Text>>,
    #[serde(rename = "final")]
    is_final: bool,
    history: Option<Depth>,
    initial: Option<Spanned<OneOrMany>>,
    on_initial: Option<Spanned<String>>,
    entry: Option<Spanned<String>>,
    exit: Option<Spanned<String>>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Depth {
    #[serde(alias = "Shallow", alias = "SHALLOW")]
    Shallow,
    #[serde(alias = "Deep", alias = "DEEP")]
    Deep,
}

impl Entry {
    fn shape(&self) -> Result<Shape, &'static str> {
        let deep = self.history == Some(Depth::Deep);
        let given = [
            (!self.children.is_empty(), Shape::Or),
            (!self.parallel.is_empty(), Shape::And),
            (self.is_final, Shape::Final),
            (self.history.is_some(), Shape::History { deep }),
        ];
        match given
            .iter()
            .filter(|&&(is_given, _)| is_given)
            .at_most_one()
        {
            Err(_) => Err("a state has only one of `children`, `parallel`, `final` and `history`"),
            Ok(_) if self.history.is_some() && (self.entry.is_some() || self.exit.is_some()) => {
                Err("a history state is never active, so it has no `entry` or `exit`")
            }
            Ok(only) => Ok(only.map_or(Shape::Basic, |&(_, shape)| shape)),
        }
    }
}

/// Whether the file says that it holds a statechart, or nests states without naming a kind.
pub(in crate::format) fn is_meant(document: &Document<'_>) -> bool {
    let nests = || {
        let states = document.get("states").and_then(|states| states.as_table());
        let mut entries = (states.into_iter().flatten()).map(|(_, entry)| entry.get_ref());
        entries.any(|entry| entry.get("children").or(entry.get("parallel")).is_some())
    };
    document
        .kind()
        .map_or_else(nests, |(kind, _)| kind == "statechart")
}

pub(in crate::format) fn read(
    document: Document<'_>,
    notes: &mut Vec<String>,
) -> Result<Chart, ReadError> {
    let text = document.text;
    let file: File = document.fields()?;
    let mut chart = Chart::of(Outline::of(&file, text)?.tree()?);
    chart.vocabulary = efsm::vocabulary(&file.inputs, &file.outputs, &file.variables)?;
    chart.declared_inputs = chart.vocabulary.events.ids().collect();
    chart.choices = file.choices.names().collect();
    ReadError::gather(file.transitions.iter().map(|line| {
        let transition = within(line, text, |line| notation::transition(line, &mut chart))?;
        chart.transitions.push(transition);
        Ok(())
    }))?;
    ReadError::gather(file.states.0.iter().map(|(name, entry)| {
        let state = notation::state(&chart, name.get_ref(), name.span())?;
        chart.behaviours[state.index()].entry = actions(&entry.entry, text, &mut chart)?;
        chart.behaviours[state.index()].exit = actions(&entry.exit, text, &mut chart)?;
        default(state, (&entry.initial, &entry.on_initial), text, &mut chart)
    }))?;
    default(
        Tree::ROOT,
        (&file.initial, &file.on_initial),
        text,
        &mut chart,
    )?;
    if file.initial.is_none() {
        let first = chart.tree.children(Tree::ROOT)[0];
        let first = chart
            .transitions
            .first()
            .map_or(first, |transition| transition.source);
        let set = chart.set_default(Tree::ROOT, vec![first]);
        set.map_err(|why| ReadError::at(0..0, why.to_string()))?;
        notes.push(format!(
            "{}; took {}",
            draft::UNMARKED_INITIAL,
            chart.tree.name(first)
        ));
    }
    check_parameters(&file, &chart)?;
    Ok(chart)
}

/// Runs a reader on a string of the file, and gives its problems their place there.
fn within<'a, T>(
    string: &'a Spanned<String>,
    text: &str,
    reader: impl FnOnce(&'a str) -> Result<T, ReadError>,
) -> Result<T, ReadError> {
    reader(string.get_ref()).map_err(|error| error.inside(string.get_ref(), string.span(), text))
}

fn actions(
    given: &Option<Spanned<String>>,
    text: &str,
    chart: &mut Chart,
) -> Result<Vec<Statement>, ReadError> {
    let read = |given| within(given, text, |given| notation::actions(given, chart));
    given.as_ref().map_or(Ok(Vec::new()), read)
}

fn default(
    state: StateId,
    (initial, on_initial): (&Option<Spanned<OneOrMany>>, &Option<Spanned<String>>),
    text: &str,
    chart: &mut Chart,
) -> Result<(), ReadError> {
    let has_default = matches!(chart.tree.shape(state), Shape::Or | Shape::History { .. });
    if let Some(given) = on_initial.as_ref().filter(|_| !has_default) {
        let cause = "only a state with `children` or `history` has `on_initial`";
        return Err(ReadError::at(given.span(), cause));
    }
    chart.behaviours[state.index()].on_default = actions(on_initial, text, chart)?;
    let Some(initial) = initial else {
        return Ok(());
    };
    let names = initial.get_ref().0.iter();
    let targets = names.map(|name| notation::state(chart, name, initial.span()));
    let set = chart.set_default(state, targets.collect::<Result<_, _>>()?);
    set.map_err(|why| ReadError::at(initial.span(), why.to_string()))
}

/// A transition on an input with parameters needs their values, so no other event may set it off.
fn check_parameters(file: &File, chart: &Chart) -> Result<(), ReadError> {
    let completing = chart
        .tree
        .states()
        .filter(|&state| chart.can_complete(state));
    let completions = completing.map(|state| chart.completion(state));
    let named = completions.filter_map(|name| {
        chart
            .vocabulary
            .events
            .find(&name)
            .map(|event| (name, event))
    });
    let mut clashes = chart.caught_by_others().chain(named);
    let Some((other, input)) =
        clashes.find(|(_, input)| !chart.vocabulary.parameters(*input).is_empty())
    else {
        return Ok(());
    };
    let cause =
        format!("this input has parameters, but `{other}` would count as it too; rename one");
    Err(ReadError::at(file.inputs.0[input.index()].0.span(), cause))
}

/// The states in the order in which the file first names them, before they are put in a tree.
#[derive(Default)]
struct Outline {
    names: Names<StateId>,
    states: Vec<Outlined>,
}

struct Outlined {
    span: Span,
    shape: Shape,
    children: Vec<StateId>,
    parent: Option<StateId>,
}

impl Outline {
    fn of(file: &File, text: &str) -> Result<Self, ReadError> {
        let mut outline = Self::default();
        for (name, _) in &file.states.0 {
            outline.state(name.get_ref(), name.span());
        }
        for (name, entry) in &file.states.0 {
            let state = outline.state(name.get_ref(), name.span());
            let shape = entry
                .shape()
                .map_err(|cause| ReadError::at(name.span(), cause))?;
            outline.states[state.index()].shape = shape;
            for name in entry.children.iter().chain(&entry.parallel) {
                let child = outline.state(&name.get_ref().0, name.span());
                if let Some(other) = outline.states[child.index()].parent.replace(state) {
                    let cause = format!("this state is inside `{}` already", &outline.names[other]);
                    return Err(ReadError::at(name.span(), cause));
                }
                outline.states[state.index()].children.push(child);
            }
        }
        ReadError::gather(file.transitions.iter().map(|line| {
            let ends = within(line, text, |line| notation::ends(&mut Cursor::new(line)))?;
            for name in std::iter::once(ends.source).chain(ends.targets) {
                outline.state(&name.text, line.span());
            }
            Ok(())
        }))?;
        if let Some(initial) = file.initial.as_ref().filter(|_| outline.states.is_empty()) {
            for name in &initial.get_ref().0 {
                outline.state(name, initial.span());
            }
        }
        Ok(outline)
    }

    fn state(&mut self, name: &str, span: Span) -> StateId {
        let state = self.names.intern(name);
        if state.index() == self.states.len() {
            self.states.push(Outlined {
                span,
                shape: Shape::Basic,
                children: Vec::new(),
                parent: None,
            });
        }
        state
    }

    fn tree(&self) -> Result<Tree, ReadError> {
        let error =
            |state: StateId, cause| ReadError::at(self.states[state.index()].span.clone(), cause);
        let top = self
            .names
            .ids()
            .filter(|state| self.states[state.index()].parent.is_none());
        let mut pending = top.rev().map(|state| (state, Tree::ROOT)).collect_vec();
        let mut tree = Tree::default();
        while let Some((state, parent)) = pending.pop() {
            let declared = &self.states[state.index()];
            let added = tree.add(&self.names[state], declared.shape, parent);
            let added = added.map_err(|why| error(state, why.to_string()))?;
            pending.extend(declared.children.iter().rev().map(|&child| (child, added)));
        }
        if let Some(lost) = self
            .names
            .ids()
            .find(|&state| tree.find(&self.names[state]).is_none())
        {
            return Err(error(
                lost,
                "this state is in a circle of states that hold each other".into(),
            ));
        }
        tree.check()
            .map_err(|(state, why)| match self.names.find(tree.name(state)) {
                Some(state) => error(state, why.to_string()),
                None => ReadError::at(0..0, why.to_string()),
            })?;
        Ok(tree)
    }
}
