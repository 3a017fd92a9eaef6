//! `<send>`: to the chart itself, to the world, or nowhere.

use roxmltree::Node;

use super::elements::{EXECUTION, Stop, literal, takes, variable_of};
use super::script::{Token, Tokens, string_literal};
use super::{Reader, check_attributes, span_of_attribute};
use crate::engine::model::chart::Statement;
use crate::format::ReadError;
use crate::format::xml::error;

#[rustfmt::skip]
const ATTRIBUTES: [&str; 11] = [
    "event", "eventexpr", "target", "targetexpr", "type", "typeexpr", "id", "idlocation", "delay",
    "delayexpr", "namelist",
];

/// How the name of the event begins, if it is joined together as `'prefix' + more`.
fn prefix<'a>(send: Node<'a, '_>) -> Option<&'a str> {
    let Tokens(tokens) = Tokens::of(send.attribute("eventexpr")?);
    let joins = |token: &Token| !matches!(token, Token::Mark(mark) if !"+.()".contains(mark));
    match tokens[..] {
        [Token::Literal(text), Token::Mark("+"), ..] if tokens.iter().all(joins) => {
            string_literal(text)
        }
        _ => None,
    }
}

impl Reader<'_, '_> {
    pub(super) fn send(&mut self, node: Node) -> Result<Vec<Statement>, Stop> {
        check_attributes(node, &ATTRIBUTES)?;
        self.pass_over_data_of(node)?;
        let (kind, target) = (
            literal(node, "type")?.unwrap_or("scxml"),
            literal(node, "target")?,
        );
        let is_scxml = kind == "scxml" || kind.ends_with("#SCXMLEventProcessor");
        let is_http = kind == "basichttp" || kind.ends_with("#BasicHTTPEventProcessor");
        let is_never_taken = |prefix: &str| {
            let mut descriptors = self.survey.descriptors.iter();
            !descriptors.any(|name| takes(name, prefix) || name.starts_with(prefix))
        };
        if is_scxml && target.is_none() && prefix(node).is_some_and(is_never_taken) {
            return Ok(Vec::new());
        }
        let name = literal(node, "event")?.ok_or_else(|| error(node, "<send> needs an `event`"))?;
        let is_now = |delay: &str| delay.trim_end_matches(['m', 's']).parse() == Ok(0.0);
        let is_delayed = !literal(node, "delay").is_ok_and(|delay| delay.is_none_or(is_now));
        let fails = |event, cause: &str| Err(Stop::Raises(event, error(node, cause)));
        let refuse = |cause: &str| Err(Stop::Refused(error(node, cause)));
        let events = &mut self.chart.vocabulary.events;
        match target {
            _ if !kind.starts_with(char::is_alphabetic) => {
                fails(EXECUTION, "this `type` names no way of sending")
            }
            None if is_http => refuse(
                "<send> by HTTP has no `target`, so it fails; with which error depends on the processor",
            ),
            _ if !is_scxml && !is_http && self.survey.handles_errors => refuse(&format!(
                "a processor that lacks the `type` `{kind}` raises {EXECUTION}, which this chart takes"
            )),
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
            Some("#_internal") if is_delayed => refuse("an event to `#_internal` takes no delay"),
            Some("#_internal") => Ok(vec![Statement::Raise(events.intern(name))]),
            Some(target) if is_scxml && target.starts_with("#_") => match target {
                _ if target == "#_parent" || !self.survey.handles_errors => {
                    self.send_out(node, name, is_delayed)
                }
                _ => fails(
                    "error.communication",
                    "there is no other session to send to",
                ),
            },
            Some(target) if is_scxml && !target.contains([':', '/']) => {
                fails(EXECUTION, "this `target` is no address")
            }
            _ => self.send_out(node, name, is_delayed),
        }
    }

    fn pass_over_data_of(&self, send: Node) -> Result<(), ReadError> {
        self.pass_over_payload(send)?;
        for attribute in ["namelist", "idlocation", "delayexpr", "eventexpr"] {
            self.pass_over(send, attribute)?;
        }
        let variables = &self.chart.vocabulary.variable_names;
        match send.attribute("idlocation").map(variable_of) {
            Some(name) if variables.find(name).is_some() => Err(ReadError::at(
                span_of_attribute(send, "idlocation"),
                format!("`{name}` gets a string here, and a condition depends on it"),
            )),
            _ => Ok(()),
        }
    }

    fn send_out(
        &mut self,
        node: Node,
        name: &str,
        is_delayed: bool,
    ) -> Result<Vec<Statement>, Stop> {
        if is_delayed {
            let may_cancel = |&cancel: &Node| match literal(cancel, "sendid") {
                Ok(id) => id.is_some() && id == node.attribute("id"),
                Err(_) => node.has_attribute("id") || node.has_attribute("idlocation"),
            };
            if self.survey.cancels.iter().any(may_cancel) {
                let cause = "no timer runs, so it is not known whether this is sent or cancelled";
                return Err(error(node, cause).into());
            }
            self.note(
                node,
                &format!("no timer runs: the output `{name}` comes at once"),
            );
        }
        Ok(self.output(name))
    }
}
