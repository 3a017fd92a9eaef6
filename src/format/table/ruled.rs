//! Tables with bars between the cells and a rule under the header: Markdown's, and those drawn
//! with lines. They may stand anywhere in a page.
//!
//! The Markdown library is not asked for them: it finds none in a block of code, where people put
//! drawn tables, and it drops the cells of a row that is wider than the header.

use itertools::Itertools;

use super::aligned::{is_rule, words};
use super::sheet::Cuts;
use crate::format::lines::any_lines;

const BARS: [char; 4] = ['|', '│', '┃', '║'];

/// The lines of each table in `text`, with its rules.
pub(super) fn blocks(text: &str) -> Vec<Vec<&str>> {
    // The other bars all start with this byte.
    if memchr::memchr2(b'|', "│".as_bytes()[0], text.as_bytes()).is_none() {
        return Vec::new();
    }
    let mut blocks = vec![Vec::new()];
    let mut lines = any_lines(text).map(str::trim).peekable();
    let mut after_gap = false;
    while let Some(line) = lines.next() {
        if line.is_empty() {
            after_gap = true;
            continue;
        }
        let is_part = line.contains(BARS) || is_rule(line);
        // An empty line ends a table only if a header follows it.
        let is_new = !is_part
            || std::mem::take(&mut after_gap)
                && (is_rule(line) || lines.peek().is_some_and(|next| is_rule(next)));
        match blocks.last_mut() {
            Some(block) if block.is_empty() => block.extend(is_part.then_some(line)),
            Some(block) if !is_new => block.push(line),
            _ => blocks.push(is_part.then_some(line).into_iter().collect()),
        }
    }
    let is_ruled = |block: &Vec<&str>| {
        let mut from_header = block.iter().skip_while(|line| is_rule(line));
        let mut rows = from_header.clone().filter(|line| !is_rule(line));
        rows.nth(1).is_some() && from_header.any(|line| is_rule(line))
    };
    blocks.retain(is_ruled);
    blocks
}

pub(super) fn cells<'a>(block: &[&'a str]) -> Cuts<'a> {
    let is_quoted = block
        .iter()
        .any(|line| is_rule(line) && line.starts_with('>'));
    let quotation: &[char] = if is_quoted { &['>', ' '] } else { &[] };
    let rows = block.iter().filter(|line| !is_rule(line));
    let rows: Vec<_> = rows
        .map(|line| line.trim_start_matches(quotation))
        .collect();
    // Without a frame, a bar at the start of the header follows its empty corner.
    let is_framed = rows.last().is_some_and(|row| row.starts_with(BARS));
    let cut = |row: &'a str| {
        let mut previous = ' ';
        let parts_cells =
            move |c: char| std::mem::replace(&mut previous, c) != '\\' && BARS.contains(&c);
        let inside = row.strip_prefix(BARS).filter(|_| is_framed).unwrap_or(row);
        inside.split(parts_cells).map(str::trim).collect()
    };
    let rows: Cuts<'a> = rows.into_iter().map(cut).collect();
    // A textbook has a bar after the states, and only spaces between the inputs.
    let with_words = |row: &Vec<&'a str>| match row[..] {
        [state, rest] if rest.contains("  ") => Some([vec![state], words(rest)].concat()),
        _ => None,
    };
    let finer: Option<Cuts<'a>> = rows.iter().map(with_words).collect();
    finer
        .filter(|finer| finer.iter().map(Vec::len).all_equal())
        .unwrap_or(rows)
}
