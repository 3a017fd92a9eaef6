//! The steps as a web page that needs no other file.

use itertools::Itertools;

use super::{Part, Section};
use crate::draw::{Cells, Colour, Role, printable};

const STYLE: &str = "\
body { font-family: system-ui, sans-serif; color: #1f2933; background: #fff; max-width: 84rem; margin: 2rem auto; padding: 0 1rem }
section { break-inside: avoid; border-top: 1px solid #d5dbe1; padding-bottom: 1rem }
.panels { display: flex; flex-wrap: wrap; gap: 1rem 2.5rem; align-items: flex-start }
figure { margin: 0; max-width: 100%; overflow-x: auto }
figcaption { font-weight: 600; margin-bottom: .3rem }
svg { max-width: 100%; height: auto }
table { border-spacing: 3px; font-family: 'DejaVu Sans Mono', Menlo, Consolas, monospace }
th, td { padding: .15rem .5rem; text-align: left; white-space: pre; border-radius: 3px }
thead th { border-bottom: 1.5px solid; border-radius: 0 }
tbody th { font-weight: normal }
.marked { font-weight: bold; outline: 2px solid #c2410c; outline-offset: -2px }
.dim, .rule { color: #66727f }
.panels > p, .room { flex-basis: 100%; margin: 0; white-space: pre-wrap }
.room > div { height: 8mm }
.ruled > div { border-bottom: 1px solid #9aa5b1 }
.grid table { border-collapse: collapse }
.grid th, .grid td { border: 1px solid #7b8794; box-sizing: border-box; min-width: 11mm; height: 7mm; border-radius: 0 }
@page { margin: 16mm }
@media print {
  html { font-size: 9.5pt; print-color-adjust: exact; -webkit-print-color-adjust: exact }
  body { margin: 0 }
  section { zoom: var(--zoom, 1) }
  .panels { gap: .6rem 1.5rem }
  figure { overflow: visible }
  svg { max-height: 65mm; width: auto }
}
";

fn text(text: &str) -> String {
    html_escape::encode_text(&printable(text)).into_owned()
}

pub fn write(title: &str, sections: &[Section]) -> String {
    let groups = (0..Role::GROUPS).map(|group| {
        format!(
            ".group{group} {{ background: {} }}\n",
            Colour::of_group(group)
        )
    });
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<title>{title}</title>\n\
         <style>\n{STYLE}{}</style>\n</head>\n<body>\n<h1>{title}</h1>\n{}</body>\n</html>\n",
        groups.format(""),
        sections.iter().map(section).format(""),
        title = text(title),
    )
}

/// How much a section must shrink to fit on a page of A4 or Letter, even if no two parts stand side by side.
fn zoom(section: &Section) -> f64 {
    const PAGE_MM: f64 = 240.0;
    let paragraph =
        |text: &str| text.lines().map(|line| 1 + line.len() / 90).sum::<usize>() as f64 * 4.5 + 2.5;
    let heights = section.parts.iter().map(|(_, part)| match part {
        Part::Table(cells) => 7.0 + 5.7 * cells.shape().0 as f64,
        Part::Grid(cells) => 3.0 + 7.1 * cells.shape().0 as f64,
        Part::Figure(_) | Part::Graph(..) => 73.0,
        Part::Text(text) => paragraph(text),
        Part::Lines(count) | Part::Space(count) => 3.0 + 8.0 * *count as f64,
    });
    (PAGE_MM / (22.0 + paragraph(&section.why) + heights.sum::<f64>())).min(1.0)
}

fn section(section: &Section) -> String {
    let Section {
        heading,
        parts,
        rule,
        why,
        is_unbroken,
    } = section;
    let style = match zoom(section) {
        zoom if *is_unbroken && zoom < 1.0 => format!(" style=\"--zoom: {zoom:.2}\""),
        _ => String::new(),
    };
    let element = |tag: &str, class: &str, content: &str| match content {
        "" => String::new(),
        _ => format!("<{tag}{class}>{}</{tag}>\n", text(content)),
    };
    let panels = parts.iter().map(|(title, part)| {
        let content = match part {
            Part::Table(cells) => table(cells),
            Part::Figure(figure) => figure.svg(),
            Part::Graph(..) => String::new(),
            Part::Text(paragraph) => return element("p", "", paragraph),
            Part::Grid(cells) => format!("<div class=\"grid\">{}</div>", table(cells)),
            Part::Lines(count) => {
                return format!(
                    "<div class=\"room ruled\">{}</div>\n",
                    "<div></div>".repeat(*count)
                );
            }
            Part::Space(count) => {
                return format!(
                    "<div class=\"room\">{}</div>\n",
                    "<div></div>".repeat(*count)
                );
            }
        };
        format!(
            "<figure>\n{}{content}</figure>\n",
            element("figcaption", "", title)
        )
    });
    format!(
        "<section{style}>\n{}{}{}<div class=\"panels\">\n{}</div>\n</section>\n",
        element("h2", "", heading),
        element("p", " class=\"rule\"", rule),
        element("p", "", why),
        panels.format("")
    )
}

fn table(table: &impl Cells) -> String {
    let (rows, columns) = table.shape();
    let cell = |place @ (row, column)| {
        let role = match table.role(place) {
            Role::Marked | Role::Bad => Some("marked".to_owned()),
            Role::Dim => Some("dim".to_owned()),
            _ => None,
        };
        let classes = role
            .into_iter()
            .chain(
                table
                    .group(place)
                    .map(|group| format!("group{}", group % Role::GROUPS)),
            )
            .join(" ");
        let classes = if classes.is_empty() {
            classes
        } else {
            format!(" class=\"{classes}\"")
        };
        let tag = if row == 0 || column == 0 { "th" } else { "td" };
        format!(
            "<{tag}{classes}>{}</{tag}>",
            text(table.text(place).trim_end())
        )
    };
    let line = |row| {
        format!(
            "<tr>{}</tr>\n",
            (0..columns).map(|column| cell((row, column))).format("")
        )
    };
    format!(
        "<table>\n<thead>\n{}</thead>\n<tbody>\n{}</tbody>\n</table>\n",
        line(0),
        (1..rows).map(line).format("")
    )
}
