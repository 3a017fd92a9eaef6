//! What must be known of the whole document before any part of it can be read.

use std::collections::BTreeSet;

use itertools::Itertools;
use roxmltree::Node;
use rustc_hash::{FxHashMap, FxHashSet};

use super::elements::{carries_data, is_late, literal, location, takes, value_text, variable_of};
use super::script::{Language, Tokens, is_statement, state_asked, string_literal};
use super::{events, is_own, own_children, span_of_attribute, tag};
use crate::engine::model::chart::COMPLETION;
use crate::format::ReadError;
use crate::format::xml::error;

const XINCLUDE: &str = "http://www.w3.org/2001/XInclude";
/// The attributes whose values decide what a chart does.
const DECIDING: [&str; 4] = ["cond", "eventexpr", "targetexpr", "typeexpr"];

pub(super) type NameSet<'a> = BTreeSet<&'a str>;

pub(super) struct Survey<'a, 'text> {
    pub language: Language,
    /// Whether some transition would take an `error.*` event.
    pub handles_errors: bool,
    /// SCXML's elements and the actions among them, but none that is only data.
    pub elements: Vec<Node<'a, 'text>>,
    /// For each variable, the elements that give it a value.
    pub sources: FxHashMap<&'a str, Vec<Node<'a, 'text>>>,
    pub declared: NameSet<'a>,
    /// The variables that may have no value at first.
    pub unset: NameSet<'a>,
    /// Those that are worked out from one of these, however indirectly.
    pub from_unset: NameSet<'a>,
    pub cancels: Vec<Node<'a, 'text>>,
    pub descriptors: FxHashSet<&'a str>,
}

fn names(text: &str) -> Vec<&str> {
    Tokens::of(text).names().map(|(name, _)| name).collect()
}

/// `found`, and all that `next` leads to from there.
fn closure<'a>(found: Vec<&'a str>, next: impl Fn(&str) -> Vec<&'a str>) -> NameSet<'a> {
    let (mut all, mut pending) = (NameSet::new(), found);
    while let Some(name) = pending.pop() {
        if all.insert(name) {
            pending.extend(next(name));
        }
    }
    all
}

fn elements<'a, 'text>(root: Node<'a, 'text>) -> Vec<Node<'a, 'text>> {
    let (mut all, mut pending) = (Vec::new(), vec![root]);
    while let Some(node) = pending.pop() {
        if node.has_children()
            && is_own(node)
            && !["content", "data", "assign"].contains(&tag(node))
        {
            pending.extend(node.children().filter(Node::is_element).rev());
        }
        all.push(node);
    }
    all
}

/// Another language is refused only if something is written in it.
fn language(root: Node, elements: &[Node]) -> Result<Language, ReadError> {
    let stated = root.attribute("datamodel").unwrap_or_default().trim();
    let name = stated.split(':').next().unwrap_or(stated).to_lowercase();
    let (is_cpp, is_null) = match name.as_str() {
        "" => return Ok(Language::Unstated),
        "ecmascript" | "javascript" => return Ok(Language::EcmaScript),
        "jexl" => return Ok(Language::Jexl),
        name => (name == "cplusplus", ["null", "minimal"].contains(&name)),
    };
    let is_plain = |text: &str| state_asked(text).or(string_literal(text)).is_some();
    let is_code = |node: &&Node| match tag(**node) {
        "data" | "assign" => true,
        _ if is_cpp => false,
        "log" if is_null => false,
        _ => node.attributes().any(|attribute| match attribute.name() {
            "location" | "namelist" => true,
            name => (name == "cond" || name.ends_with("expr")) && !is_plain(attribute.value()),
        }),
    };
    let Some(&code) = elements.iter().filter(|node| is_own(**node)).find(is_code) else {
        return Ok(Language::WithoutData);
    };
    let line = root.document().text_pos_at(code.range().start).row;
    let cause = match is_cpp || is_null {
        true => format!(
            "the data model `{name}` cannot work out the <{}>",
            tag(code)
        ),
        false => format!(
            "the data model `{name}` is not read, only ECMAScript and JEXL; it is used by the <{}>",
            tag(code)
        ),
    };
    let span = span_of_attribute(root, "datamodel");
    Err(ReadError::at(span, format!("{cause} on line {line}")))
}

impl<'a, 'text> Survey<'a, 'text> {
    pub fn of(root: Node<'a, 'text>) -> Result<Self, ReadError> {
        let elements = elements(root);
        if let Some(&include) =
            (elements.iter()).find(|node| node.has_tag_name((XINCLUDE, "include")))
        {
            return Err(error(
                include,
                "<include> is not read: no other file is loaded",
            ));
        }
        let transitions = elements.iter().filter(|node| tag(**node) == "transition");
        let descriptors: FxHashSet<_> = transitions.flat_map(|&node| events(node)).collect();
        let mut survey = Self {
            language: language(root, &elements)?,
            handles_errors: ["error.execution", "error.communication"]
                .iter()
                .any(|event| descriptors.iter().any(|name| takes(name, event))),
            cancels: elements
                .iter()
                .copied()
                .filter(|&node| tag(node) == "cancel")
                .collect(),
            elements,
            descriptors,
            sources: FxHashMap::default(),
            declared: NameSet::new(),
            unset: NameSet::new(),
            from_unset: NameSet::new(),
        };
        survey.find_variables()?;
        Ok(survey)
    }

    fn find_variables(&mut self) -> Result<(), ReadError> {
        let mut local = NameSet::new();
        let gives_value = |node: &&Node| matches!(tag(**node), "data" | "assign" | "var");
        for &node in self.elements.iter().filter(gives_value) {
            let id = node
                .attribute("id")
                .filter(|_| is_own(node) && tag(node) == "data");
            if let Some(name) = id {
                self.declared.insert(name);
                if is_late(node)? || value_text(node).is_none_or(is_statement) {
                    self.unset.insert(name);
                }
            }
            local.extend(location(node).filter(|_| tag(node) == "var"));
            if let Some(name) = id.or(location(node).map(variable_of)) {
                self.sources.entry(name).or_default().push(node);
            }
        }
        self.unset.extend(local.difference(&self.declared));
        self.declared.extend(local);
        if !self.unset.is_empty() {
            let uses = |&user| {
                self.operands(user)
                    .into_iter()
                    .map(move |used| (used, user))
            };
            let users = self.declared.iter().flat_map(uses).into_group_map();
            let users_of = |name: &str| users.get(name).cloned().unwrap_or_default();
            let direct = self.unset.iter().flat_map(|name| users_of(name)).collect();
            self.from_unset = closure(direct, users_of);
        }
        Ok(())
    }

    /// The names that a variable's values are worked out from.
    fn operands(&self, variable: &str) -> Vec<&'a str> {
        let sources = self.sources.get(variable).into_iter().flatten();
        sources
            .filter_map(|&node| value_text(node))
            .flat_map(names)
            .collect()
    }

    /// The variables that nothing depends on but logs, the data of events, and each other.
    pub fn idle_data(&self) -> NameSet<'a> {
        let asked = self.elements.iter().cartesian_product(DECIDING);
        let asked = asked.filter_map(|(node, attribute)| node.attribute(attribute));
        let deciding = closure(asked.flat_map(names).collect(), |name| self.operands(name));
        &self.declared - &deciding
    }

    /// The events that the chart gives itself, each with whether it carries data.
    pub fn own_events(&self) -> Vec<(String, bool)> {
        let event = |&node: &Node| match tag(node) {
            "raise" => Some((node.attribute("event")?.trim().to_owned(), false)),
            "send" if matches!(literal(node, "target"), Ok(None | Some("#_internal"))) => {
                Some((literal(node, "event").ok()??.to_owned(), carries_data(node)))
            }
            "final" => {
                let parent = node
                    .parent_element()
                    .filter(|&above| tag(above) != "scxml")?;
                let name = format!(
                    "{COMPLETION}.{}",
                    parent.attribute("id").unwrap_or_default()
                );
                Some((
                    name,
                    own_children(node).any(|child| tag(child) == "donedata"),
                ))
            }
            _ => None,
        };
        self.elements.iter().filter_map(event).unique().collect()
    }
}
