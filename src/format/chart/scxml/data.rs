//! SCXML's `<data>` as variables, and the expressions over them.

use roxmltree::Node;

use super::elements::{EXECUTION, is_late, location, takes, value_text};
use super::script::{Flags, Language, Script, Tokens, Unread, Value};
use super::{Reader, check_attributes, events, own_children, span_of_attribute, tag};
use crate::engine::model::StateId;
use crate::engine::model::chart::{Statement, Tree};
use crate::engine::model::efsm::{Action, Domain, Expr, Reference, Type, Variable, VariableId};
use crate::format::ReadError;
use crate::format::xml::error;

fn assign(variable: VariableId, value: Expr) -> Statement {
    Statement::Do(Action::Assign { variable, value })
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
            "this value in <{}> is not read: data that a condition depends on must be integers and booleans, worked out from declared <data>",
            tag(node)
        ),
        Unread::Refused(cause) => cause,
    };
    ReadError::at(span_of_attribute(node, attribute), cause)
}

impl Reader<'_, '_> {
    pub(super) fn script<'text>(&mut self, text: &'text str) -> Script<'_, 'text> {
        Script {
            language: self.survey.language,
            divides_whole: self.survey.language == Language::Jexl,
            chart: &mut self.chart,
            flags: &self.flags,
            rest: text,
            depth: 0,
        }
    }

    pub(super) fn condition(&mut self, node: Node) -> Result<Expr, ReadError> {
        let text = node
            .attribute("cond")
            .ok_or_else(|| error(node, "`cond` is missing"))?;
        if text.contains("_event")
            && Tokens::of(text).reads_event_data()
            && let Some(event) = self.own_event_at(node)
        {
            let cause = format!(
                "this may read the data of `{event}`, which the chart gives itself; what events carry is not worked out"
            );
            return Err(unread(node, "cond", Unread::Refused(cause)));
        }
        match self.script(text).condition() {
            Err(Unread::Invalid) if !self.survey.handles_errors => {
                self.note(node, "a condition that is no expression counts as false");
                Ok(Expr::Boolean(false))
            }
            read => read.map_err(|why| unread(node, "cond", why)),
        }
    }

    /// An event of the chart's own that may be the latest when `node` is reached. Its data would
    /// be nobody's choice.
    fn own_event_at(&mut self, node: Node) -> Option<&str> {
        let transition = node.ancestors().find(|&above| tag(above) == "transition");
        let taken: Vec<_> = transition.into_iter().flat_map(events).collect();
        let own_events = self
            .own_events
            .get_or_insert_with(|| self.survey.own_events());
        let found = own_events
            .iter()
            .find(|(event, carries_data)| match taken[..] {
                [] => *carries_data,
                _ => taken.iter().any(|descriptor| takes(descriptor, event)),
            });
        found.map(|(event, _)| event.as_str())
    }

    /// `states` are the elements of the tree's states.
    pub(super) fn declare_data(&mut self, states: &[Node]) -> Result<(), ReadError> {
        for (index, &state) in states.iter().enumerate() {
            let models = own_children(state).filter(|&child| tag(child) == "datamodel");
            let mut first_entry = Vec::new();
            for data in models.flat_map(own_children) {
                first_entry.extend(self.declare(data)?);
            }
            if !first_entry.is_empty() {
                let name = self.chart.tree.name(StateId::new(index));
                let is_new = self.add_flag(format!("{name} is new"), 1);
                first_entry.push(assign(is_new, Expr::Boolean(false)));
                self.chart.behaviours[index].entry.push(Statement::If {
                    condition: Expr::variable(is_new),
                    then: first_entry,
                    otherwise: Vec::new(),
                });
            }
        }
        let survey = self.survey;
        for &node in survey.elements.iter().filter(|node| tag(**node) == "var") {
            let variables = &self.chart.vocabulary.variable_names;
            let is_new = |name: &&str| variables.find(name).is_none() && !self.idle.contains(name);
            if let Some(name) = location(node).filter(is_new) {
                self.declare_unset(node, name)?;
            }
        }
        Ok(())
    }

    /// Gives what the state does on its first entry for a variable that is bound late.
    fn declare(&mut self, data: Node) -> Result<Vec<Statement>, ReadError> {
        let name = data
            .attribute("id")
            .ok_or_else(|| error(data, "<data> needs an `id`"))?;
        if self.idle.contains(name) && !(data.has_attribute("src") && self.survey.handles_errors) {
            return self.pass_over(data, "expr").map(|()| Vec::new());
        }
        check_attributes(data, &["id", "expr"])?;
        if self.chart.vocabulary.variable_names.find(name).is_some() {
            return Err(error(
                data,
                format!("there are two variables named `{name}`"),
            ));
        }
        let is_late = is_late(data)?;
        match value_text(data).map(|text| self.script(text).value()) {
            None => self.declare_unset(data, name)?,
            Some(Err(Unread::Invalid)) if self.survey.handles_errors && !is_late => {
                self.note(
                    data,
                    &format!(
                        "this is no expression, so `{name}` has no value and {EXECUTION} is raised"
                    ),
                );
                self.declare_unset(data, name)?;
                let raise = Statement::Raise(self.chart.vocabulary.events.intern(EXECUTION));
                self.chart.behaviours[Tree::ROOT.index()]
                    .on_default
                    .push(raise);
            }
            Some(Err(why)) => return Err(unread(data, "expr", why)),
            Some(Ok(value)) if is_late => {
                let variable = self.add_variable(data, name, Value::undefined(value.of_type))?;
                return Ok(self.assignment(variable, value));
            }
            Some(Ok(value)) => drop(self.add_variable(data, name, value)?),
        }
        Ok(Vec::new())
    }

    /// Declares a variable with no value, whose type is that of the first value that it is given.
    fn declare_unset(&mut self, node: Node, name: &str) -> Result<(), ReadError> {
        let (survey, choices) = (self.survey, self.chart.choices.clone());
        let sources = survey.sources.get(name).into_iter().flatten();
        let mut texts = sources.filter_map(|&source| value_text(source));
        let first = texts.find_map(|text| self.script(text).value().ok());
        self.chart.choices = choices;
        let of_type = first.map_or(Type::Integer, |value| value.of_type);
        self.add_variable(node, name, Value::undefined(of_type))
            .map(drop)
    }

    fn add_variable(
        &mut self,
        node: Node,
        name: &str,
        value: Value,
    ) -> Result<VariableId, ReadError> {
        let variables = &self.chart.vocabulary.variables;
        let at_start = |expr: &Expr| {
            let value = expr.evaluate(&mut |name| match name {
                Reference::Variable(earlier) => variables[earlier.index()].initial,
                _ => 0,
            });
            value.map_err(|why| error(node, why.to_string()))
        };
        let (is_undefined, is_nan) = (at_start(&value.is_undefined)?, at_start(&value.is_nan)?);
        let initial = match is_undefined + is_nan {
            0 => at_start(&value.expr)?,
            _ => 0,
        };
        let domain = domain(value.of_type);
        let variable = (self.chart.vocabulary).add_variable(name, Variable { domain, initial });
        let is_derived = self.survey.from_unset.contains(name);
        let flags = Flags {
            undefined: (is_derived || self.survey.unset.contains(name))
                .then(|| self.add_flag(format!("{name} is unset"), is_undefined)),
            nan: is_derived.then(|| self.add_flag(format!("{name} is NaN"), is_nan)),
        };
        self.flags.insert(variable, flags);
        Ok(variable)
    }

    fn add_flag(&mut self, mut name: String, initial: i64) -> VariableId {
        while self.survey.declared.contains(&*name) {
            name.push('?');
        }
        let domain = Domain::Boolean;
        (self.chart.vocabulary).add_variable(&name, Variable { domain, initial })
    }

    pub(super) fn assignment(&self, variable: VariableId, value: Value) -> Vec<Statement> {
        let Flags { undefined, nan } = self.flags.get(&variable).copied().unwrap_or_default();
        let set = |expr, raised: Option<VariableId>| {
            let flags = undefined.into_iter().chain(nan);
            let flags = flags.map(|flag| assign(flag, Expr::Boolean(Some(flag) == raised)));
            std::iter::once(assign(variable, expr))
                .chain(flags)
                .collect()
        };
        let gaps = [(value.is_nan, nan), (value.is_undefined, undefined)].into_iter();
        gaps.fold(
            set(value.expr, None),
            |otherwise, (condition, flag)| match condition {
                Expr::Boolean(false) => otherwise,
                _ => vec![Statement::If {
                    condition,
                    then: set(Expr::constant(value.of_type, 0), flag),
                    otherwise,
                }],
            },
        )
    }
}
