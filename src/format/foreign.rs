//! The formats that we know by sight and do not read.

use super::ReadError;
use super::chart::diagram;
use super::error::span_of;
use super::lines::all_lines;

/// A mark stands within so many bytes of the top.
const SAMPLE: usize = 1 << 15;

const KISS2: &str = "KISS2 is not read: its inputs are patterns of bits, not symbols";
const TIKZ: &str =
    "TikZ is not read: it draws a picture for LaTeX; write the machine as a table, or in DOT";

const ALDEBARAN: &str = "the Aldebaran format (`.aut`) is not read";
const LATEX: &str = "LaTeX is not read, nor its TikZ pictures and tables";

/// How a line starts, and why a file with such a line is refused. An earlier row wins.
type Marks = [(&'static [&'static str], &'static str)];

/// No file that we read has these.
#[rustfmt::skip]
const SURE: &Marks = &[
    (&[".start_kiss", ".i ", ".i\t"], KISS2),
    (&[".model "], "BLIF is not read: it describes a circuit"),
    (&["\\begin{tikzpicture}", "\\usetikzlibrary", "\\tikz", "\\node[", "\\node "], TIKZ),
    (&["\\documentclass"], LATEX),
    (&["HOA: v"], "HOA is not read: it holds automata on infinite words"),
    (&["des (0,", "des(0,"], ALDEBARAN),
    (&["@NFA", "@DFA"], "the automata of Mata and FAdo are not read"),
    (&["import { createMachine", "import { setup"], "a machine of XState is JavaScript, which is not read"),
    (&["MODULE main"], "an SMV model is not read"),
    (&["%YAML", "statechart:"], "YAML is not read"),
    (&["@startuml"], "PlantUML draws this as a sequence, class or other diagram, which is not \
                      read; a state diagram has a `[*]` or a `state`, or needs `--format plantuml`"),
    (&["@start"], "this kind of PlantUML diagram is not read; a state diagram starts with `@startuml`"),
];

/// These may also stand above a table.
#[rustfmt::skip]
const LIKELY: &Marks = &[
    (&["\\begin{"], LATEX),
    (&["des ("], ALDEBARAN),
    (&["Ops "], "Timbuk is not read: it holds tree automata"),
];

const MERMAID_KINDS: [&str; 12] = [
    "flowchart",
    "flowchart-elk",
    "graph",
    "sequenceDiagram",
    "classDiagram",
    "classDiagram-v2",
    "erDiagram",
    "gitGraph",
    "requirementDiagram",
    "mindmap",
    "gantt",
    "block-beta",
];

/// A key of a tool's JSON, and what such a file is.
const JSON_KEYS: [(&str, &str); 4] = [
    ("\"nbformat\"", "a Jupyter notebook"),
    ("\"StartAt\"", "a workflow of AWS Step Functions"),
    ("\"on\"", "a machine of XState"),
    ("\"states\"", "another tool's machine"),
];

/// The outermost element of a tool's XML, and what such a file is.
const XML_ROOTS: [(&str, &str); 7] = [
    ("nta", "a network of timed automata for UPPAAL"),
    ("mxfile", "a draw.io drawing"),
    ("mxGraphModel", "a draw.io drawing"),
    ("graphml", "GraphML"),
    ("XMI", "a model in XMI"),
    ("qfsmproject", "a Qfsm project"),
    ("html", "a web page"),
];

/// Why a text is refused, if it is in a format that is not read. What a page only quotes does not
/// count, since the page may hold a table too.
pub(super) fn refusal(text: &str) -> Option<ReadError> {
    let top = &text[..text.floor_char_boundary(SAMPLE)];
    let fence = ["```", "~~~"]
        .iter()
        .filter_map(|mark| top.find(mark))
        .min();
    let top = &top[..fence.unwrap_or(top.len())];
    mermaid(top).or_else(|| marked(top, SURE))
}

/// As [`refusal`], for a text in which no machine was found.
pub(super) fn last_refusal(text: &str) -> Option<ReadError> {
    let top = &text[..text.floor_char_boundary(SAMPLE)];
    (mermaid(top).or_else(|| marked(top, SURE))).or_else(|| marked(top, LIKELY))
}

fn marked(text: &str, marks: &Marks) -> Option<ReadError> {
    let lines: Vec<_> = all_lines(text).collect();
    marks.iter().find_map(|&(starts, cause)| {
        let has_mark = |line: &&&str| starts.iter().any(|start| line.starts_with(start));
        Some(ReadError::at(
            span_of(lines.iter().find(has_mark)?, text),
            cause,
        ))
    })
}

/// A Mermaid diagram of another kind.
fn mermaid(text: &str) -> Option<ReadError> {
    let is_header = |word: &&str| {
        let rest = text[span_of(word, text).end..]
            .split([';', '\n', '\r'])
            .next();
        let direction = rest.unwrap_or_default().split_whitespace().next();
        MERMAID_KINDS.contains(word)
            && direction.is_none_or(|way| ["TB", "TD", "BT", "LR", "RL"].contains(&way))
    };
    let word = diagram::first_words(text).find(is_header)?;
    let kind = match word.starts_with("flowchart") || word == "graph" {
        true => "flowchart".to_owned(),
        false => format!("`{word}`"),
    };
    let cause =
        format!("a Mermaid {kind} is not read; a state diagram starts with `stateDiagram-v2`");
    Some(ReadError::at(span_of(word, text), cause))
}

pub(super) fn why_not_json(text: &str) -> String {
    let known = JSON_KEYS.iter().find(|(key, _)| text.contains(key));
    let what = known.map(|(_, what)| format!("; this looks like {what}"));
    format!("JSON is not read{}", what.unwrap_or_default())
}

pub(super) fn why_not_xml(root: &str) -> String {
    let local = root.rsplit(':').next().unwrap_or(root);
    match XML_ROOTS.iter().find(|(name, _)| *name == local) {
        Some((_, what)) => format!("{what} is not read; of XML, JFLAP's files and SCXML are"),
        None => format!("XML whose outermost element is <{root}> is no machine that can be read"),
    }
}
