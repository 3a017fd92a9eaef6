//! Reading a chart's transitions and actions in our notation.
//!
//! `a -> b, c : e, f [guard] / actions` has two targets and two events; `a -> b` has no event;
//! `a : e / actions` has no target; `internal a -> b : e` does not leave `a`.

use crate::engine::model::chart::{ANY_EVENT, Chart, ChartTransition, Statement};
use crate::engine::model::efsm::{EventId, Type};
use crate::engine::model::{MAX_NESTING, StateId};
use crate::format::efsm::{self, Scope};
use crate::format::notation::{Cursor, Name};
use crate::format::{ReadError, known_state};

const SHAPE: &str = "it is `source -> target : event [guard] / action; action`, and a name with \
                     spaces or punctuation goes in double quotes";

/// What comes before a transition's colon.
pub(super) struct Ends<'a> {
    pub internal: bool,
    pub source: Name<'a>,
    pub targets: Vec<Name<'a>>,
}

pub(super) fn scope(chart: &Chart, event: Option<EventId>) -> Scope<'_> {
    Scope {
        vocabulary: &chart.vocabulary,
        event,
        states: Some(chart.tree.names()),
        choices: Some(&chart.choices),
    }
}

/// The event whose parameters a transition may use.
pub(super) fn only_event(events: &[EventId]) -> Option<EventId> {
    events.first().copied().filter(|_| events.len() == 1)
}

/// `a.*` and `a.` mean what `a` does.
pub(super) fn descriptor(text: &str) -> &str {
    let stem = text.strip_suffix(".*").or_else(|| text.strip_suffix('.'));
    stem.map_or(text, |stem| if stem.is_empty() { ANY_EVENT } else { stem })
}

/// Reads `word` if a name, and not the end of one, follows it.
fn keyword(cursor: &mut Cursor<'_>, word: &str) -> bool {
    let rest = cursor.rest();
    let is_word = rest
        .get(..word.len())
        .is_some_and(|head| head.eq_ignore_ascii_case(word));
    let after = rest
        .get(word.len()..)
        .filter(|after| after.starts_with(char::is_whitespace));
    let starts_name = |c: char| c.is_alphanumeric() || "_.\"".contains(c);
    let found = is_word && after.is_some_and(|after| after.trim_start().starts_with(starts_name));
    if found {
        cursor.take(word.len());
    }
    found
}

pub(super) fn ends<'a>(cursor: &mut Cursor<'a>) -> Result<Ends<'a>, ReadError> {
    let internal = keyword(cursor, "internal");
    let (source, mut targets) = (cursor.name("the source state")?, Vec::new());
    let mut more = cursor.eat("->") || cursor.eat("-->") || cursor.eat("→");
    while more {
        targets.push(cursor.name("the target state")?);
        more = cursor.eat(",");
    }
    if !cursor.eat(":") && (targets.is_empty() || !cursor.at_end()) {
        let wanted = if targets.is_empty() { "->" } else { ":" };
        return Err(cursor.error(format!("expected `{wanted}`: {SHAPE}")));
    }
    Ok(Ends {
        internal,
        source,
        targets,
    })
}

pub(super) fn state(
    chart: &Chart,
    name: &str,
    span: crate::format::Span,
) -> Result<StateId, ReadError> {
    if name.is_empty() {
        return Err(ReadError::at(span, "a state needs a name"));
    }
    known_state(chart.tree.names(), name, span)
}

pub(super) fn transition(line: &str, chart: &mut Chart) -> Result<ChartTransition, ReadError> {
    let mut cursor = Cursor::new(line);
    let ends = ends(&mut cursor)?;
    let named = |name: &Name<'_>| state(chart, &name.text, name.span.clone());
    let source = named(&ends.source)?;
    if chart.tree.shape(source).is_history() {
        let cause = "a history state is never active; give it an `initial` under [states]";
        return Err(ReadError::at(ends.source.span, cause));
    }
    let targets = ends.targets.iter().map(named).collect::<Result<_, _>>()?;
    let targets = (chart.targets(targets))
        .map_err(|why| ReadError::at(0..cursor.offset(), why.to_string()))?;
    let events = events(&mut cursor, chart)?;
    let event = only_event(&events);
    let guard = efsm::guard(&mut cursor, &scope(chart, event))?;
    let actions = match cursor.eat("/") {
        true => statements(&mut cursor, chart, event, 0)?,
        false => Vec::new(),
    };
    if !cursor.at_end() {
        return Err(cursor.error(format!("the transition should end here; {SHAPE}")));
    }
    Ok(ChartTransition {
        source,
        targets,
        events,
        guard,
        actions,
        internal: ends.internal,
    })
}

fn events(cursor: &mut Cursor<'_>, chart: &mut Chart) -> Result<Vec<EventId>, ReadError> {
    let mut events = Vec::new();
    let mut more = !cursor.at_end() && !cursor.rest().starts_with(['[', '/']);
    while more {
        let mut ahead = cursor.clone();
        let name = ahead.name("an event")?;
        if name.is_empty_move() && events.is_empty() {
            *cursor = ahead;
            break;
        } else if name.quoted || descriptor(&name.text) == name.text {
            events.push(efsm::trigger(cursor, &mut chart.vocabulary)?);
        } else {
            *cursor = ahead;
            events.push(chart.vocabulary.events.intern(descriptor(&name.text)));
        }
        more = cursor.eat(",");
    }
    Ok(events)
}

/// Reads a whole text of actions, such as a state's `entry`.
pub(super) fn actions(text: &str, chart: &mut Chart) -> Result<Vec<Statement>, ReadError> {
    let mut cursor = Cursor::new(text);
    let all = statements(&mut cursor, chart, None, 0)?;
    if !cursor.at_end() {
        return Err(cursor.error("expected `;` and the next action"));
    }
    Ok(all)
}

fn statements(
    cursor: &mut Cursor<'_>,
    chart: &mut Chart,
    event: Option<EventId>,
    depth: usize,
) -> Result<Vec<Statement>, ReadError> {
    let mut all = Vec::new();
    while !cursor.at_end() && !cursor.rest().starts_with('}') {
        let next = statement(cursor, chart, event, depth)?;
        let is_block = matches!(next, Statement::If { .. });
        all.push(next);
        if !(cursor.eat(";") || cursor.eat(",") || is_block) {
            break;
        }
    }
    Ok(all)
}

fn statement(
    cursor: &mut Cursor<'_>,
    chart: &mut Chart,
    event: Option<EventId>,
    depth: usize,
) -> Result<Statement, ReadError> {
    for (word, kind) in [
        ("raise", Statement::Raise as fn(_) -> _),
        ("send", Statement::Send),
    ] {
        if keyword(cursor, word) {
            let name = cursor.name("an event")?;
            let queued = chart.vocabulary.events.intern(&name.text);
            if !chart.vocabulary.parameters(queued).is_empty() || cursor.rest().starts_with('(') {
                let cause = "an event that the chart makes has no parameters; use a variable";
                return Err(ReadError::at(name.span, cause));
            }
            return Ok(kind(queued));
        }
    }
    let mut ahead = cursor.clone();
    if !(ahead.eat("if") && ahead.eat("(")) {
        let states = Some(chart.tree.names());
        return efsm::action(cursor, &mut chart.vocabulary, event, states).map(Statement::Do);
    }
    if depth >= MAX_NESTING {
        return Err(cursor.error(format!("`if` nests deeper than the limit of {MAX_NESTING}")));
    }
    *cursor = ahead;
    let condition = efsm::expression(cursor, &scope(chart, event), Some(Type::Boolean))?;
    cursor.expect(")")?;
    let mut block = |cursor: &mut Cursor<'_>, may_be_if: bool| {
        if may_be_if && cursor.rest().starts_with("if") {
            return Ok(vec![statement(cursor, chart, event, depth + 1)?]);
        }
        cursor.expect("{")?;
        let inside = statements(cursor, chart, event, depth + 1)?;
        cursor.expect("}").map(|()| inside)
    };
    let then = block(cursor, false)?;
    let otherwise = if cursor.eat("else") {
        block(cursor, true)?
    } else {
        Vec::new()
    };
    Ok(Statement::If {
        condition,
        then,
        otherwise,
    })
}
