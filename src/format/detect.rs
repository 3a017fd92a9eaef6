//! Telling a file's format from its content.

use super::error::span_of;
use super::lines::content_lines;
use super::{Format, ReadError, arrows, chart, dot, table, tomsk, xml};

/// So many lines are enough to tell, whatever titles stand above the machine.
const SAMPLE: usize = 20;

pub(super) const SVG_IS_NOT_READ: &str = "an SVG picture can be written, but not read";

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
    if chart::mermaid::is_meant(text) {
        return Ok(Format::Mermaid);
    }
    if let Some(root) = xml::root_name(text).filter(|_| !first.starts_with("<-")) {
        return match root {
            "structure" => Ok(Format::Jff),
            "scxml" => Ok(Format::Scxml),
            "svg" => refuse(SVG_IS_NOT_READ),
            _ => refuse(&format!(
                "XML whose outermost element is <{root}> is no machine that can be read"
            )),
        };
    }
    if is_toml(first) {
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
    if arrows::is_course_text(text) {
        return Ok(Format::Prague);
    }
    if table::after_corner(text).is_none()
        && lines.iter().take(4).any(|line| arrows::is_transition(line))
    {
        return Ok(Format::Arrow);
    }
    if first.starts_with(".i ") || first.starts_with(".model") {
        return refuse("this is KISS2, whose inputs are patterns of bits; it is not read");
    }
    if first.starts_with(['{', '[']) {
        return refuse(
            "JSON is not read; the formats are TOML, DOT, CSV, JFLAP, `.fsm` and `s -- i / o -> t`",
        );
    }
    match table::separator(text) {
        Some(b'\t') => Ok(Format::Tsv),
        Some(_) => Ok(Format::Csv),
        None => refuse(
            "this is in no known format (TOML, DOT, CSV, JFLAP, `.fsm`, `s -- i / o -> t`); \
             with `--format`, the reader says what it misses",
        ),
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
    // `sep=;` is how a spreadsheet's file names its separator.
    (table.or(line.split_once('='))).is_some_and(|(key, _)| is_key(key) && key != "sep")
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
