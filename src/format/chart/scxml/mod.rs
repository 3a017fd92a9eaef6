//! SCXML whose conditions depend on integers and booleans only.

mod content;
mod data;
mod elements;
mod script;
mod send;
mod survey;
#[cfg(test)]
mod tests;
mod unevaluated;

use itertools::Itertools;
use roxmltree::Node;
use rustc_hash::FxHashMap;

use super::notation::{self, descriptor};
use crate::engine::model::StateId;
use crate::engine::model::chart::{COMPLETION, Chart, ChartTransition, Shape, Tree};
use crate::engine::model::efsm::VariableId;
use crate::format::xml::{self, error};
use crate::format::{ReadError, Span};
use script::Flags;
use survey::{NameSet, Survey};

struct Reader<'a, 'text> {
    survey: &'a Survey<'a, 'text>,
    /// The variables that are left out.
    idle: &'a NameSet<'a>,
    chart: Chart,
    flags: FxHashMap<VariableId, Flags>,
    /// [`Survey::own_events`], once a condition reads an event's data.
    own_events: Option<Vec<(String, bool)>>,
    notes: Vec<String>,
}

pub(in crate::format) fn read(text: &str, notes: &mut Vec<String>) -> Result<Chart, ReadError> {
    let document = xml::parse(text)?;
    let root = document.root_element();
    if tag(root) != "scxml" {
        return Err(error(root, "the outermost element of SCXML is <scxml>"));
    }
    let (tree, elements) = states(root)?;
    let survey = Survey::of(root)?;
    let without = |idle: &NameSet| {
        let mut reader = Reader {
            survey: &survey,
            idle,
            chart: Chart::of(tree.clone()),
            flags: FxHashMap::default(),
            own_events: None,
            notes: Vec::new(),
        };
        reader.all_states(&elements)?;
        Ok((reader.chart, reader.notes))
    };
    // Variables that decide nothing are still shown, as long as all of them can be worked out.
    let (chart, said) =
        without(&NameSet::new()).or_else(|why: ReadError| match survey.idle_data() {
            idle if idle.is_empty() => Err(why),
            idle => without(&idle),
        })?;
    notes.extend(said);
    super::note_choices(&chart, notes);
    Ok(chart)
}

fn tag<'a>(node: Node<'a, '_>) -> &'a str {
    node.tag_name().name()
}

/// Whether an element is SCXML's own, and not an editor's or a platform's.
fn is_own(node: Node) -> bool {
    let root = node.document().root_element();
    node.is_element() && node.tag_name().namespace() == root.tag_name().namespace()
}

fn own_children<'a, 'text>(
    node: Node<'a, 'text>,
) -> impl DoubleEndedIterator<Item = Node<'a, 'text>> {
    node.children().filter(|&child| is_own(child))
}

fn events<'a>(transition: Node<'a, '_>) -> impl Iterator<Item = &'a str> {
    transition
        .attribute("event")
        .unwrap_or_default()
        .split_whitespace()
        .map(descriptor)
}

fn span_of_attribute(node: Node, name: &str) -> Span {
    let attribute = node.attribute_node(name);
    attribute.map_or(node.range(), |attribute| attribute.range_value())
}

/// An attribute that is one of two words; tells whether it is the `unusual` one.
fn is_set_to(node: Node, name: &str, [usual, unusual]: [&str; 2]) -> Result<bool, ReadError> {
    match node
        .attribute(name)
        .map(|value| value.trim().to_lowercase())
    {
        Some(value) if value != usual && value != unusual => Err(ReadError::at(
            span_of_attribute(node, name),
            format!("expected `{usual}` or `{unusual}`"),
        )),
        value => Ok(value.as_deref() == Some(unusual)),
    }
}

/// The tree, and the element of each of its states.
fn states<'a, 'text>(root: Node<'a, 'text>) -> Result<(Tree, Vec<Node<'a, 'text>>), ReadError> {
    let inside = |element, state| own_children(element).rev().map(move |child| (child, state));
    let (mut tree, mut elements) = (Tree::default(), vec![root]);
    let mut pending = inside(root, Tree::ROOT).collect_vec();
    while let Some((element, parent)) = pending.pop() {
        let shape = match tag(element) {
            "state" => Shape::Or,
            "parallel" => Shape::And,
            "final" => Shape::Final,
            "history" => Shape::History {
                deep: is_set_to(element, "type", ["shallow", "deep"])?,
            },
            _ => continue,
        };
        // An id has no `#`, so this name is free.
        let unnamed = format!("{}#{}", tag(element), elements.len());
        let state = tree.add(
            element.attribute("id").map_or(&unnamed, str::trim),
            shape,
            parent,
        );
        pending.extend(inside(
            element,
            state.map_err(|why| error(element, why.to_string()))?,
        ));
        elements.push(element);
    }
    tree.check()
        .map_err(|(state, why)| error(elements[state.index()], why.to_string()))?;
    Ok((tree, elements))
}

/// Refuses an attribute that SCXML does not have there, which is mostly a slip of the pen.
fn check_attributes(node: Node, known: &[&str]) -> Result<(), ReadError> {
    let mut plain = node
        .attributes()
        .filter(|attribute| attribute.namespace().is_none());
    plain
        .find(|attribute| !known.contains(&attribute.name()))
        .map_or(Ok(()), |attribute| {
            let hint = match attribute.name() {
                "src" => ": no other file is loaded".into(),
                name => crate::format::did_you_mean(name, known.iter().copied()),
            };
            let cause = format!(
                "`{}` on <{}> is not read{hint}",
                attribute.name(),
                tag(node)
            );
            Err(ReadError::at(attribute.range_qname(), cause))
        })
}

impl Reader<'_, '_> {
    fn note(&mut self, node: Node, text: &str) {
        const MOST_NOTES: usize = 50;
        if self.notes.len() < MOST_NOTES {
            let line = node.document().text_pos_at(node.range().start).row;
            self.notes.push(format!("line {line}: {text}"));
        } else if self.notes.len() == MOST_NOTES {
            self.notes.push("and more of the like".into());
        }
    }

    /// `elements` are those of the tree's states.
    fn all_states(&mut self, elements: &[Node]) -> Result<(), ReadError> {
        if !self.idle.is_empty() {
            let names = self.idle.iter().map(|name| format!("`{name}`")).join(", ");
            (self.notes).push(format!(
                "no condition depends on this data, so it is left out: {names}"
            ));
        }
        self.declare_data(elements)?;
        let states = (0..).map(StateId::new).zip(elements);
        ReadError::gather(states.map(|(state, &element)| self.state(state, element)))?;
        let outermost = own_children(elements[0]).filter(|&node| tag(node) == "transition");
        ReadError::gather(outermost.map(|node| self.everywhere(node)))?;
        self.declare_inputs();
        Ok(())
    }

    /// An event that the chart raises may come from outside too, unless only a processor makes it.
    fn declare_inputs(&mut self) {
        let (raised, chart) = (self.chart.raised(), &mut self.chart);
        let names = &chart.vocabulary.events;
        let is_processors = |name| {
            ["error", COMPLETION]
                .iter()
                .any(|kind| elements::takes(kind, name))
        };
        let taken = chart
            .transitions
            .iter()
            .flat_map(|transition| &transition.events);
        let inputs = taken.filter(|&&event| raised[event.index()] && !is_processors(&names[event]));
        let all = inputs
            .chain(&chart.declared_inputs)
            .copied()
            .sorted()
            .dedup();
        chart.declared_inputs = all.collect();
    }

    fn state(&mut self, state: StateId, element: Node) -> Result<(), ReadError> {
        if state != Tree::ROOT {
            check_attributes(element, &["id", "initial", "type"])?;
        }
        let shape = self.chart.tree.shape(state);
        // Drafts of the recommendation said `initialstate`.
        for name in ["initial", "initialstate"]
            .into_iter()
            .filter(|&name| element.has_attribute(name))
        {
            self.set_default(state, element, name)?;
        }
        for child in own_children(element) {
            match tag(child) {
                "state" | "parallel" | "final" | "history" | "datamodel" => {}
                "donedata" if shape == Shape::Final => self.pass_over_payload(child)?,
                "transition" if shape.is_history() => self.default_transition(state, child)?,
                "initial" => match own_children(child).exactly_one() {
                    Ok(transition) => self.default_transition(state, transition)?,
                    Err(_) => return Err(error(child, "<initial> holds exactly one <transition>")),
                },
                "transition" if state == Tree::ROOT => {}
                "onentry" | "onexit" if state == Tree::ROOT || shape.is_history() => {
                    return Err(error(
                        child,
                        format!("<{}> cannot stand in <{}>", tag(child), tag(element)),
                    ));
                }
                "transition" => {
                    let transition = self.transition(state, child)?;
                    self.chart.transitions.push(transition);
                }
                "onentry" => {
                    let block = self.block(child)?;
                    self.chart.behaviours[state.index()].entry.extend(block);
                }
                "onexit" => {
                    let block = self.block(child)?;
                    self.chart.behaviours[state.index()].exit.extend(block);
                }
                _ => return Err(content::refusal(child)),
            }
        }
        Ok(())
    }

    fn named_states(&self, node: Node, attribute: &str) -> Result<Vec<StateId>, ReadError> {
        let names = node
            .attribute(attribute)
            .unwrap_or_default()
            .split_whitespace();
        names
            .map(|name| notation::state(&self.chart, name, span_of_attribute(node, attribute)))
            .collect()
    }

    fn set_default(
        &mut self,
        state: StateId,
        node: Node,
        attribute: &str,
    ) -> Result<(), ReadError> {
        let set = self
            .chart
            .set_default(state, self.named_states(node, attribute)?);
        set.map_err(|why| ReadError::at(span_of_attribute(node, attribute), why.to_string()))
    }

    fn default_transition(&mut self, state: StateId, node: Node) -> Result<(), ReadError> {
        check_attributes(node, &["target", "type"])?;
        self.chart.behaviours[state.index()].on_default = self.block(node)?;
        self.set_default(state, node, "target")
    }

    /// Some processors allow a transition on `<scxml>`. It is the last resort of each state there.
    fn everywhere(&mut self, node: Node) -> Result<(), ReadError> {
        let mut transition = self.transition(Tree::ROOT, node)?;
        transition.internal = false;
        let copies = self
            .chart
            .tree
            .children(Tree::ROOT)
            .iter()
            .map(|&source| ChartTransition {
                source,
                ..transition.clone()
            });
        self.chart.transitions.extend(
            copies.filter(|transition| self.chart.tree.shape(transition.source) != Shape::Final),
        );
        Ok(())
    }

    fn transition(&mut self, source: StateId, node: Node) -> Result<ChartTransition, ReadError> {
        check_attributes(node, &["event", "cond", "target", "type"])?;
        let targets = self.chart.targets(self.named_states(node, "target")?);
        let tree = &self.chart.tree;
        // Elsewhere the bare word `done` is an event like any other; here it catches completions.
        let catches_all =
            events(node).contains("done") && tree.states().any(|s| self.chart.can_complete(s));
        let names = events(node).chain(catches_all.then_some(COMPLETION));
        Ok(ChartTransition {
            source,
            targets: targets
                .map_err(|why| ReadError::at(span_of_attribute(node, "target"), why.to_string()))?,
            events: names
                .map(|name| self.chart.vocabulary.events.intern(name))
                .collect(),
            guard: (node.attribute("cond"))
                .filter(|text| !text.trim().is_empty())
                .map(|_| self.condition(node))
                .transpose()?,
            actions: self.block(node)?,
            internal: is_set_to(node, "type", ["external", "internal"])?,
        })
    }
}
