//! Reading the parts of a transition's label: `input(parameters) [guard] / action; action`.

use itertools::Itertools;

use super::expression::identifier;
use super::{Scope, expression};
use crate::engine::model::efsm::{
    Action, EfsmTransition, EventId, Expr, Operator, Reference, Type, VariableId, Vocabulary,
};
use crate::engine::model::{Names, StateId};
use crate::format::ReadError;
use crate::format::notation::{Cursor, Name};

/// Reads the rest of the text as the label of a transition from `source` to `target`.
pub fn read_label(
    cursor: &mut Cursor<'_>,
    vocabulary: &mut Vocabulary,
    (source, target): (StateId, StateId),
) -> Result<EfsmTransition, ReadError> {
    let event = trigger(cursor, vocabulary)?;
    let guard = guard(cursor, &Scope::of(vocabulary, event))?;
    let mut actions = Vec::new();
    let mut more = cursor.eat("/");
    while more && !cursor.at_end() {
        if cursor.rest().starts_with("raise ") {
            return Err(
                cursor.error("only a statechart raises events: use `kind = \"statechart\"`")
            );
        }
        actions.push(action(cursor, vocabulary, Some(event), None)?);
        more = cursor.eat(";") || cursor.eat(",");
    }
    if !cursor.at_end() {
        return Err(cursor.error(
            "the transition should end here; it is `source -> target : input [guard] / action; \
             action`, and a name with spaces or punctuation goes in double quotes",
        ));
    }
    Ok(EfsmTransition {
        source,
        target,
        event,
        guard,
        actions,
    })
}

/// Reads `input` or `input(parameters)`. A new input is added to the vocabulary.
pub fn trigger(cursor: &mut Cursor<'_>, vocabulary: &mut Vocabulary) -> Result<EventId, ReadError> {
    let input = cursor.name("an input")?;
    if input.is_empty_move() {
        let cause = "every transition of an extended machine needs an input";
        return Err(ReadError::at(input.span, cause));
    }
    let event = vocabulary.events.intern(&input.text);
    let start = cursor.offset();
    let given = list(cursor, |cursor| identifier(cursor, "a parameter's name"))?;
    let declared = vocabulary
        .parameters(event)
        .iter()
        .map(|parameter| &*parameter.name);
    if given.is_empty() || given.iter().map(|name| &*name.text).eq(declared.clone()) {
        return Ok(event);
    }
    let name = &input.text;
    let cause = match declared.len() {
        0 => format!(
            "`{name}` has no declared parameters; under [inputs], write `{name} = {{ {} = [0, 3] }}` \
             with the range that you need",
            given[0].text
        ),
        _ => format!(
            "under [inputs], `{name}` is declared as `{name}({})`",
            declared.format(", ")
        ),
    };
    Err(ReadError::at(start..cursor.offset(), cause))
}

/// Reads `[condition]`, if that comes next.
pub fn guard(cursor: &mut Cursor<'_>, scope: &Scope<'_>) -> Result<Option<Expr>, ReadError> {
    if !cursor.eat("[") {
        return Ok(None);
    }
    let condition = expression(cursor, scope, Some(Type::Boolean))?;
    cursor.expect("]")?;
    Ok(Some(condition))
}

/// Reads one output or assignment of a transition on `event`. A new output is added to the
/// vocabulary. `states` are a statechart's, for `In(state)`.
pub fn action(
    cursor: &mut Cursor<'_>,
    vocabulary: &mut Vocabulary,
    event: Option<EventId>,
    states: Option<&Names<StateId>>,
) -> Result<Action, ReadError> {
    let scope = Scope {
        vocabulary,
        event,
        states,
        choices: None,
    };
    let mut ahead = cursor.clone();
    if let Ok(name) = identifier(&mut ahead, "a variable")
        && let Some(assignment) = assignment(&mut ahead, &name, &scope)?
    {
        *cursor = ahead;
        return Ok(assignment);
    }
    let name = cursor.name("an output or an assignment")?;
    let arguments = list(cursor, |cursor| expression(cursor, &scope, None))?;
    let signal = vocabulary.signals.intern(&name.text);
    Ok(Action::Output { signal, arguments })
}

/// Reads what follows a variable's name: `= value`, `+= value` and the like, `++` or `--`.
fn assignment(
    cursor: &mut Cursor<'_>,
    name: &Name<'_>,
    scope: &Scope<'_>,
) -> Result<Option<Action>, ReadError> {
    if cursor.eat("=") || cursor.eat(":=") {
        let variable = assignable(name, scope)?;
        let wanted = scope.vocabulary.domain(variable).of_type();
        let value = expression(cursor, scope, Some(wanted))?;
        return Ok(Some(Action::Assign { variable, value }));
    }
    let mut operators = Operator::ARITHMETIC.into_iter();
    let (operator, amount) = if cursor.eat("++") {
        (Operator::Add, Expr::Integer(1))
    } else if cursor.eat("--") {
        (Operator::Subtract, Expr::Integer(1))
    } else if let Some(operator) =
        operators.find(|operator| cursor.eat(&format!("{}=", operator.symbol())))
    {
        (operator, expression(cursor, scope, Some(Type::Integer))?)
    } else {
        return Ok(None);
    };
    let variable = assignable(name, scope)?;
    if scope.vocabulary.domain(variable).of_type() != Type::Integer {
        let cause = "this variable is true or false, but a number is needed here";
        return Err(ReadError::at(name.span.clone(), cause));
    }
    let value = Expr::binary(operator, Expr::variable(variable), amount);
    Ok(Some(Action::Assign { variable, value }))
}

fn assignable(name: &Name<'_>, scope: &Scope<'_>) -> Result<VariableId, ReadError> {
    let Reference::Variable(variable) = scope.resolve(&name.text, name.span.clone())? else {
        let cause = "this is a parameter; only a variable can be given a value";
        return Err(ReadError::at(name.span.clone(), cause));
    };
    Ok(variable)
}

/// Reads `(item, item, …)`, if that comes next.
fn list<'a, T>(
    cursor: &mut Cursor<'a>,
    item: impl Fn(&mut Cursor<'a>) -> Result<T, ReadError>,
) -> Result<Vec<T>, ReadError> {
    let mut items = Vec::new();
    if !cursor.eat("(") || cursor.eat(")") {
        return Ok(items);
    }
    loop {
        items.push(item(cursor)?);
        if !cursor.eat(",") {
            return cursor.expect(")").map(|()| items);
        }
    }
}
