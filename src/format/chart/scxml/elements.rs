//! What single elements and attributes say, apart from the chart that they are in.

use super::is_set_to;
use super::script::string_literal;
use super::{own_children, span_of_attribute, tag};
use crate::engine::model::chart::ANY_EVENT;
use crate::format::ReadError;
use roxmltree::Node;

pub(super) const EXECUTION: &str = "error.execution";

/// An element that cannot be turned into statements.
pub(super) enum Stop {
    /// A processor would raise this event here and skip the rest of the block.
    Raises(&'static str, ReadError),
    Refused(ReadError),
}

impl From<ReadError> for Stop {
    fn from(error: ReadError) -> Self {
        Stop::Refused(error)
    }
}

impl From<Stop> for ReadError {
    fn from((Stop::Raises(_, error) | Stop::Refused(error)): Stop) -> Self {
        error
    }
}

/// The variable that an `<assign>`, or Commons SCXML's `<cs:var>`, gives a value.
pub(super) fn location<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    let given = node.attribute("location").or(node.attribute("name"));
    given
        .filter(|_| ["assign", "var"].contains(&tag(node)))
        .map(str::trim)
}

/// The expression that gives the value. The element's content is no expression: what is not a
/// number or a boolean there is given as a string.
pub(super) fn value_text<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    const STRING: &str = "''";
    node.attribute("expr")
        .or_else(|| match node.text().map(str::trim) {
            _ if node.children().any(|child| child.is_element()) => Some(STRING),
            None | Some("") => None,
            Some(text) if text.parse::<i64>().is_ok() || text.parse::<bool>().is_ok() => Some(text),
            Some(_) => Some(STRING),
        })
}

/// Whether a `<data>` gets its value only when its state is first entered.
pub(super) fn is_late(data: Node) -> Result<bool, ReadError> {
    let root = data.document().root_element();
    let state = data.parent().and_then(|model| model.parent());
    Ok(is_set_to(root, "binding", ["early", "late"])? && state != Some(root))
}

/// An attribute that may also be given as an expression, if that is one string.
pub(super) fn literal<'a>(node: Node<'a, '_>, name: &str) -> Result<Option<&'a str>, ReadError> {
    let computed = format!("{name}expr");
    let Some(text) = node.attribute(computed.as_str()) else {
        return Ok(node
            .attribute(name)
            .map(str::trim)
            .filter(|text| !text.is_empty()));
    };
    let cause = || {
        ReadError::at(
            span_of_attribute(node, &computed),
            format!("`{computed}` is read only as one string in quotes"),
        )
    };
    string_literal(text).map(Some).ok_or_else(cause)
}

pub(super) fn carries_data(send: Node) -> bool {
    send.has_attribute("namelist") || own_children(send).next().is_some()
}

/// Whether a transition on `descriptor` takes the event.
pub(super) fn takes(descriptor: &str, event: &str) -> bool {
    let rest = event.strip_prefix(descriptor);
    descriptor == ANY_EVENT || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The variable that a location such as `list[0].name` lies in.
pub(super) fn variable_of(location: &str) -> &str {
    location.split(['.', '[']).next().unwrap_or(location).trim()
}
