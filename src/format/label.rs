//! Cutting up the `input / output` labels that people and programs put on arrows.

use super::lines::between;
use super::notation::EMPTY_MOVE;

/// The bytes of `text` that lie outside all brackets, with their offsets. An entity such as
/// `&amp;` counts as its `&`. Brackets that do not pair up are ordinary characters.
pub(super) fn outside_brackets(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let count = |marks: &[u8]| text.bytes().filter(|byte| marks.contains(byte)).count();
    let paired = count(b"([{") == count(b")]}");
    let (mut depth, mut in_entity) = (0usize, false);
    text.bytes().enumerate().filter(move |&(_, byte)| {
        let outside = depth == 0 && !(in_entity && byte == b';');
        in_entity = byte == b'&' || in_entity && (byte == b'#' || byte.is_ascii_alphanumeric());
        match byte {
            b'(' | b'[' | b'{' if paired => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        outside
    })
}

/// The trimmed parts of `text` between those of `marks` that lie outside brackets.
pub(super) fn split_outside<'a>(text: &'a str, marks: &[u8]) -> impl Iterator<Item = &'a str> {
    let cuts = outside_brackets(text).filter(|(_, byte)| marks.contains(byte));
    between(text, cuts.map(|(at, _)| at)).map(str::trim)
}

/// The trimmed text before and after the first `mark` outside brackets.
pub(super) fn cut_outside(text: &str, mark: u8) -> Option<(&str, &str)> {
    let first = text.bytes().position(|byte| byte == mark)?;
    let at = if text[..first].contains(['(', '[', '{']) {
        outside_brackets(text).find(|&(_, byte)| byte == mark)?.0
    } else {
        first
    };
    Some((text[..at].trim(), text[at + 1..].trim()))
}

/// The symbols of `a, b`. A comma with nothing on one side of it is itself a symbol.
pub(super) fn listed(text: &str) -> Vec<&str> {
    let symbols: Vec<_> = split_outside(text, b",").collect();
    if symbols.iter().any(|symbol| symbol.is_empty()) {
        return vec![text];
    }
    symbols
}

/// Whether this is how a drawing or a table says "no input".
pub(super) fn is_empty_move(input: &str) -> bool {
    input.is_empty() || EMPTY_MOVE.contains(&input)
}

/// As [`is_empty_move`], with the spellings that only an acceptor's author would use for it.
pub(super) fn is_acceptors_empty_move(input: &str) -> bool {
    let is = |word: &&str| word.eq_ignore_ascii_case(input.trim_start_matches('\\'));
    is_empty_move(input) || ["eps", "epsilon", "lambda", "<eps>"].iter().any(is)
}

/// Whether a label has a guard or an assignment, so that it belongs to a machine with variables.
pub(super) fn has_guard_or_assignment(label: &str) -> bool {
    let (trigger, actions) = cut_outside(label, b'/').unwrap_or((label.trim(), ""));
    let bracketed = trigger.split_once('[').is_some_and(|(event, rest)| {
        let guard = rest.split_once(']').map_or("", |(guard, _)| guard);
        let follows_event = event.ends_with(' ') && !event.trim_end().ends_with(',');
        !guard.is_empty() && (follows_event || guard == "else" || compares(guard, true))
    });
    let assigns = |action: &str| {
        let name_length = action.find(|c: char| !c.is_alphanumeric() && c != '_');
        let (name, rest) = action.split_at(name_length.unwrap_or(action.len()));
        let value = rest.trim_start().strip_prefix('=');
        let mut words = value
            .unwrap_or_default()
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        name.starts_with(char::is_alphabetic)
            && (matches!(rest, "++" | "--")
                || ["+=", "-="]
                    .iter()
                    .any(|mark| rest.trim_start().starts_with(mark))
                || rest.starts_with(" = ")
                || words.any(|word| word == name))
    };
    bracketed
        || compares(trigger, false)
        || label
            .split_once(":=")
            .is_some_and(|(name, _)| name.contains(char::is_alphanumeric))
        || split_outside(actions, b",;\n").any(assigns)
}

/// Whether `text` holds a comparison between two operands. In a guard's brackets any sign is one;
/// elsewhere `List<T>` and `code=4` are names.
fn compares(text: &str, in_guard: bool) -> bool {
    const SIGNS: [&str; 10] = ["==", "!=", "<=", ">=", "≤", "≥", "≠", " < ", " > ", "&&"];
    const IN_GUARD: [&str; 4] = ["<", ">", "=", "||"];
    let is_operand = |side: &str| side.contains(char::is_alphanumeric);
    let joins = |sign: &&str| {
        let sides = text.split_once(sign);
        sides.is_some_and(|(left, right)| is_operand(left) && is_operand(right))
    };
    let before_number = |sign| {
        let sides = text
            .split_once(sign)
            .filter(|(left, _)| !left.ends_with('-'));
        sides.is_some_and(|(left, right)| is_operand(left) && right.parse::<f64>().is_ok())
    };
    text.contains(|c: char| "=<>≤≥≠&|!".contains(c))
        && (SIGNS.iter().any(joins)
            || ['<', '>'].into_iter().any(before_number)
            || in_guard && (IN_GUARD.iter().any(joins) || text.starts_with('!')))
}
