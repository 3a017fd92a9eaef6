//! Tables whose columns are parted by nothing but spaces.

use std::ops::Range;

use itertools::Itertools;

use super::cells::RowHead;
use super::keywords::Keyword;
use super::sheet::Cuts;
use crate::draw::width;
use crate::format::error::span_of;
use crate::format::lines::any_lines;
use crate::format::notation::outer_characters;

/// The tables that `text` may hold: those with wide gaps, and then all of it cut at every space.
pub(super) fn tables(text: &str) -> impl Iterator<Item = Cuts<'_>> {
    let is_content = |line: &&str| !is_rule(line) && !line.trim_start().starts_with('#');
    let lines = any_lines(text).filter(is_content);
    let is_gap = |line: &str| line.trim().is_empty() || line.trim_start().starts_with("```");
    let mut blocks: Vec<Vec<Line<'_>>> = vec![Vec::new()];
    let mut after_gap = false;
    for line in lines.clone() {
        if is_gap(line) {
            after_gap = true;
            continue;
        }
        let line = Line::cut(line, 2);
        // Prose right under a table stays in it, lest a row with narrow gaps be lost.
        let is_prose = line.words.len() < 2;
        match blocks.last_mut() {
            Some(block) if block.is_empty() && is_prose => {}
            Some(block) if !(is_prose && after_gap) => block.push(line),
            _ => blocks.push(Vec::new()),
        }
        after_gap = false;
    }
    let narrow = move || in_even_rows(lines.filter(|line| !is_gap(line)));
    let wide = blocks.into_iter().filter_map(|block| in_columns(&block));
    wide.chain(std::iter::once_with(narrow).flatten())
}

/// The cells of a line that wide gaps part.
pub(super) fn words(line: &str) -> Vec<&str> {
    Line::cut(line, 2).words
}

struct Line<'a> {
    text: &'a str,
    words: Vec<&'a str>,
}

impl<'a> Line<'a> {
    /// Cuts at each `gap` spaces, except in brackets and where the two sides belong together.
    fn cut(text: &'a str, gap: usize) -> Self {
        let mut words: Vec<Range<usize>> = Vec::new();
        let spaces = outer_characters(text).filter(|(_, byte)| b" \t".contains(byte));
        let mut start = 0;
        for end in spaces.map(|(at, _)| at).chain([text.len()]) {
            let word = std::mem::replace(&mut start, end + 1)..end;
            match words.last_mut() {
                _ if word.is_empty() => {}
                Some(last) if are_one(text, last, &word, gap) => last.end = word.end,
                _ => words.push(word),
            }
        }
        let words = words.into_iter().map(|word| text[word].trim()).collect();
        Self { text, words }
    }

    /// The columns of the screen that each word takes.
    fn extents(&self) -> Vec<Range<usize>> {
        const TAB: usize = 8;
        let (mut read, mut column) = (0, 0);
        let mut advance = |to: usize| {
            for piece in self.text[std::mem::replace(&mut read, to)..to].split_inclusive('\t') {
                column = match piece.strip_suffix('\t') {
                    Some(before) => (column + width(before) + 1).next_multiple_of(TAB),
                    None => column + width(piece),
                };
            }
            column
        };
        let places = self.words.iter().map(|word| span_of(word, self.text));
        places
            .map(|place| advance(place.start)..advance(place.end))
            .collect()
    }

    fn empty_cell(&self) -> &'a str {
        &self.text[..0]
    }
}

fn are_one(text: &str, left: &Range<usize>, right: &Range<usize>, gap: usize) -> bool {
    const JOINTS: [char; 5] = [',', ';', '|', '/', '='];
    let between = &text[left.end..right.start];
    // The first word stays short, so that looking at it again and again costs nothing.
    let is_short = left.len() < 16;
    let is_mark = || {
        is_short
            && text[..left.start].trim().is_empty()
            && RowHead::of(&text[left.clone()]).name.is_empty()
    };
    let is_heading =
        || is_short && between == " " && Keyword::of(&text[left.start..right.end]).is_some();
    between.len() < gap && between != "\t"
        || text[left.clone()].ends_with(JOINTS)
            && (between == " " || !text[left.clone()].ends_with('/'))
        || text[right.clone()].starts_with(JOINTS)
            && right.len() == 1
            && (between == " " || &text[right.clone()] != "/")
        || is_mark()
        || gap == 1 && is_heading()
}

/// The columns that the words form as they stand, if each but the first has a heading.
fn columns_by_place(lines: &[Vec<Range<usize>>]) -> Option<Vec<Range<usize>>> {
    let words = lines
        .iter()
        .flatten()
        .cloned()
        .sorted_by_key(|word| word.start);
    let joined = |one: Range<usize>, other: Range<usize>| match other.start < one.end {
        true => Ok(one.start..one.end.max(other.end)),
        false => Err((one, other)),
    };
    let columns = words.coalesce(joined).collect_vec();
    let is_indented = |line: &&Vec<Range<usize>>| line[0].start >= columns[0].end;
    let header = lines[..1].iter().chain(lines.get(1).filter(is_indented));
    let place = |word: &Range<usize>| columns.partition_point(|column| column.end <= word.start);
    let headed = header
        .flatten()
        .map(place)
        .filter(|&at| at > 0)
        .unique()
        .count();
    (headed + 1 == columns.len()).then_some(columns)
}

/// The columns of the lines that have `count` words, which need not stand under one another.
fn columns_by_count(lines: &[Vec<Range<usize>>], count: usize) -> Option<Vec<Range<usize>>> {
    let (header, rows) = lines.split_first()?;
    // A header that has no corner and yet so many words shows that no row is full.
    if header.len() == count && rows.iter().all(|row| row[0].end <= header[0].start) {
        return None;
    }
    let widen = |columns: Vec<Range<usize>>, more: Vec<Range<usize>>| {
        let pairs = columns.into_iter().zip(more);
        pairs
            .map(|(one, other)| one.start.min(other.start)..one.end.max(other.end))
            .collect()
    };
    lines
        .iter()
        .filter(|line| line.len() == count)
        .cloned()
        .reduce(widen)
}

/// Places the words of the lines that have fewer than there are columns by where they stand.
fn in_columns<'a>(lines: &[Line<'a>]) -> Option<Cuts<'a>> {
    const MOST_MEASURED: usize = 1000;
    let count = lines.iter().map(|line| line.words.len()).max()?;
    let measured = lines
        .iter()
        .take(MOST_MEASURED)
        .map(Line::extents)
        .collect_vec();
    let sparse = columns_by_place(&measured).filter(|columns| columns.len() > count);
    let columns = sparse.or_else(|| columns_by_count(&measured, count))?;
    let mut in_header = true;
    let place = |line: &Line<'a>| {
        if line.words.len() == columns.len() {
            in_header = false;
            return Some(line.words.clone());
        }
        let mut cells = Vec::new();
        for (word, extent) in line.words.iter().zip(line.extents()) {
            let distance = |column: &Range<usize>| {
                (column.start + 1).saturating_sub(extent.end)
                    + (extent.start + 1).saturating_sub(column.end)
            };
            let next = columns.partition_point(|column| column.end <= extent.start);
            let near = next.saturating_sub(1).max(cells.len())..columns.len().min(next + 2);
            let nearest = near.min_set_by_key(|&at| distance(&columns[at]));
            // Only a heading may stand over several columns, or between two.
            let is_clear = matches!(nearest[..], [at] if distance(&columns[at]) == 0);
            let is_heading = in_header && (Keyword::loosely(word).is_some() || !word.contains(' '));
            cells.resize(
                *nearest.first().filter(|_| is_clear || is_heading)?,
                line.empty_cell(),
            );
            cells.push(*word);
        }
        cells.push(line.empty_cell());
        Some(cells)
    };
    // So many empty cells would take far more room than the file.
    let bytes: usize = lines.iter().map(|line| line.text.len()).sum();
    (lines.len() > 1 && lines.len() * columns.len() <= 8 * bytes)
        .then(|| lines.iter().map(place).collect())?
}

/// With single spaces nothing shows an empty cell, so all rows must have the same number.
fn in_even_rows<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> Option<Cuts<'a>> {
    let count = Line::cut(lines.clone().last()?, 1).words.len();
    let lines = lines.map(|line| Line::cut(line, 1));
    let mut lines = lines.skip_while(|line| !(count..=count + 1).contains(&(line.words.len() + 1)));
    let mut header = lines.next()?;
    if header.words.len() < count {
        header.words.insert(0, header.empty_cell());
    }
    let rows = lines.map(|line| (line.words.len() == count).then_some(line.words));
    std::iter::once(Some(header.words)).chain(rows).collect()
}

pub(super) fn is_rule(line: &str) -> bool {
    let is_stroke = |c: char| "-=─━═".contains(c);
    let is_joint = |c: char| "|+: \t".contains(c) || ('─'..='╿').contains(&c);
    let drawn = line.trim_start_matches(['>', ' ']);
    drawn.chars().all(|c| is_stroke(c) || is_joint(c)) && drawn.contains(is_stroke)
}
