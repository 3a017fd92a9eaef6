//! The inputs, outputs and variables that expressions and actions speak of.

use std::fmt;
use std::ops::RangeInclusive;

use itertools::Itertools;

use super::{EventId, SignalId, VariableId};
use crate::engine::model::Names;

/// An integer, or a boolean as 0 or 1.
pub type Value = i64;

/// The type of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// A whole number.
    Integer,
    /// A truth value, held as 0 or 1.
    Boolean,
}

impl Type {
    /// A value of this type as it is written.
    pub fn show(self, value: Value) -> impl fmt::Display {
        fmt::from_fn(move |f| match self {
            Type::Integer => write!(f, "{value}"),
            Type::Boolean => write!(f, "{}", value != 0),
        })
    }
}

/// The values that a variable or parameter may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Domain {
    /// `false` and `true`.
    Boolean,
    /// Both ends are included, and `low <= high`.
    Range {
        /// The least value.
        low: Value,
        /// The greatest value.
        high: Value,
    },
    /// Any integer.
    Unbounded,
}

impl Domain {
    /// The type of its values.
    pub fn of_type(self) -> Type {
        match self {
            Domain::Boolean => Type::Boolean,
            Domain::Range { .. } | Domain::Unbounded => Type::Integer,
        }
    }

    /// Its values, from the least to the greatest.
    pub fn values(self) -> RangeInclusive<Value> {
        match self {
            Domain::Boolean => 0..=1,
            Domain::Range { low, high } => low..=high,
            Domain::Unbounded => Value::MIN..=Value::MAX,
        }
    }

    /// How many values there are, or `usize::MAX` if that is more.
    pub fn size(self) -> usize {
        let (low, high) = self.values().into_inner();
        usize::try_from(high.abs_diff(low)).map_or(usize::MAX, |span| span.saturating_add(1))
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Domain::Boolean => f.write_str("false or true"),
            Domain::Range { low, high } => write!(f, "{low} to {high}"),
            Domain::Unbounded => f.write_str("any integer"),
        }
    }
}

/// A variable of an extended machine or a chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variable {
    /// The values that it may take.
    pub domain: Domain,
    /// Its value at the start.
    pub initial: Value,
}

/// A value that comes with an input.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Parameter {
    /// What guards and actions call it.
    pub name: String,
    /// The values that it may take.
    pub domain: Domain,
}

/// An input with a value for each of its parameters.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Stimulus {
    /// Which input.
    pub event: EventId,
    /// By parameter.
    pub arguments: Vec<Value>,
}

/// The events, outputs and variables that a machine's guards and actions speak of.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Vocabulary {
    /// The names of the inputs.
    pub events: Names<EventId>,
    /// By event. It ends with the last event that has any.
    parameters: Vec<Vec<Parameter>>,
    /// The names of the outputs.
    pub signals: Names<SignalId>,
    /// As many as `variables`.
    pub variable_names: Names<VariableId>,
    /// By variable, its domain and initial value.
    pub variables: Vec<Variable>,
}

impl Vocabulary {
    /// The parameters of an input, in order.
    pub fn parameters(&self, event: EventId) -> &[Parameter] {
        self.parameters
            .get(event.index())
            .map_or(&[], |parameters| parameters)
    }

    /// Gives an input one more parameter.
    pub fn add_parameter(&mut self, event: EventId, parameter: Parameter) {
        let length = self.parameters.len().max(event.index() + 1);
        self.parameters.resize_with(length, Vec::new);
        self.parameters[event.index()].push(parameter);
    }

    /// Adds a variable, named `wish` unless that is taken.
    pub fn add_variable(&mut self, wish: &str, variable: Variable) -> VariableId {
        self.variables.push(variable);
        self.variable_names.add_fresh(wish)
    }

    /// The values that a variable may take.
    pub fn domain(&self, variable: VariableId) -> Domain {
        self.variables[variable.index()].domain
    }

    /// By variable, its value at the start.
    pub fn initial_values(&self) -> Vec<Value> {
        self.variables
            .iter()
            .map(|variable| variable.initial)
            .collect()
    }

    /// `close`, or `req(1)`.
    pub fn stimulus_name(&self, stimulus: &Stimulus) -> String {
        let types = self.parameters(stimulus.event).iter();
        let typed = (types.map(|declared| declared.domain.of_type()))
            .zip(stimulus.arguments.iter().copied());
        call(&self.events[stimulus.event], typed)
    }

    /// What a step gives out: `print, refund(2)`, or nothing.
    pub fn answer_name(&self, emissions: &[Emission]) -> String {
        let name = |emission: &Emission| {
            call(
                &self.signals[emission.signal],
                emission.arguments.iter().copied(),
            )
        };
        emissions.iter().map(name).join(", ")
    }

    /// `tries=0, open=true`.
    pub fn context_name(&self, values: &[Value]) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            let all = itertools::izip!(self.variable_names.iter(), &self.variables, values);
            let each = all.format_with(", ", |(name, variable, &value), write| {
                let value = variable.domain.of_type().show(value);
                write(&format_args!("{name}={value}"))
            });
            write!(f, "{each}")
        })
    }
}

/// No space stands between the arguments, so that the whole is one word on a command line.
fn call(name: &str, arguments: impl ExactSizeIterator<Item = (Type, Value)>) -> String {
    if arguments.len() == 0 {
        return name.to_owned();
    }
    let shown = arguments.map(|(of_type, value)| of_type.show(value));
    format!("{name}({})", shown.format(","))
}

/// An output with the values of its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Emission {
    /// Which output.
    pub signal: SignalId,
    /// The values that go with it.
    pub arguments: Vec<(Type, Value)>,
}
