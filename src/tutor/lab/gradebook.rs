//! The marks as a CSV file, which a spreadsheet shows as it is meant.

use std::collections::HashMap;
use std::io;

use itertools::Itertools;

use super::marking::{MarkedPart, Standing};
use super::{Marked, Marking};
use crate::draw::printable;
use crate::tutor::rounded;

/// A spreadsheet takes a cell that starts with one of these signs for a formula.
pub(super) fn as_text_cell(text: &str) -> String {
    let text = printable(text);
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) {
        "'"
    } else {
        ""
    };
    format!("{guard}{text}")
}

/// A spreadsheet turns `007` into 7, and `1e5` or `3-4` into other things, even in quotes. Only as
/// a formula that is one string does such an id show unchanged. These signs cannot end the string.
fn as_id_cell(id: &str) -> String {
    const MOST_EXACT_DIGITS: usize = 11;
    let is_numeric = |c: char| c.is_ascii_digit() || "eE.,/:-% ".contains(c);
    let stays = id.bytes().all(|c| c.is_ascii_digit())
        && id.len() <= MOST_EXACT_DIGITS
        && !id.starts_with('0');
    match id.starts_with(|c: char| c.is_ascii_digit()) && id.chars().all(is_numeric) && !stays {
        true => format!("=\"{id}\""),
        false => as_text_cell(id),
    }
}

fn row(marked: &Marked, labels: &[String]) -> Vec<String> {
    let student = &marked.assignment.student;
    let sum = |of: fn(&MarkedPart) -> f64| rounded(marked.parts.iter().map(of).sum());
    let mut cells = vec![
        as_id_cell(&student.id),
        as_text_cell(&student.name),
        rounded(marked.score()),
        rounded(marked.most()),
        sum(|part| part.points.validity),
        sum(|part| part.points.size),
        marked.flag_words().join(" "),
    ];
    let parts: HashMap<_, _> = marked
        .parts
        .iter()
        .map(|part| (part.label(), part))
        .collect();
    cells.extend(labels.iter().map(|label| match parts.get(label) {
        Some(part) if part.standing == Standing::Pending => "pending".to_owned(),
        Some(part) if part.standing != Standing::Dropped => rounded(part.points.total()),
        _ => String::new(),
    }));
    let comments = marked
        .parts
        .iter()
        .filter_map(|part| part.comment.as_deref());
    cells.extend([
        rounded(marked.pending()),
        as_text_cell(&comments.unique().join("; ")),
    ]);
    cells
}

/// A row for each student.
pub fn gradebook(marking: &Marking) -> io::Result<Vec<u8>> {
    let all_parts = marking.students.iter().flat_map(|student| &student.parts);
    let labels = all_parts.map(MarkedPart::label).unique().collect_vec();
    // Quotes keep a name with a semicolon in one cell where that is the list separator too.
    let mut book = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(Vec::new());
    let before = ["id", "name", "score", "out_of", "validity", "size", "flags"];
    let headings = before.into_iter().chain(labels.iter().map(String::as_str));
    book.write_record(headings.chain(["pending", "comments"]).map(as_text_cell))?;
    for marked in &marking.students {
        book.write_record(row(marked, &labels))?;
    }
    let book = book.into_inner().map_err(io::Error::other)?;
    // Without this mark Excel reads other letters in the computer's own code page.
    let mark = if book.is_ascii() { "" } else { "\u{feff}" };
    Ok([mark.as_bytes(), &book].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_ids_that_a_spreadsheet_would_change_are_guarded() {
        for id in ["s001", "4500", "a@example.org"] {
            assert_eq!(as_id_cell(id), id);
        }
        for id in ["007", "1e5", "3-4", "123456789012"] {
            assert_eq!(as_id_cell(id), format!("=\"{id}\""));
        }
        assert_eq!(as_id_cell("=1+1"), "'=1+1");
        assert_eq!(as_id_cell("0\"&A1&\""), "0\"&A1&\"");
    }
}
