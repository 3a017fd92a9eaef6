//! What marking puts out: the gradebook, a page for each student, and a summary of the class.

use std::cmp::Reverse;
use std::io;

use itertools::Itertools;

use super::marking::MarkedPart;
use super::{Marked, Marking};
use crate::draw::{aligned, printable, printable_lines};
use crate::tutor::wording::counted;
use crate::tutor::{Fail, Verdict};

/// Two decimals at most.
fn points(value: f64) -> String {
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}

/// A spreadsheet takes a cell that starts with one of these signs for a formula.
fn as_text_cell(text: &str) -> String {
    let text = printable(text);
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) {
        "'"
    } else {
        ""
    };
    format!("{guard}{text}")
}

impl MarkedPart {
    fn label(&self) -> String {
        format!("{}/{}", self.exercise, self.part)
    }
}

/// A CSV file with a row for each student.
pub fn gradebook(marking: &Marking, out: impl io::Write) -> io::Result<()> {
    let all_parts = marking.students.iter().flat_map(|student| &student.parts);
    let labels = all_parts.map(MarkedPart::label).unique().collect_vec();
    // Quotes keep a name with a semicolon in one cell where that is the list separator too.
    let mut book = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(out);
    let fixed = ["id", "name", "score", "out_of", "validity", "size", "flags"].map(String::from);
    book.write_record(
        fixed
            .into_iter()
            .chain(labels.iter().map(|label| as_text_cell(label))),
    )?;
    for marked in &marking.students {
        let student = &marked.assignment.student;
        let sum = |of: fn(&MarkedPart) -> f64| points(marked.parts.iter().map(of).sum());
        let fixed = [
            as_text_cell(&student.id),
            as_text_cell(&student.name),
            points(marked.score()),
            points(marked.most()),
            sum(|part| part.validity),
            sum(|part| part.size),
            marked
                .flags
                .iter()
                .map(|&(flag, _)| flag)
                .unique()
                .join(" "),
        ];
        let each = labels.iter().map(|label| {
            let part = marked.parts.iter().find(|part| part.label() == *label);
            part.map_or(String::new(), |part| points(part.validity + part.size))
        });
        book.write_record(fixed.into_iter().chain(each))?;
    }
    book.flush()
}

/// One student's page: each part's points and finding, with the run that shows a mistake.
pub fn feedback(marked: &Marked) -> String {
    let (terms, student) = (&marked.assignment.terms, &marked.assignment.student);
    let total = format!("{} of {}", points(marked.score()), points(marked.most()));
    let mut blocks = vec![format!(
        "{}\n{} ({}): {total}",
        terms.title, student.name, student.id
    )];
    blocks.extend(
        marked
            .flags
            .iter()
            .map(|(flag, details)| format!("{flag}: {details}")),
    );
    for set in marked
        .assignment
        .exercises
        .iter()
        .filter(|_| marked.file.is_some())
    {
        let own = marked.parts.iter().filter(|part| part.exercise == set.id);
        let mut findings = own.map(|part| {
            let (got, most) = (
                points(part.validity + part.size),
                terms.rubric.points_a_part,
            );
            format!(
                "{} ({got} of {most}): {}",
                part.part,
                Verdict::describe_fully(&part.checked)
            )
        });
        blocks.push(format!("== {} ==\n{}", set.title, findings.join("\n")));
    }
    blocks.push(textwrap::fill(&terms.rubric.statement(), 78));
    printable_lines(&blocks.join("\n\n")).into_owned() + "\n"
}

fn by_part(handed_in: &[&Marked]) -> String {
    let parts = || handed_in.iter().flat_map(|marked| &marked.parts);
    let rows = parts().map(MarkedPart::label).unique().map(|label| {
        let own = parts().filter(|part| part.label() == label).collect_vec();
        let right = own.iter().filter(|part| part.checked.is_ok()).count();
        let sum: f64 = own.iter().map(|part| part.validity + part.size).sum();
        [
            label,
            format!("{right} of {}", own.len()),
            points(sum / own.len() as f64),
        ]
    });
    aligned(
        [["part", "right", "mean"].map(String::from)]
            .into_iter()
            .chain(rows),
    )
}

fn commonest_mistakes(handed_in: &[&Marked]) -> String {
    const MOST: usize = 10;
    let parts = handed_in.iter().flat_map(|marked| &marked.parts);
    let mistakes = parts.filter_map(|part| match &part.checked {
        Err(Fail::Wrong(mistake)) => Some(((part.label(), mistake.code), &mistake.reason)),
        Ok(_) | Err(Fail::Undecided(_)) => None,
    });
    let kinds = mistakes.into_group_map().into_iter();
    let kinds = kinds.sorted_by_key(|(kind, reasons)| (Reverse(reasons.len()), kind.clone()));
    let mut lines = kinds.take(MOST).map(|((label, code), reasons)| {
        format!(
            "{:>4}  {label}: {code}\n      such as: {}\n",
            reasons.len(),
            reasons[0]
        )
    });
    lines.join("")
}

pub fn summary(marking: &Marking) -> String {
    let handed_in = marking
        .students
        .iter()
        .filter(|marked| marked.file.is_some())
        .collect_vec();
    let class = counted(marking.students.len(), "student");
    let mut blocks = vec![format!("{} of {class} handed in.\n", handed_in.len())];
    let scores = handed_in
        .iter()
        .map(|marked| marked.score())
        .sorted_by(f64::total_cmp)
        .collect_vec();
    if let Some((lowest, highest)) = scores.first().zip(scores.last()) {
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        let median = f64::midpoint(scores[(scores.len() - 1) / 2], scores[scores.len() / 2]);
        let [lowest, median, mean, highest] = [*lowest, median, mean, *highest].map(points);
        blocks[0] += &format!(
            "Their scores: lowest {lowest}, median {median}, mean {mean}, highest {highest}.\n"
        );
        blocks.push(by_part(&handed_in));
    }
    let flagged = marking.students.iter().flat_map(|marked| {
        let key = &marked.assignment.student.key;
        (marked.flags.iter()).map(move |(flag, details)| format!("{key}, {flag}: {details}\n"))
    });
    let strays = marking
        .strays
        .iter()
        .map(|why| format!("not marked: {why}\n"));
    for (heading, text) in [
        ("The commonest mistakes", commonest_mistakes(&handed_in)),
        ("To look at", flagged.chain(strays).join("")),
    ] {
        blocks.extend((!text.is_empty()).then(|| format!("{heading}\n{text}")));
    }
    printable_lines(&blocks.join("\n")).into_owned()
}
