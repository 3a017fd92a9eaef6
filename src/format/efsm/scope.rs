//! The names that an expression may use.

use crate::engine::model::efsm::{ChoiceId, EventId, Parameter, Reference, Type, Vocabulary};
use crate::engine::model::{Names, StateId};
use crate::format::{ReadError, Span, did_you_mean};

/// What names mean, for reading expressions and for printing them.
#[derive(Clone, Copy, Debug)]
pub struct Scope<'a> {
    /// The events, outputs and variables.
    pub vocabulary: &'a Vocabulary,
    /// The input whose parameters are known.
    pub event: Option<EventId>,
    /// A statechart's states, for `In(state)`.
    pub states: Option<&'a Names<StateId>>,
    /// A statechart's conditions that the user decides.
    pub choices: Option<&'a Names<ChoiceId>>,
}

impl<'a> Scope<'a> {
    /// The scope of an extended machine's transition.
    pub fn of(vocabulary: &'a Vocabulary, event: EventId) -> Self {
        Self {
            vocabulary,
            event: Some(event),
            states: None,
            choices: None,
        }
    }

    pub(super) fn parameters(&self) -> &'a [Parameter] {
        (self.event).map_or(&[], |event| self.vocabulary.parameters(event))
    }

    pub(super) fn type_of(&self, reference: Reference) -> Type {
        self.vocabulary.type_of(reference, self.event)
    }

    pub(super) fn resolve(&self, name: &str, span: Span) -> Result<Reference, ReadError> {
        let (parameters, variables) = (self.parameters().iter(), &self.vocabulary.variable_names);
        let parameters = parameters.map(|parameter| parameter.name.as_str());
        let parameter = parameters.clone().position(|parameter| parameter == name);
        let found = (parameter.map(Reference::Parameter))
            .or_else(|| variables.find(name).map(Reference::Variable))
            .or_else(|| self.choices?.find(name).map(Reference::Choice));
        found.ok_or_else(|| {
            let mut hint = did_you_mean(name, parameters.chain(variables.iter()));
            if hint.is_empty() {
                hint += "; declare a variable under [variables], a parameter under [inputs]";
            }
            let cause = format!("there is no variable or parameter `{name}` here{hint}");
            ReadError::at(span, cause)
        })
    }

    /// The name behind a reference; for `In(state)`, the state's.
    pub fn name(&self, reference: Reference) -> &'a str {
        match reference {
            Reference::Variable(variable) => &self.vocabulary.variable_names[variable],
            Reference::Parameter(position) => &self.parameters()[position].name,
            Reference::In(state) => self.states.map_or("", |states| &states[state]),
            Reference::Choice(choice) => self.choices.map_or("", |choices| &choices[choice]),
        }
    }
}
