//! Expressions that decide nothing: those of logs, of events' data and of idle variables.
//!
//! Their values do not matter. But one that fails raises `error.execution` and ends its block.

use roxmltree::Node;

use super::elements::EXECUTION;
use super::script::{Language, SYSTEM, Token, Tokens, changes_data};
use super::{Reader, check_attributes, own_children, span_of_attribute, tag};
use crate::format::ReadError;
use crate::format::xml::error;

/// Whether a failure in this element would keep anything but logs from happening.
fn holds_up_anything(node: Node) -> bool {
    let acts = |next: Node| next.is_element() && !["log", "editorinfo"].contains(&tag(next));
    let parent = node.parent_element();
    let is_followed = || node.next_siblings().skip(1).any(acts);
    match (tag(node), parent.map(tag)) {
        ("send", _) | (_, Some("send")) => true,
        (_, Some("datamodel" | "donedata")) => false,
        (_, Some("if")) => is_followed() || parent.is_some_and(holds_up_anything),
        _ => is_followed(),
    }
}

impl Reader<'_, '_> {
    /// Refuses an attribute that changes data, or that may fail where that would show.
    pub(super) fn pass_over(&self, node: Node, attribute: &str) -> Result<(), ReadError> {
        let text = node.attribute(attribute).unwrap_or_default().trim();
        if text.is_empty() || self.survey.language == Language::WithoutData {
            return Ok(());
        }
        let refuse = |cause| Err(ReadError::at(span_of_attribute(node, attribute), cause));
        let doubt = match attribute {
            "namelist" => (text.split_whitespace()).find_map(|name| self.doubt(&Tokens::of(name))),
            _ => {
                let tokens = Tokens::of(text);
                if let Some(mark) = tokens.change() {
                    return refuse(changes_data(mark));
                }
                self.doubt(&tokens)
            }
        };
        let Some(doubt) = doubt else {
            return Ok(());
        };
        if self.survey.handles_errors {
            return refuse(format!(
                "{doubt}; a failure raises {EXECUTION}, which this chart takes"
            ));
        }
        // Where no language is stated, the processor may well take the text as it stands.
        if self.survey.language == Language::EcmaScript && holds_up_anything(node) {
            return refuse(format!("{doubt}; a failure ends the block of actions here"));
        }
        Ok(())
    }

    /// Why an expression may fail. Calls and members are trusted, unless the chart expects errors.
    fn doubt(&self, tokens: &Tokens) -> Option<String> {
        if !tokens.is_expression(self.survey.language != Language::EcmaScript) {
            return Some("this cannot be read as an expression (a text needs quotes)".into());
        }
        let mut names = tokens.names().filter(|(name, _)| !SYSTEM.contains(name));
        names.find_map(|(name, rest)| {
            let is_looked_into = matches!(rest.first(), Some(Token::Mark("." | "(" | "[")));
            match is_looked_into {
                true => (self.survey.handles_errors).then(|| {
                    format!("what is asked of `{name}` here may fail, and is not worked out")
                }),
                false => (!self.survey.declared.contains(name))
                    .then(|| format!("no <data> declares `{name}`")),
            }
        })
    }

    /// The `<param>` and `<content>` of a `<send>` or a `<donedata>`.
    pub(super) fn pass_over_payload(&self, parent: Node) -> Result<(), ReadError> {
        own_children(parent).try_for_each(|node| {
            match tag(node) {
                "param" => check_attributes(node, &["name", "expr", "location"])?,
                "content" => check_attributes(node, &["expr"])?,
                name => {
                    let cause = format!("<{name}> cannot stand in <{}>", tag(parent));
                    return Err(error(node, cause));
                }
            }
            self.pass_over(node, "expr")?;
            self.pass_over(node, "location")
        })
    }
}
