//! An exam on paper, and its key.

use itertools::Itertools;

use super::{PosedAssignment, Set};
use crate::analysis::walkthrough::document::{DocumentFormat, Part as Block, Section, typeset};
use crate::draw::{self, Charset, Figure, Fit, Font, Marks};
use crate::tutor::shapes::grid::Grid;
use crate::tutor::shapes::table::Bookkeeping;
use crate::tutor::shapes::{Shape, machine};
use crate::tutor::{Answer, Body, Exhibit, Part, Posed, Row, Sheet, rounded};

const PAGE: Fit = Fit {
    width: 90,
    height: 60,
    charset: Charset::Unicode,
};
/// Where the student makes up the rows of a table. The number needed would be a hint.
const FREE_ROWS: usize = 10;

type Blocks = Vec<(String, Block)>;

fn untitled(block: Block) -> (String, Block) {
    (String::new(), block)
}

fn shown(exhibit: Exhibit) -> (String, Block) {
    let block = match &exhibit.body {
        Body::Sheet(sheet) => Block::Table(sheet.clone()),
        Body::Graph(diagram) => Block::Figure(draw::slide(
            diagram,
            &Marks {
                looks: exhibit.looks.clone(),
                ..Marks::default()
            },
        )),
        _ => Block::Figure(Figure::of_text(&exhibit.printed(PAGE), Font::PLAIN)),
    };
    (exhibit.title, block)
}

/// The grid with what `text` puts in it, and with at least so many rows.
fn grid(grid: &Grid, text: &str, least_rows: usize) -> Block {
    let mut rows = grid.salvage(text);
    rows.resize(
        rows.len().max(least_rows),
        Row::new("", vec![String::new(); grid.columns.len()]),
    );
    for (index, row) in rows.iter_mut().enumerate() {
        let closed = (0..)
            .zip(&mut row.cells)
            .filter(|(column, _)| !grid.has_cell(index, *column));
        closed.for_each(|(_, cell)| *cell = "·".to_owned());
    }
    let headings = if grid.headings.is_empty() {
        &grid.columns
    } else {
        &grid.headings
    };
    Block::Grid(Sheet {
        corner: grid.corner.clone(),
        ..Sheet::new(headings.clone(), rows)
    })
}

/// How to write an answer of this shape on paper, and the room for it. The room depends on the size
/// of the question, and never on the answer.
fn room(shape: &Shape, frame: &str) -> (String, Vec<Block>) {
    let lines = |count| vec![Block::Lines(count)];
    let told = shape.how_to_write();
    let free = |table: &Grid| if table.rows.is_empty() { FREE_ROWS } else { 0 };
    match shape {
        Shape::Table(table) => (
            format!("A cell: {}.", table.cell),
            vec![grid(table, frame, free(table))],
        ),
        Shape::Kept { table, .. } => (told, vec![grid(&table.grid(frame), frame, FREE_ROWS)]),
        Shape::Machine { kind, inputs } => (
            told,
            vec![grid(&machine::grid(*kind, inputs), frame, FREE_ROWS)],
        ),
        Shape::Merge(given) => (
            format!(
                "A row for each state that you need, the initial one first. A cell: {}.",
                machine::cell_form(given.kind())
            ),
            vec![grid(
                &machine::grid(given.kind(), given.inputs()),
                "",
                given.states().len(),
            )],
        ),
        Shape::Rounds(table) => (
            "Under R goes the group after that round. There may be more columns than you need."
                .to_owned(),
            table.on_paper().into_iter().map(Block::Grid).collect(),
        ),
        Shape::Choice { options, many } => (
            format!("Tick {}.", if *many { "all that apply" } else { "one" }),
            options
                .iter()
                .map(|option| Block::Text(format!("[   ]  {option}")))
                .collect(),
        ),
        Shape::Tree(_) => (
            "Draw the tree, and say why each leaf ends.".to_owned(),
            vec![Block::Space(11)],
        ),
        Shape::Words { symbols } => (
            format!(
                "Words over {}, with commas between them.",
                symbols.join(", ")
            ),
            lines(4),
        ),
        Shape::Notes(_) => (String::new(), lines(8)),
        Shape::Groups(_) | Shape::Word { .. } | Shape::Line(_) | Shape::Game(_) => (told, lines(2)),
    }
}

/// The number of states, if the parts are the groups of one round after another.
fn rounds_of(parts: &[Part]) -> Option<usize> {
    let states = |part: &Part| match &part.shape {
        Shape::Groups(states) if part.name.starts_with("round-") => Some(states.len()),
        _ => None,
    };
    parts.iter().map(states).all_equal_value().ok().flatten()
}

fn blanks(posed: &Posed) -> Blocks {
    let mut blocks = Vec::new();
    let numbered = posed.parts().iter().enumerate().collect_vec();
    let together = numbered
        .chunk_by(|(_, one), (_, next)| rounds_of(&[(*one).clone(), (*next).clone()]).is_some())
        .collect_vec();
    for (letter, parts) in ('a'..='z').cycle().zip(&together) {
        let (index, part) = parts[0];
        let (told, room) = match rounds_of(std::slice::from_ref(part)).filter(|_| parts.len() > 1) {
            Some(states) => (
                "Then go on round by round, until no group splits. Write each round's groups on a line, like (A B)(C).".to_owned(),
                vec![Block::Lines(states)],
            ),
            None => room(&part.shape, &posed.frame(index)),
        };
        let label = if together.len() > 1 {
            format!("({letter})")
        } else {
            String::new()
        };
        blocks.push(Block::Text(
            [&label, &part.prompt, &told]
                .into_iter()
                .filter(|text| !text.is_empty())
                .join(" "),
        ));
        blocks.extend(room);
    }
    blocks.into_iter().map(untitled).collect()
}

fn answers(posed: &Posed, (solution, explanations): &(Answer, Vec<String>)) -> Blocks {
    let of_part = |(part, why): (&Part, &String)| {
        let text = solution.text(part);
        let written = match &part.shape {
            Shape::Table(table) => grid(table, text, 0),
            Shape::Machine { kind, inputs } => grid(&machine::grid(*kind, inputs), text, 0),
            Shape::Merge(given) => grid(&machine::grid(given.kind(), given.inputs()), text, 0),
            Shape::Rounds(table) => grid(&table.grid(text), text, 0),
            Shape::Kept { table, .. } => grid(&table.grid(text), text, 0),
            Shape::Tree(_) => Block::Figure(Figure::of_text(text, Font::PLAIN)),
            Shape::Words { .. } => Block::Text(text.lines().join(",  ")),
            _ => Block::Text(text.lines().join(" ")),
        };
        [
            Block::Text(format!("Answer, {}:", part.name)),
            written,
            Block::Text(why.clone()),
        ]
        .map(untitled)
    };
    posed
        .parts()
        .iter()
        .zip(explanations)
        .flat_map(of_part)
        .collect()
}

/// The title is left out, since it often names the method or the answer.
fn question(
    number: usize,
    (set, posed): (&Set, &Posed),
    usual_points: f64,
    below: Blocks,
) -> Section {
    let points = set.points.unwrap_or(usual_points);
    let unit = if points == 1.0 { "point" } else { "points" };
    Section {
        heading: format!("Question {number} ({} {unit})", rounded(points)),
        parts: posed.given().into_iter().map(shown).chain(below).collect(),
        rule: String::new(),
        why: posed.text().to_owned(),
        is_unbroken: true,
    }
}

/// The exam and its key. A question without points of its own is worth those that the rubric gives
/// one part: the number of its parts could tell the number of rounds.
pub fn paper(exam: &PosedAssignment) -> Vec<(&'static str, DocumentFormat, String)> {
    let (terms, variant) = (&exam.assignment.terms, &exam.assignment.student.name);
    let usual = terms.rubric.points_a_part;
    let questions = |below: &dyn Fn(&Posed) -> Blocks| {
        (1..)
            .zip(exam.exercises())
            .map(|(number, asked)| question(number, asked, usual, below(asked.1)))
            .collect_vec()
    };
    let points = exam
        .assignment
        .exercises
        .iter()
        .map(|set| set.points.unwrap_or(usual));
    let labelled = (1..)
        .map(|number: usize| number.to_string())
        .zip(points.clone())
        .chain([("all".to_owned(), points.sum())]);
    let marks = Sheet {
        corner: "question".to_owned(),
        ..Sheet::new(
            ["points", "earned"].map(str::to_owned).into(),
            labelled
                .map(|(label, points)| Row::new(label, [rounded(points), String::new()]))
                .collect(),
        )
    };
    let front = Section {
        parts: [
            Block::Text("Name and id:".to_owned()),
            Block::Lines(1),
            Block::Grid(marks),
        ]
        .map(untitled)
        .into(),
        ..Section::default()
    };
    let documents = [
        (
            "exam",
            format!("{}, {variant}", terms.title),
            [front].into_iter().chain(questions(&blanks)).collect(),
        ),
        (
            "key",
            format!("Key: {}, {variant}", terms.title),
            questions(&|posed| answers(posed, &posed.solution())),
        ),
    ];
    let formats = [DocumentFormat::Html, DocumentFormat::Tex];
    let each = documents.iter().cartesian_product(formats);
    each.map(|((name, title, sections), format)| (*name, format, typeset(title, sections, format)))
        .collect()
}
