//! An assignment on paper.

use html_escape::encode_text;
use itertools::Itertools;

use super::{Assignment, PosedAssignment};
use crate::draw::{self, Cells, Charset, Fit, printable, printable_lines};
use crate::tutor::{Body, Exhibit};

const PAGE: Fit = Fit {
    width: 100,
    height: 60,
    charset: Charset::Unicode,
};

const STYLE: &str = "body{font:11pt/1.4 sans-serif;max-width:48em;margin:2em auto}\
    table{border-collapse:collapse}td,th{border:1px solid #999;padding:0 .7em;text-align:left}\
    li{white-space:pre-line}svg{max-width:100%;max-height:22cm;height:auto}figure{margin:1em 0;break-inside:avoid}";

fn heading(assignment: &Assignment) -> String {
    let student = &assignment.student;
    format!(
        "{}: {} ({})",
        assignment.terms.title, student.name, student.key
    )
}

fn tag(name: &str, text: &str) -> String {
    format!("<{name}>{}</{name}>", encode_text(&printable_lines(text)))
}

/// An exhibit as text and as HTML. Laying out graphs is most of the work of assigning a lab, so
/// each is laid out once for both.
fn figure(exhibit: &Exhibit) -> (String, String) {
    let (text, body) = match &exhibit.body {
        Body::Graph(diagram) => draw::handout(diagram, PAGE.width),
        Body::Sheet(sheet) => {
            let mut rows = (0..=sheet.rows.len()).map(|row| {
                let kind = |column| if row == 0 || column == 0 { "th" } else { "td" };
                let mut cells = (0..=sheet.columns.len())
                    .map(|c| tag(kind(c), &printable(&sheet.text((row, c)))));
                format!("<tr>{}</tr>\n", cells.join(""))
            });
            (
                exhibit.printed(PAGE),
                format!("<table>\n{}</table>", rows.join("")),
            )
        }
        _ => {
            let text = exhibit.printed(PAGE);
            (text.clone(), tag("pre", &text))
        }
    };
    let caption = tag("figcaption", &exhibit.title);
    (text, format!("<figure>{caption}\n{body}</figure>\n"))
}

pub struct Sheets {
    pub text: String,
    /// A page to print from a browser. It refers to no other file.
    pub html: String,
}

pub fn sheets(lab: &PosedAssignment) -> Sheets {
    let heading = heading(&lab.assignment);
    let mut text = format!("{heading}\n\n");
    let mut html = format!(
        "<!doctype html>\n<html lang=\"en\"><meta charset=\"utf-8\">{}\n<style>{STYLE}</style>\n{}\n",
        tag("title", &heading),
        tag("h1", &heading),
    );
    for (set, posed) in lab.exercises() {
        let mut parts = posed.parts().iter().map(|part| tag("li", &part.in_full()));
        let (title, question) = (format!("{} ({})", set.title, set.id), posed.text());
        html += &format!(
            "{}\n{}\n<ol>{}</ol>\n",
            tag("h2", &title),
            tag("p", question),
            parts.join("\n")
        );
        let printed = posed.printed_with(PAGE, |exhibit| {
            let (as_text, as_html) = figure(exhibit);
            html += &as_html;
            as_text
        });
        text += &format!("== {} ==\n{}\n\n{printed}\n", set.id, set.title);
    }
    let rubric = format!(
        "{} {}",
        lab.assignment.terms.times.statement(),
        lab.assignment.rubric_statement()
    )
    .trim_start()
    .to_owned();
    text += &textwrap::fill(&rubric, PAGE.width);
    Sheets {
        text: printable_lines(&text).into_owned() + "\n",
        html: html + &tag("p", &rubric) + "\n</html>\n",
    }
}
