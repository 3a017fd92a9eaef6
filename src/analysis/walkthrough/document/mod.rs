//! All the steps of a walkthrough as one document, for slides and notes.

mod html;
mod svg;
mod tex;

use std::io::Write;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::{Value, json};

use super::{Body, Panel, Side, Walkthrough};
use crate::analysis::error::require;
use crate::analysis::prose::sequences::Outline;
use crate::analysis::{Report, Result, Status};
use crate::draw::{self, Charset, Diagram, Edge, Figure, Look, Marks, Node, Sheet};
use crate::engine::budget::Budget;
use crate::engine::model::Automaton;

/// A document holds no more cells than this.
const MOST_CELLS: usize = 1_000_000;
/// Nor does it draw a larger tree.
const MOST_NODES: usize = 2_000;

/// What a document is written in.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::EnumIter, strum::EnumString, strum::IntoStaticStr,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum DocumentFormat {
    /// A web page, with its drawings in it.
    Html,
    /// One tall drawing.
    Svg,
    /// A LaTeX article, with its drawings in TikZ.
    Tex,
}

impl DocumentFormat {
    /// Its name in flags, which is also the ending of its files.
    pub fn keyword(self) -> &'static str {
        self.into()
    }
}

/// One step, or one question of an exam.
#[derive(Default)]
pub(crate) struct Section {
    pub heading: String,
    /// Each with its title, which may be empty.
    pub parts: Vec<(String, Part)>,
    pub rule: String,
    pub why: String,
    /// Whether it must stay on one page, and is shrunk if it is taller.
    pub is_unbroken: bool,
}

pub(crate) enum Part {
    Table(Sheet),
    Figure(Figure),
    /// Drawn once all steps are known, since many share a layout.
    Graph(Arc<Diagram>, Marks),
    /// A paragraph.
    Text(String),
    /// A table with ruled cells to write in.
    Grid(Sheet),
    /// So many ruled lines to write on.
    Lines(usize),
    /// As much room, with no lines.
    Space(usize),
}

pub(crate) fn typeset(title: &str, sections: &[Section], format: DocumentFormat) -> String {
    match format {
        DocumentFormat::Html => html::write(title, sections),
        DocumentFormat::Svg => svg::write(title, sections),
        DocumentFormat::Tex => tex::write(title, sections),
    }
}

/// A walkthrough as a document.
pub struct DocumentReport {
    /// The whole file.
    pub text: String,
    format: DocumentFormat,
    status: Status,
    pub(crate) keys: Value,
}

/// Writes every step, with real tables and drawings. A cell costs a step of work.
pub fn document(
    walkthrough: &mut dyn Walkthrough,
    format: DocumentFormat,
    budget: &mut Budget,
) -> Result<DocumentReport> {
    let holds_all = walkthrough.last_step_holds_all();
    let first = if holds_all {
        walkthrough.step_count() - 1
    } else {
        0
    };
    let mut sections = sections(
        walkthrough,
        first..,
        |_, panel| panel.side != Side::Earlier,
        budget,
    )?;
    if holds_all && let [only] = &mut sections[..] {
        (only.heading, only.rule) = (String::new(), walkthrough.step(0, None).rule);
    }
    Ok(DocumentReport {
        text: typeset(&walkthrough.title(), &sections, format),
        format,
        status: walkthrough.status(),
        keys: json!({}),
    })
}

/// One step, with the panels at these places.
pub fn slide(
    walkthrough: &mut dyn Walkthrough,
    (step, panels): (usize, &[usize]),
    format: DocumentFormat,
    budget: &mut Budget,
) -> Result<String> {
    let sections = sections(
        walkthrough,
        step..=step,
        |place, _| panels.contains(&place),
        budget,
    )?;
    Ok(typeset(&walkthrough.title(), &sections, format))
}

fn sections(
    walkthrough: &mut dyn Walkthrough,
    steps: impl Iterator<Item = usize>,
    is_shown: impl Fn(usize, &Panel) -> bool,
    budget: &mut Budget,
) -> Result<Vec<Section>> {
    let (mut sections, mut cells, mut last_graph) =
        (Vec::new(), 0, None::<(Arc<Automaton>, Arc<Diagram>)>);
    for index in steps {
        // The count may grow as steps are prepared.
        if index >= walkthrough.step_count() {
            break;
        }
        walkthrough.prepare(index);
        let step = walkthrough.step(index, None);
        let panels = step.panels.iter().enumerate();
        let shown = panels.filter(|(place, panel)| is_shown(*place, panel));
        let mut parts = Vec::new();
        for (_, panel) in shown.sorted_by_key(|&(place, panel)| match panel.side {
            Side::Before | Side::Left => 0,
            Side::Earlier => step.panels.len() - place,
            _ => usize::MAX,
        }) {
            let size = match &panel.body {
                Body::Table(table, _) => table.shape().0 * table.shape().1,
                Body::Tree(tree) => 20 * tree.node_count(),
                Body::Graph(..) | Body::Diagram(..) | Body::Chart(..) => 1_000,
            };
            cells += size;
            require!(
                cells <= MOST_CELLS,
                "the steps are too large for a document: they have over a million cells"
            );
            budget.spend(size)?;
            let part = match &panel.body {
                Body::Table(table, _) => Part::Table(Sheet::of(&&**table)),
                Body::Tree(tree) => Part::Figure(tree_figure(tree)?),
                Body::Chart(chart, _) => Part::Figure(crate::format::chart::figure(chart)),
                Body::Diagram(diagram, marks) => Part::Graph(Arc::clone(diagram), marks.clone()),
                Body::Graph(machine, _)
                    if !draw::graph_is_practical(
                        machine.states().len(),
                        machine.transitions().len(),
                    ) =>
                {
                    continue;
                }
                Body::Graph(machine, marks) => {
                    let known = last_graph
                        .take()
                        .filter(|(last, _)| Arc::ptr_eq(last, machine));
                    let diagram = known
                        .map_or_else(|| Arc::new(Diagram::of(machine)), |(_, diagram)| diagram);
                    last_graph = Some((Arc::clone(machine), diagram.clone()));
                    Part::Graph(diagram, marks.clone())
                }
            };
            parts.push((panel.title.clone(), part));
        }
        let mut letters = step.name.chars();
        let heading = letters
            .next()
            .into_iter()
            .flat_map(char::to_uppercase)
            .chain(letters)
            .collect();
        sections.push(Section {
            heading,
            parts,
            rule: step.rule,
            why: step.why,
            is_unbroken: false,
        });
    }
    draw_graphs(&mut sections, budget)?;
    Ok(sections)
}

fn draw_graphs(sections: &mut [Section], budget: &mut Budget) -> Result<()> {
    let parts = sections
        .iter_mut()
        .flat_map(|section| &mut section.parts)
        .map(|(_, part)| part);
    let by_diagram = parts.into_group_map_by(|part| match part {
        Part::Graph(diagram, _) => Some(Arc::as_ptr(diagram)),
        _ => None,
    });
    for parts in by_diagram.into_values() {
        let graphs = parts.iter().filter_map(|part| match &**part {
            Part::Graph(diagram, marks) => Some((diagram, marks)),
            _ => None,
        });
        let Some((diagram, _)) = graphs.clone().next() else {
            continue;
        };
        budget.spend(diagram.edges.len() * parts.len())?;
        let figures = draw::slides(diagram, graphs.map(|(_, marks)| marks));
        parts
            .into_iter()
            .zip(figures)
            .for_each(|(part, figure)| *part = Part::Figure(figure));
    }
    Ok(())
}

/// A tree, drawn as a graph of boxes.
fn tree_figure(tree: &dyn Outline) -> Result<Figure> {
    let nodes = 0..tree.node_count();
    require!(
        nodes.len() <= MOST_NODES,
        "the tree is too large to draw: it has over {MOST_NODES} nodes"
    );
    let boxes = nodes.clone().map(|node| {
        let ending = tree
            .ending(node)
            .map(|ending| ending.text(Charset::Unicode));
        Node {
            name: tree.text(node),
            note: ending.or(tree.remark(node)),
            initial: node == 0,
            accepting: false,
        }
    });
    let edges = nodes.clone().filter_map(|target| {
        Some(Edge {
            source: tree.parent(target)?,
            target,
            label: tree.edge(target),
        })
    });
    let goals = nodes
        .clone()
        .filter(|&node| tree.ending(node).is_some_and(|ending| ending.success));
    let marks = Marks {
        looks: nodes
            .clone()
            .map(|node| Look {
                group: tree.group(node),
                ..Look::default()
            })
            .collect(),
        ..Marks::lit(goals.collect(), Vec::new())
    };
    Ok(draw::slide(
        &Diagram::new(boxes.collect(), edges.collect()),
        &marks,
    ))
}

impl Report for DocumentReport {
    const KEYS: &'static [&'static str] = &["document"];

    fn status(&self) -> Status {
        self.status
    }

    fn write(&self, out: &mut impl Write) -> Result<()> {
        Ok(out.write_all(self.text.as_bytes())?)
    }

    fn json(&self) -> Result<impl serde::Serialize> {
        let mut object = self.keys.clone();
        object["format"] = self.format.keyword().into();
        object["document"] = self.text.as_str().into();
        object["status"] = self.status.keyword().into();
        Ok(object)
    }
}
