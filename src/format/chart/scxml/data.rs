//! SCXML's `<data>` as variables, and the expressions over them.

use roxmltree::Node;

use super::content::EXECUTION;
use super::script::{Script, Unread};
use super::{Reader, check_attributes, is_set_to, own_children, span_of_attribute, tag};
use crate::engine::model::chart::{Statement, Tree};
use crate::engine::model::efsm::{Action, Domain, Expr, Reference, Type, Variable, VariableId};
use crate::format::ReadError;
use crate::format::xml::error;

/// The variable that an `<assign>`, or Commons SCXML's `<cs:var>`, gives a value.
pub(super) fn location<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    let given = node.attribute("location").or(node.attribute("name"));
    given
        .filter(|_| ["assign", "var"].contains(&tag(node)))
        .map(str::trim)
}

/// The expression that gives the value, in `expr` or as the element's text.
pub(super) fn value_text<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    node.attribute("expr")
        .or(node.text().filter(|text| !text.trim().is_empty()))
}

fn domain(of_type: Type) -> Domain {
    match of_type {
        Type::Integer => Domain::Unbounded,
        Type::Boolean => Domain::Boolean,
    }
}

pub(super) fn unread(node: Node, attribute: &str, why: Unread) -> ReadError {
    let cause = match why {
        Unread::Invalid => "this is no expression".into(),
        Unread::Foreign => format!(
            "this value in <{}> is not read: data is integers and booleans, worked out from declared <data>",
            tag(node)
        ),
        Unread::Refused(cause) => cause,
    };
    ReadError::at(span_of_attribute(node, attribute), cause)
}

impl Reader<'_, '_> {
    pub(super) fn script<'text>(&mut self, text: &'text str) -> Script<'_, 'text> {
        Script {
            divides_whole: self.root.attribute("datamodel") == Some("jexl"),
            chart: &mut self.chart,
            unset: &self.unset,
            rest: text,
            depth: 0,
        }
    }

    pub(super) fn condition(&mut self, node: Node) -> Result<Expr, ReadError> {
        let text = node
            .attribute("cond")
            .ok_or_else(|| error(node, "`cond` is missing"))?;
        match self.script(text).condition() {
            Err(Unread::Invalid) if !self.handles_errors => {
                self.note(node, "a condition that is no expression counts as false");
                Ok(Expr::Boolean(false))
            }
            read => read.map_err(|why| unread(node, "cond", why)),
        }
    }

    /// `states` are the elements of the tree's states.
    pub(super) fn declare_data(&mut self, states: &[Node]) -> Result<(), ReadError> {
        let is_late = is_set_to(self.root, "binding", ["early", "late"])?;
        for (index, &state) in states.iter().enumerate() {
            let models = own_children(state).filter(|&child| tag(child) == "datamodel");
            for data in models.flat_map(own_children) {
                let first_entry = self.declare(data, is_late && index > 0)?;
                self.chart.behaviours[index].entry.extend(first_entry);
            }
        }
        for node in self.root.descendants().filter(|&node| tag(node) == "var") {
            let is_new = |name: &&str| self.chart.vocabulary.variable_names.find(name).is_none();
            if let Some(name) = location(node).filter(is_new) {
                self.declare_unset(name, false);
            }
        }
        Ok(())
    }

    /// Gives what the state does on entry for a variable that is bound late.
    fn declare(&mut self, data: Node, is_late: bool) -> Result<Option<Statement>, ReadError> {
        check_attributes(data, &["id", "expr"])?;
        let name = data
            .attribute("id")
            .ok_or_else(|| error(data, "<data> needs an `id`"))?;
        if self.chart.vocabulary.variable_names.find(name).is_some() {
            return Err(error(
                data,
                format!("there are two variables named `{name}`"),
            ));
        }
        if data.children().any(|child| child.is_element()) {
            return Err(unread(data, "id", Unread::Foreign));
        }
        let Some(text) = value_text(data) else {
            self.note(
                data,
                &format!(
                    "`{name}` has no value at first, and counts as 0 or false until it gets one"
                ),
            );
            self.declare_unset(name, false);
            return Ok(None);
        };
        let (value, of_type) = match self.script(text).value() {
            Err(Unread::Invalid) if self.handles_errors && !is_late => {
                self.note(
                    data,
                    &format!(
                        "this is no expression, so `{name}` has no value and {EXECUTION} is raised"
                    ),
                );
                self.declare_unset(name, false);
                let raise = Statement::Raise(self.chart.vocabulary.events.intern(EXECUTION));
                self.chart.behaviours[Tree::ROOT.index()]
                    .on_default
                    .push(raise);
                return Ok(None);
            }
            read => read.map_err(|why| unread(data, "expr", why))?,
        };
        if is_late {
            let variable = self.declare_unset(name, true);
            self.chart.vocabulary.variables[variable.index()].domain = domain(of_type);
            return Ok(Some(Statement::If {
                condition: Expr::variable(self.unset[&variable]),
                then: self.assignment(variable, value),
                otherwise: Vec::new(),
            }));
        }
        let variables = &self.chart.vocabulary.variables;
        let initial = value.evaluate(&mut |name| match name {
            Reference::Variable(earlier) => variables[earlier.index()].initial,
            _ => 0,
        });
        let initial = initial.map_err(|why| error(data, why.to_string()))?;
        let domain = domain(of_type);
        self.chart
            .vocabulary
            .add_variable(name, Variable { domain, initial });
        Ok(None)
    }

    /// Declares a variable with no value, whose type is that of the first value that it is given.
    fn declare_unset(&mut self, name: &str, mut is_asked: bool) -> VariableId {
        let (mut of_type, choices) = (None, self.chart.choices.clone());
        for node in self.root.descendants() {
            if let Some(text) =
                value_text(node).filter(|_| of_type.is_none() && location(node) == Some(name))
            {
                of_type = self.script(text).value().ok().map(|(_, of_type)| of_type);
            }
            let asks = |text: &str| {
                text.contains(name)
                    && ["undefined", "null", "empty("]
                        .iter()
                        .any(|w| text.contains(w))
            };
            is_asked |= node.attributes().any(|attribute| asks(attribute.value()));
        }
        self.chart.choices = choices;
        let vocabulary = &mut self.chart.vocabulary;
        let (domain, initial) = (domain(of_type.unwrap_or(Type::Integer)), 0);
        let variable = vocabulary.add_variable(name, Variable { domain, initial });
        if is_asked {
            let (domain, initial) = (Domain::Boolean, 1);
            let flag =
                vocabulary.add_variable(&format!("{name} is unset"), Variable { domain, initial });
            self.unset.insert(variable, flag);
        }
        variable
    }

    pub(super) fn assignment(&self, variable: VariableId, value: Expr) -> Vec<Statement> {
        let flag = self
            .unset
            .get(&variable)
            .map(|&flag| (flag, Expr::Boolean(false)));
        let all = std::iter::once((variable, value)).chain(flag);
        all.map(|(variable, value)| Statement::Do(Action::Assign { variable, value }))
            .collect()
    }
}
