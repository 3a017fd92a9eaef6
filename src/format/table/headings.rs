//! The inputs in the headings of a table with a row for each state.

use itertools::Itertools;

use super::grid::Cell;
use super::keywords::Keyword;

/// A heading that names an input, and says what of it the column holds if it does.
pub(super) struct Heading<'a> {
    pub column: usize,
    pub cell: Cell<'a>,
    pub input: String,
    pub holds: Option<Keyword>,
}

/// Gives each bare `output` the input of the heading before it, if the two sorts take turns.
pub(super) fn pair_up(headings: &mut [Heading<'_>]) {
    let is_output = |heading: &Heading<'_>| {
        Keyword::loosely(&heading.input) == Some(Keyword::Output)
            && Keyword::with_input(&heading.input).is_none()
    };
    let takes_turns = |pair: &[Heading<'_>]| matches!(pair, [next, output] if !is_output(next) && is_output(output));
    if headings.len() < 4 || !headings.chunks(2).all(takes_turns) {
        return;
    }
    for [next, output] in headings.as_chunks_mut().0 {
        if let Some((Keyword::Target, input)) = Keyword::with_input(&next.input) {
            next.input = input.to_owned();
        }
        output.input.clone_from(&next.input);
        (next.holds, output.holds) = (Some(Keyword::Target), Some(Keyword::Output));
    }
}

/// Turns `next (a)` and `output (a)` into two headings `a`, if all headings are like that.
pub(super) fn take_keywords(
    headings: &mut [Heading<'_>],
    split: fn(&str) -> Option<(Keyword, &str)>,
) {
    let split = headings
        .iter()
        .map(|heading| split(&heading.input).map(|(keyword, input)| (keyword, input.to_owned())));
    let split: Vec<_> = split.collect::<Option<_>>().unwrap_or_default();
    if split.iter().any(|(keyword, _)| *keyword == Keyword::Target) {
        for (heading, (keyword, input)) in headings.iter_mut().zip(split) {
            (heading.holds, heading.input) = (Some(keyword), input);
        }
    }
}

/// Turns `x=0` and `x=1` into `0` and `1`, and `NS, z (x=0)` likewise.
pub(super) fn drop_variable(headings: &mut [Heading<'_>]) {
    let variable = |heading: &Heading<'_>| {
        let (variable, _) = heading.input.split_once('=')?;
        (!variable.starts_with('"')).then(|| variable.trim().to_lowercase())
    };
    if let Ok(Some(variable)) = headings.iter().map(variable).all_equal_value() {
        for heading in headings {
            let (_, value) = heading.input.split_once('=').unwrap_or_default();
            let closed = value.strip_suffix(')').filter(|_| variable.contains('('));
            heading.input = closed.unwrap_or(value).trim().to_owned();
        }
    }
}

/// Turns `input 'a'`, `on a` and `δ(q, a)` into `a`, if all headings are like that.
pub(super) fn drop_wording(headings: &mut [Heading<'_>]) {
    fn after_word(heading: &str) -> Option<&str> {
        let (word, input) = heading.split_once([' ', ':'])?;
        let is_word = word.eq_ignore_ascii_case("on") || Keyword::of(word) == Some(Keyword::Input);
        is_word.then_some(input.trim())
    }
    fn in_function(heading: &str) -> Option<&str> {
        let (_, input) = heading
            .strip_prefix("δ(")?
            .strip_suffix(')')?
            .split_once(',')?;
        Some(input.trim())
    }
    fn in_quotes(heading: &str) -> Option<&str> {
        heading.strip_prefix('\'')?.strip_suffix('\'')
    }
    for inner in [after_word, in_function, in_quotes] {
        let inputs = headings.iter().map(|heading| {
            inner(&heading.input)
                .filter(|input| !input.is_empty())
                .map(str::to_owned)
        });
        let inputs: Vec<_> = inputs.collect::<Option<_>>().unwrap_or_default();
        for (heading, input) in headings.iter_mut().zip(inputs) {
            heading.input = input;
        }
    }
}
