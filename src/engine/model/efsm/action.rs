//! What a transition does.

use super::Emission;
use super::{Arithmetic, EventId, Expr, Reference, SignalId, Type, Value, VariableId, Vocabulary};

/// One thing that a transition of an extended machine does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Gives an output.
    Output {
        /// Which output.
        signal: SignalId,
        /// The values that go with it.
        arguments: Vec<Expr>,
    },
    /// Gives a variable a value.
    Assign {
        /// The variable that is set.
        variable: VariableId,
        /// Its new value.
        value: Expr,
    },
}

/// Why a guard or an action cannot be carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunError {
    /// An expression has no value.
    Arithmetic(Arithmetic),
    /// A variable is given a value outside its domain.
    OutOfRange {
        /// The variable that is set.
        variable: VariableId,
        /// The value that does not fit.
        value: Value,
    },
}

impl From<Arithmetic> for RunError {
    fn from(error: Arithmetic) -> Self {
        RunError::Arithmetic(error)
    }
}

impl RunError {
    /// The error in words, with the variable's name and domain.
    pub fn describe(self, vocabulary: &Vocabulary) -> String {
        match self {
            RunError::Arithmetic(error) => error.to_string(),
            RunError::OutOfRange { variable, value } => format!(
                "{} would be {value}, outside its range of {}",
                &vocabulary.variable_names[variable],
                vocabulary.domain(variable)
            ),
        }
    }
}

impl Vocabulary {
    /// The type of a name in a transition on `event`.
    pub fn type_of(&self, reference: Reference, event: Option<EventId>) -> Type {
        match (reference, event) {
            (Reference::Variable(variable), _) => self.domain(variable).of_type(),
            (Reference::Parameter(at), Some(event)) => self.parameters(event)[at].domain.of_type(),
            _ => Type::Boolean,
        }
    }
}

impl Action {
    /// An output without arguments.
    pub fn bare(signal: SignalId) -> Self {
        let arguments = Vec::new();
        Action::Output { signal, arguments }
    }

    /// The expressions that it evaluates.
    pub fn expressions(&self) -> &[Expr] {
        match self {
            Action::Output { arguments, .. } => arguments,
            Action::Assign { value, .. } => std::slice::from_ref(value),
        }
    }

    /// The same, to be changed.
    pub fn expressions_mut(&mut self) -> &mut [Expr] {
        match self {
            Action::Output { arguments, .. } => arguments,
            Action::Assign { value, .. } => std::slice::from_mut(value),
        }
    }

    /// The variable that it sets, if it sets one.
    pub fn assigned(&self) -> Option<VariableId> {
        match *self {
            Action::Output { .. } => None,
            Action::Assign { variable, .. } => Some(variable),
        }
    }

    /// Carries the action out in a transition on `event`. `other` gives the value of each name
    /// that is not a variable.
    pub fn perform(
        &self,
        vocabulary: &Vocabulary,
        event: Option<EventId>,
        values: &mut [Value],
        other: &mut impl FnMut(Reference) -> Value,
    ) -> Result<Option<Emission>, RunError> {
        let mut name = |reference| match reference {
            Reference::Variable(variable) => values[variable.index()],
            _ => other(reference),
        };
        match *self {
            Action::Output {
                signal,
                ref arguments,
            } => {
                let typed = |argument: &Expr| {
                    let of_type = argument.of_type(&|name| vocabulary.type_of(name, event));
                    argument.evaluate(&mut name).map(|value| (of_type, value))
                };
                let arguments = arguments.iter().map(typed).collect::<Result<_, _>>()?;
                Ok(Some(Emission { signal, arguments }))
            }
            Action::Assign {
                variable,
                ref value,
            } => {
                let value = value.evaluate(&mut name)?;
                if !vocabulary.domain(variable).values().contains(&value) {
                    return Err(RunError::OutOfRange { variable, value });
                }
                values[variable.index()] = value;
                Ok(None)
            }
        }
    }
}
