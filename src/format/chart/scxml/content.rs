//! SCXML's executable content as statements.

use roxmltree::Node;

use super::data::{location, unread, value_text};
use super::script::{Unread, string_literal};
use super::{Reader, check_attributes, is_own, own_children, span_of_attribute, tag};
use crate::engine::model::MAX_NESTING;
use crate::engine::model::chart::Statement;
use crate::engine::model::efsm::Action;
use crate::format::xml::error;
use crate::format::{ReadError, did_you_mean};

pub(super) const EXECUTION: &str = "error.execution";
/// What editors leave among the actions.
const LAYOUT: [&str; 3] = ["editorinfo", "layout", "metadata"];

/// An element that cannot be turned into statements.
enum Stop {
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

pub(super) fn refusal(node: Node) -> ReadError {
    let why = match tag(node) {
        "script" => "no script is run; use <assign> and <if>",
        "invoke" => "no other program or chart is started",
        "foreach" | "donedata" | "param" | "content" => {
            "data is integers and booleans, and events carry none"
        }
        _ => "SCXML has no such element here",
    };
    error(node, format!("<{}> is not read: {why}", tag(node)))
}

/// An attribute that may also be given as an expression, if that is one string.
fn literal<'a>(node: Node<'a, '_>, name: &str) -> Result<Option<&'a str>, ReadError> {
    let computed = format!("{name}expr");
    let Some(text) = node.attribute(computed.as_str()) else {
        return Ok(node.attribute(name).map(str::trim));
    };
    let cause = || {
        ReadError::at(
            span_of_attribute(node, &computed),
            format!("`{computed}` is read only as one string in quotes"),
        )
    };
    string_literal(text).map(Some).ok_or_else(cause)
}

impl Reader<'_, '_> {
    pub(super) fn block(&mut self, parent: Node) -> Result<Vec<Statement>, ReadError> {
        let mut block = Vec::new();
        for node in parent.children().filter(Node::is_element) {
            match self.statements(node, 0) {
                Ok(statements) => block.extend(statements),
                Err(Stop::Raises(event, why)) if self.handles_errors || tag(node) == "send" => {
                    self.note(
                        node,
                        &format!("{why}; this raises {event} and ends its block"),
                    );
                    block.push(Statement::Raise(self.chart.vocabulary.events.intern(event)));
                    break;
                }
                Err(stop) => return Err(stop.into()),
            }
        }
        Ok(block)
    }

    fn statements(&mut self, node: Node, depth: usize) -> Result<Vec<Statement>, Stop> {
        match tag(node) {
            "var" => self.assign(node),
            name if !is_own(node) && LAYOUT.contains(&name) => Ok(Vec::new()),
            name if !is_own(node) => {
                self.note(
                    node,
                    &format!("<{name}> is the platform's own action; it is shown as an output"),
                );
                Ok(self.output(name))
            }
            "assign" => self.assign(node),
            "if" => Ok(self.branches(node, depth)?),
            "raise" => {
                let name = node
                    .attribute("event")
                    .ok_or_else(|| error(node, "<raise> needs an `event`"))?;
                Ok(vec![Statement::Raise(
                    self.chart.vocabulary.events.intern(name.trim()),
                )])
            }
            "send" => self.send(node),
            "cancel" => {
                self.note(node, "no timer runs, so <cancel> does nothing");
                Ok(Vec::new())
            }
            "log" => Ok(Vec::new()),
            _ => Err(refusal(node).into()),
        }
    }

    fn output(&mut self, name: &str) -> Vec<Statement> {
        vec![Statement::Do(Action::Output {
            signal: self.chart.vocabulary.signals.intern(name),
            arguments: Vec::new(),
        })]
    }

    fn assign(&mut self, node: Node) -> Result<Vec<Statement>, Stop> {
        let name = location(node).ok_or_else(|| error(node, "<assign> needs a `location`"))?;
        let names = &self.chart.vocabulary.variable_names;
        let Some(variable) = names.find(name) else {
            let cause = format!(
                "no <data> declares `{name}`{}",
                did_you_mean(name, names.iter())
            );
            return Err(Stop::Raises(
                EXECUTION,
                ReadError::at(span_of_attribute(node, "location"), cause),
            ));
        };
        let wanted = self.chart.vocabulary.domain(variable).of_type();
        let why = match self.script(value_text(node).unwrap_or_default()).value() {
            Ok((value, of_type)) if of_type == wanted => {
                return Ok(self.assignment(variable, value));
            }
            Ok(_) => Unread::Refused(format!("`{name}` would be now a number and now a boolean")),
            Err(Unread::Invalid) => {
                return Err(Stop::Raises(
                    EXECUTION,
                    unread(node, "expr", Unread::Invalid),
                ));
            }
            Err(why) => why,
        };
        Err(unread(node, "expr", why).into())
    }

    /// `<if>`, whose children `<elseif>` and `<else>` cut into parts.
    fn branches(&mut self, node: Node, depth: usize) -> Result<Vec<Statement>, ReadError> {
        let (mut parts, mut current) = (Vec::new(), (Some(self.condition(node)?), Vec::new()));
        for child in node.children().filter(Node::is_element) {
            if depth + parts.len() >= MAX_NESTING {
                return Err(error(
                    child,
                    format!("<if> and <elseif> nest deeper than the limit of {MAX_NESTING}"),
                ));
            }
            let condition = match tag(child) {
                "elseif" => Some(self.condition(child)?),
                "else" => None,
                _ => {
                    current
                        .1
                        .extend(self.statements(child, depth + parts.len() + 1)?);
                    continue;
                }
            };
            if current.0.is_none() || own_children(child).next().is_some() {
                return Err(error(
                    child,
                    "<elseif/> and <else/> are empty marks, and <else/> is the last",
                ));
            }
            parts.push(std::mem::replace(&mut current, (condition, Vec::new())));
        }
        parts.push(current);
        Ok(parts
            .into_iter()
            .rfold(Vec::new(), |otherwise, (condition, then)| match condition {
                Some(condition) => vec![Statement::If {
                    condition,
                    then,
                    otherwise,
                }],
                None => then,
            }))
    }

    fn send(&mut self, node: Node) -> Result<Vec<Statement>, Stop> {
        let known = [
            "event",
            "eventexpr",
            "target",
            "targetexpr",
            "type",
            "typeexpr",
            "id",
            "delay",
            "delayexpr",
        ];
        check_attributes(node, &known)?;
        if let Some(data) = own_children(node).next() {
            return Err(refusal(data).into());
        }
        let name = literal(node, "event")?.ok_or_else(|| error(node, "<send> needs an `event`"))?;
        let kind = literal(node, "type")?.unwrap_or("scxml");
        let is_scxml = kind == "scxml" || kind.ends_with("#SCXMLEventProcessor");
        let is_now = |delay: &str| delay.trim_end_matches(['m', 's']).parse() == Ok(0.0);
        let is_delayed = !literal(node, "delay").is_ok_and(|delay| delay.is_none_or(is_now));
        let fails = |event, cause: &str| Err(Stop::Raises(event, error(node, cause)));
        let events = &mut self.chart.vocabulary.events;
        match literal(node, "target")? {
            _ if !kind.starts_with(char::is_alphabetic) => {
                fails(EXECUTION, "this `type` names no way of sending")
            }
            None if is_scxml && is_delayed => {
                let event = events.intern(name);
                self.chart.declared_inputs.push(event);
                self.note(
                    node,
                    &format!("no timer runs: give `{name}` as an input when its time is up"),
                );
                Ok(Vec::new())
            }
            None if is_scxml => Ok(vec![Statement::Send(events.intern(name))]),
            Some("#_internal") => Ok(vec![Statement::Raise(events.intern(name))]),
            Some(target) if is_scxml && target.starts_with("#_scxml_") && self.handles_errors => {
                fails(
                    "error.communication",
                    "there is no other session to send to",
                )
            }
            Some(target) if is_scxml && !target.contains(['#', ':', '/']) => {
                fails(EXECUTION, "this `target` is no address")
            }
            _ => {
                if is_delayed {
                    self.note(
                        node,
                        &format!("no timer runs: the output `{name}` comes at once"),
                    );
                }
                Ok(self.output(name))
            }
        }
    }
}
