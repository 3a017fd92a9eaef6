//! Telling a file's format from its content.

use super::error::span_of;
use super::lines::content_lines;
use super::{Format, ReadError, arrows, chart, dot, foreign, table, tomsk, xml};

/// So many lines are enough to tell, whatever titles stand above the machine.
const SAMPLE: usize = 20;

const FORMATS: &str =
    "TOML, DOT, tables, JFLAP, Mermaid, PlantUML, SCXML, `.fsm`, `s -- i / o -> t`";

pub(super) const SVG_IS_NOT_READ: &str = "a picture can be written, but not read";

pub(super) fn format_of(text: &str) -> Result<Format, ReadError> {
    let lines: Vec<_> = content_lines(text).take(SAMPLE).collect();
    let Some(&first) = lines.first() else {
        return Err(ReadError::at(0..0, "the file is empty"));
    };
    let refuse = |cause: &str| Err(ReadError::at(span_of(first, text), cause));
    if lines.iter().any(|line| line.contains('\0')) {
        let cause = "this is not text in UTF-8; a spreadsheet must first be saved as CSV";
        return Err(ReadError::at(0..0, cause));
    }
    if dot::starts_graph(text) {
        return Ok(Format::Dot);
    }
    if let Some(format) = chart::diagram::language(text) {
        return Ok(format);
    }
    if let Some(root) = xml::root_name(text).filter(|_| !first.starts_with("<-")) {
        return match root {
            "structure" => Ok(Format::Jff),
            "scxml" => Ok(Format::Scxml),
            "svg" => refuse(SVG_IS_NOT_READ),
            // A Markdown page may start with a tag.
            _ if table::is_in_page(text) => Ok(Format::Csv),
            _ => refuse(&foreign::why_not_xml(root)),
        };
    }
    if is_json(text) {
        return refuse(&format!(
            "{}. The formats are {FORMATS}",
            foreign::why_not_json(text)
        ));
    }
    // A Markdown page may start with `[toc]`.
    if is_toml(first) && !(first.starts_with('[') && table::is_in_page(text)) {
        return Ok(Format::Toml);
    }
    if tomsk::is_header(first) {
        return Ok(Format::Tomsk);
    }
    let names_type = first.starts_with(['1', '2', '3', '4']) && !first.contains([',', ';']);
    if names_type
        && integers(first) == Some(2)
        && lines.get(1).and_then(|line| integers(line)) == Some(3)
    {
        return Ok(Format::Fsmlib);
    }
    if lines.iter().all(|line| integers(line) == Some(4)) {
        return refuse(
            "rows of four numbers with no header do not tell whether the output or the target \
             comes first, and tools differ; add a first line that names the columns, such as \
             `state,input,output,target`, and put commas between the numbers",
        );
    }
    if let Some(refusal) = foreign::refusal(text) {
        return Err(refusal);
    }
    if arrows::is_course_text(text) {
        return Ok(Format::Prague);
    }
    if table::after_corner(text).is_none()
        && lines.iter().take(4).any(|line| arrows::is_transition(line))
    {
        return Ok(Format::Arrow);
    }
    if first.starts_with("[*]") {
        return refuse(
            "a state diagram starts with `stateDiagram-v2` (Mermaid) or `@startuml` (PlantUML)",
        );
    }
    match table::separator(text) {
        Some(b'\t') => Ok(Format::Tsv),
        Some(_) => Ok(Format::Csv),
        None => Err(foreign::last_refusal(text).unwrap_or_else(|| {
            let cause = format!(
                "this is in no known format ({FORMATS}); with `--format`, the reader says what it misses"
            );
            ReadError::at(span_of(first, text), cause)
        })),
    }
}

/// Whether the text opens an object, or a list of them. A page may start with a `[link]` or a
/// `{% tag %}`.
fn is_json(text: &str) -> bool {
    let lines = content_lines(text).flat_map(str::chars);
    let mut marks = lines.filter(|c| !c.is_whitespace());
    match (marks.next(), marks.next()) {
        (Some('{'), Some('{' | '%')) => false,
        (Some('{'), _) | (Some('['), Some('{')) => true,
        (Some('['), Some('[' | '"')) => content_lines(text)
            .next()
            .is_some_and(|line| !is_toml(line)),
        _ => false,
    }
}

/// Whether a line is `key = ...` or `[table]`.
fn is_toml(line: &str) -> bool {
    let is_key = |key: &str| {
        let key = key.trim().trim_matches(['"', '\'']);
        !key.is_empty()
            && key
                .chars()
                .all(|c| c.is_alphanumeric() || "_-.".contains(c))
    };
    let table = line
        .strip_prefix('[')
        .and_then(|rest| rest.trim_start_matches('[').split_once(']'));
    // `x=0  x=1` heads a table, and `sep=;` is how a spreadsheet's file names its separator.
    let has_another = |value: &str| {
        let bare = value.split(['"', '\'', '[', '{', '#']).next();
        bare.is_some_and(|bare| bare.contains('='))
    };
    let entry = line
        .split_once('=')
        .filter(|(_, value)| !has_another(value));
    (table.or(entry)).is_some_and(|(key, _)| is_key(key) && key != "sep")
}

/// How many fields a line has, if all are numbers.
fn integers(line: &str) -> Option<usize> {
    let fields = line
        .split([' ', '\t', ',', ';'])
        .filter(|field| !field.is_empty());
    fields
        .map(|field| field.parse::<i64>().ok().map(|_| 1))
        .sum()
}
