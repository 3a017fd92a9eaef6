//! SCXML's executable content as statements.

use roxmltree::Node;

use super::data::unread;
use super::elements::{EXECUTION, Stop, location, value_text, variable_of};
use super::script::Unread;
use super::{Reader, check_attributes, is_own, own_children, span_of_attribute, tag};
use crate::engine::model::MAX_NESTING;
use crate::engine::model::chart::Statement;
use crate::engine::model::efsm::Action;
use crate::format::xml::error;
use crate::format::{ReadError, did_you_mean};

/// What editors leave among the actions.
const LAYOUT: [&str; 3] = ["editorinfo", "layout", "metadata"];

pub(super) fn refusal(node: Node) -> ReadError {
    let why = match tag(node) {
        "script" => "no script is run; use <assign> and <if>",
        "invoke" => "no other program or chart is started",
        "foreach" => "arrays are not worked out",
        _ => "SCXML has no such element here",
    };
    error(node, format!("<{}> is not read: {why}", tag(node)))
}

impl Reader<'_, '_> {
    pub(super) fn block(&mut self, parent: Node) -> Result<Vec<Statement>, ReadError> {
        let mut block = Vec::new();
        for node in parent.children().filter(Node::is_element) {
            match self.statements(node, 0) {
                Ok(statements) => block.extend(statements),
                Err(Stop::Raises(event, why))
                    if self.survey.handles_errors || tag(node) == "send" =>
                {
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
                self.pass_over(node, "sendidexpr")?;
                self.note(node, "no timer runs, so <cancel> does nothing");
                Ok(Vec::new())
            }
            "log" => {
                self.pass_over(node, "expr")?;
                Ok(Vec::new())
            }
            _ => Err(refusal(node).into()),
        }
    }

    pub(super) fn output(&mut self, name: &str) -> Vec<Statement> {
        vec![Statement::Do(Action::Output {
            signal: self.chart.vocabulary.signals.intern(name),
            arguments: Vec::new(),
        })]
    }

    fn assign(&mut self, node: Node) -> Result<Vec<Statement>, Stop> {
        let name = location(node).ok_or_else(|| error(node, "<assign> needs a `location`"))?;
        check_attributes(node, &["location", "name", "expr"])?;
        if self.idle.contains(variable_of(name)) {
            self.pass_over(node, "location")?;
            self.pass_over(node, "expr")?;
            return Ok(Vec::new());
        }
        let names = &self.chart.vocabulary.variable_names;
        if name != variable_of(name) && names.find(variable_of(name)).is_some() {
            return Err(unread(node, "location", Unread::Foreign).into());
        }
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
            Ok(value) if value.of_type == wanted => {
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
}
