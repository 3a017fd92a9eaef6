//! The tables `[inputs]`, `[outputs]` and `[variables]`.

use std::io::{self, Write};

use itertools::Itertools;
use serde::Deserialize;
use toml::{Spanned, Value as Toml};

use crate::engine::model::efsm::{Domain, Parameter, Type, Variable, Vocabulary};
use crate::format::toml::{Declared, Nothing, declare, key};
use crate::format::{ReadError, Span};

/// Each input with its parameters: `req = { qos = [0, 3], urgent = "bool" }`.
pub type Inputs = Declared<Declared<Values>>;
/// `tries = { range = [0, 2], initial = 0 }`, or `open = { initial = false }`.
pub type Variables = Declared<VariableEntry>;

/// `[low, high]`, `"bool"` or `[false, true]`.
#[derive(Debug, Default, Deserialize)]
#[serde(transparent)]
pub struct Values(Option<Spanned<Toml>>);

#[derive(Debug, Default, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "`{ range = [0, 3], initial = 0 }` or `{ initial = false }`"
)]
pub struct VariableEntry {
    range: Values,
    initial: Option<Spanned<Toml>>,
}

impl Values {
    fn domain(&self) -> Result<Option<Domain>, ReadError> {
        let Some(given) = &self.0 else {
            return Ok(None);
        };
        let is_bool = |word: &str| ["bool", "boolean"].contains(&&*word.to_lowercase());
        let cause = match (given.get_ref().as_array(), given.get_ref().as_str()) {
            (_, Some(word)) if is_bool(word) => return Ok(Some(Domain::Boolean)),
            (Some(ends), _) if let [Toml::Boolean(false), Toml::Boolean(true)] = ends[..] => {
                return Ok(Some(Domain::Boolean));
            }
            (Some(ends), _) if let [Toml::Integer(low), Toml::Integer(high)] = ends[..] => {
                if low <= high {
                    return Ok(Some(Domain::Range { low, high }));
                }
                "this range is empty: write its lowest value first"
            }
            _ => "expected the lowest and the highest value, as in `[0, 3]`, or `\"bool\"`",
        };
        Err(ReadError::at(given.span(), cause))
    }
}

impl VariableEntry {
    fn variable(&self) -> Result<Variable, ReadError> {
        let domain = self.range.domain()?;
        let Some(given) = &self.initial else {
            let domain = domain.unwrap_or(Domain::Unbounded);
            let values = domain.values();
            let initial = Some(0).filter(|zero| values.contains(zero));
            let initial = initial.unwrap_or(*values.start());
            return Ok(Variable { domain, initial });
        };
        let error = |cause: String| Err(ReadError::at(given.span(), cause));
        let (initial, widest) = match *given.get_ref() {
            Toml::Integer(value) => (value, Domain::Unbounded),
            Toml::Boolean(value) => (value.into(), Domain::Boolean),
            _ => return error("expected a whole number, `true` or `false`".into()),
        };
        let domain = domain.unwrap_or(widest);
        if domain.of_type() != widest.of_type() || !domain.values().contains(&initial) {
            return error(format!("the initial value must be {domain}"));
        }
        Ok(Variable { domain, initial })
    }
}

/// What the three tables declare.
pub fn vocabulary(
    inputs: &Inputs,
    outputs: &Declared<Nothing>,
    variables: &Variables,
) -> Result<Vocabulary, ReadError> {
    let mut vocabulary = Vocabulary::default();
    vocabulary.signals = outputs.names().collect();
    let taken = |vocabulary: &Vocabulary, name: &str, span: Span| {
        let cause = format!("`{name}` is a variable already; choose another name");
        let known = vocabulary.variable_names.find(name);
        known.map_or(Ok(()), |_| Err(ReadError::at(span, cause)))
    };
    ReadError::gather(variables.0.iter().map(|(name, entry)| {
        taken(&vocabulary, name.get_ref(), name.span())?;
        vocabulary.add_variable(name.get_ref(), entry.variable()?);
        Ok(())
    }))?;
    for (input, parameters) in &inputs.0 {
        let event = vocabulary.events.intern(input.get_ref());
        for (name, values) in &parameters.0 {
            taken(&vocabulary, name.get_ref(), name.span())?;
            let cause = "a parameter needs its values, as in `{ size = [0, 3] }`";
            let domain = (values.domain()?).ok_or_else(|| ReadError::at(name.span(), cause))?;
            let name = name.get_ref().clone();
            vocabulary.add_parameter(event, Parameter { name, domain });
        }
    }
    Ok(vocabulary)
}

fn values(domain: Domain) -> String {
    match domain.of_type() {
        Type::Boolean => "\"bool\"".into(),
        Type::Integer => format!("[{}, {}]", domain.values().start(), domain.values().end()),
    }
}

/// Writes the tables that are not empty.
pub fn write_vocabulary(vocabulary: &Vocabulary, out: &mut impl Write) -> io::Result<()> {
    if !vocabulary.events.is_empty() {
        writeln!(out, "\n[inputs]")?;
    }
    for event in vocabulary.events.ids() {
        let name = key(&vocabulary.events[event]);
        let each = |parameter: &Parameter| {
            format!("{} = {}", key(&parameter.name), values(parameter.domain))
        };
        match vocabulary.parameters(event) {
            [] => writeln!(out, "{name} = {{}}")?,
            all => writeln!(out, "{name} = {{ {} }}", all.iter().map(each).format(", "))?,
        }
    }
    if !vocabulary.signals.is_empty() {
        declare("outputs", &vocabulary.signals, out)?;
    }
    if !vocabulary.variables.is_empty() {
        writeln!(out, "\n[variables]")?;
    }
    for (name, variable) in vocabulary.variable_names.iter().zip(&vocabulary.variables) {
        let range = match variable.domain {
            Domain::Range { .. } => format!("range = {}, ", values(variable.domain)),
            Domain::Boolean | Domain::Unbounded => String::new(),
        };
        let initial = variable.domain.of_type().show(variable.initial);
        writeln!(out, "{} = {{ {range}initial = {initial} }}", key(name))?;
    }
    Ok(())
}
