//! An assignment on paper.

use html_escape::encode_text;
use itertools::Itertools;

use super::Assignment;
use crate::draw::{self, Charset, Fit, printable, printable_lines};
use crate::tutor::{Body, Exhibit, Posed};

const PAGE: Fit = Fit {
    width: 100,
    height: 60,
    charset: Charset::Unicode,
};

const STYLE: &str = "body{font:11pt/1.4 sans-serif;max-width:48em;margin:2em auto}\
    table{border-collapse:collapse}td,th{border:1px solid #999;padding:0 .7em;text-align:left}\
    svg{max-width:100%;max-height:22cm;height:auto}figure{margin:1em 0;break-inside:avoid}";

fn heading(assignment: &Assignment) -> String {
    let student = &assignment.student;
    format!(
        "{}: {} ({})",
        assignment.terms.title, student.name, student.key
    )
}

/// `posed` holds the assignment's exercises, in order.
pub fn sheet_as_text(assignment: &Assignment, posed: &[Posed]) -> String {
    let exercises = assignment.exercises.iter().zip(posed);
    let mut exercises = exercises
        .map(|(set, posed)| format!("== {} ==\n{}\n\n{}", set.id, set.title, posed.printed(PAGE)));
    let rubric = textwrap::fill(&assignment.terms.rubric.statement(), PAGE.width);
    let text = format!(
        "{}\n\n{}\n{rubric}\n",
        heading(assignment),
        exercises.join("\n")
    );
    printable_lines(&text).into_owned()
}

fn tag(name: &str, text: &str) -> String {
    format!("<{name}>{}</{name}>", encode_text(&printable_lines(text)))
}

fn figure(exhibit: &Exhibit) -> String {
    let body = match &exhibit.body {
        Body::Graph(diagram) => draw::svg(diagram),
        Body::Sheet(sheet) => {
            let mut rows = (0..=sheet.rows.len()).map(|row| {
                let kind = |column| if row == 0 || column == 0 { "th" } else { "td" };
                let mut cells = (0..=sheet.columns.len())
                    .map(|c| tag(kind(c), &printable(&sheet.text(row, c))));
                format!("<tr>{}</tr>\n", cells.join(""))
            });
            format!("<table>\n{}</table>", rows.join(""))
        }
        _ => tag("pre", &exhibit.printed(PAGE)),
    };
    format!(
        "<figure>{}\n{body}</figure>\n",
        tag("figcaption", &exhibit.title)
    )
}

/// A page to print from a browser. It refers to no other file.
pub fn sheet_as_html(assignment: &Assignment, posed: &[Posed]) -> String {
    let mut exercises = assignment.exercises.iter().zip(posed).map(|(set, posed)| {
        let mut parts = posed.parts().iter().map(|part| tag("li", &part.in_full()));
        format!(
            "{}\n{}\n<ol>{}</ol>\n{}",
            tag("h2", &format!("{} ({})", set.title, set.id)),
            tag("p", posed.text()),
            parts.join("\n"),
            posed.given().iter().map(figure).join("")
        )
    });
    format!(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">{}\n<style>{STYLE}</style>\n{}\n{}{}\n</html>\n",
        tag("title", &heading(assignment)),
        tag("h1", &heading(assignment)),
        exercises.join(""),
        tag("p", &assignment.terms.rubric.statement())
    )
}
